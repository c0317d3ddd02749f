//! A melee fight written as data alone.

use skirmish_gas_lite::*;

const GUARDIAN: u32 = 1;
const HERO: u32 = 0;

pub fn definitions() -> Definitions {
    ron::from_str(include_str!("guardian.ron")).unwrap()
}

/// A level 3 guardian in the middle of a swing at the hero.
pub fn mid_swing() -> (System<u32>, RunId) {
    let library = Library::new(&definitions()).unwrap();
    let mut system = System::new(library.clone());
    for (id, set) in [(HERO, "Hero"), (GUARDIAN, "Guardian")] {
        system.add_actor(id).unwrap();
        system.give_set(id, library.set(set).unwrap(), 3.0).unwrap();
    }
    let melee = library.tag("Enemy.Ability.Melee").unwrap();
    let run = system
        .activate_by_tags(GUARDIAN, &[melee], Pick::RandomReady, 0)
        .unwrap();
    (system, run)
}

pub fn hit(system: &mut System<u32>) {
    let tag = system.library().tag("Shared.Event.MeleeHit").unwrap();
    system
        .send_event(GUARDIAN, Event::new(tag).by(GUARDIAN).on(HERO))
        .unwrap();
}

fn has(system: &System<u32>, actor: u32, tag: &str) -> bool {
    system.has_tag(actor, system.library().tag(tag).unwrap())
}

#[test]
fn case_13_a_melee_hit_deals_curve_damage_and_starts_a_reaction() {
    let (mut system, run) = mid_swing();
    let health = system.library().attribute("Health").unwrap();
    let effect = system.library().effect("MeleeDamage");
    hit(&mut system);
    assert_eq!(system.value(HERO, health), Some(70.0));
    let kind = OutputKind::AttributeChanged {
        attribute: health,
        old: 100.0,
        new: 70.0,
        instigator: Some(GUARDIAN),
        effect,
        ability: system
            .actor(GUARDIAN)
            .unwrap()
            .runs()
            .next()
            .map(|run| run.ability),
    };
    assert!(system.outputs().contains(&Output { actor: HERO, kind }));
    assert!(has(&system, HERO, "Enemy.Status.UnderAttack"));

    let (play, _) = system.actor(GUARDIAN).unwrap().montage().unwrap();
    system.report_montage(GUARDIAN, play, MontageOutcome::Completed);
    assert!(!system.is_running(GUARDIAN, run));
}

#[test]
fn zero_health_marks_the_dead_and_ends_their_abilities() {
    let (mut system, _) = mid_swing();
    let block = system.library().ability("Block").unwrap();
    system.activate(HERO, block).unwrap();
    assert!(has(&system, HERO, "Shared.Status.Blocking"));
    (0..4).for_each(|_| hit(&mut system));
    let dead = system.library().tag("Shared.Status.Dead").unwrap();
    assert_eq!(system.actor(HERO).unwrap().runs().count(), 0);
    assert_eq!(
        system.activate(HERO, block),
        Err(CannotActivate::BlockedByTag(dead))
    );
}

#[test]
fn an_arrow_lands_after_a_save_and_its_archers_death() {
    let (mut system, _) = mid_swing();
    let library = system.library().clone();
    let recipe = r#"(effect: "MeleeDamage", set_by_caller: {"Shared.SetByCaller.BaseDamage": Curve("Swing")})"#;
    let recipe = library.recipe(&ron::from_str(recipe).unwrap()).unwrap();
    let arrow = library.save_spec(&system.spec_from(&recipe, GUARDIAN, 3.0).unwrap());
    system.remove_actor(GUARDIAN).unwrap();
    let bytes = postcard::to_stdvec(&(system.save(), arrow)).unwrap();

    let (state, arrow) = postcard::from_bytes(&bytes).unwrap();
    let mut system = System::restore(library.clone(), &state).unwrap();
    system
        .apply(HERO, &library.restore_spec(&arrow).unwrap())
        .unwrap();
    assert_eq!(
        system.value(HERO, library.attribute("Health").unwrap()),
        Some(70.0)
    );
}

#[test]
fn a_summons_is_handed_to_the_host_with_its_target() {
    let mut scene = crate::scene::Scene::new(
        r#"abilities: [(name: "Howl", steps: [Summon(archetype: "Wolf", count: 2)])]"#,
    );
    scene.grant(&["Howl"]);
    let howl = scene.ability("Howl");
    scene.system.activate_on(HERO, howl, GUARDIAN).unwrap();
    let expected = OutputKind::Summon {
        summon: Summon::default().archetype("Wolf").count(2).into(),
        target: Some(GUARDIAN),
    };
    assert!(scene.drain().contains(&expected));
}
