//! Actors that add others.

use skirmish::{ActorId, Channels, Event, EventKind, Sim, Spawn};

use crate::props::{at, position, wall, yard};
use crate::stage::{DT, lasting_only, play, refusal, spawn};

/// A `Witch` of team 3 at the middle. Her ability `Step` and her montage `Notify` both summon.
fn witch(fields: &str) -> (Sim, ActorId) {
    let summon = format!(r#"Summon(archetype: "Wolf", {fields})"#);
    let mut sim = yard(&format!(
        r#"archetypes: {{"Witch": (sets: ["Witch"]), "Wolf": (team: 0, tree: "Wolf")}},
        trees: {{"Wolf": (top: Selector(children: [Idle(name: "Awake")]))}},
        sets: {{"Witch": (abilities: ["Step", "Notify"])}},
        abilities: {{"Step": (steps: [{summon}]), "Notify": (steps: [PlayMontage(name: "Call")])}},
        montages: {{"Call": (length: 0.1, notifies: [(time: 0, payload: {summon})])}}"#
    ));
    let witch = sim.spawn(Spawn::new("Witch", at(0.0, 0.0)).team(3));
    (sim, witch.unwrap())
}

fn summoned(events: &[Event]) -> Vec<ActorId> {
    let target = |event: &Event| match event.kind {
        EventKind::Summoned { target, .. } => Some(target),
        _ => None,
    };
    events.iter().filter_map(target).collect()
}

#[test]
fn a_step_or_a_notify_summons_up_to_the_limit_alive() {
    for ability in ["Step", "Notify"] {
        let (mut sim, witch) = witch("count: 2, limit: 3");
        let cast = |sim: &mut Sim| {
            sim.activate(witch, ability).unwrap();
            // Both the waiting summons and the count of the living are saved.
            sim.restore(&lasting_only(sim)).unwrap();
            summoned(&play(sim, 0.3))
        };
        let wolves = cast(&mut sim);
        assert_eq!(
            [wolves.len(), cast(&mut sim).len(), cast(&mut sim).len()],
            [2, 1, 0]
        );
        let wolf = sim.actor(wolves[0]).unwrap();
        assert!(wolf.team() == 3 && wolf.controller().is_some());
        sim.add_tag(wolves[0], "Shared.Status.Dead").unwrap();
        assert_eq!(cast(&mut sim).len(), 1);
        sim.despawn(wolves[1]);
        assert_eq!(cast(&mut sim).len(), 1);
    }
}

#[test]
fn the_summoned_stand_apart_on_the_near_side_of_a_wall() {
    let (mut sim, witch) = witch("count: 8, near: Target");
    wall(&mut sim, -9.0, 8.0, Channels::all());
    let target = spawn(&mut sim, "Dummy", 0.0, -8.0);
    sim.activate_on(witch, "Step", target).unwrap();
    let wolves = summoned(&play(&mut sim, DT));
    let spots = Vec::from_iter(wolves.iter().chain([&target]).map(|id| position(&sim, *id)));
    assert_eq!(spots.len(), 9);
    for (index, spot) in spots.iter().enumerate() {
        assert!(
            spot.z > -8.7 && spot.distance(at(0.0, -8.0)) < 4.0,
            "{spot}"
        );
        assert!(spots[..index].iter().all(|it| it.distance(*spot) > 0.8));
    }
}

#[test]
fn a_summons_with_no_room_warns_and_one_of_no_archetype_is_refused() {
    let (mut sim, witch) = witch("radius: 0.5");
    sim.activate(witch, "Step").unwrap();
    let is_warning = |event: &Event| matches!(&event.kind, EventKind::Warning { message, .. } if message.contains("no free ground"));
    assert!(play(&mut sim, DT).iter().any(is_warning));

    for section in [
        r#"abilities: {"Call": (steps: [After(seconds: 1, then: [Summon(archetype: "Wolff")])])}"#,
        r#"montages: {"Call": (notifies: [(time: 0, payload: Summon(archetype: "Wolff"))])}"#,
    ] {
        let found = refusal(&format!(r#"(archetypes: {{"Wolf": ()}}, {section})"#));
        assert!(
            found.contains("`Wolff`") && found.contains("`Wolf`"),
            "{found}"
        );
    }
}
