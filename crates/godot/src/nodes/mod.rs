//! The classes that go with a world: what they show in the inspector, and what scripts may call.

mod agent;
mod door;
mod link;
mod object;
mod obstacle;
mod task;

pub use self::agent::SkirmishAgent;
pub use self::door::SkirmishDoor;
pub use self::link::SkirmishLink;
pub use self::object::SkirmishSmartObject;
pub use self::obstacle::SkirmishObstacle;
pub use self::task::SkirmishTask;
