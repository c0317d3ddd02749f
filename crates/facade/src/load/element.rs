//! `Kind(field: value, ...)`, whose fields are shared out among several readers.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use super::fields::{Fields, declared_fields};
use super::mistake::Mistake;
use super::span::Span;
use crate::base::{Fault, nearest};

#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub span: Span,
    /// The names and values that no reader has taken yet.
    fields: Vec<(Span, Span)>,
    /// The names that readers have asked for, from which a misspelt one is corrected.
    known: Vec<Cow<'static, str>>,
}

impl Element {
    pub fn new(span: &Span) -> Result<Self, Mistake> {
        Ok(Self {
            span: span.clone(),
            fields: span.fields()?,
            known: Vec::new(),
        })
    }

    /// Takes the value of one field.
    pub fn field(&mut self, name: impl Into<Cow<'static, str>>) -> Option<Span> {
        let name = name.into();
        self.known.push(name.clone());
        // A field that is given twice has been reported, and must not be left over as unknown.
        let given = self.fields.extract_if(.., |(key, _)| key.text() == name);
        given.last().map(|(_, value)| value)
    }

    /// Takes the value of a field that must be there.
    pub fn required(&mut self, name: &'static str) -> Result<Span, Mistake> {
        let value = self.field(name);
        value.ok_or_else(|| self.span.mistake(format!("field `{name}` is missing")))
    }

    /// Takes and reads one field.
    pub fn parse<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>, Mistake> {
        self.field(name).map(|value| value.parse()).transpose()
    }

    /// Takes the items of a field that holds a list, or none if it is absent.
    pub fn items(&mut self, name: &'static str) -> Result<Vec<Span>, Mistake> {
        self.field(name).map_or(Ok(Vec::new()), |list| list.items())
    }

    /// Takes the field `was`, which holds a former name or a list of them.
    pub fn former_names(&mut self) -> Result<Vec<String>, Mistake> {
        match self.field("was") {
            Some(list) if list.text().starts_with('[') => list.parse(),
            Some(name) => Ok(vec![name.parse()?]),
            None => Ok(Vec::new()),
        }
    }

    /// Adds the fields of `parent` that this element does not give itself.
    pub fn inherit(&mut self, parent: &Self) {
        for (name, value) in &parent.fields {
            if self.fields.iter().all(|(own, _)| own.text() != name.text()) {
                self.fields.push((name.clone(), value.clone()));
            }
        }
    }

    /// The same without the fields that the struct `T` does not declare.
    pub fn narrowed_to<T: DeserializeOwned>(&self) -> Self {
        let (mut narrowed, declared) = (self.clone(), declared_fields::<T>());
        narrowed
            .fields
            .retain(|(name, _)| declared.contains(&name.text()));
        narrowed
    }

    /// Whether a field is given and not yet taken.
    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(key, _)| key.text() == name)
    }

    /// Points at what `fault` is about among the fields not yet taken, or else at the kind.
    pub fn blame(&self, fault: &Fault) -> Mistake {
        if self.span.follow(fault.path()).is_some() {
            return self.span.blame(fault);
        }
        let mentions = |part: &&Span| {
            fault
                .name
                .as_ref()
                .is_some_and(|name| part.mention(name).is_some())
        };
        let mut parts = self.fields.iter().flat_map(|(name, value)| [value, name]);
        parts
            .find(mentions)
            .unwrap_or(&self.span.kind())
            .blame(fault)
    }

    /// Takes the fields that the struct `T` declares, and reads them as a `T`.
    // Never inlined, so that a game's build reuses this crate's code for the built-in types.
    #[inline(never)]
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, Mistake> {
        let given = self.take_fields(declared_fields::<T>());
        let mut fields = Fields::new(&given);
        T::deserialize(&mut fields).map_err(|error| fields.explain(error, &self.span))
    }

    fn take_fields(&mut self, names: &[&'static str]) -> Vec<(&'static str, Span)> {
        let given = |&name| Some((name, self.field(name)?));
        names.iter().filter_map(given).collect()
    }

    /// Reads all remaining fields as the struct `T`.
    #[inline(never)]
    pub fn take_rest<T: DeserializeOwned>(&mut self) -> Result<T, Vec<Mistake>> {
        let taken = self.take();
        // A misspelt field explains a missing one, so it goes first.
        self.finish()?;
        Ok(taken?)
    }

    /// Complains of each field that no reader took.
    pub fn finish(&self) -> Result<(), Vec<Mistake>> {
        let unknown = self.fields.iter().map(|(name, _)| {
            let (text, known) = (name.text(), self.known.join(", "));
            name.mistake(format!("unknown field `{text}` (there are: {known})"))
                .suggesting(nearest(text, &self.known))
        });
        if self.fields.is_empty() {
            Ok(())
        } else {
            Err(unknown.collect())
        }
    }
}
