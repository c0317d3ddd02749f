//! A piece of RON text that knows where it stands, so that whatever is read from it can be
//! pointed at.

use std::fmt;
use std::ops::Range;

use ron::error::{Error, SpannedError};
use ron::extensions::Extensions;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::invisible::is_invisible;
use super::mistake::{Mistake, Source};
use crate::base::{Fault, PathStep, nearest};

/// How many brackets may be open at once. A level of a tree takes two.
pub const NESTING_LIMIT: usize = 280;

pub(crate) fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        // RON counts a bracket and the value inside it.
        .with_recursion_limit(2 * NESTING_LIMIT)
}

/// `text` from its first character that is neither white space nor a comment.
pub(super) fn skip_blank(text: &str) -> &str {
    ron::Deserializer::from_str(text).map_or(text, |reader| reader.remainder())
}

/// One well-formed RON value, or a name within one.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    source: Source,
    bytes: Range<usize>,
}

impl Span {
    /// The value that a file holds. All other spans are cut from it, so they are well formed too.
    pub fn whole(source: Source) -> Result<Self, Mistake> {
        let file = Self::unparsed(source);
        if skip_blank(file.text()).is_empty() {
            return Err(file.mistake("the file is empty; the least that it can hold is `()`"));
        }
        file.parse::<IgnoredAny>()?;
        Ok(file.of(skip_blank(file.text())))
    }

    /// All of a file that need not be RON, which is then only good for pointing at.
    pub(super) fn unparsed(source: Source) -> Self {
        let bytes = 0..source.inner().len();
        Self { source, bytes }
    }

    pub fn text(&self) -> &str {
        &self.source.inner()[self.bytes.clone()]
    }

    pub fn file(&self) -> &str {
        self.source.name()
    }

    pub(super) fn file_text(&self) -> &str {
        self.source.inner()
    }

    /// The offset in its file.
    pub(super) fn start(&self) -> usize {
        self.bytes.start
    }

    /// The span of `part`, which must be a slice of this file's text.
    pub(super) fn of(&self, part: &str) -> Self {
        let start = part.as_ptr().addr() - self.source.inner().as_ptr().addr();
        Self {
            source: self.source.clone(),
            bytes: start..start + part.len(),
        }
    }

    /// A mistake that points at the first line of this span.
    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        let first_line = self.text().lines().next().unwrap_or(self.text());
        Mistake::new(&self.source, self.of(first_line.trim_end()).bytes, cause)
    }

    /// A mistake that points at the value or name which `fault` is about, if this value has it.
    pub fn blame(&self, fault: &Fault) -> Mistake {
        let mention = || self.mention(fault.name.as_ref()?);
        self.follow(fault.path())
            .or_else(mention)
            .as_ref()
            .unwrap_or(self)
            .mistake(&fault.cause)
            .suggesting(fault.suggestion.clone())
    }

    /// Follows `path` as far as the text goes, since a file may leave out what has a default.
    /// `None` if it has not even the first step.
    pub fn follow(&self, path: &[PathStep]) -> Option<Self> {
        let (first, rest) = path.split_first()?;
        let part = self.part(first)?;
        Some(part.follow(rest).unwrap_or(part))
    }

    fn part(&self, step: &PathStep) -> Option<Self> {
        let value_of = |pairs: Vec<(Self, Self)>, name: &str| {
            let mut pairs = pairs.into_iter();
            pairs.find_map(|(key, value)| (key.text().trim_matches('"') == name).then_some(value))
        };
        // A path has no step for `Some(..)` or a variant that wraps one value.
        if let [inner] = &self.tuple()[..] {
            return inner.part(step);
        }
        match step {
            PathStep::Field(name) => value_of(self.fields().ok()?, name),
            PathStep::Key(name) => value_of(self.entries().ok()?, name),
            PathStep::Item(index) => self.parts().into_iter().nth(*index),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        let text = self.text();
        let parsed = options().from_str(text);
        parsed.map_err(|error| self.explain(error_offset(text, &error), error.code))
    }

    /// Words RON's `error`, which it met `offset` bytes into this span.
    pub fn explain(&self, offset: usize, error: Error) -> Mistake {
        let text = self.text();
        let offset = text.floor_char_boundary(offset);
        let rest = &text[offset..];
        let is_word = |letter: char| letter.is_alphanumeric() || "_.\"-".contains(letter);
        let word = &rest[..rest.find(|letter| !is_word(letter)).unwrap_or(rest.len())];
        if let Some(mistake) = self.typing_mistake(offset, word, &error) {
            return mistake;
        }
        let (what, found, expected) = match &error {
            Error::NoSuchEnumVariant {
                expected, found, ..
            } => ("choice", found, *expected),
            Error::NoSuchStructField {
                expected, found, ..
            } => ("field", found, *expected),
            Error::ExceededRecursionLimit => {
                let cause = format!("nested more than {NESTING_LIMIT} brackets deep");
                return self.of(word).mistake(cause);
            }
            _ if word.is_empty() => return self.of(word).mistake(error),
            _ => return self.of(word).mistake(format!("{error}, at `{word}`")),
        };
        let cause = format!(
            "unknown {what} `{found}` (there are: {})",
            expected.join(", ")
        );
        let mistake = self.of(word).mistake(cause);
        mistake.suggesting(nearest(found, expected.iter().copied()))
    }

    /// The cause of an `error` at `word`, where it is one that RON's message would hide.
    fn typing_mistake(&self, offset: usize, word: &str, error: &Error) -> Option<Mistake> {
        let after = &self.text()[offset + word.len()..];
        let next = after.chars().next().unwrap_or(' ');
        let at_next = || self.of(&after[..next.len_utf8()]);
        if is_invisible(next) && !next.is_ascii_whitespace() {
            let code = u32::from(next);
            let cause = format!("there is an invisible character here, U+{code:04X}; remove it");
            return Some(at_next().mistake(cause));
        }
        if "\u{201c}\u{201d}\u{201e}".contains(next) {
            return Some(at_next().mistake(format!("`{next}` is a curly quote; write `\"`")));
        }
        // A list that is too short has not had a number split in two.
        let is_short = matches!(error, Error::ExpectedDifferentLength { .. });
        let number = number_with_comma(self.text(), offset).filter(|_| !is_short)?;
        let advice = "write a decimal point, and no thousands separator";
        Some(
            self.of(number)
                .mistake(format!("`{number}` has a comma in it: {advice}")),
        )
    }

    /// The name before the brackets, as in `Wait(seconds: 1)`. Empty if there is none.
    pub fn kind(&self) -> Self {
        self.of(split_name(self.text()).0)
    }

    /// The items of a `[list]`.
    pub fn items(&self) -> Result<Vec<Self>, Mistake> {
        self.split(self.text(), '[', "a list in square brackets", |rest| {
            let (value, rest) = split_value(rest)?;
            Some((self.of(value), rest))
        })
    }

    /// The keys and values of a `{"name": value}` map.
    pub fn entries(&self) -> Result<Vec<(Self, Self)>, Mistake> {
        let expected = "a map such as {\"Name\": (...)}";
        self.split(self.text(), '{', expected, |rest| {
            self.pair(split_value(rest)?)
        })
    }

    /// The names and values of `Kind(name: value)`. A bare `Kind` has none.
    pub fn fields(&self) -> Result<Vec<(Self, Self)>, Mistake> {
        let (kind, rest) = split_name(self.text());
        let rest = skip_blank(rest);
        if rest.is_empty() && kind.starts_with(char::is_alphabetic) {
            return Ok(Vec::new());
        }
        let expected = "named fields in round brackets, as in (name: value)";
        self.split(rest, '(', expected, |rest| self.pair(split_name(rest)))
    }

    fn pair<'a>(&self, (key, rest): (&'a str, &'a str)) -> Option<((Self, Self), &'a str)> {
        let (value, rest) = split_value(skip_blank(skip_blank(rest).strip_prefix(':')?))?;
        Some(((self.of(key), self.of(value)), rest))
    }

    fn split<'a, T>(
        &self,
        text: &'a str,
        opening: char,
        expected: &str,
        item: impl Fn(&'a str) -> Option<(T, &'a str)>,
    ) -> Result<Vec<T>, Mistake> {
        let wrong = |at: &str| self.of(at).mistake(format!("expected {expected}"));
        let mut rest = text
            .strip_prefix(opening)
            .ok_or_else(|| wrong(self.text()))?;
        let mut items = Vec::new();
        loop {
            rest = skip_blank(rest);
            if rest.starts_with([')', ']', '}']) {
                return Ok(items);
            }
            let (found, after) = item(rest).ok_or_else(|| wrong(rest))?;
            items.push(found);
            rest = skip_blank(after);
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
    }

    /// The first place in this value where `name` stands as a string or as the name of a field.
    pub fn mention(&self, name: &str) -> Option<Self> {
        if !self.text().contains(name) {
            return None;
        }
        if self.text().trim_end().trim_matches('"') == name {
            return Some(self.clone());
        }
        self.parts().iter().find_map(|part| part.mention(name))
    }

    /// The keys and values directly inside any kind of brackets.
    fn parts(&self) -> Vec<Self> {
        if let Ok(pairs) = self.entries().or_else(|_| self.fields()) {
            return pairs.into_iter().flat_map(<[Self; 2]>::from).collect();
        }
        self.items().unwrap_or_else(|_| self.tuple())
    }

    /// The values of `Kind(a, b)`. None if it is anything else.
    fn tuple(&self) -> Vec<Self> {
        let inside = skip_blank(split_name(self.text()).1);
        let item = |rest| split_value(rest).map(|(value, rest)| (self.of(value), rest));
        self.split(inside, '(', "", item).unwrap_or_default()
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    text.split_at(end.unwrap_or(text.len()))
}

// RON's own `RawValue` would do this, but it parses with a fixed depth too small for deep trees.
pub(super) fn split_value(text: &str) -> Option<(&str, &str)> {
    let mut reader = ron::Deserializer::from_str_with_options(text, &options()).ok()?;
    IgnoredAny::deserialize(&mut reader).ok()?;
    Some(text.split_at(text.len() - reader.remainder().len()))
}

/// How many bytes into `text` the thing that RON complains of starts.
pub(crate) fn error_offset(text: &str, error: &SpannedError) -> usize {
    let offset = |position: ron::error::Position| {
        let lines = text.split_inclusive('\n').take(position.line - 1);
        let line_start: usize = lines.map(str::len).sum();
        let letters = text[line_start..].chars().take(position.col - 1);
        line_start + letters.map(char::len_utf8).sum::<usize>()
    };
    // The span covers what RON read last, which may be the blank before the fault.
    let (start, end) = (offset(error.span.start), offset(error.span.end));
    let is_about_what_was_read = matches!(
        error.code,
        Error::NoSuchEnumVariant { .. }
            | Error::NoSuchStructField { .. }
            | Error::DuplicateStructField { .. }
            | Error::InvalidValueForType { .. }
            | Error::IntegerOutOfBounds
            | Error::Message(_)
    );
    let from = if is_about_what_was_read { start } else { end };
    text.len() - skip_blank(&text[from..]).len()
}

/// The number with a comma in it, such as `0,5`, that made RON stop at `offset`, if there is one.
///
/// RON takes the comma for a separator and stops somewhere after it, so this looks at the whole
/// run of numbers. In `(0,0,0,0)`, where no comma has a space after it, none is suspected.
fn number_with_comma(text: &str, offset: usize) -> Option<&str> {
    let is_numeric =
        |letter: char| letter.is_ascii_digit() || letter.is_whitespace() || ",.-".contains(letter);
    let start = text[..offset].trim_end_matches(is_numeric).len();
    let end = text.len() - text[offset..].trim_start_matches(is_numeric).len();
    let words = text[start..end].split_whitespace();
    words.map(|word| word.trim_matches(',')).find(|word| {
        let (whole, decimals) = word.split_once(',').unwrap_or_default();
        let is_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        is_digits(whole.trim_start_matches('-')) && is_digits(decimals)
    })
}
