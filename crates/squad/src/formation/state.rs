//! The saved form. Its types are a file format: to change one, add a version and keep these.

use glam::Vec3;

use super::settings::FormationSettings;
use super::trail::TrailPoint;
use super::update::{Follower, Formation};
use crate::error::{RestoreError, STATE_VERSION, check_point, check_version, require};

/// All of a [`Formation`] but its settings, as a plain value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormationState<Id> {
    version: u32,
    leader: Option<Id>,
    trail: Vec<SavedPoint>,
    /// Each with its slot, and the seconds that it was waited for.
    followers: Vec<(Id, u32, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedPoint {
    position: [f32; 3],
    forward: [f32; 3],
    room: [Option<f32>; 2],
}

impl<Id: Copy + Ord> Formation<Id> {
    /// Everything that can change a later answer, but for the settings.
    pub fn save(&self) -> FormationState<Id> {
        let trail = self.trail.points.iter().map(|point| SavedPoint {
            position: point.position.into(),
            forward: point.forward.into(),
            room: point.room,
        });
        let followers = self
            .followers
            .iter()
            .map(|follower| (follower.id, follower.slot as u32, follower.waited));
        FormationState {
            version: STATE_VERSION,
            leader: self.leader,
            trail: trail.collect(),
            followers: followers.collect(),
        }
    }

    /// The formation that was saved.
    ///
    /// # Errors
    /// If the state is damaged or from a later release, or a setting is out of range.
    pub fn restore(
        state: FormationState<Id>,
        settings: FormationSettings,
    ) -> Result<Self, RestoreError> {
        check_version(state.version)?;
        let mut formation = Self::new(settings)?;
        formation.leader = state.leader;
        for SavedPoint {
            position,
            forward,
            room,
        } in state.trail
        {
            let (position, forward) = (
                check_point("position", position.into())?,
                Vec3::from(forward),
            );
            require(
                forward.is_normalized() && room.iter().flatten().all(|&room| room >= 0.0),
                "trail",
            )?;
            formation.trail.points.push_back(TrailPoint {
                position,
                forward,
                room,
            });
        }
        let mut is_free = vec![true; state.followers.len()];
        for (id, slot, waited) in state.followers {
            let slot = slot as usize;
            require(
                is_free.get_mut(slot).is_some_and(std::mem::take) && waited >= 0.0,
                "list of followers",
            )?;
            formation.followers.push(Follower { id, slot, waited });
        }
        Ok(formation)
    }
}
