//! Collects frames, and writes them as a page.

#[cfg(feature = "crowd")]
mod crowd;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "sim")]
mod sim;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::store::{self, Chunk, OpenChunk, TerrainHistory};
use crate::{Color, Frame, Overlay, Overlays, Terrain, Tree, page};

/// What a [`Recorder`] keeps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The page's heading.
    pub title: String,
    /// Records only the agents with these ids, and the events that involve them. Default: all.
    pub agents: Option<BTreeSet<u32>>,
    /// Keeps only this many seconds at the end, plus up to 120 frames. Default: everything.
    pub last_seconds: Option<f64>,
    /// How many agents get a [`Detail`](crate::Detail) in each frame of a `Sim` or a crowd. If
    /// there are more agents, they take turns. Default 24.
    pub details_per_frame: usize,
    /// The overlays to record for a `Sim` or a crowd. Default: all.
    pub overlays: Overlays,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Replay".to_owned(),
            agents: None,
            last_seconds: None,
            details_per_frame: 24,
            overlays: Overlays::all(),
        }
    }
}

impl Settings {
    /// The defaults, with this heading.
    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// Sets [`agents`](Self::agents).
    pub fn only(mut self, agents: impl IntoIterator<Item = u32>) -> Self {
        self.agents = Some(agents.into_iter().collect());
        self
    }

    /// Sets [`last_seconds`](Self::last_seconds).
    pub fn last(mut self, seconds: f64) -> Self {
        self.last_seconds = Some(seconds);
        self
    }

    fn includes(&self, id: u32) -> bool {
        self.agents
            .as_ref()
            .is_none_or(|agents| agents.contains(&id))
    }
}

/// A recording, compressed as it grows.
#[doc(alias("VisualLogger", "GameplayDebugger", "debugger"))]
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    settings: Settings,
    chunks: VecDeque<Chunk>,
    open: OpenChunk,
    /// How many frames have been pushed.
    frames: u64,
    /// How many of them have been dropped.
    dropped: u64,
    terrain: TerrainHistory,
    trees: Vec<Arc<Tree>>,
    /// The overlays that have had a mark.
    used: Overlays,
    #[cfg(feature = "crowd")]
    crowd: crowd::CrowdHistory,
    #[cfg(feature = "sim")]
    sim: sim::SimHistory,
}

impl Recorder {
    /// An empty recording.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Sets the terrain from the next frame on. Call it again whenever the terrain changes; only
    /// the parts that differ are stored.
    pub fn set_terrain(&mut self, terrain: &Terrain) {
        self.terrain.set(self.frames, terrain);
    }

    /// Adds a frame.
    pub fn push(&mut self, frame: &Frame) {
        let (settings, trees) = (&self.settings, &mut self.trees);
        let bodies = frame
            .bodies
            .iter()
            .filter(|body| settings.includes(body.id));
        let details = bodies.clone().flat_map(|body| &body.detail);
        let marks = details.flat_map(|detail| &detail.marks).chain(&frame.marks);
        let marks = marks.chain(bodies.clone().flat_map(|body| &body.marks));
        self.used
            .extend(marks.map(|mark| Overlays::from(mark.overlay)));
        let bodies = bodies.map(|body| {
            (
                body,
                body.brain.as_ref().map(|brain| intern(trees, &brain.tree)),
            )
        });
        let notes = frame.notes.iter().filter(|note| {
            settings.includes(note.actor) || note.target.is_some_and(|id| settings.includes(id))
        });
        self.open.push(frame.time, bodies, &frame.marks, notes);
        self.frames += 1;
        if self.open.is_full() {
            self.chunks.push_back(self.open.pack());
            self.open = self.open.successor();
            self.drop_old_chunks(frame.time);
        }
    }

    fn drop_old_chunks(&mut self, now: f64) {
        let Some(seconds) = self.settings.last_seconds else {
            return;
        };
        // A chunk can be dropped once the next one alone reaches back far enough.
        let is_early = |chunk: &Chunk| chunk.times[0] as f64 / 1000.0 <= now - seconds;
        while self.chunks.get(1).is_some_and(is_early) {
            self.dropped += self
                .chunks
                .pop_front()
                .map_or(0, |chunk| chunk.times.len() as u64);
        }
        self.terrain.forget_before(self.dropped);
    }

    /// Whether the `index`th of `count` agents gets a detail in the next frame.
    #[cfg(feature = "crowd")]
    fn gets_detail(&self, index: usize, count: usize) -> bool {
        let per_frame = self.settings.details_per_frame;
        per_frame > 0
            && (self.frames + index as u64).is_multiple_of(count.div_ceil(per_frame) as u64)
    }

    /// The header for these chunks, without the first `known_trees`.
    fn header(&self, chunks: &[&Chunk], known_trees: usize) -> Value {
        let trees = self.trees.iter().skip(known_trees);
        let overlays = Overlay::ALL.map(|overlay| {
            let is_used = self.used.contains(overlay.into());
            (
                format!("{overlay:?}"),
                store::color(overlay.color()),
                is_used,
            )
        });
        json!({
            "title": self.settings.title,
            "dropped": self.dropped,
            "times": chunks.iter().map(|chunk| &chunk.times).collect::<Vec<_>>(),
            "overlays": overlays,
            "scoreColors": Color::SCORES.map(store::color),
            "meshes": self.terrain.mesh_names,
            "areas": self.terrain.area_names,
            "trees": trees.map(|tree| store::tree(tree)).collect::<Vec<_>>(),
        })
    }

    /// The recording so far, as one HTML page that needs no other file. Recording can go on.
    pub fn to_html(&self) -> String {
        let last = self.open.pack();
        let chunks = self.chunks.iter().chain([&last]);
        let chunks: Vec<_> = chunks.filter(|chunk| !chunk.times.is_empty()).collect();
        let header = self.header(&chunks, 0);
        let packed = json!({
            "header": store::pack(&header.to_string()),
            "terrain": store::pack(&self.terrain.to_json(self.dropped)),
            "frames": chunks.iter().map(|chunk| &chunk.frames).collect::<Vec<_>>(),
            "notes": chunks.iter().map(|chunk| &chunk.notes).collect::<Vec<_>>(),
        });
        page::assemble(&store::json(&packed))
    }
}

fn intern(trees: &mut Vec<Arc<Tree>>, tree: &Arc<Tree>) -> usize {
    let known = trees.iter().position(|known| Arc::ptr_eq(known, tree));
    let known = known.or_else(|| trees.iter().position(|known| known == tree));
    known.unwrap_or_else(|| {
        trees.push(tree.clone());
        trees.len() - 1
    })
}
