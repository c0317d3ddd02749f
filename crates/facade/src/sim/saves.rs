//! Saving, restoring and reloading.

use std::sync::Arc;

use super::Sim;
use crate::base::{Loss, Migration, SnapshotError, fingerprint};
use crate::brain::{Definitions, Game};
use crate::save::{Exact, Lasting, Manifest, Restored, open, seal};

impl<G: Game> Sim<G> {
    fn exact(&self) -> Result<Exact, SnapshotError> {
        Exact::of(
            &self.manifest,
            &self.definitions,
            &self.stores,
            &self.brains,
        )
    }

    fn lasting(&self) -> Result<Lasting, SnapshotError> {
        Lasting::of(&self.definitions, &self.stores, &self.brains)
    }

    /// Everything that can change what happens next, but for the definitions and the baked ground.
    /// It opens exactly in this release, and whole in every later one.
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard or as MessagePack,
    /// or a step is half taken and a [command](Game::command_codec) cannot be.
    pub fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        self.brains.commands.check_savable()?;
        Ok(seal(&self.exact()?, Some(&self.lasting()?)))
    }

    /// A smaller and quicker [`save`](Self::save), for rollback and for moving a match. It opens
    /// only in this release, under the same definitions and on the same ground.
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard, or a step is half
    /// taken and a [command](Game::command_codec) cannot be written.
    pub fn save_exact(&self) -> Result<Vec<u8>, SnapshotError> {
        self.brains.commands.check_savable()?;
        Ok(seal(&self.exact()?, None))
    }

    /// A hash of the whole state and of every event so far. Equal runs have equal digests. It
    /// costs about as much as [`save_exact`](Self::save_exact).
    ///
    /// # Errors
    /// If the memory of one of the game's nodes cannot be written by postcard.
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
        let (snapshot, definitions) = (open(bytes)?, &self.definitions);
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
        match restored {
            Ok((mut stores, brains)) => {
                // A rollback would otherwise find all the cover again.
                stores.objects.cover_cache = std::mem::take(&mut self.stores.objects.cover_cache);
                (self.stores, self.brains) = (stores, brains);
            }
            Err(refusal) if !takes_lasting(&refusal) => return Err(refusal),
            Err(refusal) => {
                let lasting = snapshot.lasting(definitions)?.ok_or(refusal)?;
                let restored = lasting.restore(definitions, present, None)?;
                restored.losses.require_none()?;
                self.adopt(restored);
            }
        }
        Ok(())
    }

    /// Opens a save whose definitions or ground have changed since, as after a balance patch.
    /// Poses, attributes, effects, memories and keys are kept by name or former name, and routes and
    /// queries are worked out again. Changed sets are granted and withdrawn, and a tree keeps its
    /// place if its running tasks still exist. A running task, ability or montage that has changed
    /// is interrupted.
    ///
    /// # Errors
    /// If the snapshot is damaged, or is from [`save_exact`](Self::save_exact) and does not open
    /// exactly.
    pub fn restore_migrating(&mut self, bytes: &[u8]) -> Result<Migration, SnapshotError> {
        let snapshot = open(bytes)?;
        let lasting = |sim: &Self| snapshot.lasting(&sim.definitions);
        self.migrate(self.definitions.clone(), snapshot.exact()?, lasting)
    }

    /// Puts changed definitions in place of the present ones, keeping what
    /// [`restore_migrating`](Self::restore_migrating) keeps. Look up anew any tag, key or other
    /// handle that the game has kept.
    ///
    /// The ground is not baked again, and each change that needs a bake is listed as a loss. To
    /// apply those, make a new simulation and give `restore_migrating` this one's save.
    ///
    /// # Errors
    /// If the new definitions name more or fewer meshes than the ground has.
    pub fn reload(&mut self, definitions: &Definitions<G>) -> Result<Migration, SnapshotError> {
        let (wanted, former) = (definitions, &self.definitions);
        let definitions = wanted.on(self.world().meshes());
        let definitions = definitions.map_err(|error| SnapshotError::Ground(error.to_string()))?;
        let definitions = definitions.with_catalog(definitions.in_mesh_order_of(former));
        let unbaked = definitions.unbaked_changes(wanted, former, &self.stores.terrain);
        let lasting = |sim: &Self| sim.lasting().map(Some);
        let exact = self.exact()?;
        // Commands are handed over as they are, since not every game's can be copied.
        let commands = std::mem::take(&mut self.brains.commands);
        let migration = self.migrate(definitions, Some(exact), lasting);
        self.brains.commands = commands;
        let mut migration = migration?;
        migration
            .losses
            .extend(unbaked.into_iter().map(|change| Loss {
                actor: None,
                what: format!("{change}, until the ground is baked again"),
            }));
        Ok(migration)
    }

    /// Takes the exact form if it fits `definitions`, and else the lasting one.
    fn migrate(
        &mut self,
        definitions: Definitions<G>,
        exact: Option<Exact>,
        lasting: impl FnOnce(&Self) -> Result<Option<Lasting>, SnapshotError>,
    ) -> Result<Migration, SnapshotError> {
        let (manifest, present) = (Arc::new(Manifest::of(&definitions)), &self.stores.terrain);
        let restored = exact.as_ref().ok_or(SnapshotError::OtherBuild);
        let restored = restored.and_then(|exact| exact.restore(&definitions, &manifest, present));
        let refusal = match restored {
            Ok(restored) => {
                (self.stores, self.brains) = restored;
                (self.definitions, self.manifest) = (definitions, manifest);
                return Ok(Migration::default());
            }
            Err(refusal) => refusal,
        };
        let exact = exact.as_ref().map(|exact| (exact, &*manifest));
        let restored = (lasting(self)?.ok_or(refusal)?).restore(&definitions, present, exact)?;
        (self.definitions, self.manifest) = (definitions, manifest);
        Ok(self.adopt(restored))
    }

    /// Takes the state of a lasting form, and carries out what follows from its losses.
    fn adopt(&mut self, restored: Restored<G>) -> Migration {
        (self.stores, self.brains) = (restored.stores, restored.brains);
        self.find_cover(self.stores.terrain.meshes());
        for &id in &restored.restarted {
            self.systems().release_brain(id);
            if self.stores.actors[id].controller.is_none() {
                self.systems().configure_senses(id);
            }
        }
        for &id in &restored.to_possess {
            let archetype = self.definitions.kinds.name(self.stores.actors[id].kind);
            let controller = self.add_controller(&archetype.clone());
            let possessed = controller.and_then(|controller| self.possess(controller, id));
            self.stores.events.unless_refused(id, possessed);
        }
        (restored.to_remove.iter()).for_each(|id| self.remove_actor(*id));
        let mut systems = self.systems();
        systems.handle_outputs();
        let everyone: Vec<_> = systems.stores.actors.iter().map(|(id, _)| id).collect();
        for id in everyone {
            (systems.stores.combat(systems.catalog, None)).conclude_dropped_runs(id);
            if restored.disabled.binary_search(&id).is_err() {
                systems.update_life(id);
            }
        }
        systems.handle_outputs();
        restored.losses.migration
    }
}
