//! Hosts that have a blackboard, and the signals of its keys.

use std::marker::PhantomData;

use skirmish_blackboard::{Blackboard, Entity, KeyId, MAX_KEYS};
use skirmish_bt_core::{Host, Signal};

/// A host whose context holds the agent's blackboard. Its [`Host::drain_signals`] must call
/// [`drain_keys`], or observing decorators miss the changes.
pub trait BoardHost: Host {
    /// The game's id for entities.
    type Entity: Entity;

    /// The board of the agent that is thinking.
    fn board<'r>(context: &'r Self::Context<'_>) -> &'r Blackboard<Self::Entity>;

    /// The same board, for writing.
    fn board_mut<'r>(context: &'r mut Self::Context<'_>) -> &'r mut Blackboard<Self::Entity>;

    /// A key's value as a debugger shows it.
    fn show_value(context: &Self::Context<'_>, key: KeyId) -> String {
        Self::board(context).value(key).to_string()
    }
}

/// A key and its value, as in `Ammo is 3`.
pub(crate) fn show_key<H: BoardHost>(context: &H::Context<'_>, key: KeyId) -> String {
    let info = H::board(context).schema().keys().get(key.index());
    let name = info.map_or("a key that it lacks", |info| info.name());
    format!("{name} is {}", H::show_value(context, key))
}

/// The signal raised when a key changes.
#[inline]
pub fn key_signal(key: impl Into<KeyId>) -> Signal {
    Signal(key.into().index() as u16)
}

/// One of the host's own signals. They are numbered after every possible key's signal.
#[inline]
pub const fn host_signal(index: u8) -> Signal {
    Signal(MAX_KEYS as u16 + index as u16)
}

/// Takes the board's changes and raises a signal for each.
#[inline(always)]
pub fn drain_keys<E: Entity>(board: &mut Blackboard<E>, raise: impl FnMut(Signal)) {
    // A tree asks after every callback, and there are seldom any.
    if !board.changes().is_empty() {
        raise_keys(board, raise);
    }
}

#[inline(never)]
fn raise_keys<E: Entity>(board: &mut Blackboard<E>, mut raise: impl FnMut(Signal)) {
    board.drain_changes(|key| raise(key_signal(key)));
}

/// A host whose whole context is a blackboard.
pub struct BoardOnly<E>(PhantomData<E>);

impl<E: Entity> Host for BoardOnly<E> {
    type Context<'a> = Blackboard<E>;

    #[inline]
    fn drain_signals(board: &mut Blackboard<E>, raise: impl FnMut(Signal)) {
        drain_keys(board, raise);
    }
}

impl<E: Entity> BoardHost for BoardOnly<E> {
    type Entity = E;

    fn board<'r>(board: &'r Self::Context<'_>) -> &'r Blackboard<E> {
        board
    }

    fn board_mut<'r>(board: &'r mut Self::Context<'_>) -> &'r mut Blackboard<E> {
        board
    }
}
