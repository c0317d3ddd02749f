//! The `firefight` scenario.

use std::collections::BTreeSet;

use skirmish::EventKind;
use skirmish::scenario::Scenario;

use crate::scene::Scene;

#[test]
fn the_squads_use_every_tactic_and_take_their_fire_in_cover_or_on_the_move() {
    let sim = Scenario::builtin("firefight").unwrap().start().unwrap().sim;
    let mut scene = Scene { sim, yaw: 0.0 };
    let (mut in_sight, mut in_the_open, mut bunched) = (0, 0, 0);
    let events = scene.watch(80.0, |scene| {
        let world = scene.sim.world();
        let living = || world.actors().filter(|it| it.is_alive());
        for actor in living() {
            let mut others = living().filter(|other| other.id() != actor.id());
            if others.any(|other| world.perception().sees(other.id(), actor.id())) {
                let is_standing = actor.velocity().length() < 0.3;
                let near = world.actors_near(actor.position(), 1.2);
                in_sight += 1;
                in_the_open += u32::from(is_standing && !actor.cover().is_some_and(|it| it.is_in));
                bunched += u32::from(is_standing && near.len() > 1);
            }
        }
    });
    let names = events.iter().filter_map(|event| match &event.kind {
        EventKind::Branch { name, .. } => Some(&**name),
        _ => None,
    });
    let names: BTreeSet<_> = names.collect();
    let expected = [
        "Advance", "Cover", "Suppress", "Flank", "Reload", "Grenade", "Search",
    ];
    assert!(names.is_superset(&expected.into()), "{names:?}");
    let shares = format!("{in_the_open} and {bunched} of {in_sight}");
    assert!(
        in_the_open * 10 < in_sight && bunched * 30 < in_sight,
        "{shares}"
    );
}

#[test]
fn each_further_dozen_gets_a_depot_and_squads_of_its_own() {
    let mut scenario = Scenario::builtin("firefight").unwrap();
    scenario.set_enemies(26).unwrap();
    let sim = scenario.start().unwrap().sim;
    let sizes = sim.world().squads().map(|squad| squad.members().len());
    assert_eq!(sizes.collect::<Vec<_>>(), [6, 6, 6, 6, 1, 1]);
}
