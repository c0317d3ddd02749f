//! Trees as values, before they are checked.

use std::sync::Arc;

use crate::{
    AbortMode, AnyCondition, Call, Decorator, FinishMode, Host, Input, Label, Notify, Service,
    Task, Tree,
    decorators::OnAbort,
    erased::{ErasedDecorator, ErasedService, ErasedTask},
};

/// A task of any type.
pub struct AnyTask<H: Host>(pub(crate) Arc<dyn ErasedTask<H>>);

impl<H: Host> AnyTask<H> {
    /// Erases a task's type.
    pub fn new(task: impl Task<H>) -> Self {
        Self(Arc::new(task))
    }
}

impl<H: Host> Clone for AnyTask<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A decorator of any type, with its options.
pub struct AnyDecorator<H: Host> {
    pub(crate) inner: Arc<dyn ErasedDecorator<H>>,
    pub(crate) inverse: bool,
    pub(crate) aborts: AbortMode,
    pub(crate) notify: Notify,
}

impl<H: Host> AnyDecorator<H> {
    /// Erases a decorator's type. It starts with no abort mode.
    pub fn new(decorator: impl Decorator<H>) -> Self {
        Self {
            inner: Arc::new(decorator),
            inverse: false,
            aborts: AbortMode::None,
            notify: Notify::default(),
        }
    }

    /// Negates the test.
    #[doc(alias = "inverter", alias = "invert")]
    pub fn inverse(self) -> Self {
        Self {
            inverse: !self.inverse,
            ..self
        }
    }

    /// Sets what it interrupts.
    pub fn aborts(self, aborts: AbortMode) -> Self {
        Self { aborts, ..self }
    }

    /// Sets what counts as a change.
    pub fn notify(self, notify: Notify) -> Self {
        Self { notify, ..self }
    }
}

impl<H: Host> Clone for AnyDecorator<H> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            ..*self
        }
    }
}

impl<H: Host> From<AnyCondition<H>> for AnyDecorator<H> {
    fn from(condition: AnyCondition<H>) -> Self {
        Self::new(crate::conditions::ConditionDecorator(condition))
    }
}

/// A service of any type, with its schedule.
pub struct AnyService<H: Host> {
    pub(crate) inner: Arc<dyn ErasedService<H>>,
    pub(crate) interval: f32,
    pub(crate) deviation: Option<f32>,
    pub(crate) tick_on_search_start: bool,
    pub(crate) restart_timer: bool,
}

impl<H: Host> AnyService<H> {
    /// Erases a service's type. It ticks every 0.5 s, give or take 0.1 s.
    pub fn new(service: impl Service<H>) -> Self {
        Self {
            inner: Arc::new(service),
            interval: 0.5,
            deviation: None,
            tick_on_search_start: false,
            restart_timer: false,
        }
    }

    /// Sets the seconds between ticks. 0 means every update, whatever the deviation.
    pub fn interval(self, interval: f32) -> Self {
        Self { interval, ..self }
    }

    /// Sets how many seconds each interval may be longer or shorter. By default a fifth of the
    /// interval, and at most 0.1.
    #[doc(alias = "RandomDeviation", alias = "jitter")]
    pub fn deviation(self, deviation: f32) -> Self {
        Self {
            deviation: Some(deviation),
            ..self
        }
    }

    /// Also ticks when a search passes its node, so that decorators below see fresh values.
    pub fn tick_on_search_start(self) -> Self {
        Self {
            tick_on_search_start: true,
            ..self
        }
    }

    /// Waits a full interval after each activation, instead of the time that was left.
    pub fn restart_timer_on_activation(self) -> Self {
        Self {
            restart_timer: true,
            ..self
        }
    }
}

impl<H: Host> Clone for AnyService<H> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            ..*self
        }
    }
}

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

    /// A selector whose order is drawn on entry, by each child's [`weight`](Self::weight).
    pub fn random_selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Body::Random, children)
    }

    /// A selector ordered on entry by falling [`weight`](Self::weight), ties to the left.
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

    /// Sets its weight under a random selector, or its score under a utility selector. Default 1.
    pub fn weight(mut self, weight: impl Into<Input<H>>) -> Self {
        self.weight = Some(weight.into());
        self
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
            decorators: self.decorators.clone(),
            services: self.services.clone(),
            children: self.children.clone(),
            weight: self.weight.clone(),
            ..*self
        }
    }
}
