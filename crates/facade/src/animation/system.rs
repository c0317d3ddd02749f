//! Starts, advances and ends montages, for abilities and tasks alike.

use std::mem::replace;

use super::{AnimationDefs, Animators, PlayRequest, Requester, SparePlaybacks, WindowAction};
use crate::base::{Abilities, ActorId, Actors, EventKind, EventQueue, Outcome, Place, Ticket};
use crate::gas_lite::{self, CuePhase, Library, MontageOutcome, OutputKind, SoundDecision};
use crate::motion_warp::{Play, Pose, Target, TargetId};
use crate::movement::{Movers, RootMotion};
use crate::perception::Perception;
use crate::senses::Knowledge;

/// A montage of the definitions. Get one from [`Catalog::montage`](crate::Catalog::montage).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MontageHandle(pub(crate) u32);

/// A sound of the definitions. Get one from [`Catalog::sound`](crate::Catalog::sound).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundHandle(pub(crate) u32);

#[derive(Clone, Debug)]
pub(crate) enum AnimationRequest {
    Play(PlayRequest),
    WarpTarget(Ticket, TargetId, Place),
    Sound(u32),
}

pub(crate) struct AnimationSystem<'a> {
    pub defs: &'a AnimationDefs,
    pub actors: &'a mut Actors,
    pub abilities: &'a mut Abilities,
    pub animators: &'a mut Animators,
    pub spares: &'a mut SparePlaybacks,
    pub events: &'a mut EventQueue,
}

/// Advances every montage, and hands its root motion to the movers. Adds the actors whose montages
/// passed something to `passed`, in order. `batches` is memory to reuse.
pub(crate) fn advance_montages(
    animators: &mut Animators,
    movers: &mut Movers,
    dt: f32,
    (actors, perception): (&Actors, &Perception<ActorId>),
    batches: &mut Vec<Vec<ActorId>>,
    passed: &mut Vec<ActorId>,
) {
    movers.activate_as(animators);
    let movers = movers.without_activating();
    animators.visit_active(movers, batches, |id, animator, mover, passed| {
        mover.root_motion = RootMotion::NoMontage;
        let Some(actor) = actors.get(id).filter(|_| !animator.player.is_idle()) else {
            return false;
        };
        let pose_of = |other| Knowledge::new(id, perception, actor).pose(actors, other);
        if animator.advance(dt, actor.pose, pose_of, &mut mover.root_motion) {
            passed.push(id);
        }
        true
    });
    batches.iter_mut().for_each(|batch| passed.append(batch));
}

fn target_at(place: Place) -> Target<ActorId> {
    let offset = Pose::default();
    match place {
        Place::Point(point) => Target::Location(point),
        Place::Actor(object) => Target::Follow { object, offset },
    }
}

impl AnimationSystem<'_> {
    /// The actor must exist.
    pub fn apply(&mut self, id: ActorId, request: AnimationRequest) {
        match request {
            AnimationRequest::Play(request) => self.play(id, request, Play::default()),
            AnimationRequest::Sound(sound) => self.sound(id, sound),
            AnimationRequest::WarpTarget(ticket, name, place) => {
                let animator = &mut self.animators[id];
                let set = animator.player.set_target(name, target_at(place));
                if self.events.unless_refused(id, set).is_none() {
                    return self.actors[id].refuse(ticket);
                }
                let targets = &mut animator.warp_targets;
                let mut former = None;
                match targets.iter_mut().find(|(held, ..)| *held == ticket) {
                    Some(held) => former = Some(replace(held, (ticket, name, Some(place))).1),
                    None => {
                        targets.reserve_exact(1);
                        targets.push((ticket, name, Some(place)));
                    }
                }
                for name in former.into_iter().chain([name]) {
                    self.enforce_latest_target(id, name);
                }
            }
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        self.stop(id, Some(Requester::Ticket(ticket)));
        let targets = &mut self.animators[id].warp_targets;
        if let Some(index) = targets.iter().position(|(held, ..)| *held == ticket) {
            let (_, name, _) = targets.remove(index);
            self.enforce_latest_target(id, name);
        }
    }

    fn enforce_latest_target(&mut self, id: ActorId, name: TargetId) {
        let animator = &mut self.animators[id];
        match animator.warp_targets.iter().rfind(|held| held.1 == name) {
            // It was accepted when it was set.
            Some(&(.., Some(place))) => _ = animator.player.set_target(name, target_at(place)),
            Some(_) => {}
            None => _ = animator.player.remove_target(name),
        }
    }

    /// Acts on one output of the ability system. The actor must exist.
    pub fn handle(
        &mut self,
        id: ActorId,
        output: &OutputKind<ActorId>,
        library: &Library<ActorId>,
    ) {
        match output {
            OutputKind::PlayMontage { play, run, request } => {
                let montage = self.defs.ability_montages[request.montage.index()];
                let mut wanted = PlayRequest::new(montage, Requester::Ability(*play), false);
                let owner = self.abilities.actor(id);
                let run = owner.and_then(|owner| owner.runs().find(|other| other.id == *run));
                wanted.level = run.map_or(1.0, |run| run.level);
                let play = (Play::default().rate(request.rate))
                    .translation_scale(request.root_motion_scale);
                let play = match &request.section {
                    Some(section) => play.from_section(section),
                    None => play.from_time(request.start_time),
                };
                self.play(id, wanted, play);
            }
            OutputKind::StopMontage { play } => self.stop(id, Some(Requester::Ability(*play))),
            OutputKind::Cue(cue) if cue.phase != CuePhase::Removed => {
                let sounds = &self.defs.sounds;
                let handler =
                    |tag| (sounds.iter()).position(|(_, sound)| sound.cues.contains(&tag));
                if let Some(sound) = library.tags().lineage(cue.tag).find_map(handler) {
                    self.sound(id, sound as u32);
                }
            }
            _ => {}
        }
    }

    /// Plays a montage in place of the present one. The actor must exist.
    pub fn play(&mut self, id: ActorId, request: PlayRequest, play: Play<'_>) {
        self.end(id, MontageOutcome::Interrupted);
        let (animator, montage) = (
            &mut self.animators[id],
            &self.defs.montages[request.montage],
        );
        let playback = self.spares.start(request, self.actors[id].pose);
        let passed = &mut animator.playback.insert(playback).passed;
        let started = (animator.player).play(&montage.timeline, play.key(montage.key), passed);
        passed.clear();
        if self.events.unless_refused(id, started).is_none() {
            return self.stop(id, None);
        }
        let name = self.defs.montages.name(request.montage).clone();
        self.events.record(id, EventKind::Montage { name });
    }

    /// Stops the montage, unless a requester is given and another asked for it.
    pub fn stop(&mut self, id: ActorId, requester: Option<Requester>) {
        if let Some(animator) = self.animators.get_mut(id)
            && let Some(playback) = &mut animator.playback
            && requester.is_none_or(|requester| playback.request.requester == requester)
        {
            animator.player.stop(&mut playback.passed);
            self.end(id, MontageOutcome::Interrupted);
        }
    }

    /// Closes the open windows and tells the requester how it went.
    pub fn end(&mut self, id: ActorId, outcome: MontageOutcome) {
        let Some(playback) = self.animators[id].playback.take() else {
            return;
        };
        let ending = Outcome::of_ending(outcome != MontageOutcome::Completed);
        match playback.request.requester {
            Requester::Ability(play) => self.abilities.report_montage(id, play, outcome),
            Requester::Ticket(ticket) => self.actors[id].conclude(ticket, ending),
            Requester::Nobody => {}
        }
        for &(window, _) in &playback.open {
            self.announce_window(id, playback.request.montage, window, false);
        }
        self.spares.keep(playback);
    }

    pub fn announce_window(&mut self, id: ActorId, montage: u32, window: u32, open: bool) {
        if let WindowAction::Named(name) = &self.defs.montages[montage].windows[window as usize] {
            let name = name.clone();
            self.events.record(id, EventKind::Window { name, open });
        }
    }

    /// Asks the game to play a sound at an actor, if the sound's group has room.
    pub fn sound(&mut self, id: ActorId, index: u32) {
        let (Some(actor), wanted) = (self.actors.get(id), &self.defs.sounds[index]) else {
            return;
        };
        let request = gas_lite::Sound::default()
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
            Some(Err(refusal)) => return self.events.warn(id, refusal),
        };
        let name = self.defs.sounds.name(index).clone();
        self.events
            .record(id, EventKind::Sound { name, sound, stops });
    }
}
