//! One sense's record of one source.

use glam::Vec3;

/// A way of perceiving. The order breaks ties between equally fresh stimuli.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Sense {
    /// A cone and a ray.
    Sight,
    /// Reported noises.
    Hearing,
    /// Being hurt.
    Damage,
    /// Being bumped into.
    Touch,
    /// Being told by a teammate.
    Team,
    /// A requested guess at where an actor will be.
    Prediction,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct SenseSet: u8 {
        const SIGHT = 1;
        const HEARING = 1 << 1;
        const DAMAGE = 1 << 2;
        const TOUCH = 1 << 3;
        const TEAM = 1 << 4;
        const PREDICTION = 1 << 5;
    }
}

impl From<Sense> for SenseSet {
    fn from(sense: Sense) -> Self {
        Self::from_bits_retain(1 << sense as u8)
    }
}

/// A label on a report, such as `Gunshot`, hashed. It is the same in every run, so it can be a
/// constant or saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tag(pub u64);

impl Tag {
    /// No label.
    pub const NONE: Self = Self(0);

    /// The tag of `name`, by 64-bit FNV-1a. Letter case matters; the empty name is [`Tag::NONE`].
    pub const fn new(name: &str) -> Self {
        let (bytes, mut hash, mut index) = (name.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        if bytes.is_empty() {
            Self::NONE
        } else {
            Self(hash)
        }
    }
}

impl From<&str> for Tag {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// What one sense last told a listener about one target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "AIStimulus")]
pub struct Stimulus {
    /// Which sense.
    pub sense: Sense,
    /// False once sight is lost or the stimulus has expired.
    pub sensed: bool,
    /// Whether `age` has reached `max_age`.
    pub expired: bool,
    /// 1 while seen and 0 after; a noise's loudness; the amount of damage.
    pub strength: f32,
    /// Where the target was, or is predicted to be.
    pub location: Vec3,
    /// The listener's eye at that moment; for damage, where it was hit.
    pub receiver_location: Vec3,
    /// The report's label.
    pub tag: Tag,
    /// Seconds since the report, or since sight was lost.
    pub age: f32,
    /// The age at which it expires; 0 for never.
    pub max_age: f32,
}

impl Stimulus {
    /// Whether it is sensed and not expired.
    pub fn is_active(&self) -> bool {
        self.sensed && !self.expired
    }
}
