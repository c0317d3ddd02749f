//! Resolves the names in nodes, and builds trees that may run one another.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BoundQuery, Game, Mind, PlaceKey, Queries};
use crate::adapters::eqs_blackboard::{BindError, QueryKeys};
use crate::adapters::tree_blackboard::{Binder, BoundParam, Param, ParamValue};
use crate::base::{DefinitionError, DefinitionErrors, Fault, Section, Table};
use crate::blackboard::{Key, KeyError, KeyKind, KeyType, Schema};
use crate::bt_core::{self, Attachment, BuildError, Builder, Idle, Status, Tree};
use crate::catalog::Catalog;
use crate::eqs::Query;
use crate::queries::Delivery;

/// A node of a game's tree, with its attachments and children.
pub type Node<G = ()> = bt_core::Node<Mind<G>>;
/// A test, which can guard a node or be combined with others.
pub type AnyCondition<G = ()> = bt_core::AnyCondition<Mind<G>>;
/// A guard or modifier of a node.
pub type AnyDecorator<G = ()> = bt_core::AnyDecorator<Mind<G>>;
/// Periodic work while a node is active.
pub type AnyService<G = ()> = bt_core::AnyService<Mind<G>>;
/// What a node's callbacks are given. It dereferences to [`Think`](crate::nodes::Think).
pub type Call<'r, 'c, G = ()> = bt_core::Call<'r, 'c, Mind<G>>;

/// Plain data that becomes a `Part` of a tree once its names are resolved: a [`Node`] for a task,
/// an [`AnyCondition`], an [`AnyDecorator`] or an [`AnyService`].
pub trait Bind<G: Game, Part> {
    /// Resolves the names and makes the part.
    ///
    /// # Errors
    /// If a name is unknown or a value is out of range.
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Part, Fault>;
}

pub(super) type TreeRecipe<G> = Box<dyn FnOnce(&mut TreeBuilder<'_, G>) -> Node<G>>;

/// A tree's top node, and its checked form.
type BuiltTree<G> = (Node<G>, Tree<Mind<G>>);

/// The most trees that may run one inside another.
const SUBTREE_LIMIT: usize = 32;

/// The most nodes that trees may take from others, all told. A tree holds a copy of each one that
/// it runs, so a short file could otherwise ask for any amount of memory.
const COPIED_NODE_LIMIT: usize = 1_000_000;

/// All the trees of some definitions, each built when it is first needed.
pub(super) struct TreeSet<G: Game> {
    recipes: Vec<Option<TreeRecipe<G>>>,
    built: Vec<Option<BuiltTree<G>>>,
    /// Which trees take cover, themselves or through a tree that they run.
    takes_cover: Vec<bool>,
    depth: usize,
    copied_nodes: usize,
    errors: Vec<DefinitionError>,
}

type Checked<G> = Table<Option<Arc<Query<Queries<G>>>>>;

impl<G: Game> TreeSet<G> {
    /// The trees, and which of them take cover.
    pub fn build(
        catalog: &Catalog,
        queries: &Checked<G>,
        recipes: Vec<Option<TreeRecipe<G>>>,
        errors: &mut DefinitionErrors,
    ) -> (Vec<Tree<Mind<G>>>, Vec<bool>) {
        let built = recipes.iter().map(|_| None).collect();
        let mut trees = Self {
            takes_cover: vec![false; recipes.len()],
            recipes,
            built,
            depth: 0,
            copied_nodes: 0,
            errors: Vec::new(),
        };
        for index in 0..trees.recipes.len() {
            trees.build_one(catalog, queries, index as u32);
        }
        errors.0.append(&mut trees.errors);
        let built = trees.built.into_iter().flatten();
        (built.map(|(_, tree)| tree).collect(), trees.takes_cover)
    }

    fn build_one(&mut self, catalog: &Catalog, queries: &Checked<G>, index: u32) {
        let Some(recipe) = self.recipes[index as usize].take() else {
            return;
        };
        self.depth += 1;
        let top = recipe(&mut TreeBuilder {
            catalog,
            queries,
            trees: self,
            index,
        });
        self.depth -= 1;
        let built = Tree::new(&top).map(|tree| (top, tree)).or_else(|error| {
            self.errors.push(locate(catalog.trees.name(index), &error));
            let placeholder = Node::selector([]);
            Tree::new(&placeholder).map(|tree| (placeholder, tree))
        });
        self.built[index as usize] = built.ok();
    }
}

fn locate(tree: &str, error: &BuildError) -> DefinitionError {
    let attachment = error.attachment.map(|attachment| match attachment {
        Attachment::Decorator(index) => ("when", index),
        Attachment::Service(index) => ("services", index),
    });
    DefinitionError {
        path: error
            .indices
            .iter()
            .map(|index| ("children", *index))
            .chain(attachment)
            .collect(),
        ..DefinitionError::new(Section::Tree, tree, Fault::new(error))
    }
}

/// Knows every name that the nodes of one tree may use.
///
/// [`task`](Self::task) and the three calls after it note a fault and go on with a stand-in, so a tree
/// is written without `?` and [`Blueprint::build`](crate::Blueprint::build) reports them all.
pub struct TreeBuilder<'a, G: Game = ()> {
    catalog: &'a Catalog,
    queries: &'a Checked<G>,
    trees: &'a mut TreeSet<G>,
    index: u32,
}

impl<'a, G: Game> TreeBuilder<'a, G> {
    /// A leaf.
    pub fn task(&mut self, def: impl Bind<G, Node<G>>) -> Node<G> {
        self.bind(&def).unwrap_or_else(|| Node::task(Idle))
    }

    /// A condition.
    pub fn condition(&mut self, def: impl Bind<G, AnyCondition<G>>) -> AnyCondition<G> {
        self.bind(&def).unwrap_or_else(|| AnyCondition::all([]))
    }

    /// A decorator that is more than a condition.
    pub fn decorator(&mut self, def: impl Bind<G, AnyDecorator<G>>) -> AnyDecorator<G> {
        self.bind(&def)
            .unwrap_or_else(|| AnyCondition::all([]).into())
    }

    /// A service.
    pub fn service(&mut self, def: impl Bind<G, AnyService<G>>) -> AnyService<G> {
        self.bind(&def)
            .unwrap_or_else(|| self.every(1.0, "", |_| {}))
    }

    fn bind<Part>(&mut self, def: &impl Bind<G, Part>) -> Option<Part> {
        let bound = def.bind(self);
        self.note(bound)
    }

    /// The value, or else nothing, with the fault noted against this tree.
    pub(crate) fn note<T>(&mut self, bound: Result<T, Fault>) -> Option<T> {
        let name = self.catalog.trees.name(self.index);
        bound
            .map_err(|fault| {
                self.trees
                    .errors
                    .push(DefinitionError::new(Section::Tree, name, fault))
            })
            .ok()
    }

    /// A task that calls `act` when it starts, and on each later think while it is in progress.
    /// The `description` shows in the debugger, and a save notices when it changes.
    pub fn action(
        &self,
        description: &str,
        act: impl Fn(&mut Call<'_, '_, G>) -> Status + Send + Sync + 'static,
    ) -> Node<G> {
        Builder::default().action(description, act)
    }

    /// A condition that calls `test`, on every think if it has an abort mode.
    pub fn test(
        &self,
        description: &str,
        test: impl Fn(&mut Call<'_, '_, G>) -> bool + Send + Sync + 'static,
    ) -> AnyCondition<G> {
        Builder::default().condition(description, test)
    }

    /// A service that calls `tick` at this interval in seconds; at 0, on every think.
    pub fn every(
        &self,
        seconds: f32,
        description: &str,
        tick: impl Fn(&mut Call<'_, '_, G>) + Send + Sync + 'static,
    ) -> AnyService<G> {
        Builder::default().every(seconds, description, tick)
    }

    /// The tags, attributes, archetypes, filters and channels.
    pub fn catalog(&self) -> &'a Catalog {
        self.catalog
    }

    /// Notes that this tree takes cover. The cover for the archetypes that run it is then found as
    /// a level loads, and not in the middle of a fight.
    pub fn takes_cover(&mut self) {
        self.trees.takes_cover[self.index as usize] = true;
    }

    /// The tree's schema.
    pub fn schema(&self) -> &'a Schema {
        &self.catalog.trees[self.index]
    }

    /// Runs `bind` on the tree's keys.
    ///
    /// # Errors
    /// Its error, with the nearest valid name.
    pub fn with_keys<T>(
        &self,
        bind: impl FnOnce(&Binder<'a>) -> Result<T, KeyError>,
    ) -> Result<T, Fault> {
        bind(&Binder::new(self.schema()).with_names(self.catalog))
            .map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &KeyError) -> Fault {
        let unknown_name = match error {
            KeyError::UnknownKey { key, .. } if key.is_empty() => {
                Some(Fault::new("a field that names a key is missing"))
            }
            KeyError::UnknownKey { key, .. } => Some(Fault::unknown(
                "key",
                key,
                self.schema().keys().iter().map(|key| key.name()),
            )),
            KeyError::UnknownVariant { name, valid, .. } => {
                Some(Fault::unknown("variant", name, valid))
            }
            KeyError::UnknownName {
                name,
                kind: KeyType::Tag,
                ..
            } => self.catalog.tag(name).err(),
            KeyError::UnknownName { name, .. } => self.catalog.class(name).err(),
            _ => None,
        };
        unknown_name.unwrap_or_else(|| Fault::about(error.name(), error))
    }

    /// A key of one type.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn key<T: KeyKind>(&self, name: &str) -> Result<Key<T>, Fault> {
        self.with_keys(|keys| keys.key(name))
    }

    /// A Vector or Object key.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn place(&self, name: &str) -> Result<PlaceKey, Fault> {
        self.with_keys(|keys| keys.key_of(name, &[KeyType::Vector, KeyType::Object]))
            .map(PlaceKey)
    }

    /// A parameter that is a constant or a key.
    ///
    /// # Errors
    /// If its key is unknown or has another type.
    pub fn param<T: ParamValue>(&self, param: &Param<T>) -> Result<BoundParam<T>, Fault> {
        self.with_keys(|keys| param.bind(keys))
    }

    /// An environment query. `contexts` and `params` name the keys that feed it; any other
    /// context reads the key of its own name, and any other parameter keeps its default.
    ///
    /// # Errors
    /// If a name is unknown, or a key has the wrong type.
    pub fn query(
        &self,
        name: &str,
        contexts: &BTreeMap<String, String>,
        params: &BTreeMap<String, String>,
    ) -> Result<BoundQuery, Fault> {
        let index = self.queries.resolve(name)?;
        // A faulty query has been reported, and these definitions will not run.
        let keys = self.queries[index]
            .as_ref()
            .map_or(Ok(QueryKeys::default()), |query| {
                let bind = || {
                    let mut keys = QueryKeys::builder(query, self.schema());
                    keys = contexts
                        .iter()
                        .try_fold(keys, |keys, (name, key)| keys.context(name, key))?;
                    params
                        .iter()
                        .try_fold(keys, |keys, (name, key)| keys.param(name, key))?
                        .build()
                };
                bind().map_err(|error| match &error {
                    BindError::UnknownName { category, name, .. } => {
                        Fault::unknown(&category.to_string(), name, query.names(*category))
                    }
                    BindError::Key { error: cause, .. } => Fault {
                        cause: error.to_string(),
                        ..self.explain(cause)
                    },
                })
            })?;
        Ok(BoundQuery {
            query: index,
            keys,
            mode: None,
            claim: None,
            delivery: Delivery::default(),
        })
    }

    /// The top node and the checked form of another tree, which runs on this one's keys.
    ///
    /// # Errors
    /// If it is unknown, needs keys that this tree lacks, or would come to run itself.
    pub fn subtree(&mut self, name: &str) -> Result<(Node<G>, Tree<Mind<G>>), Fault> {
        let index = self.catalog.trees.resolve(name)?;
        let needed = &self.catalog.trees[index];
        if !self.catalog.fits(self.schema(), needed) {
            let cause = format!(
                "`{name}` needs the schema `{}`, which this tree's does not extend",
                needed.name()
            );
            return Err(Fault::about(name, cause));
        }
        if self.trees.depth >= SUBTREE_LIMIT {
            return Err(Fault::about(
                name,
                format!("more than {SUBTREE_LIMIT} trees run one inside another"),
            ));
        }
        self.trees.build_one(self.catalog, self.queries, index);
        let Some(built) = &self.trees.built[index as usize] else {
            return Err(Fault::about(
                name,
                format!("`{name}` would come to run itself"),
            ));
        };
        let copied = self.trees.copied_nodes + built.1.nodes().len();
        if copied > COPIED_NODE_LIMIT {
            let cause = format!("trees run more than {COPIED_NODE_LIMIT} nodes of other trees");
            return Err(Fault::about(name, cause));
        }
        self.trees.copied_nodes = copied;
        self.trees.takes_cover[self.index as usize] |= self.trees.takes_cover[index as usize];
        Ok(built.clone())
    }
}
