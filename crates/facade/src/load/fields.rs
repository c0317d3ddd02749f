//! Asks a struct for the names of its fields, and fills them from a file.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::mistake::Mistake;
use super::span::{Span, error_offset, options};

/// Names and values, which a struct is read from.
pub(super) struct Fields<'a> {
    unread: std::slice::Iter<'a, (&'static str, Span)>,
    /// The value of the name that was read last.
    value: Option<&'a Span>,
    /// What was wrong with that value, and where.
    mistake: Option<Mistake>,
}

impl<'a> Fields<'a> {
    pub fn new(fields: &'a [(&'static str, Span)]) -> Self {
        Self {
            unread: fields.iter(),
            value: None,
            mistake: None,
        }
    }

    /// Points at the value that caused `error`, or else at the `whole` struct.
    pub fn explain(self, error: ron::Error, whole: &Span) -> Mistake {
        self.mistake.unwrap_or_else(|| whole.mistake(error))
    }

    fn fail(&mut self, value: &Span, error: ron::error::SpannedError) -> ron::Error {
        let offset = error_offset(value.text(), &error);
        self.mistake = Some(value.explain(offset, error.code.clone()));
        error.code
    }
}

impl<'de> de::Deserializer<'de> for &mut Fields<'de> {
    type Error = ron::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> ron::Result<V::Value> {
        visitor.visit_map(self)
    }

    /// A struct with no fields.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> ron::Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> de::MapAccess<'de> for Fields<'de> {
    type Error = ron::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> ron::Result<Option<S::Value>> {
        let Some((name, value)) = self.unread.next() else {
            return Ok(None);
        };
        self.value = Some(value);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> ron::Result<S::Value> {
        let value = self.value.expect("serde reads a name before its value");
        let read = options().from_str_seed(value.text(), seed);
        read.map_err(|error| self.fail(value, error))
    }
}

/// The field names of a struct that derives `Deserialize`; none for any other type.
pub(crate) fn declared_fields<T: DeserializeOwned>() -> &'static [&'static str] {
    struct FieldProbe<'a>(&'a mut &'static [&'static str]);

    impl<'de> de::Deserializer<'de> for FieldProbe<'_> {
        type Error = de::value::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the names are wanted"))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    let _ = T::deserialize(FieldProbe(&mut fields));
    fields
}
