//! Reads a page as its scripts do.

use std::collections::BTreeMap;

use base64::Engine;
use serde_json::Value;
use skirmish_replay::Recorder;

pub struct Page {
    pub header: Value,
    pub terrain: Value,
    /// Each frame's bodies, by id.
    pub frames: Vec<BTreeMap<i64, Seen>>,
    /// Frame, actor and kind.
    pub notes: Vec<(usize, i64, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen {
    /// In centimetres.
    pub position: [i64; 3],
    pub label: String,
    /// By `Title/Name`.
    pub rows: BTreeMap<String, String>,
}

pub fn unpack(packed: &Value) -> Vec<Value> {
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(text(packed))
        .unwrap();
    let bytes = miniz_oxide::inflate::decompress_to_vec(&bytes).unwrap();
    serde_json::Deserializer::from_slice(&bytes)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn whole(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn value_at(changes: &Value, frame: usize) -> &Value {
    let change = list(changes)
        .iter()
        .rfind(|change| whole(&change[0]) as usize <= frame);
    change.map_or(&Value::Null, |change| &change[1])
}

impl Page {
    pub fn of(recorder: &Recorder) -> Self {
        let html = recorder.to_html();
        let (_, rest) = html.split_once("type=\"application/json\">").unwrap();
        let packed: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
        let header = unpack(&packed["header"]).remove(0);
        let (mut frames, mut notes) = (Vec::new(), Vec::new());
        for (index, times) in list(&header["times"]).iter().enumerate() {
            let start = frames.len();
            frames.resize(start + list(times).len(), BTreeMap::new());
            let lines = unpack(&packed["frames"][index]);
            for (track, detail) in list(&lines[0][1]).iter().zip(&lines[1..]) {
                read_track(track, detail, &mut frames[start..]);
            }
            let note = |note: &Value| {
                (
                    start + whole(&note[0]) as usize,
                    whole(&note[1]),
                    text(&note[2]),
                )
            };
            notes.extend(list(&unpack(&packed["notes"][index])[0]).iter().map(note));
        }
        let terrain = unpack(&packed["terrain"]).remove(0);
        Self {
            header,
            terrain,
            frames,
            notes,
        }
    }
}

fn read_track(track: &Value, detail: &Value, frames: &mut [BTreeMap<i64, Seen>]) {
    let mut position = [0; 3];
    for step in 0..list(&track[2][0]).len() {
        let frame = whole(&track[1]) as usize + step;
        position = [0, 1, 2].map(|axis| position[axis] + whole(&track[2][axis][step]));
        let tables = list(&detail[1])
            .iter()
            .filter(|part| text(&part[0]).starts_with("table"));
        let rows = tables
            .map(|part| value_at(&part[1], frame))
            .flat_map(|table| {
                let row = |row: &Value| {
                    (
                        format!("{}/{}", text(&table[0]), text(&row[0])),
                        text(&row[1]),
                    )
                };
                list(&table[1]).iter().map(row)
            });
        let label = text(&value_at(&track[4], frame)[0]);
        frames[frame].insert(
            whole(&track[0]),
            Seen {
                position,
                label,
                rows: rows.collect(),
            },
        );
    }
}
