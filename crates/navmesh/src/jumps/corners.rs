//! The directions in which to look out from a corner of the mesh.
//!
//! Probes at right angles to the walls leave a blind wedge at each corner that juts out. Ground in
//! that wedge, such as a platform that lies corner to corner, is aimed at directly.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::Body;
use crate::ids::PolygonIndex;
use crate::mesh::{Bounds, Edge, Tiles};
use crate::plane::{cross_2d, nearest_on_segment};
use crate::sort_key;

/// The sine of 15°. A smaller turn leaves no wedge to speak of, and nearer aims find the same ground.
const LEAST_ANGLE: f32 = 0.26;

/// More polygons than meet at any vertex.
const MAX_FAN: usize = 32;

/// Replaces `aims` with the directions for the corner at which a wall of `polygon` ends.
pub(super) fn find_aims(
    tiles: &Tiles,
    (polygon, wall): (PolygonIndex, &Edge),
    body: &Body,
    aims: &mut Vec<Vec2>,
) {
    aims.clear();
    let Some(next) = next_wall(tiles, polygon, wall.end.xz()) else {
        return;
    };
    let [before, after] = [wall, next].map(|it| (it.end - it.start).xz().normalize_or_zero());
    let turn = cross_2d(before, after);
    if turn <= 0.0 || turn < LEAST_ANGLE && before.dot(after) > 0.0 {
        return;
    }
    let (corner, reach) = (wall.end, Vec3::splat(body.range));
    let within = Bounds::around([corner]).grown(
        reach.with_y(body.deepest()),
        reach.with_y(body.highest_crossed()),
    );
    tiles.visit_around(corner.xz(), body.range, |_, tile| {
        let wanted = |_: &Vec<Vec2>, bounds: &Bounds| bounds.overlaps(&within);
        tile.topology.tree.search(aims, wanted, |aims, polygon| {
            let walls = tile.edges(polygon).iter().filter(|it| !it.beyond.exists());
            let offsets = walls.filter_map(|other| offset_to(other, corner.xz(), body));
            aims.extend(offsets.filter(|it| it.dot(before) > 0.0 && it.dot(after) < 0.0));
        });
    });
    aims.sort_by_cached_key(|aim| sort_key::of_length(aim.length_squared()));
    let mut kept = 0;
    for index in 0..aims.len() {
        let aim = aims[index].normalize();
        if aims[..kept].iter().all(|it| it.distance(aim) > LEAST_ANGLE) {
            aims[kept] = aim;
            kept += 1;
        }
    }
    aims.truncate(kept);
}

/// The wall that starts at a vertex, found by going round the vertex from one of its polygons.
fn next_wall(tiles: &Tiles, polygon: PolygonIndex, vertex: Vec2) -> Option<&Edge> {
    let leaving = |polygon| {
        tiles
            .edges(polygon)
            .iter()
            .find(|it| it.start.xz() == vertex)
    };
    let onward = |edge: &&Edge| leaving(Some(edge.beyond).filter(|it| it.exists())?);
    let mut fan = std::iter::successors(leaving(polygon), onward).take(MAX_FAN);
    fan.find(|edge| !edge.beyond.exists())
}

/// From a corner to the nearest place of a wall that faces it, if that is within a jump.
fn offset_to(wall: &Edge, corner: Vec2, body: &Body) -> Option<Vec2> {
    if cross_2d((wall.end - wall.start).xz(), corner - wall.start.xz()) >= 0.0 {
        return None;
    }
    // A probe through a vertex could miss the wall by rounding.
    let nearest = nearest_on_segment(wall.start, wall.end, corner).xz();
    let offset =
        nearest.move_towards(wall.start.midpoint(wall.end).xz(), 0.25 * body.cell) - corner;
    (body.radius..body.range)
        .contains(&offset.length())
        .then_some(offset)
}
