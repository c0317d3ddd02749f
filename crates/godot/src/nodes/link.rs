//! `SkirmishLink`.

use godot::prelude::*;
use skirmish::Fixture;
use skirmish::navmesh::{Link, LinkKind};

use crate::convert::to_vec3;

#[derive(Clone, Copy, Default, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum Kind {
    #[default]
    Jump,
    Drop,
    Ladder,
    Vault,
    Climb,
}

/// An off-mesh link: a jump, a ladder or the like between two points of the ground.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SkirmishLink {
    /// Whether agents may use it.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Where it is entered, in the node's own space.
    #[export]
    start_position: Vector3,
    /// Where it is left, in the node's own space.
    #[export]
    #[init(val = Vector3::new(0.0, 0.0, -2.0))]
    end_position: Vector3,
    /// Whether it also leads from the end to the start.
    #[export]
    #[init(val = true)]
    bidirectional: bool,
    /// How it is crossed.
    #[export]
    kind: Kind,
    /// What it adds to a route, in metres. With 0 that is its length.
    #[export(range = (0.0, 100.0, or_greater))]
    cost: f32,
    base: Base<Node3D>,
}

impl SkirmishLink {
    pub fn fixture(&self) -> Fixture {
        let transform = self.base().get_global_transform();
        let [start, end] =
            [self.start_position, self.end_position].map(|it| to_vec3(transform * it));
        let mut link = Link::one_way(start, end).with_kind(match self.kind {
            Kind::Jump => LinkKind::Jump,
            Kind::Drop => LinkKind::Drop,
            Kind::Ladder => LinkKind::Ladder,
            Kind::Vault => LinkKind::Vault,
            Kind::Climb => LinkKind::Climb,
        });
        (link.two_way, link.enabled) = (self.bidirectional, self.enabled);
        link.cost = (self.cost != 0.0).then_some(self.cost);
        Fixture::Link(link)
    }
}
