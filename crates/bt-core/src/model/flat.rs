//! The compiled form of a tree: flat arrays in tree order, shared by every brain that runs it.

use std::{ops::Range, sync::Arc};

use super::erased::{MemoryType, Slot};
use crate::{
    AnyDecorator, AnyService, AnyTask, FinishMode, Host, Input, Label, NodeKind, Role, Tree,
    ticking::Ticking,
};

/// The index that stands for no node: the parent of the top.
pub(crate) const NO_NODE: u16 = u16::MAX;
pub(crate) const TOP: u16 = 0;

pub(crate) enum Kind<H: Host> {
    Selector,
    /// Also a fixed subtree, which is a sequence of one.
    Sequence,
    Parallel(FinishMode),
    /// A random or utility selector. From `scores` on, a brain has a word for each child's score,
    /// then as many again for those of a search that may yet be discarded.
    Ranked {
        random: bool,
        children: Box<[(u16, Input<H>)]>,
        scores: usize,
    },
    Task {
        task: AnyTask<H>,
        memory: Slot,
        ticking: Ticking,
    },
    Dynamic {
        slot: usize,
    },
}

pub(crate) struct FlatNode<H: Host> {
    pub kind: Kind<H>,
    pub parent: u16,
    /// One past its last descendant.
    pub end: u16,
    /// How many parallels have it in their background. Each lane runs at most one task.
    pub lane: u8,
    pub is_main: bool,
    pub scope: bool,
    pub force_success: bool,
    pub ignore_restart_self: bool,
    pub decorators: Range<u16>,
    pub services: Range<u16>,
    pub observers: Range<u16>,
    /// One past the last observer of its descendants.
    pub observers_end: u16,
    /// The word that counts its passes, if it has a decorator of [`Role::Loop`].
    pub passes: Option<u32>,
}

impl<H: Host> FlatNode<H> {
    #[inline]
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, Kind::Task { .. } | Kind::Dynamic { .. })
    }
}

pub(crate) struct FlatDecorator<H: Host> {
    pub any: AnyDecorator<H>,
    pub role: Role,
    /// Its place among all the tree's decorators.
    pub index: u16,
    pub node: u16,
    pub memory: Slot,
    /// Its place among the decorators that have an abort mode.
    pub observer: Option<u16>,
    /// The word of its timer, if its [`Watch`](crate::Watch) needs one.
    pub timer: Option<u32>,
    /// Seconds between polls, if positive.
    pub interval: f32,
}

pub(crate) struct FlatService<H: Host> {
    pub any: AnyService<H>,
    pub deviation: f32,
    /// After a tick it has no deadline, until a signal or its own timer gives it one.
    pub sleeps: bool,
    pub node: u16,
    pub memory: Slot,
    /// Two times: the deadline (what is left of it, while inactive), then the last tick.
    pub times: usize,
}

/// Which of 32 observers need more than signals.
#[derive(Clone, Copy, Default)]
pub(crate) struct Masks {
    pub polled: u32,
    pub timed: u32,
}

/// Those that one signal concerns.
#[derive(Clone, Default)]
pub(crate) struct Listeners {
    /// Each group of 32 observers that has any, with their bits.
    pub observers: Vec<(u16, u32)>,
    pub services: Vec<u16>,
}

/// A node's name and description, for printing and debugging.
pub(crate) struct Caption {
    pub kind: NodeKind,
    pub name: Option<Arc<str>>,
    pub description: Arc<str>,
    pub source: Option<String>,
}

pub(crate) struct Flat<H: Host> {
    pub nodes: Vec<FlatNode<H>>,
    pub decorators: Vec<FlatDecorator<H>>,
    pub services: Vec<FlatService<H>>,
    /// A bit for each of the first 32 services that neither sleeps nor has an interval.
    pub polled_services: u32,
    /// The decorator behind each observer.
    pub observers: Vec<u16>,
    pub masks: Vec<Masks>,
    /// By signal.
    pub listeners: Vec<Listeners>,
    pub dynamic: Vec<(Label, Option<Tree<H>>)>,
    pub memory: Vec<(MemoryType, usize)>,
    pub layout: Layout,
    pub captions: Vec<Caption>,
    pub decorator_captions: Vec<Arc<str>>,
    pub service_captions: Vec<String>,
    /// What the fingerprint hashes for each service.
    pub service_signatures: Vec<String>,
    pub fingerprint: u64,
    pub source_fingerprint: u64,
}

/// The offset of each part of a brain's array of words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    pub lane_count: u8,
    pub lanes: usize,
    pub observers: usize,
    pub active_services: usize,
    pub words: usize,
}

impl<H: Host> Flat<H> {
    #[inline]
    pub fn node(&self, index: u16) -> &FlatNode<H> {
        &self.nodes[usize::from(index)]
    }

    #[inline]
    pub fn observer(&self, index: u16) -> &FlatDecorator<H> {
        &self.decorators[usize::from(self.observers[usize::from(index)])]
    }

    /// Whether `node` is `ancestor` or lies below it.
    #[inline]
    pub fn contains(&self, ancestor: u16, node: u16) -> bool {
        ancestor <= node && node < self.node(ancestor).end
    }
}
