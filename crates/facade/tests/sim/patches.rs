//! Changed definitions: hot reload, and saves that outlive a balance patch.

use skirmish::load::MemoryFiles;
use skirmish::scenario::builtin_files;
use skirmish::{EventKind, Sim, SnapshotError, Spawn};

use crate::stage::{DT, branches, edited, guardian, guardian_from, load, on_floor, play, spawn};

const GUARDIAN: &str = "actors/guardian.ron";

fn in_mid_swing() -> Sim {
    let mut sim = guardian(0).sim;
    play(&mut sim, 15.0);
    let is_slashing = |sim: &Sim| {
        let mut montages = sim
            .world()
            .actors()
            .filter_map(|actor| actor.animation().montage);
        montages.any(|montage| montage.name == "Slash" && montage.time > 0.2)
    };
    while !is_slashing(&sim) {
        assert!(sim.world().time() < 120.0);
        sim.step(DT, &()).unwrap();
    }
    sim
}

fn looks(sim: &Sim) -> Vec<String> {
    let actors = sim.world().actors();
    actors
        .map(|actor| format!("{} {:?} {:?}", actor.id(), actor.pose(), actor.health()))
        .collect()
}

fn reloaded(files: &MemoryFiles) -> (Sim, Vec<String>) {
    let mut sim = in_mid_swing();
    let before = looks(&sim);
    let migration = sim
        .reload(guardian_from(files).unwrap().definitions())
        .unwrap();
    assert_eq!(looks(&sim), before);
    (
        sim,
        migration.losses.into_iter().map(|loss| loss.what).collect(),
    )
}

#[test]
fn reloading_the_same_files_changes_nothing() {
    let (mut sim, losses) = reloaded(&builtin_files());
    assert!(losses.is_empty());
    assert_eq!(play(&mut sim, 5.0), play(&mut in_mid_swing(), 5.0));
}

#[test]
fn a_changed_tree_takes_over_where_the_old_one_was() {
    let (mut sim, losses) = reloaded(&edited(GUARDIAN, r#"name: "Strafe","#, r#"name: "Prowl","#));
    assert_eq!(losses, [""; 0]);
    let events = play(&mut sim, 10.0);
    let entered: Vec<_> = sim
        .world()
        .actors()
        .flat_map(|actor| branches(&events, actor.id()))
        .collect();
    assert!(entered.contains(&"Prowl") && !entered.contains(&"Strafe"));
}

#[test]
fn a_changed_query_sends_guardians_elsewhere() {
    let (mut sim, _) = reloaded(&edited(
        GUARDIAN,
        "radius: 5.5, spacing: 1",
        "radius: 6.5, spacing: 1",
    ));
    assert_ne!(play(&mut sim, 10.0), play(&mut in_mid_swing(), 10.0));
}

#[test]
fn a_changed_curve_changes_the_damage() {
    let (mut sim, _) = reloaded(&edited("rules/damage.csv", "Sword,22,32,50", "Sword,1,1,1"));
    let hero = sim.world().actors().next().unwrap().id();
    let damages = play(&mut sim, 20.0)
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::Hit { damage, .. } if event.actor == hero => Some(damage),
            _ => None,
        });
    assert_eq!(damages.reduce(f32::max), Some(1.0));
}

#[test]
fn a_changed_montage_is_interrupted_and_the_fight_goes_on() {
    let (mut sim, losses) = reloaded(&edited(GUARDIAN, "length: 1.1", "length: 1.2"));
    assert!(
        losses.contains(&"the montage `Slash` was interrupted".into()),
        "{losses:?}"
    );
    let events = play(&mut sim, 20.0);
    let slashes =
        |kind: &EventKind| matches!(kind, EventKind::Ability { name, .. } if &**name == "Slash");
    assert!(events.iter().any(|event| slashes(&event.kind)));
}

#[test]
fn a_save_from_before_a_patch_is_refused_exactly_and_opens_by_migration() {
    let old = in_mid_swing();
    let bytes = old.save().unwrap();
    // A new tag and a new key come first in order, so that every index moves.
    for (path, from, to) in [
        (GUARDIAN, "speed: 3.8", "speed: 4.5"),
        (
            GUARDIAN,
            "keys: [",
            r#"keys: [(name: "Anger", kind: Float),"#,
        ),
        (GUARDIAN, "Seconds(4)", "Seconds(2)"),
        (
            "rules/combat.ron",
            r#""Enemy.Ability.Melee","#,
            r#""Aura.Fire", "Enemy.Ability.Melee","#,
        ),
        (
            "rules/combat.ron",
            "attributes: {",
            r#"attributes: {"Agility": (default: 3),"#,
        ),
        ("guardian.ron", "cell_size: 0.25", "cell_size: 0.3"),
    ] {
        let mut sim = guardian_from(&edited(path, from, to))
            .unwrap()
            .start()
            .unwrap()
            .sim;
        let refusal = sim.restore(&bytes).unwrap_err();
        assert!(
            matches!(
                refusal,
                SnapshotError::Changed { .. } | SnapshotError::Ground(_)
            ),
            "{to}: {refusal}"
        );
        sim.restore_migrating(&bytes).unwrap();
        assert_eq!(looks(&sim), looks(&old), "{to}");
        let events = play(&mut sim, 15.0);
        assert!(
            !events
                .iter()
                .any(|event| matches!(event.kind, EventKind::Warning { .. })),
            "{to}"
        );
        assert!(
            sim.world().totals().hits > old.world().totals().hits + 2,
            "{to}"
        );
    }
}

#[test]
fn actors_of_an_archetype_that_is_gone_are_removed_and_reported() {
    let with_dog = edited(
        GUARDIAN,
        "archetypes: {",
        r#"archetypes: {"Dog": (radius: 0.3),"#,
    );
    let mut sim = guardian_from(&with_dog).unwrap().start().unwrap().sim;
    let dog = sim
        .spawn(Spawn::new("Dog", [3.0, 0.0, 3.0].into()))
        .unwrap();
    let migration = sim.reload(guardian(0).sim.definitions()).unwrap();
    assert!(sim.actor(dog).is_none());
    assert_eq!(migration.losses[0].actor, Some(dog));
    let names: Vec<_> = sim
        .world()
        .actors()
        .map(|actor| actor.archetype_name())
        .collect();
    assert_eq!(
        names,
        ["Hero", "Guardian", "Guardian", "Guardian", "Guardian"]
    );
}

#[test]
fn a_disabled_actor_stays_out_of_play_through_a_patch() {
    let mut sim = on_floor(r#"(archetypes: {"Guard": ()})"#);
    let guard = spawn(&mut sim, "Guard", 0.0, 0.0);
    sim.set_enabled(guard, false).unwrap();
    sim.reload(&load(r#"(archetypes: {"Guard": (speed: 5)})"#).unwrap())
        .unwrap();
    let events = play(&mut sim, 0.2);
    assert!(events.iter().all(|event| event.kind != EventKind::Revived));
    assert!(!sim.actor(guard).unwrap().is_enabled());
    sim.set_enabled(guard, true).unwrap();
    assert!(sim.actor(guard).unwrap().is_alive());
}
