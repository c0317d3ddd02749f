//! `SkirmishDoor`.

use godot::prelude::*;
use skirmish::navmesh::DoorState;
use skirmish::{Door, Fixture, Opening};

use super::obstacle::{ALL_BLOCKED, channels, upright_box};

#[derive(Clone, Copy, Default, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum State {
    Open,
    #[default]
    Shut,
    Locked,
}

/// A door that agents open.
///
/// The node marks where the door stands when it is shut, so swing a child of it, and move that
/// child's collision with it. Nothing below it is baked.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SkirmishDoor {
    /// What it fills when it is shut, in metres, centred on the node.
    #[export]
    #[init(val = Vector3::new(2.0, 2.0, 0.2))]
    size: Vector3,
    /// Write it to open, shut or lock the door. One with a body in it shuts once that has left.
    #[export]
    state: State,
    /// The key that opens it when it is locked, from the `keys` of a filter.
    #[export]
    key: GString,
    /// How many seconds an agent takes to open it.
    #[export(range = (0.0, 10.0, or_greater))]
    #[init(val = 0.5)]
    opening_time: f32,
    /// A montage that an agent plays to open it, in place of `opening_time`.
    #[export]
    opening_montage: GString,
    /// Makes an agent wait after `opening` until a script writes `state`.
    #[export]
    opened_by_script: bool,
    /// How many seconds after it was opened it goes back to how it was. With 0 it stays open.
    #[export(range = (0.0, 60.0, or_greater))]
    shuts_after: f32,
    /// What it stops besides walkers while it is not open, unless the world has `physics_rays`.
    #[export(flags = (Sight = 1, Weapon = 2, Projectile = 4, Body = 8))]
    #[init(val = ALL_BLOCKED)]
    blocks: u32,
    base: Base<Node3D>,
}

#[godot_api]
impl SkirmishDoor {
    /// Anyone passes.
    #[constant]
    const OPEN: i32 = State::Open as i32;
    /// Agents open it.
    #[constant]
    const SHUT: i32 = State::Shut as i32;
    /// Only agents with its `key` open it.
    #[constant]
    const LOCKED: i32 = State::Locked as i32;

    /// An agent has come to the door, and begins to open it.
    #[signal]
    fn opening(agent: Gd<super::SkirmishAgent>);
    /// The door has opened, whoever did it.
    #[signal]
    fn opened();
    /// The door was open, and is now shut or locked.
    #[signal]
    fn shut();
}

impl SkirmishDoor {
    pub fn door_state(&self) -> DoorState {
        match self.state {
            State::Open => DoorState::Open,
            State::Shut => DoorState::Shut,
            State::Locked => DoorState::Locked,
        }
    }

    pub fn show_state(&mut self, state: DoorState) {
        self.state = match state {
            DoorState::Open => State::Open,
            DoorState::Locked => State::Locked,
            _ => State::Shut,
        };
    }

    pub fn fixture(&self) -> Fixture {
        let shape = upright_box(self.base().get_global_transform(), self.size);
        let mut door = Door::new(shape, self.door_state());
        let named = |name: &GString| (!name.is_empty()).then(|| name.to_string());
        door.key = named(&self.key);
        door.opening = match named(&self.opening_montage) {
            _ if self.opened_by_script => Opening::Game,
            Some(montage) => Opening::Montage(montage),
            None => Opening::Time(self.opening_time),
        };
        door.shuts_after = (self.shuts_after != 0.0).then_some(self.shuts_after);
        door.blocks = channels(self.blocks);
        Fixture::Door(door)
    }
}
