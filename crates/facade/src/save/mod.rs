//! Saving a whole simulation, in two forms.
//!
//! The exact form is the live structs, and only the build that wrote it reads it. The lasting form
//! has types of its own, and opens in every later release and under changed definitions.

mod envelope;
mod exact;
mod lasting;
mod manifest;
mod reader;
mod renames;
mod version_1;

pub(crate) use envelope::{open, seal};
pub(crate) use exact::Exact;
pub(crate) use lasting::{Lasting, Restored};
pub(crate) use manifest::Manifest;
