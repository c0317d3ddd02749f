//! What a step tells the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{ActorId, FixtureId, MoveOutcome, PlatformId, Ticket};
use crate::blackboard::Value;
use crate::gas_lite::{CuePhase, SoundId};
use crate::navmesh::{LinkId, LinkKind};
use crate::perception::Sense;
use crate::smart_objects::SlotId;

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Seconds from the start of the simulation to the end of the step.
    pub t: f64,
    /// Who did it, or whom it happened to.
    pub actor: ActorId,
    /// What happened.
    pub kind: EventKind,
    /// For [`Died`](EventKind::Died), who killed the actor, if anyone else did.
    #[serde(default)]
    pub killer: Option<ActorId>,
}

/// What happened. Positions are in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The actor was added.
    #[non_exhaustive]
    Spawned {
        /// The name of its archetype.
        archetype: Arc<str>,
    },
    /// The actor was removed.
    Removed,
    /// The actor came to see someone, or another sense reported.
    #[non_exhaustive]
    Sensed {
        /// Whom; none for a noise that nobody made.
        target: Option<ActorId>,
        /// How.
        sense: Sense,
        /// Where.
        location: Vec3,
    },
    /// The actor's awareness of someone passed its first threshold.
    #[non_exhaustive]
    Suspected {
        /// Of whom.
        target: ActorId,
        /// Where.
        location: Vec3,
    },
    /// The actor lost sight of someone.
    #[non_exhaustive]
    Lost {
        /// Of whom.
        target: ActorId,
    },
    /// The actor no longer remembers someone.
    #[non_exhaustive]
    Forgot {
        /// Whom.
        target: ActorId,
    },
    /// The actor's brain entered a node that has a name.
    #[non_exhaustive]
    Branch {
        /// The node's name.
        name: Arc<str>,
    },
    /// A decorator aborted what the actor's brain was doing.
    #[non_exhaustive]
    Aborted {
        /// The name, or else the description, of the node that the decorator is on.
        node: Arc<str>,
        /// The decorator's description.
        decorator: Arc<str>,
    },
    /// The actor got its turn against a target.
    #[non_exhaustive]
    TokenTaken {
        /// The name of the pool.
        pool: Arc<str>,
        /// Whose pool it is.
        target: ActorId,
    },
    /// The actor's turn is over.
    #[non_exhaustive]
    TokenReturned {
        /// The name of the pool.
        pool: Arc<str>,
        /// Whose pool it is.
        target: ActorId,
    },
    /// A move that the game ordered has ended.
    #[non_exhaustive]
    MoveEnded {
        /// What [`Sim::order_move`](crate::Sim::order_move) returned.
        ticket: Ticket,
        /// How.
        outcome: MoveOutcome,
    },
    /// The actor's route was cut or may have opened, and it planned again.
    Replanned,
    /// The actor reached a link and is crossing it.
    #[non_exhaustive]
    Link {
        /// How it is crossed.
        link: LinkKind,
        /// Where it is entered.
        start: Vec3,
        /// Where it is left.
        end: Vec3,
        /// Which link of the actor's mesh it is. An event from an earlier release's save has none.
        #[serde(default)]
        id: Option<LinkId>,
    },
    /// The actor started an ability.
    #[non_exhaustive]
    Ability {
        /// Its name.
        name: Arc<str>,
    },
    /// One of the actor's abilities ended.
    #[non_exhaustive]
    AbilityEnded {
        /// Its name.
        name: Arc<str>,
        /// Whether it was cut short.
        cancelled: bool,
    },
    /// The actor started a montage, in place of any that was playing.
    #[non_exhaustive]
    Montage {
        /// Its name.
        name: Arc<str>,
    },
    /// The actor's montage reached a named notify.
    #[non_exhaustive]
    Notify {
        /// The notify's name.
        name: Arc<str>,
    },
    /// A named window of the actor's montage opened or closed.
    #[non_exhaustive]
    Window {
        /// The window's name.
        name: Arc<str>,
        /// Whether it is now open.
        open: bool,
    },
    /// The actor launched a projectile.
    #[non_exhaustive]
    Fired {
        /// The projectile's number.
        projectile: u32,
        /// At whom it was aimed.
        target: Option<ActorId>,
        /// Where it starts.
        position: Vec3,
        /// In metres a second.
        velocity: Vec3,
    },
    /// A projectile of the actor met a body or a wall, or its time was up.
    #[non_exhaustive]
    Impact {
        /// The projectile's number.
        projectile: u32,
        /// Whom it met.
        target: Option<ActorId>,
        /// Where it ended.
        position: Vec3,
    },
    /// The actor struck an area.
    #[non_exhaustive]
    Blast {
        /// Its centre.
        position: Vec3,
        /// In metres.
        radius: f32,
    },
    /// An effect of the actor took health from someone.
    #[non_exhaustive]
    Hit {
        /// From whom.
        target: ActorId,
        /// How much.
        damage: f32,
        /// The name of the ability that made the effect, or that played the montage which did.
        #[serde(default)]
        ability: Option<Arc<str>>,
    },
    /// The actor lost health to nobody else: to a trap, say, or to a cost of its own.
    #[non_exhaustive]
    Hurt {
        /// How much.
        damage: f32,
    },
    /// An attack of the actor was blocked.
    #[non_exhaustive]
    Blocked {
        /// By whom.
        target: ActorId,
    },
    /// The actor died. The event names its [`killer`](Event::killer).
    Died,
    /// The actor is no longer dead.
    Revived,
    /// A cosmetic message about the actor.
    #[non_exhaustive]
    Cue {
        /// Its tag.
        tag: Arc<str>,
        /// Whether it is a one-off, a start or an end.
        phase: CuePhase,
        /// Who caused it.
        instigator: Option<ActorId>,
        /// Where.
        location: Vec3,
        /// How much.
        magnitude: f32,
    },
    /// The game should play a sound at the actor.
    #[non_exhaustive]
    Sound {
        /// Its name.
        name: Arc<str>,
        /// Its id, if it is in a group.
        sound: Option<SoundId>,
        /// An earlier sound that must stop to make room.
        stops: Option<SoundId>,
    },
    /// Something asked of the actor was refused, or went wrong, and was left out.
    #[non_exhaustive]
    Warning {
        /// What, and why.
        message: Arc<str>,
    },
    /// The actor's tree has handed the game a declared task, and waits for
    /// [`Sim::finish_task`](crate::Sim::finish_task).
    #[non_exhaustive]
    TaskStarted {
        /// Names this run of the task, among those of every actor.
        ticket: Ticket,
        /// The declared name.
        name: Arc<str>,
        /// The value of each declared parameter.
        arguments: Arguments,
    },
    /// The actor's tree no longer wants a declared task that the game has not finished.
    #[non_exhaustive]
    TaskAborted {
        /// As it started with.
        ticket: Ticket,
        /// The declared name.
        name: Arc<str>,
    },
    /// A projectile of the actor went by or landed near a hostile.
    #[non_exhaustive]
    NearMiss {
        /// The projectile's number.
        projectile: u32,
        /// Whom it missed.
        target: ActorId,
        /// Where it came nearest.
        position: Vec3,
    },
    /// An area of the actor will go off later: a grenade has landed, say.
    #[non_exhaustive]
    BlastPlaced {
        /// Its centre.
        position: Vec3,
        /// In metres.
        radius: f32,
        /// How long until its `Blast`.
        seconds: f32,
    },
    /// The actor summoned another, whose `Spawned` has come before.
    #[non_exhaustive]
    Summoned {
        /// Whom.
        target: ActorId,
    },
    /// The actor is the first of its team to see a body or another noticeable thing.
    #[non_exhaustive]
    Noticed {
        /// The thing's tag, such as [`BODY_TAG`](crate::BODY_TAG).
        tag: Arc<str>,
        /// Whose body it is, or whom the thing is on.
        target: Option<ActorId>,
        /// Where.
        location: Vec3,
    },
    /// The actor is opening a door or has opened it, or a door that it opened has shut again.
    #[non_exhaustive]
    Door {
        /// Which door.
        door: FixtureId,
        /// What happened to it.
        phase: DoorPhase,
        /// The middle of its foot.
        position: Vec3,
    },
    /// The actor has stepped onto a platform at one of its stops.
    #[non_exhaustive]
    Boarded {
        /// Which.
        platform: PlatformId,
    },
    /// The actor is stepping off a platform.
    #[non_exhaustive]
    Alighted {
        /// Which.
        platform: PlatformId,
    },
    /// The actor has taken its place at a slot of a smart object.
    #[non_exhaustive]
    Used {
        /// The name of the object's definition.
        name: Arc<str>,
        /// Which slot of which object.
        slot: SlotId,
    },
    /// The actor no longer uses a slot.
    #[non_exhaustive]
    Vacated {
        /// Which slot of which object.
        slot: SlotId,
    },
    /// The actor has taken over as the leader of its squad.
    Promoted,
    /// The actor's role in its squad has changed.
    #[non_exhaustive]
    Role {
        /// The new role, if it has one.
        name: Option<Arc<str>>,
    },
}

/// What an [`EventKind::Door`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DoorPhase {
    /// The actor has come to the door, and begins to open it.
    Opening,
    /// The door is open.
    Opened,
    /// The door's [`shuts_after`](crate::Door::shuts_after) has run out, and it has shut.
    Shut,
}

/// The arguments of a declared task or condition, by the names of its parameters. One of the kind
/// `Enum`, `Class` or `Tag` is given as a [`Value::Name`].
pub type Arguments = BTreeMap<Arc<str>, Value<ActorId>>;

/// The events that the game has not yet been given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EventQueue {
    /// The time that new events are stamped with.
    pub now: f64,
    pub pending: Vec<Event>,
}

impl EventQueue {
    pub fn record(&mut self, actor: ActorId, kind: EventKind) {
        self.push(actor, kind, None);
    }

    pub fn record_death(&mut self, actor: ActorId, killer: Option<ActorId>) {
        self.push(actor, EventKind::Died, killer);
    }

    fn push(&mut self, actor: ActorId, kind: EventKind, killer: Option<ActorId>) {
        let t = self.now;
        self.pending.push(Event {
            t,
            actor,
            kind,
            killer,
        });
    }

    pub fn warn(&mut self, actor: ActorId, message: impl std::fmt::Display) {
        let message = message.to_string().into();
        self.record(actor, EventKind::Warning { message });
    }

    /// The value of `result`, or else nothing and a warning.
    pub fn unless_refused<T>(
        &mut self,
        actor: ActorId,
        result: Result<T, impl std::fmt::Display>,
    ) -> Option<T> {
        result.map_err(|error| self.warn(actor, error)).ok()
    }
}
