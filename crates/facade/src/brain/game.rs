//! What a game passes to the simulation, and what it gets back.

use crate::terrain::Geometry;

/// Ties a game's own data and commands to a [`Sim`](crate::Sim). A game that has no nodes and no
/// physics of its own uses `()`.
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
}

impl Game for () {
    type View<'w> = ();
    type Command = std::convert::Infallible;

    fn shorten<'a, 'w: 'a>(view: &'a ()) -> &'a () {
        view
    }
}
