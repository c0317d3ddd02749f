use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file could not be read, and where. Prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct ImportError {
    /// The file's path, or the name given with its bytes.
    pub file: PathBuf,
    /// The line, from 1, where the format has lines.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

/// What is wrong with a file, or with a request about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file, or a buffer that it names, could not be read.
    #[error("{0}")]
    Unreadable(String),
    /// The file breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// The file may be valid, but uses a feature that this crate does not support.
    #[error("{0}")]
    Unsupported(String),
    /// The file has no faces.
    #[error("the file has no faces")]
    NoFaces,
    /// The file exceeds one of the [`limits`](crate::limits).
    #[error("too many {what}: {count}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many had been counted when the file was refused.
        count: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// [`ImportSettings::scale`](crate::ImportSettings::scale) is out of range.
    #[error("the scale must be a finite number above 0, not {0}")]
    BadScale(f32),
    /// No clip has this name.
    #[error("there is no clip `{name}`; the file has {}", list(valid))]
    UnknownClip {
        /// The name asked for.
        name: String,
        /// The file's clips.
        valid: Vec<String>,
    },
    /// No bone has this name.
    #[error("there is no bone `{name}`; the file has {}", list(valid))]
    UnknownBone {
        /// The name asked for.
        name: String,
        /// The file's bones.
        valid: Vec<String>,
    },
}

impl Cause {
    pub(crate) fn in_file(self, file: &Path) -> ImportError {
        ImportError {
            file: file.to_owned(),
            line: None,
            cause: self,
        }
    }

    pub(crate) fn at_line(self, file: &Path, line: usize) -> ImportError {
        ImportError {
            line: Some(line),
            ..self.in_file(file)
        }
    }
}

pub(crate) fn check_limit(what: &'static str, count: u64, limit: u64) -> Result<(), Cause> {
    if count > limit {
        return Err(Cause::TooLarge { what, count, limit });
    }
    Ok(())
}

fn list(names: &[String]) -> String {
    if names.is_empty() {
        return "none".to_owned();
    }
    format!("`{}`", names.join("`, `"))
}
