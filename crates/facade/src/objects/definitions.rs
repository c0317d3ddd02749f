//! Kinds of smart object, as they are written and as they are checked.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::animation::Montage;
use crate::base::{ActorId, Fault, Table, find_tag, fingerprint};
use crate::gas_lite::{Library, Requirement, Tag};
use crate::smart_objects::{ObjectDefinition, Pose, SlotDefinition};

/// What an actor does once it has taken its place at a slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SlotBehavior {
    /// Stays for this many seconds.
    Wait(f32),
    /// Plays this montage once.
    Montage(String),
    /// Activates one of its abilities that has this tag, and waits for the end.
    Ability(String),
    /// Runs this tree once, on its own blackboard.
    Tree(String),
}

impl Default for SlotBehavior {
    fn default() -> Self {
        Self::Wait(3.0)
    }
}

/// Who may use a slot. The default admits everyone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlotUsers {
    /// The actor must be of one of these archetypes or extend one, unless there are none.
    pub archetypes: Vec<String>,
    /// It must have all of these tags.
    pub all: Vec<String>,
    /// It must have none of these tags.
    pub none: Vec<String>,
}

/// One place at an object, for one actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlotDef {
    /// The user's feet in the object's space, where X is right and -Z is ahead. It may be off the
    /// navmesh, as a seat is. Default (0, 0, 0).
    pub position: Vec3,
    /// How far the user faces to the left of the object. Default 0.
    pub yaw_degrees: f32,
    /// Where the user walks to first, and leaves by. By default the ground nearest to `position`.
    pub entrance: Option<Vec3>,
    /// What it offers, besides the object's tags.
    pub tags: Vec<String>,
    /// Replaces the object's.
    pub users: Option<SlotUsers>,
    /// Replaces the object's.
    pub behavior: Option<SlotBehavior>,
}

/// A kind of smart object, such as a bench, an anvil or a turret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "SmartObjectDefinition")]
pub struct ObjectDef {
    /// The gameplay tags of what its slots offer.
    pub tags: Vec<String>,
    /// Who may use them. Default: everyone.
    pub users: SlotUsers,
    /// How they are used. Default `Wait(3)`.
    pub behavior: SlotBehavior,
    /// By default one, at the object's own pose.
    pub slots: Vec<SlotDef>,
}

#[derive(Clone, Debug)]
pub(crate) struct SlotKind {
    /// With their ancestors.
    pub tags: Vec<Tag>,
    pub users: Requirement,
    pub archetypes: Vec<u32>,
    pub behavior: SlotBehavior,
}

impl SlotKind {
    pub fn offers(&self, tags: &[Tag]) -> bool {
        tags.iter().all(|tag| self.tags.contains(tag))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ObjectKind {
    /// Each slot's behavior is the index of this kind.
    pub definition: ObjectDefinition<u32>,
    pub slots: Vec<SlotKind>,
    /// The most metres between a slot and its entrance.
    pub entrance_reach: f32,
    pub fingerprint: u64,
}

/// What an object's definition may name.
pub(crate) struct ObjectNames<'a> {
    pub library: &'a Library<ActorId>,
    pub montages: &'a Table<Montage>,
    pub trees: &'a Table<crate::blackboard::Schema>,
    pub archetypes: &'a Table<()>,
}

impl ObjectNames<'_> {
    pub fn check(&self, index: u32, def: &ObjectDef) -> Result<ObjectKind, Fault> {
        let only = [SlotDef::default()];
        let slots = if def.slots.is_empty() {
            &only[..]
        } else {
            &def.slots
        };
        let places = slots.iter().map(|slot| {
            let pose = Pose::from_yaw_degrees(slot.position, slot.yaw_degrees);
            let mut place = SlotDefinition::new(index).pose(pose);
            place.entrance = slot.entrance;
            place
        });
        let ways_in = (slots.iter()).filter_map(|it| Some(it.entrance?.distance(it.position)));
        let kinds = slots.iter().map(|slot| self.check_slot(def, slot));
        Ok(ObjectKind {
            definition: ObjectDefinition::new(places).map_err(Fault::new)?,
            slots: kinds.collect::<Result<_, _>>()?,
            entrance_reach: ways_in.fold(0.0, f32::max),
            fingerprint: fingerprint(def),
        })
    }

    fn check_slot(&self, object: &ObjectDef, slot: &SlotDef) -> Result<SlotKind, Fault> {
        let behavior = slot.behavior.as_ref().unwrap_or(&object.behavior);
        match behavior {
            SlotBehavior::Wait(_) => {}
            SlotBehavior::Montage(name) => _ = self.montages.resolve(name)?,
            SlotBehavior::Ability(tag) => _ = find_tag(self.library, tag)?,
            SlotBehavior::Tree(name) => _ = self.trees.resolve(name)?,
        }
        let users = slot.users.as_ref().unwrap_or(&object.users);
        let archetypes = users.archetypes.iter();
        let archetypes = archetypes.map(|name| self.archetypes.resolve(name));
        let own = [self.tags(&object.tags)?, self.tags(&slot.tags)?].concat();
        let lineages = own.iter().map(|tag| self.library.tags().lineage(*tag));
        Ok(SlotKind {
            tags: lineages.flatten().collect(),
            users: Requirement {
                all: self.tags(&users.all)?,
                none: self.tags(&users.none)?,
            },
            archetypes: archetypes.collect::<Result<_, _>>()?,
            behavior: behavior.clone(),
        })
    }

    fn tags(&self, names: &[String]) -> Result<Vec<Tag>, Fault> {
        let tags = names.iter().map(|name| find_tag(self.library, name));
        tags.collect()
    }
}
