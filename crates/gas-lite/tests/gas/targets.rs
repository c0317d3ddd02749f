//! Activating an ability on a target.

use crate::scene::*;
use skirmish_gas_lite::*;

fn duel() -> Scene {
    let mut scene = Scene::new(
        r#"attributes: [(name: "X", default: 100)],
        effects: [
            (name: "Small", modifiers: [(attribute: "X", magnitude: Value(-1))]),
            (name: "Large", modifiers: [(attribute: "X", magnitude: Value(-10))]),
        ],
        abilities: [
            (name: "Finish", tags: ["Attack"], target_requirements: (all: ["Down"]), steps: [ApplyEffect(effect: "Large", to: EventTarget)]),
            (name: "Jab", tags: ["Attack"], cost: "Small", steps: [After(seconds: 1, then: [ApplyEffect(effect: "Small", to: EventTarget)])]),
        ]"#,
    );
    scene.grant(&["Finish", "Jab"]);
    scene
}

fn values(scene: &Scene) -> [f32; 2] {
    [ME, FOE].map(|actor| scene.system.value(actor, scene.attribute("X")).unwrap())
}

#[test]
fn an_ability_lands_on_the_target_that_it_was_activated_on() {
    let mut scene = duel();
    let jab = scene.ability("Jab");
    assert_eq!(
        scene.system.activate_on(ME, jab, 77),
        Err(CannotActivate::UnknownTarget)
    );
    scene.system.activate_on(ME, jab, FOE).unwrap();
    scene.until(1.0);
    assert_eq!(values(&scene), [99.0, 99.0]);
}

#[test]
fn a_pick_by_tags_passes_over_abilities_that_the_target_does_not_suit() {
    let mut scene = duel();
    let (attack, down) = ([scene.tag("Attack")], scene.tag("Down"));
    assert_eq!(
        scene.system.activate_on(ME, scene.ability("Finish"), FOE),
        Err(CannotActivate::MissingTag(down))
    );
    scene
        .system
        .activate_by_tags_on(ME, &attack, Pick::RandomReady, 0, FOE)
        .unwrap();
    assert_eq!(scene.running(), ["Jab"]);
    scene.system.add_tag(FOE, down).unwrap();
    scene
        .system
        .activate_by_tags_on(ME, &attack, Pick::RandomReady, 0, FOE)
        .unwrap();
    assert_eq!(values(&scene), [99.0, 90.0]);
}
