//! Reads what `rmp_serde::to_vec_named` wrote.
//!
//! `rmp_serde`'s own reader offers every kind of value to every type, so each of the several
//! hundred types of a save compiles a dozen ways to fail. That was a third of this crate's code.
//! This one offers a type only the kind that it asks for, and leaves the rest to that reader.

use rmp::Marker;
use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

/// Far deeper than any save, and shallow enough for a small stack.
const NESTING_LIMIT: usize = 1024;

pub(super) fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    T::deserialize(&mut Reader {
        rest: bytes,
        depth: 0,
    })
}

struct Reader<'de> {
    rest: &'de [u8],
    depth: usize,
}

impl<'de> Reader<'de> {
    #[inline(never)]
    fn scalar<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        rmp_serde::from_read(&mut self.rest).map_err(Error::custom)
    }

    #[inline(never)]
    fn text(&mut self) -> Result<&'de str, Error> {
        let (text, rest) = rmp::decode::read_str_from_slice(self.rest).map_err(Error::custom)?;
        self.rest = rest;
        Ok(text)
    }

    fn marker(&self) -> Option<Marker> {
        self.rest.first().copied().map(Marker::from_u8)
    }

    #[inline(never)]
    fn open_array(&mut self) -> Result<Items<'_, 'de>, Error> {
        let length = rmp::decode::read_array_len(&mut self.rest).map_err(Error::custom)?;
        self.open(length)
    }

    #[inline(never)]
    fn open_map(&mut self) -> Result<Items<'_, 'de>, Error> {
        let length = rmp::decode::read_map_len(&mut self.rest).map_err(Error::custom)?;
        self.open(length)
    }

    fn open(&mut self, left: u32) -> Result<Items<'_, 'de>, Error> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            return Err(Error::custom("it is nested too deeply"));
        }
        Ok(Items { reader: self, left })
    }
}

/// The rest of an array or a map.
struct Items<'r, 'de> {
    reader: &'r mut Reader<'de>,
    left: u32,
}

impl Items<'_, '_> {
    #[inline(never)]
    fn close(self) -> Result<(), Error> {
        self.reader.depth -= 1;
        match self.left {
            0 => Ok(()),
            left => Err(Error::custom(format_args!("items are left over: {left}"))),
        }
    }
}

macro_rules! scalars {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.scalar()?)
        }
    )*};
}

macro_rules! forward {
    ($to:ident: $($method:ident($($unused:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Error> {
            self.$to(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    scalars!(
        deserialize_bool visit_bool, deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128,
        deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32,
        deserialize_u64 visit_u64, deserialize_u128 visit_u128
    );
    forward!(deserialize_str: deserialize_char(), deserialize_string(), deserialize_identifier());
    forward!(deserialize_seq: deserialize_tuple(usize), deserialize_tuple_struct(&str, usize));
    forward!(deserialize_map: deserialize_struct(&str, &[&str]));
    forward!(deserialize_unit: deserialize_unit_struct(&str), deserialize_ignored_any());
    forward!(deserialize_any: deserialize_bytes(), deserialize_byte_buf());

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut general = rmp_serde::Deserializer::new(&mut self.rest);
        general.deserialize_any(visitor).map_err(Error::custom)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.scalar::<de::IgnoredAny>()?;
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.marker() == Some(Marker::Null) {
            self.rest = &self.rest[1..];
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.open_array()?;
        let value = visitor.visit_seq(&mut items)?;
        items.close().map(|()| value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut items = self.open_map()?;
        let value = visitor.visit_map(&mut items)?;
        items.close().map(|()| value)
    }

    /// A variant with no value is its name, and any other is a map from its name to its value.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut items = match self.marker() {
            Some(Marker::FixMap(1)) => self.open_map()?,
            _ => self.open(0)?,
        };
        let value = visitor.visit_enum(&mut items)?;
        items.close().map(|()| value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.reader).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Items<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'de> Items<'_, 'de> {
    /// The reader, at the value of a variant that must have one.
    fn variant_value(&mut self) -> Result<&mut Reader<'de>, Error> {
        match std::mem::take(&mut self.left) {
            0 => Err(Error::custom("a variant lacks its value")),
            _ => Ok(self.reader),
        }
    }
}

impl<'de> de::VariantAccess<'de> for &mut Items<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.variant_value()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.variant_value()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.variant_value()?.deserialize_map(visitor)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};

    use super::from_slice;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Unit;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Wrapped(i16);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Value {
        Bare,
        Nested(Vec<Value>),
        Pair(f32, Option<u128>),
        Named {
            map: BTreeMap<(u8, char), String>,
            rest: (Unit, (), Wrapped, bool, f64, u64),
        },
    }

    fn sample() -> Value {
        Value::Nested(vec![
            Value::Bare,
            Value::Pair(f32::INFINITY, None),
            Value::Pair(-0.1, Some(u128::MAX)),
            Value::Named {
                map: [((200, 'é'), "guard".repeat(20))].into(),
                rest: (Unit, (), Wrapped(-300), true, 0.1, u64::MAX),
            },
        ])
    }

    #[test]
    fn reads_every_kind_of_value_and_refuses_every_part_of_it() {
        let bytes = rmp_serde::to_vec_named(&sample()).unwrap();
        assert_eq!(from_slice(&bytes), Ok(sample()));
        for length in 0..bytes.len() {
            assert!(from_slice::<Value>(&bytes[..length]).is_err(), "{length}");
        }
    }

    #[test]
    fn skips_a_field_that_it_does_not_know() {
        #[derive(Debug, PartialEq, Deserialize)]
        struct Earlier {
            kept: Value,
        }
        let later = BTreeMap::from([("added", sample()), ("kept", Value::Bare)]);
        let bytes = rmp_serde::to_vec_named(&later).unwrap();
        assert_eq!(from_slice(&bytes), Ok(Earlier { kept: Value::Bare }));
    }

    #[test]
    fn refuses_a_longer_tuple_and_endless_nesting() {
        let bytes = rmp_serde::to_vec_named(&(1, 2, 3)).unwrap();
        let error = from_slice::<(u8, u8)>(&bytes).unwrap_err();
        assert_eq!(error.to_string(), "items are left over: 1");

        let bytes = b"\x81\xa6Nested\x91".repeat(100_000);
        let error = from_slice::<Value>(&bytes).unwrap_err();
        assert_eq!(error.to_string(), "it is nested too deeply");
    }
}
