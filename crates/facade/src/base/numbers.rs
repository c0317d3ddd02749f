//! Visits every number of a definition, through its `Serialize` implementation. A field that a
//! type gains is then visited with no further code.

use std::fmt::Error;

use serde::ser::{self, Serialize};

use super::PathStep;

/// A number, and where it stands in its definition.
pub(super) struct Number<'a> {
    pub value: f64,
    /// Whether its type is an integer.
    pub is_whole: bool,
    /// The struct or variant that has `field`.
    pub owner: &'static str,
    /// The innermost named field that holds it.
    pub field: &'static str,
    pub path: &'a [PathStep],
}

pub(super) fn for_each(definition: &impl Serialize, mut visit: impl FnMut(Number<'_>)) {
    let mut walker = Walker {
        visit: &mut visit,
        field: ("", ""),
        path: Vec::new(),
        last_text: String::new(),
    };
    // The walker never fails, and nor do the types of definitions.
    let _ = definition.serialize(&mut walker);
}

struct Walker<'v> {
    visit: &'v mut dyn FnMut(Number<'_>),
    /// The owner and name of the innermost field.
    field: (&'static str, &'static str),
    path: Vec<PathStep>,
    /// After a key of a map, that key.
    last_text: String,
}

impl<'v> Walker<'v> {
    fn number(&mut self, value: f64, is_whole: bool) -> Result<(), Error> {
        (self.visit)(Number {
            value,
            is_whole,
            owner: self.field.0,
            field: self.field.1,
            path: &self.path,
        });
        Ok(())
    }

    fn open(&mut self, owner: &'static str) -> Result<Parts<'_, 'v>, Error> {
        Ok(Parts {
            walker: self,
            owner,
            count: 0,
        })
    }
}

/// The walk through one list, map or struct.
struct Parts<'w, 'v> {
    walker: &'w mut Walker<'v>,
    owner: &'static str,
    count: usize,
}

impl Parts<'_, '_> {
    fn enter(&mut self, step: PathStep, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let outer = self.walker.field;
        if let PathStep::Field(name) = step {
            self.walker.field = (self.owner, name);
        }
        self.walker.path.push(step);
        value.serialize(&mut *self.walker)?;
        self.walker.path.pop();
        self.walker.field = outer;
        self.count += 1;
        Ok(())
    }
}

type Name = &'static str;

macro_rules! numbers {
    ($is_whole:literal, $($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<(), Error> {
            self.number(value as f64, $is_whole)
        }
    )*};
}

macro_rules! skipped {
    ($($method:ident($($type:ty),*)),*) => {$(
        fn $method(self $(, _: $type)*) -> Result<(), Error> {
            Ok(())
        }
    )*};
}

macro_rules! unnamed {
    ($($method:ident($($type:ty),*)),*) => {$(
        fn $method(self $(, _: $type)*) -> Result<Parts<'w, 'v>, Error> {
            self.open("")
        }
    )*};
}

impl<'w, 'v> ser::Serializer for &'w mut Walker<'v> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'w, 'v>;
    type SerializeTuple = Parts<'w, 'v>;
    type SerializeTupleStruct = Parts<'w, 'v>;
    type SerializeTupleVariant = Parts<'w, 'v>;
    type SerializeMap = Parts<'w, 'v>;
    type SerializeStruct = Parts<'w, 'v>;
    type SerializeStructVariant = Parts<'w, 'v>;

    numbers!(false, serialize_f32: f32, serialize_f64: f64);
    numbers!(true, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(true, serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    skipped! {
        serialize_bool(bool), serialize_char(char), serialize_bytes(&[u8]), serialize_none(),
        serialize_unit(), serialize_unit_struct(Name), serialize_unit_variant(Name, u32, Name)
    }
    unnamed! {
        serialize_seq(Option<usize>), serialize_map(Option<usize>), serialize_tuple(usize),
        serialize_tuple_struct(Name, usize), serialize_tuple_variant(Name, u32, Name, usize)
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        text.clone_into(&mut self.last_text);
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'w, 'v>, Error> {
        self.open(name)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Parts<'w, 'v>, Error> {
        self.open(variant)
    }
}

macro_rules! parts {
    ($trait:ident, $($methods:tt)*) => {
        impl ser::$trait for Parts<'_, '_> {
            type Ok = ();
            type Error = Error;

            $($methods)*

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        }
    };
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(parts! {
        $trait,
        fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
            self.enter(PathStep::Item(self.count), value)
        }
    })*};
}

macro_rules! structs {
    ($($trait:ident),*) => {$(parts! {
        $trait,
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Result<(), Error> {
            self.enter(PathStep::Field(name), value)
        }
    })*};
}

lists! {
    SerializeSeq::serialize_element, SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field
}
structs!(SerializeStruct, SerializeStructVariant);
parts! {
    SerializeMap,
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        key.serialize(&mut *self.walker)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.walker.last_text);
        self.enter(PathStep::Key(key), value)
    }
}
