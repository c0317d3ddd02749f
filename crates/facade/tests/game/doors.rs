//! Doors: who opens them and how, what they block, and when they shut.

use skirmish::glam::{Quat, Vec3};
use skirmish::load::Loader;
use skirmish::navmesh::{DoorState, Level, Shape};
use skirmish::scenario::Scenario;
use skirmish::{
    ActorId, Channels, Door, DoorPhase, Event, EventKind, Fixture, FixtureId, Ground, Move,
    MoveOutcome, Opening, Probe, Sim,
};

use crate::props::{at, files, floor, on, position, put};
use crate::stage::{play, spawn};

use DoorPhase::{Opened, Shut};

const CAST: &str = r#"
    filters: {"Paws": (opens_doors: false), "Keys": (keys: ["Brass"])},
    montages: {"Kick": (length: 1.5)},
    archetypes: {
        "Guard": (), "Dog": (filter: "Paws"), "Jailer": (filter: "Keys"),
        "Sprinter": (speed: 8, radius: 0.3),
    }"#;

fn turned(degrees: f32, point: Vec3) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * point
}

/// A wall along z = 0, with a door 1.2 m wide in its middle.
fn gatehouse(degrees: f32, state: DoorState, change: impl FnOnce(&mut Door)) -> (Sim, FixtureId) {
    let wall = |side: f32| Level::cuboid(at(0.6 * side, -0.15), Vec3::new(15.0 * side, 3.0, 0.15));
    let level = floor().and(wall(1.0)).and(wall(-1.0));
    let mut sim = on(level.map_vertices(|it| turned(degrees, it)), &files(CAST));
    let shape = Shape::Box {
        centre: Vec3::Y,
        half_extents: Vec3::new(0.6, 1.0, 0.05),
        yaw_degrees: degrees,
    };
    let mut door = Door::new(shape, state);
    change(&mut door);
    let id = sim.add_fixture(Fixture::Door(door)).unwrap();
    sim.finish_changes();
    (sim, id)
}

fn send(sim: &mut Sim, archetype: &str, from: Vec3, to: Vec3) -> ActorId {
    let actor = spawn(sim, archetype, from.x, from.z);
    sim.order_move(actor, Move::to(to)).unwrap();
    actor
}

fn send_through(sim: &mut Sim, archetype: &str) -> ActorId {
    send(sim, archetype, at(2.0, 4.0), at(0.0, -4.0))
}

fn phases(events: &[Event]) -> Vec<(DoorPhase, f64)> {
    let phase = |event: &Event| match event.kind {
        EventKind::Door { phase, .. } => Some((phase, event.t)),
        _ => None,
    };
    events.iter().filter_map(phase).collect()
}

fn outcomes(events: &[Event]) -> Vec<MoveOutcome> {
    let outcome = |event: &Event| match event.kind {
        EventKind::MoveEnded { outcome, .. } => Some(outcome),
        _ => None,
    };
    events.iter().filter_map(outcome).collect()
}

fn state(sim: &Sim, door: FixtureId) -> DoorState {
    sim.world().door(door).unwrap().state
}

#[test]
fn an_actor_stops_opens_the_door_and_passes_at_any_rotation() {
    for (degrees, archetype, opening, seconds) in [
        (0.0, "Guard", Opening::default(), 0.5),
        (33.0, "Sprinter", Opening::Time(5.0), 5.0),
        (118.0, "Guard", Opening::Montage("Kick".into()), 1.5),
    ] {
        let (mut sim, door) = gatehouse(degrees, DoorState::Shut, |it| it.opening = opening);
        let [from, to] = [at(5.0, 3.0), at(0.0, -4.0)].map(|it| turned(degrees, it));
        let (actor, mut events) = (send(&mut sim, archetype, from, to), Vec::new());
        for _ in 0..300 {
            events.extend(play(&mut sim, 1.0 / 30.0));
            if state(&sim, door) == DoorState::Shut {
                assert!(turned(-degrees, position(&sim, actor)).z > 0.25);
            }
            assert!(
                sim.world()
                    .meshes()
                    .iter()
                    .all(|it| it.pending_tiles() == 0)
            );
        }
        let [(DoorPhase::Opening, began), (Opened, ended)] = phases(&events)[..] else {
            panic!("{:?}", phases(&events));
        };
        assert!((ended - began - seconds).abs() < 0.3, "{began} to {ended}");
        assert_eq!(outcomes(&events), [MoveOutcome::Arrived]);
    }
}

#[test]
fn a_distant_actor_does_not_stride_through_a_shut_door() {
    for start in 0..8_u8 {
        let (mut sim, door) = gatehouse(0.0, DoorState::Shut, |_| {});
        let mut settings = sim.settings().clone();
        settings.detail = vec![skirmish::DetailBand::new(20.0, 16)];
        settings.viewpoints = vec![at(100.0, 0.0)];
        sim.set_settings(settings).unwrap();
        let from = at(0.0, 8.0 + 0.5 * f32::from(start));
        let (actor, mut events) = (send(&mut sim, "Sprinter", from, at(0.0, -8.0)), Vec::new());
        for _ in 0..240 {
            events.extend(play(&mut sim, 1.0 / 30.0));
            assert!(state(&sim, door) == DoorState::Open || position(&sim, actor).z > 0.25);
        }
        assert_eq!(outcomes(&events), [MoveOutcome::Arrived]);
    }
}

#[test]
fn for_those_who_may_not_open_it_a_door_is_a_wall() {
    for (state, archetype, expected) in [
        (DoorState::Open, "Dog", MoveOutcome::Arrived),
        (DoorState::Shut, "Dog", MoveOutcome::Partial),
        (DoorState::Locked, "Guard", MoveOutcome::Partial),
        (DoorState::Locked, "Jailer", MoveOutcome::Arrived),
    ] {
        let (mut sim, _) = gatehouse(0.0, state, |it| it.key = Some("Brass".into()));
        send_through(&mut sim, archetype);
        assert_eq!(outcomes(&play(&mut sim, 6.0)), [expected], "{archetype}");
    }
}

#[test]
fn a_goal_within_reach_but_behind_a_shut_door_has_not_been_reached() {
    for (archetype, expected, phase_count) in [
        ("Guard", MoveOutcome::Arrived, 2),
        ("Dog", MoveOutcome::Partial, 0),
    ] {
        let (mut sim, _) = gatehouse(0.0, DoorState::Shut, |_| {});
        let actor = spawn(&mut sim, archetype, 0.0, 1.5);
        let walk = Move::to(at(0.0, -0.8)).within(2.5);
        assert!(!sim.actor(actor).unwrap().has_reached(&walk));
        sim.order_move(actor, walk).unwrap();
        let events = play(&mut sim, 4.0);
        assert_eq!(
            (outcomes(&events), phases(&events).len()),
            (vec![expected], phase_count)
        );
    }
}

#[test]
fn routes_change_when_the_door_does() {
    for (before, after, expected) in [
        (DoorState::Locked, DoorState::Open, MoveOutcome::Arrived),
        (DoorState::Open, DoorState::Locked, MoveOutcome::Partial),
    ] {
        let (mut sim, door) = gatehouse(0.0, before, |_| {});
        send(&mut sim, "Guard", at(0.0, 12.0), at(0.0, -2.0));
        play(&mut sim, 0.5);
        assert!(sim.set_door(door, after).unwrap());
        assert_eq!(outcomes(&play(&mut sim, 6.0)), [expected]);
    }
}

#[test]
fn a_shut_door_blocks_rays_and_knock_backs() {
    let (mut sim, door) = gatehouse(0.0, DoorState::Shut, |_| {});
    let guard = spawn(&mut sim, "Guard", 0.0, 1.5);
    for (state, is_blocked) in [(DoorState::Shut, true), (DoorState::Open, false)] {
        sim.set_door(door, state).unwrap();
        sim.knock_back(guard, Vec3::NEG_Z * 6.0, 0.5).unwrap();
        play(&mut sim, 1.0);
        assert_eq!(position(&sim, guard).z > 0.3, is_blocked);
        for channel in [Channels::SIGHT, Channels::WEAPON, Channels::PROJECTILE] {
            let [from, to] = [3.0, -3.0].map(|z| Vec3::new(0.0, 1.5, z));
            let probe = Probe::new(channel, &[]);
            assert_eq!(
                sim.world().geometry().is_blocked(from, to, probe),
                is_blocked
            );
        }
    }
}

#[test]
fn a_door_does_not_shut_on_a_body() {
    let (mut sim, door) = gatehouse(0.0, DoorState::Open, |_| {});
    let guard = spawn(&mut sim, "Guard", 0.0, 0.3);
    assert!(!sim.set_door(door, DoorState::Locked).unwrap());
    play(&mut sim, 1.0);
    assert_eq!(state(&sim, door), DoorState::Open);
    put(&mut sim, guard, 0.0, 2.0);
    play(&mut sim, 0.1);
    assert_eq!(state(&sim, door), DoorState::Locked);
}

#[test]
fn one_of_a_group_opens_and_the_door_locks_again_behind_the_last() {
    let (mut sim, door) = gatehouse(0.0, DoorState::Locked, |it| {
        (it.key, it.shuts_after) = (Some("Brass".into()), Some(1.0));
        it.opening = Opening::Time(4.0);
    });
    for x in [-3.0, -1.5, 0.0, 1.5, 3.0] {
        send(&mut sim, "Jailer", at(x, 4.0), at(x, -5.0));
    }
    let events = play(&mut sim, 16.0);
    assert_eq!(outcomes(&events), [MoveOutcome::Arrived; 5]);
    let phases: Vec<_> = phases(&events).into_iter().map(|it| it.0).collect();
    assert_eq!(phases, [DoorPhase::Opening, Opened, Shut]);
    assert_eq!(state(&sim, door), DoorState::Locked);
}

#[test]
fn the_game_opens_a_door_when_it_likes() {
    let (mut sim, door) = gatehouse(0.0, DoorState::Shut, |it| it.opening = Opening::Game);
    send_through(&mut sim, "Guard");
    let events = play(&mut sim, 12.0);
    assert!(phases(&events).len() == 1 && outcomes(&events).is_empty());
    sim.set_door(door, DoorState::Open).unwrap();
    let events = play(&mut sim, 3.0);
    assert_eq!(phases(&events)[0].0, Opened);
    assert_eq!(outcomes(&events), [MoveOutcome::Arrived]);
}

#[test]
fn a_door_stays_shut_if_its_opener_leaves_or_only_walks_past() {
    let (mut sim, door) = gatehouse(0.0, DoorState::Shut, |it| {
        it.opening = Opening::Montage("Kick".into());
    });
    send(&mut sim, "Guard", at(-5.0, 0.6), at(5.0, 0.6));
    let events = play(&mut sim, 5.0);
    assert_eq!(
        (phases(&events), outcomes(&events)),
        (vec![], vec![MoveOutcome::Arrived])
    );
    let guard = send_through(&mut sim, "Guard");
    assert_eq!(phases(&play(&mut sim, 2.0)).len(), 1);
    sim.order_move(guard, Move::to(at(-4.0, 4.0))).unwrap();
    assert!(phases(&play(&mut sim, 3.0)).is_empty());
    assert_eq!(state(&sim, door), DoorState::Shut);
}

#[test]
fn a_save_at_any_moment_goes_on_as_the_original_does() {
    for opening in [Opening::Time(1.5), Opening::Montage("Kick".into())] {
        let (mut sim, door) = gatehouse(0.0, DoorState::Shut, |it| {
            (it.opening, it.shuts_after) = (opening, Some(1.0));
        });
        send_through(&mut sim, "Guard");
        // Other definitions make the restore take the lasting form.
        let patched = crate::props::define(&files(&format!(r#"areas: ["Mud"], {CAST}"#)));
        for _ in 0..8 {
            play(&mut sim, 0.5);
            let (mut original, mut restored, mut reloaded) =
                (sim.clone(), sim.clone(), sim.clone());
            restored.set_door(door, DoorState::Open).unwrap();
            restored.restore(&sim.save().unwrap()).unwrap();
            reloaded.reload(&patched).unwrap();
            let expected = play(&mut original, 5.0);
            assert_eq!(play(&mut restored, 5.0), expected);
            let (found, expected) = (phases(&play(&mut reloaded, 5.0)), phases(&expected));
            let is_near = |(a, b): (&(_, f64), &(_, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 0.3;
            assert!(found.len() == expected.len() && found.iter().zip(&expected).all(is_near));
        }
    }
}

fn scenario(door: &str) -> Result<Scenario, String> {
    let fields = format!(
        r#"{CAST}, scenario: (level: Field(), heroes: [(archetype: "Guard", position: (0, 0, 3))],
        fixtures: [Door({door})])"#
    );
    Scenario::load(&Loader::new(), &files(&fields), "test.ron").map_err(|error| error.to_string())
}

#[test]
fn a_files_door_is_checked_and_leaves_on_time_though_it_was_opened() {
    let shape = |y| format!("shape: Box(centre: (0, {y}, 0), half_extents: (0.6, 1, 0.05))");
    for (fields, words) in [
        (r#"opening: Montage("Kik")"#, "Kick"),
        ("opening: Time(-1)", "from 0 to 1e9 seconds"),
        (r#"key: "Bras""#, "Brass"),
        ("state: Ajar", "Ajar"),
    ] {
        let said = scenario(&format!("{}, {fields}", shape(1))).err().unwrap();
        assert!(said.contains(words), "{said}");
    }
    for (y, mistakes) in [(1, 0), (4, 1), (-1, 1)] {
        let scenario = scenario(&format!("{}, until: 1", shape(y))).unwrap();
        let ground = Ground::bake(scenario.definitions(), scenario.scenery().into_owned()).unwrap();
        assert_eq!(scenario.misplaced(&ground).len(), mistakes, "at {y}");
        let mut run = scenario.start_on(&ground).unwrap();
        let (door, _) = run.sim.world().fixtures().next().unwrap();
        run.sim.set_door(door, DoorState::Open).unwrap();
        run.step(1.0, &()).unwrap();
        assert!(run.sim.world().door(door).is_none());
    }
}
