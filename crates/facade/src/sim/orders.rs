//! What the game can ask of an actor from outside its tree.

use glam::Vec3;

use super::error::check_point;
use super::{Sim, SimError};
use crate::animation::{PlayRequest, Requester};
use crate::base::{ActorId, MoveOutcome, Place, Ticket, found_in};
use crate::brain::Game;
use crate::gas_lite::{AbilityId, Applied, Event, NameKind, RunId, Spec, System};
use crate::motion_warp::{Play, Player};
use crate::movement::{Focus, Move, MovementRequest};
use crate::perception::{Attitude, Broadcast, Noise, Sense};

impl<G: Game> Sim<G> {
    /// Sends an actor somewhere, in place of any other move. One
    /// [`MoveEnded`](crate::EventKind::MoveEnded) with the ticket tells how it went. Pause or stop
    /// the actor's brain if its tree moves it too.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn order_move(&mut self, id: ActorId, walk: Move) -> Result<Ticket, SimError> {
        self.actor_mut(id)?;
        let ticket = Ticket::next_of_game(&mut self.stores.clock.tickets);
        self.stores.actors[id].tickets.push(ticket);
        (self.stores.movement(&self.definitions)).apply(id, MovementRequest::Move(ticket, walk));
        Ok(ticket)
    }

    /// Ends an actor's move, whoever asked for it.
    pub fn stop_move(&mut self, id: ActorId) {
        (self.stores.movement(&self.definitions)).end_move(id, MoveOutcome::Aborted);
    }

    /// Turns an actor towards a place until further notice, unless its tree has a focus too.
    ///
    /// # Errors
    /// If the actor is gone or the point is not finite.
    pub fn set_focus(&mut self, id: ActorId, place: Option<Place>) -> Result<(), SimError> {
        if let Some(Place::Point(point)) = place {
            check_point("focus", point)?;
        }
        self.actor_mut(id)?;
        let mut movement = self.stores.movement(&self.definitions);
        movement.release(id, Ticket::GAME_FOCUS);
        if let Some(place) = place {
            let focus = Focus { place, speed: None };
            movement.apply(id, MovementRequest::Focus(Ticket::GAME_FOCUS, focus));
        }
        Ok(())
    }

    /// Makes an actor [crouch](crate::CrouchSettings) until further notice, or lets it stand. It
    /// stays down while its brain wants to crouch too.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_crouched(&mut self, id: ActorId, is_crouched: bool) -> Result<(), SimError> {
        self.actor_mut(id)?;
        self.stores.movers[id].is_crouched_by_game = is_crouched;
        self.stores.movement(&self.definitions).update_stance(id);
        Ok(())
    }

    /// Passes the ability system to `change`, for anything that the calls beside this one do not cover. What
    /// it does is carried out at once and reported with the next step. Add and remove actors, and
    /// advance time, through the simulation alone.
    pub fn with_abilities<R>(&mut self, change: impl FnOnce(&mut System<ActorId>) -> R) -> R {
        let result = change(&mut self.stores.abilities);
        self.systems().handle_outputs();
        result
    }

    /// Starts one of an actor's abilities, by name.
    ///
    /// # Errors
    /// If the name is unknown, or why the ability cannot start.
    pub fn activate(&mut self, id: ActorId, ability: &str) -> Result<RunId, SimError> {
        let ability = self.ability_named(ability)?;
        Ok(self.with_abilities(|system| system.activate(id, ability))?)
    }

    /// Starts one of an actor's abilities on a target, which its steps see as `EventTarget`.
    ///
    /// # Errors
    /// If the name is unknown, or why the ability cannot start.
    pub fn activate_on(
        &mut self,
        id: ActorId,
        ability: &str,
        target: ActorId,
    ) -> Result<RunId, SimError> {
        let ability = self.ability_named(ability)?;
        Ok(self.with_abilities(|system| system.activate_on(id, ability, target))?)
    }

    fn ability_named(&self, name: &str) -> Result<AbilityId, SimError> {
        let library = self.definitions.abilities();
        Ok(found_in(
            library,
            NameKind::Ability,
            name,
            library.ability(name),
        )?)
    }

    /// Makes the spec of an effect, by name, to set numbers on and then [apply](Self::apply_effect).
    ///
    /// # Errors
    /// If the name is unknown or the source is gone.
    pub fn effect(
        &self,
        name: &str,
        source: Option<ActorId>,
        level: f32,
    ) -> Result<Spec<ActorId>, SimError> {
        let library = self.definitions.abilities();
        let effect = found_in(library, NameKind::Effect, name, library.effect(name))?;
        let from = |source| self.stores.abilities.spec(effect, source, level);
        Ok(source.map_or(Ok(Spec::new(effect, level)), from)?)
    }

    /// Applies an effect to an actor.
    ///
    /// # Errors
    /// Why it did not land.
    pub fn apply_effect(
        &mut self,
        target: ActorId,
        spec: &Spec<ActorId>,
    ) -> Result<Applied, SimError> {
        Ok(self.with_abilities(|system| system.apply(target, spec))?)
    }

    /// Sends an actor a gameplay event.
    ///
    /// # Errors
    /// If the actor is gone, or an endless chain followed.
    pub fn send_event(&mut self, to: ActorId, event: Event<ActorId>) -> Result<(), SimError> {
        Ok(self.with_abilities(|system| system.send_event(to, event))?)
    }

    /// Adds one to the count of a loose tag, by name.
    ///
    /// # Errors
    /// If the tag is unknown or the actor is gone.
    pub fn add_tag(&mut self, id: ActorId, tag: &str) -> Result<(), SimError> {
        let tag = self.definitions.tag(tag)?;
        Ok(self.with_abilities(|system| system.add_tag(id, tag))?)
    }

    /// Takes one from the count of a loose tag, and says whether there was one.
    ///
    /// # Errors
    /// If the tag is unknown.
    pub fn remove_tag(&mut self, id: ActorId, tag: &str) -> Result<bool, SimError> {
        let tag = self.definitions.tag(tag)?;
        Ok(self.with_abilities(|system| system.remove_tag(id, tag)))
    }

    /// Plays a montage, by name, in place of any that is playing.
    ///
    /// # Errors
    /// If the name is unknown or the actor is gone.
    pub fn play_montage(
        &mut self,
        id: ActorId,
        montage: &str,
        play: Play<'_>,
    ) -> Result<(), SimError> {
        let montage = self.definitions.animation.montages.resolve(montage)?;
        self.actor_mut(id)?;
        let request = PlayRequest::new(montage, Requester::Nobody, false);
        (self.stores.animation(&self.definitions)).play(id, request, play);
        self.systems().handle_outputs();
        Ok(())
    }

    /// Stops an actor's montage, whoever asked for it.
    pub fn stop_montage(&mut self, id: ActorId) {
        self.stores.animation(&self.definitions).stop(id, None);
        self.systems().handle_outputs();
    }

    /// An actor's montage player, for its warp targets, its rate and its sections. Start and stop
    /// montages through the simulation alone.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn player_mut(&mut self, id: ActorId) -> Result<&mut Player<ActorId>, SimError> {
        self.actor_mut(id)?;
        Ok(&mut self.stores.animators[id].player)
    }

    /// Says where an actor's weapon is, as its hilt and tip in the world, in place of the keys of
    /// its weapon windows. Call it in each step; `None` goes back to the keys.
    ///
    /// # Errors
    /// If the actor is gone or a point is not finite.
    pub fn set_weapon(&mut self, id: ActorId, ends: Option<[Vec3; 2]>) -> Result<(), SimError> {
        ends.into_iter()
            .flatten()
            .try_for_each(|end| check_point("weapon", end))?;
        self.actor_mut(id)?;
        self.stores.combat.fighters.entry(id).weapon = ends;
        Ok(())
    }

    /// Says that the game's physics found a weapon touching a victim, and returns whether the
    /// attacker has a weapon window open. Teams, blocks and once-a-swing still apply.
    pub fn report_hit(&mut self, attacker: ActorId, victim: ActorId) -> bool {
        let mut notifies = self.stores.notifies(&self.definitions, None);
        let is_live = notifies.report_hit(attacker, victim).is_some();
        self.systems().handle_outputs();
        is_live
    }

    /// Makes a noise, which listeners hear in the next step.
    ///
    /// # Errors
    /// If a number is not finite, or its maker is gone.
    pub fn make_noise(&mut self, noise: Noise<ActorId>) -> Result<(), SimError> {
        Ok(self.stores.senses.perception.report_noise(noise)?)
    }

    /// Tells an actor's teammates of an enemy, in the next step.
    ///
    /// # Errors
    /// If a number is not finite, or the sender is gone.
    pub fn tell_team(&mut self, broadcast: Broadcast<ActorId>) -> Result<(), SimError> {
        Ok(self.stores.senses.perception.broadcast(broadcast)?)
    }

    /// Scales how fast others' awareness of an actor fills, on top of its [light](Self::set_light)
    /// and its [camouflage](Self::set_camouflage).
    ///
    /// # Errors
    /// If the actor is gone, or the factor is negative or not finite.
    pub fn set_visibility(&mut self, id: ActorId, visibility: f32) -> Result<(), SimError> {
        Ok(self
            .stores
            .senses
            .perception
            .set_visibility(id, visibility)?)
    }

    /// Switches one of an actor's senses on.
    ///
    /// # Errors
    /// If its controller lacks that sense.
    pub fn enable_sense(&mut self, id: ActorId, sense: Sense) -> Result<(), SimError> {
        Ok(self.stores.senses.perception.enable(id, sense)?)
    }

    /// Switches one of an actor's senses off.
    ///
    /// # Errors
    /// If its controller lacks that sense.
    pub fn disable_sense(&mut self, id: ActorId, sense: Sense) -> Result<(), SimError> {
        Ok(self.stores.senses.perception.disable(id, sense)?)
    }

    /// Sets what one actor thinks of another whatever their teams; `None` clears it.
    ///
    /// # Errors
    /// If the first has no senses or the second is gone.
    pub fn set_attitude(
        &mut self,
        id: ActorId,
        other: ActorId,
        attitude: Option<Attitude>,
    ) -> Result<(), SimError> {
        self.actor_mut(id)?.changes.other += 1;
        Ok(self
            .stores
            .senses
            .perception
            .set_personal_attitude(id, other, attitude)?)
    }

    /// Makes an actor forget one target, or all.
    ///
    /// # Errors
    /// If it has no senses.
    pub fn forget(&mut self, id: ActorId, target: Option<ActorId>) -> Result<(), SimError> {
        match target {
            Some(target) => self.stores.senses.perception.forget(id, target),
            None => self.stores.senses.perception.forget_all(id),
        }?;
        self.actor_mut(id)?.in_sight = Default::default();
        Ok(())
    }
}
