//! An actor that takes the id of a removed one is a stranger to all that the other left behind.

use crate::scene::*;
use skirmish_gas_lite::*;

/// The foe has a Power of 5, where a new actor has 1.
fn scene() -> Scene {
    let mut scene = Scene::new(
        r#"attributes: [(name: "X", default: 100), (name: "Power", default: 1)],
        effects: [
            (name: "Arrow", modifiers: [(attribute: "X", magnitude: Attribute(attribute: "Power", coefficient: -1))]),
            (name: "Poison", duration: Infinite, period: 1, execute_on_application: false, stacking: (by: Source),
                modifiers: [(attribute: "X", magnitude: Attribute(attribute: "Power", coefficient: -1))]),
        ],
        abilities: [
            (name: "Delayed", steps: [After(seconds: 1, then: [ApplyEffect(effect: "Arrow", to: EventTarget)])]),
            (name: "Cast", steps: [PlayMontage(name: "M", on_completed: [ApplyEffect(effect: "Arrow", to: EventTarget)])]),
        ]"#,
    );
    scene.set(FOE, "Power", 5.0);
    scene
}

/// Replaces the foe and then runs `check`, with a save and restore at no point and at each.
fn check_replaced(scene: &Scene, check: impl Fn(&mut Scene)) {
    let remove = |system: &mut System<u32>| system.remove_actor(FOE).unwrap();
    let add = |system: &mut System<u32>| system.add_actor(FOE).unwrap();
    let restore = |system: &mut System<u32>| {
        *system = System::restore(system.library().clone(), &system.save()).unwrap();
    };
    type Change = fn(&mut System<u32>);
    let orders: [&[Change]; 4] = [
        &[remove, add],
        &[restore, remove, add],
        &[remove, restore, add],
        &[remove, add, restore],
    ];
    for order in orders {
        let mut system = scene.system.clone();
        order.iter().for_each(|step| step(&mut system));
        let mut scene = Scene { system };
        scene.drain();
        check(&mut scene);
    }
}

fn instigators(scene: &mut Scene) -> Vec<Option<u32>> {
    let instigator = |kind| match kind {
        OutputKind::AttributeChanged { instigator, .. } => Some(instigator),
        _ => None,
    };
    scene.drain().into_iter().filter_map(instigator).collect()
}

#[test]
fn a_spec_in_flight_reads_its_old_source_and_credits_nobody() {
    let mut scene = scene();
    let arrow = scene.spec(FOE, "Arrow");
    scene.system.remove_actor(FOE).unwrap();
    scene.system.add_actor(FOE).unwrap();
    scene.drain();
    scene.system.apply(ME, &arrow).unwrap();
    assert_eq!(
        (scene.value("X"), instigators(&mut scene)),
        (95.0, vec![None])
    );
    scene.try_apply(FOE, "Arrow").unwrap();
    assert_eq!(
        (scene.value("X"), instigators(&mut scene)),
        (94.0, vec![Some(FOE)])
    );
}

#[test]
fn a_lasting_effect_neither_credits_the_new_actor_nor_shares_its_stack() {
    let mut scene = scene();
    scene.try_apply(FOE, "Poison").unwrap();
    check_replaced(&scene, |scene| {
        scene.until(1.0);
        assert_eq!((scene.value("X"), instigators(scene)), (95.0, vec![None]));
    });
    check_replaced(&scene, |scene| {
        scene.try_apply(FOE, "Poison").unwrap();
        scene.until(1.0);
        assert_eq!(
            (scene.value("X"), instigators(scene)),
            (94.0, vec![None, Some(FOE)])
        );
    });
}

#[test]
fn an_ability_aimed_at_the_old_actor_misses_the_new_one() {
    let mut scene = scene();
    scene.grant(&["Delayed", "Cast"]);
    for name in ["Delayed", "Cast"] {
        scene
            .system
            .activate_on(ME, scene.ability(name), FOE)
            .unwrap();
    }
    let (play, _) = scene.me().montage().unwrap();
    let finish = |scene: &mut Scene| {
        scene
            .system
            .report_montage(ME, play, MontageOutcome::Completed);
        scene.until(1.0);
        scene.system.value(FOE, scene.attribute("X"))
    };
    check_replaced(&scene, |scene| assert_eq!(finish(scene), Some(100.0)));
    // Adding some other actor changes nothing.
    scene.system.add_actor(2).unwrap();
    assert_eq!(finish(&mut scene), Some(98.0));
}
