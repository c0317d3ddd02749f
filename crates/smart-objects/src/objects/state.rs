//! The saved form. Its types are a file format: to change one, add a version and keep these.

use std::collections::BTreeMap;

use super::store::{Entry, Holder, Object, SmartObjects};
use crate::claim::Claim;
use crate::cover::{Body, Cover, CoverHeight, Peeks};
use crate::definition::{ObjectDefinition, SlotDefinition};
use crate::error::RestoreError;
use crate::id::ObjectId;
use crate::pose::Pose;
use crate::tag::{Tag, TagFilter};

/// The latest version of [`SmartObjectsState`].
pub const STATE_VERSION: u32 = 1;

/// All of a [`SmartObjects`], as a plain value. A definition that objects share is stored once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SmartObjectsState<Id, B> {
    version: u32,
    definitions: Vec<Vec<SavedSlot<B>>>,
    /// Each with its generation.
    entries: Vec<(u32, Option<SavedObject<Id>>)>,
    vacant: Vec<u32>,
    next_serial: u64,
}

/// The position, then the facing.
type SavedPose = [[f32; 3]; 2];

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedSlot<B> {
    behavior: B,
    pose: SavedPose,
    entrance: Option<[f32; 3]>,
    tags: Vec<u32>,
    /// All, any and none.
    users: [Vec<u32>; 3],
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedObject<Id> {
    definition: u32,
    pose: SavedPose,
    enabled: bool,
    cover: Option<SavedCover>,
    /// For each slot: the user, the claim's serial number, and whether it is occupied.
    holders: Vec<Option<(Id, u64, bool)>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedCover {
    high: bool,
    /// Over, left and right.
    peeks: [bool; 3],
    /// The radius, the height and the crouched height.
    body: [f32; 3],
}

fn save_pose(pose: Pose) -> SavedPose {
    [pose.position.into(), pose.facing.into()]
}

fn restore_pose([position, facing]: SavedPose) -> Pose {
    Pose::new(position.into(), facing.into())
}

fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    holds.then_some(()).ok_or(RestoreError::Damaged(what))
}

impl<B: Clone> SavedSlot<B> {
    fn of(slot: &SlotDefinition<B>) -> Self {
        let numbers = |tags: &Vec<Tag>| tags.iter().map(|tag| tag.0).collect();
        Self {
            behavior: slot.behavior.clone(),
            pose: save_pose(slot.pose),
            entrance: slot.entrance.map(Into::into),
            tags: numbers(&slot.tags),
            users: [&slot.users.all, &slot.users.any, &slot.users.none].map(numbers),
        }
    }

    fn restore(self) -> SlotDefinition<B> {
        let tags = |numbers: Vec<u32>| numbers.into_iter().map(Tag).collect();
        let [all, any, none] = self.users.map(tags);
        SlotDefinition {
            behavior: self.behavior,
            pose: restore_pose(self.pose),
            entrance: self.entrance.map(Into::into),
            tags: tags(self.tags),
            users: TagFilter { all, any, none },
        }
    }
}

impl SavedCover {
    fn of(
        Cover {
            height,
            peeks,
            body,
            ..
        }: Cover,
    ) -> Self {
        Self {
            high: height == CoverHeight::High,
            peeks: [peeks.over, peeks.left, peeks.right],
            body: [body.radius, body.height, body.crouched_height],
        }
    }

    fn restore(self, pose: Pose) -> Cover {
        let ([over, left, right], [radius, height, crouched_height]) = (self.peeks, self.body);
        Cover {
            pose,
            height: if self.high {
                CoverHeight::High
            } else {
                CoverHeight::Low
            },
            peeks: Peeks { over, left, right },
            body: Body {
                radius,
                height,
                crouched_height,
            },
        }
    }
}

impl<Id: Copy> SavedObject<Id> {
    fn of<B>(object: &Object<Id, B>, definition: u32) -> Self {
        let save = |holder: Holder<Id>| (holder.user, holder.serial, holder.occupies);
        Self {
            definition,
            pose: save_pose(object.pose),
            enabled: object.enabled,
            cover: object.cover.map(SavedCover::of),
            holders: object
                .holders
                .iter()
                .map(|holder| holder.map(save))
                .collect(),
        }
    }

    fn restore<B>(
        self,
        definitions: &[ObjectDefinition<B>],
    ) -> Result<Object<Id, B>, RestoreError> {
        let definition = (definitions.get(self.definition as usize))
            .filter(|definition| definition.slots().len() == self.holders.len())
            .ok_or(RestoreError::Damaged("list of definitions"))?;
        let pose = restore_pose(self.pose);
        pose.validate()?;
        let cover = self.cover.map(|cover| cover.restore(pose));
        cover.iter().try_for_each(Cover::validate)?;
        let restore = |(user, serial, occupies)| Holder {
            user,
            serial,
            occupies,
        };
        Ok(Object {
            definition: definition.clone(),
            pose,
            enabled: self.enabled,
            cover,
            holders: self
                .holders
                .iter()
                .map(|holder| holder.map(restore))
                .collect(),
        })
    }
}

impl<Id: Copy + Ord, B: Clone> SmartObjects<Id, B> {
    /// Everything that can change a later answer, down to the ids that will be handed out.
    pub fn save(&self) -> SmartObjectsState<Id, B> {
        let (mut definitions, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut save = |object: &Object<Id, B>| {
            let slots = object.definition.slots();
            let number = numbers.entry(slots.as_ptr()).or_insert_with(|| {
                definitions.push(slots.iter().map(SavedSlot::of).collect());
                definitions.len() as u32 - 1
            });
            SavedObject::of(object, *number)
        };
        let entries = self.entries.iter();
        SmartObjectsState {
            version: STATE_VERSION,
            entries: entries
                .map(|entry| (entry.generation, entry.object.as_ref().map(&mut save)))
                .collect(),
            definitions,
            vacant: self.vacant.clone(),
            next_serial: self.next_serial,
        }
    }

    /// The world that was saved. Ids and claims from before the save hold in it.
    ///
    /// # Errors
    /// If the state is damaged, or from a later release.
    pub fn restore(state: SmartObjectsState<Id, B>) -> Result<Self, RestoreError> {
        if state.version != STATE_VERSION {
            return Err(RestoreError::Version(state.version));
        }
        let definitions = (state.definitions.into_iter())
            .map(|slots| ObjectDefinition::new(slots.into_iter().map(SavedSlot::restore)))
            .collect::<Result<Vec<_>, _>>()?;
        let mut is_empty: Vec<_> = state
            .entries
            .iter()
            .map(|entry| entry.1.is_none())
            .collect();
        for &index in &state.vacant {
            // Taking it catches an entry that is listed twice.
            let is_empty = is_empty.get_mut(index as usize).is_some_and(std::mem::take);
            require(is_empty, "list of vacant ids")?;
        }
        let mut world = Self {
            vacant: state.vacant,
            next_serial: state.next_serial,
            ..Self::new()
        };
        for ((generation, saved), index) in state.entries.into_iter().zip(0..) {
            world.entries.push(Entry {
                generation,
                object: None,
            });
            if let Some(saved) = saved {
                world
                    .restore_object(ObjectId { index, generation }, saved.restore(&definitions)?)?;
            }
        }
        for claims in world.claims.values_mut() {
            claims.sort_by_key(|claim| claim.serial);
        }
        Ok(world)
    }

    fn restore_object(&mut self, id: ObjectId, object: Object<Id, B>) -> Result<(), RestoreError> {
        for (holder, index) in object.holders.iter().zip(0..) {
            if let Some(Holder { user, serial, .. }) = *holder {
                require(
                    object.enabled && serial < self.next_serial,
                    "list of claims",
                )?;
                let slot = id.slot(index);
                self.claims
                    .entry(user)
                    .or_default()
                    .push(Claim { slot, serial });
            }
        }
        self.put(id, object);
        Ok(())
    }
}
