//! A scenario under way, and what an edit or a drag does to it.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use skirmish::load::Files;
use skirmish::motion_warp::Pose;
use skirmish::navmesh::Reach;
use skirmish::scenario::{Run, Scenario};
use skirmish::{Ground, Loss};
use skirmish_replay::Drag;

use crate::scenario::{self, ScenarioFlags};

pub struct Fight<'a> {
    name: &'a Path,
    flags: &'a ScenarioFlags,
    /// As the files last were with no mistake.
    scenario: Scenario,
    ground: Ground,
    pub run: Run,
}

pub enum Reloaded {
    /// The fight goes on.
    Patched(Vec<Loss>),
    /// The level or the cast has changed.
    Restarted,
}

impl<'a> Fight<'a> {
    pub fn start(name: &'a Path, flags: &'a ScenarioFlags, files: &dyn Files) -> Result<Self> {
        let mut scenario = scenario::load(name, files)?;
        let ready_made = flags.apply(&mut scenario)?;
        let ground = flags.bake(name, &scenario, ready_made)?;
        Ok(Self {
            run: flags.place(name, &scenario, &ground)?,
            name,
            flags,
            scenario,
            ground,
        })
    }

    pub fn restart(&mut self) -> Result<()> {
        self.run = self.flags.place(self.name, &self.scenario, &self.ground)?;
        Ok(())
    }

    /// Reads the files again. On an error, nothing has changed.
    pub fn reload(&mut self, files: &dyn Files) -> Result<Reloaded> {
        let (name, flags) = (self.name, self.flags);
        let mut scenario = scenario::load(name, files)?;
        let ready_made = flags.apply(&mut scenario)?;
        let goes_on = scenario.starts_like(&self.scenario);
        let [new, old] = [&scenario, &self.scenario].map(Scenario::definitions);
        if goes_on && new.meshes().eq(old.meshes()) {
            let migration = self.run.sim.reload(scenario.definitions());
            let losses = migration.into_diagnostic()?.losses;
            self.scenario = scenario;
            return Ok(Reloaded::Patched(losses));
        }
        let ground = flags.bake(name, &scenario, ready_made)?;
        let mut run = flags.place(name, &scenario, &ground)?;
        let mut reloaded = Reloaded::Restarted;
        if goes_on {
            let save = self.run.sim.save().into_diagnostic()?;
            let migration = run.sim.restore_migrating(&save).into_diagnostic()?;
            reloaded = Reloaded::Patched(migration.losses);
        }
        (self.scenario, self.ground, self.run) = (scenario, ground, run);
        Ok(reloaded)
    }

    /// What loads, but is probably not meant.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let misplaced = self.scenario.misplaced(&self.ground).into_iter();
        let misplaced = misplaced.map(|mistake| mistake.to_string());
        misplaced.chain(self.scenario.definitions().warnings())
    }

    /// Puts a living actor on its navmesh, as near as can be to the pointer.
    pub fn drag(&mut self, drag: Drag) -> Option<()> {
        let mut actors = self.run.sim.world().actors();
        let actor = actors.find(|actor| actor.id().number() == drag.actor && actor.is_alive())?;
        let spot = (actor.mesh()).nearest(drag.to, Reach::ANYWHERE, actor.filter(None))?;
        let (id, pose) = (actor.id(), Pose::new(spot.position, actor.pose().yaw));
        drop(actors);
        self.run.sim.teleport(id, pose).ok()
    }
}
