use crate::{guardian, scene::*};
use skirmish_gas_lite::*;

const BEFORE: &str = r#"
    tags: ["Kept", "Lost"],
    attributes: [(name: "Old"), (name: "X", default: 100)],
    effects: [
        (name: "Gone", duration: Infinite, modifiers: [(attribute: "X", magnitude: Value(1000))]),
        (name: "Buff", duration: Seconds(10), stacking: (by: Target), granted_tags: ["Was"], modifiers: [(attribute: "X", magnitude: Value(5))]),
    ],
    abilities: [
        (name: "Same", steps: [OnEvent(tag: "Kept", then: [End])]),
        (name: "Edited", owned_tags: ["Busy"], steps: [PlayMontage(name: "M")]),
        (name: "Passive", activate_on_grant: true, ends: Manually),
        (name: "Deleted"),
    ],
"#;

const AFTER: &str = r#"
    tags: ["Was", "Busy", "Kept"],
    attributes: [(name: "X", default: 1), (name: "New", default: 7)],
    effects: [(name: "Buff", duration: Seconds(99), stacking: (by: Target), granted_tags: ["Is"], modifiers: [(attribute: "X", magnitude: Value(8))])],
    abilities: [
        (name: "Passive", activate_on_grant: true, ends: Manually, owned_tags: ["Glow"]),
        (name: "Edited", owned_tags: ["Busy"], steps: [PlayMontage(name: "M", rate: 2)]),
        (name: "Same", steps: [OnEvent(tag: "Kept", then: [End])]),
    ],
"#;

fn busy() -> Scene {
    let mut scene = Scene::new(BEFORE);
    scene.grant(&["Same", "Edited", "Passive", "Deleted"]);
    scene.set(ME, "X", 50.0);
    for name in ["Gone", "Buff", "Buff"] {
        scene.apply(name);
    }
    for (tag, ability) in [("Kept", "Same"), ("Lost", "Edited")] {
        scene.add(tag);
        scene.activate(ability).unwrap();
    }
    scene.until(4.0);
    scene
}

#[test]
fn a_switch_of_library_keeps_by_name_and_reports_the_rest() {
    let mut scene = busy();
    let (play, _) = scene.me().montage().unwrap();
    let dropped = scene.system.switch_library(library(AFTER)).unwrap();
    let mine: Vec<_> = dropped
        .iter()
        .filter(|item| item.actor == ME)
        .map(|item| (item.name.as_str(), item.reason))
        .collect();
    use DropReason::*;
    assert_eq!(
        mine,
        [
            ("Old", Removed),
            ("Lost", Removed),
            ("Gone", Removed),
            ("Deleted", Removed),
            ("Passive", Changed),
            ("Edited", Changed)
        ]
    );
    assert_eq!((scene.value("X"), scene.value("New")), (66.0, 7.0));
    assert_eq!(
        ["Kept", "Was", "Is", "Busy", "Glow"].map(|name| scene.count(name)),
        [1, 0, 1, 0, 1]
    );
    assert_eq!(scene.running(), ["Same", "Passive"]);
    let outputs = scene.drain();
    assert!(outputs.contains(&OutputKind::StopMontage { play }));
    assert!(outputs.contains(&OutputKind::TagChanged {
        tag: scene.tag("Busy"),
        present: false
    }));
    scene.send(ME, "Kept").unwrap();
    scene.until(10.0);
    assert_eq!((scene.value("X"), scene.running()), (50.0, vec!["Passive"]));
}

#[test]
fn an_exact_restore_refuses_changes_but_not_a_new_order() {
    let state = busy().system.save();
    let edited = library(&BEFORE.replace("Value(5)", "Value(6)"));
    assert_eq!(
        System::restore(edited, &state).unwrap_err(),
        RestoreError::Changed {
            kind: NameKind::Effect,
            name: "Buff".into()
        }
    );
    let mut defs = parse(BEFORE);
    defs.tags.insert(0, "First".into());
    defs.attributes.reverse();
    defs.effects.reverse();
    defs.abilities.reverse();
    let shuffled = System::restore(Library::new(&defs).unwrap(), &state).unwrap();
    assert_eq!(
        shuffled.value(ME, shuffled.library().attribute("X").unwrap()),
        Some(1060.0)
    );
    let back = System::restore_migrating(library(BEFORE), &shuffled.save()).unwrap();
    assert_eq!((back.0.save(), back.1), (state, vec![]));
}

#[test]
fn a_damaged_state_is_refused_or_runs_without_panicking() {
    let scene = busy();
    let bytes = postcard::to_stdvec(&scene.system.save()).unwrap();
    let mut refused = 0;
    for (index, byte) in (0..bytes.len()).flat_map(|index| [0, 1, 5, 127].map(|byte| (index, byte)))
    {
        let mut damaged = bytes.clone();
        damaged[index] = byte;
        let Ok(state) = postcard::from_bytes(&damaged) else {
            continue;
        };
        let Ok((mut system, _)) = System::restore_migrating(scene.system.library().clone(), &state)
        else {
            refused += 1;
            continue;
        };
        system.update(20.0).unwrap();
        for id in system.actor_ids() {
            system
                .send_event(id, Event::new(scene.tag("Kept")))
                .unwrap();
            system.remove_actor(id).unwrap();
        }
    }
    assert!(refused > 20, "{refused}");
}

/// This also pins the fingerprints, which a new field in a definition must leave as they are.
#[test]
fn a_version_1_state_still_opens() {
    let state = postcard::from_bytes(include_bytes!("state-v1.bin")).unwrap();
    let library = Library::new(&guardian::definitions()).unwrap();
    let mut system = System::restore(library.clone(), &state).unwrap();
    guardian::hit(&mut system);
    assert_eq!(
        system.value(0, library.attribute("Health").unwrap()),
        Some(40.0)
    );
}

#[test]
fn a_lasting_state_loses_nothing_under_the_same_definitions() {
    let saved = busy().system.save();
    let (system, dropped) = System::restore_lasting(library(BEFORE), saved.clone().into()).unwrap();
    assert_eq!(
        (system.save(), dropped, system.outputs()),
        (saved, vec![], &[][..])
    );
}

#[test]
fn a_lasting_state_takes_new_numbers_and_keeps_runs_whose_steps_are_still_there() {
    let restore =
        |text: &str| System::restore_lasting(library(text), busy().system.save().into()).unwrap();
    let cancelled = |text| -> Vec<_> {
        let runs = restore(text)
            .1
            .into_iter()
            .filter(|item| item.run.is_some());
        runs.map(|item| item.name).collect()
    };
    let (system, _) = restore(AFTER);
    assert_eq!(
        system.value(ME, system.library().attribute("X").unwrap()),
        Some(66.0)
    );
    assert_eq!(cancelled(AFTER), [""; 0]);
    assert_eq!(cancelled(&AFTER.replace("OnEvent", "OnTagAdded")), ["Same"]);
}
