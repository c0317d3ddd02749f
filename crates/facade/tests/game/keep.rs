//! What the scenario `keep` must show.

use std::collections::BTreeSet;

use skirmish::crowd::Status;
use skirmish::navmesh::LinkKind;
use skirmish::scenario::Scenario;
use skirmish::{EventKind, Ground};

use crate::links::watch;
use crate::stage::DT;

#[test]
fn each_kind_takes_the_ways_that_it_can_and_nobody_overlaps() {
    let mut sim = Scenario::builtin("keep").unwrap().start().unwrap().sim;
    let mut on_the_roof = BTreeSet::new();
    let events = watch(&mut sim, 60.0, |sim| {
        let high = sim.world().actors().filter(|it| it.position().y > 5.9);
        on_the_roof.extend(high.map(|it| it.archetype_name().to_owned()));
    });
    let ways = events.iter().filter_map(|event| {
        let way = match &event.kind {
            EventKind::Link { link, .. } => Some(*link),
            EventKind::Boarded { .. } => Some(LinkKind::Platform),
            EventKind::Door { .. } => Some(LinkKind::Door),
            EventKind::Warning { message, .. } => panic!("{message}"),
            _ => None,
        };
        Some((sim.actor(event.actor)?.archetype_name(), way?))
    });
    let ways: BTreeSet<_> = ways.collect();
    let of = |kind| -> BTreeSet<_> {
        ways.iter()
            .filter(|it| it.0 == kind)
            .map(|it| it.1)
            .collect()
    };
    use LinkKind::{Climb, Door, Drop, Jump, Ladder, Platform, Vault};
    assert_eq!(of("Hound"), [Jump, Drop, Vault, Climb].into(), "{ways:?}");
    assert_eq!(of("Knight"), [Door, Platform].into(), "{ways:?}");
    assert!(
        of("Soldier").is_superset(&[Ladder, Drop].into()) && !of("Soldier").contains(&Jump),
        "{ways:?}"
    );
    assert!(on_the_roof.len() >= 3, "{on_the_roof:?}");
}

#[test]
fn it_resumes_exactly_from_mid_crossing_and_mid_ride() {
    let scenario = Scenario::builtin("keep").unwrap();
    let ground = Ground::bake(scenario.definitions(), scenario.scenery().into_owned()).unwrap();
    let [mut unbroken, mut resumed] = [(); 2].map(|()| scenario.start_on(&ground).unwrap().sim);
    let (mut crossings, mut rides) = (0, 0);
    for tick in 0..1200 {
        if tick % 13 == 0 {
            resumed.restore(&unbroken.save_exact().unwrap()).unwrap();
            let actors = || unbroken.world().actors();
            crossings += u32::from(actors().any(|it| it.status() == Some(Status::OnLink)));
            rides += u32::from(actors().any(|it| it.platform_velocity().y != 0.0));
        }
        let [expected, events] =
            [&mut unbroken, &mut resumed].map(|it| it.step(DT, &()).unwrap().events);
        assert_eq!(events, expected, "tick {tick}");
        if tick % 13 == 12 {
            assert_eq!(resumed.digest(), unbroken.digest(), "tick {tick}");
        }
    }
    assert!(crossings >= 10 && rides >= 3, "{crossings}, {rides}");
}
