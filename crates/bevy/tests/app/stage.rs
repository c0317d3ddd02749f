//! An app with its assets in memory, which takes one step in each update.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use skirmish::scenario::builtin_files;
use skirmish::{ActorId, Channels, Move, Probe, Sim};
use skirmish_bevy::prelude::*;
use skirmish_bevy::{Problem, Reloaded, Status};

pub const HERTZ: f32 = 30.0;

pub const CAST: &str = r#"(
    include: ["actors/hero.ron", "actors/guardian.ron", "extras.ron"],
    meshes: {"Level": (agent_radius: 0.675, agent_height: 1.95, cell_size: 0.33)},
)"#;

pub const EXTRAS: &str = r#"(
    areas: ["Mud"],
    archetypes: {
        "Player": (team: 0, body: External, sets: ["Hero"]),
        "Walker": (speed: 2),
        "Controlled": (speed: 2, body: Steered),
    },
)"#;

type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

struct Watcher;

impl AssetWatcher for Watcher {}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

pub struct Stage {
    app: App,
    files: Dir,
    notify: Arc<OnceLock<Notify>>,
}

impl Stage {
    /// With the built-in files and `extras.ron`, but no plugin yet.
    pub fn bare() -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        for (path, bytes) in builtin_files().iter() {
            files.insert_asset(path, bytes.to_vec());
        }
        files.insert_asset_text(Path::new("cast.ron"), CAST);
        files.insert_asset_text(Path::new("extras.ron"), EXTRAS);
        let notify = Arc::new(OnceLock::<Notify>::new());
        let (root, slot) = (files.clone(), notify.clone());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        let source = source.with_watcher(move |sender| {
            slot.get_or_init(|| Box::new(move |event| sender.try_send(event).unwrap()));
            Some(Box::new(Watcher))
        });
        let assets = AssetPlugin {
            watch_for_changes_override: Some(true),
            ..default()
        };
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, TransformPlugin, assets))
            .insert_resource(Time::<Fixed>::from_hz(HERTZ.into()))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        Self { app, files, notify }
    }

    pub fn loading(self, path: &'static str) -> Self {
        self.with(SkirmishPlugin::new(path))
    }

    pub fn with(mut self, plugin: SkirmishPlugin) -> Self {
        self.add_plugins(plugin);
        self.listen::<ActorMessage>()
            .listen::<Hit>()
            .listen::<Died>();
        self.listen::<Problem>().listen::<Reloaded>();
        self
    }

    pub fn without_level() -> Self {
        Self::bare().loading("cast.ron")
    }

    /// Running, on a floor 24 m across.
    pub fn new() -> Self {
        let mut stage = Self::without_level();
        stage.spawn(floor());
        stage.start();
        stage
    }

    pub fn listen<M: Message + Clone>(&mut self) -> &mut Self {
        let keep = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(reader.read().cloned());
        };
        self.insert_resource(Heard::<M>(Vec::new()))
            .add_systems(Update, keep);
        self
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        &self.world().resource::<Heard<M>>().0
    }

    /// Updates until `is_done`. Assets load on other threads, so the limit is generous.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..5000 {
            self.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened; problems: {:?}", self.heard::<Problem>());
    }

    #[track_caller]
    pub fn start(&mut self) {
        self.until(|stage| stage.skirmish().status() == Status::Running);
    }

    pub fn play(&mut self, seconds: f32) {
        (0..(seconds * HERTZ).round() as u32).for_each(|_| self.update());
    }

    /// Updates until no tile waits, and returns how many steps that took.
    pub fn rebuild(&mut self) -> u64 {
        let start = self.sim().world().tick();
        self.until(|stage| stage.sim().world().meshes()[0].pending_tiles() == 0);
        self.sim().world().tick() - start
    }

    /// One update that lasts this many steps.
    pub fn frame(&mut self, steps: f32) {
        let time = Duration::from_secs_f32(steps / HERTZ);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(time));
        self.update();
    }

    /// Makes a new file, as an editor would.
    pub fn create(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
        self.notify.get().unwrap()(AssetSourceEvent::AddedAsset(path.into()));
    }

    /// Saves a file, as an editor would.
    pub fn save(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
        self.notify.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn actor(&mut self, archetype: &str, x: f32, z: f32) -> Entity {
        self.spawn((Actor::new(archetype), Transform::from_xyz(x, 0.0, z)))
    }

    pub fn skirmish(&self) -> &Skirmish {
        self.world().resource()
    }

    pub fn sim(&self) -> &Sim {
        self.skirmish().sim().unwrap()
    }

    pub fn sim_mut(&mut self) -> &mut Sim {
        let skirmish = self.world_mut().resource_mut::<Skirmish>();
        skirmish.into_inner().sim_mut().unwrap()
    }

    pub fn state(&self, entity: Entity) -> Option<ActorState> {
        self.world().get(entity).copied()
    }

    pub fn id(&self, entity: Entity) -> ActorId {
        self.state(entity).unwrap().id
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        let global = self.world().get::<GlobalTransform>(entity);
        global.unwrap().translation()
    }

    pub fn send(&mut self, entity: Entity, x: f32, z: f32) {
        self.update();
        let (id, goal) = (self.id(entity), Vec3::new(x, 0.0, z).to_skirmish());
        self.sim_mut().order_move(id, Move::to(goal)).unwrap();
    }

    pub fn feet(&self, entity: Entity) -> Vec3 {
        self.skirmish().actor(entity).unwrap().position().to_bevy()
    }

    /// Whether anything blocks sight at eye height within 2 m of a spot, along X.
    pub fn blocks_sight(&self, x: f32, z: f32) -> bool {
        let [from, to] = [x - 2.0, x + 2.0].map(|x| Vec3::new(x, 1.5, z).to_skirmish());
        let geometry = self.sim().world().geometry();
        geometry.is_blocked(from, to, Probe::new(Channels::SIGHT, &[]))
    }

    /// The height of the navmesh at a spot, if it is there.
    pub fn ground(&self, x: f32, z: f32) -> Option<f32> {
        self.sim().world().meshes()[0].height_at(Vec3::new(x, 0.0, z).to_skirmish(), 1.5)
    }
}

impl Deref for Stage {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.app
    }
}

pub fn floor() -> (LevelGeometry, Transform) {
    let slab = LevelGeometry::cuboid(Vec3::new(24.0, 1.0, 24.0));
    (slab, Transform::from_xyz(0.0, -0.5, 0.0))
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(
        found.distance(expected) <= within,
        "{found} is not within {within} of {expected}"
    );
}
