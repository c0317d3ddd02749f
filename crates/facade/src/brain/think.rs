//! What a node sees of the world while its brain thinks.

use std::marker::PhantomData;

use super::{Game, LastAbort, Record, Request, RequestBatch};
use crate::adapters::tree_blackboard::{BoardHost, host_signal, key_signal, show_key};
use crate::base::{ActorId, EventKind, Ticket};
use crate::blackboard::{Blackboard, KeyId};
use crate::bt_core::{Host, Journal, Signal, Trace, Tree};
use crate::world::{ActorView, World};

/// The host of a game's behaviour trees.
pub struct Mind<G = ()>(PhantomData<fn() -> G>);

impl Mind {
    /// Raised when one of the thinking actor's own tags comes or goes.
    pub const TAGS: Signal = host_signal(0);
    /// Raised when one of its own attributes changes.
    pub const ATTRIBUTES: Signal = host_signal(1);
    /// Raised when its [change counts](ActorView::changes) move: with either of those, and when it
    /// senses or forgets someone or one of its requests ends.
    pub const CHANGES: Signal = host_signal(u8::MAX);
}

/// One brain's view of one step. Brains think in parallel, so a node changes nothing but its
/// blackboard; what it asks for is done once all have thought.
pub struct Think<'a, G: Game = ()> {
    /// The simulation, frozen.
    pub world: World<'a>,
    /// The game's data.
    pub game: &'a G::View<'a>,
    /// The actor that this brain possesses.
    pub me: ActorView<'a>,
    /// This brain's blackboard.
    pub board: &'a mut Blackboard<ActorId>,
    pub(super) record: &'a mut Record,
    pub(super) batch: &'a mut RequestBatch<G>,
    /// The ticket that the next lasting request takes over.
    pub(super) renewed: Option<Ticket>,
    pub(super) journal: Option<&'a mut Journal>,
    /// The actor's change counts are not those that the brain last saw.
    pub(super) has_news: bool,
}

impl<'a, G: Game> Think<'a, G> {
    /// A key and its value, as in `TargetActor is Hero 0`, for a node to
    /// [explain](crate::bt_core::Call::explain) itself with.
    pub fn show_key(&self, key: impl Into<KeyId>) -> String {
        show_key::<Mind<G>>(self, key.into())
    }

    pub(super) fn send(&mut self, request: Request) {
        self.batch.requests.push((self.me.id(), request));
    }

    #[inline(never)]
    fn raise_signals(&mut self, raise: &mut impl FnMut(Signal)) {
        self.board.drain_changes(|key| raise(key_signal(key)));
        if std::mem::take(&mut self.has_news) {
            let changes = self.me.actor.changes;
            let seen = std::mem::replace(&mut self.record.seen, changes);
            let tags = (changes.tags != seen.tags).then_some(Mind::TAGS);
            let attributes = (changes.attributes != seen.attributes).then_some(Mind::ATTRIBUTES);
            [tags, attributes, Some(Mind::CHANGES)]
                .into_iter()
                .flatten()
                .for_each(raise);
        }
    }
}

impl<G: Game> Host for Mind<G> {
    type Context<'a> = Think<'a, G>;

    #[inline(always)]
    fn drain_signals(think: &mut Think<'_, G>, mut raise: impl FnMut(Signal)) {
        if think.has_news || !think.board.changes().is_empty() {
            think.raise_signals(&mut raise);
        }
    }

    #[inline]
    fn journal<'r>(think: &'r mut Think<'_, G>) -> Option<&'r mut Journal> {
        think.journal.as_deref_mut()
    }

    #[inline]
    fn trace(think: &mut Think<'_, G>, tree: &Tree<Self>, event: Trace) {
        match event {
            Trace::Entered(node) => {
                if let Some(node) = tree.node(node).filter(|node| node.name().is_some()) {
                    let name = node.shared_title().clone();
                    think.send(Request::Report(EventKind::Branch { name }));
                }
            }
            Trace::AbortedSelf(node, decorator) | Trace::Preempted(node, decorator) => {
                let node = tree.node(node).map(|node| node.shared_title());
                let abort = LastAbort {
                    t: think.world.time(),
                    node: node.cloned().unwrap_or_default(),
                    decorator: tree
                        .shared_decorator(decorator)
                        .cloned()
                        .unwrap_or_default(),
                };
                let LastAbort {
                    node, decorator, ..
                } = abort.clone();
                think.send(Request::Report(EventKind::Aborted { node, decorator }));
                think.record.last_abort = Some(abort);
            }
            _ => {}
        }
    }
}

impl<G: Game> BoardHost for Mind<G> {
    type Entity = ActorId;

    fn board<'r>(think: &'r Think<'_, G>) -> &'r Blackboard<ActorId> {
        think.board
    }

    fn board_mut<'r>(think: &'r mut Think<'_, G>) -> &'r mut Blackboard<ActorId> {
        think.board
    }

    fn show_value(think: &Think<'_, G>, key: KeyId) -> String {
        think.world.show_value(think.board, key)
    }
}
