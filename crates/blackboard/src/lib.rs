//! Typed blackboards for game AI, with schemas and change tracking.
