//! The seven phases of a step, a module each, and the upkeep that several of them share.

pub(crate) mod apply;
pub(crate) mod fight;
pub(crate) mod movement;
pub(crate) mod poses;
pub(crate) mod report;
pub(crate) mod sense;
pub(crate) mod take_in;
pub(crate) mod think;

pub(crate) mod legs;
pub(crate) mod roster;
pub(crate) mod settle;
pub(crate) mod stage;
