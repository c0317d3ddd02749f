//! `SkirmishSmartObject`.

use godot::prelude::*;

/// Something that agents use, such as a bench or a turret.
///
/// It may move, and its occupants go with it. It has no shape, so add a `SkirmishObstacle` if
/// agents must walk round it.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SkirmishSmartObject {
    /// One of the `objects` of the data files.
    #[export]
    pub definition: GString,
    /// Whether it can be used. Switching it off interrupts its users.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl SkirmishSmartObject {
    /// An agent has taken its place at one of the slots.
    #[signal]
    fn used(agent: Gd<super::SkirmishAgent>);
    /// An agent has left one of the slots.
    #[signal]
    fn vacated(agent: Gd<super::SkirmishAgent>);
}
