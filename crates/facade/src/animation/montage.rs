//! Montages as a fight uses them: with sounds, weapons and projectiles on their timelines.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Sound;
use crate::base::{ActorId, Fault, Table, find_tag, fingerprint};
use crate::combat::{Blast, BlastDef, Gun, ProjectileDef, Weapon, WeaponDef};
use crate::gas_lite::{Library, Summon, Tag};
use crate::import::{Cause, ImportError, Rig, RootSettings};
use crate::motion_warp::{self, MontageError, RootKey};

/// A montage's timeline.
pub type MontageDef = motion_warp::MontageDef<Notify, Window>;

/// What happens at one moment of a montage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(
    clippy::large_enum_variant,
    reason = "a tick never copies a definition"
)]
pub enum Notify {
    /// Asks for the sound of this name.
    Sound(String),
    /// Sends the cue with this tag.
    Cue(String),
    /// Sends the actor the gameplay event with this tag, for its abilities to act on.
    Event(String),
    /// Launches a projectile.
    Projectile(ProjectileDef),
    /// Hits an area.
    Area(BlastDef),
    /// Only tells the game, by this name.
    Named(String),
    /// Adds actors to the actor's team.
    Summon(Summon),
}

/// What holds for a span of a montage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Window {
    /// A weapon is live.
    Weapon(WeaponDef),
    /// Only tells the game when it opens and closes, by this name.
    Named(String),
}

/// The glTF clip that gives a montage its length, its bones and, unless `root` keys are typed in
/// the montage, its root motion.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Clip {
    /// The name of the rig that has it.
    pub rig: String,
    /// Its name in that rig.
    pub name: String,
    /// Which part of its motion moves the actor.
    #[serde(default)]
    pub root: RootSettings,
}

impl Clip {
    /// The clip `name` of the rig `rig`.
    pub fn new(rig: impl Into<String>, name: impl Into<String>, root: RootSettings) -> Self {
        let (rig, name) = (rig.into(), name.into());
        Self { rig, name, root }
    }
}

/// A [`Notify`] with its names resolved.
#[derive(Clone, Debug)]
pub(crate) enum NotifyAction {
    Sound(u32),
    Cue(Tag),
    Event(Tag),
    Projectile(Box<Gun>),
    Area(Box<Blast>),
    Summon(Summon),
    Named(Arc<str>),
}

/// A [`Window`] with its names resolved.
#[derive(Clone, Debug)]
pub(crate) enum WindowAction {
    Weapon(Weapon),
    Named(Arc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Montage {
    pub timeline: motion_warp::Montage<Notify, Window>,
    /// In the order of the timeline's notifies.
    pub notifies: Vec<NotifyAction>,
    /// In the order of the timeline's windows.
    pub windows: Vec<WindowAction>,
    /// What players know it by. It comes from the name, so it outlasts a change of definitions.
    pub key: u64,
    pub fingerprint: u64,
}

impl Montage {
    pub fn weapon(&self, window: u32) -> Option<&Weapon> {
        match &self.windows[window as usize] {
            WindowAction::Weapon(weapon) => Some(weapon),
            WindowAction::Named(_) => None,
        }
    }

    /// How far `now` is, from 0 to 1, through the wind-up of the next weapon, projectile or blast.
    pub fn wind_up(&self, now: f32) -> Option<f32> {
        /// A step that ends just as a window opens has yet to sweep the weapon. In clip seconds.
        const SLACK: f32 = 1e-4;
        let timeline = self.timeline.definition();
        let swings = timeline.windows.iter();
        let swings = swings.filter(|window| matches!(window.payload, Window::Weapon(_)));
        let launches = (timeline.notifies.iter())
            .filter(|notify| matches!(notify.payload, Notify::Projectile(_) | Notify::Area(_)));
        let times = (swings.map(|window| window.start)).chain(launches.map(|notify| notify.time));
        let coming = times.filter(|time| *time > 0.0 && *time + SLACK > now);
        Some((now / coming.min_by(f32::total_cmp)?).min(1.0))
    }
}

#[derive(Clone)]
pub(crate) struct AnimationDefs {
    pub montages: Table<Montage>,
    pub sounds: Table<Sound>,
    /// For each montage that the ability library names, its index in `montages`.
    pub ability_montages: Vec<u32>,
}

/// What a montage may name.
pub(crate) struct MontageNames<'a> {
    pub library: &'a Library<ActorId>,
    pub sounds: &'a Table<Sound>,
    pub rigs: &'a Table<Arc<Rig>>,
    pub archetypes: &'a Table<()>,
}

impl MontageNames<'_> {
    pub fn check(
        &self,
        name: &str,
        def: &MontageDef,
        clip: Option<&Clip>,
    ) -> Result<Montage, Fault> {
        let mut def = def.clone();
        if let Some(clip) = clip {
            let track = self
                .rigs
                .named(&clip.rig)?
                .root_track(&clip.name, &clip.root);
            let track = track.map_err(import_fault)?;
            def.length = track.last().map_or(0.0, |key| key.time);
            // Any root keys hold the actor to them, so a clip that plays in place gives none.
            let moves = track
                .iter()
                .any(|key| key.position != Vec3::ZERO || key.yaw != 0.0);
            if moves && def.root.is_empty() {
                let keys = track.into_iter().map(|key| {
                    RootKey::new(key.time, key.position).yaw_degrees(key.yaw.to_degrees())
                });
                def.root = keys.collect();
            }
        }
        let notifies = def
            .notifies
            .iter()
            .map(|notify| self.notify(&notify.payload));
        let notifies = notifies.collect::<Result<_, _>>()?;
        let windows = def
            .windows
            .iter()
            .map(|window| self.window(&window.payload, clip));
        let windows: Vec<_> = windows.collect::<Result<_, _>>()?;
        let grips = windows.iter().map(|window| match window {
            WindowAction::Weapon(weapon) => weapon.grip.as_ref(),
            WindowAction::Named(_) => None,
        });
        Ok(Montage {
            key: fingerprint(&name),
            fingerprint: fingerprint(&(&def, grips.collect::<Vec<_>>())),
            timeline: motion_warp::Montage::new(def).map_err(timeline_fault)?,
            notifies,
            windows,
        })
    }

    fn notify(&self, notify: &Notify) -> Result<NotifyAction, Fault> {
        Ok(match notify {
            Notify::Sound(name) => NotifyAction::Sound(self.sounds.resolve(name)?),
            Notify::Cue(tag) => NotifyAction::Cue(find_tag(self.library, tag)?),
            Notify::Event(tag) => NotifyAction::Event(find_tag(self.library, tag)?),
            Notify::Projectile(def) => {
                NotifyAction::Projectile(Box::new(Gun::new(def, self.library)?))
            }
            Notify::Area(def) => NotifyAction::Area(Box::new(Blast::new(def, self.library)?)),
            Notify::Summon(def) => {
                self.archetypes.resolve(&def.archetype)?;
                NotifyAction::Summon(def.clone())
            }
            Notify::Named(name) => NotifyAction::Named(name.as_str().into()),
        })
    }

    fn window(&self, window: &Window, clip: Option<&Clip>) -> Result<WindowAction, Fault> {
        let bone_track = |bone: &str| {
            let no_clip = || Fault::about(bone, "a bone needs the montage to name its `clip`");
            let clip = clip.ok_or_else(no_clip)?;
            let track = self
                .rigs
                .named(&clip.rig)?
                .bone_track(&clip.name, bone, &clip.root);
            track.map_err(import_fault)
        };
        Ok(match window {
            Window::Weapon(def) => WindowAction::Weapon(Weapon::new(def, bone_track)?),
            Window::Named(name) => WindowAction::Named(name.as_str().into()),
        })
    }
}

fn import_fault(error: ImportError) -> Fault {
    match &error.cause {
        Cause::UnknownClip { name, valid } => Fault::unknown("clip", name, valid),
        Cause::UnknownBone { name, valid } => Fault::unknown("bone", name, valid),
        _ => Fault::about("clip", error),
    }
}

fn timeline_fault(error: MontageError) -> Fault {
    match &error {
        MontageError::UnknownSection { name, known } => Fault::unknown("section", name, known),
        MontageError::DuplicateSection { name } => Fault::about(name, &error),
        MontageError::OutOfRange { field, .. } | MontageError::EmptyWindow { field, .. } => {
            Fault::about(field.split('[').next().unwrap_or(field), &error)
        }
        _ => Fault::new(error),
    }
}
