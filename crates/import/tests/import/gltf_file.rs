//! Writes small glTF files.

use serde_json::{Value, json};
use skirmish_import::{ImportError, ImportSettings, Mesh};

pub const FLOAT: u32 = 5126;

pub struct File {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl File {
    pub fn new(nodes: Value) -> Self {
        let json = json!({"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []});
        Self {
            json,
            buffer: Vec::new(),
        }
    }

    /// Mesh 0 is one triangle of half a square metre, facing up.
    pub fn triangle(nodes: Value) -> Self {
        let mut file = Self::new(nodes);
        let positions = file.floats(&[[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
        file.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}}]}]);
        file
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values
            .as_flattened()
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        self.accessor(
            &bytes,
            FLOAT,
            ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1],
            values.len(),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], mut data: Vec<u8>| {
            data.resize(data.len().next_multiple_of(4), b' ');
            [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
        };
        let body = [
            chunk(b"JSON", self.json.to_string().into()),
            chunk(b"BIN\0", self.buffer.clone()),
        ]
        .concat();
        [
            b"glTF\x02\0\0\0".as_slice(),
            &(body.len() as u32 + 12).to_le_bytes(),
            &body,
        ]
        .concat()
    }

    pub fn mesh(&self) -> Result<Mesh, ImportError> {
        Mesh::from_bytes("level.glb", &self.glb(), &ImportSettings::default())
    }
}
