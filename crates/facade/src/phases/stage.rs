//! Starting and ending montages, for abilities and tasks alike.

use crate::defs::{Catalog, Stretch};
use crate::gas_lite::{MontageOutcome, Sound, SoundDecision};
use crate::geometry::ActorId;
use crate::motion_warp::Play;
use crate::state::{Abilities, Actors, Asker, EventKind, Journal, Outcome, Performance, Stores};

/// The stores that a montage touches.
pub(crate) struct Stage<'a> {
    pub catalog: &'a Catalog,
    pub actors: &'a mut Actors,
    pub abilities: &'a mut Abilities,
    pub journal: &'a mut Journal,
}

/// A montage to play, and for whom.
#[derive(Clone, Copy)]
pub(crate) struct Showing {
    pub montage: u32,
    pub asker: Asker,
    pub level: f32,
    pub looping: bool,
}

impl Showing {
    pub fn of(performance: &Performance) -> Self {
        Self {
            montage: performance.montage,
            asker: performance.asker,
            level: performance.level,
            looping: performance.looping,
        }
    }
}

impl<'a> Stage<'a> {
    pub fn new(catalog: &'a Catalog, stores: &'a mut Stores) -> Self {
        Self {
            catalog,
            actors: &mut stores.actors,
            abilities: &mut stores.abilities,
            journal: &mut stores.journal,
        }
    }

    /// Plays a montage in place of the present one.
    pub fn play(&mut self, id: ActorId, showing: Showing, play: Play<'_>) {
        self.end(id, MontageOutcome::Interrupted);
        let Some(actor) = self.actors.get_mut(id) else {
            return;
        };
        let montage = &self.catalog.montages[showing.montage];
        let mut passed = std::mem::take(&mut actor.spare_events);
        let started = actor
            .player
            .play(&montage.timeline, play.key(montage.key), &mut passed);
        passed.clear();
        actor.performance = Some(Performance {
            montage: showing.montage,
            asker: showing.asker,
            level: showing.level,
            looping: showing.looping,
            open: Vec::new(),
            passed,
            from: actor.pose,
        });
        if self.journal.unless_refused(id, started).is_none() {
            return self.stop(id, showing.asker);
        }
        let name = self.catalog.montages.name(showing.montage).clone();
        self.journal.record(id, EventKind::Montage { name });
    }

    /// Stops the montage if it is still the one that `asker` asked for.
    pub fn stop(&mut self, id: ActorId, asker: Asker) {
        if let Some(actor) = self.actors.get_mut(id)
            && let Some(performance) = &mut actor.performance
            && performance.asker == asker
        {
            actor.player.stop(&mut performance.passed);
            self.end(id, MontageOutcome::Interrupted);
        }
    }

    /// Closes the open windows and tells the asker how it went.
    pub fn end(&mut self, id: ActorId, outcome: MontageOutcome) {
        let Some(actor) = self.actors.get_mut(id) else {
            return;
        };
        let Some(performance) = actor.performance.take() else {
            return;
        };
        match performance.asker {
            Asker::Ability(play) => self.abilities.report_montage(id, play, outcome),
            Asker::Nobody => {}
            Asker::Ticket(ticket) if outcome == MontageOutcome::Completed => {
                actor.conclude(ticket, Outcome::Completed);
            }
            Asker::Ticket(ticket) => actor.conclude(ticket, Outcome::Interrupted),
        }
        actor.spare_events = performance.passed;
        for window in &performance.open {
            self.announce_window(id, performance.montage, window.index, false);
        }
    }

    pub fn announce_window(&mut self, id: ActorId, montage: u32, window: u32, open: bool) {
        if let Stretch::Named(name) = &self.catalog.montages[montage].stretches[window as usize] {
            let name = name.clone();
            self.journal.record(id, EventKind::Window { name, open });
        }
    }

    /// Asks the game to play a sound at an actor, if the sound's group has room.
    pub fn sound(&mut self, id: ActorId, index: u32) {
        let (Some(actor), wanted) = (self.actors.get(id), &self.catalog.sounds[index]) else {
            return;
        };
        let request = Sound::default()
            .owner(id)
            .distance(actor.viewer_distance)
            .volume(wanted.def.volume)
            .priority(wanted.def.priority)
            .seconds(wanted.def.seconds);
        let decision = wanted
            .group
            .map(|group| self.abilities.request_sound(group, request));
        let (sound, stops) = match decision {
            None => (None, None),
            Some(Ok(SoundDecision::Play(sound))) => (Some(sound), None),
            Some(Ok(SoundDecision::PlayAndStop { play, stop })) => (Some(play), Some(stop)),
            Some(Ok(SoundDecision::Reject)) => return,
            Some(Err(refusal)) => return self.journal.warn(id, refusal),
        };
        let name = self.catalog.sounds.name(index).clone();
        self.journal
            .record(id, EventKind::Sound { name, sound, stops });
    }
}
