//! How a game's own nodes and physics reach into the Bevy world.

use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};
use skirmish::Game;

/// A [`Game`] whose view is borrowed from Bevy. A game that has no nodes and no physics of its own
/// uses `()`.
pub trait BevyGame: Game {
    /// The resources and queries that the view is made of, with `'static` for their lifetimes.
    /// They may not include [`Skirmish`](crate::Skirmish), which is being stepped.
    type Param: ReadOnlySystemParam + 'static;

    /// Builds the view. It is called once for each half of a step.
    fn view<'a>(param: &'a SystemParamItem<'_, '_, Self::Param>) -> Self::View<'a>;
}

impl BevyGame for () {
    type Param = ();

    fn view(_: &SystemParamItem<'_, '_, ()>) {}
}
