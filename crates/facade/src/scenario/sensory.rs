//! The visibility volumes and noticeable things of a scenario.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::check_ranges;
use crate::brain::Game;
use crate::load::{Element, Mistake, Span};
use crate::perception::{Noticeable, Tag};
use crate::senses::VisibilityVolume;
use crate::sim::{Sim, SimError};

/// Something for agents to find, if their senses have its tag in `notices`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NoticeableDef {
    /// A label, such as `OpenDoor`.
    tag: String,
    /// Where it lies. Sight aims 0.3 m above this.
    position: Vec3,
}

/// A fixture that only the senses know of.
#[derive(Clone)]
pub(super) enum SensoryFixture {
    Visibility(VisibilityVolume),
    Noticeable(NoticeableDef),
}

impl SensoryFixture {
    pub fn visibility(span: &Span, element: &mut Element) -> Result<Self, Vec<Mistake>> {
        let volume: VisibilityVolume = element.take_rest()?;
        volume.check().map_err(|fault| span.blame(&fault))?;
        Ok(Self::Visibility(volume))
    }

    pub fn noticeable(span: &Span, element: &mut Element) -> Result<Self, Vec<Mistake>> {
        let def: NoticeableDef = element.take_rest()?;
        check_ranges(&def).map_err(|fault| span.blame(&fault))?;
        Ok(Self::Noticeable(def))
    }

    pub fn add_to<G: Game>(&self, sim: &mut Sim<G>) -> Result<(), SimError> {
        match self {
            Self::Visibility(volume) => sim.add_visibility_volume(volume.clone()).map(drop),
            Self::Noticeable(NoticeableDef { tag, position }) => {
                (sim.add_noticeable(Noticeable::at(*position, tag.as_str()))).map(drop)
            }
        }
    }

    /// A run keeps no ids, since all its state is in the simulation.
    pub fn remove_from<G: Game>(&self, sim: &mut Sim<G>) {
        match self {
            Self::Visibility(volume) => {
                let found = (sim.world().visibility_volumes()).find(|(_, held)| *held == volume);
                let id = found.map(|(id, _)| id);
                id.map(|id| sim.remove_visibility_volume(id));
            }
            Self::Noticeable(def) => {
                let wanted = (Tag::new(&def.tag), def.position);
                let found = (sim.world().perception().noticeables())
                    .find(|&(_, tag, position)| (tag, position) == wanted);
                found.map(|(id, ..)| sim.remove_noticeable(id));
            }
        }
    }
}
