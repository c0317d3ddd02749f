//! Stage 8: the staircase of cell edges becomes a few straight segments.
//!
//! A segment replaces part of a contour only if no other contour point lies between the two. So
//! segments never cross, no hole or passage closes, and the triangulation cannot fail.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::contours::{Beyond, Chain, Contours};
use super::layers::Layer;
use super::point::{Point, nearest_corner};
use crate::bake::heightfield::NONE;
use crate::bake::plan::{Plan, SUBCELLS};
use crate::tile::Area;

/// How many cells nearer a wall a segment may be than the traced edge. With the half cell that
/// erosion may be off by, paths stay clear of walls by the radius less one cell.
const TOWARD_WALL: f32 = 0.5;
/// How many cells of floor a segment may cut off: just over the depth of a diagonal's steps.
const INTO_FLOOR: f32 = 1.25;
/// The same two limits for a point that was shifted onto the exact contour of a narrow place.
const IN_NARROWS: [f32; 2] = [0.2, 0.5];
/// How many cells the border between two areas may move.
const BETWEEN_AREAS: f32 = 0.9;
/// No shortcut sweeps further than this many cells from itself, along either axis. A shifted
/// point may belong to a corner one further.
const SWEEP: i32 = 2;

pub(super) struct Segment {
    pub ends: [Point; 2],
    pub left: Area,
    pub right: Option<Area>,
}

struct Simplifier<'a> {
    points: &'a [Point],
    layer: &'a Layer,
    max_height_error: f32,
    /// For each corner of the layer, a point of the contour that is there.
    point_at: Vec<u32>,
    /// The segments so far, so that a thin loop cannot fold into one line. For each value of
    /// `point_at`, the head of a linked list of those whose lesser corner is there.
    taken_from: Vec<u32>,
    /// The greater corner of a segment, and the next in its list.
    taken: Vec<(usize, u32)>,
}

pub(super) fn simplify(contours: &Contours, layer: &Layer, plan: &Plan) -> Vec<Segment> {
    let points = &contours.points;
    let mut point_at = vec![NONE; layer.floors.len()];
    for (index, point) in (0..).zip(points) {
        point_at[layer.index(point.corner())] = index;
    }
    let mut simplifier = Simplifier {
        points,
        layer,
        max_height_error: plan.max_height_error as f32 / 2.0,
        point_at,
        taken_from: vec![NONE; points.len()],
        taken: Vec::with_capacity(points.len()),
    };
    let (mut segments, mut kept, mut pending) = (
        Vec::with_capacity(points.len() / 2),
        Vec::with_capacity(32),
        Vec::with_capacity(32),
    );
    for chain in &contours.chains {
        let right = match chain.beyond {
            Beyond::Area(area) => Some(area),
            _ => None,
        };
        simplifier.split(chain, &mut kept, &mut pending);
        if !matches!(chain.beyond, Beyond::Seam(..)) {
            simplifier.rejoin(&mut kept, chain.beyond);
        }
        segments.extend(kept.windows(2).map(|pair| Segment {
            ends: [points[pair[0]], points[pair[1]]],
            left: chain.area,
            right,
        }));
    }
    segments
}

impl Simplifier<'_> {
    /// Douglas-Peucker simplification: splits at the worst point until every segment is close
    /// enough. It replaces `kept` with the points that are left; `pending` is an empty buffer.
    fn split(&mut self, chain: &Chain, kept: &mut Vec<usize>, pending: &mut Vec<usize>) {
        let mut from = chain.points.start;
        kept.clear();
        kept.push(from);
        pending.push(chain.points.end - 1);
        while let Some(&to) = pending.last() {
            match self.split_point(from, to, chain.beyond) {
                Some(worst) => pending.push(worst),
                None => {
                    self.take(from, to);
                    kept.push(to);
                    pending.pop();
                    from = to;
                }
            }
        }
    }

    /// Drops the points that later splits made needless.
    fn rejoin(&mut self, kept: &mut Vec<usize>, beyond: Beyond) {
        let mut middle = 1;
        while middle + 1 < kept.len() {
            let (from, to) = (kept[middle - 1], kept[middle + 1]);
            if self.split_point(from, to, beyond).is_none() {
                self.take(from, to);
                kept.remove(middle);
            } else {
                middle += 1;
            }
        }
    }

    /// A segment's place in `taken_from`, and its greater corner.
    fn key(&self, from: usize, to: usize) -> (usize, usize) {
        let corner = |point: usize| self.layer.index(self.points[point].corner());
        let (from, to) = (corner(from), corner(to));
        (self.point_at[from.min(to)] as usize, from.max(to))
    }

    fn take(&mut self, from: usize, to: usize) {
        let (list, end) = self.key(from, to);
        let next = std::mem::replace(&mut self.taken_from[list], self.taken.len() as u32);
        self.taken.push((end, next));
    }

    fn is_taken(&self, from: usize, to: usize) -> bool {
        let (list, end) = self.key(from, to);
        let at = |index: u32| self.taken.get(index as usize);
        std::iter::successors(at(self.taken_from[list]), |it| at(it.1)).any(|it| it.0 == end)
    }

    /// The point to split at, or `None` if one segment from `from` to `to` is close enough.
    fn split_point(&self, from: usize, to: usize, beyond: Beyond) -> Option<usize> {
        if from + 1 == to {
            return None;
        }
        let limits = match beyond {
            Beyond::Wall => [[TOWARD_WALL, INTO_FLOOR], IN_NARROWS],
            _ => [[BETWEEN_AREAS; 2]; 2],
        };
        let mut limits = limits.map(|sides| sides.map(|cells| cells * SUBCELLS as f32));
        // Both sides of a seam must split it alike, so errors and ties ignore the direction of travel.
        let (mut start, mut end) = (self.points[from], self.points[to]);
        if start.at.to_array() > end.at.to_array() {
            (start, end, limits) = (end, start, limits.map(|[left, right]| [right, left]));
        }
        let chord = (end.at - start.at).as_vec2();
        let per_length_squared = 1.0 / chord.length_squared().max(1.0);
        let squared_limits = limits.map(|sides| sides.map(|limit| limit * limit));
        let (mut worst, mut index) = (0, from);
        let mut is_straight = true;
        for (other, point) in (from + 1..).zip(&self.points[from + 1..to]) {
            let offset = (point.at - start.at).as_vec2();
            let along = (offset.dot(chord) * per_length_squared).clamp(0.0, 1.0);
            let side = (end.at - start.at).perp_dot(point.at - start.at);
            is_straight &= side == 0;
            let limit = squared_limits[usize::from(point.is_shifted)][usize::from(side < 0)];
            let sideways = (offset - chord * along).length_squared() / limit;
            let upward = ((point.height - start.height) as f32
                - (end.height - start.height) as f32 * along)
                / self.max_height_error;
            // As the bits of floats that are not negative, they compare without a branch.
            let own = sideways.to_bits().max((upward * upward).to_bits());
            let place = point.at.x << 16 | point.at.y;
            let candidate = u64::from(own) << 32 | place as u64;
            (worst, index) =
                select_unpredictable(candidate >= worst, (candidate, other), (worst, index));
        }
        let error = f32::from_bits((worst >> 32) as u32);
        let is_close_enough = error <= 1.0 && (is_straight || self.is_clear(from, to));
        (!is_close_enough).then_some(index)
    }

    /// Whether the shortcut crosses or encloses no other part of the contours.
    #[inline(never)]
    fn is_clear(&self, from: usize, to: usize) -> bool {
        let (start, end) = (self.points[from].corner(), self.points[to].corner());
        // A shortcut of one cell could be another chain's own edge, which has no point to sweep over.
        if start.distance_squared(end) <= 1 || self.is_taken(from, to) {
            return false;
        }
        let origin = self.points[from].at;
        let chord = self.points[to].at - origin;
        let major = usize::from(chord.y.abs() > chord.x.abs());
        let minor = 1 - major;
        let shifted = i32::from(!self.layer.shifts.is_empty());
        let (sweep, past) = (SWEEP + shifted, 1 + shifted);
        let (size, strides) = (self.layer.size, [1, self.layer.size.x]);
        let ends = [start, end].map(|corner| self.layer.index(corner));
        let first = (start[major].min(end[major]) - past).max(0);
        let last = (start[major].max(end[major]) + past).min(size[major] - 1);
        for along in first..last + 1 {
            let rise = (along * SUBCELLS - origin[major]) * chord[minor] / chord[major];
            let middle = nearest_corner(origin + rise)[minor];
            let (least, most) = (
                (middle - sweep).max(0),
                (middle + sweep).min(size[minor] - 1),
            );
            let mut at = (along * strides[major] + least * strides[minor]) as usize;
            for _ in least..most + 1 {
                let other = self.point_at[at];
                // One test of both, since most corners fail one or the other at random.
                let is_foreign =
                    (other != NONE) & (other.wrapping_sub(from as u32) >= (to - from) as u32);
                if is_foreign && self.is_swept(from, to, at, ends) {
                    return false;
                }
                at += strides[minor] as usize;
            }
        }
        true
    }

    /// Whether a shortcut, between the corners `ends`, sweeps over the point at another corner.
    #[inline(never)]
    fn is_swept(&self, from: usize, to: usize, corner: usize, ends: [usize; 2]) -> bool {
        let point = self.points[self.point_at[corner] as usize];
        !ends.contains(&corner) && encloses(&self.points[from..=to], point.at)
    }
}

/// Whether a point is on the line that closes the path, or inside the polygon that they make.
fn encloses(path: &[Point], at: IVec2) -> bool {
    let mut from = path[path.len() - 1].at - at;
    let first = path[0].at - at;
    if from.perp_dot(first) == 0 && from.dot(first) <= 0 {
        return true;
    }
    let mut winding = 0;
    for point in path {
        let to = point.at - at;
        if (from.y <= 0) != (to.y <= 0) && (from.perp_dot(to) > 0) == (to.y > 0) {
            winding += if to.y > 0 { 1 } else { -1 };
        }
        from = to;
    }
    winding != 0
}
