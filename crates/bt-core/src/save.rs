//! Saving a brain, and restoring it through its tree.

use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::{
    Brain, Host, Outcome, Tree,
    model::erased::Cell,
    model::shared::{Core, LazyState, Request},
    state::{Goal, Instance, Words},
    time::NEVER,
};

mod lasting;
mod matching;
mod migration;
mod outline;
mod progress;
mod verify;

pub use lasting::LastingBrain;
pub use migration::TreeMigration;
pub use outline::{NamedTrees, Outline};

/// The version of [`SavedBrain`] that this release writes.
pub const STATE_VERSION: u32 = 1;

/// A brain's complete state, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedBrain {
    version: u32,
    now: f64,
    random: Pcg32,
    next_stamp: u32,
    paused: bool,
    single_run: bool,
    start_wanted: bool,
    cooldowns_changed: bool,
    requests: Vec<Request>,
    cooldowns: Vec<(u64, f64)>,
    /// The hash of each slot, and the fingerprint of its tree.
    subtrees: Vec<(u64, u64)>,
    /// Depth first: each instance is followed by an entry for each of its dynamic nodes.
    instances: Vec<Option<SavedInstance>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedInstance {
    fingerprint: u64,
    words: Vec<u32>,
    memory: Vec<u8>,
    tip: u16,
    goal: Option<Goal>,
    result: Option<Outcome>,
}

impl SavedBrain {
    /// The fingerprint of the tree that the brain ran.
    pub fn fingerprint(&self) -> u64 {
        self.instances
            .iter()
            .flatten()
            .next()
            .map_or(0, |instance| instance.fingerprint)
    }
}

/// A node's memory could not be serialised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("a node's memory cannot be saved: {0}")]
pub struct SaveError(String);

/// Why a saved brain could not be restored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The save is in a format that this version does not know.
    #[error("the brain was saved in format {0}; this version reads format {STATE_VERSION}")]
    Version(u32),
    /// The tree is not the one that the brain ran.
    #[error("the tree has changed since the brain was saved")]
    TreeChanged,
    /// A dynamic subtree is not among those given.
    #[error("the brain needs a dynamic subtree with fingerprint {0:016x}")]
    MissingSubtree(u64),
    /// A tree that a lasting save names is not among those given.
    #[error("the brain needs the tree `{0}`")]
    MissingTree(String),
    /// The save is damaged, or a node's type of memory has changed.
    #[error("the saved brain is damaged, or a node's memory has another type now")]
    Damaged,
}

impl<H: Host> Brain<H> {
    /// Saves the brain, with its nodes' memory and its dynamic subtrees' progress.
    ///
    /// # Errors
    /// If some node's memory cannot be written by postcard.
    pub fn save(&self) -> Result<SavedBrain, SaveError> {
        let core = &self.core;
        let mut saved = SavedBrain {
            version: STATE_VERSION,
            now: core.now,
            random: core.random.clone(),
            next_stamp: core.next_stamp,
            paused: core.paused,
            single_run: core.single_run,
            start_wanted: core.start_wanted,
            cooldowns_changed: core.cooldowns_changed,
            requests: Vec::new(),
            cooldowns: Vec::new(),
            subtrees: Vec::new(),
            instances: Vec::new(),
        };
        if let Some(lazy) = &core.lazy {
            saved.requests.extend(lazy.requests.iter().cloned());
            saved.cooldowns.clone_from(&lazy.cooldowns);
            saved.subtrees.extend(
                lazy.subtrees
                    .iter()
                    .map(|(slot, tree)| (*slot, tree.fingerprint())),
            );
        }
        save_instance(&self.instance, &mut saved.instances)
            .map_err(|error| SaveError(error.to_string()))?;
        Ok(saved)
    }

    /// The brain exactly as it was saved. `subtrees` has the trees that were ever given to
    /// [`set_subtree`](Self::set_subtree), in any order; extra ones are ignored.
    ///
    /// # Errors
    /// If a tree has changed or is missing, or the save is damaged.
    pub fn restore(
        tree: &Tree<H>,
        subtrees: &[Tree<H>],
        saved: &SavedBrain,
    ) -> Result<Self, RestoreError> {
        if saved.version != STATE_VERSION {
            return Err(RestoreError::Version(saved.version));
        }
        if saved.fingerprint() != tree.fingerprint() {
            return Err(RestoreError::TreeChanged);
        }
        let assigned = saved
            .subtrees
            .iter()
            .map(|&(slot, wanted)| Ok((slot, find(subtrees, wanted)?.clone())));
        let lazy = LazyState {
            requests: saved.requests.iter().cloned().collect(),
            cooldowns: saved.cooldowns.clone(),
            subtrees: assigned.collect::<Result<_, _>>()?,
        };
        let has_lazy_state = saved.start_wanted
            || lazy.requests.len() + lazy.cooldowns.len() + lazy.subtrees.len() > 0;
        let core = Core {
            now: saved.now,
            dt: 0.0,
            wake: f64::NEG_INFINITY,
            ticking: false,
            is_steady: false,
            polling: false,
            random: saved.random.clone(),
            lazy: has_lazy_state.then(|| Box::new(lazy)),
            next_stamp: saved.next_stamp,
            paused: saved.paused,
            single_run: saved.single_run,
            start_wanted: saved.start_wanted,
            cooldowns_changed: saved.cooldowns_changed,
        };
        let mut entries = saved.instances.iter();
        let instance = restore_instance(Some(tree), subtrees, &mut entries, 0)?
            .ok_or(RestoreError::Damaged)?;
        let cyclic = core
            .lazy
            .iter()
            .flat_map(|lazy| &lazy.subtrees)
            .any(|(slot, tree)| core.reaches(tree, *slot));
        if cyclic || entries.next().is_some() || !core.now.is_finite() {
            return Err(RestoreError::Damaged);
        }
        Ok(Self { core, instance })
    }
}

fn save_instance<H: Host>(
    instance: &Instance<H>,
    into: &mut Vec<Option<SavedInstance>>,
) -> postcard::Result<()> {
    let state = &instance.state;
    into.push(Some(SavedInstance {
        fingerprint: instance.tree.fingerprint(),
        words: state.words.lasting(&instance.tree.0),
        memory: state
            .cells
            .iter()
            .try_fold(Vec::new(), |bytes, cell| Cell::save(&**cell, bytes))?,
        tip: state.tip,
        goal: state.goal,
        result: state.result,
    }));
    for subtree in &state.subtrees {
        match subtree {
            Some(subtree) => save_instance(subtree, into)?,
            None => into.push(None),
        }
    }
    Ok(())
}

fn restore_instance<H: Host>(
    default: Option<&Tree<H>>,
    known: &[Tree<H>],
    entries: &mut std::slice::Iter<'_, Option<SavedInstance>>,
    depth: usize,
) -> Result<Option<Instance<H>>, RestoreError> {
    let entry = entries
        .next()
        .filter(|_| depth <= crate::MAX_DEPTH)
        .ok_or(RestoreError::Damaged)?;
    let Some(saved) = entry else { return Ok(None) };
    let tree = find(default.into_iter().chain(known), saved.fingerprint)?;
    let mut instance = Instance::new(tree);
    let state = &mut instance.state;
    let rest = state
        .cells
        .iter_mut()
        .try_fold(&saved.memory[..], |bytes, cell| {
            Cell::load(&mut **cell, bytes)
        });
    if !rest.is_ok_and(<[u8]>::is_empty) || !tree.0.is_valid_word_count(saved.words.len()) {
        return Err(RestoreError::Damaged);
    }
    state.words = Words(saved.words.as_slice().into());
    // The fingerprint leaves out whether a service sleeps, so it may have slept when it was saved.
    for service in tree.0.services.iter().filter(|service| !service.sleeps) {
        if state.words.time(service.times) == NEVER {
            state.words.set_time(service.times, 0.0);
        }
    }
    (state.tip, state.goal, state.result) = (saved.tip, saved.goal, saved.result);
    for (subtree, (_, default)) in state.subtrees.iter_mut().zip(&tree.0.dynamic) {
        *subtree = restore_instance(default.as_ref(), known, entries, depth + 1)?;
    }
    if !verify::is_valid(&tree.0, state) {
        return Err(RestoreError::Damaged);
    }
    Ok(Some(instance))
}

fn find<'t, H: Host>(
    trees: impl IntoIterator<Item = &'t Tree<H>>,
    wanted: u64,
) -> Result<&'t Tree<H>, RestoreError> {
    trees
        .into_iter()
        .find(|tree| tree.fingerprint() == wanted)
        .ok_or(RestoreError::MissingSubtree(wanted))
}
