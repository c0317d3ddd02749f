//! A scenario under way.

use glam::Vec3;

use super::placing::{self, Spiral};
use super::plan::{AnyFixture, Plan, Scheduled};
use crate::base::{ActorId, EventKind, fingerprint};
use crate::brain::{Definitions, Game};
use crate::motion_warp::Pose;
use crate::sim::{Phase, Report, Sim, SimError, Spawn};
use crate::terrain::Ground;

/// A simulation, and what its scenario does to it as time passes.
///
/// All its state is in the simulation, so to resume a saved run, start the same scenario and
/// [restore](Sim::restore) that.
pub struct Run<G: Game = ()> {
    /// The simulation.
    pub sim: Sim<G>,
    fixtures: Vec<Scheduled>,
    /// The box in which the fallen are replaced, if they are.
    reinforcements: Option<(Vec3, Vec3)>,
}

impl<G: Game> Run<G> {
    pub(super) fn start(
        definitions: &Definitions<G>,
        plan: &Plan,
        ground: &Ground,
    ) -> Result<Self, SimError> {
        let mut sim = Sim::new(definitions, ground, plan.settings.clone())?;
        for scheduled in plan
            .fixtures
            .iter()
            .filter(|scheduled| scheduled.from == 0.0)
        {
            add(&mut sim, &scheduled.fixture)?;
        }
        for (platform, _) in &plan.platforms {
            sim.add_platform(platform.clone())?;
        }
        sim.finish_changes();
        for offset in plan.offsets() {
            for (name, pose) in &plan.objects {
                sim.add_object(name, Pose::new(pose.position + offset, pose.yaw))?;
            }
        }
        cast(&mut sim, plan)?;
        Ok(Self {
            reinforcements: ground
                .meshes()
                .first()
                .and_then(|mesh| mesh.bounds())
                .filter(|_| plan.replace_fallen),
            fixtures: plan.fixtures.clone(),
            sim,
        })
    }

    /// Takes a [step](Sim::step), then adds and removes the fixtures that are due and replaces the
    /// fallen.
    ///
    /// # Errors
    /// As [`Sim::step`], or if the level refuses a fixture.
    pub fn step(&mut self, dt: f32, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        self.step_with(dt, view, &mut |_| {})
    }

    /// As [`step`](Self::step), and calls `ended` as each phase of the simulation's step ends.
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_with(
        &mut self,
        dt: f32,
        view: &G::View<'_>,
        ended: &mut dyn FnMut(Phase),
    ) -> Result<Report<G>, SimError> {
        let report = self.sim.step_with(dt, view, ended)?;
        self.follow_up(report)
    }

    /// The rest of a [`step`](Self::step), for a game that has called [`Sim::begin_step`].
    ///
    /// # Errors
    /// As [`Sim::finish_step`], or if the level refuses a fixture.
    pub fn finish_step(&mut self, view: &G::View<'_>) -> Result<Report<G>, SimError> {
        let report = self.sim.finish_step(view)?;
        self.follow_up(report)
    }

    /// Does what the scenario has due after the step of this report.
    fn follow_up(&mut self, report: Report<G>) -> Result<Report<G>, SimError> {
        let now = self.sim.world().time();
        let before = now - f64::from(self.sim.world().stores.clock.dt);
        let has_come = |time: f64| before < time && time <= now;
        for Scheduled {
            fixture,
            from,
            until,
            ..
        } in &self.fixtures
        {
            if has_come(*from) {
                add(&mut self.sim, fixture)?;
            }
            if has_come(*until) {
                remove(&mut self.sim, fixture);
            }
        }
        if let Some(bounds) = self.reinforcements {
            for event in report
                .events
                .iter()
                .filter(|event| event.kind == EventKind::Died)
            {
                self.replace(event.actor, bounds)?;
            }
        }
        Ok(report)
    }

    fn replace(&mut self, id: ActorId, bounds: (Vec3, Vec3)) -> Result<(), SimError> {
        let Some(fallen) = self.sim.actor(id) else {
            return Ok(());
        };
        let (archetype, key) = (
            fallen.archetype_name(),
            fingerprint(&(self.sim.settings().seed, id)),
        );
        let spot = placing::anywhere(self.sim.world(), archetype, bounds, fallen.position(), key);
        let spawn = Spawn::new(archetype, spot.unwrap_or(fallen.position()))
            .team(fallen.team())
            .patrol(fallen.patrol());
        self.sim.despawn(id);
        self.sim.spawn(spawn).map(drop)
    }
}

/// A run whose scenario does nothing.
impl<G: Game> From<Sim<G>> for Run<G> {
    fn from(sim: Sim<G>) -> Self {
        Self {
            sim,
            fixtures: Vec::new(),
            reinforcements: None,
        }
    }
}

impl<G: Game> Clone for Run<G> {
    fn clone(&self) -> Self {
        Self {
            sim: self.sim.clone(),
            fixtures: self.fixtures.clone(),
            reinforcements: self.reinforcements,
        }
    }
}

fn add<G: Game>(sim: &mut Sim<G>, fixture: &AnyFixture) -> Result<(), SimError> {
    match fixture {
        AnyFixture::Terrain(fixture) => sim.add_fixture(fixture.clone()).map(drop),
        AnyFixture::Sensory(fixture) => fixture.add_to(sim),
    }
}

fn remove<G: Game>(sim: &mut Sim<G>, fixture: &AnyFixture) {
    match fixture {
        AnyFixture::Terrain(fixture) => {
            let id = (sim.world().fixtures())
                .find_map(|(id, held)| held.is_same_as(fixture).then_some(id));
            id.map(|id| sim.remove_fixture(id));
        }
        AnyFixture::Sensory(fixture) => fixture.remove_from(sim),
    }
}

/// Puts the heroes and then the enemies on the level.
fn cast<G: Game>(sim: &mut Sim<G>, plan: &Plan) -> Result<(), SimError> {
    let model = |index: usize| plan.enemies[index % plan.enemies.len()].clone();
    if plan.is_swapped {
        let mut spiral = Spiral::new(
            sim.world(),
            placing::open_ground(sim.world(), plan.heroes.iter().chain(&plan.enemies))
                .unwrap_or_default(),
        );
        let mut everyone = plan
            .heroes
            .iter()
            .cloned()
            .chain((0..plan.enemy_count).map(model));
        return everyone.try_for_each(|spawn| spiral.place(sim, spawn));
    }
    for hero in &plan.heroes {
        sim.spawn(hero.clone())?;
    }
    if let Some(field) = plan.field_to_fill() {
        let posts = (0..plan.enemy_count).map(|index| field.post(index));
        // Squads take the list in turn, unless there are too few for all of it to be used.
        let has_squads = (posts.clone()).any(|(_, square)| square + 1 >= plan.enemies.len());
        for (index, (position, square)) in posts.enumerate() {
            let mut spawn = model(if has_squads { square } else { index });
            spawn.pose.position = position;
            sim.spawn(spawn)?;
        }
        return Ok(());
    }
    let offsets = plan.offsets();
    if offsets.len() > 1 {
        for index in 0..plan.enemy_count {
            let (mut spawn, offset) = (model(index), offsets[index / plan.enemies.len()]);
            spawn.pose.position += offset;
            spawn.patrol.iter_mut().for_each(|point| *point += offset);
            sim.spawn(spawn)?;
        }
        return Ok(());
    }
    let mut spirals: Vec<_> = plan
        .enemies
        .iter()
        .map(|model| Spiral::new(sim.world(), model.pose.position))
        .collect();
    for index in 0..plan.enemy_count {
        if index < plan.enemies.len() {
            sim.spawn(model(index))?;
        } else {
            spirals[index % plan.enemies.len()].place(sim, model(index))?;
        }
    }
    Ok(())
}
