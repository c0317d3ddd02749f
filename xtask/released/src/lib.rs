//! The examples and documented programs of each release, which must go on compiling.
//!
//! They are never edited. A documented program is wrapped in `main`, as rustdoc would wrap it.

#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "a user's program need not follow today's lints")]
mod v0_1_0;
