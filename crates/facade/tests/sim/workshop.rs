//! The game and the ground of the released saves that are not of built-in scenarios.

use serde::{Deserialize, Serialize};
use skirmish::bt_core::{Status, Task};
use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{Files, Loader};
use skirmish::navmesh::Level;
use skirmish::nodes::{Bind, Call, Mind, Node, TreeBuilder};
use skirmish::{Definitions, Fault, Ground, Settings, Sim};

/// A task of the game's own, which succeeds after this many thinks.
#[derive(Clone, Deserialize)]
struct Hammer {
    blows: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Work {
    blows: u32,
}

impl Bind<(), Node> for Hammer {
    fn bind(&self, _: &mut TreeBuilder<'_>) -> Result<Node, Fault> {
        Ok(Node::task(self.clone()))
    }
}

impl Task<Mind> for Hammer {
    type Memory = Work;

    fn describe(&self) -> String {
        format!("Hammer({})", self.blows)
    }

    fn execute(&self, _: &mut Call<'_, '_>, _: &mut Work) -> Status {
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, _: &mut Call<'_, '_>, work: &mut Work, _: f32) -> Status {
        work.blows += 1;
        if work.blows < self.blows {
            Status::InProgress
        } else {
            Status::Succeeded
        }
    }
}

pub fn definitions(files: &dyn Files, path: &str) -> Definitions {
    let loaded = Loader::new().task::<Hammer>("Hammer").load(files, path);
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

pub fn workshop(definitions: &Definitions) -> Sim {
    let floor = Level::floor(Vec2::splat(-15.0), Vec2::splat(15.0), 0.0);
    let ground = Ground::bake(definitions, floor).unwrap();
    Sim::new(definitions, &ground, Settings::default()).unwrap()
}

/// A road along X with its first `chunks` loaded, each 20 m long.
pub fn road(definitions: &Definitions, chunks: u8) -> Sim {
    let nothing = Ground::empty(definitions).unwrap();
    let mut sim = Sim::new(definitions, &nothing, Settings::default()).unwrap();
    for x in (0..chunks).map(|index| 20.0 * f32::from(index)) {
        let floor = Level::floor(Vec2::new(x - 2.0, 0.0), Vec2::new(x + 22.0, 10.0), 0.0);
        let bounds = [Vec3::new(x, -1.0, 0.0), Vec3::new(x + 20.0, 5.0, 10.0)];
        let chunk = Ground::bake_with(definitions, floor, Some(bounds), |_| {}).unwrap();
        sim.load_chunk(&chunk).unwrap();
    }
    sim
}
