//! Random montages, steps and interruptions.

use crate::rig::*;
use glam::{Vec3, Vec3Swizzles, vec3};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use skirmish_motion_warp::*;
use std::collections::BTreeSet;

fn point(spread: f32) -> impl Strategy<Value = Vec3> {
    [-spread..spread, -spread..spread, -spread..spread].prop_map(|[x, y, z]| vec3(x, y * 0.2, z))
}

fn pose() -> impl Strategy<Value = Pose> {
    (point(10.0), -3.1..3.1_f32).prop_map(|(position, yaw)| Pose::new(position, yaw))
}

/// In sixteenths of a second, so that edges often coincide.
fn time() -> impl Strategy<Value = f32> {
    (0..=16_u8).prop_map(|ticks| f32::from(ticks) / 16.0)
}

fn span() -> impl Strategy<Value = (f32, f32)> {
    (time(), time()).prop_filter_map("empty", |(a, b)| (a != b).then_some((a.min(b), a.max(b))))
}

fn dt() -> impl Strategy<Value = f32> {
    prop_oneof![0.001..0.05_f32, 0.001..0.7_f32, Just(0.0625)]
}

fn clip(turn: f32) -> impl Strategy<Value = MontageDef> {
    vec((point(2.0), -1.0..1.0_f32), 0..6).prop_map(move |keys| {
        let keys = (0_u8..).zip(keys).map(|(index, (position, yaw))| {
            RootKey::new(f32::from(index) / 4.0, position).yaw_degrees(yaw * turn)
        });
        MontageDef::new(1.0).root(keys)
    })
}

fn warp() -> impl Strategy<Value = WarpWindow> {
    let translation = select(&[Translation::Skew, Translation::Simple][..]);
    let rotation = select(&[Rotation::Slerp, Rotation::Scale][..]);
    let easing = select(&[Easing::Linear, Easing::In, Easing::Out, Easing::InOut][..]);
    (span(), translation, rotation, easing).prop_map(
        |((start, end), translation, rotation, easing)| {
            WarpWindow::new(start, end, GOAL)
                .translation(translation)
                .rotation(rotation)
                .easing(easing)
                .ignore_vertical(false)
        },
    )
}

fn montage() -> impl Strategy<Value = MontageDef> {
    let next = select(vec![
        Next::Following,
        Next::End,
        Next::Section("A".into()),
        Next::Section("B".into()),
    ]);
    (
        clip(0.0),
        vec(time(), 0..4),
        vec(span(), 0..4),
        warp(),
        [next.clone(), next],
    )
        .prop_map(|(clip, notifies, windows, warp, [a, b])| {
            clip.sections([
                Section::new("A", 0.25).then(a),
                Section::new("B", 0.625).then(b),
            ])
            .notifies(
                notifies
                    .into_iter()
                    .map(|time| Notify::new(time, String::new())),
            )
            .windows(
                windows
                    .into_iter()
                    .map(|(start, end)| NotifyWindow::new(start, end, String::new())),
            )
            .warps([warp.aim(Aim::Facing).max_distance(5.0)])
        })
}

#[derive(Clone, Debug)]
enum Op {
    Step(f32),
    Play(f32),
    Jump(f32),
    Rate(f32),
    Aim(Vec3),
    Release,
    Stop,
}

fn script() -> impl Strategy<Value = Vec<Op>> {
    let op = prop_oneof![
        10 => dt().prop_map(Op::Step),
        2 => time().prop_map(Op::Play),
        2 => time().prop_map(Op::Jump),
        1 => time().prop_map(|rate| Op::Rate(rate * 3.0)),
        1 => point(10.0).prop_map(Op::Aim),
        1 => Just(Op::Release),
        1 => Just(Op::Stop),
    ];
    vec(op, 1..60)
}

/// Calls with nothing playing are refused, which is part of the test.
fn apply(rig: &mut Rig, op: &Op) {
    match *op {
        Op::Step(dt) => _ = rig.step(dt),
        Op::Play(time) => rig.play(Play::default().from_time(time)),
        Op::Jump(time) => _ = rig.player.jump_to_time(time),
        Op::Rate(rate) => _ = rig.player.set_rate(rate),
        Op::Aim(target) => rig.aim(target),
        Op::Release => _ = rig.player.set_next_section("A", &Next::Following),
        Op::Stop => _ = rig.player.stop(&mut rig.events),
    }
}

/// Ends the clip with the window, so that the last pose is the window's.
fn until_window_end(clip: MontageDef, warp: WarpWindow) -> Rig {
    let start = Play::default().from_time(warp.start);
    Rig::playing(clip.length(warp.end).warps([warp]), start)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_begin_has_one_end(montage in montage(), script in script()) {
        let (mut rig, mut open) = (Rig::new(montage), BTreeSet::new());
        const WARP: usize = 100;
        for op in script.iter().chain([&Op::Stop]) {
            apply(&mut rig, op);
            for kind in rig.take() {
                match kind {
                    EventKind::Begin(window) => prop_assert!(open.insert(window)),
                    EventKind::Tick { window, from, to } => prop_assert!(open.contains(&window) && from < to),
                    EventKind::End(window) => prop_assert!(open.remove(&window)),
                    EventKind::WarpBegin(_) => prop_assert!(open.insert(WARP)),
                    EventKind::WarpEnd { .. } => prop_assert!(open.remove(&WARP)),
                    EventKind::Completed | EventKind::Interrupted => prop_assert!(open.is_empty()),
                    _ => {}
                }
            }
            prop_assert!(rig.player.open_windows().eq(open.range(..WARP).copied()));
            prop_assert!(rig.player.playing().into_iter().chain(rig.player.fading()).all(|layer| (0.0..=1.0).contains(&layer.weight)));
        }
        prop_assert!(open.is_empty());
    }

    #[test]
    fn one_long_update_equals_many_short_ones(montage in montage(), steps in 2..200_u16) {
        let mut long = Rig::new(montage);
        let mut short = long.clone();
        long.step(2.53);
        for _ in 0..steps {
            short.step(2.53 / f32::from(steps));
        }
        let swept = |rig: &Rig| rig.events.iter().map(|event| match event.kind {
            EventKind::Tick { from, to, .. } => to - from,
            _ => 0.0,
        }).sum::<f32>();
        prop_assert!((swept(&long) - swept(&short)).abs() < 1e-3);
        prop_assert!(long.pose.position.abs_diff_eq(short.pose.position, 1e-2));
        prop_assert_eq!(long.after(0.0), short.after(0.0));
    }

    #[test]
    fn an_unlimited_warp_ends_on_its_target(
        clip in clip(170.0), warp in warp(), start in pose(), mut target in pose(),
        velocity in prop_oneof![Just(Vec3::ZERO), point(5.0)], steps in vec(dt(), 1..9),
    ) {
        let mut rig = until_window_end(clip, warp);
        rig.pose = start;
        for &dt in steps.iter().cycle() {
            target.position += velocity * dt;
            rig.player.set_target(GOAL, Target::Pose(target)).unwrap();
            rig.step(dt);
            if rig.player.is_idle() {
                break;
            }
        }
        prop_assert!(rig.pose.position.distance(target.position) < 1e-4);
        prop_assert!(wrap(rig.pose.yaw - target.yaw).abs() < 1e-4);
    }

    #[test]
    fn a_limited_warp_keeps_to_its_speed_and_turn_rate(
        clip in clip(0.0), warp in warp(), target in pose(), dt in dt(), max_speed_ratio in 0.5..3.0_f32,
    ) {
        let rotation = Rotation::ClampedRate;
        let mut rig = until_window_end(clip, warp.clone().max_speed_ratio(max_speed_ratio).rotation(rotation).max_rate_degrees(90.0));
        rig.player.set_target(GOAL, Target::Pose(target)).unwrap();
        let montage = rig.montage.clone();
        let authored = |from, to| montage.root_at(from).position.distance(montage.root_at(to).position);
        while let Some(Layer { time, .. }) = rig.player.playing() {
            let (before, after) = (rig.pose, rig.step(dt));
            let allowed = max_speed_ratio * authored(time, rig.player.playing().map_or(warp.end, |layer| layer.time));
            let is_still = authored(warp.start, warp.end) < 1e-4;
            prop_assert!(is_still || after.position.distance(before.position) <= allowed + 1e-4);
            prop_assert!(wrap(after.yaw - before.yaw).abs().to_degrees() <= 90.0 * dt + 1e-2);
        }
        prop_assert!((rig.left_over()[0] - rig.pose.position.distance(target.position)).abs() < 1e-3);
    }

    #[test]
    fn a_limited_warp_ends_within_its_distance(
        clip in clip(90.0), warp in warp(), target in point(10.0), dt in dt(), max_distance in 0.5..8.0_f32,
    ) {
        let mut rig = until_window_end(clip, warp.max_distance(max_distance).ignore_vertical(true));
        rig.aim(target);
        while !rig.player.is_idle() {
            rig.step(dt);
        }
        prop_assert!(rig.pose.position.xz().distance(target.xz().clamp_length_max(max_distance)) < 1e-4);
    }

    #[test]
    fn a_restore_at_any_point_changes_nothing(montage in montage(), script in script()) {
        let mut live = Rig::new(montage);
        let mut copy = live.clone();
        for op in &script {
            copy.player = Player::restore(copy.player.save(), Some(&copy.montage)).unwrap();
            apply(&mut live, op);
            apply(&mut copy, op);
            prop_assert_eq!((live.pose, live.take(), live.player.save()), (copy.pose, copy.take(), copy.player.save()));
        }
    }

    #[test]
    fn blend_weights_are_positive_and_sum_to_one(x in prop_oneof![-720.0..720.0_f32, proptest::num::f32::ANY], y in -1.0..3.0_f32) {
        let weights = BlendSpace::new(crate::cases::strafe_space()).unwrap().weights(x, y);
        prop_assert!(weights.as_slice().iter().all(|entry| entry.1 > 0.0));
        prop_assert!((weights.as_slice().iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}
