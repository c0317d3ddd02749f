//! Off-mesh links and moving ground: who waits, who crosses and by what path, and who is carried.

mod costs;
mod crossing;
mod landing;
mod queues;
mod riders;
mod trajectory;
mod waiting;

pub(crate) use costs::QueueCosts;
pub(crate) use crossing::{advance_link, finish_crossing, link_position};
pub(crate) use landing::clear_landing;
pub(crate) use queues::{Queues, is_near_link};
pub(crate) use riders::{anchor, carry, measure_ground_velocity};
pub(crate) use trajectory::Trajectory;
