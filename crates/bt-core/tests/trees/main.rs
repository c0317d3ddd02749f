//! Tests of trees and brains, through a small host that logs every callback.

mod building;
mod cases;
mod hooks;
mod nodes;
mod plan;
mod properties;
mod reference;
mod rig;
#[cfg(feature = "serde")]
mod saves;
