//! One member of a group, as every part of the crate reads it.

use glam::Vec3;

use crate::error::{Error, check_point};
use crate::plane::direction;

/// The most members of one squad, formation, set of roles or search.
pub const MAX_MEMBERS: usize = 64;

/// An agent's id and pose. It is checked when it is made, so that a broken pose spoils no others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member<Id> {
    pub(crate) id: Id,
    pub(crate) position: Vec3,
    pub(crate) facing: Vec3,
}

impl<Id: Copy> Member<Id> {
    /// A member whose feet are at `position`. The length and the Y of `facing` are ignored.
    ///
    /// # Errors
    /// If the position or the facing is not valid.
    pub fn new(id: Id, position: Vec3, facing: Vec3) -> Result<Self, Error> {
        Ok(Self {
            id,
            position: check_point("position", position)?,
            facing: direction(facing).ok_or(Error::InvalidFacing(facing))?,
        })
    }

    /// The game's name for it.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The level unit vector that it looks along.
    pub fn facing(&self) -> Vec3 {
        self.facing
    }
}

pub(crate) fn check_members<Id: PartialEq>(members: &[Member<Id>]) -> Result<(), Error> {
    let (count, limit) = (members.len(), MAX_MEMBERS);
    if count > limit {
        return Err(Error::TooManyMembers { count, limit });
    }
    let repeats = |index: usize| {
        members[..index]
            .iter()
            .any(|other| other.id == members[index].id)
    };
    if (0..count).any(repeats) {
        Err(Error::DuplicateMember)
    } else {
        Ok(())
    }
}
