//! Finds cover along the edges of the walkable ground: samples them closely, and keeps a few.

use std::collections::BTreeMap;

use glam::Vec3;

use super::place::Cover;
use super::probe::Probe;
use super::raycast::Raycast;
use super::region::{Region, square_of};
use super::settings::CoverSettings;
use crate::error::{Error, check_point};

/// The cosine of the angle, 40°, within which two places face the same wall.
const SAME_WALL: f32 = 0.766;

/// A stretch of the outline of the ground that an agent's center may stand on, such as a navmesh's
/// boundary edge. Seen from above, the walkable side is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
}

impl Edge {
    /// An edge from its two ends.
    pub const fn new(start: Vec3, end: Vec3) -> Self {
        Self { start, end }
    }

    /// Whether it may reach into a region.
    pub fn touches(&self, region: Region) -> bool {
        Region::covering(self.start, self.end).overlaps(region)
    }
}

/// The cover in a region. Give every edge that touches the region, in any order; others are
/// skipped.
///
/// # Errors
/// If the settings or an edge are not valid.
pub fn find_cover(
    edges: impl IntoIterator<Item = Edge>,
    region: Region,
    rays: &(impl Raycast + ?Sized),
    settings: &CoverSettings,
) -> Result<Vec<Cover>, Error> {
    settings.validate()?;
    let mut near = Vec::new();
    for edge in edges {
        check_point("start", edge.start)?;
        check_point("end", edge.end)?;
        near.extend(edge.touches(region).then_some(edge));
    }
    near.sort_by_key(|edge| [edge.start, edge.end].map(|end| end.to_array().map(f32::to_bits)));

    // A corner can be peeked round from a stretch one radius long, so two samples fall in it.
    let step = (settings.body.radius / 2.0).min(settings.spacing / 8.0);
    let probe = Probe { rays, settings };
    let mut squares = BTreeMap::<[i32; 2], Vec<Cover>>::new();
    for Edge { start, end } in near {
        let Some(outward) = (end - start).cross(Vec3::Y).try_normalize() else {
            continue;
        };
        let count = (start.distance(end) / step).ceil();
        for index in 0..count as u32 {
            let point = start + (end - start) * ((index as f32 + 0.5) / count);
            if region.contains(point)
                && let Some(cover) = probe.cover_at(point, outward)
            {
                squares
                    .entry(square_of(point).into())
                    .or_default()
                    .push(cover);
            }
        }
    }
    // Each sample ends within this of a place, and so places within the spacing of each other.
    let range = (settings.spacing - step) / 2.0;
    Ok(squares
        .into_values()
        .flat_map(|samples| thin(samples, range))
        .collect())
}

/// Chooses samples until each has one within `range` that is as good.
fn thin(mut samples: Vec<Cover>, range: f32) -> Vec<Cover> {
    // Corners are worth most, so they are placed first and the rest fit round them.
    samples.sort_by_key(|sample| (!sample.peeks.left, !sample.peeks.right));
    let mut chosen = Vec::new();
    while let Some(first) = samples.first() {
        // At a corner the best lies furthest out. Along a wall it lies furthest on, to serve most.
        let merit = |other: &Cover| {
            let offset = other.pose.position - first.pose.position;
            match (first.peeks.left, first.peeks.right) {
                (true, false) => -offset.dot(first.pose.right()),
                (false, true) => offset.dot(first.pose.right()),
                _ => offset.length(),
            }
        };
        let substitutes = samples.iter().filter(|other| serves(other, first, range));
        let best = *substitutes
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .unwrap_or(first);
        samples.retain(|sample| !serves(&best, sample, range));
        chosen.push(best);
    }
    chosen
}

/// Whether `place` makes `sample` needless. Every place serves itself.
fn serves(place: &Cover, sample: &Cover, range: f32) -> bool {
    let (has, needs) = (place.peeks, sample.peeks);
    place.pose.position.distance(sample.pose.position) <= range
        && place.height == sample.height
        && place.pose.facing.dot(sample.pose.facing) >= SAME_WALL
        && (has.over || !needs.over)
        && (has.left || !needs.left)
        && (has.right || !needs.right)
}
