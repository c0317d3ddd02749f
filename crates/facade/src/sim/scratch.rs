//! Memory that steps reuse, and when to give it back.

use crate::base::{ActorId, Detail, Poses};
use crate::eqs::Finished;
use crate::gas_lite::Output;
use crate::movement::MovementScratch;
use crate::perception;

#[derive(Default)]
pub(super) struct Scratch {
    pub poses: Poses,
    pub detail: Detail,
    pub sensed: Vec<perception::Event<ActorId>>,
    pub finished: Vec<Finished<ActorId>>,
    pub animated: Vec<ActorId>,
    pub animated_batches: Vec<Vec<ActorId>>,
    pub movement: MovementScratch,
    pub outputs: Vec<Output<ActorId>>,
    pub bytes: Vec<u8>,
    pub bursts: Bursts,
}

/// When a whole army sees its enemies in one step, it needs buffers a hundred times the usual size,
/// which would otherwise stay as a third of the simulation's memory. This notices that such a burst
/// is over, by the number of events in each step.
#[derive(Default)]
pub(super) struct Bursts {
    peak: usize,
    /// The steps in a row that have had far fewer.
    calm_steps: u32,
}

impl Bursts {
    /// Buffers for fewer events than this are not worth giving back.
    const SMALLEST: usize = 1024;
    /// A calm step has at most the peak's events divided by this.
    const CALM: usize = 4;
    const CALM_STEPS: u32 = 32;

    /// Takes the number of events of a step, and says whether the buffers are now far too large.
    pub fn is_over(&mut self, events: usize) -> bool {
        self.peak = self.peak.max(events);
        let is_calm = self.peak >= Self::SMALLEST && events <= self.peak / Self::CALM;
        self.calm_steps = if is_calm { self.calm_steps + 1 } else { 0 };
        self.calm_steps >= Self::CALM_STEPS
    }
}
