//! The `village` scenario.

use std::collections::{BTreeMap, BTreeSet};

use skirmish::EventKind;
use skirmish::load::Loader;
use skirmish::scenario::Scenario;

use crate::scene::{Scene, uses};
use crate::stage::{branches, edited};

#[test]
fn villagers_use_everything_keep_away_from_the_brawl_and_come_back() {
    let sim = Scenario::builtin("village").unwrap().start().unwrap().sim;
    let mut scene = Scene { sim, yaw: 0.0 };
    let mut events = scene.play(27.0);
    let before = uses(&events);
    let kinds: BTreeSet<_> = before.iter().map(|(_, name)| *name).collect();
    assert!(kinds.is_superset(&["Bench", "Plot", "Stall", "Well"].into()));
    assert!(
        before
            .iter()
            .map(|(id, _)| id)
            .collect::<BTreeSet<_>>()
            .len()
            >= 38
    );

    while !events.iter().any(|event| event.kind == EventKind::Died) {
        assert!(scene.sim.world().time() < 60.0);
        events = [events, scene.play(0.5)].concat();
    }
    let everyone: Vec<_> = scene.sim.world().actors().map(|it| it.id()).collect();
    for &villager in &everyone[2..] {
        assert!(
            scene
                .place_of(villager)
                .distance(scene.place_of(everyone[0]))
                > 12.0
        );
        let flights = branches(&events, villager).into_iter();
        assert_eq!(flights.filter(|name| *name == "Flee").count(), 1);
    }
    let events = scene.play(30.0);
    let after: BTreeMap<_, _> = uses(&events).into_iter().collect();
    assert!(after.len() >= 36, "{}", after.len());
}

#[test]
fn a_new_activity_takes_one_object_and_no_change_to_the_tree() {
    let shrine = r#""Shrine": (tags: ["Activity"], behavior: Montage("Pay")), "Bench": ("#;
    let files = edited("village.ron", r#""Bench": ("#, shrine);
    let scenario = Scenario::load(&Loader::new(), &files, "village.ron");
    let sim = scenario.unwrap().start().unwrap().sim;
    let mut scene = Scene { sim, yaw: 0.0 };
    for (x, z) in [(-13.0, -9.0), (-6.0, 4.0), (6.0, -4.0), (16.0, 7.0)] {
        scene.sim.add_object("Shrine", scene.pose(x, z)).unwrap();
    }
    let visits = |_| uses(&scene.play(1.0)).iter().any(|it| it.1 == "Shrine");
    assert!((0..25).any(visits));
}
