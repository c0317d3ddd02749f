//! Small scenes with answers worked out on paper.

use crate::rig::*;
use glam::{Vec3, vec3};
use skirmish_motion_warp::{EventKind::*, *};

fn swing() -> Rig {
    let notifies = vec![skirmish_motion_warp::Notify::new(0.5, "Whoosh".into())];
    let windows = vec![NotifyWindow::new(0.6, 0.8, "Weapon".into())];
    Rig::playing(
        MontageDef::new(2.0).notifies(notifies).windows(windows),
        Play::default().rate(2.0),
    )
}

#[track_caller]
fn assert_path(actual: [Vec3; 4], expected: [[f32; 3]; 4]) {
    assert_near(
        actual.map(|point| point.to_array()).as_flattened(),
        expected.as_flattened(),
    );
}

#[test]
fn case_01_events_come_in_order_and_blend_out_ends_with_the_clip() {
    let mut rig = swing();
    rig.step(0.5);
    assert_eq!(
        rig.take(),
        [
            Notify(0),
            Begin(0),
            Tick {
                window: 0,
                from: 0.6,
                to: 0.8
            },
            End(0)
        ]
    );
    assert_eq!(rig.after(0.24), []);
    assert_eq!(rig.after(0.01), [BlendOut]);
    assert_eq!(rig.after(0.24), []);
    assert_eq!(rig.after(0.01), [Completed]);
}

#[test]
fn case_02_an_interruption_ends_open_windows() {
    let mut rig = swing();
    assert_eq!(rig.after(0.35), [Notify(0), Begin(0)]);
    assert!(rig.player.stop(&mut rig.events));
    assert_eq!(rig.after(5.0), [End(0), Interrupted]);
}

#[test]
fn case_03_a_warp_arrives_at_any_step_size() {
    let start = Rig::warping(even_clip(), moving(), ahead(4.0));
    assert_near(
        start.clone().quarters().map(|point| point.z),
        [-1.0, -2.0, -3.0, -4.0],
    );

    let mut fine = start.clone();
    let depths = [1.0 / 60.0; 60].map(|dt| fine.step(dt).position.z);
    assert_near([depths[29], depths[59]], [-2.0, -4.0]);
    assert_eq!(fine.take().last(), Some(&Completed));

    let mut lost = start;
    lost.player.remove_target(GOAL);
    assert_at(lost.quarters()[3], [0.0, 0.0, -2.0]);
    assert_eq!(
        lost.take()
            .iter()
            .filter(|&&kind| kind == MissingTarget(0))
            .count(),
        1
    );
}

#[test]
fn case_04_skew_keeps_the_sideways_shape_and_simple_does_not() {
    let path = |translation| {
        Rig::warping(
            clip_through(vec3(1.0, 0.0, -1.0)),
            moving().translation(translation),
            ahead(4.0),
        )
        .quarters()
    };
    assert_path(
        path(Translation::Skew),
        [
            [0.5, 0.0, -1.0],
            [1.0, 0.0, -2.0],
            [0.5, 0.0, -3.0],
            [0.0, 0.0, -4.0],
        ],
    );
    assert_path(
        path(Translation::Simple),
        [-1.0, -2.0, -3.0, -4.0].map(|z| [0.0, 0.0, z]),
    );
}

#[test]
fn case_05_a_moved_target_redirects_what_remains() {
    let mut rig = Rig::warping(even_clip(), moving(), ahead(4.0));
    let path = [0.0, 0.0, 2.0, 2.0].map(|x| {
        rig.aim(vec3(x, 0.0, -4.0));
        rig.step(0.25).position
    });
    assert_path(
        path,
        [
            [0.0, 0.0, -1.0],
            [0.0, 0.0, -2.0],
            [1.0, 0.0, -3.0],
            [2.0, 0.0, -4.0],
        ],
    );
}

#[test]
fn case_06_vertical_motion_is_warped_only_on_request() {
    let path = |ignore_vertical| {
        let warp = moving().ignore_vertical(ignore_vertical);
        Rig::warping(
            clip_through(vec3(0.0, 1.0, -1.0)),
            warp,
            vec3(0.0, 2.0, -4.0),
        )
        .quarters()
    };
    assert_at(path(true)[1], [0.0, 1.0, -2.0]);
    assert_at(path(true)[3], [0.0, 0.0, -4.0]);
    assert_at(path(false)[1], [0.0, 2.0, -2.0]);
    assert_at(path(false)[3], [0.0, 2.0, -4.0]);
}

#[test]
fn case_07_a_still_clip_has_movement_added() {
    let path = |easing| {
        let warp = moving().easing(easing).max_speed_ratio(1.0);
        Rig::warping(MontageDef::new(1.0), warp, Vec3::X * 3.0)
            .quarters()
            .map(|point| point.x)
    };
    assert_near(path(Easing::Linear), [0.75, 1.5, 2.25, 3.0]);
    assert_near(path(Easing::In), [0.1875, 0.75, 1.6875, 3.0]);
}

#[test]
fn case_08_limits_fall_short_and_say_by_how_much() {
    let end = |warp, distance| {
        let mut rig = Rig::warping(even_clip(), warp, ahead(distance));
        [rig.quarters()[3].z, rig.left_over()[0]]
    };
    assert_near(end(moving().max_speed_ratio(2.0), 10.0), [-4.0, 6.0]);
    assert_near(end(moving().max_distance(3.0), 10.0), [-3.0, 7.0]);
    assert_near(end(moving().stop_distance(1.5), 10.0), [-8.5, 0.0]);
    assert_near(end(moving().stop_distance(1.5), 1.0), [0.0, 0.0]);
}

#[test]
fn case_09_each_rotation_method_has_its_pace() {
    let facing = |rotation, time_multiplier, max_rate_degrees| {
        let warp = WarpWindow::facing(0.0, 1.0, GOAL)
            .rotation(rotation)
            .time_multiplier(time_multiplier)
            .max_rate_degrees(max_rate_degrees);
        Rig::warping(MontageDef::new(1.0), warp, Vec3::X * 5.0)
    };
    assert_near(
        facing(Rotation::Slerp, 1.0, 0.0).quarter_yaws(),
        [-22.5, -45.0, -67.5, -90.0],
    );
    assert_near(
        facing(Rotation::Slerp, 0.5, 0.0).quarter_yaws(),
        [-45.0, -90.0, -90.0, -90.0],
    );
    assert_near(
        facing(Rotation::ConstantRate, 1.0, 240.0).quarter_yaws(),
        [-60.0, -90.0, -90.0, -90.0],
    );
    for (rate, expected) in [(1.0, [-60.0, 30.0]), (2.0, [-30.0, 60.0])] {
        let mut rig = facing(Rotation::ClampedRate, 1.0, 60.0);
        rig.player.set_rate(rate).unwrap();
        assert_near(
            [rig.quarter_yaws()[3], rig.left_over()[1].to_degrees()],
            expected,
        );
    }
}

#[test]
fn case_10_match_goes_the_short_way_round() {
    let warp = WarpWindow::new(0.0, 1.0, GOAL).translation(Translation::Off);
    let mut rig = Rig::warping(MontageDef::new(1.0), warp, Vec3::X);
    rig.pose.yaw = 170_f32.to_radians();
    assert_near(rig.clone().quarter_yaws(), [170.0; 4]);
    rig.player
        .set_target(
            GOAL,
            Target::Pose(Pose::new(Vec3::X, -170_f32.to_radians())),
        )
        .unwrap();
    assert_near(rig.quarter_yaws(), [175.0, 180.0, -175.0, -170.0]);
}

#[test]
fn case_11_only_the_exponential_turn_ignores_the_frame_rate() {
    let turn = |interp: fn(f32, f32, f32, f32) -> f32, dt, steps| {
        (0..steps)
            .fold(0.0, |yaw, _| interp(yaw, 90_f32.to_radians(), dt, 5.0))
            .to_degrees()
    };
    assert_near(
        [
            turn(interp_to, 0.1, 1),
            turn(interp_to, 0.05, 2),
            turn(interp_to, 0.3, 1),
        ],
        [45.0, 39.375, 90.0],
    );
    assert_near(
        [turn(interp_exp, 0.1, 1), turn(interp_exp, 0.01, 10)],
        [35.4122; 2],
    );
    assert_eq!(
        [
            interp_to(1.0, 2.0, 0.0, 0.0),
            interp_to(1.0, 2.0, 0.1, 0.0),
            interp_to(1.0, 2.0, 0.1, -1.0)
        ],
        [1.0, 2.0, 2.0]
    );
}

#[test]
fn case_12_rotate_to_face_stops_within_its_precision_at_any_height() {
    let settings = FacingSettings::default();
    for height in [0.0, 50.0] {
        let (mut pose, mut turns) = (Pose::default(), 0);
        while let Turn::Turning(yaw) =
            settings.rotate_to_face(pose, Some(vec3(5.0, height, 0.0)), 1.0 / 60.0)
        {
            (pose.yaw, turns) = (yaw, turns + 1);
        }
        assert_eq!(
            (turns, ((90.0 + pose.yaw.to_degrees()) * 100.0).round()),
            (26, 937.0)
        );
    }
    assert_eq!(
        rotate_to_face(Pose::default(), None, 0.1, 5.0, 0.1),
        Turn::Failed
    );
}

#[test]
fn case_13_direction_is_positive_to_the_right() {
    let velocities = [
        Vec3::NEG_Z,
        Vec3::X,
        Vec3::NEG_X,
        Vec3::Z,
        vec3(-1.0, 5.0, 1.0),
        Vec3::Y,
    ];
    assert_near(
        velocities.map(|it| calculate_direction(it, 0.0).to_degrees()),
        [0.0, 90.0, -90.0, 180.0, -135.0, 0.0],
    );
    let turned = Locomotion::new(vec3(0.0, 3.0, -1.0), Vec3::Y, 90_f32.to_radians());
    assert_near(
        [turned.direction.to_degrees(), turned.ground_speed],
        [90.0, 1.0],
    );
    assert!(!turned.has_acceleration);
}

pub fn strafe_space() -> BlendSpaceDef {
    BlendSpaceDef::default()
        .x(Axis::wrapping([-90.0, 0.0, 90.0, 180.0], 360.0).smoothing(5.0))
        .y(Axis::clamped([0.0, 2.0]))
        .clips(
            [["Idle"; 4], ["Left", "Forward", "Right", "Back"]]
                .map(|row| row.map(String::from).into()),
        )
}

#[test]
fn case_14_a_strafe_space_wraps_direction_and_clamps_speed() {
    let space = BlendSpace::new(strafe_space()).unwrap();
    assert_eq!(space.clips(), ["Idle", "Left", "Forward", "Right", "Back"]);
    let weights =
        |direction, speed| [0, 1, 2, 3, 4].map(|clip| space.weights(direction, speed).of(clip));
    assert_near(weights(30.0, 1.5), [0.25, 0.0, 0.5, 0.25, 0.0]);
    assert_near(weights(-135.0, 3.0), [0.0, 0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn smoothing_goes_the_short_way_round() {
    let space = BlendSpace::new(strafe_space()).unwrap();
    assert_near(
        space.smooth([170.0, 0.0], [-170.0, 2.0], 0.1),
        [177.8694, 2.0],
    );
}

#[test]
fn a_malformed_blend_space_is_refused() {
    let both_ends = Axis::wrapping([-180.0, 0.0, 90.0, 180.0], 360.0);
    let error = BlendSpace::new(strafe_space().x(both_ends)).unwrap_err();
    assert!(matches!(error, BlendSpaceError::Axis { axis: 'x', .. }));
    let error = BlendSpace::new(strafe_space().y(Axis::default())).unwrap_err();
    assert_eq!(
        error,
        BlendSpaceError::Grid {
            rows: 1,
            columns: 4
        }
    );
}

#[test]
fn strafing_faces_the_target_and_lowers_the_top_speed() {
    let settings = FacingSettings::default().strafe_speed(2.0);
    let turn = |facing: Facing, target| {
        facing
            .turn(&settings, Pose::default(), Vec3::X, target, 0.1)
            .to_degrees()
    };
    let left = Some(Vec3::NEG_X);
    assert_near(
        [
            turn(Facing::Movement, left),
            turn(Facing::Strafing, left),
            turn(Facing::Strafing, None),
        ],
        [-36.0, 45.0, 0.0],
    );
    assert_eq!(
        [Facing::Movement, Facing::Strafing].map(|it| it.max_speed(&settings, 5.0)),
        [5.0, 2.0]
    );
}

#[test]
fn root_motion_turns_with_the_character_and_scales() {
    let mut rig = Rig::playing(even_clip(), Play::default().translation_scale(0.5));
    rig.pose.yaw = -90_f32.to_radians();
    assert_at(rig.quarters()[3], [1.0, 0.0, 0.0]);
    let stretch = moving()
        .translation(Translation::Scale(3.0, 1.0, 2.0))
        .target(String::new());
    let mut rig = Rig::new(clip_through(vec3(1.0, 0.0, -1.0)).warps([stretch]));
    assert_at(rig.quarters()[1], [3.0, 0.0, -2.0]);
    assert!(!rig.take().contains(&MissingTarget(0)));
}

#[test]
fn rotation_scale_stretches_the_authored_turn() {
    let key = |time, yaw_degrees| RootKey::new(time, Vec3::ZERO).yaw_degrees(yaw_degrees);
    let clip = MontageDef::new(1.0).root([key(0.25, 0.0), key(0.75, 45.0)]);
    let warp = WarpWindow::facing(0.0, 1.0, GOAL).rotation(Rotation::Scale);
    assert_near(
        Rig::warping(clip, warp, Vec3::NEG_X).quarter_yaws(),
        [0.0, 45.0, 90.0, 90.0],
    );
}

#[test]
fn motion_after_the_window_overshoots_unless_allowed_for() {
    let end = |land_at_clip_end| {
        let warp = WarpWindow::new(0.0, 0.5, GOAL)
            .land_at_clip_end(land_at_clip_end)
            .aim(Aim::Facing);
        Rig::warping(even_clip(), warp, Vec3::X * 5.0).quarters()[3]
    };
    assert_at(end(false), [6.0, 0.0, 0.0]);
    assert_at(end(true), [5.0, 0.0, 0.0]);
}

#[test]
fn ground_lost_to_a_collision_is_made_up() {
    let mut rig = Rig::warping(even_clip(), moving(), ahead(4.0));
    rig.step(0.5);
    rig.pose.position = Vec3::ZERO;
    assert_at(rig.step(0.25).position, [0.0, 0.0, -2.0]);
    assert_at(rig.step(0.25).position, [0.0, 0.0, -4.0]);
}

#[test]
fn a_followed_object_carries_its_offset_and_may_appear_late() {
    let mut rig = Rig::new(even_clip().warps([WarpWindow::new(0.0, 1.0, GOAL)]));
    let offset = Pose::new(ahead(1.0), 0.5);
    rig.player
        .set_target_until_end(GOAL, Target::Follow { object: 7, offset })
        .unwrap();
    assert_eq!(rig.after(0.5), [WarpBegin(0), MissingTarget(0)]);
    let object = |id| (id == 7).then_some(Pose::new(Vec3::X * 5.0, 90_f32.to_radians()));
    let end = rig
        .player
        .update_following(0.5, rig.pose, object, &mut rig.events)
        .unwrap()
        .apply(rig.pose);
    assert_at(end.position, [4.0, 0.0, 0.0]);
    assert_near([end.yaw], [90_f32.to_radians() + 0.5]);
    assert_eq!(rig.player.target(GOAL), None);
}
