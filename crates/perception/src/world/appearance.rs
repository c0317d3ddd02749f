//! How easy an actor is to notice: its stance, the light on it and its camouflage.

use super::Perception;
use crate::actor::Details;
use crate::error::check_amount;
use crate::{ActorId, Error};

impl<Id: ActorId> Perception<Id> {
    /// Makes an actor crouch or stand, which changes its eye and its sample points.
    ///
    /// # Errors
    /// If the actor is unknown.
    #[doc(alias = "stance")]
    pub fn set_crouched(&mut self, id: Id, is_crouched: bool) -> Result<(), Error<Id>> {
        self.actor_mut(id)?.is_crouched = is_crouched;
        Ok(())
    }

    /// Whether an actor crouches.
    pub fn is_crouched(&self, id: Id) -> bool {
        self.actors.find(id).is_some_and(|actor| actor.is_crouched)
    }

    /// Scales how fast awareness of this actor fills, on top of its light and camouflage. Default
    /// 1; at 0 it drains. Listeners without awareness, and those that already see it, are not
    /// affected.
    ///
    /// # Errors
    /// If the actor is unknown, or the factor is negative or not finite.
    pub fn set_visibility(&mut self, id: Id, visibility: f32) -> Result<(), Error<Id>> {
        check_amount("visibility", visibility)?;
        self.edit_details(id, |details| details.visibility = visibility)
    }

    /// Sets the light on an actor, which multiplies its [visibility](Self::visibility): 0 in the
    /// dark, 1 by default, and more in a searchlight.
    ///
    /// # Errors
    /// If the actor is unknown, or the light is negative or not finite.
    #[doc(alias = "shadow", alias = "illumination")]
    pub fn set_light(&mut self, id: Id, light: f32) -> Result<(), Error<Id>> {
        check_amount("light", light)?;
        self.edit_details(id, |details| details.light = light)
    }

    /// Sets the fraction of an actor's [visibility](Self::visibility) that its camouflage takes
    /// away. Default 0.
    ///
    /// # Errors
    /// If the actor is unknown, or the fraction is not from 0 to 1.
    #[doc(alias = "concealment")]
    pub fn set_camouflage(&mut self, id: Id, camouflage: f32) -> Result<(), Error<Id>> {
        if !(0.0..=1.0).contains(&camouflage) {
            return Err(Error::InvalidFraction {
                field: "camouflage",
                value: camouflage,
            });
        }
        self.edit_details(id, |details| details.camouflage = camouflage)
    }

    /// How fast awareness of an actor fills, as a multiple of the usual rate: its own factor, times
    /// its light, times what its camouflage leaves.
    pub fn visibility(&self, id: Id) -> Option<f32> {
        self.actors.find(id).map(|actor| actor.visibility)
    }

    fn edit_details(&mut self, id: Id, edit: impl FnOnce(&mut Details)) -> Result<(), Error<Id>> {
        let slot = self.slot(id)?;
        let details = &mut self.actors.details[slot];
        edit(details);
        // In this order, and capped, no product is infinity times zero.
        let product = (1.0 - details.camouflage) * details.light * details.visibility;
        self.actors.slots[slot].visibility = product.min(f32::MAX);
        Ok(())
    }
}
