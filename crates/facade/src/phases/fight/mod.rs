//! Phase 6: what montages passed on their way, weapon sweeps, projectiles and timed effects.

mod projectiles;
mod strikes;
mod weapons;

use super::stage::{Showing, Stage};
use crate::defs::{Catalog, Moment};
use crate::gas_lite::{self, Cue, CuePhase, MontageOutcome};
use crate::geometry::{ActorId, Geometry};
use crate::motion_warp::{EventKind as Passed, Play};
use crate::perception::Perception;
use crate::state::{Asker, Bodies, EventKind, OpenWindow, Performance, Projectiles, Stores};

pub(crate) struct Fight<'a> {
    stage: Stage<'a>,
    geometry: &'a dyn Geometry,
    bodies: &'a Bodies,
    perception: &'a Perception<ActorId>,
    projectiles: &'a mut Projectiles,
    /// Reused for the actors near a weapon or a blast.
    nearby: Vec<ActorId>,
}

impl<'a> Fight<'a> {
    pub fn new(
        catalog: &'a Catalog,
        stores: &'a mut Stores,
        lent: Option<&'a dyn Geometry>,
    ) -> Self {
        Self {
            stage: Stage {
                catalog,
                actors: &mut stores.actors,
                abilities: &mut stores.abilities,
                journal: &mut stores.journal,
            },
            geometry: lent.unwrap_or(stores.terrain.colliders()),
            bodies: &stores.bodies,
            perception: &stores.perception,
            projectiles: &mut stores.projectiles,
            nearby: Vec::new(),
        }
    }

    /// `performers` are the actors whose montages passed something in this step, in order.
    pub fn run(&mut self, dt: f32, performers: &[ActorId]) {
        // Each call can only be refused for an endless chain, which the outputs report.
        let _ = self.stage.abilities.update(dt);
        self.fly_projectiles(dt);
        for &id in performers {
            let mut next = 0;
            while let Some(performance) = self.performance(id) {
                let Some(passed) = performance.passed.get(next) else {
                    performance.passed.clear();
                    break;
                };
                let (kind, showing) = (passed.kind, Showing::of(performance));
                self.act_on(id, kind, showing);
                next += 1;
            }
        }
    }

    fn performance(&mut self, id: ActorId) -> Option<&mut Performance> {
        self.stage.actors.get_mut(id)?.performance.as_mut()
    }

    fn act_on(&mut self, id: ActorId, passed: Passed, showing: Showing) {
        match passed {
            Passed::Notify(index) => {
                let montage = &self.stage.catalog.montages[showing.montage];
                self.notify(id, &montage.moments[index], showing.level);
            }
            Passed::Begin(index) | Passed::End(index) => {
                let (index, open) = (index as u32, matches!(passed, Passed::Begin(_)));
                if !open {
                    self.warn_of_missing_grip(id, index);
                }
                if let Some(performance) = self.performance(id) {
                    performance.open.retain(|window| window.index != index);
                    performance
                        .open
                        .extend(open.then(|| OpenWindow::new(index)));
                }
                self.stage.announce_window(id, showing.montage, index, open);
            }
            Passed::Tick { window, from, to } => self.sweep_weapon(id, window as u32, from, to),
            Passed::BlendOut => {
                if let Asker::Ability(play) = showing.asker {
                    self.stage
                        .abilities
                        .report_montage(id, play, MontageOutcome::BlendOut);
                }
            }
            Passed::Completed if showing.looping => {
                // Ending the performance would tell the asker, who must hear nothing.
                if let Some(actor) = self.stage.actors.get_mut(id) {
                    actor.performance = None;
                }
                self.stage.play(id, showing, Play::default());
            }
            Passed::Completed => self.stage.end(id, MontageOutcome::Completed),
            _ => {}
        }
    }

    fn notify(&mut self, id: ActorId, moment: &Moment, level: f32) {
        match moment {
            Moment::Sound(sound) => self.stage.sound(id, *sound),
            Moment::Cue(tag) => self
                .stage
                .abilities
                .send_cue(id, Cue::new(*tag, CuePhase::Executed)),
            Moment::Event(tag) => self.send(id, gas_lite::Event::new(*tag).by(id)),
            Moment::Projectile(def, recipe) => {
                if let Some(spec) = self.make_spec(id, recipe, level) {
                    self.launch(id, def, spec);
                }
            }
            Moment::Area(def, recipe) => {
                if let Some(spec) = self.make_spec(id, recipe, level) {
                    self.blast(id, def, spec);
                }
            }
            Moment::Named(name) => {
                let name = name.clone();
                self.stage.journal.record(id, EventKind::Notify { name });
            }
        }
    }
}
