//! The saved form. Its types are a file format: to change one, add a version and keep these.

use std::collections::BTreeMap;

use glam::Vec3;

use super::roster::{Knowledge, Sighting, Squad, SquadSettings};
use crate::error::{RestoreError, STATE_VERSION, check_point, check_version, require};
use crate::member::{Member, check_members};

/// All of a [`Squad`] but its settings, as a plain value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SquadState<Id> {
    version: u32,
    time: f64,
    members: Vec<SavedMember<Id>>,
}

/// The target, its position, the time and the witness.
type SavedSighting<Id> = (Id, [f32; 3], f64, Id);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedMember<Id> {
    id: Id,
    position: [f32; 3],
    facing: [f32; 3],
    known: Vec<SavedSighting<Id>>,
    pending: Vec<SavedSighting<Id>>,
    shared: Vec<SavedSighting<Id>>,
}

fn save_sighting<Id: Copy>(sighting: &Sighting<Id>) -> SavedSighting<Id> {
    (
        sighting.target,
        sighting.position.into(),
        sighting.time,
        sighting.witness,
    )
}

fn restore_sightings<Id>(
    saved: Vec<SavedSighting<Id>>,
    now: f64,
) -> Result<Vec<Sighting<Id>>, RestoreError> {
    let restore = |(target, position, time, witness): SavedSighting<Id>| {
        require((0.0..=now).contains(&time), "time")?;
        Ok(Sighting {
            target,
            position: check_point("position", position.into())?,
            time,
            witness,
        })
    };
    saved.into_iter().map(restore).collect()
}

fn by_target<Id: Copy + Ord>(sightings: Vec<Sighting<Id>>) -> BTreeMap<Id, Sighting<Id>> {
    sightings
        .into_iter()
        .map(|sighting| (sighting.target, sighting))
        .collect()
}

impl<Id: Copy + Ord> Squad<Id> {
    /// Everything that can change a later answer, but for the settings.
    pub fn save(&self) -> SquadState<Id> {
        let members = self
            .members
            .iter()
            .zip(&self.knowledge)
            .map(|(member, knowledge)| SavedMember {
                id: member.id,
                position: member.position.into(),
                facing: member.facing.into(),
                known: knowledge.known.values().map(save_sighting).collect(),
                pending: knowledge.pending.iter().map(save_sighting).collect(),
                shared: knowledge.shared.values().map(save_sighting).collect(),
            });
        SquadState {
            version: STATE_VERSION,
            time: self.time,
            members: members.collect(),
        }
    }

    /// The squad that was saved.
    ///
    /// # Errors
    /// If the state is damaged or from a later release, or a setting is out of range.
    pub fn restore(state: SquadState<Id>, settings: SquadSettings) -> Result<Self, RestoreError> {
        check_version(state.version)?;
        require((0.0..f64::INFINITY).contains(&state.time), "time")?;
        let mut squad = Self::new(settings)?;
        squad.time = state.time;
        for saved in state.members {
            // Normalizing the facing again could change its last bits.
            let facing = Vec3::from(saved.facing);
            require(facing.is_normalized(), "facing")?;
            squad.members.push(Member {
                facing,
                ..Member::new(saved.id, saved.position.into(), facing)?
            });
            squad.knowledge.push(Knowledge {
                known: by_target(restore_sightings(saved.known, state.time)?),
                pending: restore_sightings(saved.pending, state.time)?.into(),
                shared: by_target(restore_sightings(saved.shared, state.time)?),
            });
        }
        check_members(&squad.members)?;
        Ok(squad)
    }
}
