//! A run of frames that can be read, or dropped, without the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::wire::{self, POSE_COLUMNS};
use super::{json, list, pack};
use crate::{Body, Mark, Note, Scoring};

/// Longer chunks compress better, but take longer to unpack on a seek.
const FRAMES: usize = 60;
/// The key of a query's scores among the parts of a detail.
const SCORING: &str = "scoring";

/// The frames at which a value changed, each with the new value as JSON.
#[derive(Clone, Debug, Default)]
struct Changes(Vec<(usize, String)>);

impl Changes {
    fn set(&mut self, frame: usize, value: String) {
        // A new value replaces one for the same frame that was carried over from the last chunk.
        self.0.pop_if(|(last, _)| *last == frame);
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((frame, value));
        }
    }

    fn carried_over(&self) -> Self {
        Self(Vec::from_iter(
            self.0.last().map(|(_, value)| (0, value.clone())),
        ))
    }

    fn to_json(&self) -> String {
        list(
            self.0
                .iter()
                .map(|(frame, value)| format!("[{frame},{value}]")),
        )
    }
}

/// One body over consecutive frames.
#[derive(Clone, Debug, Default)]
struct Track {
    first: usize,
    name: String,
    poses: Vec<[i32; POSE_COLUMNS]>,
    state: [Changes; 3],
    marks: Changes,
    /// How many frames old the detail is, in each frame that has one.
    ages: Vec<u32>,
    /// The age that the detail will have in the next frame.
    next_age: Option<u32>,
    detail: BTreeMap<String, Changes>,
    /// The scores that were stored last.
    scoring: Option<Arc<Scoring>>,
}

impl Track {
    fn end(&self) -> usize {
        self.first + self.poses.len()
    }

    fn push(&mut self, body: &Body, tree: Option<usize>) {
        let frame = self.end();
        self.name.clone_from(&body.name);
        self.poses.push(wire::pose(body));
        for (changes, value) in self.state.iter_mut().zip(wire::state(body, tree)) {
            changes.set(frame, value);
        }
        self.marks.set(frame, wire::marks(&body.marks));
        if let Some(detail) = &body.detail {
            let parts = wire::detail(detail);
            for (key, changes) in &mut self.detail {
                if key != SCORING && parts.iter().all(|(present, _)| present != key) {
                    changes.set(frame, "null".to_owned());
                }
            }
            for (key, value) in parts {
                self.detail.entry(key).or_default().set(frame, value);
            }
            self.set_scoring(frame, detail.scoring.as_ref());
            self.next_age = Some(0);
        }
        self.ages.extend(self.next_age);
        self.next_age = self.next_age.map(|age| age.saturating_add(1));
    }

    fn set_scoring(&mut self, frame: usize, scoring: Option<&Arc<Scoring>>) {
        if self.scoring.as_ref().map(Arc::as_ptr) != scoring.map(Arc::as_ptr) {
            let value = scoring.map_or_else(|| "null".to_owned(), |it| wire::scoring(it));
            let changes = self.detail.entry(SCORING.to_owned()).or_default();
            changes.set(frame, value);
            self.scoring = scoring.cloned();
        }
    }

    fn carried_over(&self) -> Self {
        let detail = self.detail.iter();
        Self {
            detail: detail
                .map(|(key, changes)| (key.clone(), changes.carried_over()))
                .collect(),
            name: self.name.clone(),
            next_age: self.next_age,
            scoring: self.scoring.clone(),
            ..Self::default()
        }
    }

    fn motion_json(&self, id: u32) -> String {
        let columns: [Vec<i64>; POSE_COLUMNS] = std::array::from_fn(|column| {
            let values = self.poses.iter().map(|pose| i64::from(pose[column]));
            values
                .scan(0, |last, value| {
                    Some(value - std::mem::replace(last, value))
                })
                .collect()
        });
        let changes = self.state.iter().chain([&self.marks]).map(Changes::to_json);
        list(
            [json(&id), json(&self.first), json(&columns)]
                .into_iter()
                .chain(changes),
        )
    }

    fn detail_json(&self) -> String {
        let parts = self.detail.iter();
        let parts = parts.map(|(key, changes)| list([json(key), changes.to_json()]));
        list([json(&self.ages), list(parts)])
    }
}

/// The chunk that frames are being added to.
#[derive(Clone, Debug, Default)]
pub(crate) struct OpenChunk {
    times: Vec<i64>,
    tracks: BTreeMap<u32, Track>,
    /// The earlier tracks of bodies that left and came back.
    ended: Vec<(u32, Track)>,
    marks: Changes,
    notes: Vec<String>,
}

impl OpenChunk {
    pub fn is_full(&self) -> bool {
        self.times.len() >= FRAMES
    }

    pub fn push<'a>(
        &mut self,
        time: f64,
        bodies: impl Iterator<Item = (&'a Body, Option<usize>)>,
        marks: &[Mark],
        notes: impl Iterator<Item = &'a Note>,
    ) {
        let frame = self.times.len();
        self.times.push(wire::milliseconds(time));
        self.marks.set(frame, wire::marks(marks));
        for (body, tree) in bodies {
            let fresh = || Track {
                first: frame,
                ..Track::default()
            };
            let track = self.tracks.entry(body.id).or_insert_with(fresh);
            if track.end() < frame {
                self.ended
                    .push((body.id, std::mem::replace(track, fresh())));
            }
            if track.end() == frame {
                track.push(body, tree);
            }
        }
        self.notes.extend(notes.map(|note| {
            let name = self.tracks.get(&note.actor).map(|track| &*track.name);
            wire::note(frame, note, name)
        }));
    }

    /// The chunk that follows, which starts with the details that this one ends with.
    pub fn successor(&self) -> Self {
        let present = self
            .tracks
            .iter()
            .filter(|(_, track)| track.end() == self.times.len());
        Self {
            tracks: present
                .map(|(id, track)| (*id, track.carried_over()))
                .collect(),
            ..Self::default()
        }
    }

    pub fn pack(&self) -> Chunk {
        let ended = self.ended.iter().map(|(id, track)| (id, track));
        let tracks = ended
            .chain(&self.tracks)
            .filter(|(_, track)| !track.poses.is_empty());
        let motions = list(tracks.clone().map(|(id, track)| track.motion_json(*id)));
        // A line for each track, so that the page parses only the details that it shows.
        let lines = [list([self.marks.to_json(), motions])].into_iter();
        let lines: Vec<_> = lines
            .chain(tracks.map(|(_, track)| track.detail_json()))
            .collect();
        Chunk {
            times: self.times.clone(),
            frames: pack(&lines.join("\n")),
            notes: pack(&list(&self.notes)),
        }
    }
}

/// A finished chunk.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// The time of each frame, in milliseconds.
    pub times: Vec<i64>,
    pub frames: String,
    /// Stored apart from the frames, since the page reads all the notes when it opens.
    pub notes: String,
}
