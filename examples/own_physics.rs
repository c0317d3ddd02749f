//! The guardian fight in a rapier3d world. Rapier's character controller moves every body, and
//! rapier answers every ray, sweep and overlap; Skirmish only says what each body wants.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use rapier3d::control::KinematicCharacterController;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups, PhysicsWorld, Pose,
    QueryFilter, QueryPipeline, Ray, RigidBodyBuilder, RigidBodyHandle,
};
use skirmish::glam::Vec3;
use skirmish::load::Loader;
use skirmish::scenario::{Scenario, builtin_files};
use skirmish::{
    ActorId, ActorView, Channels, EventKind, Game, Geometry, Ground, Probe, Scenery, Sim, Solid,
    motion_warp,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f32 = 1.0 / 30.0;
/// Enough downward speed, in metres a second, to keep a body on a ramp.
const SINK: f32 = 1.0;
/// Bodies start this many metres up, so that none begins inside the floor.
const DROP: f32 = 0.05;

/// The built-in fighters, with bodies that the game moves.
const SCENARIO: &str = r#"(
    include: ["guardian.ron"],
    archetypes: {
        "SteeredHero": (extends: "Hero", body: Steered),
        "SteeredGuardian": (extends: "Guardian", body: Steered),
    },
    scenario: (
        level: File(path: "levels/arena.obj"),
        heroes: [(archetype: "SteeredHero")],
        enemies: [
            (archetype: "SteeredGuardian", position: (16, 1.6, -16)),
            (archetype: "SteeredGuardian", position: (-16, 0, -9)),
            (archetype: "SteeredGuardian", position: (-8, 0, 16)),
            (archetype: "SteeredGuardian", position: (16, 0, 8)),
        ],
    ),
)"#;

struct Physics {
    world: PhysicsWorld,
    bodies: BTreeMap<ActorId, (RigidBodyHandle, ColliderHandle)>,
    questions: AtomicU32,
}

/// Each step borrows the physics, and asks it in place of the level's own triangles.
impl Game for Physics {
    type View<'w> = Physics;
    type Command = ();

    fn shorten<'a, 'w: 'a>(view: &'a Physics) -> &'a Physics {
        view
    }

    fn geometry(view: &Physics) -> Option<&dyn Geometry> {
        Some(view)
    }
}

impl Geometry for Physics {
    fn ray(&self, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let ray = Ray::new(from, to - from);
        let (_, share) = self.ask(probe, |scene| scene.cast_ray(&ray, 1.0, true))?;
        Some(share)
    }

    fn sweep(&self, solid: Solid, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        let start = Pose::from_translation(from);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let (_, hit) = self.ask(probe, |scene| {
            solid.with_shape(|shape| scene.cast_shape(&start, to - from, shape, options))
        })?;
        Some(hit.time_of_impact)
    }

    fn overlaps(&self, solid: Solid, center: Vec3, probe: Probe<'_>) -> bool {
        let pose = Pose::from_translation(center);
        self.ask(probe, |scene| {
            solid.with_shape(|shape| scene.intersect_shape(pose, shape).next().is_some())
        })
    }
}

/// A collider is a member of the channels that it blocks.
fn blocking(channels: Channels) -> InteractionGroups {
    InteractionGroups::all().with_memberships(Group::from_bits_retain(channels.bits()))
}

/// From a body's feet to the centre of its capsule.
fn waist(actor: ActorView<'_>) -> Vec3 {
    Vec3::Y * actor.archetype().height / 2.0
}

impl Physics {
    fn new(scenery: &Scenery, sim: &Sim<Self>) -> Result<Self> {
        let (mut world, level) = (PhysicsWorld::new(), scenery.to_level());
        world.integration_parameters.dt = DT;
        let walls = ColliderBuilder::trimesh(level.vertices().into(), level.triangles().into())?;
        world.insert_collider(walls.collision_groups(blocking(Channels::all())), None);

        let mut bodies = BTreeMap::new();
        for actor in sim.world().actors() {
            let centre = actor.position() + waist(actor) + Vec3::Y * DROP;
            let body = RigidBodyBuilder::kinematic_position_based().translation(centre);
            let capsule =
                ColliderBuilder::capsule_y(waist(actor).y - actor.radius(), actor.radius())
                    .collision_groups(blocking(Channels::BODY))
                    .user_data(actor.id().to_bits().into());
            bodies.insert(actor.id(), world.insert(body, capsule));
        }
        world.step();
        Ok(Self {
            world,
            bodies,
            questions: AtomicU32::new(0),
        })
    }

    /// Lends the part of the world that `probe` may touch.
    fn ask<T>(&self, probe: Probe<'_>, question: impl FnOnce(QueryPipeline<'_>) -> T) -> T {
        self.questions.fetch_add(1, Ordering::Relaxed);
        let counts = |_, collider: &Collider| {
            let actor = collider
                .parent()
                .map(|_| ActorId::from_bits(collider.user_data as u64));
            collider.collision_groups().memberships.bits() & probe.channels.bits() != 0
                && actor.is_none_or(|actor| !probe.ignore.contains(&actor))
        };
        question(
            self.world
                .query_pipeline_with_filter(QueryFilter::new().predicate(&counts)),
        )
    }

    /// Moves each body as near to what it wants as the world allows, and tells Skirmish.
    fn move_bodies(&mut self, sim: &mut Sim<Self>) -> Result<()> {
        for (&id, &(body, collider)) in &self.bodies {
            let Some(actor) = sim.actor(id) else { continue };
            let (wanted, capsule) = (actor.wanted(), &self.world.colliders[collider]);
            let others = QueryFilter::new().exclude_rigid_body(body);
            let moved = KinematicCharacterController::default().move_shape(
                DT,
                &self.world.query_pipeline_with_filter(others),
                capsule.shape(),
                capsule.position(),
                (wanted.velocity - Vec3::Y * SINK) * DT,
                |_| {},
            );
            let centre = capsule.translation() + moved.translation;
            self.world.bodies[body].set_next_kinematic_translation(centre);
            let pose = motion_warp::Pose::new(centre - waist(actor), wanted.yaw);
            sim.set_pose(id, pose, moved.translation / DT)?;
        }
        self.world.step();
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut files = builtin_files();
    files.insert("steered.ron", SCENARIO.as_bytes());
    let scenario = Scenario::load(&Loader::<Physics>::new(), &files, "steered.ron")?;

    // Skirmish keeps the navmeshes, and none of the triangles.
    let (definitions, scenery) = (scenario.definitions(), scenario.scenery());
    let meshes = Ground::bake(definitions, (*scenery).clone())?
        .meshes()
        .to_vec();
    let ground = Ground::from_meshes(definitions, meshes, Scenery::default())?;
    let mut sim = scenario.start_on(&ground)?.sim;
    let mut physics = Physics::new(&scenery, &sim)?;

    let mut hits = BTreeMap::<u32, u32>::new();
    while sim.world().time() < 90.0 {
        sim.begin_step(DT, &physics)?;
        physics.move_bodies(&mut sim)?;
        for event in sim.finish_step(&physics)?.events {
            match event.kind {
                EventKind::Hit { target, damage, .. } => {
                    println!(
                        "{:4.1} s  {} hits {target} for {damage:.0}",
                        event.t, event.actor
                    );
                    *hits.entry(event.actor.number()).or_default() += 1;
                }
                EventKind::Died => {
                    let (body, _) = physics.bodies.remove(&event.actor).ok_or("it died twice")?;
                    physics.world.remove_body(body);
                }
                _ => {}
            }
        }
    }

    let questions = physics.questions.into_inner();
    println!("rapier answered {questions} rays, sweeps and overlaps");
    assert!(questions > 0);
    assert_eq!(
        hits.len(),
        5,
        "the hero and all four guardians land hits: {hits:?}"
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
