//! Sections, blends, tracks and bad input.

use crate::rig::*;
use glam::{Quat, Vec3};
use skirmish_motion_warp::EventKind::{self, Begin, BlendOut, Completed, End, Interrupted, Tick};
use skirmish_motion_warp::*;

fn window(start: f32, end: f32) -> NotifyWindow {
    NotifyWindow::new(start, end, String::new())
}

fn notify(time: f32) -> Notify {
    Notify::new(time, String::new())
}

fn charge() -> MontageDef {
    even_clip()
        .sections([
            Section::new("Hold", 0.25).then(Next::Section("Hold".into())),
            Section::new("Release", 0.5),
        ])
        .notifies([notify(0.25), notify(0.5)])
        .windows([window(0.1, 0.6), window(0.5, 0.6)])
}

#[test]
fn at_equal_times_ends_come_before_notifies_before_begins() {
    let (notifies, windows) = (
        vec![notify(0.5), notify(0.0), notify(1.0)],
        vec![window(0.5, 1.0), window(0.0, 0.5)],
    );
    let mut rig = Rig::new(MontageDef::new(1.0).notifies(notifies).windows(windows));
    assert_eq!(rig.after(0.0), [EventKind::Notify(1), Begin(1)]);
    assert_eq!(rig.after(0.5), [End(1), EventKind::Notify(0), Begin(0)]);
    assert_eq!(
        rig.after(0.5),
        [BlendOut, End(0), EventKind::Notify(2), Completed]
    );
}

#[test]
fn a_loop_keeps_a_wider_window_open_and_raises_nothing_of_the_next_section() {
    let mut rig = Rig::new(charge());
    let lap = [EventKind::Section(0), EventKind::Notify(0)];
    assert_eq!(
        rig.after(0.875),
        [&[Begin(0)][..], &lap, &lap, &lap].concat()
    );
    assert_at(rig.pose.position, [0.0, 0.0, -1.75]);
    assert_eq!(
        (rig.player.section(), rig.player.seconds_left()),
        (Some("Hold"), Some(f32::INFINITY))
    );
    assert!(rig.player.open_windows().eq([0]));

    rig.player
        .set_next_section("Hold", &Next::Following)
        .unwrap();
    assert_eq!(rig.player.seconds_left(), Some(0.625));
    let release = [
        EventKind::Section(1),
        EventKind::Notify(1),
        Begin(1),
        End(0),
        End(1),
        BlendOut,
        Completed,
    ];
    assert_eq!(rig.after(1.0), release);
}

#[test]
fn a_section_can_end_the_montage_early() {
    let mut rig = Rig::playing(charge(), Play::default().from_section("Hold"));
    rig.player.set_next_section("Hold", &Next::End).unwrap();
    assert!(
        rig.after(1.0)
            .ends_with(&[Begin(0), BlendOut, End(0), Completed])
    );
    assert_at(rig.pose.position, [0.0, 0.0, -0.5]);
}

#[test]
fn a_jump_skips_events_and_motion_and_swaps_windows() {
    let (notifies, windows) = (vec![notify(0.3)], vec![window(0.0, 0.2), window(0.4, 0.7)]);
    let mut rig = Rig::new(even_clip().notifies(notifies).windows(windows));
    assert_eq!(rig.after(0.125), [Begin(0)]);
    rig.player.jump_to_time(0.5).unwrap();
    assert_at(rig.step(0.125).position, [0.0, 0.0, -0.5]);
    assert_eq!(
        rig.take(),
        [
            End(0),
            Begin(1),
            Tick {
                window: 1,
                from: 0.5,
                to: 0.625
            }
        ]
    );
}

#[test]
fn weights_are_linear_and_an_interrupted_montage_fades_over_the_newcomers_blend_in() {
    let mut rig = Rig::playing(even_clip(), Play::default().key(1));
    let weights = [0.125, 0.125, 0.5, 0.125].map(|dt| {
        rig.step(dt);
        rig.player.playing().unwrap().weight
    });
    assert_near(weights, [0.5, 1.0, 1.0, 0.5]);

    rig.montage = Montage::new(MontageDef::new(1.0).blend_in(0.1)).unwrap();
    rig.play(Play::default().key(2));
    assert_eq!(
        rig.events.last().map(|event| (event.key, event.kind)),
        Some((1, Interrupted))
    );
    assert_at(rig.step(0.05).position, [0.0, 0.0, -1.75]);
    let (old, new) = (
        rig.player.fading().next().unwrap(),
        rig.player.playing().unwrap(),
    );
    assert_near([old.weight, old.time, new.weight], [0.25, 0.925, 0.5]);
    rig.step(0.06);
    assert_eq!(
        (rig.player.fading().count(), rig.player.has_root_motion()),
        (0, false)
    );
}

#[test]
fn rate_zero_pauses() {
    let mut rig = Rig::warping(even_clip(), moving(), ahead(4.0));
    let halfway = rig.step(0.5);
    rig.player.set_rate(0.0).unwrap();
    assert_eq!(
        (rig.step(9.0), rig.player.playing().unwrap().time),
        (halfway, 0.5)
    );
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut rig = Rig::new(charge());
    let before = rig.player.save();
    let Rig {
        player,
        montage,
        events,
        pose,
    } = &mut rig;
    for play in [
        Play::default().rate(-1.0),
        Play::default().rate(f32::NAN),
        Play::default().from_time(2.0),
    ] {
        assert!(matches!(
            player.play(montage, play, events),
            Err(PlayError::OutOfRange { .. })
        ));
    }
    let known = vec!["Hold".into(), "Release".into()];
    assert_eq!(
        player.jump_to_section("hold"),
        Err(PlayError::UnknownSection {
            name: "hold".into(),
            known
        })
    );
    assert!(
        [-0.1, f32::NAN, 1e9]
            .iter()
            .all(|&dt| player.update(dt, *pose, events).is_err())
    );
    assert!(
        player
            .update(0.1, Pose::new(Vec3::NAN, 0.0), events)
            .is_err()
    );
    assert!(
        player
            .set_target(GOAL, Target::Location(Vec3::INFINITY))
            .is_err()
    );
    assert_eq!((player.save(), events.len()), (before, 0));
}

#[test]
fn a_malformed_montage_is_refused_with_the_field() {
    let message = |definition| Montage::new(definition).unwrap_err().to_string();
    let with_warps = |warps: &[WarpWindow]| even_clip().warps(warps.to_vec());
    let facing = WarpWindow::facing(0.5, 1.0, GOAL);
    assert!(Montage::new(with_warps(&[moving(), facing.clone()])).is_ok());
    for (definition, expected) in [
        (
            with_warps(&[moving(), moving()]),
            "`warps[0]` and `warps[1]` overlap",
        ),
        (
            with_warps(&[facing, WarpWindow::new(0.0, 0.6, GOAL)]),
            "`warps[0]` and `warps[1]` overlap",
        ),
        (
            with_warps(&[WarpWindow::new(0.0, 1.0, "")]),
            "`warps[0]` names no target",
        ),
        (
            with_warps(&[moving().time_multiplier(0.0)]),
            "`warps[0].time_multiplier` is 0",
        ),
        (
            even_clip().windows([window(0.5, 0.5)]),
            "`windows[0]` starts at 0.5",
        ),
        (
            even_clip().notifies([notify(1.5)]),
            "`notifies[0].time` is 1.5",
        ),
        (
            even_clip().root(vec![RootKey::default(); 2]),
            "`root`: key 1 must be later",
        ),
        (
            even_clip().sections([Section::new("A", 0.0).then(Next::Section("B".into()))]),
            "there is no section `B`",
        ),
        (MontageDef::new(f32::NAN), "`length` is NaN"),
    ] {
        let message = message(definition);
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_track_holds_its_ends_and_lists_the_corners_of_a_span() {
    let track = Track::new([(1.0, 10.0), (2.0, 20.0), (3.0, 0.0)]).unwrap();
    assert_eq!(
        [0.0, 1.5, 2.0, 9.0].map(|time| track.sample(time)),
        [10.0, 15.0, 20.0, 0.0]
    );
    assert!(
        track
            .span(1.5, 3.0)
            .eq([(1.5, 15.0), (2.0, 20.0), (3.0, 0.0)])
    );
    let turn = Track::new([(0.0, Quat::IDENTITY), (1.0, -Quat::from_rotation_y(1.0))]).unwrap();
    assert!(
        turn.sample(0.5)
            .abs_diff_eq(Quat::from_rotation_y(0.5), 1e-5)
    );
    assert_eq!(
        Track::new([(0.0, f32::NAN)]),
        Err(TrackError::InvalidKey { index: 0 })
    );
}

#[test]
fn a_single_root_key_is_reached_from_the_origin() {
    let mut rig = Rig::new(MontageDef::new(1.0).root([RootKey::new(0.5, ahead(2.0))]));
    assert_eq!(rig.quarters(), [1.0, 2.0, 2.0, 2.0].map(ahead));
}
