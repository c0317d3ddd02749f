use crate::scene::*;
use skirmish_gas_lite::*;

/// `Count` adds 1 to `N`.
fn scene(abilities: &str) -> Scene {
    let mut scene = Scene::new(&format!(
        r#"attributes: [(name: "Mana", default: 50), (name: "N")],
        effects: [
            (name: "Cost", modifiers: [(attribute: "Mana", magnitude: Value(-30))]),
            (name: "Cooldown", duration: Seconds(5), granted_tags: ["Cooling"]),
            (name: "Count", modifiers: [(attribute: "N", magnitude: Value(1))]),
            (name: "Aura", duration: Infinite, granted_tags: ["Aura"]),
        ],
        abilities: [{}]"#,
        abilities.replace("COUNT", r#"ApplyEffect(effect: "Count")"#)
    ));
    let library = scene.system.library().clone();
    scene.grant(
        &library
            .names(NameKind::Ability)
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>(),
    );
    scene
}

#[test]
fn case_11_cost_and_cooldown() {
    let mut scene = scene(r#"(name: "A", cost: "Cost", cooldown: "Cooldown")"#);
    scene.activate("A").unwrap();
    assert_eq!((scene.value("Mana"), scene.endings()), (20.0, vec![false]));
    scene.until(4.0);
    assert_eq!(scene.me().cooldown_left(scene.ability("A")), 1.0);
    assert_eq!(scene.activate("A"), Err(CannotActivate::OnCooldown));
    scene.until(5.0);
    let before = scene.system.save();
    assert_eq!(scene.me().cooldown_left(scene.ability("A")), 0.0);
    assert_eq!(scene.activate("A"), Err(CannotActivate::CannotAfford));
    assert_eq!(scene.system.save(), before);
}

#[test]
fn case_12_random_ready_skips_what_random_any_may_pick() {
    let mut scene = scene(
        r#"(name: "First", tags: ["Enemy.Ability.Melee"], cooldown: "Cooldown"),
        (name: "Second", tags: ["Enemy.Ability.Melee"], steps: [COUNT])"#,
    );
    let melee = [scene.tag("Enemy.Ability")];
    scene.activate("First").unwrap();
    for random in [0, u32::MAX / 2, u32::MAX / 2 + 1, u32::MAX] {
        scene
            .system
            .activate_by_tags(ME, &melee, Pick::RandomReady, random)
            .unwrap();
        let any = scene
            .system
            .activate_by_tags(ME, &melee, Pick::RandomAny, random);
        assert_eq!(
            any.err(),
            (random <= u32::MAX / 2).then_some(CannotActivate::OnCooldown)
        );
    }
    scene
        .system
        .activate_by_tags(ME, &melee, Pick::All, 0)
        .unwrap();
    assert_eq!(scene.value("N"), 7.0);
    assert_eq!(scene.me().can_activate_by_tags(&melee), Ok(()));
    assert_eq!(
        scene.system.activate_by_tags(FOE, &melee, Pick::All, 0),
        Err(CannotActivate::NotGranted)
    );
}

#[test]
fn abilities_block_cancel_and_require_by_tag() {
    let mut scene = scene(
        r#"(name: "Walk", tags: ["Move.Walk"], required_tags: ["Legs"], ends: Manually),
        (name: "Root", tags: ["Move"], cancel_tags: ["Move"], block_tags: ["Move"], retrigger: true, ends: Manually)"#,
    );
    assert_eq!(
        scene.activate("Walk"),
        Err(CannotActivate::MissingTag(scene.tag("Legs")))
    );
    scene.add("Legs");
    scene.activate("Walk").unwrap();
    assert_eq!(scene.activate("Walk"), Err(CannotActivate::AlreadyActive));
    scene.activate("Root").unwrap();
    scene.activate("Root").unwrap();
    assert_eq!(
        (scene.endings(), scene.running()),
        (vec![true, true], vec!["Root"])
    );
    assert_eq!(
        scene.activate("Walk"),
        Err(CannotActivate::BlockedByTag(scene.tag("Move")))
    );
    scene.system.revoke(ME, scene.ability("Root"));
    scene.activate("Walk").unwrap();
}

#[test]
fn a_failed_manual_commit_cancels() {
    let mut scene = scene(
        r#"(name: "A", cost: "Cost", auto_commit: false, steps: [After(seconds: 1, then: [Commit, COUNT])])"#,
    );
    scene.activate("A").unwrap();
    assert_eq!(scene.value("Mana"), 50.0);
    scene.set(ME, "Mana", 10.0);
    scene.until(1.0);
    assert_eq!((scene.endings(), scene.value("N")), (vec![true], 0.0));
}

#[test]
fn a_passive_runs_while_its_tag_is_held() {
    let mut scene = scene(
        r#"(name: "A", triggers: [WhileTag("Wet")], steps: [ApplyEffect(effect: "Aura", remove_on_end: true)])"#,
    );
    scene.add("Wet");
    assert_eq!((scene.running(), scene.count("Aura")), (vec!["A"], 1));
    scene.remove("Wet");
    assert_eq!((scene.endings(), scene.count("Aura")), (vec![true], 0));
}

#[test]
fn an_event_fires_triggers_but_not_the_waits_that_they_start() {
    let mut scene = scene(
        r#"(name: "A", triggers: [Event("Hit")], source_requirements: (none: ["Friend"]), steps: [
            OnEvent(tag: "Hit", include_children: true, then: [COUNT]),
            OnEvent(tag: "Hit", then: [End]),
            OnEvent(tag: "Hit.Fire", on: EventInstigator, once: true, then: [COUNT]),
        ])"#,
    );
    scene.system.add_tag(FOE, scene.tag("Friend")).unwrap();
    scene.send(ME, "Hit.Fire").unwrap();
    assert!(scene.running().is_empty());
    scene.system.remove_tag(FOE, scene.tag("Friend"));
    for (to, expected) in [(ME, 0.0), (ME, 1.0), (FOE, 2.0), (FOE, 2.0)] {
        scene.send(to, "Hit.Fire").unwrap();
        assert_eq!(scene.value("N"), expected);
    }
    scene.send(ME, "Hit").unwrap();
    assert_eq!(scene.endings(), [false]);
}

#[test]
fn a_wait_on_an_actor_that_leaves_is_given_up() {
    let mut scene = scene(
        r#"(name: "A", triggers: [Event("Go")], steps: [OnEvent(tag: "Go", on: EventInstigator, then: [])])"#,
    );
    scene.send(ME, "Go").unwrap();
    scene.system.remove_actor(FOE).unwrap();
    assert_eq!(scene.endings(), [false]);
}

#[test]
fn waits_for_time_tags_and_attributes_run_together() {
    let mut scene = scene(
        r#"(name: "A", steps: [
            Every(seconds: 1, then: [COUNT]),
            OnTagAdded(tag: "T", then: [COUNT]),
            OnTagRemoved(tag: "T", once: true, then: [COUNT]),
            OnAttribute(attribute: "N", at_least: 6, then: [Cancel]),
        ])"#,
    );
    scene.activate("A").unwrap();
    for _ in 0..2 {
        scene.add("T");
        scene.remove("T");
    }
    assert_eq!(scene.value("N"), 3.0);
    scene.until(100.0);
    assert_eq!((scene.value("N"), scene.endings()), (6.0, vec![true]));
}

#[test]
fn montages_chain_interrupt_and_stop() {
    let mut scene = scene(
        r#"(name: "Combo", steps: [PlayMontage(name: "One", on_blend_out: [COUNT],
            on_completed: [PlayMontage(name: "Two", on_interrupted: [COUNT])])]),
        (name: "Wave", steps: [PlayMontage(name: "Wave", stop_when_ability_ends: false)])"#,
    );
    scene.activate("Combo").unwrap();
    let (one, _) = scene.me().montage().unwrap();
    for outcome in [
        MontageOutcome::BlendOut,
        MontageOutcome::BlendOut,
        MontageOutcome::Completed,
        MontageOutcome::Interrupted,
    ] {
        scene.system.report_montage(ME, one, outcome);
    }
    assert_eq!((scene.value("N"), scene.running()), (1.0, vec!["Combo"]));
    let wave = scene.activate("Wave").unwrap();
    assert_eq!((scene.value("N"), scene.endings()), (2.0, vec![true]));
    scene.system.end(ME, wave);
    assert!(matches!(
        scene.drain()[..],
        [OutputKind::AbilityEnded { .. }]
    ));
    let wave = scene.activate("Wave").unwrap();
    let (play, _) = scene.me().montage().unwrap();
    scene.system.cancel(ME, wave);
    assert!(scene.drain().contains(&OutputKind::StopMontage { play }));
}

#[test]
fn abilities_from_an_effect_are_cancelled_finished_or_kept() {
    for (policy, runs, kept) in [("Cancel", false, 0), ("Finish", true, 0), ("Keep", true, 1)] {
        let mut scene = Scene::new(&format!(
            r#"effects: [(name: "E", duration: Seconds(1), granted_abilities: ["A"], on_removal: {policy})],
            abilities: [(name: "A", activate_on_grant: true, steps: [After(seconds: 2, then: [])])]"#
        ));
        scene.apply("E");
        scene.until(1.0);
        assert_eq!(scene.running().len() == 1, runs, "{policy}");
        scene.until(2.0);
        assert_eq!(scene.me().grants().len(), kept, "{policy}");
    }
}

#[test]
fn an_endless_chain_of_events_stops_with_an_error() {
    let send = r#"SendEvent(tag: "Ping")"#;
    for steps in [send.to_owned(), format!("{send}, {send}")] {
        let mut scene = scene(&format!(
            r#"(name: "A", triggers: [Event("Ping")], owned_tags: ["Busy"], steps: [{steps}]), (name: "B")"#
        ));
        assert_eq!(scene.send(ME, "Ping"), Err(Refusal::EndlessChain));
        assert_eq!((scene.running().len(), scene.count("Busy")), (0, 0));
        scene.activate("B").unwrap();
    }
}
