//! Montages, warping and locomotion, tested through the public interface.

mod cases;
mod properties;
mod rig;
#[cfg(feature = "serde")]
mod saving;
mod timeline;
