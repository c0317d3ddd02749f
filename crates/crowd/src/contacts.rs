//! Parts the capsules that avoidance left overlapping.
//!
//! Overlaps are pushed apart for a few passes, which lets a higher rank make room for itself.
//! Whatever is still too deep after that is undone by taking moves back, so that no amount of
//! pressure squeezes bodies into each other.

use glam::Vec2;

use crate::Surface;
use crate::motion::Motion;
use crate::peer::{Flags, Mobility, Peer, clearance};
use crate::plane::{flat, to_segment};

const PASSES: u32 = 8;
/// In this many passes the lower rank takes `LOWER_RANK_FRACTION` of a push. Later ones split it
/// evenly, which settles faster.
const RANKED_PASSES: u32 = 4;
const LOWER_RANK_FRACTION: f32 = 0.8;
/// Overlap that is left alone, as a fraction of the two radii, so that resting bodies do not creep.
pub(crate) const RESTING_OVERLAP: f32 = 0.002;
/// Overlap past which moves are taken back.
const MAX_OVERLAP: f32 = 0.03;
/// Two whose centres come within this fraction of their radii in a step are stopped where they met.
const PASSING_THROUGH: f32 = 0.6;
/// Moves are halved in this many rounds, and dropped in later ones.
const HALVING_ROUNDS: u32 = 3;

/// The direction and length of an offset. Bodies on one spot part in a direction made from `seed`.
pub(crate) fn separation(offset: Vec2, seed: u32) -> (Vec2, f32) {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let distance = offset.length();
    if distance > 1.0e-5 {
        (offset / distance, distance)
    } else {
        let (sine, cosine) = libm::sincosf((seed % 1024) as f32 * GOLDEN_ANGLE);
        (Vec2::new(cosine, sine), distance)
    }
}

/// Two bodies that may touch in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The one that gives way: the more mobile, or else the lower rank.
    yielder: u32,
    other: u32,
    clearance: f32,
    /// Whether `other` moves too.
    mutual: bool,
    /// They can move far enough in one step to pass through each other.
    fast: bool,
}

impl Pair {
    /// Only `second` may be asleep.
    pub fn new(first: u32, second: u32, peers: &[Peer]) -> Option<Self> {
        let (a, b) = (&peers[first as usize], &peers[second as usize]);
        let (least, most) = (a.mobility.min(b.mobility), a.mobility.max(b.mobility));
        if least == Mobility::Fixed && most <= Mobility::Holding {
            return None;
        }
        let is_asleep = b.is(Flags::ASLEEP);
        // One that is asleep cannot give way, so the other has to, unless it only stands firm.
        let stands = a.mobility == Mobility::Holding && a.velocity == Vec2::ZERO;
        if is_asleep && (a.mobility == Mobility::Fixed || stands && a.mobility < b.mobility) {
            return None;
        }
        let (yielder, other) = if is_asleep || (a.mobility, b.rank) > (b.mobility, a.rank) {
            (first, second)
        } else {
            (second, first)
        };
        Some(Self {
            yielder,
            other,
            clearance: clearance(a, b)?,
            mutual: a.mobility == b.mobility && !is_asleep,
            // A drive has already stopped at bodies, or gone round them.
            fast: most == Mobility::Free
                && least != Mobility::Driven
                && a.reach + b.reach > PASSING_THROUGH * (a.radius + b.radius),
        })
    }

    #[inline]
    fn offset(&self, motions: &[Motion]) -> Vec2 {
        flat(
            motions[self.yielder as usize].end.position - motions[self.other as usize].end.position,
        )
    }

    #[inline]
    fn overlaps_by(&self, fraction: f32, motions: &[Motion]) -> bool {
        let least = self.clearance * (1.0 - fraction);
        self.offset(motions).length_squared() < least * least
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// The last round in which each body was moved.
    moved_in: Vec<u32>,
    round: u32,
}

impl Solver {
    pub fn solve<'a, S: Surface + ?Sized>(
        &mut self,
        batches: impl Iterator<Item = &'a [Pair]> + Clone,
        motions: &mut [Motion],
        surface: &S,
    ) {
        self.moved_in.clear();
        self.moved_in.resize(motions.len(), 0);
        self.round = 0;
        let pairs = batches.flatten();
        for pair in pairs.clone().filter(|pair| pair.fast) {
            stop_at_impact(pair, motions, surface);
        }
        let settled = (0..PASSES).any(|pass| {
            let fraction = if pass < RANKED_PASSES {
                LOWER_RANK_FRACTION
            } else {
                0.5
            };
            !self.sweep(pairs.clone(), |pair| {
                push_apart(pair, fraction, motions, surface)
            })
        });
        if settled {
            return;
        }
        self.moved_in.fill(self.round);
        // This ends, since a body whose move has been dropped is not moved again.
        for round in 0.. {
            let kept = if round < HALVING_ROUNDS { 0.5 } else { 0.0 };
            if !self.sweep(pairs.clone(), |pair| {
                take_back(pair, kept, motions, surface)
            }) {
                break;
            }
        }
    }

    /// Resolves each pair that has moved since the last round, and says whether any needed it.
    fn sweep<'a>(
        &mut self,
        pairs: impl Iterator<Item = &'a Pair>,
        mut resolve: impl FnMut(&Pair) -> bool,
    ) -> bool {
        let (previous, mut any) = (self.round, false);
        self.round += 1;
        pairs.for_each(|pair| {
            let (yielder, other) = (pair.yielder as usize, pair.other as usize);
            if self.moved_in[yielder].max(self.moved_in[other]) >= previous && resolve(pair) {
                (self.moved_in[yielder], self.moved_in[other], any) =
                    (self.round, self.round, true);
            }
        });
        any
    }
}

fn stop_at_impact<S: Surface + ?Sized>(pair: &Pair, motions: &mut [Motion], surface: &S) {
    let (yielder, other) = (pair.yielder as usize, pair.other as usize);
    let before = flat(motions[yielder].start.position - motions[other].start.position);
    let (after, least) = (pair.offset(motions), PASSING_THROUGH * pair.clearance);
    if before.length() <= least || to_segment(Vec2::ZERO, before, after).length() >= least {
        return;
    }
    let (direction, length) = separation(after - before, 0);
    let (ahead, aside) = (-before.dot(direction), before.perp_dot(direction));
    let free = ahead - (pair.clearance * pair.clearance - aside * aside).sqrt();
    for index in [yielder, other] {
        if motions[index].reach > 0.0 {
            shorten(&mut motions[index], free / length, surface);
        }
    }
}

fn push_apart<S: Surface + ?Sized>(
    pair: &Pair,
    fraction: f32,
    motions: &mut [Motion],
    surface: &S,
) -> bool {
    if !pair.overlaps_by(RESTING_OVERLAP, motions) {
        return false;
    }
    let (direction, distance) = separation(
        pair.offset(motions),
        pair.yielder.wrapping_add(pair.other << 4),
    );
    let depth = pair.clearance - distance;
    let fraction = if pair.mutual { fraction } else { 1.0 };
    let moved = push(
        &mut motions[pair.yielder as usize],
        direction * depth * fraction,
        surface,
    );
    if pair.mutual {
        // The other makes up for what a wall kept the first from doing.
        let rest = (depth - moved.dot(direction)).clamp(0.0, depth);
        push(
            &mut motions[pair.other as usize],
            -direction * rest,
            surface,
        );
    }
    true
}

/// Pushes a body no further than its reach, and returns how far it went.
fn push<S: Surface + ?Sized>(motion: &mut Motion, offset: Vec2, surface: &S) -> Vec2 {
    if motion.pinned {
        return Vec2::ZERO;
    }
    let before = motion.travel();
    motion.shift(
        (before + offset).clamp_length_max(motion.reach) - before,
        surface,
    );
    // Sliding along a wall can carry it back out of reach.
    if motion.travel().length_squared() > motion.reach * motion.reach * 1.02 {
        shorten(motion, motion.reach / motion.travel().length(), surface);
    }
    motion.travel() - before
}

fn shorten<S: Surface + ?Sized>(motion: &mut Motion, kept: f32, surface: &S) {
    let travel = motion.travel() * kept;
    motion.end = motion.start;
    if kept > 0.0 {
        motion.shift(travel, surface);
    }
}

/// Shortens the moves that made an overlap deep. One that was as deep before the step is left to
/// the pushes, or bodies that were put on one spot could never part.
fn take_back<S: Surface + ?Sized>(
    pair: &Pair,
    kept: f32,
    motions: &mut [Motion],
    surface: &S,
) -> bool {
    if !pair.overlaps_by(MAX_OVERLAP, motions) {
        return false;
    }
    let (yielder, other) = (pair.yielder as usize, pair.other as usize);
    let before = flat(motions[yielder].start.position - motions[other].start.position);
    let planted_inside = before.length() < pair.clearance * (1.0 - 2.0 * MAX_OVERLAP);
    if planted_inside || pair.offset(motions).length_squared() >= before.length_squared() {
        return false;
    }
    let mut any = false;
    for (index, away) in [(yielder, before), (other, -before)] {
        let motion = &mut motions[index];
        if motion.reach > 0.0 && motion.travel().dot(away) < 0.0 {
            shorten(motion, kept, surface);
            any = true;
        }
    }
    any
}
