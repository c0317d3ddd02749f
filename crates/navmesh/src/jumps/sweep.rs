//! Finds a way through the air that is clear for the body over the whole width of a link.
//!
//! Each leg of the way, swept sideways from one side of the link to the other, lies in the convex
//! hull of its four ends. So the test is exact, where samples could miss a pole.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::body::Body;
use super::frame::Frame;
use super::gjk::are_apart;
use super::probe::Crossing;
use super::solids::{Solids, Triangle};
use crate::jump::bulge_for;
use crate::link::LinkKind;
use crate::mesh::Bounds;

/// The straight legs that stand for a parabola.
const LEGS: usize = 6;

/// The feet at both sides of a link, at one moment of the crossing.
type Feet = [Vec3; 2];

pub(super) struct Sweeper<'a> {
    solids: &'a Solids,
    body: &'a Body,
    triangles: Vec<Triangle>,
}

impl<'a> Sweeper<'a> {
    pub fn new(solids: &'a Solids, body: &'a Body) -> Self {
        Self {
            solids,
            body,
            triangles: Vec::new(),
        }
    }

    /// Loads what these crossings could hit. [`Self::find_rise`] then takes any part of them.
    pub fn prepare(&mut self, frame: Frame, crossings: &[Crossing]) {
        let Body { radius, height, .. } = *self.body;
        let points = crossings.iter().flat_map(|it| {
            let [start, end] = it.ends.map(|end| end.position);
            [start, end, start.with_y(it.top)]
        });
        let bounds = Bounds::around(points.map(|point| frame.to_local(point)));
        // One side of a link may rise as far as the other needs to.
        let headroom = (bounds.max.y - bounds.min.y) + 2.0 * height.max(2.0 * radius);
        let side = Vec3::splat(radius + self.body.cell);
        let within = bounds.grown(side, side.with_y(headroom));
        self.solids.gather(frame, within, &mut self.triangles);
    }

    /// The rise of a way that is clear from the first crossing to the last, as
    /// [`Generated`](crate::Generated) holds it.
    pub fn find_rise(&self, frame: Frame, crossings: &[Crossing]) -> Option<f32> {
        let (first, last) = (crossings.first()?, crossings.last()?);
        let [starts, ends] =
            [0, 1].map(|end| [first, last].map(|it| frame.to_local(it.ends[end].position)));
        let standing = [self.stand(starts)?, self.stand(ends)?];
        let most = |of: &dyn Fn(&Crossing) -> f32| crossings.iter().map(of).fold(0.0, f32::max);
        let above = |it: &Crossing, end: usize| (it.top - it.ends[end].position.y).max(0.0);
        let height = self.body.height;
        if first.kind == LinkKind::Jump {
            let length = starts[0].xz().distance(ends[0].xz());
            // The natural height first, then a lower one for a ceiling, then higher ones for a lip.
            let margins = [0.15 * length, 0.06 * length, 0.3 * length, height];
            let mut bulges = margins.into_iter().map(|margin| {
                let margin = margin.min(0.5 * height);
                most(&|it| bulge_for(above(it, 0) + margin, above(it, 1) + margin))
            });
            return bulges.find(|&bulge| self.is_parabola_clear([starts, ends], standing, bulge));
        }
        let rises = [0.025, 0.11, 0.22].map(|margin| most(&|it| above(it, 0)) + margin * height);
        rises.into_iter().find(|&rise| {
            let tops = starts.map(|start| start + Vec3::Y * rise);
            let over = [0, 1].map(|side| ends[side].with_y(tops[side].y));
            [[tops, over], [over, standing[1]], [standing[0], tops]]
                .into_iter()
                .all(|leg| self.is_clear(leg, 0.0))
        })
    }

    /// Where the body rests on an edge. On a slope or a stair that is a little above the mesh.
    fn stand(&self, feet: Feet) -> Option<Feet> {
        let climb = self.body.climb;
        [self.skin(), 0.25 * climb, 0.5 * climb, climb]
            .into_iter()
            .map(|lift| feet.map(|point| point + Vec3::Y * lift))
            .find(|&feet| self.is_clear([feet; 2], 0.0))
    }

    /// More than the bake's rounding of heights, so that the body does not touch its own floor.
    fn skin(&self) -> f32 {
        0.005 + 0.025 * self.body.cell
    }

    fn is_parabola_clear(
        &self,
        [starts, ends]: [Feet; 2],
        standing: [Feet; 2],
        bulge: f32,
    ) -> bool {
        let feet = |index: usize| match index {
            0 => standing[0],
            LEGS => standing[1],
            _ => {
                let progress = index as f32 / LEGS as f32;
                let lift = Vec3::Y * (4.0 * bulge * progress * (1.0 - progress));
                [0, 1].map(|side| starts[side].lerp(ends[side], progress) + lift)
            }
        };
        // The curve lies above its legs by at most this much.
        let sag = bulge / (LEGS * LEGS) as f32;
        (0..LEGS).all(|leg| self.is_clear([feet(leg), feet(leg + 1)], sag))
    }

    /// Whether the capsule, made `taller`, touches nothing on its way along a leg.
    fn is_clear(&self, leg: [Feet; 2], taller: f32) -> bool {
        let Body { radius, height, .. } = *self.body;
        let centers = [radius, (height - radius).max(radius) + taller];
        let feet = leg.as_flattened();
        let hull: [Vec3; 8] = std::array::from_fn(|it| feet[it / 2] + Vec3::Y * centers[it % 2]);
        // The bake moves a vertex by up to a 512th of a cell each way.
        let distance = radius + 0.001 + self.body.cell / 256.0;
        let bounds = Bounds::around(hull).grown(Vec3::splat(distance), Vec3::splat(distance));
        let hull: [DVec3; 8] = hull.map(|point| point.as_dvec3());
        let near = |triangle: &&Triangle| triangle.bounds.overlaps(&bounds);
        self.triangles.iter().filter(near).all(|triangle| {
            let corners = triangle.corners.map(|corner| corner.as_dvec3());
            are_apart(&hull, &corners, distance.into())
        })
    }
}
