//! Changed start-up sets, for actors that already have them.

use skirmish_gas_lite::*;

/// A system whose actor 0 has just been given a set with these abilities and this much health.
fn equipped(abilities: &[&str], health: f32) -> System<u32> {
    let set = SetDef::default().name("Knight");
    let set = set
        .abilities(abilities.iter().copied())
        .attributes([("Health".to_owned(), Magnitude::Value(health))]);
    let defs = Definitions::default()
        .attributes([AttributeDef::new("Health", 0.0)])
        .abilities(["Slash", "Kick", "Pray"].map(|name| AbilityDef::default().name(name)))
        .sets([set]);
    let library = Library::new(&defs).unwrap();
    let mut system = System::new(library.clone());
    system.add_actor(0).unwrap();
    let set = library.set("Knight").unwrap();
    system.give_set(0, set, 1.0).unwrap();
    system
}

#[test]
fn an_untouched_actor_becomes_as_a_new_one() {
    let mut system = equipped(&["Slash", "Pray"], 100.0);
    let old = system.loadout(0).unwrap();
    let new = equipped(&["Pray", "Kick"], 50.0).loadout(0).unwrap();
    let dropped = system.change_loadout(0, &old, &new).unwrap();
    assert_eq!(system.loadout(0), Some(new));
    let dropped: Vec<_> = dropped.iter().map(|it| (&*it.name, it.reason)).collect();
    assert_eq!(dropped, [("Slash", DropReason::Withdrawn)]);
}

#[test]
fn what_play_has_changed_stays() {
    let mut system = equipped(&["Slash"], 100.0);
    let (old, library) = (system.loadout(0).unwrap(), system.library().clone());
    system.revoke(0, library.ability("Slash").unwrap());
    let health = library.attribute("Health").unwrap();
    system.set_base(0, health, 40.0).unwrap();
    let played = system.loadout(0);
    let new = equipped(&["Slash"], 200.0).loadout(0).unwrap();
    assert_eq!(system.change_loadout(0, &old, &new), Ok(vec![]));
    assert_eq!(system.loadout(0), played);
}
