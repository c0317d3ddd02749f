//! Saving, restoring and reloading.

use std::sync::Arc;

use super::Sim;
use crate::defs::{Game, fingerprint};
use crate::nodes::Definitions;
use crate::snapshot::{self, Lasting, Manifest, Migration, Saved, SnapshotError};

impl<G: Game> Sim<G> {
    fn exact(&self) -> Result<Saved, SnapshotError> {
        Saved::of(&self.manifest, &self.definitions, &self.stores, &self.minds)
    }

    fn lasting(&self) -> Result<Lasting, SnapshotError> {
        Lasting::of(&self.definitions, &self.stores, &self.minds)
    }

    /// Everything that can change what happens next, but for the definitions and the baked ground.
    /// It opens exactly in this release, and whole in every later one.
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard or as MessagePack.
    pub fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        Ok(snapshot::seal(&self.exact()?, Some(&self.lasting()?)))
    }

    /// A smaller and quicker [`save`](Self::save), for rollback and for moving a match. It opens
    /// only in this release, under the same definitions and on the same ground.
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard.
    pub fn save_exact(&self) -> Result<Vec<u8>, SnapshotError> {
        Ok(snapshot::seal(&self.exact()?, None))
    }

    /// A hash of the whole state and of every event so far. Equal runs have equal digests. It
    /// costs about as much as [`save_exact`](Self::save_exact).
    ///
    /// # Errors
    /// As `save_exact`.
    pub fn digest(&self) -> Result<u64, SnapshotError> {
        Ok(fingerprint(&self.exact()?))
    }

    /// Goes back to a saved state, from which the run goes on exactly as the saved one did. This
    /// simulation needs the same definitions and ground, with the saved chunks loaded.
    ///
    /// A save from an earlier release opens whole but not exactly: routes are planned again, and
    /// the run goes on by this release's rules. Changes to its definitions are noticed only where
    /// something would be lost.
    ///
    /// # Errors
    /// If the snapshot is damaged, or was made with other definitions or ground.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let (snapshot, definitions) = (snapshot::open(bytes)?, &self.definitions);
        let (exact, present) = (snapshot.exact()?, &self.stores.terrain);
        let restored = exact.as_ref().ok_or(SnapshotError::OtherBuild);
        let restored =
            restored.and_then(|exact| exact.restore(definitions, &self.manifest, present));
        // A level is still the same level when one of its pieces has moved.
        let takes_lasting = |refusal: &SnapshotError| {
            exact.as_ref().is_none_or(|exact| {
                matches!(refusal, SnapshotError::Ground(_)) && present.has_pieces_of(&exact.terrain)
            })
        };
        (self.stores, self.minds) = match restored {
            Ok(restored) => restored,
            Err(refusal) if !takes_lasting(&refusal) => return Err(refusal),
            Err(refusal) => {
                let lasting = snapshot.lasting(definitions)?.ok_or(refusal)?;
                let (stores, minds, losses) = lasting.restore(definitions, present, None)?;
                losses.require_none()?;
                (stores, minds)
            }
        };
        self.scratch = Default::default();
        Ok(())
    }

    /// Opens a save whose definitions or ground have changed since, as after a balance patch.
    /// Poses, attributes, effects, memories and keys are kept by name, and routes and queries are
    /// worked out again. The trees, abilities and montages that changed start afresh.
    ///
    /// # Errors
    /// If the snapshot is damaged, or is from [`save_exact`](Self::save_exact) and does not open
    /// exactly.
    pub fn restore_migrating(&mut self, bytes: &[u8]) -> Result<Migration, SnapshotError> {
        let snapshot = snapshot::open(bytes)?;
        let lasting = |sim: &Self| snapshot.lasting(&sim.definitions);
        let migration = self.migrate(self.definitions.clone(), snapshot.exact()?, lasting)?;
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
        let lasting = |sim: &Self| sim.lasting().map(Some);
        self.migrate(definitions, Some(self.exact()?), lasting)
    }

    /// Takes the exact form if it fits `definitions`, and else the lasting one.
    fn migrate(
        &mut self,
        definitions: Definitions<G>,
        exact: Option<Saved>,
        lasting: impl FnOnce(&Self) -> Result<Option<Lasting>, SnapshotError>,
    ) -> Result<Migration, SnapshotError> {
        let (manifest, present) = (Arc::new(Manifest::of(&definitions)), &self.stores.terrain);
        let restored = exact.as_ref().ok_or(SnapshotError::OtherBuild);
        let restored = restored.and_then(|exact| exact.restore(&definitions, &manifest, present));
        let (stores, minds, migration) = match restored {
            Ok((stores, minds)) => (stores, minds, Migration::default()),
            Err(refusal) => {
                let exact = exact.as_ref().map(|exact| (exact, &*manifest));
                let lasting = lasting(self)?.ok_or(refusal)?;
                let (stores, minds, losses) = lasting.restore(&definitions, present, exact)?;
                (stores, minds, losses.migration)
            }
        };
        (self.definitions, self.manifest, self.stores, self.minds) =
            (definitions, manifest, stores, minds);
        Ok(migration)
    }
}
