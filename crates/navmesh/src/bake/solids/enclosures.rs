//! Distinguishes a shell around the level, such as a sky box, from a solid that stands in it.
//!
//! A shell holds most of the level's other ground, and unlike a building it stands on nothing.
//! Two-sided faces do not say which side is meant, so a piece made of them that holds most of the
//! ground is a room even if things reach through its walls.

use std::cmp::Reverse;

use glam::{I64Vec3, IVec3, Vec3Swizzles};

use super::pieces::{Bounds, Piece, cone_volume};
use super::soup::{Role, Soup};

/// Only the widest solids can hold a level. This allows for as many layers of sky.
const MAX_CANDIDATES: usize = 8;
/// How many of the largest triangles of ground are tested against a piece's true shape.
const SAMPLES: usize = 16;

/// A triangle that is level enough to walk on, measured once for all the candidates.
struct Ground {
    triangle: u32,
    bounds: Bounds,
    footprint: i128,
}

/// Removes from `solids` those that are not solid after all, and gives them their role.
pub(super) fn take(
    solids: &mut Vec<Piece>,
    hollows: &[Piece],
    soup: Soup,
    ground: &[u32],
    roles: &mut [Role],
) {
    if solids.is_empty() {
        return;
    }
    let measure = |&triangle: &u32| Ground {
        triangle,
        bounds: Bounds::around(soup.corners(triangle)),
        footprint: footprint(soup.corners(triangle)),
    };
    let ground: Vec<Ground> = ground.iter().map(measure).collect();
    solids.sort_by_key(|piece| {
        let Bounds { min, max } = piece.bounds;
        let footprint = (max - min).xz().as_i64vec2().element_product();
        Reverse((footprint, piece.volume, min.to_array(), max.to_array()))
    });
    let mut is_other = vec![true; roles.len()];
    for &back in solids.iter().flat_map(|piece| &piece.backs) {
        is_other[back as usize] = false;
    }
    let (mut tried, mut innermost) = (0, None::<Bounds>);
    solids.retain(|piece| {
        tried += 1;
        if tried > MAX_CANDIDATES {
            return true;
        }
        let own = || piece.triangles.iter();
        own().for_each(|&triangle| is_other[triangle as usize] = false);
        let stands_in_room = innermost.is_some_and(|room| piece.bounds.min.y <= room.min.y);
        let role = match role_of(piece, hollows, soup, &ground, &is_other) {
            Role::Surface if stands_in_room => Role::Solid,
            role => role,
        };
        if role == Role::Solid {
            own().for_each(|&triangle| is_other[triangle as usize] = true);
        } else {
            piece.assign(role, roles);
            innermost = Some(piece.bounds);
        }
        role == Role::Solid
    });
}

fn role_of(
    piece: &Piece,
    hollows: &[Piece],
    soup: Soup,
    ground: &[Ground],
    is_other: &[bool],
) -> Role {
    let is_two_sided = !piece.backs.is_empty();
    let (mut held, mut all) = (Vec::new(), 0);
    for ground in ground.iter().filter(|it| is_other[it.triangle as usize]) {
        all += ground.footprint;
        if piece.bounds.contains(ground.bounds) {
            held.push(soup.corners(ground.triangle));
        }
    }
    if all == 0 && is_two_sided {
        // It is the whole level, and may be meant to be walked in or on.
        return Role::Surface;
    }
    if 2 * held.iter().copied().map(footprint).sum::<i128>() <= all
        || !is_two_sided && is_touched(piece, soup, is_other)
    {
        return Role::Solid;
    }
    held.sort_unstable_by_key(|&it| Reverse((footprint(it), it.map(|corner| corner.to_array()))));
    // Ground in a cavity is already treated as a room of the solid, so it does not count.
    let skin: Vec<&Piece> = (hollows.iter())
        .filter(|hollow| piece.bounds.contains(hollow.bounds))
        .chain([piece])
        .collect();
    let votes = held.iter().take(SAMPLES).map(|&corners| {
        let sum: I64Vec3 = corners.into_iter().map(IVec3::as_i64vec3).sum();
        let above = (sum / 3).as_ivec3() + 2 * IVec3::Y;
        footprint(corners) * if is_inside(above, &skin, soup) { 1 } else { -1 }
    });
    if votes.sum::<i128>() > 0 {
        Role::Enclosure
    } else {
        Role::Solid
    }
}

/// Twice a triangle's area, seen from above.
fn footprint([a, b, c]: [IVec3; 3]) -> i128 {
    let [u, v] = [b, c].map(|corner| (corner - a).xz().as_i64vec2());
    u.perp_dot(v).abs().into()
}

/// Whether another triangle reaches the sides or the top of a piece's bounds, or goes through its
/// bottom. A level may lie on the bottom of its shell.
fn is_touched(piece: &Piece, soup: Soup, is_other: &[bool]) -> bool {
    let inside = Bounds {
        min: piece.bounds.min + IVec3::new(1, 0, 1),
        max: piece.bounds.max - 1,
    };
    (0..)
        .zip(is_other)
        .filter(|(_, is_other)| **is_other)
        .map(|(triangle, _)| Bounds::around(soup.corners(triangle)))
        .any(|other| piece.bounds.touches(other) && !inside.contains(other))
}

/// Whether a ray up from a point leaves these pieces more often than it enters them.
fn is_inside(point: IVec3, pieces: &[&Piece], soup: Soup) -> bool {
    let triangles = pieces.iter().flat_map(|piece| &piece.triangles);
    let crossings = triangles.map(|&triangle| {
        let corners = soup.corners(triangle);
        let [a, b, c] = corners.map(|corner| (corner - point).xz().as_i64vec2());
        // A ray through an edge passes through just one of the triangles that share it.
        let sides = [(a, b), (b, c), (c, a)]
            .map(|(from, to)| to.perp_dot(from) >= i64::from(from.to_array() < to.to_array()));
        match (sides, cone_volume(corners, point).signum()) {
            ([true, true, true], 1) => 1,
            ([false, false, false], -1) => -1,
            _ => 0,
        }
    });
    crossings.sum::<i32>() > 0
}
