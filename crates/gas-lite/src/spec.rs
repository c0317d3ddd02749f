//! Specs: effects that are ready to apply.

use crate::{AbilityId, Attribute, EffectId, Reading, Tag, TagSet};
use glam::Vec3;
use smallvec::SmallVec;

/// The two values of an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Value {
    pub base: f32,
    pub current: f32,
}

impl Value {
    pub fn read(self, reading: Reading) -> f32 {
        match reading {
            Reading::Current => self.current,
            Reading::Base => self.base,
            Reading::Bonus => self.current - self.base,
        }
    }
}

/// All of an actor's attributes, by index.
pub(crate) type Values = SmallVec<[Value; 8]>;

/// An effect with its level, context and numbers. It can be kept and applied later, even after
/// its source is gone.
///
/// It holds indices of one library. [`Library::save_spec`](crate::Library::save_spec) gives a form
/// that outlives a change of library.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "GameplayEffectSpec")]
pub struct Spec<Id> {
    /// The effect.
    pub effect: EffectId,
    /// The level at which curves are read.
    pub level: f32,
    /// The thing that carried it, such as a weapon or projectile.
    pub source_object: Option<Id>,
    /// The ability that made it.
    pub ability: Option<AbilityId>,
    /// Where it hits, for cues and events.
    pub location: Option<Vec3>,
    pub(crate) source: Option<Id>,
    pub(crate) numbers: SmallVec<[(Tag, f32); 2]>,
    pub(crate) source_tags: TagSet,
    /// Empty if there is no source, or the effect never reads it.
    pub(crate) source_values: Values,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) actors_added: ActorsAdded,
}

/// How many actors the system had added when a spec was made, which shows whether its source's id
/// has been reused since. It is not saved, so it plays no part in equality.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ActorsAdded(pub Option<u64>);

impl PartialEq for ActorsAdded {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<Id: Copy> Spec<Id> {
    /// A spec with no source, such as a trap's. Use [`System::spec`](crate::System::spec) to give
    /// it one.
    pub fn new(effect: EffectId, level: f32) -> Self {
        Self {
            effect,
            level,
            source_object: None,
            ability: None,
            location: None,
            source: None,
            numbers: SmallVec::new(),
            source_tags: TagSet::default(),
            source_values: Values::new(),
            actors_added: ActorsAdded::default(),
        }
    }

    /// The instigator.
    pub fn source(&self) -> Option<Id> {
        self.source
    }

    /// The instigator's tags when the spec was made.
    pub fn source_tags(&self) -> &TagSet {
        &self.source_tags
    }

    /// Puts a set-by-caller number under a tag.
    pub fn set(&mut self, tag: Tag, number: f32) {
        self.numbers.retain(|entry| entry.0 != tag);
        self.numbers.push((tag, number));
    }

    /// [`set`](Self::set), for chaining.
    pub fn with(mut self, tag: Tag, number: f32) -> Self {
        self.set(tag, number);
        self
    }

    /// The set-by-caller number under a tag.
    pub fn number(&self, tag: Tag) -> Option<f32> {
        self.numbers
            .iter()
            .find(|entry| entry.0 == tag)
            .map(|entry| entry.1)
    }

    pub(crate) fn captured(&self, attribute: Attribute) -> Option<Value> {
        self.source_values.get(attribute.index()).copied()
    }
}
