//! From free to claimed to occupied, and back.

use super::slot::Slot;
use super::store::{Holder, SmartObjects};
use crate::claim::{Claim, EndReason, EndedClaim, User};
use crate::error::ClaimError;
use crate::id::SlotId;

impl<Id: Copy + Ord, B> SmartObjects<Id, B> {
    /// Reserves a slot. A user may hold several, such as the cover that it is in and the next.
    ///
    /// # Errors
    /// As for [`Self::check_claim`].
    pub fn claim(&mut self, user: User<'_, Id>, slot: SlotId) -> Result<Claim, ClaimError> {
        self.check_claim(user, slot)?;
        let (user, serial) = (user.id, self.next_serial);
        let holder = self.holder_mut(slot).ok_or(ClaimError::UnknownSlot)?;
        *holder = Some(Holder {
            user,
            serial,
            occupies: false,
        });
        self.next_serial = serial.wrapping_add(1);
        let claim = Claim { slot, serial };
        self.claims.entry(user).or_default().push(claim);
        Ok(claim)
    }

    /// The slot of a claim, or `None` if the claim has ended.
    pub fn claimed(&self, claim: Claim) -> Option<Slot<'_, Id, B>> {
        let slot = self.slot(claim.slot)?;
        (slot.holder()?.serial == claim.serial).then_some(slot)
    }

    /// Marks a claimed slot as occupied and returns how it is used, or `None` if the claim has
    /// ended.
    pub fn occupy(&mut self, claim: Claim) -> Option<&B> {
        self.claimed(claim)?;
        self.holder_mut(claim.slot)?.as_mut()?.occupies = true;
        self.slot(claim.slot).map(Slot::behavior)
    }

    /// Frees a claimed or occupied slot. `None` if the claim had already ended.
    pub fn release(&mut self, claim: Claim) -> Option<EndedClaim<Id>> {
        self.claimed(claim)?;
        self.end_claim_on(claim.slot, EndReason::Released)
    }

    /// Ends and returns every claim of a user who has died or left the game, oldest first.
    pub fn remove_user(&mut self, user: Id) -> Vec<EndedClaim<Id>> {
        let claims = self.claims_of(user).to_vec();
        claims
            .iter()
            .filter_map(|claim| self.end_claim_on(claim.slot, EndReason::UserRemoved))
            .collect()
    }

    /// What a user holds, oldest first.
    pub fn claims_of(&self, user: Id) -> &[Claim] {
        self.claims.get(&user).map_or(&[], Vec::as_slice)
    }
}
