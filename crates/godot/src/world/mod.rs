//! `SkirmishWorld`: its properties, and what scripts may call.

mod debugger;
mod lifecycle;

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use skirmish::navmesh::{Filter, Reach};
use skirmish::perception::Noise;

use self::debugger::Debugger;
use crate::convert::{to_vec3, to_vector};
use crate::dynamic::subtree;
use crate::files::Sources;
use crate::level::BakeFrom;
use crate::overlays::Drawing;
use crate::report::{self, Cause, ReportOnce};
use crate::runtime::Runtime;
use crate::session::Session;
use crate::values;

/// Runs the enemy AI of a scene. Add one, and give it a data file.
///
/// It bakes navmeshes from all that is in its `World3D`, and takes in every agent, obstacle, link,
/// door and smart object there, wherever they are in the tree. It steps late in each physics tick,
/// after the scripts that move the player.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SkirmishWorld {
    /// The data file with the archetypes, trees and abilities. Its `scenario` is ignored.
    #[export(file = "*.ron")]
    definitions: GString,
    /// In a debug build, takes up each change to the data files while the game runs.
    #[export]
    #[init(val = true)]
    hot_reload: bool,
    /// A scene for each archetype that is summoned, or that a save has and the tree lacks. The keys
    /// are the archetypes' names, and each `PackedScene` has a `SkirmishAgent`.
    #[export]
    scenes: Dictionary<GString, Option<Gd<PackedScene>>>,
    /// Where every random stream starts. It is read when the world starts.
    #[export]
    seed: i64,

    /// What the navmeshes are baked from: static collision, visible meshes, or both. `Automatic`
    /// takes the collision, or the meshes of a level that has none.
    #[export_group(name = "Level")]
    #[export]
    bake_from: BakeFrom,
    /// The physics layers that count as the level.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,
    /// Asks Godot's physics for rays, in place of the baked triangles, so that moving bodies block
    /// sight and shots too. The step then runs on the main thread alone.
    #[export]
    physics_rays: bool,

    /// How many physics ticks a step lasts. With 2, the AI costs half as much.
    #[export_group(name = "Step")]
    #[export(range = (1.0, 10.0))]
    #[init(val = 1)]
    ticks_per_step: u32,
    /// Moves `Simulated` bodies in every frame, between their last two steps.
    #[export]
    #[init(val = true)]
    interpolate: bool,
    /// Spreads steps and bakes over all cores. The result is the same.
    #[export]
    #[init(val = true)]
    use_threads: bool,

    /// Draws the navmeshes, links and obstacles in the running game.
    #[export_group(name = "Debug")]
    #[export]
    show_navmesh: bool,
    /// What is drawn of each agent in the running game.
    #[export(flags = (
        Sight = 1, Memories = 2, Paths = 4, Avoidance = 8, Queries = 16, Claims = 32, Warps = 64,
        Weapons = 128
    ))]
    overlays: u32,
    /// In a debug build, serves the debugger's page to this computer, and prints its address. The
    /// page can pause and step the scene tree.
    #[export]
    live_debugger: bool,

    runtime: Option<Runtime>,
    /// `None` until the first load.
    sources: Option<Sources>,
    changes: Rc<RefCell<TreeChanges>>,
    drawing: Option<Drawing>,
    debugger: Debugger,
    /// The physics ticks since the last step began, counting its own.
    ticks: u32,
    seconds_since_file_check: f32,
    step_errors: ReportOnce,
    base: Base<Node3D>,
}

/// What the tree has reported since the last step.
#[derive(Default)]
struct TreeChanges {
    added: Vec<Gd<Node>>,
    removed: Vec<InstanceId>,
}

#[godot_api]
impl SkirmishWorld {
    /// The data files have loaded, and what there is of the level is baked.
    #[signal]
    fn started();
    /// Changed data files have taken effect. `losses` lists the state that had to be dropped.
    #[signal]
    fn reloaded(losses: PackedStringArray);

    /// Whether it has started. If it has not, the log says why.
    #[func]
    fn is_running(&self) -> bool {
        self.runtime.is_some()
    }

    /// The address of the `live_debugger`, or an empty string. It holds the page's token.
    #[func]
    fn get_debugger_url(&self) -> GString {
        self.debugger.live.as_ref().map_or("", |it| it.url()).into()
    }

    /// Reads the data files again. If they have a mistake, it is logged and the old ones stay.
    #[func(gd_self)]
    fn reload(this: Gd<Self>) {
        Self::load(this);
    }

    /// Reads a node and all below it again, after a change to a mesh, a shape, CSG, a grid map's
    /// cells, a group or metadata. Nodes that come, go or move need no call.
    #[func]
    fn refresh_level(&self, node: Gd<Node>) {
        // After any CSG that waits to be rebuilt.
        let changes = self.changes.clone();
        let refresh = Callable::from_fn("refresh_level", move |_| {
            if node.is_instance_valid() {
                changes.borrow_mut().added.extend(subtree(&node));
            }
        });
        refresh.call_deferred(&[]);
    }

    /// Sets a declared condition for every agent that has no value of its own.
    #[func]
    fn set_condition(&self, condition: String, value: bool) {
        let any = VarDictionary::new();
        self.ask(|session| values::set_condition(session, None, &condition, &any, value));
    }

    /// Makes a noise that nobody made. `loudness` multiplies the range of each listener.
    #[func]
    fn make_noise(&self, position: Vector3, #[opt(default = 1.0)] loudness: f64) {
        let noise = Noise::at(to_vec3(position)).loudness(loudness as f32);
        self.ask(|session| Ok(session.sim.make_noise(noise)?));
    }

    /// The nearest point of the first navmesh within `reach` metres, as a `Vector3`, or `null`.
    #[func]
    fn find_ground(&self, position: Vector3, #[opt(default = 2.0)] reach: f64) -> Variant {
        self.ask(|session| {
            let reach = Reach::new(reach as f32, reach as f32);
            let mesh = session.sim.world().meshes().first();
            let found = mesh.and_then(|it| it.nearest(to_vec3(position), reach, &Filter::new()));
            Ok(found.map_or(Variant::nil(), |it| to_vector(it.position).to_variant()))
        })
    }

    /// The position of each projectile in flight, by the number that `fired` gave it.
    #[func]
    fn get_projectiles(&self) -> VarDictionary {
        self.ask(|session| {
            let mut positions = VarDictionary::new();
            for projectile in session.sim.world().projectiles() {
                positions.set(projectile.number, to_vector(projectile.position));
            }
            Ok(positions)
        })
    }

    /// The state of every agent, door and task, for `FileAccess.store_var`.
    #[func]
    fn save(&mut self) -> VarDictionary {
        let saved = self.running().and_then(Runtime::save);
        report::unless_refused(&self.to_gd(), saved).unwrap_or_default()
    }

    /// Goes back to a `save`, and returns whether it could. Agents are found by their paths, and
    /// their bodies are moved. Running tasks are aborted, and the saved ones start again.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, save: VarDictionary) -> bool {
        let restored = Self::try_restore(this.clone(), &save);
        report::unless_refused(&this, restored).is_some()
    }
}

const NOT_STARTED: &str = "it has not started; wait for `started`";

impl SkirmishWorld {
    fn running(&mut self) -> Result<&mut Runtime, Cause> {
        Ok(self.runtime.as_mut().ok_or(NOT_STARTED)?)
    }

    /// The default after an error, which is logged.
    fn ask<R: Default>(&self, ask: impl FnOnce(&mut Session) -> Result<R, Cause>) -> R {
        let runtime = self.runtime.as_ref().ok_or(NOT_STARTED.into());
        let answer = runtime.and_then(|it| ask(&mut it.session.borrow_mut()));
        report::unless_refused(&self.to_gd(), answer).unwrap_or_default()
    }
}
