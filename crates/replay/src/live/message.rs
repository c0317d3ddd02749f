//! Text that a game or a tool shows on the live page.

use std::fmt::Display;

use serde::Serialize;

/// A message for [`Live::show`](crate::Live::show). It may have several lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Message {
    kind: &'static str,
    text: String,
}

impl Message {
    /// Something was refused, such as a data file with a mistake.
    pub fn error(text: impl Display) -> Self {
        Self::new("error", text)
    }

    /// Something may not be as it was meant.
    pub fn warning(text: impl Display) -> Self {
        Self::new("warning", text)
    }

    /// Something went well.
    pub fn info(text: impl Display) -> Self {
        Self::new("info", text)
    }

    fn new(kind: &'static str, text: impl Display) -> Self {
        let text = text.to_string();
        Self { kind, text }
    }
}
