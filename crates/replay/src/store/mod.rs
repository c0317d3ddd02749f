//! How frames are stored: as JSON of whole numbers, changes only, deflated in chunks that each
//! stand alone. `page/types.d.ts` describes the same layout to the page.

mod chunk;
mod terrain;
mod wire;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

pub(crate) use chunk::{Chunk, OpenChunk};
pub(crate) use terrain::TerrainHistory;
pub(crate) use wire::{color, tree};

/// Higher levels take several times as long, and save only a tenth.
const DEFLATE_LEVEL: u8 = 4;

/// Deflates text and encodes it as base64, which needs no escaping in HTML.
pub(crate) fn pack(text: &str) -> String {
    let bytes = miniz_oxide::deflate::compress_to_vec(text.as_bytes(), DEFLATE_LEVEL);
    STANDARD.encode(bytes)
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers, strings and lists always serialise")
}

/// A JSON list of items that already are JSON.
fn list<Item: AsRef<str>>(items: impl IntoIterator<Item = Item>) -> String {
    let mut text = "[".to_owned();
    for (index, item) in items.into_iter().enumerate() {
        text.extend((index > 0).then_some(','));
        text.push_str(item.as_ref());
    }
    text + "]"
}
