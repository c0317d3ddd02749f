//! The names by which files call nodes, generators and tests: the built-in ones and the game's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::fields::declared_fields;
use super::{Element, Mistake};
use crate::adapters::tree_blackboard as keyed;
use crate::base::Fault;
use crate::brain::{
    AnyCondition, AnyDecorator, AnyService, Bind, Blueprint, Game, Node, Queries, TreeBuilder,
};
use crate::eqs::{self, Generator, Test};
use crate::nodes;

type ReadNode<G, Part> = fn(&mut Element, &mut TreeBuilder<'_, G>) -> Result<Part, Vec<Mistake>>;
type ReadPart<Part> = fn(&mut Element) -> Result<Part, Vec<Mistake>>;

/// Each name with the fields that it takes and the function that reads them.
pub(super) type Readers<Read> = BTreeMap<String, (&'static [&'static str], Read)>;

type Amendment<G> = Arc<dyn Fn(&mut Blueprint<G>) + Send + Sync>;

/// Reads data files. It knows the built-in nodes, and a game registers its own by name.
///
/// What is registered is a struct with named fields that derives `Deserialize`. In a file it is
/// written like a built-in one, and a field that it lacks is a mistake.
pub struct Loader<G: Game = ()> {
    pub(super) tasks: Readers<ReadNode<G, Node<G>>>,
    pub(super) conditions: Readers<ReadNode<G, AnyCondition<G>>>,
    pub(super) decorators: Readers<ReadNode<G, AnyDecorator<G>>>,
    pub(super) services: Readers<ReadNode<G, AnyService<G>>>,
    pub(super) generators: Readers<ReadPart<Box<dyn Generator<Queries<G>>>>>,
    pub(super) tests: Readers<ReadPart<Box<dyn Test<Queries<G>>>>>,
    /// The tasks and conditions that the game has registered. They win over a declaration, which
    /// wins over a built-in node, so that a later release's nodes break no file.
    pub(super) own_nodes: BTreeSet<String>,
    amendments: Vec<Amendment<G>>,
}

/// One name that files can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term<'a> {
    /// `task`, `condition`, `decorator`, `service`, `generator` or `test`.
    pub kind: &'static str,
    /// The name.
    pub name: &'a str,
    /// Its own fields, besides those that all of its kind have.
    pub fields: &'static [&'static str],
}

fn read_node<G: Game, Part, T: DeserializeOwned + Bind<G, Part>>(
    element: &mut Element,
    tree: &mut TreeBuilder<'_, G>,
) -> Result<Part, Vec<Mistake>> {
    let own_fields = element.clone();
    Ok(element
        .take_rest::<T>()?
        .bind(tree)
        .map_err(|fault| own_fields.blame(&fault))?)
}

macro_rules! register {
    ($loader:ident.$method:ident: $($name:ident $(= $def:ty)?),* ; in $module:ident) => {
        $(register!(@one $loader.$method, $name, $($def,)? $module::$name);)*
    };
    (@one $loader:ident.$method:ident, $name:ident, $def:ty $(, $unused:ty)?) => {
        $loader.$method::<$def>(stringify!($name));
    };
}

impl<G: Game> Loader<G> {
    /// A loader that knows everything built in.
    // Never inlined, so that a game with no data of its own reuses this crate's copy.
    #[inline(never)]
    pub fn new() -> Self {
        let mut loader = Self {
            tasks: Readers::new(),
            conditions: Readers::new(),
            decorators: Readers::new(),
            services: Readers::new(),
            generators: Readers::new(),
            tests: Readers::new(),
            own_nodes: BTreeSet::new(),
            amendments: Vec::new(),
        };
        register!(loader.task: ClearKey, SetKey, SetTagCooldown, Wait; in keyed);
        register!(loader.task: ActivateAbility, FinishWithResult, Idle, MakeNoise, MoveDirectlyToward, MoveTo,
            NextWaypoint, PlayAnimation, PlaySound, RequestPrediction, RotateToFaceBBEntry = nodes::RotateToFace,
            RunBehavior, RunBehaviorDynamic, RunEQSQuery = nodes::RunQuery, TellTeam, WaitBlackboardTime; in nodes);
        register!(loader.condition: Blackboard = keyed::KeyQuery, CompareBBEntries = keyed::CompareKeys; in keyed);
        register!(loader.condition: Attribute, CanActivate, CheckGameplayTagsOnActor = nodes::HasTags, ConeCheck,
            DoesPathExist, IsAtLocation, IsSensed, IsBBEntryOfClass = nodes::IsOfClass; in nodes);
        register!(loader.decorator: Chance, ConditionalLoop, Cooldown, Loop, SetTagCooldown, TagCooldown,
            TimeLimit; in keyed);
        register!(loader.decorator: ForceSuccess, KeepInCone, Token; in nodes);
        register!(loader.service: Claim, DefaultFocus, DistanceTo, OrientToTarget, RunEQS = nodes::QueryService,
            SelectTarget, Stimulus, Strafing, UpdateWarpTarget; in nodes);
        register!(loader.task: AimAt, LeaveBlastArea; in nodes);
        register!(loader.condition: HasLineOfFire, HasSummoned, IsInBlastArea, IsOnTarget; in nodes);
        register!(loader.service: Crouch, Discovery, LastKnown, Suspicion; in nodes);
        register!(loader.generator: ActorsOfKind, Circle, Cone, CurrentLocation, Donut, Grid, PathingGrid,
            PerceivedActors; in eqs);
        register!(loader.test: Distance, Dot, Overlap, Pathfinding, PathfindingBatch, Project, Random, Tags, Trace,
            Unclaimed, Volume; in eqs);
        register!(loader.task: Accompany, MoveInFormation, MoveUnseen, SearchFor, UseSlot; in nodes);
        register!(loader.condition: CanPeekAt, HasRole, InCover, IsFlanked, IsLeader; in nodes);
        register!(loader.service: HoldCover, OfferRole, Peek; in nodes);
        register!(loader.generator: CoverSpots, Slots; in nodes);
        register!(loader.test: CanFireAt, Hidden, RouteExposure; in nodes);
        loader.own_nodes.clear();
        loader
    }

    /// Registers a task.
    pub fn task<T: DeserializeOwned + Bind<G, Node<G>>>(&mut self, name: &str) -> &mut Self {
        self.own_nodes.insert(name.into());
        self.tasks
            .insert(name.into(), (declared_fields::<T>(), read_node::<G, _, T>));
        self
    }

    /// Registers a condition, for `when` lists and for `And`, `Or` and `Not`.
    pub fn condition<T: DeserializeOwned + Bind<G, AnyCondition<G>>>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.own_nodes.insert(name.into());
        self.conditions
            .insert(name.into(), (declared_fields::<T>(), read_node::<G, _, T>));
        self
    }

    /// Registers a decorator that is more than a condition.
    pub fn decorator<T: DeserializeOwned + Bind<G, AnyDecorator<G>>>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.decorators
            .insert(name.into(), (declared_fields::<T>(), read_node::<G, _, T>));
        self
    }

    /// Registers a service.
    pub fn service<T: DeserializeOwned + Bind<G, AnyService<G>>>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.services
            .insert(name.into(), (declared_fields::<T>(), read_node::<G, _, T>));
        self
    }

    /// Registers a generator of environment queries.
    pub fn generator<T: DeserializeOwned + Generator<Queries<G>>>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.generators.insert(
            name.into(),
            (declared_fields::<T>(), |element| {
                Ok(Box::new(element.take_rest::<T>()?))
            }),
        );
        self
    }

    /// Registers a test of environment queries.
    pub fn test<T: DeserializeOwned + Test<Queries<G>>>(&mut self, name: &str) -> &mut Self {
        self.tests.insert(
            name.into(),
            (declared_fields::<T>(), |element| {
                Ok(Box::new(element.take_rest::<T>()?))
            }),
        );
        self
    }

    /// Has every load call `amend` once the files are read and before anything is checked: to
    /// register [executions and custom abilities](Blueprint::ability_code), or to add definitions
    /// in Rust.
    pub fn with(&mut self, amend: impl Fn(&mut Blueprint<G>) + Send + Sync + 'static) -> &mut Self {
        self.amendments.push(Arc::new(amend));
        self
    }

    pub(super) fn amend(&self, blueprint: &mut Blueprint<G>) {
        self.amendments.iter().for_each(|amend| amend(blueprint));
    }

    /// Everything that is registered, by kind and then by name.
    pub fn terms(&self) -> impl Iterator<Item = Term<'_>> {
        fn terms<'a, Read>(
            kind: &'static str,
            readers: &'a Readers<Read>,
        ) -> impl Iterator<Item = Term<'a>> {
            readers
                .iter()
                .map(move |(name, (fields, _))| Term { kind, name, fields })
        }
        terms("task", &self.tasks)
            .chain(terms("condition", &self.conditions))
            .chain(terms("decorator", &self.decorators))
            .chain(terms("service", &self.services))
            .chain(terms("generator", &self.generators))
            .chain(terms("test", &self.tests))
    }

    /// The mistake of an `element` whose kind is no `expected`, such as `"task"`. `others` are the
    /// valid names that are not registered ones.
    pub(super) fn unknown(
        &self,
        element: &Element,
        expected: &[&str],
        others: &[&str],
    ) -> Vec<Mistake> {
        let kind = element.span.kind();
        let name = kind.text();
        if name.is_empty() {
            return element
                .span
                .mistake(format!("expected the name of a {}", expected[0]))
                .into();
        }
        if let Some(term) = self.terms().find(|term| term.name == name) {
            return kind
                .mistake(format!(
                    "`{name}` is a {}, and a {} is needed here",
                    term.kind, expected[0]
                ))
                .into();
        }
        let valid = self
            .terms()
            .filter(|term| expected.contains(&term.kind))
            .map(|term| term.name);
        kind.blame(&Fault::unknown(
            expected[0],
            name,
            valid.chain(others.iter().copied()),
        ))
        .into()
    }
}

impl<G: Game> Default for Loader<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Clone for Loader<G> {
    fn clone(&self) -> Self {
        Self {
            tasks: self.tasks.clone(),
            conditions: self.conditions.clone(),
            decorators: self.decorators.clone(),
            services: self.services.clone(),
            generators: self.generators.clone(),
            tests: self.tests.clone(),
            own_nodes: self.own_nodes.clone(),
            amendments: self.amendments.clone(),
        }
    }
}
