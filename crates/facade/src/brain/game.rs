//! What a game passes to the simulation, and what it gets back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::terrain::Geometry;

/// Ties a game's own data and commands to a [`Sim`](crate::Sim). A game that has no nodes and no
/// physics of its own uses `()`, and one whose data borrows nothing implements [`GameData`].
pub trait Game: Sized + Send + Sync + 'static {
    /// The game's data, borrowed for one step and read by its nodes from several threads.
    type View<'w>: Sync;

    /// What the game's nodes ask of it. Each step returns them with its events.
    type Command: Send + Sync + 'static;

    /// Returns `view`. The compiler cannot know that the view of any game may be borrowed for a
    /// shorter time, so each game shows it here.
    fn shorten<'a, 'w: 'a>(view: &'a Self::View<'w>) -> &'a Self::View<'a>;

    /// The game's physics, to answer every ray, sweep and overlap of this step. With `None`, the
    /// level's own triangles and the obstacles answer.
    fn geometry<'a>(_view: &'a Self::View<'a>) -> Option<&'a dyn Geometry> {
        None
    }

    /// How commands are kept by a clone or a save that is made between
    /// [`begin_step`](crate::Sim::begin_step) and `finish_step`. Return
    /// `Some(CommandCodec::serde())` if the game makes those.
    ///
    /// With `None`, saving is refused while a command is waiting, and a clone reports a
    /// [warning](crate::EventKind::Warning) in place of each.
    fn command_codec() -> Option<CommandCodec<Self::Command>> {
        None
    }
}

/// The data of a game that borrows nothing. Such a type is a [`Game`], and its own view.
///
/// ```
/// struct Weather {
///     is_raining: bool,
/// }
///
/// impl skirmish::GameData for Weather {
///     type Command = ();
/// }
///
/// fn tick(sim: &mut skirmish::Sim<Weather>) {
///     sim.step(1.0 / 30.0, &Weather { is_raining: true }).unwrap();
/// }
/// ```
pub trait GameData: Send + Sync + 'static {
    /// What the game's nodes ask of it. Each step returns them with its events.
    type Command: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// As [`Game::geometry`].
    fn physics(&self) -> Option<&dyn Geometry> {
        None
    }
}

impl<T: GameData> Game for T {
    type View<'w> = T;
    type Command = T::Command;

    fn shorten<'a, 'w: 'a>(view: &'a T) -> &'a T {
        view
    }

    fn geometry<'a>(view: &'a Self::View<'a>) -> Option<&'a dyn Geometry> {
        view.physics()
    }

    fn command_codec() -> Option<CommandCodec<T::Command>> {
        Some(CommandCodec::serde())
    }
}

/// Turns a game's commands into bytes and back. See [`Game::command_codec`].
pub struct CommandCodec<C> {
    pub(super) encode: fn(&C) -> Option<Vec<u8>>,
    pub(super) decode: fn(&[u8]) -> Option<C>,
}

impl<C: Serialize + DeserializeOwned> CommandCodec<C> {
    /// MessagePack with the names of fields, so that a command can gain one.
    pub fn serde() -> Self {
        Self {
            encode: |command| rmp_serde::to_vec_named(command).ok(),
            decode: |bytes| rmp_serde::from_slice(bytes).ok(),
        }
    }
}

impl Game for () {
    type View<'w> = ();
    type Command = std::convert::Infallible;

    fn shorten<'a, 'w: 'a>(view: &'a ()) -> &'a () {
        view
    }
}
