//! Finds room to stand on any level.

use glam::Vec3;

use crate::base::{Fault, fingerprint};
use crate::brain::Game;
use crate::motion_warp::look_at_yaw;
use crate::navmesh::{Filter, Location, NavMesh};
use crate::sim::{Sim, SimError, Spawn};
use crate::terrain::{Channels, Probe};
use crate::world::{World, footing, sunflower};

/// Beyond this many metres nobody counts as in sight of the anchor.
const SIGHT_RANGE: f32 = 30.0;

/// Room for a fight: more clearance than this many metres is no better.
const OPEN: f32 = 8.0;

/// The most open spot of the largest island, on the mesh of the widest of the `cast`; of equals,
/// the one nearest the island's middle.
pub(super) fn open_ground<'a>(
    world: World<'_>,
    cast: impl Iterator<Item = &'a Spawn>,
) -> Option<Vec3> {
    let radius = |mesh: &&NavMesh| {
        mesh.bake_settings()
            .map_or(0.0, |settings| settings.agent_radius)
    };
    let mesh = cast
        .filter_map(|spawn| world.catalog.kinds.named(&spawn.archetype).ok())
        .map(|kind| &world.meshes()[usize::from(kind.agent.layer.mesh)])
        .max_by(|one, other| radius(one).total_cmp(&radius(other)))?;
    let island = mesh.largest_island()?;
    let spots: Vec<_> = mesh
        .polygons()
        .filter(|polygon| polygon.island() == island)
        .map(|polygon| polygon.centre())
        .collect();
    let middle = spots
        .iter()
        .map(|spot| spot.position / spots.len() as f32)
        .sum::<Vec3>();
    let merit = |spot: &Location| {
        (
            mesh.clearance(*spot, OPEN, &Filter::new()),
            -spot.position.distance(middle),
        )
    };
    let merits = spots.iter().map(|spot| (merit(spot), spot.position));
    Some(
        merits
            .reduce(|best, next| if next.0 > best.0 { next } else { best })?
            .1,
    )
}

/// Puts actors down round an anchor, from the inside out: first where they can see it.
pub(super) struct Spiral {
    anchor: Vec3,
    /// Each place with whether it must be in sight.
    places: Box<dyn Iterator<Item = (Vec3, bool)>>,
}

impl Spiral {
    pub fn new(world: World<'_>, anchor: Vec3) -> Self {
        let corners = world.meshes().iter().filter_map(NavMesh::bounds);
        let span = corners
            .map(|(low, high)| low.distance(high))
            .fold(0.0, f32::max);
        let seeds = move |range, in_sight| sunflower(anchor, range).map(move |it| (it, in_sight));
        let places = Box::new(seeds(span.min(SIGHT_RANGE), true).chain(seeds(span, false)));
        Self { anchor, places }
    }

    /// Adds an actor at the next free place, facing the anchor.
    pub fn place<G: Game>(&mut self, sim: &mut Sim<G>, mut spawn: Spawn) -> Result<(), SimError> {
        let (world, anchor) = (sim.world(), self.anchor);
        let eye = Vec3::Y * world.catalog.archetype(&spawn.archetype)?.height * 0.8;
        let sees = |spot: &Vec3| {
            !world.geometry().is_blocked(
                *spot + eye,
                anchor + eye / 2.0,
                Probe::new(Channels::SIGHT, &[]),
            )
        };
        let spot = self.places.find_map(|(point, in_sight)| {
            let spot = footing(
                world,
                &spawn.archetype,
                point,
                1.0 + point.distance(anchor),
                anchor,
            )?;
            (!in_sight || sees(&spot)).then_some(spot)
        });
        let no_room = || {
            Fault::new(format!(
                "the level has room for only {} actors",
                world.actors().count()
            ))
        };
        spawn.pose.position = spot.ok_or_else(no_room)?;
        spawn.pose.yaw = look_at_yaw(spawn.pose.position, anchor).unwrap_or(spawn.pose.yaw);
        sim.spawn(spawn).map(drop)
    }
}

/// A free place anywhere within `bounds` that has a way to `anchor`, drawn from `key`.
pub(super) fn anywhere(
    world: World<'_>,
    archetype: &str,
    (low, high): (Vec3, Vec3),
    anchor: Vec3,
    key: u64,
) -> Option<Vec3> {
    /// Enough to find room wherever a tenth of the bounds is free ground.
    const TRIES: u32 = 100;
    (0..TRIES).find_map(|attempt| {
        let bits = fingerprint(&(key, attempt));
        let share = |shift: u32| f32::from((bits >> shift) as u16) / f32::from(u16::MAX);
        let point = low + (high - low) * Vec3::new(share(0), share(16), share(32));
        footing(world, archetype, point, 1.0 + high.y - low.y, anchor)
    })
}
