//! Gives slots to followers so that their ways do not cross.

use glam::{Vec3, Vec3Swizzles};

use crate::assignment::cheapest;

/// In spacings. Two ways that stray less than this to each side of the other are one lane, where
/// the followers walk in file.
const LANE: f32 = 0.05;

/// In square spacings: how much shorter the walks must get for followers to change slots.
const HYSTERESIS: f64 = 0.5;

/// The index of a slot for each follower. `current` is kept unless another is clearly better.
pub(super) fn match_slots(
    followers: &[Vec3],
    slots: &[Vec3],
    current: Option<Vec<usize>>,
    spacing: f32,
) -> Vec<usize> {
    // Squares make a file move up by one each, where plain distances send its last to the front.
    let cost =
        |follower: usize, slot: usize| f64::from(followers[follower].distance_squared(slots[slot]));
    let total = |chosen: &[usize]| {
        (0..chosen.len())
            .map(|follower| cost(follower, chosen[follower]))
            .sum::<f64>()
    };
    let mut best = cheapest(followers.len(), slots.len(), cost);
    uncross(&mut best, followers, slots, LANE * spacing);
    let margin = HYSTERESIS * f64::from(spacing * spacing);
    current
        .filter(|current| total(current) <= total(&best) + margin)
        .unwrap_or(best)
}

/// Each swap shortens the sum of the ways, so this ends. The bound guards against rounding.
fn uncross(chosen: &mut [usize], followers: &[Vec3], slots: &[Vec3], lane: f32) {
    let count = chosen.len();
    for _ in 0..count * count {
        let mut swapped = false;
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [first, second] =
                [a, b].map(|follower| [followers[follower], slots[chosen[follower]]]);
            if straddles(first, second, lane) && straddles(second, first, lane) {
                chosen.swap(a, b);
                swapped = true;
            }
        }
        if !swapped {
            return;
        }
    }
}

/// Whether two ends lie on opposite sides of a line, by more than `margin`.
fn straddles(ends: [Vec3; 2], [start, end]: [Vec3; 2], margin: f32) -> bool {
    let way = (end - start).xz().normalize_or_zero();
    let [a, b] = ends.map(|point| way.perp_dot((point - start).xz()));
    a.min(b) < -margin && a.max(b) > margin
}
