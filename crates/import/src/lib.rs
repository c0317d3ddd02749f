#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Read a level | [`Mesh`], [`Part`], [`Marker`], [`ImportSettings`], [`Up`] |
//! | Read animation clips | [`Rig`], [`RootSettings`], [`RootKey`], [`BoneKey`] |
//! | Report faults | [`ImportError`], [`Cause`], [`Skipped`], [`limits`] |
#![forbid(unsafe_code)]

// Transforms use glam's `f64` types throughout. Its `f32` matrices and quaternions add in an order
// that depends on the processor, and tracks and levels must have the same bits on all of them.

mod error;
mod gltf;
pub mod limits;
mod load;
mod marker;
mod mesh;
mod obj;
mod rig;
mod settings;
mod skipped;
mod source;
mod triangulate;
mod two_sided;

pub use error::{Cause, ImportError};
pub use glam;
pub use marker::Marker;
pub use mesh::{Mesh, Part};
pub use rig::{BoneKey, Rig, RootKey};
pub use settings::{Forward, ImportSettings, RootSettings, Up};
pub use skipped::{SkipKind, Skipped};
