//! How frames are stored: as JSON of whole numbers, changes only, deflated in chunks that each
//! stand alone. `page/types.d.ts` describes the same layout to the page.

mod chunk;
mod ground;
mod wire;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

pub(crate) use chunk::{Chunk, OpenChunk};
pub(crate) use ground::Ground;
pub(crate) use wire::{color, tree};

/// Higher levels take several times as long for a tenth less.
const DEFLATE_LEVEL: u8 = 4;

/// Deflated and in base64, which has no character that means anything in HTML.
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
