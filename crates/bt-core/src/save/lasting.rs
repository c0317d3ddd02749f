//! A brain's saved form for save games, which survives later releases and edits to its tree.

use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{NamedTrees, RestoreError, SaveError, TreeMigration, progress::Progress};
use crate::{Brain, BrainStatus, Host, Outcome, Restart, Stop, model::shared};

/// A brain's state for save games. Write it in a format that names its fields, such as MessagePack,
/// and every later release can read it. It also opens after a node's memory gains a
/// `#[serde(default)]` field.
#[doc(alias = "SaveGame")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastingBrain {
    tree: String,
    now: f64,
    random: Pcg32,
    next_run: u32,
    paused: bool,
    stopped: bool,
    single_run: bool,
    start_wanted: bool,
    cooldowns_changed: bool,
    requests: Vec<Request>,
    /// The hash of each tag, and when its cooldown ends.
    cooldowns: Vec<(u64, f64)>,
    /// The hash of each slot, and the name of its tree.
    slots: Vec<(u64, String)>,
    progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Request {
    Finish(u32, Outcome),
    Start,
    Stop(Stop),
    Restart(Restart),
    Swap(u64),
}

impl Request {
    /// `None` for a refresh, which is saved with its node since its index does not last.
    fn of(request: &shared::Request) -> Option<Self> {
        Some(match *request {
            shared::Request::Finish(run, outcome) => Self::Finish(run, outcome),
            shared::Request::Start => Self::Start,
            shared::Request::Stop(how) => Self::Stop(how),
            shared::Request::Restart(how) => Self::Restart(how),
            shared::Request::Swap(slot) => Self::Swap(slot),
            shared::Request::Refresh(..) => return None,
        })
    }

    fn restore(self) -> shared::Request {
        match self {
            Self::Finish(run, outcome) => shared::Request::Finish(run, outcome),
            Self::Start => shared::Request::Start,
            Self::Stop(how) => shared::Request::Stop(how),
            Self::Restart(how) => shared::Request::Restart(how),
            Self::Swap(slot) => shared::Request::Swap(slot),
        }
    }
}

impl LastingBrain {
    /// The name of the tree that the brain ran.
    pub fn tree(&self) -> &str {
        &self.tree
    }

    /// The names of the trees in its slots.
    pub fn subtrees(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|(_, name)| name.as_str())
    }
}

impl<H: Host> Brain<H> {
    /// Saves the brain in a form that later releases read. Store the
    /// [outlines](NamedTrees::outlines) of `trees` with it.
    ///
    /// # Errors
    /// If some node's memory cannot be written as MessagePack.
    pub fn save_lasting(&self, trees: &NamedTrees<H>) -> Result<LastingBrain, SaveError> {
        let (core, lazy) = (&self.core, self.core.lazy.iter());
        let requests = lazy.clone().flat_map(|lazy| &lazy.requests);
        let pending = requests.clone().filter_map(|request| match *request {
            shared::Request::Refresh(depth, part) => Some((depth, part)),
            _ => None,
        });
        let pending: Vec<_> = pending.collect();
        let cooldowns = lazy.clone().flat_map(|lazy| &lazy.cooldowns);
        let slots = lazy.flat_map(|lazy| &lazy.subtrees);
        Ok(LastingBrain {
            tree: trees.name_of(self.tree()),
            now: core.now,
            random: core.random.clone(),
            next_run: core.next_stamp,
            paused: core.paused,
            stopped: matches!(self.status(), BrainStatus::Stopping | BrainStatus::Stopped),
            single_run: core.single_run,
            start_wanted: core.start_wanted,
            cooldowns_changed: core.cooldowns_changed,
            requests: requests.filter_map(Request::of).collect(),
            cooldowns: cooldowns.copied().collect(),
            slots: slots
                .map(|(slot, tree)| (*slot, trees.name_of(tree)))
                .collect(),
            progress: Progress::of(&self.instance, trees, &pending)?,
        })
    }

    /// Restores a brain's running branch, timers and memory into the current trees. It keeps its
    /// place when nodes were added, moved, named or removed around it.
    ///
    /// The next update enters the new decorators of active nodes, and starts their new or changed
    /// services. It also starts again any running task whose parameters have changed; the titles of
    /// those are returned.
    ///
    /// # Errors
    /// If its tree or a running task is gone, an active decorator or service with memory is gone, or
    /// a node cannot read its memory. Then start a new brain, and let it [`inherit`](Self::inherit).
    pub fn restore_lasting(
        saved: &LastingBrain,
        migration: &TreeMigration<'_, H>,
    ) -> Result<(Self, Vec<String>), RestoreError> {
        let found = migration.find(&saved.tree)?;
        let mut brain = Self::new(found.0, 0);
        if let Some(name) = brain.take_settings(saved, migration.trees).pop() {
            return Err(RestoreError::MissingTree(name));
        }
        if !saved.now.is_finite() {
            return Err(RestoreError::Damaged);
        }
        let restored = saved.progress.restore(found, migration, 0)?;
        brain.instance = restored.instance;
        let core = &mut brain.core;
        (core.random, core.next_stamp) = (saved.random.clone(), saved.next_run);
        (core.start_wanted, core.cooldowns_changed) = (saved.start_wanted, saved.cooldowns_changed);
        if saved.start_wanted {
            core.lazy();
        }
        for (depth, part) in restored.pending {
            core.request(shared::Request::Refresh(depth, part));
        }
        for request in &saved.requests {
            core.request(request.restore());
        }
        Ok((brain, restored.restarted))
    }

    /// Copies to a new brain what the game had set on a saved one: its slots and tag cooldowns, and
    /// whether it is paused or stopped. Returns the names of the subtrees that `trees` lacks.
    pub fn inherit(&mut self, saved: &LastingBrain, trees: &NamedTrees<H>) -> Vec<String> {
        let missing = self.take_settings(saved, trees);
        let is_stopped = (saved.requests.iter()).fold(
            saved.stopped && !saved.start_wanted,
            |is_stopped, request| match request {
                Request::Stop(_) => true,
                Request::Start | Request::Restart(Restart::Full) => false,
                _ => is_stopped,
            },
        );
        if is_stopped {
            self.stop(Stop::Forced);
        }
        missing
    }

    fn take_settings(&mut self, saved: &LastingBrain, trees: &NamedTrees<H>) -> Vec<String> {
        let core = &mut self.core;
        (core.paused, core.single_run) = (saved.paused, saved.single_run);
        if saved.now.is_finite() {
            core.now = saved.now;
        }
        if !saved.cooldowns.is_empty() {
            core.lazy().cooldowns.clone_from(&saved.cooldowns);
        }
        let mut missing = Vec::new();
        for (slot, name) in &saved.slots {
            match trees
                .get(name)
                .filter(|(tree, _)| !core.reaches(tree, *slot))
            {
                Some((tree, _)) => core.lazy().subtrees.push((*slot, tree.clone())),
                None => missing.push(name.clone()),
            }
        }
        missing
    }
}
