//! Saving and restoring, exactly or into changed definitions.

mod compatibility;
mod lasting;
mod migrate;
mod remap;
mod spec;

pub use lasting::LastingState;
pub use spec::SavedSpec;

use crate::{compiled::Manifest, sound::GroupState, system::state::Actor, time::Nanos, *};
use smallvec::SmallVec;
use std::sync::Arc;

/// The version of [`SavedState`]'s layout.
pub const STATE_VERSION: u32 = 1;

/// The complete state of a [`System`], with the names that it refers to. Equal states give equal
/// bytes. Undrained outputs are not included.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedState<Id> {
    version: u32,
    manifest: Arc<Manifest>,
    now: Nanos,
    next_serial: u64,
    random: u64,
    reports_tag_counts: bool,
    /// Sorted by id, each with the tags that it held, so that a migration can report the
    /// difference.
    actors: Vec<(Actor<Id>, SmallVec<[Tag; 8]>)>,
    sounds: Vec<GroupState<Id>>,
}

/// Why a state cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved in a layout that this release does not know.
    #[error("the state has version {0}, and this release reads version {STATE_VERSION}")]
    Version(u32),
    /// A definition that it was saved with is gone or different.
    #[error("the {kind} `{name}` is gone or has changed since the state was saved")]
    Changed {
        /// The kind of definition.
        kind: NameKind,
        /// Its name.
        name: String,
    },
    /// It contradicts itself.
    #[error("the state is damaged: {0}")]
    Damaged(&'static str),
    /// The call was made from inside a hook or custom ability.
    #[error("the library cannot be switched from inside a hook or custom ability")]
    Busy,
}

impl<Id: ActorId> System<Id> {
    /// The whole state, as a plain value. Call it between other calls, not from a hook.
    pub fn save(&self) -> SavedState<Id> {
        let mut order: Vec<&Actor<Id>> = self.actors.iter().collect();
        order.sort_unstable_by_key(|actor| actor.id);
        let saved_part = |actor: &Actor<Id>| {
            let mut saved = Actor {
                loose: actor.loose.clone(),
                effects: actor.effects.clone(),
                grants: actor.grants.clone(),
                runs: actor.runs.clone(),
                ..Actor::new(actor.id, actor.values.clone())
            };
            self.clear_ids_added_after(&mut saved, actor.ids_checked_at);
            saved
        };
        SavedState {
            version: STATE_VERSION,
            manifest: Arc::clone(&self.library.manifest),
            now: self.now,
            next_serial: self.next_serial,
            random: self.random,
            reports_tag_counts: self.reports_tag_counts,
            actors: order
                .into_iter()
                .map(|actor| {
                    (
                        saved_part(actor),
                        actor.tags.iter().map(|held| held.0).collect(),
                    )
                })
                .collect(),
            sounds: self.sounds.clone(),
        }
    }

    /// Restores a state exactly. The library may have more definitions, in any order.
    ///
    /// # Errors
    /// A tag or definition is gone or has changed, or the state is damaged or of a later version.
    pub fn restore(
        library: Arc<Library<Id>>,
        state: &SavedState<Id>,
    ) -> Result<Self, RestoreError> {
        let manifest = &state.manifest;
        let lost_tag = manifest
            .tags
            .iter()
            .find(|name| library.tag(name).is_none())
            .map(|name| (NameKind::Tag, name.as_str()));
        let changed = manifest
            .definitions()
            .find(|&(kind, name, fingerprint)| !library.is_unchanged(kind, name, fingerprint));
        if let Some((kind, name)) = changed.map(|entry| (entry.0, entry.1)).or(lost_tag)
            && state.version == STATE_VERSION
        {
            return Err(RestoreError::Changed {
                kind,
                name: name.to_owned(),
            });
        }
        Ok(migrate::load(library, state)?.system)
    }

    /// Restores a state into changed definitions, and lists what had to be dropped.
    ///
    /// Base values, loose tags, effects and grants are kept by name. A changed effect keeps its
    /// time and stacks and takes its new numbers. A run of a changed ability is cancelled, and a
    /// passive one starts again. The outputs report whatever differs from the saved state.
    ///
    /// # Errors
    /// The state is damaged or of a later version.
    pub fn restore_migrating(
        library: Arc<Library<Id>>,
        state: &SavedState<Id>,
    ) -> Result<(Self, Vec<Dropped<Id>>), RestoreError> {
        Ok(migrate::load(library, state)?.reconcile())
    }

    /// Moves a live system to another library, as [`restore_migrating`](Self::restore_migrating)
    /// does. Drain the outputs first: any left are discarded, since they hold the old library's
    /// handles. The game must look its own handles up again.
    ///
    /// # Errors
    /// This is inside a hook or custom ability. Nothing has changed.
    pub fn switch_library(
        &mut self,
        library: Arc<Library<Id>>,
    ) -> Result<Vec<Dropped<Id>>, RestoreError> {
        self.require_idle().or(Err(RestoreError::Busy))?;
        let (system, dropped) = Self::restore_migrating(library, &self.save())?;
        *self = system;
        Ok(dropped)
    }
}
