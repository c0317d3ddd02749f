#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Declare keys | [`SchemaDef`], [`KeyDef`], [`KeyType`], [`Literal`], [`Schema`] |
//! | Read and write | [`Blackboard`], [`Key`], [`Value`] |
//! | Test a key | [`Query`], [`BoundQuery`] |
//! | React to changes | [`KeySet`], [`Observers`] |
//! | Share keys between agents | [`SyncedKeys`] |
//! | Save and restore | [`SavedKeys`], [`Dropped`] |
#![forbid(unsafe_code)]

mod board;
mod error;
mod key;
mod observers;
mod query;
mod save;
mod schema;
mod synced;
mod value;

pub use board::Blackboard;
pub use error::{KeyError, SchemaError};
pub use glam;
pub use key::{Enum, Key, KeyId, KeyKind, KeySet, MAX_KEYS, Name, Object, Struct, Text};
pub use observers::{ObserverId, Observers};
pub use query::{BoundQuery, Query};
pub use save::{Dropped, RestoreError, STATE_VERSION, SavedKeys, SavedValue};
pub use schema::{KeyDef, KeyInfo, Schema, SchemaDef};
pub use synced::SyncedKeys;
pub use value::{ClassId, Entity, KeyType, Literal, Names, Rotator, TagId, Value};
