//! When the world loads, steps and draws.
//!
//! Signals and new scenes run scripts, which may call the world. So the functions that lead to
//! those take `this`, and bind it only in between.

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Os};
use godot::prelude::*;
use skirmish::{ActorId, Event, Migration, Settings};
use skirmish_replay::{Message, Overlays};

use super::SkirmishWorld;
use crate::dynamic::{is_present, subtree};
use crate::files::Sources;
use crate::overlays::Drawing;
use crate::report::{self, Cause};
use crate::runtime::{self, Options, Runtime};
use crate::session::Emission;
use crate::threads::Threads;

/// After the scripts, which have 0 unless they ask for more.
const PHYSICS_PRIORITY: i32 = 100;

const SECONDS_BETWEEN_FILE_CHECKS: f32 = 0.5;

/// The least that a simulation can step by, in seconds.
const SHORTEST_STEP: f32 = 1e-4;

#[godot_api]
impl INode3D for SkirmishWorld {
    fn ready(&mut self) {
        if self.base().get_physics_process_priority() == 0 {
            self.base_mut()
                .set_physics_process_priority(PHYSICS_PRIORITY);
        }
        self.watch_tree();
        // By then the scene's scripts have built what they build, and CSG has its meshes.
        self.run_deferred_gd(Self::load);
    }

    fn exit_tree(&mut self) {
        self.stop_debugger();
    }

    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, dt: f32) {
        if this.bind_mut().have_files_changed(dt) {
            Self::load(this.clone());
        }
        if !is_present(&this) {
            return;
        }
        let events = this.bind_mut().tick(dt);
        if let Some(events) = events {
            Self::embody(&mut this, runtime::summoned(&events));
            let signals = this.bind_mut().running().map(|it| it.signals(&events));
            signals.into_iter().flatten().for_each(Emission::emit);
        }
    }

    fn process(&mut self, _dt: f32) {
        if self.moves_in_frames() {
            let within_tick = Engine::singleton().get_physics_interpolation_fraction() as f32;
            let fraction = self.fraction_of_step(within_tick);
            if let Some(runtime) = &mut self.runtime {
                runtime.show(fraction);
            }
        }
    }
}

impl SkirmishWorld {
    fn watch_tree(&mut self) {
        let (this, mut tree) = (self.to_gd(), self.base().get_tree());
        let changes = self.changes.clone();
        let added = this.linked_callable("node_added", move |arguments| {
            changes
                .borrow_mut()
                .added
                .extend(arguments[0].try_to().ok());
        });
        let changes = self.changes.clone();
        let removed = this.linked_callable("node_removed", move |arguments| {
            changes
                .borrow_mut()
                .removed
                .extend(arguments[0].object_id());
        });
        let world = this.clone();
        let tick =
            this.linked_callable("physics_frame", move |_| Self::obey_debugger(world.clone()));
        tree.connect("physics_frame", &tick);
        // Deferred, since new CSG gets its mesh in a deferred call too.
        tree.connect_flags("node_added", &added, ConnectFlags::DEFERRED);
        tree.connect("node_removed", &removed);
    }

    fn options(&self) -> Options {
        Options {
            bake_from: self.bake_from,
            collision_mask: self.collision_mask,
            physics_rays: self.physics_rays,
            threads: match self.use_threads {
                true => Threads::Workers,
                false => Threads::Main,
            },
        }
    }

    fn have_files_changed(&mut self, dt: f32) -> bool {
        self.seconds_since_file_check += dt;
        if self.seconds_since_file_check < SECONDS_BETWEEN_FILE_CHECKS {
            return false;
        }
        self.seconds_since_file_check = 0.0;
        self.hot_reload
            && Os::singleton().is_debug_build()
            && self.sources.as_ref().is_some_and(Sources::have_changed)
    }

    /// Starts the world, or reloads the data files of one that runs.
    pub(super) fn load(mut this: Gd<Self>) {
        if is_present(&this) {
            let signal = this.bind_mut().try_load();
            if let Err(cause) = &signal {
                this.bind_mut().debugger.show([Message::error(cause)]);
            }
            if let Some(signal) = report::unless_refused(&this, signal) {
                signal.emit();
            }
        }
    }

    fn try_load(&mut self) -> Result<Emission, Cause> {
        if self.definitions.is_empty() {
            return Err("give it a data file in `definitions`".into());
        }
        let (sources, loaded) = Sources::load(&self.definitions.to_string());
        self.sources = Some(sources);
        let (definitions, this, options) = (loaded?, self.to_gd(), self.options());
        for warning in definitions.warnings() {
            report::warning(&this, warning);
        }
        if let Some(runtime) = &mut self.runtime {
            let migration = runtime.reload(&definitions, options.threads)?;
            (self.debugger).show(migration.losses.iter().map(Message::warning));
            let losses = losses(&migration);
            return Ok(Emission::new(
                this.instance_id(),
                "reloaded",
                vslice![losses],
            ));
        }
        let settings = Settings::seeded(self.seed.cast_unsigned());
        let mut runtime = Runtime::new(this.clone().upcast(), &definitions, settings)?;
        self.changes.take();
        let root = self
            .base()
            .get_tree()
            .get_root()
            .ok_or("it is not in a tree")?;
        runtime.add(&subtree(&root.upcast()));
        runtime.update_level(options);
        self.runtime = Some(runtime);
        Ok(Emission::new(this.instance_id(), "started", &[]))
    }

    fn take_changes(&mut self) {
        let changes = self.changes.take();
        if let Some(runtime) = &mut self.runtime {
            runtime.add(&changes.added);
            changes
                .removed
                .into_iter()
                .for_each(|node| runtime.note_removal(node));
        }
    }

    /// Takes one physics tick, and returns the events if a step was due.
    fn tick(&mut self, dt: f32) -> Option<Vec<Event>> {
        self.take_changes();
        let (options, ticks_per_step) = (self.options(), self.ticks_per_step.max(1));
        let (this, runtime) = (self.to_gd(), self.runtime.as_mut()?);
        // `Engine.time_scale` stops the game with ticks of no length.
        let seconds = Some(dt * ticks_per_step as f32).filter(|it| *it >= SHORTEST_STEP)?;
        let mut events = None;
        self.ticks = self.ticks % ticks_per_step + 1;
        if self.ticks == 1 {
            let stepped = runtime.step(seconds, options).map(|it| events = Some(it));
            self.step_errors.check(&this, stepped);
            self.draw();
            self.record(events.as_deref().unwrap_or_default());
        }
        let fraction = self.fraction_of_step(1.0);
        let shown =
            (!self.moves_in_frames()).then_some(if self.interpolate { fraction } else { 1.0 });
        let runtime = self.runtime.as_mut()?;
        runtime.steer(fraction, dt);
        if let Some(fraction) = shown {
            runtime.show(fraction);
        }
        events
    }

    /// With Godot's physics interpolation, bodies must move in ticks, and it does the rest.
    fn moves_in_frames(&self) -> bool {
        self.interpolate && !self.base().get_tree().is_physics_interpolation_enabled()
    }

    fn fraction_of_step(&self, within_tick: f32) -> f32 {
        (self.ticks.saturating_sub(1) as f32 + within_tick) / self.ticks_per_step.max(1) as f32
    }

    fn draw(&mut self) {
        if self.drawing.is_none() && (self.show_navmesh || self.overlays != 0) {
            self.drawing = Some(Drawing::new(&mut self.to_gd().upcast()));
        }
        if let (Some(drawing), Some(runtime)) = (&mut self.drawing, &self.runtime) {
            let overlays = Overlays::from_bits_truncate(self.overlays);
            drawing.draw(
                &mut runtime.session.borrow_mut().sim,
                self.show_navmesh,
                overlays,
            );
        }
    }

    /// Gives each actor a new instance of its archetype's scene, as a child of the world.
    fn embody(this: &mut Gd<Self>, actors: Vec<ActorId>) {
        for id in actors {
            let scene = this.bind().instantiate(id);
            if let Ok(scene) = &scene {
                this.add_child_ex(scene).force_readable_name(true).done();
            }
            if let Some(runtime) = &mut this.bind_mut().runtime {
                runtime.embody(id, scene);
            }
        }
    }

    fn instantiate(&self, id: ActorId) -> Result<Gd<Node>, Cause> {
        let name = self.ask(|it| Ok(it.sim.actor(id).map(|it| it.archetype_name().to_owned())));
        let name = name.unwrap_or_default();
        let scene = self
            .scenes
            .get(&name)
            .flatten()
            .and_then(|it| it.instantiate());
        Ok(scene
            .ok_or_else(|| format!("a `{name}` is removed, as `scenes` has no scene for it"))?)
    }

    pub(super) fn try_restore(mut this: Gd<Self>, save: &VarDictionary) -> Result<(), Cause> {
        let mut signals = Vec::new();
        let (migration, bare) = {
            let mut world = this.bind_mut();
            world.take_changes();
            world.ticks = 0;
            let options = world.options();
            world.running()?.restore(save, options, &mut signals)?
        };
        for loss in &migration.losses {
            report::warning(&this, loss);
        }
        Self::embody(&mut this, bare);
        signals.into_iter().for_each(Emission::emit);
        Ok(())
    }
}

fn losses(migration: &Migration) -> PackedStringArray {
    let texts = migration.losses.iter().map(ToString::to_string);
    texts.map(|text| GString::from(&text)).collect()
}
