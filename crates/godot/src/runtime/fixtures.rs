//! Keeps a proxy fixture for each obstacle, link and door in the tree.

use godot::prelude::*;
use skirmish::navmesh::DoorState;
use skirmish::{Fixture, FixtureId};

use crate::dynamic::is_present;
use crate::nodes::{SkirmishDoor, SkirmishLink, SkirmishObstacle};
use crate::report::{Cause, ReportOnce};
use crate::session::{Emission, Sim};

enum FixtureNode {
    Obstacle(Gd<SkirmishObstacle>),
    Link(Gd<SkirmishLink>),
    Door(Gd<SkirmishDoor>),
}

impl FixtureNode {
    fn of(node: &Gd<Node>) -> Option<Self> {
        (node.clone().try_cast().map(Self::Obstacle))
            .or_else(|node| node.try_cast().map(Self::Link))
            .or_else(|node| node.try_cast().map(Self::Door))
            .ok()
    }

    fn fixture(&self) -> Fixture {
        match self {
            Self::Obstacle(node) => node.bind().fixture(),
            Self::Link(node) => node.bind().fixture(),
            Self::Door(node) => node.bind().fixture(),
        }
    }
}

struct Entry {
    node: Gd<Node>,
    kind: FixtureNode,
    /// Its proxy, and what the node last asked for.
    placed: Option<(FixtureId, Fixture)>,
    /// A door's state as its signals last told it.
    shown: DoorState,
    errors: ReportOnce,
}

#[derive(Default)]
pub struct Fixtures {
    entries: Vec<Entry>,
}

/// Whether they differ at most in a door's state or a link's switch.
fn is_alike(one: &Fixture, other: &Fixture) -> bool {
    let mut one = one.clone();
    match (&mut one, other) {
        (Fixture::Door(one), Fixture::Door(other)) => one.state = other.state,
        (Fixture::Link(one), Fixture::Link(other)) => one.enabled = other.enabled,
        _ => {}
    }
    one == *other
}

impl Fixtures {
    pub fn add(&mut self, node: &Gd<Node>) {
        let is_known = |entry: &Entry| entry.node.instance_id_unchecked() == node.instance_id();
        if let Some(kind) = FixtureNode::of(node)
            && !self.entries.iter().any(is_known)
        {
            self.entries.push(Entry {
                node: node.clone(),
                shown: match &kind {
                    FixtureNode::Door(door) => door.bind().door_state(),
                    _ => DoorState::default(),
                },
                kind,
                placed: None,
                errors: ReportOnce::default(),
            });
        }
    }

    pub fn node(&self, id: FixtureId) -> Option<InstanceId> {
        let has_id = |entry: &&Entry| entry.placed.as_ref().is_some_and(|it| it.0 == id);
        Some(
            self.entries
                .iter()
                .find(has_id)?
                .node
                .instance_id_unchecked(),
        )
    }

    pub fn update(&mut self, sim: &mut Sim) {
        for gone in self.entries.extract_if(.., |it| !is_present(&it.node)) {
            if let Some((id, _)) = gone.placed {
                sim.remove_fixture(id);
            }
        }
        for entry in &mut self.entries {
            let outcome = entry.update(sim);
            entry.errors.check(&entry.node, outcome);
        }
    }

    /// Tells each door node of a change that the step has made.
    pub fn show_doors(&mut self, sim: &Sim, signals: &mut Vec<Emission>) {
        for entry in &mut self.entries {
            if let (FixtureNode::Door(node), Some((id, Fixture::Door(asked)))) =
                (&mut entry.kind, &mut entry.placed)
                && let Some(door) = sim.world().door(*id)
                && door.state != entry.shown
            {
                asked.state = door.state;
                node.bind_mut().show_state(door.state);
                let signal = match (std::mem::replace(&mut entry.shown, door.state), door.state) {
                    (_, DoorState::Open) => "opened",
                    (DoorState::Open, _) => "shut",
                    _ => continue,
                };
                signals.push(Emission::new(node.instance_id(), signal, &[]));
            }
        }
    }

    /// After a restore, gives each node the saved proxy that is like it, and removes the rest.
    pub fn match_restored(&mut self, sim: &mut Sim) {
        let proxies = sim.world().fixtures().filter(|(id, _)| id.is_proxy());
        let mut free: Vec<_> = proxies.map(|(id, it)| (id, it.clone())).collect();
        self.entries.retain(|entry| is_present(&entry.node));
        for entry in &mut self.entries {
            let wanted = entry.kind.fixture();
            let found = free.iter().position(|(_, it)| is_alike(it, &wanted));
            entry.placed = found.map(|index| free.remove(index));
            // A door takes its state from the save.
            if let (Some((_, Fixture::Door(saved))), FixtureNode::Door(node)) =
                (&entry.placed, &mut entry.kind)
            {
                node.bind_mut().show_state(saved.state);
            }
        }
        for (id, _) in free {
            sim.remove_fixture(id);
        }
    }
}

impl Entry {
    /// If a change is refused, the proxy stays as it was.
    fn update(&mut self, sim: &mut Sim) -> Result<(), Cause> {
        let wanted = self.kind.fixture();
        let id = match (&self.placed, &wanted) {
            (Some((_, asked)), _) if *asked == wanted => return Ok(()),
            (Some((id, asked)), Fixture::Door(door)) if is_alike(asked, &wanted) => {
                sim.set_door(*id, door.state).map(|_| *id)?
            }
            (Some((id, asked)), Fixture::Link(link)) if is_alike(asked, &wanted) => {
                sim.set_link_enabled(*id, link.enabled).map(|()| *id)?
            }
            (Some((id, Fixture::Obstacle(_, asked))), Fixture::Obstacle(shape, blocks))
                if asked == blocks =>
            {
                sim.move_fixture(*id, shape.clone()).map(|()| *id)?
            }
            (earlier, _) => {
                let id = sim.add_proxy(wanted.clone())?;
                if let Some((earlier, _)) = earlier {
                    sim.remove_fixture(*earlier);
                }
                id
            }
        };
        self.placed = Some((id, wanted));
        Ok(())
    }
}
