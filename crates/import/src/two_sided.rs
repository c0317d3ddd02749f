//! Chooses the winding of each two-sided face.
//!
//! Such a face looks the same with either winding, so its author never notices that it points down.
//! It is flipped to point up, unless it is part of a closed surface. A solid is left as it is. An
//! inside-out surface gets both windings, since only a bake can tell whether it is a flipped crate
//! or a sky box. Giving every face both windings would double the size of a level from Blender.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3, Vec3Swizzles};

/// The sine of 1°. A face that overhangs by less is a wall, whose winding does not matter.
const MIN_OVERHANG: f64 = 0.017_452;

/// A triangle of one object, with its place in the mesh.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub(crate) corners: [u32; 3],
    pub(crate) part: u32,
    pub(crate) is_two_sided: bool,
}

/// One face's use of an edge.
struct Edge {
    /// The welded vertices at its ends, the lower first.
    ends: [u32; 2],
    face: u32,
    /// Whether the face runs from the lower to the higher.
    is_forward: bool,
}

/// Reverses, or adds the back of, those two-sided faces of one object that need it.
pub(crate) fn orient(vertices: &[Vec3], faces: &mut Vec<Face>) {
    let mut object = Object { vertices, faces };
    let all = 0..object.faces.len() as u32;
    if !all.clone().any(|face| object.needs_flip(face)) {
        return;
    }
    let mut edges = object.edges();
    let patches = components(&edges, all.len(), |uses| uses.len() == 2);
    let reversed = object.unify_winding(&patches);
    for edge in &mut edges {
        edge.is_forward ^= reversed[edge.face as usize];
    }
    // A crate that shares an edge with a floor is closed only by its manifold edges. Blocks that
    // share a face are closed only when taken together.
    let connected = components(&edges, all.len(), |_| true);
    let mut roles = vec![Role::Open; all.len()];
    for components in [patches, connected] {
        let shells = closed(&edges, components, all.len()).map(|faces| object.measure(faces));
        let (hollows, solids): (Vec<_>, Vec<_>) = shells.partition(|shell| shell.is_inside_out);
        for shell in solids.iter().chain(&hollows) {
            let mut around = solids.iter();
            let role = match shell.is_inside_out && !around.any(|it| object.encloses(it, shell)) {
                true => Role::InsideOut,
                false => Role::Solid,
            };
            for &face in &shell.faces {
                roles[face as usize] = role.max(roles[face as usize]);
            }
        }
    }
    let mut backs = Vec::new();
    for (face, role) in all.zip(roles) {
        let front @ Face {
            corners: [a, b, c], ..
        } = object.faces[face as usize];
        match role {
            Role::Open if object.needs_flip(face) => object.reverse(face),
            Role::InsideOut if front.is_two_sided => backs.push(Face {
                corners: [a, c, b],
                ..front
            }),
            _ => {}
        }
    }
    faces.extend(backs);
}

/// What a face is part of. If several apply, the last variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Open,
    InsideOut,
    /// The surface of a solid, on its outside or around a cavity.
    Solid,
}

/// A connected component of faces, each with whether it is wound opposite to the first.
type Component = Vec<(u32, bool)>;

/// Groups the faces that are connected by edges that `joins` accepts.
fn components(edges: &[Edge], count: usize, joins: impl Fn(&[Edge]) -> bool) -> Vec<Component> {
    let mut links: Vec<(u32, u32, bool)> = Vec::new();
    for uses in edges
        .chunk_by(|a, b| a.ends == b.ends)
        .filter(|uses| joins(uses))
    {
        for other in &uses[1..] {
            // Faces that agree run along their shared edge in opposite directions.
            let disagree = uses[0].is_forward == other.is_forward;
            let (a, b) = (uses[0].face, other.face);
            links.extend([(a, b, disagree), (b, a, disagree)]);
        }
    }
    links.sort_unstable();
    let mut seen = vec![false; count];
    let mut components = Vec::new();
    for first in 0..count as u32 {
        if std::mem::replace(&mut seen[first as usize], true) {
            continue;
        }
        let mut component = vec![(first, false)];
        let mut next = 0;
        while let Some(&(face, is_against)) = component.get(next) {
            let own = links[links.partition_point(|link| link.0 < face)..].iter();
            for &(_, other, disagree) in own.take_while(|link| link.0 == face) {
                if !std::mem::replace(&mut seen[other as usize], true) {
                    component.push((other, is_against ^ disagree));
                }
            }
            next += 1;
        }
        components.push(component);
    }
    components
}

/// The faces of each closed component: one that runs along each edge equally often in both
/// directions.
fn closed(
    edges: &[Edge],
    components: Vec<Component>,
    count: usize,
) -> impl Iterator<Item = Vec<u32>> {
    let mut component_of = vec![0; count];
    for (index, component) in components.iter().enumerate() {
        for &(face, _) in component {
            component_of[face as usize] = index;
        }
    }
    let mut is_open = vec![false; components.len()];
    let mut balances = BTreeMap::<usize, i32>::new();
    for uses in edges.chunk_by(|a, b| a.ends == b.ends) {
        for edge in uses {
            *balances
                .entry(component_of[edge.face as usize])
                .or_default() += if edge.is_forward { 1 } else { -1 };
        }
        while let Some((component, balance)) = balances.pop_first() {
            is_open[component] |= balance != 0;
        }
    }
    let components = components.into_iter().zip(is_open);
    components
        .filter(|(_, is_open)| !is_open)
        .map(|(component, _)| component.into_iter().map(|(face, _)| face).collect())
}

/// A closed surface.
struct Shell {
    faces: Vec<u32>,
    low: DVec3,
    high: DVec3,
    is_inside_out: bool,
}

struct Object<'a> {
    vertices: &'a [Vec3],
    faces: &'a mut [Face],
}

impl Object<'_> {
    fn positions(&self, face: u32) -> [DVec3; 3] {
        let corners = self.faces[face as usize].corners;
        corners.map(|corner| self.vertices[corner as usize].as_dvec3())
    }

    /// The face's normal, with a length of twice its area.
    fn normal(&self, face: u32) -> DVec3 {
        let [a, b, c] = self.positions(face);
        (b - a).cross(c - a)
    }

    fn needs_flip(&self, face: u32) -> bool {
        self.faces[face as usize].is_two_sided
            && self.normal(face).normalize_or_zero().y < -MIN_OVERHANG
    }

    fn reverse(&mut self, face: u32) {
        self.faces[face as usize].corners.swap(1, 2);
    }

    /// Sorted, and welded, since exporters split vertices wherever normals or materials differ.
    fn edges(&self) -> Vec<Edge> {
        // Adding zero turns -0 into 0.
        let place = |vertex: &Vec3| (*vertex + 0.0).to_array().map(f32::to_bits);
        let mut order: Vec<_> = self.vertices.iter().map(place).zip(0_u32..).collect();
        order.sort_unstable();
        let mut welded = vec![0; order.len()];
        for same in order.chunk_by(|a, b| a.0 == b.0) {
            for &(_, vertex) in same {
                welded[vertex as usize] = same[0].1;
            }
        }
        let mut edges = Vec::with_capacity(3 * self.faces.len());
        for (Face { corners, .. }, face) in self.faces.iter().zip(0..) {
            let [a, b, c] = corners.map(|corner| welded[corner as usize]);
            if a != b && b != c && c != a {
                edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| Edge {
                    ends: [from.min(to), from.max(to)],
                    face,
                    is_forward: from < to,
                }));
            }
        }
        edges.sort_unstable_by_key(|edge| (edge.ends, edge.face));
        edges
    }

    /// Gives each patch the winding of most of its area. Returns which faces were reversed.
    fn unify_winding(&mut self, patches: &[Component]) -> Vec<bool> {
        let mut reversed = vec![false; self.faces.len()];
        for patch in patches {
            let votes = patch.iter().map(|&(face, is_against)| {
                self.normal(face).length() * if is_against { 1.0 } else { -1.0 }
            });
            let most_are_against = votes.sum::<f64>() > 0.0;
            for &(face, is_against) in patch {
                if is_against != most_are_against && self.faces[face as usize].is_two_sided {
                    self.reverse(face);
                    reversed[face as usize] = true;
                }
            }
        }
        reversed
    }

    fn measure(&self, faces: Vec<u32>) -> Shell {
        /// A sheet with a front and a back has no volume, but rounding gives it about this
        /// fraction of its size cubed.
        const ROUNDING: f64 = 1e-9;
        let origin = self.positions(faces[0])[0];
        let (mut low, mut high, mut volume) = (origin, origin, 0.0);
        for &face in &faces {
            let [a, b, c] = self.positions(face);
            (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
            volume += (a - origin).dot(self.normal(face)) / 6.0;
        }
        let size = (high - low).max_element();
        Shell {
            faces,
            low,
            high,
            is_inside_out: volume < -ROUNDING * size * size * size,
        }
    }

    /// Whether `hollow` is a cavity in `solid`, as the inside of a room with thick walls is.
    fn encloses(&self, solid: &Shell, hollow: &Shell) -> bool {
        if !(solid.low.cmple(hollow.low).all() && solid.high.cmpge(hollow.high).all()) {
            return false;
        }
        let Some(&ceiling) = hollow.faces.iter().find(|&&face| self.needs_flip(face)) else {
            return false;
        };
        // Uneven weights keep the point off the diagonals of the faces above it.
        let [a, b, c] = self.positions(ceiling);
        let point = a * 0.231 + b * 0.317 + c * 0.452;
        let exits = solid.faces.iter().map(|&face| {
            let [a, b, c] = self.positions(face);
            let normal = self.normal(face);
            let is_inside = |from: DVec3, to: DVec3| {
                (to - from).zx().perp_dot((point - from).zx()) * normal.y > 0.0
            };
            let is_above = (a - point).dot(normal) * normal.y > 0.0;
            match is_above && is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
                true => normal.y.signum(),
                false => 0.0,
            }
        });
        exits.sum::<f64>() > 0.0
    }
}
