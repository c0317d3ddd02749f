//! The light and the camouflage on each actor, which come from volumes or from the game.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::base::{Actor, ActorId, Actors, Fault};
use crate::crowd::MAX_COORDINATE;
use crate::navmesh::Shape;
use crate::perception::Perception;
use crate::terrain::Prism;

/// Feet are tested this many metres up, so that a volume may stand exactly on the ground.
const ANKLE_HEIGHT: f32 = 0.1;

/// A part of the level that changes how fast those in it are noticed: a shadow, a searchlight or
/// tall grass. It matters to listeners whose sight has `awareness`.
///
/// An actor is in it if its feet or its middle are. Where several overlap, the latest that gives a
/// value wins, so a lamp can stand in a dark yard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "shadow", alias = "concealment", alias = "hiding_spot")]
pub struct VisibilityVolume {
    /// Where it is.
    pub shape: Shape,
    /// Multiplies the rate at which awareness fills: 0 in the dark, and 1 as usual.
    pub light: Option<f32>,
    /// The fraction of that rate, 0 to 1, that it takes away.
    pub camouflage: Option<f32>,
    /// Counts only for those who crouch. Default false.
    #[serde(default)]
    pub crouched_only: bool,
}

impl VisibilityVolume {
    /// A volume that sets the light.
    pub fn light(shape: Shape, light: f32) -> Self {
        Self {
            shape,
            light: Some(light),
            camouflage: None,
            crouched_only: false,
        }
    }

    /// A volume that gives camouflage.
    pub fn camouflage(shape: Shape, camouflage: f32) -> Self {
        Self {
            shape,
            light: None,
            camouflage: Some(camouflage),
            crouched_only: false,
        }
    }

    /// The same volume, for those who crouch alone.
    #[must_use]
    pub fn crouched_only(mut self) -> Self {
        self.crouched_only = true;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        if self.light.or(self.camouflage).is_none() {
            return Err(Fault::new("it needs a `light` or a `camouflage`"));
        }
        self.appearance().check()?;
        let prism = Prism::of(&self.shape);
        let is_near = |value: f32| value.abs() <= MAX_COORDINATE;
        let sides = prism.sides().map(|(from, to)| to - from);
        let turns = sides.clone().zip(sides.cycle().skip(1));
        let turns = turns.map(|(side, next)| side.perp_dot(next));
        let is_convex = turns.clone().any(|it| it > 0.0) != turns.clone().any(|it| it < 0.0);
        let numbers = prism.outline.iter().flat_map(Vec2::to_array);
        if numbers.chain([prism.bottom, prism.top]).all(is_near)
            && is_convex
            && prism.bottom < prism.top
        {
            return Ok(());
        }
        let cause = "its `shape` must be convex, have a size and lie within 1,000 km";
        Err(Fault::about("shape", cause))
    }

    fn appearance(&self) -> Appearance {
        let (light, camouflage) = (self.light, self.camouflage);
        Appearance { light, camouflage }
    }
}

/// One visibility volume of a [`Sim`](crate::Sim). It goes stale when the volume is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VisibilityVolumeId(u64);

impl VisibilityVolumeId {
    /// The id as one integer, for code that stores it without knowing its type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) was called on.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Appearance {
    pub light: Option<f32>,
    pub camouflage: Option<f32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Visibility {
    /// Oldest first.
    pub(super) volumes: Vec<(VisibilityVolumeId, VisibilityVolume)>,
    pub(super) issued: u64,
    /// What the game has set, which wins over any volume.
    pub(super) set_by_game: BTreeMap<ActorId, Appearance>,
    /// Perception's copy may be out of date, even if there are no volumes.
    pub(super) has_changed: bool,
}

impl Appearance {
    fn check(self) -> Result<(), Fault> {
        let (light, camouflage) = (self.light.unwrap_or(1.0), self.camouflage.unwrap_or(0.0));
        Fault::unless_non_negative("light", light)?;
        let is_fraction = (0.0..=1.0).contains(&camouflage);
        Fault::unless("camouflage", camouflage, is_fraction, "from 0 to 1").map(drop)
    }

    fn or(self, other: Self) -> Self {
        Self {
            light: self.light.or(other.light),
            camouflage: self.camouflage.or(other.camouflage),
        }
    }
}

/// A volume, made ready to test many actors against.
struct Prepared<'a> {
    volume: &'a VisibilityVolume,
    prism: Prism,
    low: Vec2,
    high: Vec2,
}

impl<'a> Prepared<'a> {
    fn new(volume: &'a VisibilityVolume) -> Self {
        let prism = Prism::of(&volume.shape);
        Self {
            low: prism.outline.iter().copied().fold(Vec2::MAX, Vec2::min),
            high: prism.outline.iter().copied().fold(Vec2::MIN, Vec2::max),
            volume,
            prism,
        }
    }

    fn affects(&self, actor: &Actor) -> bool {
        let feet = actor.pose.position + Vec3::Y * ANKLE_HEIGHT;
        (feet.xz().cmpge(self.low) & feet.xz().cmple(self.high)).all()
            && (actor.is_crouched || !self.volume.crouched_only)
            && (self.prism.contains(feet) || self.prism.contains(actor.middle()))
    }
}

impl Visibility {
    pub fn volumes(&self) -> impl Iterator<Item = (VisibilityVolumeId, &VisibilityVolume)> {
        self.volumes.iter().map(|(id, volume)| (*id, volume))
    }

    pub fn add(&mut self, volume: VisibilityVolume) -> Result<VisibilityVolumeId, Fault> {
        volume.check()?;
        let id = VisibilityVolumeId(self.issued);
        self.issued = id.0.wrapping_add(1);
        self.volumes.push((id, volume));
        Ok(id)
    }

    pub fn remove(&mut self, id: VisibilityVolumeId) -> Option<VisibilityVolume> {
        let index = self.volumes.iter().position(|(held, _)| *held == id)?;
        self.has_changed = true;
        Some(self.volumes.remove(index).1)
    }

    /// Changes what the game has set on an actor.
    pub fn edit(&mut self, id: ActorId, edit: impl FnOnce(&mut Appearance)) -> Result<(), Fault> {
        let mut appearance = self.set_by_game.get(&id).copied().unwrap_or_default();
        edit(&mut appearance);
        appearance.check()?;
        self.set_by_game.insert(id, appearance);
        self.has_changed = true;
        Ok(())
    }

    pub fn remove_actor(&mut self, id: ActorId) {
        self.set_by_game.remove(&id);
    }

    /// Gives perception every actor's light and camouflage.
    pub fn update(&mut self, actors: &Actors, perception: &mut Perception<ActorId>) {
        if !std::mem::take(&mut self.has_changed) && self.volumes.is_empty() {
            return;
        }
        let latest_first = self.volumes.iter().rev();
        let volumes: Vec<_> = latest_first.map(|(_, it)| Prepared::new(it)).collect();
        for (id, actor) in actors.iter() {
            let own = self.set_by_game.get(&id).copied().unwrap_or_default();
            let around = volumes.iter().filter(|it| it.affects(actor));
            let appearance = around.fold(own, |sum, it| sum.or(it.volume.appearance()));
            // The numbers were checked as they came in.
            let _ = perception.set_light(id, appearance.light.unwrap_or(1.0));
            let _ = perception.set_camouflage(id, appearance.camouflage.unwrap_or(0.0));
        }
    }
}
