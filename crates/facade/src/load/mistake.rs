//! What is wrong with a data file, and where.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};

use super::invisible::revealed;
use crate::base::DefinitionErrors;

/// The text of one file, under the name that messages show.
pub(crate) type Source = Arc<NamedSource<String>>;

/// One mistake in a data file. It prints as `file:line:column: cause`, and a
/// [miette] reporter also shows the lines around it.
#[derive(Clone, Debug)]
pub struct Mistake {
    source: Source,
    bytes: Range<usize>,
    cause: String,
    suggestion: Option<String>,
}

impl Mistake {
    pub(crate) fn new(source: &Source, bytes: Range<usize>, cause: impl fmt::Display) -> Self {
        Self {
            source: source.clone(),
            bytes,
            cause: revealed(&cause.to_string()),
            suggestion: None,
        }
    }

    /// A mistake about a file as a whole, such as that it cannot be read.
    pub(crate) fn about_file(name: &str, cause: impl fmt::Display) -> Self {
        Self::new(
            &Arc::new(NamedSource::new(name, String::new())),
            0..0,
            cause,
        )
    }

    /// A mistake about a whole line, counted from 1, of a file that is not RON.
    pub(crate) fn at_line(name: &str, text: String, line: usize, cause: impl fmt::Display) -> Self {
        let before = text.split_inclusive('\n').take(line.saturating_sub(1));
        let start = before.map(str::len).sum();
        let length = text[start..].lines().next().map_or(0, str::len);
        Self::new(
            &Arc::new(NamedSource::new(name, text)),
            start..start + length,
            cause,
        )
    }

    /// A mistake at the first byte of a file that `error` says is not UTF-8.
    pub(crate) fn not_utf8(name: &str, bytes: &[u8], error: &std::str::Utf8Error) -> Self {
        let (text, start) = (String::from_utf8_lossy(bytes), error.valid_up_to());
        Self::new(
            &Arc::new(NamedSource::new(name, text.into_owned())),
            start..start + char::REPLACEMENT_CHARACTER.len_utf8(),
            "this is not UTF-8 text; save the file as UTF-8",
        )
    }

    pub(crate) fn suggesting(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.text_before().split('\n').count()
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        let line = self.text_before().rsplit('\n').next().unwrap_or_default();
        line.chars().count() + 1
    }

    /// The offending text.
    pub fn text(&self) -> &str {
        &self.source.inner()[self.bytes.clone()]
    }

    /// The whole line in which it starts.
    pub fn line_text(&self) -> &str {
        let start = self.text_before().rfind('\n').map_or(0, |end| end + 1);
        self.source.inner()[start..]
            .lines()
            .next()
            .unwrap_or_default()
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The nearest valid name, where the mistake is a name.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    fn text_before(&self) -> &str {
        &self.source.inner()[..self.bytes.start]
    }

    /// A generated file may be one huge line, which would drown the message, or not be text at all.
    fn is_worth_showing(&self) -> bool {
        let mut lines = self.source.inner().lines().peekable();
        lines.peek().is_some() && lines.all(|line| line.len() <= 400 && !line.contains('\0'))
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, line, column) = (self.file(), self.line(), self.column());
        write!(formatter, "{file}:{line}:{column}: {}", self.cause)?;
        match &self.suggestion {
            Some(name) => write!(formatter, "; did you mean `{}`?", revealed(name)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Mistake {}

impl Diagnostic for Mistake {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.is_worth_showing().then_some(&*self.source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::underline(self.bytes.clone());
        Some(Box::new(std::iter::once(label)))
    }
}

/// Every mistake found in a set of data files, by file and then by line. Never empty.
///
/// Checking stops at [`DefinitionErrors::LIMIT`] mistakes, and a last one then says so.
#[derive(Clone)]
pub struct LoadError {
    mistakes: Vec<Mistake>,
}

impl LoadError {
    pub(crate) fn new(mut mistakes: Vec<Mistake>) -> Self {
        let place = |mistake: &Mistake| (mistake.file().to_owned(), mistake.bytes.start);
        let is_cut_short = mistakes.len() >= DefinitionErrors::LIMIT;
        mistakes.truncate(DefinitionErrors::LIMIT);
        mistakes.sort_by_cached_key(place);
        // What an archetype inherits is read again for each heir.
        mistakes.dedup_by(|one, other| place(one) == place(other) && one.text() == other.text());
        if is_cut_short {
            let cause = format!(
                "checking stopped after {} mistakes",
                DefinitionErrors::LIMIT
            );
            mistakes.push(Mistake::about_file(mistakes[0].file(), cause));
        }
        Self { mistakes }
    }

    /// The mistakes.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }
}

impl From<Mistake> for LoadError {
    fn from(mistake: Mistake) -> Self {
        Self::new(vec![mistake])
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.mistakes.iter().map(Mistake::to_string).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

// `?` in `main` and `unwrap` print this form, which must not dump whole files.
impl fmt::Debug for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for LoadError {}

/// The mistakes found so far. Clones share the list, since trees are read later, in closures.
#[derive(Clone, Default)]
pub(crate) struct Mistakes(Rc<RefCell<Vec<Mistake>>>);

impl Mistakes {
    pub fn add(&self, mistakes: impl Into<Vec<Mistake>>) {
        self.0.borrow_mut().extend(mistakes.into());
    }

    /// The value of `result`, or else nothing, with its mistakes noted.
    pub fn note<T>(&self, result: Result<T, impl Into<Vec<Mistake>>>) -> Option<T> {
        result.map_err(|mistakes| self.add(mistakes)).ok()
    }

    /// As [`note`](Self::note), but `read` is not called once there are mistakes enough.
    pub fn attempt<T, E: Into<Vec<Mistake>>>(
        &self,
        read: impl FnOnce() -> Result<T, E>,
    ) -> Option<T> {
        if self.0.borrow().len() >= DefinitionErrors::LIMIT {
            return None;
        }
        self.note(read())
    }

    /// Fails if there are any.
    pub fn check(&self) -> Result<(), LoadError> {
        let mistakes = self.0.take();
        if mistakes.is_empty() {
            Ok(())
        } else {
            Err(LoadError::new(mistakes))
        }
    }
}

impl From<Mistake> for Vec<Mistake> {
    fn from(mistake: Mistake) -> Self {
        vec![mistake]
    }
}
