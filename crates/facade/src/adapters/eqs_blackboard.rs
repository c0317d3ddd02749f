//! Environment queries that read contexts and parameters from a blackboard, and write their result
//! to it.
//!
//! Names are looked up once, so a request compares no strings.
//!
//! ```
//! use skirmish::adapters::eqs_blackboard::{QueryKeys, ResultKey};
//! use skirmish::blackboard::{Blackboard, KeyType, SchemaDef};
//! use skirmish::eqs::{Circle, Onto, Param, Query, QueryOption, Request, Services};
//! use skirmish::glam::Vec3;
//!
//! let schema = SchemaDef::new("Guard")
//!     .key("Post", KeyType::Vector)
//!     .key("Leash", KeyType::Float)
//!     .key("Goal", KeyType::Vector)
//!     .build()?;
//! let ring = QueryOption::new(Circle::new().around("Post").radius(Param("Radius")));
//! let query: Query =
//!     Query::builder("ring").param("Radius", 1.0).option(ring.projection(Onto::None)).build()?;
//! let keys = QueryKeys::builder(&query, &schema).param("Radius", "Leash")?.build()?;
//! let goal = ResultKey::new(&schema, "Goal")?;
//!
//! let mut board = Blackboard::new(&schema, 7);
//! board.set(schema.key::<Vec3>("Post")?, Vec3::X);
//! board.set(schema.key::<f32>("Leash")?, 4.0);
//! let request = keys.fill(Request::new(Vec3::ZERO), &board, |_actor| None);
//! assert!(goal.write(&mut board, &query.run(&Services::new(), &request)));
//! assert_eq!(board.get(schema.key::<Vec3>("Goal")?), Some(Vec3::new(1.0, 0.0, -4.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use skirmish_blackboard::{Blackboard, Entity, KeyError, KeyId, KeyType, Schema, Value};
use skirmish_eqs::{self as eqs, Category, Host, Item, Outcome, Query, Request};

/// The key types that can hold a location.
const LOCATION_TYPES: [KeyType; 2] = [KeyType::Object, KeyType::Vector];

/// Why a query cannot be bound to a schema.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BindError {
    /// The query has no such context or parameter. [`Query::names`] lists those it has.
    #[error("query `{query}` has no {category} `{name}`")]
    UnknownName {
        /// The query.
        query: String,
        /// Context or parameter.
        category: Category,
        /// The name asked for.
        name: String,
    },
    /// The key for a context or parameter is missing, or of the wrong type.
    #[error("{category} `{name}` of query `{query}`: {error}")]
    Key {
        /// The query.
        query: String,
        /// Context or parameter.
        category: Category,
        /// Its name.
        name: String,
        /// What is wrong with the key.
        error: Box<KeyError>,
    },
}

/// Which keys feed which contexts and parameters of one query.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QueryKeys {
    contexts: Vec<(usize, KeyId)>,
    params: Vec<(usize, KeyId)>,
}

impl QueryKeys {
    /// Starts to bind a query to a schema. By default each context reads the key with the same
    /// name, and parameters keep their defaults.
    pub fn builder<'a, H: Host>(
        query: &'a Query<H>,
        schema: &'a Schema,
    ) -> QueryKeysBuilder<'a, H> {
        let is_assigned = vec![false; query.names(Category::Context).len()];
        QueryKeysBuilder {
            query,
            schema,
            is_assigned,
            keys: Self::default(),
        }
    }

    /// Adds the board's values to a request. `locate` gives the pose of the actor in an Object
    /// key. An unset key, or an actor that is not found, makes an empty context.
    pub fn fill<E: Entity>(
        &self,
        mut request: Request<E>,
        board: &Blackboard<E>,
        mut locate: impl FnMut(E) -> Option<Item<E>>,
    ) -> Request<E> {
        for &(slot, key) in &self.contexts {
            let member = match *board.value(key) {
                Value::Object(actor) => locate(actor),
                Value::Vector(point) => Some(Item::point(point)),
                _ => None,
            };
            request = request.context(slot, member);
        }
        self.params
            .iter()
            .fold(request, |request, &(slot, key)| match *board.value(key) {
                Value::Bool(flag) => request.param(slot, flag),
                Value::Int(number) => request.param(slot, number),
                Value::Float(number) => request.param(slot, number),
                _ => request,
            })
    }
}

/// See [`QueryKeys::builder`]. Each step fails if the query lacks the name, or if the schema
/// lacks the key or gives it another type.
#[derive(Debug)]
pub struct QueryKeysBuilder<'a, H: Host> {
    query: &'a Query<H>,
    schema: &'a Schema,
    /// For each context, whether its source has been chosen.
    is_assigned: Vec<bool>,
    keys: QueryKeys,
}

impl<H: Host> QueryKeysBuilder<'_, H> {
    /// Reads a context from an Object or Vector key with a different name.
    pub fn context(mut self, name: &str, key: &str) -> Result<Self, BindError> {
        let slot = self.slot(Category::Context, name)?;
        self.keys.contexts.push((
            slot,
            self.key(Category::Context, name, key, &LOCATION_TYPES)?,
        ));
        self.is_assigned[slot] = true;
        Ok(self)
    }

    /// Leaves a context for the game to add to each request. Use it for a context with several
    /// members.
    pub fn given_context(mut self, name: &str) -> Result<Self, BindError> {
        let slot = self.slot(Category::Context, name)?;
        self.is_assigned[slot] = true;
        Ok(self)
    }

    /// Reads a numeric parameter from a Float or Int key, or a boolean one from a Bool key.
    pub fn param(mut self, name: &str, key: &str) -> Result<Self, BindError> {
        let slot = self.slot(Category::Param, name)?;
        let types: &[KeyType] = match self.query.param_defaults()[slot] {
            eqs::Value::Number(_) => &[KeyType::Float, KeyType::Int],
            eqs::Value::Flag(_) => &[KeyType::Bool],
        };
        self.keys
            .params
            .push((slot, self.key(Category::Param, name, key, types)?));
        Ok(self)
    }

    /// Binds each remaining context to the key with the same name.
    pub fn build(mut self) -> Result<QueryKeys, BindError> {
        for (slot, name) in self.query.names(Category::Context).iter().enumerate() {
            if !self.is_assigned[slot] {
                self = self.context(name, name)?;
            }
        }
        Ok(self.keys)
    }

    fn slot(&self, category: Category, name: &str) -> Result<usize, BindError> {
        let slot = self
            .query
            .names(category)
            .iter()
            .position(|known| known == name);
        slot.ok_or_else(|| BindError::UnknownName {
            query: self.query.name().to_owned(),
            category,
            name: name.to_owned(),
        })
    }

    fn key(
        &self,
        category: Category,
        name: &str,
        key: &str,
        types: &[KeyType],
    ) -> Result<KeyId, BindError> {
        let found = self.schema.find(key).and_then(|info| info.expect(types));
        found.map(|info| info.id()).map_err(|error| BindError::Key {
            query: self.query.name().to_owned(),
            category,
            name: name.to_owned(),
            error: Box::new(error),
        })
    }
}

/// The key that receives a query's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResultKey {
    key: KeyId,
    holds_actor: bool,
}

impl ResultKey {
    /// A Vector key takes the picked item's position, and an Object key its actor.
    ///
    /// # Errors
    /// If the schema has no such key, or it is of another type.
    pub fn new(schema: &Schema, name: &str) -> Result<Self, KeyError> {
        let info = schema.find(name)?.expect(&LOCATION_TYPES)?;
        Ok(Self {
            key: info.id(),
            holds_actor: info.kind() == KeyType::Object,
        })
    }

    /// The key.
    pub fn id(self) -> KeyId {
        self.key
    }

    /// Writes the picked item. Returns false, and leaves the key alone, if nothing was picked or
    /// the key needs an actor and the item is a point.
    pub fn write<E: Entity>(self, board: &mut Blackboard<E>, outcome: &Outcome<E>) -> bool {
        (outcome.picked).is_some_and(|picked| self.write_item(board, picked.position, picked.actor))
    }

    /// [`ResultKey::write`] for a game that kept only the item.
    pub fn write_item<E: Entity>(
        self,
        board: &mut Blackboard<E>,
        position: glam::Vec3,
        actor: Option<E>,
    ) -> bool {
        match actor {
            _ if !self.holds_actor => board.set_value(self.key, Value::Vector(position)),
            Some(actor) => board.set_value(self.key, Value::Object(actor)),
            None => false,
        }
    }
}
