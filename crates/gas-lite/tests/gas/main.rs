//! Tests of the public API.

mod guardian;
