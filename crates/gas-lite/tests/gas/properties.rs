//! Laws that hold for any sequence of calls.

use crate::scene::*;
use proptest::{prelude::*, test_runner::RngSeed};
use skirmish_gas_lite::*;
use std::collections::BTreeSet;

/// Only `Health` is ever changed for good.
const WORLD: &str = r#"
    tags: ["Wet", "Stun", "Hit"], disabling_tags: ["Stun"],
    attributes: [(name: "Power", default: 10), (name: "Speed", default: 3), (name: "Health", default: 100, min: Value(0), max: Value(200))],
    effects: [
        (name: "Rage", duration: Seconds(2), granted_tags: ["Buff.Rage"], stacking: (by: Target, limit: 3, expiry: RemoveOneAndRefresh, overflow_effects: ["Daze"]),
            modifiers: [(attribute: "Power", op: Compound, magnitude: Value(1.1))]),
        (name: "Haste", duration: Infinite, granted_tags: ["Buff.Haste"], ongoing_requirements: (none: ["Wet"]), granted_abilities: ["Pulse"],
            modifiers: [(attribute: "Speed", magnitude: Attribute(attribute: "Power", coefficient: 0.3))]),
        (name: "Burn", duration: Seconds(3), period: 0.4, chance: 0.7, on_resume: ExecuteAndReset, ongoing_requirements: (none: ["Wet"]),
            stacking: (by: Source, duration: Extend), events: ["Hit"], executions: [Damage(base: Value(-1), attack: "Power", defence: "Speed", into: "Health")]),
        (name: "Daze", duration: Seconds(0.7), granted_tags: ["Stun"], immunities: [(effect: Tag("Buff.Haste"))]),
        (name: "Rain", duration: Seconds(1.1), granted_tags: ["Wet"], remove_effects_with_tags: ["Buff.Rage"]),
        (name: "Heal", modifiers: [(attribute: "Health", magnitude: Value(3))]),
    ],
    abilities: [
        (name: "Swing", tags: ["Attack"], cooldown: "Rain", owned_tags: ["Busy.Swing"], steps: [PlayMontage(name: "Swing", on_interrupted: [ApplyEffect(effect: "Heal")])]),
        (name: "Flinch", triggers: [Event("Hit")], retrigger: true, cancel_tags: ["Attack"], owned_tags: ["Busy.Flinch"],
            steps: [After(seconds: 0.3, then: [ApplyEffect(effect: "Rage", to: EventInstigator)]), OnEvent(tag: "Hit", on: EventInstigator, once: true, then: [End])]),
        (name: "Swim", triggers: [WhileTag("Wet")], owned_tags: ["Busy.Swim"], steps: [PlayMontage(name: "Swim"), ApplyEffect(effect: "Haste", remove_on_end: true)]),
        (name: "Pulse", activate_on_grant: true, steps: [Every(seconds: 0.5, then: [ApplyEffect(effect: "Heal")])]),
    ],
    sets: [(name: "All", abilities: ["Swing", "Flinch", "Swim"])],
"#;

#[derive(Clone, Copy, Debug)]
enum Call {
    Apply(u32, u32, usize),
    RemoveOldest(u32),
    Activate(u32, usize),
    Complete(u32),
    Hit(u32, u32),
    Respawn(u32),
    Eighths(u8),
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let actor = || 0..3_u32;
    let call = prop_oneof![
        6 => (actor(), actor(), 0..6_usize).prop_map(|(from, to, effect)| Call::Apply(from, to, effect)),
        1 => actor().prop_map(Call::RemoveOldest),
        2 => (actor(), 0..4_usize).prop_map(|(actor, ability)| Call::Activate(actor, ability)),
        1 => actor().prop_map(Call::Complete),
        2 => (actor(), actor()).prop_map(|(from, to)| Call::Hit(from, to)),
        1 => actor().prop_map(Call::Respawn),
        4 => (0..20_u8).prop_map(Call::Eighths),
    ];
    prop::collection::vec(call, 0..50)
}

fn spawn(system: &mut System<u32>, id: u32) {
    system.add_actor(id).unwrap();
    system
        .give_set(id, system.library().set("All").unwrap(), 1.0)
        .unwrap();
}

fn world() -> System<u32> {
    static LIBRARY: std::sync::OnceLock<std::sync::Arc<Library<u32>>> = std::sync::OnceLock::new();
    let mut system = System::new(LIBRARY.get_or_init(|| library(WORLD)).clone());
    (0..3).for_each(|id| spawn(&mut system, id));
    system
}

fn make(system: &mut System<u32>, call: Call) {
    let library = system.library().clone();
    match call {
        Call::Apply(from, to, index) => {
            let effect = library
                .effect(&library.names(NameKind::Effect)[index])
                .unwrap();
            let _ = system.apply(to, &system.spec(effect, from, 1.0).unwrap());
        }
        Call::RemoveOldest(id) => {
            let oldest = system
                .actor(id)
                .unwrap()
                .effects()
                .next()
                .map(|effect| effect.id);
            oldest.map(|effect| system.remove_effect(id, effect));
        }
        Call::Activate(id, index) => {
            let _ = system.activate(
                id,
                library
                    .ability(&library.names(NameKind::Ability)[index])
                    .unwrap(),
            );
        }
        Call::Complete(id) => {
            if let Some((play, _)) = system.actor(id).unwrap().montage() {
                system.report_montage(id, play, MontageOutcome::Completed);
            }
        }
        Call::Hit(from, to) => system
            .send_event(to, Event::new(library.tag("Hit").unwrap()).by(from))
            .unwrap(),
        Call::Respawn(id) => {
            system.remove_actor(id).unwrap();
            spawn(system, id);
        }
        Call::Eighths(count) => system.update(f32::from(count) / 8.0).unwrap(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn undoing_everything_restores_tags_and_values_and_every_start_has_one_end(calls in calls()) {
        let mut system = world();
        calls.into_iter().for_each(|call| make(&mut system, call));
        for id in 0..3 {
            system.cancel_all(id);
            while system.actor(id).unwrap().effects().count() > 0 {
                make(&mut system, Call::RemoveOldest(id));
                system.cancel_all(id);
            }
        }
        for id in 0..3 {
            let actor = system.actor(id).unwrap();
            prop_assert_eq!(actor.tags(), &TagCounts::default());
            prop_assert_eq!(actor.values().take(2).map(|entry| entry.1).collect::<Vec<_>>(), [10.0, 3.0]);
            prop_assert_eq!(actor.grants().len(), 3);
        }
        let mut open = BTreeSet::new();
        for Output { actor, kind } in system.drain() {
            let (what, begins) = match kind {
                OutputKind::AbilityStarted { run, .. } => (format!("{run:?}"), true),
                OutputKind::AbilityEnded { run, .. } => (format!("{run:?}"), false),
                OutputKind::EffectAdded { active, .. } => (format!("{active:?}"), true),
                OutputKind::EffectRemoved { active, .. } => (format!("{active:?}"), false),
                OutputKind::TagChanged { tag, present } => (format!("{actor} {tag:?}"), present),
                _ => continue,
            };
            let paired = if begins { open.insert(what) } else { open.remove(&what) };
            prop_assert!(paired);
        }
        prop_assert_eq!(open, BTreeSet::new());
    }

    #[test]
    fn one_long_update_equals_many_short_ones(calls in calls()) {
        let (mut long, mut short) = (world(), world());
        for call in calls {
            make(&mut long, call);
            match call {
                Call::Eighths(count) => (0..count * 5).for_each(|_| short.update(0.025).unwrap()),
                _ => make(&mut short, call),
            }
        }
        prop_assert_eq!(long.outputs(), short.outputs());
        prop_assert_eq!(long.save(), short.save());
    }

    #[test]
    fn a_restore_or_idle_migration_at_any_point_changes_nothing(calls in calls()) {
        let (mut live, mut resumed) = (world(), world());
        live.drain();
        for (index, call) in calls.into_iter().enumerate() {
            let bytes = postcard::to_stdvec(&resumed.save()).unwrap();
            prop_assert_eq!(&bytes, &postcard::to_stdvec(&live.save()).unwrap());
            resumed = System::restore(live.library().clone(), &postcard::from_bytes(&bytes).unwrap()).unwrap();
            if index % 2 == 1 {
                prop_assert_eq!(resumed.switch_library(live.library().clone()), Ok(vec![]));
            }
            make(&mut live, call);
            make(&mut resumed, call);
            prop_assert_eq!(live.drain().collect::<Vec<_>>(), resumed.outputs());
        }
    }

    #[test]
    fn a_live_modifier_always_equals_its_formula(calls in calls()) {
        let mut system = world();
        let library = system.library().clone();
        let [power, speed] = ["Power", "Speed"].map(|name| library.attribute(name).unwrap());
        for call in calls.into_iter().filter(|call| !matches!(call, Call::Respawn(_))) {
            make(&mut system, call);
            for actor in (0..3).map(|id| system.actor(id).unwrap()) {
                let hastes = actor.effects().filter(|effect| Some(effect.spec.effect) == library.effect("Haste"));
                let bonus: f32 = hastes.map(|effect| 0.3 * system.value(effect.spec.source().unwrap(), power).unwrap()).sum();
                let wet = actor.tags().has(library.tag("Wet").unwrap());
                prop_assert_eq!(actor.value(speed), Some(if wet { 3.0 } else { 3.0 + bonus }));
            }
        }
    }
}
