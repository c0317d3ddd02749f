//! A vertical section through the level, at right angles to a wall of the mesh.
//!
//! In its points, `x` is the distance out from the wall and `y` the height.

use glam::{Vec2, Vec3Swizzles};

use super::solids::Triangle;

const OUT: usize = 0;
const UP: usize = 1;

/// Triangles that are this many metres apart still form one floor.
const SEAM: f32 = 0.02;

/// Where the section cuts a triangle. The first end is the nearer.
#[derive(Clone, Copy)]
struct Cut {
    ends: [Vec2; 2],
    is_walkable: bool,
}

impl Cut {
    /// The part that is between two values along an axis.
    #[inline]
    fn within(self, axis: usize, low: f32, high: f32) -> Option<Self> {
        let [a, b] = self.ends;
        if a[axis].max(b[axis]) < low || a[axis].min(b[axis]) > high {
            return None;
        }
        let ends = self.ends.map(|end| match end[axis].max(low).min(high) {
            value if value == end[axis] => end,
            value => a + (b - a) * ((value - a[axis]) / (b[axis] - a[axis])),
        });
        Some(Self { ends, ..self })
    }
}

#[derive(Default)]
pub(super) struct Section(Vec<Cut>);

impl Section {
    /// Cuts triangles in a wall's frame, at this distance along the wall.
    pub fn cut(&mut self, triangles: &[Triangle], along: f32) {
        self.0.clear();
        for triangle in triangles {
            if triangle.bounds.min.x > along || triangle.bounds.max.x <= along {
                continue;
            }
            let [a, b, c] = triangle.corners;
            // One corner is alone on its side, and the section cuts the two edges that meet there.
            let (lone, others) = match [a, b, c].map(|corner| corner.x <= along) {
                [_, second, third] if second == third => (a, [b, c]),
                [first, _, third] if first == third => (b, [a, c]),
                _ => (c, [a, b]),
            };
            let [one, other] =
                others.map(|to| (lone + (to - lone) * ((along - lone.x) / (to.x - lone.x))).zy());
            self.0.push(Cut {
                ends: if one.x <= other.x {
                    [one, other]
                } else {
                    [other, one]
                },
                is_walkable: triangle.is_walkable,
            });
        }
    }

    /// The distance to the first thing that is too high to cross and too low to pass under.
    pub fn first_barrier(&self, highest_crossed: f32, head: f32) -> f32 {
        let hanging_low = |cut: &&Cut| cut.ends[0].y.min(cut.ends[1].y) < head;
        let barriers = self.0.iter().filter(hanging_low).filter_map(|cut| {
            cut.within(UP, highest_crossed, head.max(highest_crossed))?
                .within(OUT, 0.0, f32::MAX)
        });
        barriers.fold(f32::MAX, |least, cut| least.min(cut.ends[0].x))
    }

    /// Where the walkable ground ends that leads from a point towards the distance `to`.
    pub fn floor_end(&self, from: Vec2, to: f32, climb: f32) -> f32 {
        let (mut at, sign) = (from, (to - from.x).signum());
        let (near, far) = if sign > 0.0 { (0, 1) } else { (1, 0) };
        while (to - at.x) * sign > 0.0 {
            let (low, high) = (at.x.min(to), at.x.max(to));
            let onward = self.0.iter().filter(|cut| cut.is_walkable);
            let onward = onward.filter_map(|cut| {
                let ends = cut.within(OUT, low, high)?.ends;
                let joins =
                    (ends[near].x - at.x).abs() <= SEAM && (ends[near].y - at.y).abs() <= climb;
                // The step must be clear of rounding, or the loop might never end.
                (joins && (ends[far].x - at.x) * sign > 1e-3).then_some(ends[far])
            });
            let furthest = |a: &Vec2, b: &Vec2| {
                ((a.x * sign).total_cmp(&(b.x * sign))).then(a.y.total_cmp(&b.y))
            };
            match onward.max_by(furthest) {
                Some(next) => at = next,
                None => break,
            }
        }
        at.x
    }

    /// How far out the things reach that lie between two heights and start within `near`.
    pub fn overhang(&self, near: f32, low: f32, high: f32) -> f32 {
        let cuts = self.0.iter().filter_map(|cut| cut.within(UP, low, high));
        let cuts = cuts.filter(|cut| cut.ends[0].x <= near);
        cuts.fold(0.0, |most, cut| most.max(cut.ends[1].x))
    }

    /// The top of whatever lies within `distance` and no higher than `ceiling`.
    pub fn highest(&self, distance: f32, ceiling: f32) -> f32 {
        let cuts = self.0.iter().filter_map(|cut| {
            cut.within(OUT, 0.0, distance)?
                .within(UP, f32::MIN, ceiling)
        });
        cuts.fold(f32::MIN, |top, cut| {
            top.max(cut.ends[0].y).max(cut.ends[1].y)
        })
    }
}
