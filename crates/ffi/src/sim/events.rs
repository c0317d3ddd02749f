//! The events of a step, as one flat array.

use std::ffi::c_char;

use skirmish::gas_lite;
use skirmish::{EventKind as Kind, World};

use super::SimData;
use super::senses::Sense;
use crate::handles::{Object, Sim};
use crate::ids::{ActorId, FixtureId, Id, ObjectId, PlatformId, SoundId, TicketId};
use crate::results::{List, intern};
use crate::status::{Status, call};
use crate::types::{LinkKind, Vec3};

/// What happened to an actor. Each kind names the fields that it sets, and the rest are zero or
/// empty. A later release may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EventKind {
    /// A kind that has no name here. The event's text says what it is.
    #[default]
    Other,
    /// It was added, as the archetype `name`.
    Spawned,
    /// It was removed.
    Removed,
    /// Its `sense` reported `target`, or a noise that nobody made, at `position`.
    Sensed,
    /// Its awareness of `target`, at `position`, passed the first threshold.
    Suspected,
    /// It lost sight of `target`.
    Lost,
    /// It no longer remembers `target`.
    Forgot,
    /// Its tree entered the node called `name`.
    Branch,
    /// The decorator `detail`, on the node `name`, aborted what it was doing.
    Aborted,
    /// It got its turn against `target`, from the pool `name`.
    TokenTaken,
    /// That turn is over: `target` and `name`.
    TokenReturned,
    /// The move with `ticket`, which the game ordered, ended with `outcome`.
    MoveEnded,
    /// It planned its route again.
    Replanned,
    /// It is crossing a `link` from `position` to `vector`. `fixture` is the link if the game
    /// added it, and `number` that of a custom kind.
    Link,
    /// It started the ability `name`.
    Ability,
    /// Its ability `name` ended; `flag` says whether it was cut short.
    AbilityEnded,
    /// It started the montage `name`.
    Montage,
    /// Its montage reached the notify `name`.
    Notify,
    /// The window `name` of its montage opened or closed; `flag` says whether it is open.
    Window,
    /// It launched projectile `number` at `target`, from `position` with the velocity `vector`.
    Fired,
    /// Its projectile `number` ended at `position`, on `target` if it met a body.
    Impact,
    /// It struck the area within `amount` metres of `position`.
    Blast,
    /// It took `amount` of health from `target`, by the ability `name`.
    Hit,
    /// It lost `amount` of health to nobody else.
    Hurt,
    /// `target` blocked its attack.
    Blocked,
    /// It died; `target` is its killer, if anyone else was.
    Died,
    /// It is no longer dead.
    Revived,
    /// The cosmetic cue `name`, with its `cue_phase`, `position` and `amount`. `target` caused it.
    Cue,
    /// Play the sound `name` at it. In a group it has the id `sound`, and `stopped_sound` must
    /// stop to make room.
    Sound,
    /// Something asked of it went wrong. The event's text says what.
    Warning,
    /// Its tree has handed the game the declared task `name`, and waits for `ticket` to finish.
    TaskStarted,
    /// Its tree no longer wants the task `name` with `ticket`.
    TaskAborted,
    /// Its projectile `number` went by `target`, nearest at `position`.
    NearMiss,
    /// The area within `amount` metres of `position` will go off in `seconds`.
    BlastPlaced,
    /// It summoned `target`.
    Summoned,
    /// It is the first of its team to see a thing tagged `name` at `position`, on `target`.
    Noticed,
    /// It has come to the door `fixture` at `position`, and begins to open it.
    DoorOpening,
    /// It has opened the door `fixture` at `position`.
    DoorOpened,
    /// The door `fixture` at `position`, which it opened, has shut again.
    DoorShut,
    /// It has stepped onto `platform`.
    Boarded,
    /// It is stepping off `platform`.
    Alighted,
    /// It has taken its place at slot `number` of `smart_object`, whose definition is `name`.
    Used,
    /// It no longer uses slot `number` of `smart_object`.
    Vacated,
    /// It has taken over as the leader of its squad.
    Promoted,
    /// Its role in its squad is now `name`, which may be empty.
    Role,
}

/// How a move ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MoveOutcome {
    /// The actor is within the radius of its goal.
    #[default]
    Arrived,
    /// Others stand on the goal, and the actor has joined them.
    Gathered,
    /// It is as near as it can get to a goal that cannot be reached.
    Partial,
    /// There is no route.
    NoRoute,
    /// It was boxed in for too long.
    Blocked,
    /// The actor that it was following was removed.
    GoalGone,
    /// The actor that it was following is not where it was last sensed.
    GoalLost,
    /// Another move replaced it, or it was cancelled.
    Aborted,
    /// It cannot walk, as when it is dead or moved by the game alone.
    Unable,
}

impl From<skirmish::MoveOutcome> for MoveOutcome {
    fn from(outcome: skirmish::MoveOutcome) -> Self {
        match outcome {
            skirmish::MoveOutcome::Arrived => Self::Arrived,
            skirmish::MoveOutcome::Gathered => Self::Gathered,
            skirmish::MoveOutcome::Partial => Self::Partial,
            skirmish::MoveOutcome::NoRoute => Self::NoRoute,
            skirmish::MoveOutcome::Blocked => Self::Blocked,
            skirmish::MoveOutcome::GoalGone => Self::GoalGone,
            skirmish::MoveOutcome::GoalLost => Self::GoalLost,
            skirmish::MoveOutcome::Aborted => Self::Aborted,
            _ => Self::Unable,
        }
    }
}

/// What a cue tells of.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CuePhase {
    /// A one-off, such as a hit.
    #[default]
    Executed,
    /// A lasting effect became active.
    Added,
    /// A lasting effect became inactive.
    Removed,
}

impl From<gas_lite::CuePhase> for CuePhase {
    fn from(phase: gas_lite::CuePhase) -> Self {
        match phase {
            gas_lite::CuePhase::Added => Self::Added,
            gas_lite::CuePhase::Removed => Self::Removed,
            _ => Self::Executed,
        }
    }
}

/// Something that happened to an actor. Its kind says what the fields after `actor` mean.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SimEvent {
    /// Seconds from the start of the simulation to the end of the step.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// A projectile's number, a slot's, or a custom link's.
    pub number: u32,
    /// Who did it, or whom it happened to.
    pub actor: ActorId,
    /// The other actor.
    pub target: ActorId,
    /// A move or a declared task.
    pub ticket: TicketId,
    /// A door or a link.
    pub fixture: FixtureId,
    /// A platform.
    pub platform: PlatformId,
    /// A smart object.
    pub smart_object: ObjectId,
    /// A sound to play.
    pub sound: SoundId,
    /// A sound to stop.
    pub stopped_sound: SoundId,
    /// A name from the definitions. It is never null.
    pub name: *const c_char,
    /// A second name. It is never null.
    pub detail: *const c_char,
    /// Where.
    pub position: Vec3,
    /// A velocity, or the far end of a link.
    pub vector: Vec3,
    /// Damage, a radius or a magnitude.
    pub amount: f32,
    /// A delay.
    pub seconds: f32,
    /// Which sense reported.
    pub sense: Sense,
    /// How a move ended.
    pub outcome: MoveOutcome,
    /// How a link is crossed.
    pub link: LinkKind,
    /// What a cue tells of.
    pub cue_phase: CuePhase,
    /// Whether an ability was cut short, or a window is open.
    pub flag: bool,
}

impl SimEvent {
    // One line for each kind reads as the table that it is.
    #[rustfmt::skip]
    fn of(event: &skirmish::Event, world: World<'_>) -> Self {
        use EventKind as To;
        let empty = c"".as_ptr();
        let (time, actor) = (event.t, event.actor.to_c());
        let of = |kind| Self { time, actor, kind, name: empty, detail: empty, ..Self::default() };
        let named = |kind, name: &str| Self { name: intern(name), ..of(kind) };
        let maybe_named = |kind, name: &Option<_>| named(kind, Option::as_deref(name).unwrap_or(""));
        match &event.kind {
            Kind::Spawned { archetype, .. } => named(To::Spawned, archetype),
            Kind::Removed => of(To::Removed),
            Kind::Sensed { target, sense, location, .. } => Self { sense: (*sense).into(), ..of(To::Sensed).with(*target).at(*location) },
            Kind::Suspected { target, location, .. } => of(To::Suspected).with(*target).at(*location),
            Kind::Lost { target, .. } => of(To::Lost).with(*target),
            Kind::Forgot { target, .. } => of(To::Forgot).with(*target),
            Kind::Branch { name, .. } => named(To::Branch, name),
            Kind::Aborted { node, decorator, .. } => Self { detail: intern(decorator), ..named(To::Aborted, node) },
            Kind::TokenTaken { pool, target, .. } => named(To::TokenTaken, pool).with(*target),
            Kind::TokenReturned { pool, target, .. } => named(To::TokenReturned, pool).with(*target),
            Kind::MoveEnded { ticket, outcome, .. } => Self { ticket: ticket.to_c(), outcome: (*outcome).into(), ..of(To::MoveEnded) },
            Kind::Replanned => of(To::Replanned),
            Kind::Link { link, start, end, id, .. } => {
                let fixture = world.actor(event.actor).zip(*id).and_then(|(actor, id)| actor.link_fixture(id)).to_c();
                let (link, number) = LinkKind::of(*link);
                Self { link, fixture, number: number.into(), vector: (*end).into(), ..of(To::Link).at(*start) }
            }
            Kind::Ability { name, .. } => named(To::Ability, name),
            Kind::AbilityEnded { name, cancelled, .. } => Self { flag: *cancelled, ..named(To::AbilityEnded, name) },
            Kind::Montage { name, .. } => named(To::Montage, name),
            Kind::Notify { name, .. } => named(To::Notify, name),
            Kind::Window { name, open, .. } => Self { flag: *open, ..named(To::Window, name) },
            Kind::Fired { projectile, target, position, velocity, .. } => Self { number: *projectile, vector: (*velocity).into(), ..of(To::Fired).with(*target).at(*position) },
            Kind::Impact { projectile, target, position, .. } => Self { number: *projectile, ..of(To::Impact).with(*target).at(*position) },
            Kind::NearMiss { projectile, target, position, .. } => Self { number: *projectile, ..of(To::NearMiss).with(*target).at(*position) },
            Kind::Blast { position, radius, .. } => Self { amount: *radius, ..of(To::Blast).at(*position) },
            Kind::BlastPlaced { position, radius, seconds, .. } => Self { amount: *radius, seconds: *seconds, ..of(To::BlastPlaced).at(*position) },
            Kind::Hit { target, damage, ability, .. } => Self { amount: *damage, ..maybe_named(To::Hit, ability).with(*target) },
            Kind::Hurt { damage, .. } => Self { amount: *damage, ..of(To::Hurt) },
            Kind::Blocked { target, .. } => of(To::Blocked).with(*target),
            Kind::Died => of(To::Died).with(event.killer),
            Kind::Revived => of(To::Revived),
            Kind::Cue { tag, phase, instigator, location, magnitude, .. } => Self { cue_phase: (*phase).into(), amount: *magnitude, ..named(To::Cue, tag).with(*instigator).at(*location) },
            Kind::Sound { name, sound, stops, .. } => Self { sound: sound.to_c(), stopped_sound: stops.to_c(), ..named(To::Sound, name) },
            Kind::Warning { .. } => of(To::Warning),
            Kind::TaskStarted { ticket, name, .. } => Self { ticket: ticket.to_c(), ..named(To::TaskStarted, name) },
            Kind::TaskAborted { ticket, name, .. } => Self { ticket: ticket.to_c(), ..named(To::TaskAborted, name) },
            Kind::Summoned { target, .. } => of(To::Summoned).with(*target),
            Kind::Noticed { tag, target, location, .. } => named(To::Noticed, tag).with(*target).at(*location),
            Kind::Door { door, phase, position, .. } => Self { fixture: door.to_c(), ..of(door_kind(*phase)).at(*position) },
            Kind::Boarded { platform, .. } => Self { platform: platform.to_c(), ..of(To::Boarded) },
            Kind::Alighted { platform, .. } => Self { platform: platform.to_c(), ..of(To::Alighted) },
            Kind::Used { name, slot, .. } => Self { smart_object: slot.object.to_c(), number: slot.index, ..named(To::Used, name) },
            Kind::Vacated { slot, .. } => Self { smart_object: slot.object.to_c(), number: slot.index, ..of(To::Vacated) },
            Kind::Promoted => of(To::Promoted),
            Kind::Role { name, .. } => maybe_named(To::Role, name),
            _ => of(To::Other),
        }
    }

    fn with(self, target: impl Into<Option<skirmish::ActorId>>) -> Self {
        let target = target.into().to_c();
        Self { target, ..self }
    }

    fn at(self, position: skirmish::glam::Vec3) -> Self {
        let position = position.into();
        Self { position, ..self }
    }
}

fn door_kind(phase: skirmish::DoorPhase) -> EventKind {
    match phase {
        skirmish::DoorPhase::Opening => EventKind::DoorOpening,
        skirmish::DoorPhase::Opened => EventKind::DoorOpened,
        skirmish::DoorPhase::Shut => EventKind::DoorShut,
        _ => EventKind::Other,
    }
}

/// What the last step reported, in order. They can be read again until the next one ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_events(
    sim: Sim,
    events: *mut SimEvent,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::sized(events, capacity, item_size, count)?;
        SimData::read(sim, |data| {
            let world = data.run.sim.world();
            list.fill(data.events.iter().map(|event| SimEvent::of(event, world)))
        })
    })
}

/// The message of the warning at this index of the events. For any other event, a line for a log,
/// whose form may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_event_text(
    sim: Sim,
    index: u32,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        let list = List::new(text, capacity, count)?;
        SimData::read(sim, |data| {
            match data.events.get(index as usize).map(|event| &event.kind) {
                Some(Kind::Warning { message, .. }) => list.fill_text(message),
                Some(kind) => list.fill_text(&format!("{kind:?}")),
                None => {
                    let message = format!(
                        "`index` is {index}, but there are {} events",
                        data.events.len()
                    );
                    Err(Status::Invalid.because(message))
                }
            }
        })
    })
}
