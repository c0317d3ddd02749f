//! A level laid out side by side as often as its enemies need, so that a crowd of any size has the
//! same room and the same walls.

use glam::Vec3;

use crate::base::Fault;
use crate::terrain::Scenery;

/// The most triangles of all the copies together.
const TRIANGLE_LIMIT: usize = 10_000_000;

/// Where each of `count` copies stands, relative to the first.
pub(super) fn offsets(scenery: &Scenery, count: usize) -> Vec<Vec3> {
    let corners = scenery.faces().iter().flat_map(|(corners, _)| *corners);
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| {
        (min.min(corner), max.max(corner))
    });
    let columns = count.saturating_sub(1).isqrt() + 1;
    let cell = |index: usize| Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32);
    (0..count).map(|index| cell(index) * (max - min)).collect()
}

pub(super) fn check_size(scenery: &Scenery, count: usize) -> Result<(), Fault> {
    let triangles = scenery.faces().len().saturating_mul(count);
    if count > 1 && triangles > TRIANGLE_LIMIT {
        return Err(Fault::new(format!(
            "{count} copies of the level have {triangles} triangles, past the limit of {TRIANGLE_LIMIT}"
        )));
    }
    Ok(())
}

pub(super) fn copies(scenery: &Scenery, offsets: &[Vec3]) -> Scenery {
    let copy = |&offset: &Vec3| {
        let faces = scenery.faces().iter();
        faces.map(move |(corners, surface)| (corners.map(|corner| corner + offset), *surface))
    };
    offsets.iter().flat_map(copy).collect()
}
