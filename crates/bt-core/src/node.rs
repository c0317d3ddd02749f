//! Trees as values, before they are validated.

use crate::setters::setters;
use crate::{
    AnyDecorator, AnyService, AnyTask, Call, FinishMode, Host, Input, Label, Task, Tree,
    decorators::OnAbort,
};

pub(crate) enum Body<H: Host> {
    Selector,
    Sequence,
    Parallel(FinishMode),
    Random,
    Utility,
    Subtree,
    Named(String),
    Dynamic(Label, Option<Tree<H>>),
    Task(AnyTask<H>),
}

impl<H: Host> Clone for Body<H> {
    fn clone(&self) -> Self {
        match self {
            Self::Selector => Self::Selector,
            Self::Sequence => Self::Sequence,
            Self::Parallel(mode) => Self::Parallel(*mode),
            Self::Random => Self::Random,
            Self::Utility => Self::Utility,
            Self::Subtree => Self::Subtree,
            Self::Named(name) => Self::Named(name.clone()),
            Self::Dynamic(slot, default) => Self::Dynamic(slot.clone(), default.clone()),
            Self::Task(task) => Self::Task(task.clone()),
        }
    }
}

/// A node with its attachments and children. [`Tree::new`] checks it.
pub struct Node<H: Host> {
    pub(crate) body: Body<H>,
    pub(crate) name: Option<String>,
    pub(crate) source: Option<String>,
    pub(crate) decorators: Vec<AnyDecorator<H>>,
    pub(crate) services: Vec<AnyService<H>>,
    pub(crate) children: Vec<Self>,
    pub(crate) weight: Option<Input<H>>,
    pub(crate) scope: bool,
    pub(crate) ignore_restart_self: bool,
}

impl<H: Host> Node<H> {
    fn new(body: Body<H>, children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            body,
            name: None,
            source: None,
            decorators: Vec::new(),
            services: Vec::new(),
            children: children.into_iter().collect(),
            weight: None,
            scope: false,
            ignore_restart_self: false,
        }
    }

    /// Tries its children from the left until one succeeds.
    #[doc(alias = "fallback")]
    pub fn selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Body::Selector, children)
    }

    /// Runs its children from the left until one fails.
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Body::Sequence, children)
    }

    /// Runs the task `main`, repeating `background` beside it. The result is that of `main`.
    #[doc(alias = "SimpleParallel")]
    pub fn parallel(mode: FinishMode, main: Self, background: Self) -> Self {
        Self::new(Body::Parallel(mode), [main, background])
    }

    /// A selector whose order is shuffled on entry, weighted by each child's
    /// [`weight`](Self::weight).
    pub fn random_selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Body::Random, children)
    }

    /// A selector that sorts its children on entry by [`weight`](Self::weight), highest first. Ties
    /// keep their order.
    pub fn utility_selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Body::Utility, children)
    }

    /// A leaf.
    pub fn task(task: impl Task<H>) -> Self {
        AnyTask::new(task).into()
    }

    /// Runs another tree once. The decorators on its top node move to this one, so they can abort
    /// lower priorities in the calling tree.
    pub fn subtree(top: Self) -> Self {
        Self::new(Body::Subtree, [top])
    }

    /// As [`subtree`](Self::subtree), for the tree of this name in [`Tree::with_subtrees`].
    pub fn run_behavior(name: impl Into<String>) -> Self {
        Self::new(Body::Named(name.into()), [])
    }

    /// Runs the tree that [`Brain::set_subtree`](crate::Brain::set_subtree) put in `slot`, or else
    /// `default`. It fails if there is neither.
    #[doc(alias = "RunBehaviorDynamic")]
    pub fn dynamic_subtree(slot: &str, default: Option<Tree<H>>) -> Self {
        Self::new(Body::Dynamic(slot.into(), default), [])
    }

    /// Names the node for traces, errors and pictures.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Says where the node was written, such as `guard.ron:12`, for a debugger. It is no part of
    /// the tree's fingerprint or of a save.
    pub fn written_at(mut self, source: impl Into<String>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// Attaches a decorator or a condition.
    #[doc(alias = "decorate", alias = "guard")]
    pub fn when(mut self, decorator: impl Into<AnyDecorator<H>>) -> Self {
        self.decorators.push(decorator.into());
        self
    }

    /// Calls `clean_up` whenever this node is aborted, once its tasks have stopped. It is how a
    /// [closure action](crate::Builder::action) undoes what it began.
    pub fn on_abort(self, clean_up: impl Fn(&mut Call<'_, '_, H>) + Send + Sync + 'static) -> Self {
        self.when(AnyDecorator::new(OnAbort(clean_up)))
    }

    /// Attaches a service.
    pub fn service(mut self, service: AnyService<H>) -> Self {
        self.services.push(service);
        self
    }

    setters! {
        /// It is the node's weight under a random selector, or its score under a utility selector.
        /// Default 1.
        weight: impl Into<Input<H>> => Some,
    }

    /// Makes the decorators below this composite stop watching once it is left.
    pub fn decorator_scope(mut self) -> Self {
        self.scope = true;
        self
    }

    /// Keeps this task running when a restart would only pick it again.
    pub fn ignore_restart_self(mut self) -> Self {
        self.ignore_restart_self = true;
        self
    }
}

impl<H: Host> From<AnyTask<H>> for Node<H> {
    fn from(task: AnyTask<H>) -> Self {
        Self::new(Body::Task(task), [])
    }
}

impl<H: Host> Clone for Node<H> {
    fn clone(&self) -> Self {
        Self {
            body: self.body.clone(),
            name: self.name.clone(),
            source: self.source.clone(),
            decorators: self.decorators.clone(),
            services: self.services.clone(),
            children: self.children.clone(),
            weight: self.weight.clone(),
            ..*self
        }
    }
}
