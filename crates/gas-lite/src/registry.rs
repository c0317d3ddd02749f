//! The game's own code, registered by name.

use crate::{
    ActorId, Attribute, Calculation, Event, MontageOutcome, NameKind, Op, PlayId, Refusal,
    Resolver, RunId, Spec, System, Tag, TaskId,
};
use smallvec::SmallVec;
use std::sync::Arc;

pub(crate) type MagnitudeFn<Id> =
    Box<dyn Fn(&Calculation<'_, Id>) -> Result<f32, Refusal> + Send + Sync>;
pub(crate) type ExecutionFn<Id> =
    Box<dyn Fn(&Calculation<'_, Id>, &mut Changes) -> Result<(), Refusal> + Send + Sync>;
pub(crate) type HookFn<Id> = Box<dyn Fn(&mut System<Id>, &Executed<'_, Id>) + Send + Sync>;
pub(crate) type Factories<T> = Vec<(String, Arc<dyn Fn(&mut Resolver) -> T + Send + Sync>)>;

/// The game's executions, magnitudes, hooks and custom abilities.
///
/// Each is given as a function that looks its names up once and returns the code to run. It is
/// called whenever a library is built, so one registry serves every reload.
#[derive(Clone)]
pub struct Registry<Id> {
    pub(crate) magnitudes: Factories<MagnitudeFn<Id>>,
    pub(crate) executions: Factories<ExecutionFn<Id>>,
    pub(crate) hooks: Factories<HookFn<Id>>,
    pub(crate) abilities: Factories<Box<dyn CustomAbility<Id>>>,
}

impl<Id> Default for Registry<Id> {
    fn default() -> Self {
        Self {
            magnitudes: Vec::new(),
            executions: Vec::new(),
            hooks: Vec::new(),
            abilities: Vec::new(),
        }
    }
}

impl<Id> std::fmt::Debug for Registry<Id> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl<Id> Registry<Id> {
    pub(crate) fn names(&self) -> impl Iterator<Item = (NameKind, &str)> {
        fn of<T>(kind: NameKind, list: &Factories<T>) -> impl Iterator<Item = (NameKind, &str)> {
            list.iter().map(move |entry| (kind, entry.0.as_str()))
        }
        of(NameKind::Magnitude, &self.magnitudes)
            .chain(of(NameKind::Execution, &self.executions))
            .chain(of(NameKind::Hook, &self.hooks))
            .chain(of(NameKind::CustomAbility, &self.abilities))
    }
}

impl<Id: ActorId> Registry<Id> {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a function that gives one number. It is read on application and at each tick.
    pub fn magnitude<F>(
        &mut self,
        name: &str,
        make: impl Fn(&mut Resolver) -> F + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Fn(&Calculation<'_, Id>) -> Result<f32, Refusal> + Send + Sync + 'static,
    {
        self.magnitudes.push((
            name.to_owned(),
            Arc::new(move |names| Box::new(make(names))),
        ));
        self
    }

    /// Registers an execution. It must be a pure function: it is also tried before anything is
    /// changed, so that a refusal changes nothing.
    pub fn execution<F>(
        &mut self,
        name: &str,
        make: impl Fn(&mut Resolver) -> F + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Fn(&Calculation<'_, Id>, &mut Changes) -> Result<(), Refusal> + Send + Sync + 'static,
    {
        self.executions.push((
            name.to_owned(),
            Arc::new(move |names| Box::new(make(names))),
        ));
        self
    }

    /// Registers a post-execute hook.
    pub fn hook<F>(
        &mut self,
        name: &str,
        make: impl Fn(&mut Resolver) -> F + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut System<Id>, &Executed<'_, Id>) + Send + Sync + 'static,
    {
        self.hooks.push((
            name.to_owned(),
            Arc::new(move |names| Box::new(make(names))),
        ));
        self
    }

    /// Registers a custom ability.
    pub fn ability<A: CustomAbility<Id>>(
        &mut self,
        name: &str,
        make: impl Fn(&mut Resolver) -> A + Send + Sync + 'static,
    ) -> &mut Self {
        self.abilities.push((
            name.to_owned(),
            Arc::new(move |names| Box::new(make(names))),
        ));
        self
    }
}

/// The changes that an execution makes to its target's base values, in order.
#[derive(Debug, Default)]
pub struct Changes(pub(crate) SmallVec<[(Attribute, Op, f32); 4]>);

impl Changes {
    /// Adds a change.
    pub fn push(&mut self, attribute: Attribute, op: Op, magnitude: f32) {
        self.0.push((attribute, op, magnitude));
    }
}

/// What a post-execute hook is told.
#[derive(Debug)]
#[non_exhaustive]
pub struct Executed<'a, Id> {
    /// The actor that was changed.
    pub target: Id,
    /// The attribute that was changed.
    pub attribute: Attribute,
    /// Its current value now.
    pub value: f32,
    /// The spec that changed it.
    pub spec: &'a Spec<Id>,
}

/// An ability written in Rust. One value serves every run; what a run must remember goes in its
/// [`Memory`], which is saved with the system.
///
/// Events and tag changes that it causes are queued, and take effect after it returns.
pub trait CustomAbility<Id>: Send + Sync + 'static {
    /// The last check before activation.
    fn can_activate(&self, _system: &System<Id>, _owner: Id) -> bool {
        true
    }

    /// The run begins, with the event that started it.
    fn start(&self, system: &mut System<Id>, run: Run<Id>, event: Option<&Event<Id>>);

    /// One of its waits is over, or its montage has an outcome.
    fn wake(&self, _system: &mut System<Id>, _run: Run<Id>, _wake: Wake<'_, Id>) {}

    /// The run has ended and is gone; this was its memory.
    fn ended(
        &self,
        _system: &mut System<Id>,
        _run: Run<Id>,
        _memory: &Memory<Id>,
        _cancelled: bool,
    ) {
    }
}

/// A run of an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run<Id> {
    /// Its owner.
    pub owner: Id,
    /// Its id.
    pub id: RunId,
    /// Its ability.
    pub ability: crate::AbilityId,
    /// Its grant's level.
    pub level: f32,
}

/// What a custom ability remembers during one run. It starts empty.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Memory<Id> {
    /// Counters, times and the like.
    pub numbers: Vec<f64>,
    /// Targets and the like.
    pub actors: Vec<Id>,
    /// Waits, to tell them apart.
    pub tasks: Vec<TaskId>,
    /// Effects, to remove them later.
    pub effects: Vec<crate::ActiveEffectId>,
}

impl<Id> Default for Memory<Id> {
    fn default() -> Self {
        Self {
            numbers: Vec::new(),
            actors: Vec::new(),
            tasks: Vec::new(),
            effects: Vec::new(),
        }
    }
}

/// What a running ability can wait for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wait<Id> {
    /// This many seconds.
    Delay(f32),
    /// An event.
    Event {
        /// Its tag.
        tag: Tag,
        /// Its receiver.
        on: Id,
        /// Whether descendants of the tag count.
        include_children: bool,
    },
    /// The owner gaining a tag.
    TagAdded(Tag),
    /// The owner losing a tag.
    TagRemoved(Tag),
    /// A change of an attribute of the owner to a value in a range, ends included.
    Attribute {
        /// Which.
        attribute: Attribute,
        /// The least value that counts.
        at_least: Option<f32>,
        /// The greatest value that counts.
        at_most: Option<f32>,
    },
}

/// Why a custom ability is woken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wake<'a, Id> {
    /// A wait is over. For an event's wait, this is the event.
    Task(TaskId, Option<&'a Event<Id>>),
    /// Its montage has an outcome. There is exactly one outcome besides `BlendOut`.
    Montage(PlayId, MontageOutcome),
}
