//! The game's name for an actor.

/// What the game's name for an actor must be. Integers and most engines' entity ids qualify.
pub trait ActorId: Copy + Ord + std::hash::Hash + std::fmt::Debug + Send + Sync {}

impl<T: Copy + Ord + std::hash::Hash + std::fmt::Debug + Send + Sync> ActorId for T {}
