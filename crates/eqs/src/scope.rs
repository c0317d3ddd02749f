//! What a generator or test sees while it runs.

use std::{cell::OnceCell, slice};

use glam::Vec3;

use crate::{
    Actors, Category, Claims, Context, Direction, Flag, Geometry, Host, Item, Name, Navigation,
    Number, Perception, Probe, Problem, Solid, Symbol, Value, Volumes, Walker, World,
    check::NameTable, random, request::Inputs,
};

/// The members of a context. It dereferences to a slice.
#[derive(Clone, Copy, Debug)]
pub struct Members<'a, Id>(MemberList<'a, Id>);

#[derive(Clone, Copy, Debug)]
enum MemberList<'a, Id> {
    One(Item<Id>),
    Many(&'a [Item<Id>]),
    TheItem,
}

impl<Id> Members<'_, Id> {
    /// The members while `item` is under test: for the context `Item`, that item.
    #[inline]
    pub fn given<'b>(&'b self, item: &'b Item<Id>) -> &'b [Item<Id>] {
        match self.0 {
            MemberList::TheItem => slice::from_ref(item),
            _ => self,
        }
    }
}

impl<Id> std::ops::Deref for Members<'_, Id> {
    type Target = [Item<Id>];

    #[inline]
    fn deref(&self) -> &[Item<Id>] {
        match &self.0 {
            MemberList::One(member) => slice::from_ref(member),
            MemberList::Many(members) => members,
            MemberList::TheItem => &[],
        }
    }
}

/// The vectors that a [`Direction`] stands for.
#[derive(Clone, Copy, Debug)]
pub struct Directions<'a, Id> {
    from: Members<'a, Id>,
    to: Option<Members<'a, Id>>,
}

impl<Id> Directions<'_, Id> {
    /// Calls `visit` with each vector, not normalised, for the test of `item`. A line has one for
    /// every pair of its ends' members.
    #[inline]
    pub fn for_each(&self, item: &Item<Id>, mut visit: impl FnMut(Vec3)) {
        for from in self.from.given(item) {
            match &self.to {
                None => visit(from.facing),
                Some(ends) => {
                    (ends.given(item).iter()).for_each(|to| visit(to.position - from.position));
                }
            }
        }
    }
}

/// The world, the request and the claims, for one step of one run.
///
/// Reading a setting that was not passed to the [`Checker`](crate::Checker) ends the run with an
/// error.
pub struct Scope<'a, 'w, H: Host> {
    pub(crate) world: &'a H::World<'w>,
    pub(crate) claims: &'a Claims<H::Id>,
    pub(crate) name_table: &'a NameTable,
    pub(crate) inputs: &'a Inputs<H::Id>,
    pub(crate) generated: &'a [Item<H::Id>],
    pub(crate) test: usize,
    pub(crate) unresolved: OnceCell<String>,
}

macro_rules! required_services {
    ($($method:ident: $service:ident,)*) => {$(
        #[doc = concat!("The world's [`", stringify!($service), "`], or an error if it has none.")]
        pub fn $method(&self) -> Result<&'a dyn $service<H::Id>, Problem> {
            let missing = || Problem::MissingService { service: stringify!($method).to_owned() };
            self.world.$method().ok_or_else(missing)
        }
    )*};
}

impl<'a, 'w, H: Host> Scope<'a, 'w, H> {
    /// The world that the game passed in.
    pub fn world(&self) -> &'a H::World<'w> {
        self.world
    }

    required_services! {
        navigation: Navigation,
        geometry: Geometry,
        actors: Actors,
        perception: Perception,
        volumes: Volumes,
    }

    /// The querier, as it was when the run started.
    pub fn querier(&self) -> &'a Item<H::Id> {
        &self.inputs.querier
    }

    /// Everyone's claims.
    pub fn claims(&self) -> &'a Claims<H::Id> {
        self.claims
    }

    /// All the items of this option, rejected ones too. Empty for a generator.
    pub fn generated(&self) -> &'a [Item<H::Id>] {
        self.generated
    }

    /// A number in [0, 1) that depends only on the random key, the test and the item's index.
    pub fn random(&self, item: &Item<H::Id>) -> f32 {
        random::unit(self.inputs.random_key, self.test as u32, item.index)
    }

    /// The value of a numeric setting.
    #[inline]
    pub fn number(&self, number: &Number) -> f32 {
        match number {
            Number::Constant(value) => *value,
            Number::Param(name) => match self.inputs.params.get(name.index) {
                Some(Value::Number(value)) => *value,
                _ => self.unresolved_name(name, 1.0),
            },
        }
    }

    /// The value of a boolean setting.
    #[inline]
    pub fn flag(&self, flag: &Flag) -> bool {
        match flag {
            Flag::Constant(value) => *value,
            Flag::Param(name) => match self.inputs.params.get(name.index) {
                Some(Value::Flag(value)) => *value,
                _ => self.unresolved_name(name, false),
            },
        }
    }

    /// The members of a context.
    #[inline]
    pub fn members(&self, context: &Context) -> Members<'a, H::Id> {
        Members(match context {
            Context::Querier => MemberList::Many(slice::from_ref(self.querier())),
            Context::Item => MemberList::TheItem,
            Context::Point(point) => MemberList::One(Item::point(*point)),
            Context::Named(name) => MemberList::Many(
                (self.inputs.context(name.index))
                    .unwrap_or_else(|| self.unresolved_name(name, &[])),
            ),
        })
    }

    /// The vectors of a direction.
    pub fn directions(&self, direction: &Direction) -> Directions<'a, H::Id> {
        let (from, to) = match direction {
            Direction::Facing(context) => (self.members(context), None),
            Direction::Line { from, to } => (self.members(from), Some(self.members(to))),
        };
        Directions { from, to }
    }

    /// A name with its key, for calls to the game's services.
    pub fn symbol<'n>(&self, category: Category, name: &'n Name) -> Symbol<'n> {
        let key = self.name_table.list(category).keys.get(name.index).copied();
        Symbol {
            name: name.as_str(),
            key: key.unwrap_or_else(|| self.unresolved_name(name, 0)),
        }
    }

    /// The querier with a navigation filter, for calls to [`Navigation`].
    pub fn walker<'n>(&self, filter: Option<&'n Name>) -> Walker<'n, H::Id> {
        Walker {
            querier: self.querier().actor,
            filter: filter.map(|name| self.symbol(Category::NavigationFilter, name)),
        }
    }

    /// A probe that ignores the querier, for calls to [`Geometry`].
    pub fn probe<'n>(&self, solid: Solid, channel: Option<&'n Name>) -> Probe<'n, H::Id>
    where
        'a: 'n,
    {
        Probe {
            querier: self.querier().actor,
            solid,
            channel: channel.map(|name| self.symbol(Category::Channel, name)),
            ignore: self.querier().actor.as_slice(),
        }
    }

    #[cold]
    fn unresolved_name<T>(&self, name: &Name, fallback: T) -> T {
        self.unresolved.get_or_init(|| name.as_str().to_owned());
        fallback
    }

    /// The result of a step, or an error if the step read a name that the checker never saw.
    pub(crate) fn close(self, result: Result<(), Problem>) -> Result<(), Problem> {
        match self.unresolved.into_inner() {
            Some(name) => Err(Problem::setting(&name, "was not shown to the checker")),
            None => result,
        }
    }
}
