//! What actors cost: idle, fighting, cloned and saved.

use divan::{Bencher, black_box};
use skirmish_gas_lite::*;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const DT: f32 = 1.0 / 30.0;
/// Ticks from one swing of an actor to its next; just over the cooldown.
const ROUND: u32 = 64;

fn main() {
    divan::main();
}

/// Actors in pairs. Once a round each swings and hits its partner, who flinches.
struct Fight {
    system: System<u32>,
    actors: u32,
    tick: u32,
    melee: Tag,
    hit: Tag,
    health: Attribute,
}

impl Fight {
    fn idle(actors: u32) -> Self {
        let library =
            Library::new(&ron::from_str(include_str!("../tests/gas/guardian.ron")).unwrap())
                .unwrap();
        let mut system = System::new(library.clone());
        for id in 0..actors {
            system.add_actor(id).unwrap();
            system
                .give_set(id, library.set("Guardian").unwrap(), 1.0)
                .unwrap();
        }
        system.drain();
        let [melee, hit] =
            ["Enemy.Ability.Melee", "Shared.Event.MeleeHit"].map(|name| library.tag(name).unwrap());
        Self {
            system,
            actors,
            tick: 0,
            melee,
            hit,
            health: library.attribute("Health").unwrap(),
        }
    }

    fn under_way(actors: u32) -> Self {
        let mut fight = Self::idle(actors);
        for _ in 0..4 * ROUND {
            fight.step();
        }
        let hurt = |id| fight.system.value(id, fight.health) < Some(100.0);
        assert!(
            (0..actors).filter(|&id| hurt(id)).count() as u32 > actors / 4,
            "the swings must land"
        );
        fight
    }

    /// The actors that are this many ticks into their round. Partners are half a round apart.
    fn at(&self, phase: u32) -> impl Iterator<Item = u32> + use<> {
        let pairs = self.actors / 2;
        let first = |side| (self.tick + 2 * ROUND - phase - side * ROUND / 2) % ROUND;
        [(0, first(0)), (1, first(1))]
            .into_iter()
            .flat_map(move |(side, first)| {
                (first..pairs)
                    .step_by(ROUND as usize)
                    .map(move |pair| 2 * pair + side)
            })
    }

    fn step(&mut self) -> usize {
        self.tick += 1;
        for id in self.at(0) {
            self.system.set_base(id, self.health, 100.0).unwrap();
            self.system
                .activate_by_tags(
                    id,
                    &[self.melee],
                    Pick::RandomReady,
                    id.wrapping_mul(0x9E37_79B9),
                )
                .unwrap();
        }
        for id in self.at(10) {
            self.system
                .send_event(id, Event::new(self.hit).by(id).on(id ^ 1))
                .unwrap();
        }
        for id in self.at(20).chain(self.at(55)) {
            if let Some((play, _)) = self.system.actor(id).and_then(ActorView::montage) {
                self.system
                    .report_montage(id, play, MontageOutcome::Completed);
            }
        }
        self.system.update(DT).unwrap();
        self.system.drain().count()
    }
}

#[divan::bench(args = [1_000, 100_000])]
fn idle_update(bencher: Bencher, actors: u32) {
    let mut fight = Fight::idle(actors);
    bencher.bench_local(|| black_box(&mut fight.system).update(black_box(DT)));
}

#[divan::bench(args = [1_000, 10_000], sample_count = 640, sample_size = 1)]
fn fighting_tick(bencher: Bencher, actors: u32) {
    let mut fight = Fight::under_way(actors);
    bencher.bench_local(|| fight.step());
}

#[divan::bench]
fn ask_1000_for_a_tag_and_an_ability(bencher: Bencher) {
    let Fight {
        system, melee, hit, ..
    } = Fight::under_way(1_000);
    let ready = |&id: &u32| {
        !system.has_tag(id, hit)
            && system
                .actor(id)
                .is_some_and(|actor| actor.can_activate_by_tags(&[melee]).is_ok())
    };
    bencher.bench_local(|| (0..1_000).filter(ready).count());
}

#[divan::bench]
fn add_and_remove_among_10000(bencher: Bencher) {
    let mut system = Fight::under_way(10_000).system;
    let set = system.library().set("Guardian").unwrap();
    bencher.bench_local(|| {
        system.add_actor(u32::MAX).unwrap();
        system.give_set(u32::MAX, set, 1.0).unwrap();
        system.remove_actor(u32::MAX).unwrap();
        system.drain().count()
    });
}

/// Removes every actor under one aura that follows its source. The time for each should be level.
#[divan::bench(args = [1_000, 10_000], sample_count = 10)]
fn remove_all_under_an_aura(bencher: Bencher, actors: u32) {
    let power = Magnitude::Attribute(AttributeBased::default().attribute("Power"));
    let aura = EffectDef::default()
        .name("Aura")
        .duration(Duration::Infinite)
        .modifiers([ModifierDef::new("Power", Op::AddBase, power)]);
    let definitions = Definitions::default()
        .attributes([AttributeDef::new("Power", 1.0)])
        .effects([aura]);
    let library = Library::new(&definitions).unwrap();
    let mut system = System::new(library.clone());
    system.add_actor(actors).unwrap();
    let aura = system
        .spec(library.effect("Aura").unwrap(), actors, 1.0)
        .unwrap();
    for id in 0..actors {
        system.add_actor(id).unwrap();
        system.apply(id, &aura).unwrap();
    }
    bencher
        .counter(actors)
        .with_inputs(|| system.clone())
        .bench_local_refs(|system| (0..actors).try_for_each(|id| system.remove_actor(id)));
}

#[divan::bench]
fn clone_1000_fighting(bencher: Bencher) {
    let system = Fight::under_way(1_000).system;
    bencher.bench_local(|| system.clone());
}

#[divan::bench]
fn save_1000_fighting(bencher: Bencher) {
    let system = Fight::under_way(1_000).system;
    bencher.bench_local(|| postcard::to_stdvec(&system.save()));
}
