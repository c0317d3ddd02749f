//! The lasting form, by which a save opens in another build or under changed definitions.

use rmpv::Value;
use serde::{Deserialize, Serialize};
use skirmish::bt_core::{Memory, Status, Task};
use skirmish::glam::Vec3;
use skirmish::nodes::{Call, Mind, Node};
use skirmish::scenario::{BUILTIN, Scenario};
use skirmish::{Blueprint, EventKind, Ground, Move, Settings, Sim, SnapshotError, Spawn};

use crate::observe::observe;
use crate::releases::{assert_same_lines, opened, stage_for};
use crate::stage::{BUILD, DT, floor, guardian, on_floor, play, reseal, spawn};

/// Where the length of the exact form starts.
const LENGTH: usize = 28;

fn lasting_start(bytes: &[u8]) -> usize {
    LENGTH + 8 + u64::from_le_bytes(*bytes[LENGTH..].first_chunk().unwrap()) as usize
}

/// The same save from a build whose exact form would be nonsense to this one.
pub fn from_another_build(bytes: &[u8]) -> Vec<u8> {
    let mut other = bytes.to_vec();
    other[BUILD] ^= 1;
    other[LENGTH + 8..lasting_start(bytes)].fill(0xff);
    reseal(other)
}

type Fields = Vec<(Value, Value)>;

/// Calls `edit` on the fields of each struct, with the name that it stands under.
fn edit_structs(value: &mut Value, under: &str, edit: &mut impl FnMut(&str, &mut Fields)) {
    match value {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| edit_structs(item, under, edit)),
        Value::Map(fields) => {
            for (name, value) in fields.iter_mut() {
                edit_structs(value, name.as_str().unwrap(), edit);
            }
            // A variant is a map of one entry.
            if fields.len() > 1 && under != "trees" {
                edit(under, fields);
            }
        }
        _ => {}
    }
}

/// A save as another build would write it, with its lasting form edited.
fn rewritten(sim: &Sim, mut edit: impl FnMut(&str, &mut Fields)) -> Vec<u8> {
    let mut bytes = from_another_build(&sim.save().unwrap());
    let lasting = bytes.split_off(lasting_start(&bytes));
    let mut value = rmpv::decode::read_value(&mut &lasting[..]).unwrap();
    edit_structs(&mut value, "", &mut edit);
    rmpv::encode::write_value(&mut bytes, &value).unwrap();
    reseal(bytes)
}

fn remove(fields: &mut Fields, name: &str) {
    fields.retain(|(held, _)| held.as_str() != Some(name));
}

#[test]
fn a_round_trip_loses_nothing_at_any_tick_of_any_scenario() {
    for name in BUILTIN {
        let mut scenario = Scenario::builtin(name).unwrap();
        if ["battle", "village"].contains(name) {
            scenario.set_enemies(12).unwrap();
        }
        let mut run = scenario.start().unwrap();
        // The crowd finds out in its next step who is on the ground.
        let lasting = |sim: &Sim| {
            let bytes = rewritten(sim, |_, fields| remove(fields, "on_ground"));
            bytes[lasting_start(&bytes)..].to_vec()
        };
        // An odd stride, so that saves fall in every phase of the swings and queries.
        for leg in 0..70 {
            for _ in 0..17 {
                let events = run.step(DT, &()).unwrap().events;
                let mut kinds = events.iter().map(|event| &event.kind);
                assert!(!kinds.any(|kind| matches!(kind, EventKind::Warning { .. })));
            }
            let before = run.sim.clone();
            run.sim
                .restore(&from_another_build(&before.save().unwrap()))
                .unwrap();
            let context = format!("{name}, leg {leg}");
            assert_same_lines(&observe(&run.sim), &observe(&before), &context);
            assert!(
                leg % 5 > 0 || lasting(&run.sim) == lasting(&before),
                "{context}"
            );
        }
        // Nobody in `keep` fights.
        assert!(
            run.sim.world().totals().hits > 0 || *name == "keep",
            "{name}"
        );
    }
}

#[test]
fn a_save_from_before_a_type_gained_a_field_opens() {
    let mut sim = opened("workshop");
    let seen = observe(&sim);
    let earlier = rewritten(&sim, |under, fields| match under {
        "actors" => remove(fields, "patrol"),
        "settings" => remove(fields, "detail"),
        _ => {}
    });
    sim.restore(&earlier).unwrap();
    let kept = seen
        .lines()
        .filter(|line| !line.contains("patrols") && !line.starts_with("beyond"));
    let kept: String = kept.flat_map(|line| [line, "\n"]).collect();
    assert!(kept.len() < seen.len());
    assert_same_lines(&observe(&sim), &kept, "without two fields");
}

#[test]
fn a_save_from_after_every_type_gained_a_field_opens() {
    for save in ["workshop", "ambush"] {
        let mut sim = opened(save);
        let seen = observe(&sim);
        // What data files spell refuses unknown fields, in a save too.
        let spelled = [
            "settings", "crowd", "detail", "Box", "Cylinder", "Prism", "Link", "reach",
        ];
        let later = rewritten(&sim, |under, fields| {
            if !spelled.contains(&under) {
                fields.insert(0, ("stamina".into(), vec![Value::from(0.5)].into()));
            }
        });
        sim.restore(&later).unwrap();
        assert_same_lines(&observe(&sim), &seen, save);
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Before {
    ticks: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct After {
    #[serde(default)]
    bonus: u32,
    ticks: u32,
}

/// Succeeds on its tenth tick, as counted in a memory of type `M`.
struct Count<M>(fn(&mut M) -> &mut u32);

impl<M: Memory> Task<Mind> for Count<M> {
    type Memory = M;

    fn describe(&self) -> String {
        "Count".into()
    }

    fn execute(&self, _: &mut Call<'_, '_>, _: &mut M) -> Status {
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, _: &mut Call<'_, '_>, memory: &mut M, _: f32) -> Status {
        *self.0(memory) += 1;
        if *self.0(memory) < 10 {
            Status::InProgress
        } else {
            Status::Succeeded
        }
    }
}

fn counting<M: Memory>(ticks: fn(&mut M) -> &mut u32) -> Sim {
    let mut blueprint = Blueprint::new();
    blueprint.archetype("Clerk", |clerk| clerk.tree = Some("Work".into()));
    blueprint.tree("Work", None, move |_| {
        let done = Node::task(skirmish::bt_core::Idle).named("Done");
        Node::sequence([Node::task(Count(ticks)), done])
    });
    let definitions = blueprint.build().unwrap();
    let ground = Ground::bake(&definitions, floor()).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    sim.spawn(Spawn::new("Clerk", Vec3::ZERO)).unwrap();
    sim
}

#[test]
fn a_nodes_memory_may_gain_a_field_or_lose_it() {
    let before = counting::<Before>(|memory| &mut memory.ticks);
    let after = counting::<After>(|memory| &mut memory.ticks);
    for (mut from, mut into) in [(before.clone(), after.clone()), (after, before)] {
        play(&mut from, 6.0 * DT);
        let bytes = from.save().unwrap();
        assert!(into.restore(&bytes).is_err());
        assert_eq!(into.restore_migrating(&bytes).unwrap().losses, []);
        let events = play(&mut into, 6.0 * DT);
        assert_eq!(events.len(), 1);
        assert_eq!(events, play(&mut from, 6.0 * DT));
    }
}

#[test]
fn an_exact_save_opens_in_its_own_build_alone() {
    let (mut sim, mut copy) = (guardian(0).sim, guardian(0).sim);
    play(&mut sim, 3.0);
    let bytes = sim.save_exact().unwrap();
    let foreign = from_another_build(&bytes);
    assert_eq!(copy.restore(&foreign), Err(SnapshotError::OtherBuild));
    assert_eq!(
        copy.restore_migrating(&foreign),
        Err(SnapshotError::OtherBuild)
    );
    copy.restore(&bytes).unwrap();
    assert_eq!(copy.digest(), sim.digest());
}

#[test]
fn damage_behind_a_right_checksum_is_refused_or_plays() {
    let (sim, mut refused) = (opened("guardian"), 0);
    let (bytes, digest) = (from_another_build(&sim.save().unwrap()), sim.digest());
    for place in (lasting_start(&bytes)..bytes.len()).step_by(151) {
        let mut copy = sim.clone();
        assert!(copy.restore(&reseal(bytes[..place].to_vec())).is_err());
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        if copy.restore_migrating(&reseal(flipped)).is_ok() {
            play(&mut copy, 3.0 * DT);
        } else {
            refused += 1;
            assert_eq!(copy.digest(), digest);
        }
    }
    assert!(refused > 20);
}

#[test]
fn what_the_game_set_outlasts_a_patch_to_the_archetype_and_its_tree() {
    let mut sim = opened("workshop");
    let edits = [
        ("workshop.ron", "radius: 12,", "radius: 11,"),
        ("workshop.ron", r#"tree: "Sentry""#, r#"tree: "Watch""#),
        (
            "workshop.ron",
            "\"Sentry\": (\n            schema",
            "\"Watch\": (schema",
        ),
    ];
    let losses = sim
        .reload(stage_for("workshop", &edits).definitions())
        .unwrap()
        .losses;
    assert_eq!(losses.len(), 3, "{losses:?}");
    play(&mut sim, 1.0);
    let seen = observe(&sim);
    for line in [
        "actor 2 senses by [sight damage]",
        "actor 1 is hostile to [5 ",
        "> Duty > 0 > Stand",
        "controller 1 may shout in 1.2",
        "controller 2 is Paused",
        "controller 3 is Stopped",
    ] {
        assert!(seen.contains(line), "{line}: {seen}");
    }
}

#[test]
fn reordered_names_keep_their_meaning() {
    let mut sim = opened("workshop");
    let edits = [
        ("workshop.ron", r#"areas: ["#, r#"areas: ["Ice", "#),
        ("workshop.ron", r#"channels: ["#, r#"channels: ["Sound", "#),
        ("workshop.ron", r#"tags: ["#, r#"tags: ["Aura", "#),
        (
            "workshop.ron",
            "archetypes: {",
            r#"archetypes: {"Ant": (),"#,
        ),
        (
            "workshop.ron",
            "keys: [",
            r#"keys: [(name: "Zeal", kind: Vector),"#,
        ),
    ];
    let (bytes, seen) = (sim.save().unwrap(), observe(&sim));
    sim = stage_for("workshop", &edits);
    assert_eq!(sim.restore_migrating(&bytes).unwrap().losses, []);
    // Mud is now the second area, and smoke the second of the game's channels.
    let expected = seen
        .replace("] 20 257", "] 20 513")
        .replace("-1 1 1\n", "-1 1 2\n");
    let found = observe(&sim);
    let found = found.lines().filter(|line| !line.contains("Zeal"));
    assert_same_lines(
        &found.flat_map(|line| [line, "\n"]).collect::<String>(),
        &expected,
        "",
    );
    play(&mut sim, 5.0);
    assert!(observe(&sim).contains("controller 4 key Spot = [0, "));
}

#[test]
fn a_restore_is_exact_after_two_filters_swap_places() {
    let [bold, shy] = [r#""Bold": ()"#, r#""Shy": (avoid: ["Ground"])"#];
    let [mut sim, mut swapped] = [[bold, shy], [shy, bold]].map(|[first, second]| {
        on_floor(&format!(
            r#"(filters: {{{first}, {second}}}, archetypes: {{"Walker": (filter: "Bold")}})"#
        ))
    });
    let walker = spawn(&mut sim, "Walker", 0.0, 0.0);
    sim.order_move(walker, Move::to(Vec3::X * 9.0)).unwrap();
    play(&mut sim, 0.5);
    swapped.restore(&sim.save().unwrap()).unwrap();
    assert_eq!(play(&mut swapped, 4.0), play(&mut sim, 4.0));
    assert_eq!(swapped.digest(), sim.digest());
}
