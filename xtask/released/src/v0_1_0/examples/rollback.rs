//! A server that gets a player's input eight ticks late. It rewinds, applies the input where it
//! belongs, plays forward again, and ends exactly where it would have with the input on time.

use std::collections::{BTreeMap, VecDeque};

use skirmish::glam::Vec3;
use skirmish::scenario::Scenario;
use skirmish::{ActorId, Move, Sim, SimError};

const DT: f32 = 1.0 / 30.0;
/// How many ticks late an input may be.
const WINDOW: usize = 8;

#[derive(Clone, Copy)]
enum Input {
    WalkTo(Vec3),
    Use(&'static str),
}

/// What the player does, by tick.
const INPUTS: [(u64, Input); 4] = [
    (100, Input::WalkTo(Vec3::new(3.0, 0.0, 2.0))),
    (200, Input::Use("Sword")),
    (204, Input::Use("Sidestep")),
    (300, Input::WalkTo(Vec3::new(-2.0, 0.0, 0.0))),
];

struct Server {
    sim: Sim,
    player: ActorId,
    /// The state before each of the latest ticks, oldest first. Clones share the level.
    history: VecDeque<Sim>,
    inputs: BTreeMap<u64, Input>,
}

impl Server {
    fn tick(&mut self) -> Result<(), SimError> {
        if self.history.len() == WINDOW {
            self.history.pop_front();
        }
        self.history.push_back(self.sim.clone());
        match self.inputs.get(&self.sim.world().tick()) {
            Some(&Input::WalkTo(goal)) => drop(self.sim.order_move(self.player, Move::to(goal))?),
            // An ability that is not ready is the player's bad luck, and no error.
            Some(&Input::Use(ability)) => drop(self.sim.activate(self.player, ability)),
            None => {}
        }
        self.sim.step(DT, &()).map(drop)
    }

    /// Takes an input meant for `tick`, unless that is further back than the history goes.
    fn receive(&mut self, tick: u64, input: Input) -> Result<(), SimError> {
        let late = self.sim.world().tick().saturating_sub(tick) as usize;
        let Some(kept) = self.history.len().checked_sub(late) else {
            return Ok(());
        };
        self.inputs.insert(tick, input);
        if let Some(then) = self.history.drain(kept..).next() {
            self.sim = then;
        }
        (0..late).try_for_each(|_| self.tick())
    }
}

/// The digest of a fight in which every input takes `delay` ticks to arrive.
fn play(start: &Sim, player: ActorId, delay: usize) -> Result<u64, Box<dyn std::error::Error>> {
    let mut server = Server {
        sim: start.clone(),
        player,
        history: VecDeque::new(),
        inputs: BTreeMap::new(),
    };
    for now in 0..450 {
        for (tick, input) in INPUTS {
            if tick + delay as u64 == now {
                server.receive(tick, input)?;
            }
        }
        server.tick()?;
    }
    let digest = server.sim.digest()?;
    println!("inputs {delay} ticks late: digest {digest:016x}");
    Ok(digest)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sim = Scenario::builtin("guardian")?.start()?.sim;
    let player = sim.world().actors().next().ok_or("there is no hero")?.id();
    // The player takes the place of the hero's tree.
    sim.release(player);

    let on_time = play(&sim, player, 0)?;
    assert_eq!(play(&sim, player, WINDOW)?, on_time);
    // One tick later still and they are lost, which makes another fight.
    assert_ne!(play(&sim, player, WINDOW + 1)?, on_time);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
