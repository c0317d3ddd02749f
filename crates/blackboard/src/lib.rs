#![doc = include_str!("../README.md")]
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
pub use error::{KeyError, RestoreError, SchemaError};
pub use glam;
pub use key::{Enum, Key, KeyId, KeyKind, KeySet, MAX_KEYS, Name, Object, Struct, Text};
pub use observers::{ObserverId, Observers};
pub use query::{BoundQuery, Query};
pub use save::{Dropped, STATE_VERSION, SavedKeys, SavedValue};
pub use schema::{KeyDef, KeyInfo, Schema, SchemaDef};
pub use synced::SyncedKeys;
pub use value::{ClassId, Entity, KeyType, Literal, Names, Rotator, TagId, Value};
