//! Blackboards and declared nodes, and the values that they hold.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use skirmish::blackboard::{self, KeyInfo, KeyType, Literal, Rotator};
use skirmish::{Arguments, Catalog, EventKind, Fault, SimError, Ticket};

use super::{HostSim, SimData, change, change_actor, find_actor, optional_actor, read};
use crate::arguments::{Choice, choice, finite, slice, text};
use crate::handles::{Object, Sim};
use crate::ids::{ActorId, Id, TicketId};
use crate::results::{List, Out, intern};
use crate::status::{Result, Status, c_string, call, stale};
use crate::types::Vec3;

type Stored = blackboard::Value<skirmish::ActorId>;

/// Which field of a value is in use.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// None. Writing it clears a key.
    Unset,
    /// `flag`, for a `Bool`.
    Flag,
    /// `integer`, for an `Int`. A `Float` takes it too.
    Integral,
    /// `number`, for a `Float`.
    Number,
    /// `text`, for a `Name` or a `String`, and for the name of an `Enum`, a `Class` or a `Tag`.
    Text,
    /// `vector`, for a `Vector`, and for a `Rotator` as radians of pitch, yaw and roll.
    Vector,
    /// `actor`, for an `Object`.
    Actor,
}

unsafe impl Choice for ValueKind {
    const LAST: u32 = Self::Actor as u32;
}

/// The value of a blackboard key, or of a declared node's parameter.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KeyValue {
    /// Which of the other fields is in use.
    pub kind: MaybeUninit<ValueKind>,
    /// A whole number.
    pub integer: i32,
    /// An actor.
    pub actor: ActorId,
    /// Text. In a value that was read, it is valid until this thread reads another.
    pub text: *const c_char,
    /// A number.
    pub number: f32,
    /// A position, a direction or three angles.
    pub vector: Vec3,
    /// A flag.
    pub flag: bool,
}

/// An argument of a declared condition.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KeyArgument {
    /// The name of the parameter.
    pub name: *const c_char,
    /// Its value.
    pub value: KeyValue,
}

/// A declared task that the game has been handed and has not finished.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RunningTask {
    /// To finish it with, and to read its arguments.
    pub ticket: TicketId,
    /// Whose task it is.
    pub actor: ActorId,
    /// When it started, in seconds from the start of the simulation.
    pub started: f64,
    /// The declared name.
    pub name: *const c_char,
}

impl KeyValue {
    fn of_kind(kind: ValueKind) -> Self {
        Self {
            kind: MaybeUninit::new(kind),
            integer: 0,
            actor: 0,
            text: c"".as_ptr(),
            number: 0.0,
            vector: Vec3::default(),
            flag: false,
        }
    }

    /// A game can write any text, so this is not interned as names are.
    fn of_text(text: &str) -> Self {
        thread_local!(static TEXT: RefCell<CString> = RefCell::default());
        let text = TEXT.with_borrow_mut(|held| {
            *held = c_string(text);
            held.as_ptr()
        });
        Self {
            text,
            ..Self::of_kind(ValueKind::Text)
        }
    }

    /// `variants` are those of an `Enum` key.
    fn of(value: &Stored, variants: &[String], catalog: &Catalog) -> Result<Self> {
        let name = |name: Option<&str>| name.map_or(Self::of_kind(ValueKind::Unset), Self::of_text);
        let vector = |vector| Self {
            vector,
            ..Self::of_kind(ValueKind::Vector)
        };
        Ok(match *value {
            Stored::Unset => Self::of_kind(ValueKind::Unset),
            Stored::Bool(flag) => Self {
                flag,
                ..Self::of_kind(ValueKind::Flag)
            },
            Stored::Int(integer) => Self {
                integer,
                ..Self::of_kind(ValueKind::Integral)
            },
            Stored::Float(number) => Self {
                number,
                ..Self::of_kind(ValueKind::Number)
            },
            Stored::Name(ref text) | Stored::String(ref text) => Self::of_text(text),
            Stored::Enum(index) => name(variants.get(index as usize).map(String::as_str)),
            Stored::Class(class) => name(catalog.class_name(class)),
            Stored::Tag(tag) => name(
                catalog
                    .tag_of(tag)
                    .map(|tag| catalog.abilities().tag_name(tag)),
            ),
            Stored::Vector(point) => vector(point.into()),
            Stored::Rotator(Rotator {
                yaw: y,
                pitch: x,
                roll: z,
            }) => vector(Vec3 { x, y, z }),
            Stored::Object(actor) => Self {
                actor: actor.to_c(),
                ..Self::of_kind(ValueKind::Actor)
            },
            _ => return Err(Status::Invalid.because("a `Struct` can be read only from Rust")),
        })
    }

    /// The value as a key of type `kind` holds it, with an `Enum`, a `Class` or a `Tag` as a name.
    /// One that does not fit is left for the simulation to refuse.
    unsafe fn stored_as(&self, kind: KeyType, sim: &HostSim) -> Result<Stored> {
        Ok(match (choice(self.kind, "kind")?, kind) {
            (ValueKind::Unset, _) => kind.cleared(),
            (ValueKind::Flag, _) => Stored::Bool(self.flag),
            (ValueKind::Integral, KeyType::Float) => Stored::Float(self.integer as f32),
            (ValueKind::Integral, _) => Stored::Int(self.integer),
            (ValueKind::Number, _) => Stored::Float(finite(self.number, "number")?),
            (ValueKind::Text, KeyType::String) => Stored::String(text(self.text, "text")?.into()),
            (ValueKind::Text, _) => Stored::Name(text(self.text, "text")?.into()),
            (ValueKind::Vector, KeyType::Rotator) => {
                let [pitch, yaw, roll] = self.vector.finite("vector")?.to_array();
                Stored::Rotator(Rotator { yaw, pitch, roll })
            }
            (ValueKind::Vector, _) => Stored::Vector(self.vector.finite("vector")?),
            (ValueKind::Actor, _) => Stored::Object(find_actor(sim, self.actor)?.id()),
        })
    }
}

fn find_key<'a>(keys: &'a [KeyInfo], kind: &str, name: &str) -> Result<&'a KeyInfo> {
    let unknown = || Fault::unknown(kind, name, keys.iter().map(KeyInfo::name));
    Ok(keys
        .iter()
        .find(|key| key.name() == name)
        .ok_or_else(unknown)?)
}

fn board(
    sim: &HostSim,
    actor: skirmish::ActorId,
) -> Result<&blackboard::Blackboard<skirmish::ActorId>> {
    let lack = "has no controller";
    let controller = sim.controller_of(actor);
    Ok(controller.ok_or(SimError::Unfit { actor, lack })?.board)
}

/// Reads a key of an actor's blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_key(
    sim: Sim,
    actor: ActorId,
    key: *const c_char,
    value: *mut KeyValue,
) -> Status {
    read(sim, |sim| {
        let (out, board) = (
            Out::new(value, "value")?,
            board(sim, find_actor(sim, actor)?.id())?,
        );
        let key = find_key(board.schema().keys(), "key", text(key, "key")?)?;
        out.set(KeyValue::of(
            board.value(key.id()),
            key.variants(),
            sim.definitions(),
        )?)
    })
}

/// Writes a key of an actor's blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_key(
    sim: Sim,
    actor: ActorId,
    key: *const c_char,
    value: KeyValue,
) -> Status {
    change_actor(sim, actor, |sim, id| {
        let (name, catalog) = (text(key, "key")?, &**sim.definitions());
        let key = find_key(board(sim, id)?.schema().keys(), "key", name)?;
        let resolve = |literal| key.resolve(&literal, catalog);
        let value = match (value.stored_as(key.kind(), sim)?, key.kind()) {
            (Stored::Name(name), KeyType::Enum) => resolve(Literal::Enum(name.to_string()))?,
            (Stored::Name(name), KeyType::Class) => resolve(Literal::Class(name.to_string()))?,
            (Stored::Name(name), KeyType::Tag) => resolve(Literal::Tag(name.to_string()))?,
            (value, _) => value,
        };
        Ok(sim.set_key(id, name, value)?)
    })
}

/// The declared tasks that the game has yet to finish, oldest first. Read them after a restore,
/// since their events are not sent again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_running_tasks(
    sim: Sim,
    tasks: *mut RunningTask,
    capacity: usize,
    item_size: usize,
    count: *mut usize,
) -> Status {
    read(sim, |sim| {
        let list = List::sized(tasks, capacity, item_size, count)?;
        list.fill(sim.world().running_tasks().map(|task| RunningTask {
            ticket: task.ticket.to_c(),
            actor: task.actor.to_c(),
            started: task.started,
            name: intern(&task.name),
        }))
    })
}

/// A task that started and was aborted in one step is among the events alone.
fn arguments_of(data: &SimData, wanted: Ticket) -> Option<&Arguments> {
    let mut running = data.run.sim.world().running_tasks();
    let running = running.find(|task| task.ticket == wanted);
    running.map(|task| &task.arguments).or_else(|| {
        data.events.iter().find_map(|event| match &event.kind {
            EventKind::TaskStarted {
                ticket, arguments, ..
            } if *ticket == wanted => Some(arguments),
            _ => None,
        })
    })
}

/// Reads an argument of a declared task that is running, or that started in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_task_argument(
    sim: Sim,
    ticket: TicketId,
    name: *const c_char,
    value: *mut KeyValue,
) -> Status {
    call(|| {
        let (out, name) = (Out::new(value, "value")?, text(name, "name")?);
        SimData::read(sim, |data| {
            let arguments = arguments_of(data, Id::from_c(ticket)).ok_or_else(|| stale("task"))?;
            let unknown = || Fault::unknown("parameter", name, arguments.keys());
            let value = arguments.get(name).ok_or_else(unknown)?;
            out.set(KeyValue::of(value, &[], data.run.sim.definitions())?)
        })
    })
}

/// Ends a declared task in success or failure, and says whether it was still running: its tree
/// may have left it first. The tree goes on in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_finish_task(
    sim: Sim,
    ticket: TicketId,
    succeeded: bool,
    was_running: *mut bool,
) -> Status {
    change(sim, |sim| {
        Out::new(was_running, "was_running")?.set(sim.finish_task(Id::from_c(ticket), succeeded))
    })
}

/// Sets a declared condition for one actor, or else for all who have no value of their own. It
/// holds wherever a tree gives these arguments; a parameter that is left out may have any value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_sim_set_condition(
    sim: Sim,
    actor_or_none: ActorId,
    name: *const c_char,
    is_true: bool,
    arguments: *const KeyArgument,
    argument_count: usize,
) -> Status {
    change(sim, |sim| {
        let (actor, name) = (optional_actor(sim, actor_or_none)?, text(name, "name")?);
        let params = sim.definitions().declared_condition(name)?.params();
        let read = |argument: &KeyArgument| {
            let name = text(argument.name, "name")?;
            let kind = find_key(params, "parameter", name)?.kind();
            Ok((name, argument.value.stored_as(kind, sim)?))
        };
        let arguments = slice(arguments, argument_count, "arguments")?.iter();
        let arguments = arguments.map(read).collect::<Result<Vec<_>>>()?;
        Ok(sim.set_condition(actor, name, &arguments, is_true)?)
    })
}
