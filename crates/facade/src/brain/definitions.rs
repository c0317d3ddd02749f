//! Everything that is shared between actors, checked and ready to run.

use std::ops::Deref;
use std::sync::Arc;

use super::{Game, Mind, Queries};
use crate::base::{Fault, Table, fingerprint};
use crate::bt_core::{Brain, Tree};
use crate::catalog::Catalog;
use crate::eqs::Query;
use crate::navmesh::NavMesh;
use crate::terrain::TerrainError;
use crate::world::Stores;

/// The definitions that hold code of the game's.
pub(crate) struct Behaviors<G: Game> {
    /// In the order of the catalog's trees.
    pub trees: Vec<Tree<Mind<G>>>,
    /// For each tree, whether it takes cover.
    pub takes_cover: Vec<bool>,
    pub queries: Table<Arc<Query<Queries<G>>>>,
}

/// Checked archetypes, trees, queries, abilities and montages. They come from a
/// [`Blueprint`](crate::Blueprint) or from [data files](crate::load), and clones share them.
/// They dereference to their [`Catalog`].
pub struct Definitions<G: Game = ()> {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) behaviors: Arc<Behaviors<G>>,
}

impl<G: Game> Definitions<G> {
    /// The tree of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn tree(&self, name: &str) -> Result<&Tree<Mind<G>>, Fault> {
        Ok(&self.behaviors.trees[self.catalog.trees.resolve(name)? as usize])
    }

    /// The environment query of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn query(&self, name: &str) -> Result<&Arc<Query<Queries<G>>>, Fault> {
        self.behaviors.queries.named(name)
    }

    /// A brain at its start, with a random stream that no other has had.
    pub(crate) fn new_brain(&self, kind: u32, stores: &mut Stores) -> Option<Brain<Mind<G>>> {
        let tree = &self.behaviors.trees[self.kinds[kind].tree? as usize];
        stores.clock.brains += 1;
        let seed = fingerprint(&(stores.settings.seed, stores.clock.brains));
        Some(Brain::new(tree, seed))
    }

    /// These definitions, with every archetype on one of `meshes`.
    pub(crate) fn on(&self, meshes: &[NavMesh]) -> Result<Self, TerrainError> {
        self.terrain.check_mesh_count(meshes.len())?;
        Ok(self.with_catalog(self.adapted_to(meshes)))
    }

    /// These definitions, with an `adapted` copy of their catalog if there is one.
    pub(crate) fn with_catalog(&self, adapted: Option<Catalog>) -> Self {
        Self {
            catalog: adapted.map_or_else(|| self.catalog.clone(), Arc::new),
            behaviors: self.behaviors.clone(),
        }
    }
}

impl<G: Game> Deref for Definitions<G> {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.catalog
    }
}

impl<G: Game> Clone for Definitions<G> {
    fn clone(&self) -> Self {
        Self {
            catalog: self.catalog.clone(),
            behaviors: self.behaviors.clone(),
        }
    }
}
