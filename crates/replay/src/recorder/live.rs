//! What a live page needs of a recorder: details out of turn, a bound on its size, and the part
//! that the page lacks.

use serde_json::{Value, json};
use skirmish::{Game, Sim};

use super::Recorder;
use crate::Frame;
use crate::store::{self, Chunk, OpenChunk};

/// A step of the game's clock counts as at most this many milliseconds, so that a gap in the
/// recording does not push out all that came before it.
const MAX_STEP: i64 = 1000;

/// The frames from one on. It is copied out of a recording, so that packing it holds no lock.
pub(crate) struct Excerpt {
    header: Value,
    /// The number of the first frame, counted from the first that was ever pushed.
    first: u64,
    chunks: Vec<Chunk>,
    /// Absent if the excerpt was cut short.
    open: Option<OpenChunk>,
}

fn bytes(chunk: &Chunk) -> usize {
    chunk.frames.len() + chunk.notes.len()
}

/// The game's clock may stop or go back, so the steps are summed.
fn milliseconds(chunk: &Chunk) -> i64 {
    let steps = chunk.times.windows(2);
    steps
        .map(|pair| pair[1].saturating_sub(pair[0]).clamp(1, MAX_STEP))
        .sum()
}

impl Recorder {
    /// Counts a frame that another recorder stores, so that the agents still take turns.
    pub(crate) fn skip_frame(&mut self) {
        self.frames += 1;
    }

    /// Gives the wanted bodies their detail out of turn. `since` is the time of the frame before.
    pub(crate) fn add_details<G: Game>(
        &self,
        sim: &Sim<G>,
        frame: &mut Frame,
        since: f64,
        is_wanted: impl Fn(u32) -> bool,
    ) {
        let actors = sim.world().actors();
        let actors = actors.filter(|actor| self.settings.includes(actor.id().number()));
        // A frame's bodies start with the recorded actors, in this order.
        for (actor, body) in actors.zip(&mut frame.bodies) {
            if body.detail.is_none() && is_wanted(body.id) {
                body.detail = Some(self.detail(sim, actor, frame.time - since));
            }
        }
    }

    /// Drops the oldest chunks, until the rest are needed to cover `seconds` and fit `max_bytes`.
    pub(crate) fn trim(&mut self, seconds: f64, max_bytes: usize) {
        let mut size: usize = self.chunks.iter().map(bytes).sum();
        let mut later: i64 = self.chunks.iter().skip(1).map(milliseconds).sum();
        while self.chunks.len() > 1
            && (size > max_bytes || later as f64 >= seconds * 1000.0)
            && let Some(oldest) = self.chunks.pop_front()
        {
            size -= bytes(&oldest);
            later -= milliseconds(&self.chunks[0]);
            self.dropped += oldest.times.len() as u64;
        }
        self.terrain.forget_before(self.dropped);
    }

    /// The chunks that start at frame `from` or later, up to the first that passes `max_bytes`,
    /// and the trees after the `known_trees`.
    pub(crate) fn excerpt(&self, from: u64, known_trees: usize, max_bytes: usize) -> Excerpt {
        let (mut first, mut size) = (self.dropped, 0);
        let mut rest = self.chunks.iter().peekable();
        while let Some(known) = rest.next_if(|_| first < from) {
            first += known.times.len() as u64;
        }
        let mut chunks = Vec::new();
        while let Some(chunk) = rest.next_if(|_| size < max_bytes) {
            size += bytes(chunk);
            chunks.push(chunk.clone());
        }
        Excerpt {
            header: self.header(&[], known_trees),
            first,
            chunks,
            open: rest.peek().is_none().then(|| self.open.clone()),
        }
    }

    /// The terrain as JSON, with frames counted from the first that was ever pushed.
    pub(crate) fn terrain_json(&self) -> String {
        self.terrain.to_json(0)
    }
}

impl Excerpt {
    /// As `Excerpt` in `page/protocol.d.ts`.
    pub fn pack(mut self) -> Value {
        let finished: usize = self.chunks.iter().map(|chunk| chunk.times.len()).sum();
        let open = self.open.as_ref().map(OpenChunk::pack);
        let chunks = self.chunks.iter().chain(&open);
        let chunks: Vec<_> = chunks.filter(|chunk| !chunk.times.is_empty()).collect();
        self.header["times"] = chunks.iter().map(|chunk| chunk.times.clone()).collect();
        json!({
            "header": store::pack(&self.header.to_string()),
            "frames": chunks.iter().map(|chunk| &chunk.frames).collect::<Vec<_>>(),
            "notes": chunks.iter().map(|chunk| &chunk.notes).collect::<Vec<_>>(),
            "first": self.first,
            "next": self.first + finished as u64,
            "hasMore": open.is_none(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recorded(times: impl Iterator<Item = f64>, seconds: f64, max_bytes: usize) -> Recorder {
        let mut recorder = Recorder::default();
        for time in times {
            recorder.push(&Frame::new(time));
            recorder.trim(seconds, max_bytes);
        }
        recorder
    }

    #[test]
    fn the_last_seconds_are_kept_though_the_clock_keeps_starting_again() {
        let times = (0..6000).map(|frame| f64::from(frame % 120) / 30.0);
        let recorder = recorded(times, 10.0, usize::MAX);
        let kept = recorder.frames - recorder.dropped;
        assert!((300..=420).contains(&kept), "{kept}");
    }

    #[test]
    fn the_size_is_bounded_though_the_clock_stands_still() {
        let recorder = recorded((0..6000).map(|_| 0.0), 1e9, 200);
        let size: usize = recorder.chunks.iter().map(bytes).sum();
        assert!((100..=200).contains(&size), "{size}");
    }

    #[test]
    fn excerpts_follow_on_from_each_other() {
        let recorder = recorded((0..150).map(f64::from), 1e9, usize::MAX);
        let outline = |from| {
            let packed = recorder.excerpt(from, 0, 1).pack();
            let chunks = packed["frames"].as_array().unwrap().len();
            json!([packed["first"], packed["next"], chunks, packed["hasMore"]])
        };
        assert_eq!(outline(0), json!([0, 60, 1, true]));
        assert_eq!(outline(60), json!([60, 120, 2, false]));
        assert_eq!(outline(120), json!([120, 120, 1, false]));
    }
}
