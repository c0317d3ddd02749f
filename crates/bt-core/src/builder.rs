//! A builder that knows the host, so that closures need no type annotations.

use std::marker::PhantomData;

use crate::{
    AnyCondition, AnyDecorator, AnyService, BuildError, Call, Chance, Condition, Cooldown,
    Decorator, FinishMode, ForceSuccess, Host, Idle, Input, Loop, Node, Service, Status, Task,
    TimeLimit, Tree, Wait,
};

/// Builds and checks the tree that `top` returns.
///
/// # Errors
/// As [`Tree::new`].
pub fn build<H: Host>(top: impl FnOnce(&Builder<H>) -> Node<H>) -> Result<Tree<H>, BuildError> {
    Tree::new(&top(&Builder::default()))
}

/// Makes nodes for one host. [`Node`] has the rarer kinds, and the methods that attach things.
pub struct Builder<H>(PhantomData<fn() -> H>);

impl<H> Default for Builder<H> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<H: Host> Builder<H> {
    /// See [`Node::selector`].
    pub fn selector(&self, children: impl IntoIterator<Item = Node<H>>) -> Node<H> {
        Node::selector(children)
    }

    /// See [`Node::sequence`].
    pub fn sequence(&self, children: impl IntoIterator<Item = Node<H>>) -> Node<H> {
        Node::sequence(children)
    }

    /// See [`Node::parallel`].
    pub fn parallel(&self, mode: FinishMode, main: Node<H>, background: Node<H>) -> Node<H> {
        Node::parallel(mode, main, background)
    }

    /// A task of the game's own type.
    pub fn task(&self, task: impl Task<H>) -> Node<H> {
        Node::task(task)
    }

    /// A task that calls `act` when it starts, and on each later update while it is in progress.
    /// [`Call::dt`] gives it the time step, and [`Node::on_abort`] lets it clean up.
    pub fn action(
        &self,
        name: &str,
        act: impl Fn(&mut Call<'_, '_, H>) -> Status + Send + Sync + 'static,
    ) -> Node<H> {
        Node::task(Closure(name.into(), act))
    }

    /// See [`Wait`].
    pub fn wait(&self, seconds: impl Into<Input<H>>) -> Node<H> {
        Node::task(Wait::new(seconds))
    }

    /// See [`Idle`].
    pub fn idle(&self) -> Node<H> {
        Node::task(Idle)
    }

    /// A condition. With an abort mode it is polled, unless it is [`watching`](AnyCondition::watching).
    pub fn condition(
        &self,
        name: &str,
        test: impl Fn(&mut Call<'_, '_, H>) -> bool + Send + Sync + 'static,
    ) -> AnyCondition<H> {
        AnyCondition::new(Closure(name.into(), test))
    }

    /// A decorator of the game's own type.
    pub fn decorator(&self, decorator: impl Decorator<H>) -> AnyDecorator<H> {
        AnyDecorator::new(decorator)
    }

    /// See [`Cooldown`].
    pub fn cooldown(&self, seconds: impl Into<Input<H>>) -> AnyDecorator<H> {
        AnyDecorator::new(Cooldown::new(seconds))
    }

    /// See [`TimeLimit`].
    pub fn time_limit(&self, seconds: impl Into<Input<H>>) -> AnyDecorator<H> {
        AnyDecorator::new(TimeLimit::new(seconds))
    }

    /// See [`Loop::times`].
    pub fn repeat(&self, passes: u32) -> AnyDecorator<H> {
        AnyDecorator::new(Loop::times(passes))
    }

    /// See [`Chance`].
    pub fn chance(&self, probability: impl Into<Input<H>>) -> AnyDecorator<H> {
        AnyDecorator::new(Chance::new(probability))
    }

    /// See [`ForceSuccess`].
    pub fn force_success(&self) -> AnyDecorator<H> {
        AnyDecorator::new(ForceSuccess)
    }

    /// A service that calls `tick` at exactly this interval.
    pub fn every(
        &self,
        seconds: f32,
        name: &str,
        tick: impl Fn(&mut Call<'_, '_, H>) + Send + Sync + 'static,
    ) -> AnyService<H> {
        AnyService::new(Closure(name.into(), tick))
            .interval(seconds)
            .deviation(0.0)
    }
}

struct Closure<F>(String, F);

impl<H: Host, F: Fn(&mut Call<'_, '_, H>) -> Status + Send + Sync + 'static> Task<H>
    for Closure<F>
{
    type Memory = ();

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        self.1(call)
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, H>, _: &mut (), _: f32) -> Status {
        self.1(call)
    }
}

impl<H: Host, F: Fn(&mut Call<'_, '_, H>) -> bool + Send + Sync + 'static> Condition<H>
    for Closure<F>
{
    fn describe(&self) -> String {
        self.0.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, H>) -> bool {
        self.1(call)
    }
}

impl<H: Host, F: Fn(&mut Call<'_, '_, H>) + Send + Sync + 'static> Service<H> for Closure<F> {
    type Memory = ();

    fn describe(&self) -> String {
        self.0.clone()
    }

    fn tick(&self, call: &mut Call<'_, '_, H>, _: &mut (), _: f32) {
        self.1(call);
    }
}
