//! The game's own code, registered by name.

use crate::{
    ActorId, Attribute, Calculation, Changes, Event, Memory, NameKind, Refusal, Resolver, Run,
    Spec, System, Wake,
};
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

    /// Registers an execution. It must be a pure function: it is also called as a dry run before
    /// anything is changed, so that a refusal changes nothing.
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

/// The argument of a post-execute hook.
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
#[doc(alias = "GameplayAbility")]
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
