//! A world that is running: its simulation, and what ties that to the scene.

mod agents;
mod binding;
mod character;
mod events;
mod fixtures;
mod objects;
mod saves;
mod tasks;

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use skirmish::{ActorId, Catalog, Definitions, Event, EventKind, Ground, Migration, Settings};

use self::agents::Agents;
use self::fixtures::Fixtures;
use self::objects::Objects;
use self::tasks::Tasks;
use crate::dynamic::{Dynamic, is_present, subtree};
use crate::level::{BakeFrom, Level};
use crate::nodes::SkirmishAgent;
use crate::physics::Physics;
use crate::report::{self, Cause};
use crate::session::{Emission, Session, Shared, Sim};
use crate::threads::Threads;

/// The world's properties, as they are for this step.
#[derive(Clone, Copy)]
pub struct Options {
    pub bake_from: BakeFrom,
    pub collision_mask: u32,
    pub physics_rays: bool,
    pub threads: Threads,
}

pub struct Runtime {
    pub session: Shared,
    world: Gd<Node3D>,
    level: Level,
    agents: Agents,
    fixtures: Fixtures,
    objects: Objects,
    tasks: Tasks,
    has_warned_of_no_level: bool,
}

fn empty_sim(definitions: &Definitions<Physics>, settings: Settings) -> Result<Sim, Cause> {
    Ok(Sim::new(
        definitions,
        &Ground::empty(definitions)?,
        settings,
    )?)
}

impl Runtime {
    pub fn new(
        world: Gd<Node3D>,
        definitions: &Definitions<Physics>,
        settings: Settings,
    ) -> Result<Self, Cause> {
        let session = Session {
            sim: empty_sim(definitions, settings)?,
            nodes: Default::default(),
        };
        Ok(Self {
            session: Rc::new(RefCell::new(session)),
            world,
            level: Level::default(),
            agents: Agents::default(),
            fixtures: Fixtures::default(),
            objects: Objects::default(),
            tasks: Tasks::default(),
            has_warned_of_no_level: false,
        })
    }

    /// Takes in those of these nodes that are in the same `World3D` as the world.
    pub fn add(&mut self, nodes: &[Gd<Node>]) {
        let space_of = |node: &Node| {
            let viewport = node.get_viewport();
            viewport.map(|it| it.invoke::<Variant>("find_world_3d", &[]))
        };
        let space = space_of(&self.world);
        let nodes = nodes
            .iter()
            .filter(|it| is_present(it) && space_of(it) == space);
        let mut scenery = Vec::new();
        for node in nodes {
            if let Ok(agent) = node.clone().try_cast::<SkirmishAgent>() {
                // Its body may have been part of the level until now.
                scenery.extend(agent.get_parent().iter().flat_map(subtree));
                self.agents.add(agent);
            } else if let Ok(object) = node.clone().try_cast() {
                self.objects.add(object);
            } else {
                self.fixtures.add(node);
                scenery.push(node.clone());
            }
        }
        for node in &scenery {
            self.level.add(node, &self.agents.bodies);
        }
    }

    pub fn note_removal(&mut self, node: InstanceId) {
        self.level.check(node);
    }

    pub fn has_level(&self) -> bool {
        self.session.borrow().sim.pieces().next().is_some()
    }

    /// Brings the level, the fixtures and the objects up to date.
    pub fn update_level(&mut self, options: Options) {
        let sim = &mut self.session.borrow_mut().sim;
        let is_new = (self.level).update(sim, options.bake_from, options.collision_mask);
        self.fixtures.update(sim);
        self.objects.update(sim);
        // With no old ground to walk on meanwhile, spreading the bake over steps gains nothing.
        if is_new {
            options.threads.run(|| sim.finish_changes());
            report::unless_refused(&self.world, sim.check_pieces().map_err(Cause::from));
        }
    }

    /// Takes in the scene, and steps. Agents wait to spawn while there is no level.
    pub fn step(&mut self, dt: f32, options: Options) -> Result<Vec<Event>, Cause> {
        self.update_level(options);
        self.agents.remove_gone(&self.session);
        if self.has_level() {
            self.agents.spawn_waiting(&self.session);
        } else if !self.has_warned_of_no_level && self.agents.is_anyone_waiting() {
            self.has_warned_of_no_level = true;
            let advice = "agents wait for a level, but `bake_from` and `collision_mask` find none";
            report::warning(&self.world, advice);
        }
        let sim = &mut self.session.borrow_mut().sim;
        for binding in &mut self.agents.bindings {
            let outcome = binding.read(sim, dt);
            binding.errors.check(&binding.agent, outcome);
        }
        let (physics, threads) = if options.physics_rays {
            let queries = self.agents.queries();
            (
                queries.physics(&self.world, options.collision_mask),
                Threads::Main,
            )
        } else {
            (Physics::default(), options.threads)
        };
        let report = threads.run(|| sim.step(dt, &physics))?;
        for binding in &mut self.agents.bindings {
            binding.note_step(sim);
        }
        Ok(report.events)
    }

    /// The signals of a step. The summoned must have their nodes by now.
    pub fn signals(&mut self, events: &[Event]) -> Vec<Emission> {
        let (session, mut signals) = (self.session.borrow(), Vec::new());
        for event in events {
            let placed = (&self.fixtures, &self.objects);
            events::to_signals(event, &session.nodes, placed, &mut signals);
        }
        self.fixtures.show_doors(&session.sim, &mut signals);
        self.tasks.update(&self.session, &mut signals);
        signals
    }

    /// Moves the `Steered` bodies for a physics tick that ends at `fraction` of the step.
    pub fn steer(&mut self, fraction: f32, dt: f32) {
        let sim = &self.session.borrow().sim;
        for binding in &mut self.agents.bindings {
            binding.steer(sim, fraction, dt);
        }
    }

    /// Shows the `Simulated` bodies at `fraction` of the step.
    pub fn show(&mut self, fraction: f32) {
        for binding in &mut self.agents.bindings {
            binding.show(fraction);
        }
    }

    /// Gives an actor the agent in `scene`, which is in the tree. Without one, it is removed.
    pub fn embody(&mut self, id: ActorId, scene: Result<Gd<Node>, Cause>) {
        let adopted = scene.and_then(|scene| {
            let agent = subtree(&scene)
                .into_iter()
                .find_map(|it| it.try_cast().ok());
            let agent = agent.ok_or_else(|| format!("{scene} has no SkirmishAgent"))?;
            let first = self.agents.bindings.len();
            self.agents.adopt(&self.session, agent, id)?.made = Some(scene);
            self.agents.give_waiting_orders(first);
            Ok(())
        });
        if report::unless_refused(&self.world, adopted).is_none() {
            self.session.borrow_mut().sim.despawn(id);
        }
    }

    /// On an error the simulation is left as it was.
    pub fn reload(
        &mut self,
        definitions: &Definitions<Physics>,
        threads: Threads,
    ) -> Result<Migration, Cause> {
        let sim = &mut self.session.borrow_mut().sim;
        let bakes = |catalog: &Catalog| -> Vec<_> { catalog.meshes().map(|it| *it.1).collect() };
        let migration = if bakes(sim.definitions()) == bakes(definitions) {
            sim.reload(definitions)?
        } else {
            let mut baked = empty_sim(definitions, sim.settings().clone())?;
            for (key, piece) in sim.pieces() {
                baked.set_piece(key, piece.clone())?;
            }
            threads.run(|| baked.finish_changes());
            let migration = baked.restore_migrating(&sim.save()?)?;
            *sim = baked;
            migration
        };
        self.fixtures.match_restored(sim);
        self.level.check_all();
        self.agents.retry_refused();
        Ok(migration)
    }
}

/// The actors that a step has added by itself.
pub fn summoned(events: &[Event]) -> Vec<ActorId> {
    let targets = events.iter().filter_map(|event| match event.kind {
        EventKind::Summoned { target, .. } => Some(target),
        _ => None,
    });
    targets.collect()
}
