//! Dead ends: trees of polygons that hang from the rest of the mesh by one portal. A path enters one
//! only to start or end there, so a search can pass the others by.

use crate::ids::PolygonIndex;
use crate::mesh::{Edge, NavMesh};

/// The label of a portal that is in no dead end.
const THROUGH: u32 = 0;

fn portals(mesh: &NavMesh, polygon: PolygonIndex) -> impl Iterator<Item = &Edge> {
    (mesh.tiles.edges(polygon).iter()).filter(|edge| edge.beyond.exists())
}

/// Labels each portal with the dead end that it is in or leads into.
pub(super) fn label(mesh: &NavMesh) -> Vec<u32> {
    let numbering = mesh.numbering();
    let node = |portal: &Edge| numbering.node_of(portal) as usize;
    let mut is_cut = vec![false; numbering.first_link as usize];
    // Polygons with one portal left and no link are cut off, until there are none.
    let mut cuts = Vec::new();
    for leaf in mesh.polygons() {
        let mut polygon = leaf.id().index;
        while mesh.links.ends_in(polygon).next().is_none() {
            let mut left = portals(mesh, polygon).filter(|portal| !is_cut[node(portal)]);
            let (Some(only), None) = (left.next(), left.next()) else {
                break;
            };
            is_cut[node(only)] = true;
            cuts.push((polygon, node(only)));
            polygon = only.beyond;
        }
    }
    // The mouth of a dead end was cut last, so going backwards hands its label inwards.
    let mut labels = vec![THROUGH; is_cut.len()];
    for (&(polygon, exit), fresh) in cuts.iter().rev().zip(THROUGH + 1..) {
        let label = if labels[exit] == THROUGH {
            fresh
        } else {
            labels[exit]
        };
        portals(mesh, polygon).for_each(|portal| labels[node(portal)] = label);
    }
    labels
}

/// The dead ends that a search passes by. The default has none.
#[derive(Clone, Copy, Default)]
pub(super) struct DeadEnds<'a> {
    labels: &'a [u32],
    /// Those of the start and the goal.
    needed: [u32; 2],
}

impl<'a> DeadEnds<'a> {
    /// All but those that hold either end of a path. `labels` are from [`label`].
    pub fn between(mesh: &NavMesh, labels: &'a [u32], ends: [PolygonIndex; 2]) -> Self {
        let label = |portal| labels[mesh.numbering().node_of(portal) as usize];
        // All the portals of a polygon in a dead end have its label. Any other polygon gives
        // `THROUGH` or a dead end beside it, which does no harm.
        let needed = ends.map(|polygon| portals(mesh, polygon).map(label).min().unwrap_or(THROUGH));
        Self { labels, needed }
    }

    /// Whether a portal is in one of them, or leads into one.
    #[inline]
    pub fn contains(&self, node: u32) -> bool {
        let [start, goal] = self.needed;
        (self.labels.get(node as usize))
            .is_some_and(|label| ![THROUGH, start, goal].contains(label))
    }
}
