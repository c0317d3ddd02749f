//! What everyone knows. What they can sense comes from today's archetypes.

use serde::{Deserialize, Serialize};

use super::visibility::Appearance;
use super::{SenseState, SenseSystem, Visibility, VisibilityVolume, VisibilityVolumeId};
use crate::base::{Actor, ActorId, SnapshotError, damaged};
use crate::perception::LastingState;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub perception: LastingState<ActorId>,
    /// Whom each actor touched on the last step, if anyone.
    pub touching: Vec<(ActorId, Vec<ActorId>)>,
    #[serde(default)]
    pub visibility: SavedVisibility,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedVisibility {
    volumes: Vec<(VisibilityVolumeId, VisibilityVolume)>,
    issued: u64,
    set_by_game: Vec<SetByGame>,
}

#[derive(Serialize, Deserialize)]
struct SetByGame {
    actor: ActorId,
    light: Option<f32>,
    camouflage: Option<f32>,
}

impl SavedVisibility {
    fn of(visibility: &Visibility) -> Self {
        let set = |(&actor, &Appearance { light, camouflage })| SetByGame {
            actor,
            light,
            camouflage,
        };
        Self {
            volumes: visibility.volumes.clone(),
            issued: visibility.issued,
            set_by_game: visibility.set_by_game.iter().map(set).collect(),
        }
    }

    fn restore(self) -> Result<Visibility, SnapshotError> {
        let checked = self.volumes.iter().try_for_each(|(_, it)| it.check());
        checked.map_err(damaged)?;
        let set = |it: SetByGame| {
            let (light, camouflage) = (it.light, it.camouflage);
            (it.actor, Appearance { light, camouflage })
        };
        Ok(Visibility {
            volumes: self.volumes,
            issued: self.issued,
            set_by_game: self.set_by_game.into_iter().map(set).collect(),
            has_changed: true,
        })
    }
}

impl Section {
    pub fn of(state: &SenseState) -> Self {
        let touching = state.touching.clone().into_iter();
        Self {
            perception: state.perception.save().into(),
            touching: touching.filter(|(_, others)| !others.is_empty()).collect(),
            visibility: SavedVisibility::of(&state.visibility),
        }
    }

    /// `controller_kind` gives the archetype whose senses an actor has.
    pub fn restore(
        self,
        mut senses: SenseSystem<'_>,
        controller_kind: impl Fn(&Actor) -> Option<u32>,
    ) -> Result<(), SnapshotError> {
        senses.state.touching = self.touching.into_iter().collect();
        senses.state.visibility = self.visibility.restore()?;
        let everyone: Vec<_> = senses.actors.iter().map(|(id, _)| id).collect();
        for id in everyone {
            let (actor, perception) = (&senses.actors[id], &mut senses.state.perception);
            (perception.add(id, actor.team, actor.perceived_pose())).map_err(damaged)?;
            senses.configure(id, controller_kind(actor));
        }
        let restored = senses.state.perception.restore_lasting(&self.perception);
        restored.map_err(damaged)
    }
}
