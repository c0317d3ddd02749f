//! How well a battle is fought, in full detail and far from the viewer. It reads no
//! clock, so every machine prints the same.

use std::collections::BTreeMap;

use skirmish::crowd::Status;
use skirmish::glam::Vec3;
use skirmish::perception::Sense;
use skirmish::scenario::Scenario;
use skirmish::{ActorId, Event, EventKind, Sim};

use super::stage::{DT, battle, battle_seen_from};

const AGENTS: usize = 1_000;
const TICKS: usize = 1_800;
/// Bodies and queues are looked at on one tick in this many. It shares no factor with the intervals.
const SAMPLE_EVERY: usize = 7;
/// Bodies count as overlapping from this many metres.
const OVERLAP: f32 = 0.05;

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: impl Into<f64>) {
        self.sum += value.into();
        self.count += 1.0;
    }

    fn value(self) -> f64 {
        self.sum / self.count
    }
}

/// The time from one event of an actor to another.
#[derive(Default)]
struct Delay {
    since: BTreeMap<ActorId, f64>,
    seconds: Mean,
}

impl Delay {
    fn start(&mut self, event: &Event) {
        self.since.insert(event.actor, event.t);
    }

    fn stop(&mut self, event: &Event) {
        if let Some(start) = self.since.remove(&event.actor) {
            self.seconds.add(event.t - start);
        }
    }
}

#[derive(Default)]
struct Tally {
    hits: u64,
    to_see: Delay,
    to_act: Delay,
    to_strike: Delay,
    overlapping: Mean,
    deepest_overlap: f32,
    waiting_for_route: Mean,
    waiting_for_query: Mean,
}

impl Tally {
    fn of(scenario: &Scenario) -> Self {
        let (mut run, mut tally) = (scenario.start().unwrap(), Self::default());
        for tick in 0..TICKS {
            let report = run.step(DT, &()).unwrap();
            report.events.iter().for_each(|event| tally.note(event));
            if tick % SAMPLE_EVERY == 0 {
                tally.sample(&run.sim);
            }
        }
        tally
    }

    fn note(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Hit { .. } => self.hits += 1,
            EventKind::Spawned { .. } => {
                self.to_see.start(event);
                self.to_act.start(event);
            }
            EventKind::Sensed { sense, .. } if *sense == Sense::Sight => self.to_see.stop(event),
            EventKind::Branch { name, .. } if &**name != "Halt" => {
                self.to_act.stop(event);
                if &**name == "Melee" {
                    self.to_strike.start(event);
                }
            }
            EventKind::Ability { name, .. } if &**name != "HitReaction" => {
                self.to_strike.stop(event);
            }
            _ => {}
        }
    }

    fn sample(&mut self, sim: &Sim) {
        let world = sim.world();
        for actor in world.actors().filter(|actor| actor.is_alive()) {
            let (place, width) = (actor.position(), 2.0 * actor.radius());
            let near = world.actors_near(place, width).into_iter();
            let others = near.filter_map(|id| world.actor(id).filter(|_| id != actor.id()));
            let depths = others.map(|other| width - other.position().distance(place));
            let depth = depths.fold(0.0, f32::max);
            self.overlapping.add(depth > OVERLAP);
            self.deepest_overlap = self.deepest_overlap.max(depth);

            (self.waiting_for_route).add(actor.status() == Some(Status::WaitingForRoute));
            let brain = sim.controller_of(actor.id()).and_then(|it| it.brain);
            let mut tasks = brain.into_iter().flat_map(|brain| brain.running_tasks());
            let is_asking = tasks.any(|(task, _)| task.description().starts_with("RunEQSQuery"));
            self.waiting_for_query.add(is_asking);
        }
    }

    fn lines(&self) -> [(&'static str, f64); 8] {
        let milliseconds = |delay: &Delay| 1e3 * delay.seconds.value();
        let percent = |mean: Mean| 100.0 * mean.value();
        [
            ("hits", self.hits as f64),
            ("ms from spawning to seeing", milliseconds(&self.to_see)),
            ("ms from spawning to acting", milliseconds(&self.to_act)),
            ("ms from reach to a swing", milliseconds(&self.to_strike)),
            ("% overlapping by 5 cm", percent(self.overlapping)),
            (
                "cm of deepest overlap",
                (100.0 * self.deepest_overlap).into(),
            ),
            ("% waiting for a route", percent(self.waiting_for_route)),
            ("% waiting for a query", percent(self.waiting_for_query)),
        ]
    }
}

pub fn compare() {
    let far_away = Vec3::X * 1_000.0;
    let scenarios = [battle(AGENTS), battle_seen_from(far_away, AGENTS)];
    let [full, distant] = scenarios.map(|scenario| Tally::of(&scenario).lines());
    println!("quality  a minute of 1,000 agents      in full  in the last band");
    for ((name, full), (_, distant)) in full.into_iter().zip(distant) {
        println!("         {name:28}{full:9.2}{distant:18.2}");
    }
}
