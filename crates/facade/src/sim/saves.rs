//! Saving, restoring and reloading.

use std::sync::Arc;

use super::Sim;
use crate::defs::{Game, fingerprint};
use crate::nodes::Definitions;
use crate::snapshot::{self, Manifest, Migration, Saved, SnapshotError};

impl<G: Game> Sim<G> {
    fn saved(&self) -> Result<Saved, SnapshotError> {
        Saved::of(&self.manifest, &self.definitions, &self.stores, &self.minds)
    }

    /// Everything that can change what happens next, but for the definitions and the baked ground.
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard.
    pub fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        Ok(snapshot::seal(&self.saved()?))
    }

    /// A hash of the whole state and of every event so far. Equal runs have equal digests. It
    /// costs about as much as a save.
    ///
    /// # Errors
    /// As [`save`](Self::save).
    pub fn digest(&self) -> Result<u64, SnapshotError> {
        Ok(fingerprint(&self.saved()?))
    }

    /// Goes back to a saved state, from which the run goes on exactly as the saved one did. This
    /// simulation needs the same definitions and ground, with the saved chunks loaded.
    ///
    /// # Errors
    /// If the snapshot is damaged, or was made with other definitions or ground.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let saved = snapshot::open(bytes)?;
        saved.manifest.require_same(&self.manifest)?;
        let (stores, minds, migration) = snapshot::restore(
            &self.definitions,
            &self.manifest,
            saved,
            &self.stores.terrain,
            true,
        )?;
        if let Some(loss) = migration.losses.first() {
            return Err(SnapshotError::Damaged(format!(
                "it does not fit the game's own nodes ({loss})"
            )));
        }
        (self.stores, self.minds, self.scratch) = (stores, minds, Default::default());
        Ok(())
    }

    /// Opens a save whose definitions or ground have changed since, as after a balance patch.
    /// Poses, attributes, effects, memories and keys are kept by name; the trees, abilities,
    /// montages and queries that changed start afresh.
    ///
    /// # Errors
    /// If the snapshot is damaged.
    pub fn restore_migrating(&mut self, bytes: &[u8]) -> Result<Migration, SnapshotError> {
        let migration = self.migrate(self.definitions.clone(), snapshot::open(bytes)?)?;
        self.scratch = Default::default();
        Ok(migration)
    }

    /// Puts changed definitions in place of the present ones, keeping what
    /// [`restore_migrating`](Self::restore_migrating) keeps. The ground is not baked again. Look
    /// up anew any tag, key or other handle that the game has kept.
    ///
    /// # Errors
    /// If the new definitions name more or fewer meshes than the ground has.
    pub fn reload(&mut self, definitions: &Definitions<G>) -> Result<Migration, SnapshotError> {
        let definitions = definitions.on(self.world().meshes());
        let definitions = definitions.map_err(|error| SnapshotError::Ground(error.to_string()))?;
        self.migrate(definitions, self.saved()?)
    }

    fn migrate(
        &mut self,
        definitions: Definitions<G>,
        saved: Saved,
    ) -> Result<Migration, SnapshotError> {
        let manifest = Arc::new(Manifest::of(&definitions));
        let (stores, minds, migration) =
            snapshot::restore(&definitions, &manifest, saved, &self.stores.terrain, false)?;
        (self.definitions, self.manifest, self.stores, self.minds) =
            (definitions, manifest, stores, minds);
        Ok(migration)
    }
}
