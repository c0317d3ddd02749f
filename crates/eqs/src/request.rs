//! A request to run a query: the querier, the contexts and the parameters.

use std::mem::discriminant;

use glam::Vec3;

use crate::setters::setters;
use crate::{
    ActorId, Category, Domain, Item, Location, Problem, Value,
    check::{NameTable, wrong_type},
    macros::choice,
};

choice! {
    /// How the result is picked from the scored items.
    #[doc(alias = "EnvQueryRunMode")]
    RunMode {
        /// The first item with the top score.
        Best,
        /// Any item that scores at least 95% of the best.
        RandomTop5,
        /// Any item that scores at least 75% of the best.
        RandomTop25,
        /// Every item, best first. Ties are in the order of generation.
        All,
    }
}

/// A context or parameter, by name or by its index in [`Query::names`](crate::Query::names).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Its index, which needs no allocation or string comparison.
    Index(usize),
    /// As written in the query.
    Name(String),
}

impl From<usize> for Slot {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Slot {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl Slot {
    fn resolve(&self, name_table: &NameTable, category: Category) -> Result<usize, Problem> {
        let list = name_table.list(category);
        match self {
            Self::Index(index) if *index < list.names.len() => Ok(*index),
            Self::Index(index) => Err(list.unknown(category, &format!("#{index}"))),
            Self::Name(name) => list
                .position(name)
                .ok_or_else(|| list.unknown(category, name)),
        }
    }
}

/// The inputs of one run of a query. They are copied when the run starts, so later changes have no
/// effect.
///
/// To avoid allocating, keep one request, pass it through [`Request::reuse`], and give slots by
/// index.
#[doc(alias = "EnvQueryRequest")]
#[derive(Clone, Debug)]
pub struct Request<Id> {
    querier: Item<Id>,
    /// Each context's slot, and the range of `members` that it has.
    contexts: Vec<(Slot, usize, usize)>,
    members: Vec<Item<Id>>,
    params: Vec<(Slot, Value)>,
    mode: Option<RunMode>,
    random_key: u64,
    claim_radius: Option<f32>,
    explain: bool,
}

impl<Id> Default for Request<Id> {
    /// A request from the origin, with no actor.
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl<Id> Request<Id> {
    /// A request by an [`Item::actor`] or, for a preview, from a bare point.
    pub fn new(querier: impl Into<Item<Id>>) -> Self {
        Self {
            querier: querier.into(),
            contexts: Vec::new(),
            members: Vec::new(),
            params: Vec::new(),
            mode: None,
            random_key: 0,
            claim_radius: None,
            explain: false,
        }
    }

    /// Like [`Request::new`], but keeps this request's memory.
    #[must_use]
    pub fn reuse(self, querier: impl Into<Item<Id>>) -> Self {
        let Self {
            mut contexts,
            mut members,
            mut params,
            ..
        } = self;
        contexts.clear();
        members.clear();
        params.clear();
        Self {
            contexts,
            members,
            params,
            ..Self::new(querier)
        }
    }

    /// Gives a named context its members, which may be none. The last call for a slot wins.
    #[must_use]
    pub fn context(
        mut self,
        slot: impl Into<Slot>,
        members: impl IntoIterator<Item = impl Into<Item<Id>>>,
    ) -> Self {
        let start = self.members.len();
        self.members.extend(members.into_iter().map(Into::into));
        self.contexts.push((slot.into(), start, self.members.len()));
        self
    }

    /// Overrides a parameter. The last call for a slot wins.
    #[must_use]
    pub fn param(mut self, slot: impl Into<Slot>, value: impl Into<Value>) -> Self {
        self.params.push((slot.into(), value.into()));
        self
    }

    setters! {
        /// It overrides the query's run mode.
        mode: RunMode => Some,
        /// It seeds the random test and the random run modes. Default: 0.
        random_key: u64,
    }

    /// Has a [`Scheduler`](crate::Scheduler) claim the result for the querier, replacing the
    /// querier's last claim. The radius is in metres.
    #[must_use]
    pub fn claim(mut self, radius: f32) -> Self {
        self.claim_radius = Some(radius);
        self
    }

    /// Asks for a [`Report`](crate::Report) with the outcome.
    #[must_use]
    pub fn explain(mut self) -> Self {
        self.explain = true;
        self
    }
}

/// A request resolved against its query, with every slot filled by index.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Inputs<Id> {
    pub querier: Item<Id>,
    /// The range of `members` that each context has.
    pub contexts: Vec<(u32, u32)>,
    pub members: Vec<Item<Id>>,
    pub params: Vec<Value>,
    pub mode: RunMode,
    pub random_key: u64,
    pub claim_radius: Option<f32>,
    pub explain: bool,
}

impl<Id> Default for Inputs<Id> {
    fn default() -> Self {
        Self {
            querier: Vec3::ZERO.into(),
            contexts: Vec::new(),
            members: Vec::new(),
            params: Vec::new(),
            mode: RunMode::Best,
            random_key: 0,
            claim_radius: None,
            explain: false,
        }
    }
}

/// An invalid range, which marks a context that the request left out.
const NOT_GIVEN: (u32, u32) = (1, 0);

impl<Id: ActorId> Inputs<Id> {
    pub fn fill(
        &mut self,
        request: &Request<Id>,
        name_table: &NameTable,
        mode: RunMode,
    ) -> Result<(), Problem> {
        self.querier = request.querier;
        self.mode = request.mode.unwrap_or(mode);
        self.random_key = request.random_key;
        self.claim_radius = request.claim_radius;
        self.explain = request.explain;
        self.members.clone_from(&request.members);
        self.contexts.clear();
        self.contexts
            .resize(name_table.list(Category::Context).names.len(), NOT_GIVEN);
        for (slot, start, end) in &request.contexts {
            self.contexts[slot.resolve(name_table, Category::Context)?] =
                (*start as u32, *end as u32);
        }
        self.params.clone_from(&name_table.defaults);
        for (slot, value) in &request.params {
            self.params[slot.resolve(name_table, Category::Param)?] = *value;
        }
        Ok(())
    }

    pub fn context(&self, index: usize) -> Option<&[Item<Id>]> {
        let &(start, end) = self.contexts.get(index)?;
        self.members.get(start as usize..end as usize)
    }

    /// Validates everything that generators and tests assume.
    pub fn validate(&self, name_table: &NameTable) -> Result<(), (Location, Problem)> {
        self.validate_values(name_table)
            .map_err(|problem| (Location::default(), problem))?;
        for constraint in &name_table.constraints {
            if let Value::Number(value) = self.params[constraint.param] {
                (constraint.domain.check(constraint.field, value))
                    .map_err(|problem| (constraint.location, problem))?;
            }
        }
        Ok(())
    }

    fn validate_values(&self, name_table: &NameTable) -> Result<(), Problem> {
        if !self.querier.is_finite() {
            return Err(Problem::not_finite("the querier's pose"));
        }
        let too_far = |name| Problem::setting(name, "is more than 10,000 km from the origin");
        if self.querier.is_too_far() {
            return Err(too_far("Querier"));
        }
        if let Some(radius) = self.claim_radius {
            Domain::NotNegative.check("claim", radius)?;
        }
        for (index, name) in name_table.list(Category::Context).names.iter().enumerate() {
            let members = (self.context(index))
                .ok_or_else(|| Problem::MissingContext { name: name.clone() })?;
            if !members.iter().all(Item::is_finite) {
                return Err(Problem::not_finite(format!("a member of context `{name}`")));
            }
            if members.iter().any(Item::is_too_far) {
                return Err(too_far(name));
            }
        }
        for (index, name) in name_table.list(Category::Param).names.iter().enumerate() {
            let default = name_table.defaults[index];
            match self.params.get(index) {
                Some(value) if discriminant(value) == discriminant(&default) => {
                    if let Value::Number(number) = *value {
                        Domain::Unbounded.check(name, number)?;
                    }
                }
                _ => return Err(wrong_type(name, default)),
            }
        }
        Ok(())
    }
}
