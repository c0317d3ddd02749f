//! A game's own data, nodes and commands.

use serde::Deserialize;
use skirmish::bt_core::{Status, Task};
use skirmish::glam::Vec3;
use skirmish::load::{Loader, MemoryFiles};
use skirmish::nodes::{Bind, Call, Mind, Node, TreeBuilder};
use skirmish::{Blueprint, Definitions, Fault, Game, Ground, Settings, Sim, Spawn};

use crate::stage::{DT, floor};

struct Mine;

impl Game for Mine {
    /// The ore that one blow yields.
    type View<'w> = &'w u32;
    type Command = u32;

    fn shorten<'a, 'w: 'a>(view: &'a &'w u32) -> &'a &'a u32 {
        view
    }
}

/// Digs until it has a load, and hands that to the game.
#[derive(Clone, Deserialize)]
struct Dig {
    load: u32,
}

impl Bind<Mine, Node<Mine>> for Dig {
    fn bind(&self, _: &mut TreeBuilder<'_, Mine>) -> Result<Node<Mine>, Fault> {
        Ok(Node::task(self.clone()))
    }
}

impl Task<Mind<Mine>> for Dig {
    type Memory = u32;

    fn describe(&self) -> String {
        format!("Dig({})", self.load)
    }

    fn execute(&self, _: &mut Call<'_, '_, Mine>, ore: &mut u32) -> Status {
        *ore = 0;
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, Mine>, ore: &mut u32, _: f32) -> Status {
        *ore += **call.game;
        if *ore < self.load {
            return Status::InProgress;
        }
        call.command(*ore);
        Status::Succeeded
    }
}

fn from_file(node: &str) -> Result<Definitions<Mine>, skirmish::load::LoadError> {
    let text = format!(
        r#"(archetypes: {{"Miner": (tree: "Work")}}, trees: {{"Work": (top: Sequence(children: [{node}]))}})"#
    );
    let mut files = MemoryFiles::default();
    files.insert("mine.ron", text.into_bytes());
    Loader::new().task::<Dig>("Dig").load(&files, "mine.ron")
}

fn start(definitions: &Definitions<Mine>) -> Sim<Mine> {
    let ground = Ground::bake(definitions, floor()).unwrap();
    let mut sim = Sim::new(definitions, &ground, Settings::default()).unwrap();
    sim.spawn(Spawn::new("Miner", Vec3::ZERO)).unwrap();
    sim
}

fn loads(sim: &mut Sim<Mine>, ticks: u32, ore: u32) -> Vec<u32> {
    let commands = (0..ticks).flat_map(|_| sim.step(DT, &&ore).unwrap().commands);
    commands.map(|(_, load)| load).collect()
}

#[test]
fn a_node_of_the_game_reads_its_data_and_is_saved_with_its_memory() {
    let definitions = from_file("Dig(load: 100)").unwrap();
    let (mut sim, mut resumed) = (start(&definitions), start(&definitions));
    assert_eq!(loads(&mut sim, 6, 7), [0; 0]);
    resumed.restore(&sim.save().unwrap()).unwrap();
    let expected = loads(&mut sim, 1, 1000);
    assert!(expected[0] > 1000);
    assert_eq!(loads(&mut resumed, 1, 1000), expected);
}

#[test]
fn a_builder_says_what_a_file_says() {
    let mut blueprint = Blueprint::<Mine>::new();
    blueprint
        .archetype("Miner", |miner| miner.tree = Some("Work".into()))
        .tree("Work", None, |tree| {
            Node::sequence([tree.task(Dig { load: 20 })])
        });
    let mut sims = [
        blueprint.build().unwrap(),
        from_file("Dig(load: 20)").unwrap(),
    ]
    .map(|definitions| start(&definitions));
    for sim in &mut sims {
        assert_eq!(loads(sim, 5, 7), [21]);
    }
    assert_eq!(sims[0].digest(), sims[1].digest());
}

#[test]
fn a_mistake_in_a_node_of_the_game_is_found_like_any_other() {
    for (node, meant) in [("Digg(load: 1)", "Dig"), ("Dig(laod: 1)", "load")] {
        let error = from_file(node).err().unwrap();
        assert_eq!(error.mistakes()[0].suggestion(), Some(meant), "{error}");
    }
}
