#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assignment;
mod cells;
mod companion;
mod error;
mod flank;
mod formation;
mod member;
mod plane;
mod roles;
mod search;
mod setters;
mod squad;
mod view;
mod world;

pub use companion::Companion;
pub use error::{Error, MAX_COORDINATE, RestoreError, STATE_VERSION};
pub use flank::{FlankProgress, FlankRoute, FlankSearch, FlankSettings, FlankState, flank_route};
pub use formation::{Formation, FormationSettings, FormationState, Order, Orders, Shape};
pub use glam;
pub use member::{MAX_MEMBERS, Member};
pub use roles::{RoleChange, RoleSettings, Roles, RolesState};
pub use search::{Search, SearchSettings, SearchState};
pub use squad::{Learned, Removal, Sighting, Squad, SquadSettings, SquadState};
pub use view::View;
pub use world::{Ground, LineOfSight, OpenGround};
