//! Random worlds, against checks of every pair and against their own copies.

use crate::scene::*;
use glam::{Vec3, vec3};
use proptest::{collection::vec, prelude::*};
use skirmish_perception::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

fn pose(spread: f32) -> impl Strategy<Value = Pose> {
    (
        -spread..spread,
        0.0..3.0_f32,
        -spread..spread,
        -3.2..3.2_f32,
    )
        .prop_map(|(x, y, z, yaw)| Pose::new(vec3(x, y, z), yaw))
}

fn crowd() -> impl Strategy<Value = Vec<(Team, Pose)>> {
    prop_oneof![Just(8.0), Just(40.0), Just(200.0)]
        .prop_flat_map(|spread| vec((0..3_u8, pose(spread)), 1..200))
}

fn populate(
    crowd: &[(Team, Pose)],
    settings: ListenerSettings,
    source: &Source,
) -> Perception<u32> {
    let (mut world, senses) = (Perception::new(), Senses::new(settings).unwrap());
    for (id, &(team, pose)) in (0..).zip(crowd) {
        world.add(id, team, pose).unwrap();
        world.set_listener(id, &senses).unwrap();
        world.set_source(id, source).unwrap();
    }
    world
}

/// A wall along x = 0, for half of its length.
fn wall(ray: &Ray<u32>) -> bool {
    ray.from.x * ray.to.x > 0.0 || ray.from.z + ray.to.z > 0.0
}

#[derive(Clone, Debug)]
enum Op {
    Spawn(Team, Pose, usize),
    Remove,
    Hide,
    Move(Pose),
    Team(Team),
    Senses(usize),
    Blink(bool),
    Interval(u32),
    Budget(u32),
    Grudge(u32),
    Forget(u32),
    Noise,
    Damage(u32),
    Broadcast(u32),
    Predict(u32),
    Crouch(bool),
    Light(f32),
    Body,
    Update,
}

fn script() -> impl Strategy<Value = Vec<(u32, Op)>> {
    let id = || 0..8_u32;
    let op = prop_oneof![
        8 => (0..2_u8, pose(8.0), 0..3_usize).prop_map(|(team, pose, kind)| Op::Spawn(team, pose, kind)),
        1 => Just(Op::Remove),
        1 => Just(Op::Hide),
        8 => pose(12.0).prop_map(Op::Move),
        1 => (0..3_u8).prop_map(Op::Team),
        1 => (0..3_usize).prop_map(Op::Senses),
        1 => any::<bool>().prop_map(Op::Blink),
        1 => (0..4_u32).prop_map(Op::Interval),
        1 => (0..5_u32).prop_map(Op::Budget),
        1 => id().prop_map(Op::Grudge),
        2 => id().prop_map(Op::Forget),
        2 => Just(Op::Noise),
        1 => id().prop_map(Op::Damage),
        1 => id().prop_map(Op::Broadcast),
        1 => id().prop_map(Op::Predict),
        1 => any::<bool>().prop_map(Op::Crouch),
        1 => (0..3_u8).prop_map(|halves| Op::Light(f32::from(halves) / 2.0)),
        1 => Just(Op::Body),
        12 => Just(Op::Update),
    ];
    vec((id(), op), 50..250)
}

fn kind(kind: usize) -> Senses {
    let wide = sight().half_angle_degrees(120.0).max_age(1.0);
    let sight = [
        wide.auto_success_range(3.0),
        wide.max_tracked(2),
        wide.awareness(AwarenessSettings::default().far_seconds(1.0)),
    ];
    let report = Some(ReportSettings::default().max_age(0.7));
    let hearing = Some(
        HearingSettings::default()
            .max_age(kind as f32)
            .occlusion(OcclusionSettings::default()),
    );
    let reports = seeing(sight[kind])
        .notices(["Body"])
        .hearing(hearing)
        .damage(report)
        .team(report)
        .prediction(report);
    Senses::new(reports.forget_stale(kind != 1)).unwrap()
}

/// Calls on actors that do not exist are refused, which is part of the test.
fn apply(world: &mut Perception<u32>, id: u32, op: &Op) -> Vec<Event<u32>> {
    let mut events = Vec::new();
    let _ = match *op {
        Op::Spawn(team, pose, senses) => {
            let _ = world
                .add(id, team, pose)
                .and_then(|()| world.set_listener(id, &kind(senses)));
            world.set_source(id, &source(&[Vec3::ZERO, Vec3::X][..1 + senses % 2]))
        }
        Op::Remove => world
            .remove(id)
            .then_some(())
            .ok_or(Error::UnknownActor(id)),
        Op::Hide => world
            .remove_source(id)
            .then_some(())
            .ok_or(Error::UnknownActor(id)),
        Op::Move(pose) => world.set_pose(id, pose),
        Op::Team(team) => world.set_team(id, team),
        Op::Senses(senses) => world.set_listener(id, &kind(senses)),
        Op::Blink(true) => world.enable(id, Sense::Sight),
        Op::Blink(false) => world.disable(id, Sense::Sight),
        Op::Interval(updates) => world.set_sight_interval(id, updates),
        Op::Budget(rays) => {
            world.set_ray_budget(RayBudget::Max(rays));
            Ok(())
        }
        Op::Grudge(other) => world.set_personal_attitude(id, other, Some(Attitude::Hostile)),
        Op::Forget(other) => world.forget(id, other),
        Op::Noise => world.report_noise(Noise::by(id)),
        Op::Damage(other) => world.report_damage(Damage::new(id, other, 1.0)),
        Op::Broadcast(other) => world.broadcast(Broadcast::new(id, other, Vec3::ONE, 9.0).age(0.2)),
        Op::Predict(other) => world.request_prediction(id, other, 1.0),
        Op::Crouch(is_crouched) => world.set_crouched(id, is_crouched),
        Op::Light(light) => world.set_light(id, light),
        Op::Body => world.add_noticeable(Noticeable::on(id, "Body")).map(drop),
        Op::Update => world.update(0.3, &wall, &mut events).map(drop),
    };
    events
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn sight_finds_what_checking_every_pair_finds(
        crowd in crowd(),
        radius in 1.0..60.0_f32,
        half_angle_degrees in 10.0..220.0_f32,
        back_offset in prop_oneof![Just(0.0), 0.0..5.0_f32],
        max_tracked in proptest::option::of(1..6_u32),
        arm in prop_oneof![Just(0.0), 0.0..4.0_f32],
    ) {
        let sight = sight().radius(radius).half_angle_degrees(half_angle_degrees).back_offset(back_offset).max_tracked(max_tracked).near_clip(0.5);
        let mut world = populate(&crowd, seeing(sight), &source(&[Vec3::ZERO, ahead(arm)]));
        world.set_ray_budget(RayBudget::Unlimited);
        world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
        for (id, &(team, me)) in (0..).zip(&crowd) {
            let in_view = |point: &Vec3| {
                let line = *point - (me.position() - me.forward() * back_offset);
                (0.5..=radius + back_offset).contains(&line.length())
                    && line.angle_between(me.forward()).to_degrees() <= half_angle_degrees
            };
            let hostiles = (0..).zip(&crowd).filter(|(_, other)| other.0 != team);
            let mut expected: Vec<(f32, u32)> = hostiles.filter_map(|(id, (_, other))| {
                let points = [other.position(), other.position() + other.forward() * arm].into_iter();
                Some((points.filter(in_view).map(|point| point.distance(me.position())).reduce(f32::min)?, id))
            }).collect();
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            expected.truncate(max_tracked.unwrap_or(u32::MAX) as usize);
            let expected: BTreeSet<_> = expected.into_iter().map(|pair| pair.1).collect();
            prop_assert_eq!(world.currently_perceived(id, None).collect::<BTreeSet<_>>(), expected);
        }
    }

    #[test]
    fn a_noise_reaches_whom_checking_every_listener_reaches(crowd in crowd(), loudness in 0.0..4.0_f32) {
        let ears = hearing(HearingSettings::default()).eye_offset(ahead(2.0));
        let mut world = populate(&crowd, ears, &Source::default());
        world.report_noise(Noise::by(0).loudness(loudness)).unwrap();
        world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
        for (id, &(team, me)) in (0..).zip(&crowd) {
            let distance = (me.position() + me.forward() * 2.0).distance(crowd[0].1.position());
            prop_assert_eq!(world.known(id, None).eq([0]), team != crowd[0].0 && distance <= 30.0 * loudness);
        }
    }

    #[test]
    fn no_pair_starves_under_a_ray_budget(crowd in vec((0..2_u8, pose(7.0)), 2..14), rays in 1..6_usize) {
        let all_round = sight().radius(21.0).half_angle_degrees(180.0);
        let mut world = populate(&crowd, seeing(all_round), &Source::default());
        world.set_ray_budget(RayBudget::Max(rays as u32));
        let first_team = crowd.iter().filter(|actor| actor.0 == 0).count();
        let pairs = 2 * first_team * (crowd.len() - first_team);
        // After five updates a pair outranks all that were served since, so each goes ahead of it once at most.
        let longest_wait = 5 + pairs.div_ceil(rays);
        for _ in 0..3 {
            let served = Mutex::new(BTreeSet::new());
            let record = |ray: &Ray<u32>| {
                served.lock().unwrap().insert((ray.listener, ray.target));
                wall(ray)
            };
            for _ in 0..longest_wait {
                prop_assert_eq!(world.update(0.1, &record, &mut Vec::new()).unwrap().rays, rays.min(pairs));
            }
            prop_assert_eq!(served.into_inner().unwrap().len(), pairs);
        }
    }

    #[test]
    fn gained_and_lost_alternate_and_agree_with_queries(script in script()) {
        let (mut world, mut seen) = (Perception::new(), BTreeMap::<u32, BTreeSet<u32>>::new());
        for (id, op) in &script {
            let events = apply(&mut world, *id, op);
            prop_assert!(events.is_sorted_by_key(Event::listener));
            for event in &events {
                let seen = seen.entry(event.listener()).or_default();
                match brief(event) {
                    Some(Brief::Gained(target)) => prop_assert!(seen.insert(target)),
                    Some(Brief::Lost(target)) => prop_assert!(seen.remove(&target)),
                    Some(Brief::Forgotten(target)) => prop_assert!(!seen.contains(&target)),
                    _ => {}
                }
            }
            seen.retain(|&listener, _| world.contains(listener));
            for (&listener, seen) in seen.iter().filter(|_| matches!(op, Op::Update)) {
                prop_assert!(world.currently_perceived(listener, Some(Sense::Sight)).eq(seen.iter().copied()));
                prop_assert!((0..8).filter(|&target| world.sees(listener, target)).eq(seen.iter().copied()));
            }
        }
    }

    #[test]
    fn a_restore_at_any_point_changes_nothing(script in script(), every in 1..20_usize) {
        let (mut live, mut copy) = (Perception::new(), Perception::new());
        for (index, (id, op)) in script.iter().enumerate() {
            if index % every == 0 {
                copy = Perception::restore(copy.save()).unwrap();
            }
            prop_assert_eq!(apply(&mut live, *id, op), apply(&mut copy, *id, op));
            prop_assert_eq!(live.save(), copy.save());
            for other in 0..8 {
                prop_assert_eq!(live.last_known(*id, other), copy.last_known(*id, other));
            }
        }
    }

    #[test]
    fn a_target_once_sensed_has_a_last_known_position_until_it_is_removed(script in script()) {
        let (mut world, mut sensed) = (Perception::new(), BTreeSet::new());
        for (id, op) in &script {
            for event in apply(&mut world, *id, op) {
                match event {
                    Event::TargetUpdated { stimulus, .. } if stimulus.sense == Sense::Prediction => {}
                    Event::TargetUpdated { listener, target: Some(target), cause: Cause::Gained | Cause::Reported, .. }
                    | Event::Suspected { listener, target, .. } => _ = sensed.insert((listener, target)),
                    _ => {}
                }
            }
            sensed.retain(|&(listener, target)| world.contains(listener) && world.contains(target));
            let expected = sensed.iter().filter(|pair| pair.0 == *id).map(|pair| pair.1);
            prop_assert_eq!(world.ever_sensed(*id), Vec::from_iter(expected));
        }
    }
}

#[cfg(feature = "rayon")]
proptest! {
    #![proptest_config(config(3))]

    #[test]
    fn any_number_of_threads_gives_the_same_events(crowd in vec((0..2_u8, pose(40.0)), 600)) {
        let run = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut world = populate(&crowd, kind(2).settings().clone(), &Source::default());
            let mut events = Vec::new();
            for id in 0..12 {
                world.report_noise(Noise::by(id * 50)).unwrap();
                world.remove(id * 40 + 1);
                world.update(0.3, &wall, &mut events).unwrap();
            }
            (events, world.save())
        });
        let alone = run(1);
        prop_assert!(alone.0.len() > 1000);
        prop_assert!(alone == run(4));
    }
}
