//! The navmeshes that bodies of different sizes need, and which one each walks on.

use glam::{Vec2, vec2};

use crate::base::{Archetype, Body, Table};
use crate::navmesh::{BakeSettings, NavMesh};

/// The name of the only mesh, where the definitions name none and one size serves everyone.
pub(crate) const DEFAULT_MESH: &str = "Default";

/// Every mesh costs a bake, and a rebuild for each obstacle. Past this many, near sizes share one.
const MOST_SIZES: usize = 8;

/// Bodies within this fraction of each other share a mesh, which costs the smaller a few
/// centimetres of a doorway.
const TOLERANCE: f32 = 0.05;

/// No mesh is made for less than this fraction of a person, unless everyone is that small. The
/// cells shrink with the body, so a fly would make the bake take a thousand times as long.
const SMALLEST: f32 = 0.25;

/// A mesh for a smaller body leads into walls, which is this many times worse than a detour.
const TOO_SMALL_WEIGHT: f32 = 4.0;

/// A mesh for each size of body, the smallest first.
pub(crate) fn meshes_for<'a>(
    archetypes: impl Iterator<Item = &'a Archetype>,
) -> Table<BakeSettings> {
    let (external, walking): (Vec<_>, Vec<_>) = archetypes
        .filter(|def| size_of(def).is_finite() && size_of(def).min_element() > 0.0)
        .partition(|def| def.body == Body::External);
    let bodies = if walking.is_empty() {
        external
    } else {
        walking
    };
    let person = size_of(&Archetype::default());
    let largest = bodies.iter().map(|def| size_of(def)).reduce(Vec2::max);
    let largest = largest.unwrap_or(person);
    let least = largest.min(person) * SMALLEST;
    let sizes = grouped(bodies.iter().map(|def| size_of(def).max(least)).collect());
    let whole = BakeSettings::for_agent(largest.x, largest.y);
    if sizes.len() <= 1 {
        return name_meshes(&[whole]);
    }
    let stair = whole.max_climb.min(BakeSettings::default().max_climb);
    let settings = sizes.iter().map(|size| {
        let mut settings = BakeSettings::for_agent(size.x, size.y);
        // Stairs are built for people, and a dog takes them too.
        settings.max_climb = settings.max_climb.max(stair.min(0.75 * size.y));
        // Chunks must end on a tile border of every mesh, so each tile divides the largest.
        let tiles = tile_size(&whole).zip(tile_size(&settings));
        settings.tile_size = tiles.map(|(whole, own)| whole / (whole / own).round().max(1.0));
        settings
    });
    name_meshes(&settings.collect::<Vec<_>>())
}

/// Names each mesh for the body that it fits.
pub(crate) fn name_meshes(meshes: &[BakeSettings]) -> Table<BakeSettings> {
    let mut table = Table::new("mesh");
    for (index, settings) in meshes.iter().enumerate() {
        let mut name = match meshes.len() {
            1 => DEFAULT_MESH.to_owned(),
            _ => format!(
                "radius {}, height {}",
                settings.agent_radius, settings.agent_height
            ),
        };
        if table.index(&name).is_some() {
            name = format!("{name} ({index})");
        }
        table.insert(&name, *settings);
    }
    table
}

/// The index of the mesh that is nearest to a body in size; of equals, the first.
pub(crate) fn nearest_mesh(meshes: &Table<BakeSettings>, def: &Archetype) -> u16 {
    let misfit = |settings: &BakeSettings| {
        let excess = agent_of(settings) / size_of(def) - 1.0;
        excess.max(-excess * TOO_SMALL_WEIGHT).element_sum()
    };
    let misfits = meshes.iter().map(|(_, settings)| misfit(settings));
    let nearest = (0..)
        .zip(misfits)
        .min_by(|one, other| one.1.total_cmp(&other.1));
    nearest.map_or(0, |(index, _)| index)
}

/// The radius and height that a mesh is for.
pub(crate) fn agent_of(settings: &BakeSettings) -> Vec2 {
    vec2(settings.agent_radius, settings.agent_height)
}

/// Whether two meshes are for bodies so near in size that they would share one.
pub(crate) fn are_near_in_size(one: &BakeSettings, other: &BakeSettings) -> bool {
    let (one, other) = (agent_of(one), agent_of(other));
    (one.max(other).cmple(one.min(other) * (1.0 + TOLERANCE))).all()
}

fn size_of(def: &Archetype) -> Vec2 {
    vec2(def.radius, def.height)
}

fn tile_size(settings: &BakeSettings) -> Option<f32> {
    NavMesh::empty(settings).ok()?.bake_settings()?.tile_size
}

/// The size that holds each group of near sizes. The order of the archetypes does not matter.
fn grouped(mut sizes: Vec<Vec2>) -> Vec<Vec2> {
    sizes.sort_by(|one, other| one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y)));
    let within = |tolerance: f32| {
        let mut groups: Vec<(Vec2, Vec2)> = Vec::new();
        for &size in &sizes {
            let mut widened = groups
                .iter()
                .map(|(low, high)| (low.min(size), high.max(size)));
            let is_near = |(low, high): (Vec2, Vec2)| high.cmple(low * (1.0 + tolerance)).all();
            match widened.position(is_near) {
                Some(at) => groups[at] = (groups[at].0.min(size), groups[at].1.max(size)),
                None if groups.len() == MOST_SIZES => return None,
                None => groups.push((size, size)),
            }
        }
        Some(groups.into_iter().map(|(_, high)| high).collect())
    };
    let mut tolerances = std::iter::successors(Some(TOLERANCE), |tolerance| Some(tolerance * 1.5));
    tolerances.find_map(within).unwrap_or_default()
}
