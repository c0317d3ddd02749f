#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod error;
mod gltf;
pub mod limits;
mod mesh;
mod obj;
mod rig;
mod settings;
mod source;
mod triangulate;

pub use error::{Cause, ImportError};
pub use mesh::{Mesh, Part};
pub use rig::{BoneKey, Rig, RootKey};
pub use settings::{Forward, ImportSettings, RootSettings, Up};
