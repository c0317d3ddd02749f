//! Applies root motion and knock-backs, which stop at other bodies.

use glam::Vec2;

use crate::contacts::separation;
use crate::motion::Motion;
use crate::peer::{Mobility, Peer, clearance};
use crate::plane::flat;
use crate::{Drive, Surface};

/// A drive is taken in pieces of half a radius, or this many if that is fewer.
const MAX_DRIVE_PIECES: f32 = 256.0;

/// Moves in pieces, so that no displacement is long enough to pass through a body.
pub(crate) fn apply_drive<'a, S: Surface + ?Sized>(
    motion: &mut Motion,
    drive: Drive,
    own: &Peer,
    obstacles: impl Iterator<Item = &'a Peer> + Clone,
    surface: &S,
) {
    /// Overlap that rounding may leave after sliding round a body, in metres.
    const TOLERANCE: f32 = 0.002;
    let displacement = drive.displacement();
    if let Drive::Free(_) = drive {
        motion.layer = None;
        motion.end.position.y += displacement.y;
    }
    let overlaps = |point: Vec2| {
        obstacles.clone().filter_map(move |other| {
            // One that starts inside another may stay as deep, and the contacts part them.
            let (toward, apart) = separation(own.position - other.position, 0);
            let allowed = clearance(own, other)?.min(apart);
            // Two who are driven at each other get half of the gap each.
            let closing = other.mobility == Mobility::Driven && other.velocity.dot(toward) > 0.0;
            let advance = if closing {
                other.reach.min((apart - allowed) / 2.0)
            } else {
                0.0
            };
            let (direction, distance) = separation(point - other.position - toward * advance, 0);
            (distance < allowed).then_some(direction * (allowed - distance))
        })
    };
    let pieces = (flat(displacement).length() / (own.radius / 2.0))
        .ceil()
        .min(MAX_DRIVE_PIECES);
    for _ in 0..pieces as u32 {
        let (mut moved, from) = (*motion, flat(motion.end.position));
        let piece = flat(displacement) / pieces;
        moved.shift(piece + overlaps(from + piece).sum::<Vec2>(), surface);
        if overlaps(flat(moved.end.position)).any(|push| push.length() > TOLERANCE) {
            // Wedged between two things: take what there is room for, by halving.
            for fraction in [0.5, 0.25, 0.125, 0.0625] {
                moved = *motion;
                moved.shift(piece * fraction, surface);
                if overlaps(flat(moved.end.position)).all(|push| push.length() <= TOLERANCE) {
                    *motion = moved;
                }
            }
            break;
        }
        *motion = moved;
    }
}
