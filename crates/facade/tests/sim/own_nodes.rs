//! A game's own data, nodes and commands.

use serde::Deserialize;
use skirmish::bt_core::{Status, Task};
use skirmish::glam::Vec3;
use skirmish::load::{Loader, MemoryFiles};
use skirmish::nodes::{Bind, Call, DecisionMaker, Mind, Node, TreeBuilder};
use skirmish::{
    Blueprint, Definitions, EventKind, Fault, Game, GameData, Ground, Move, Settings, Sim, Spawn,
};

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

/// A game whose commands can be copied.
struct Town;

impl GameData for Town {
    type Command = String;
}

/// Walks off, and calls out the count of its thinks.
struct Crier;

impl DecisionMaker<Town> for Crier {
    type State = u32;

    fn think(&self, call: &mut Call<'_, '_, Town>, thinks: &mut u32, _: f32) {
        if *thinks == 0 {
            call.move_to(Move::to(Vec3::X * 30.0));
        }
        *thinks += 1;
        call.command(thinks.to_string());
    }
}

fn town(speed: f32) -> Sim<Town> {
    let mut blueprint = Blueprint::new();
    blueprint
        .archetype("Crier", |it| {
            (it.tree, it.speed) = (Some("Crier".into()), speed)
        })
        .decision_maker("Crier", None, |_| Ok(Crier));
    let definitions = blueprint.build().unwrap();
    let ground = Ground::bake(&definitions, floor()).unwrap();
    Sim::new(&definitions, &ground, Settings::default()).unwrap()
}

#[test]
fn commands_and_a_decision_makers_state_outlast_a_copy_in_half_a_step() {
    let mut sim = town(4.0);
    let crier = sim.spawn(Spawn::new("Crier", Vec3::ZERO)).unwrap();
    sim.step(DT, &Town).unwrap();
    sim.begin_step(DT, &Town).unwrap();
    let (mut exact, mut patched) = (town(4.0), town(5.0));
    exact.restore(&sim.save_exact().unwrap()).unwrap();
    patched.restore_migrating(&sim.save().unwrap()).unwrap();
    for mut sim in [sim.clone(), exact, patched, sim] {
        assert_eq!(
            sim.finish_step(&Town).unwrap().commands,
            [(crier, "2".into())]
        );
        assert_eq!(sim.step(DT, &Town).unwrap().commands, [(crier, "3".into())]);
    }
}

#[test]
fn stopping_a_decision_maker_ends_what_it_asked_for() {
    let mut sim = town(4.0);
    let crier = sim.spawn(Spawn::new("Crier", Vec3::ZERO)).unwrap();
    (0..3).for_each(|_| drop(sim.step(DT, &Town).unwrap()));
    assert!(sim.actor(crier).unwrap().current_move().is_some());
    sim.brain_mut(crier)
        .unwrap()
        .stop(skirmish::bt_core::Stop::Forced);
    sim.step(DT, &Town).unwrap();
    assert!(sim.actor(crier).unwrap().current_move().is_none());
}

#[test]
fn a_command_that_cannot_be_copied_is_never_lost_in_silence() {
    let definitions = from_file("Dig(load: 1)").unwrap();
    let mut sim = start(&definitions);
    loads(&mut sim, 1, 7);
    sim.begin_step(DT, &&7).unwrap();
    assert!(
        sim.save()
            .unwrap_err()
            .to_string()
            .contains("command_codec")
    );
    let events = sim.clone().finish_step(&&7).unwrap().events;
    assert!(
        events
            .iter()
            .any(|event| matches!(event.kind, EventKind::Warning { .. }))
    );
    sim.reload(&definitions).unwrap();
    assert_eq!(sim.finish_step(&&7).unwrap().commands.len(), 1);
}
