use crate::scene::*;
use skirmish_gas_lite::*;

fn adding(value: f32, options: &str) -> Scene {
    Scene::effects(&format!(
        r#"(name: "E", modifiers: [(attribute: "X", magnitude: Value({value}))], {options}),
        (name: "Burst", duration: Infinite, granted_tags: ["Burst"])"#
    ))
}

#[test]
fn case_07_periodic_ticks_include_the_one_at_expiry() {
    for (at_once, expected) in [(true, 60.0), (false, 70.0)] {
        for steps in [1, 300, 1440] {
            let mut scene = adding(
                -10.0,
                &format!("duration: Seconds(3), period: 1, execute_on_application: {at_once}"),
            );
            scene.apply("E");
            (0..steps).for_each(|_| scene.system.update(10.0 / steps as f32).unwrap());
            assert_eq!(
                (scene.value("X"), scene.me().effects().count()),
                (expected, 0)
            );
        }
    }
}

#[test]
fn an_effect_ends_on_the_expected_frame_at_any_rate() {
    for rate in [10, 30, 60, 90, 100, 144, 240] {
        let mut scene = adding(1.0, "duration: Seconds(1), period: 0.33333334");
        scene.apply("E");
        let frames = (1..).find(|_| {
            scene.system.update(1.0 / rate as f32).unwrap();
            scene.me().effects().count() == 0
        });
        assert_eq!((frames, scene.value("X")), (Some(rate), 104.0));
    }
}

fn stacked(options: &str) -> Scene {
    let mut scene = adding(
        5.0,
        &format!("duration: Seconds(4), stacking: (by: Target, limit: 3, {options})"),
    );
    for time in 0..4 {
        scene.until(f64::from(time));
        assert_eq!(
            scene.try_apply(ME, "E").is_err(),
            time == 3 && options.contains("deny")
        );
    }
    scene
}

#[test]
fn case_08_stacks_refresh_extend_and_expire() {
    for (options, end) in [
        ("", 7.0),
        ("deny_overflow: true", 6.0),
        ("duration: NeverRefresh", 4.0),
        ("duration: Extend", 16.0),
    ] {
        let mut scene = stacked(options);
        scene.until(end - 0.125);
        assert_eq!(scene.value("X"), 115.0, "{options}");
        scene.until(end);
        assert_eq!(scene.value("X"), 100.0, "{options}");
    }
    let mut scene = stacked("expiry: RemoveOneAndRefresh");
    for (time, expected) in [(7.0, 110.0), (11.0, 105.0), (15.0, 100.0)] {
        scene.until(time);
        assert_eq!(scene.value("X"), expected);
    }
}

#[test]
fn overflow_can_clear_the_stack_and_apply_other_effects() {
    let scene = stacked(r#"clear_on_overflow: true, overflow_effects: ["Burst"]"#);
    assert_eq!((scene.value("X"), scene.count("Burst")), (100.0, 1));
    let scene = stacked(r#"deny_overflow: true, overflow_effects: ["Burst"]"#);
    assert_eq!((scene.value("X"), scene.count("Burst")), (115.0, 1));
}

#[test]
fn stacks_by_source_scale_each_op_and_grant_tags_once() {
    for (op, expected) in [
        ("AddFinal", 106.0),
        ("Multiply", 400.0),
        ("Divide", 25.0),
        ("Compound", 800.0),
        ("Override", 2.0),
    ] {
        let mut scene = Scene::effects(&format!(
            r#"(name: "E", duration: Infinite, stacking: (by: Source), granted_tags: ["A"],
            modifiers: [(attribute: "X", op: {op}, magnitude: Value(2))])"#
        ));
        for source in [ME, ME, FOE] {
            scene.try_apply(source, "E").unwrap();
        }
        assert_eq!((scene.value("X"), scene.count("A")), (expected, 2), "{op}");
    }
}

#[test]
fn case_09_a_switched_off_effect_skips_ticks() {
    for (policy, expected) in [
        ("NeverReset", &[1.0, 4.0][..]),
        ("Reset", &[1.0, 4.25]),
        ("ExecuteAndReset", &[1.0, 3.25, 4.25]),
    ] {
        let options = format!(
            r#"duration: Infinite, period: 1, execute_on_application: false, on_resume: {policy}, ongoing_requirements: (none: ["Off"])"#
        );
        let mut scene = adding(1.0, &options);
        scene.apply("E");
        let mut ticks = Vec::new();
        for time in (1..=18).map(|quarter| f64::from(quarter) / 4.0) {
            let before = scene.value("X");
            scene.until(time);
            if time == 1.5 {
                scene.add("Off");
            } else if time == 3.25 {
                scene.remove("Off");
            }
            ticks.extend((scene.value("X") != before).then_some(time));
        }
        assert_eq!(ticks, expected, "{policy}");
    }
}

#[test]
fn case_10_overlapping_effects_hold_a_tag_and_immunity_blocks_them() {
    const TAG: &str = "Enemy.Status.UnderAttack";
    let mut scene = Scene::effects(
        r#"(name: "React", duration: Seconds(2), asset_tags: ["Hit.React"], granted_tags: ["Enemy.Status.UnderAttack"]),
        (name: "Armour", duration: Infinite, immunities: [(effect: Tag("Hit"))])"#,
    );
    scene.apply("React");
    scene.until(1.5);
    scene.apply("React");
    for (time, count) in [(1.5, 2), (2.0, 1), (3.5, 0)] {
        scene.until(time);
        assert_eq!(scene.count(TAG), count);
    }
    assert_eq!(scene.presence(TAG), [true, false]);
    let reason = Refusal::Immune(scene.apply("Armour").unwrap());
    assert_eq!(
        (scene.try_apply(FOE, "React"), scene.count(TAG)),
        (Err(reason), 0)
    );
    assert!(matches!(
        scene.drain().last(),
        Some(OutputKind::EffectRefused {
            instigator: Some(FOE),
            ..
        })
    ));
}

#[test]
fn a_refused_effect_changes_nothing() {
    let mut scene = Scene::effects(
        r#"(name: "Number", remove_effects_with_tags: ["Ward"], modifiers: [(attribute: "X", magnitude: Value(1)), (attribute: "X", magnitude: SetByCaller("N"))]),
        (name: "Run", modifiers: [(attribute: "X", magnitude: Value(1))], executions: [Damage(base: SetByCaller("N"), into: "X")]),
        (name: "Timed", duration: Calculated(SetByCaller("N"))),
        (name: "Picky", application_requirements: (all: ["N"])),
        (name: "Ward", duration: Infinite, granted_tags: ["Ward"])"#,
    );
    scene.apply("Ward");
    scene.drain();
    let (before, number) = (scene.system.save(), scene.tag("N"));
    for (spec, reason) in [
        (
            scene.spec(ME, "Number"),
            Refusal::MissingSetByCaller(number),
        ),
        (scene.spec(ME, "Run"), Refusal::MissingSetByCaller(number)),
        (
            scene.spec(ME, "Number").with(number, f32::NAN),
            Refusal::BadNumber,
        ),
        (
            scene.spec(ME, "Timed").with(number, 0.0),
            Refusal::BadDuration,
        ),
        (scene.spec(ME, "Picky"), Refusal::Requirements),
    ] {
        assert_eq!(scene.system.apply(ME, &spec), Err(reason));
    }
    for dt in [-1.0, f32::NAN, f32::INFINITY, f32::MAX] {
        assert_eq!(scene.system.update(dt), Err(Refusal::BadNumber));
    }
    assert_eq!((scene.system.save(), scene.drain()), (before, vec![]));
}

#[test]
fn effects_are_removed_by_others_by_requirements_and_by_the_game() {
    let mut scene = Scene::effects(
        r#"(name: "Stance", duration: Infinite, granted_tags: ["Stance"], remove_effects_with_tags: ["Stance"], removal_requirements: (all: ["Asleep"]))"#,
    );
    let (first, second) = (
        scene.apply("Stance").unwrap(),
        scene.apply("Stance").unwrap(),
    );
    assert_eq!(
        (scene.system.remove_effect(ME, first), scene.count("Stance")),
        (false, 1)
    );
    scene.system.set_time_left(ME, second, 2.0).unwrap();
    scene.until(2.0);
    assert_eq!(scene.count("Stance"), 0);
    scene.apply("Stance");
    scene.add("Asleep");
    assert_eq!(
        (scene.count("Stance"), scene.try_apply(ME, "Stance")),
        (0, Err(Refusal::Requirements))
    );
}

#[test]
fn a_chance_lands_in_proportion() {
    let mut scene = adding(1.0, "chance: 0.25");
    let landed = (0..4000)
        .filter(|_| scene.try_apply(ME, "E").is_ok())
        .count();
    assert!((900..1100).contains(&landed), "{landed}");
}

#[test]
fn a_periodic_effect_cues_its_start_ticks_and_end() {
    let mut scene = adding(
        1.0,
        r#"duration: Seconds(1), period: 1, cues: ["GameplayCue.Burn"]"#,
    );
    scene.apply("E");
    scene.until(5.0);
    let phases: Vec<_> = scene
        .drain()
        .into_iter()
        .filter_map(|kind| {
            if let OutputKind::Cue(cue) = kind {
                Some(cue.phase)
            } else {
                None
            }
        })
        .collect();
    assert_eq!(
        phases,
        [
            CuePhase::Added,
            CuePhase::Executed,
            CuePhase::Executed,
            CuePhase::Removed
        ]
    );
}

#[test]
fn effects_that_undo_each_other_for_ever_are_stopped() {
    let mut scene = Scene::effects(
        r#"(name: "E", duration: Infinite, granted_tags: ["A"], ongoing_requirements: (none: ["A"]))"#,
    );
    scene.apply("E");
    assert!(scene.drain().contains(&OutputKind::EndlessChain));

    let mut scene = adding(
        1.0,
        r#"duration: Infinite, stacking: (by: Target, limit: 1, overflow_effects: ["E", "E"])"#,
    );
    scene.apply("E");
    scene.apply("E");
    assert!(scene.drain().contains(&OutputKind::EndlessChain));
}

#[test]
fn a_periodic_effect_ticks_though_it_is_stacked_faster_than_its_period() {
    let left_after_three_seconds = |option: &str| {
        let mut scene = Scene::effects(&format!(
            r#"(name: "Poison", duration: Seconds(5), period: 1, execute_on_application: false,
                stacking: (by: Target, {option}), modifiers: [(attribute: "X", magnitude: Value(-1))])"#
        ));
        for half_seconds in 1..=6 {
            scene.apply("Poison");
            scene.until(f64::from(half_seconds) / 2.0);
        }
        scene.value("X")
    };
    assert_eq!(left_after_three_seconds(""), 100.0 - 2.0 - 4.0 - 6.0);
    assert_eq!(left_after_three_seconds("period: Reset"), 100.0);
}

#[test]
fn an_effect_that_does_not_stack_may_spell_out_either_period_rule() {
    let mut scene = Scene::effects(
        r#"(name: "Hit", stacking: (period: Reset), modifiers: [(attribute: "X", magnitude: Value(-1))])"#,
    );
    scene.apply("Hit");
    assert_eq!(scene.value("X"), 99.0);
}

#[test]
fn a_save_from_when_reset_was_the_default_period_rule_still_fits() {
    let poison = |option: &str| {
        Scene::effects(&format!(
            r#"(name: "Poison", duration: Infinite, period: 1, stacking: (by: Target, {option}))"#
        ))
        .system
    };
    let fits =
        |saved, now| System::restore(poison(now).library().clone(), &poison(saved).save()).is_ok();
    assert!(fits("period: Reset", ""));
    assert!(!fits("", "period: Reset"));
}
