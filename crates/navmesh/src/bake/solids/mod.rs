//! Finds the closed solids of a level, so that nothing inside them is taken for a floor.

mod enclosures;
mod pieces;
mod soup;
mod two_sided;

use pieces::Piece;
pub(crate) use soup::{Role, Soup};

/// Whether triangles are a whole level or an addition. Only a whole level can have a sky box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Level,
    Addition,
}

/// The role of each triangle. `ground` lists those that are level enough to walk on.
pub(super) fn find(soup: Soup, ground: &[u32], scope: Scope) -> Vec<Role> {
    let (mut solids, hollows): (Vec<_>, Vec<_>) = closed_pieces(soup)
        .into_iter()
        .partition(|piece| piece.volume > 0);
    let mut roles = vec![Role::Surface; soup.triangles.len()];
    if scope == Scope::Level {
        enclosures::take(&mut solids, &hollows, soup, ground, &mut roles);
    }
    // A piece that faces inward is a cavity if a solid surrounds it, and otherwise just a room.
    let cavities = hollows.iter().filter(|hollow| {
        solids
            .iter()
            .any(|solid| solid.bounds.contains(hollow.bounds))
    });
    for piece in solids.iter().chain(cavities) {
        piece.assign(Role::Solid, &mut roles);
    }
    roles
}

/// The watertight pieces that have any volume.
fn closed_pieces(soup: Soup) -> Vec<Piece> {
    // The authored indices are tried first, since welding would fuse a crate to a floor that shares
    // its edges. Welding then closes pieces whose vertices an exporter split for their normals.
    let same_place = pieces::weld(soup.vertices);
    let welded: Vec<[u32; 3]> = soup
        .triangles
        .iter()
        .map(|corners| corners.map(|vertex| same_place[vertex as usize]))
        .collect();
    let mut open: Vec<u32> = (0..soup.triangles.len() as u32).collect();
    let mut closed = Vec::new();
    let both = [soup.triangles, &welded];
    let passes = &both[..1 + usize::from(welded != soup.triangles)];
    for indices in passes {
        closed.extend(pieces::take_closed(&mut open, indices, soup));
    }
    for indices in passes {
        closed.extend(two_sided::take_closed(&mut open, indices, soup));
    }
    closed
}
