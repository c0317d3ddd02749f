//! Small scenes, each named for what a player would see, and properties of random crowds.

mod avoidance;
mod bad_input;
mod bodies;
mod detail;
mod properties;
mod queries;
mod requests;
#[cfg(feature = "serde")]
mod saves;
mod scale;
mod scene;
mod traversal;
mod yard;
