//! Tests of trees and brains, through a small host that logs every callback.

mod building;
mod cases;
#[cfg(feature = "serde")]
mod edits;
mod hooks;
mod nodes;
mod plan;
mod properties;
mod reference;
mod rig;
#[cfg(feature = "serde")]
mod saves;
mod sleeping;
mod why_not;
