//! Light, camouflage, and things for agents to notice.

use super::{Sim, SimError};
use crate::base::ActorId;
use crate::brain::Game;
use crate::perception::{Noticeable, NoticeableId};
use crate::senses::{VisibilityVolume, VisibilityVolumeId};

impl<G: Game> Sim<G> {
    /// Sets the light on an actor from the next step: 0 in the dark, and 1 as usual. It multiplies
    /// the rate at which others' `awareness` fills. `None` leaves it to the
    /// [volumes](Self::add_visibility_volume).
    ///
    /// # Errors
    /// If the actor is gone, or the light is negative or not finite.
    pub fn set_light(&mut self, id: ActorId, light: Option<f32>) -> Result<(), SimError> {
        self.actor_mut(id)?;
        Ok((self.stores.senses.visibility).edit(id, |it| it.light = light)?)
    }

    /// Sets the fraction of that rate that an actor's camouflage takes away, from the next step.
    /// `None` leaves it to the [volumes](Self::add_visibility_volume).
    ///
    /// # Errors
    /// If the actor is gone, or the fraction is not from 0 to 1.
    pub fn set_camouflage(&mut self, id: ActorId, camouflage: Option<f32>) -> Result<(), SimError> {
        self.actor_mut(id)?;
        Ok((self.stores.senses.visibility).edit(id, |it| it.camouflage = camouflage)?)
    }

    /// Adds a shadow, a light or a hiding place, which counts from the next step.
    ///
    /// # Errors
    /// If its shape is not valid, a number is out of range, or it sets nothing.
    pub fn add_visibility_volume(
        &mut self,
        volume: VisibilityVolume,
    ) -> Result<VisibilityVolumeId, SimError> {
        Ok(self.stores.senses.visibility.add(volume)?)
    }

    /// Takes a visibility volume out of the level and returns it, unless it was gone.
    pub fn remove_visibility_volume(&mut self, id: VisibilityVolumeId) -> Option<VisibilityVolume> {
        self.stores.senses.visibility.remove(id)
    }

    /// Adds a thing, such as a dropped weapon, for those whose senses have its tag in `notices`.
    /// Each team finds it once, with [`Noticed`](crate::EventKind::Noticed). The dead are added
    /// without being asked for.
    ///
    /// # Errors
    /// If its actor is gone, or a number is not finite.
    pub fn add_noticeable(&mut self, what: Noticeable<ActorId>) -> Result<NoticeableId, SimError> {
        Ok(self.stores.senses.perception.add_noticeable(what)?)
    }

    /// Removes a noticeable thing, and says whether it was there.
    pub fn remove_noticeable(&mut self, id: NoticeableId) -> bool {
        self.stores.senses.perception.remove_noticeable(id)
    }
}
