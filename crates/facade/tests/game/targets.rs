//! Every mode of `SelectTarget`.

use skirmish::blackboard::Value;
use skirmish::perception::Noise;
use skirmish::{ActorId, Sim};

use crate::props::{key, put, thinker_with};
use crate::stage::{play, spawn};

/// A thinker that selects with these fields.
struct Chooser(Sim, ActorId);

impl Chooser {
    fn new(fields: &str) -> Self {
        let top =
            format!(r#"services: [SelectTarget(into: "Target", {fields})], children: [Idle]"#);
        let queries = r#"queries: {"Furthest": (options: [(generator: PerceivedActors, tests: [Distance])])}"#;
        let (sim, thinker) = thinker_with(&top, "", queries);
        Self(sim, thinker)
    }

    fn dummy(&mut self, x: f32) -> ActorId {
        spawn(&mut self.0, "Dummy", x, 0.0)
    }

    fn choice(&mut self) -> Option<ActorId> {
        play(&mut self.0, 0.5);
        match key(&self.0, self.1, "Target") {
            Value::Object(target) => Some(target),
            _ => None,
        }
    }

    fn suffer(&mut self, attacker: ActorId) {
        let scratch = self.0.effect("Scratch", Some(attacker), 1.0).unwrap();
        self.0.apply_effect(self.1, &scratch).unwrap();
    }
}

#[test]
fn first_seen_ignores_friends_and_nearer_latecomers() {
    let mut chooser = Chooser::new("by: FirstSeen");
    spawn(&mut chooser.0, "Fighter", 0.0, 2.0);
    assert_eq!(chooser.choice(), None);
    let first = chooser.dummy(9.0);
    assert_eq!(chooser.choice(), Some(first));
    chooser.dummy(-2.0);
    assert_eq!(chooser.choice(), Some(first));
}

#[test]
fn nearest_switches_only_past_its_margin() {
    let mut chooser = Chooser::new("by: Nearest, margin: 2");
    let (far, near) = (chooser.dummy(-9.0), chooser.dummy(6.0));
    assert_eq!(chooser.choice(), Some(near));
    put(&mut chooser.0, far, -4.5, 0.0);
    assert_eq!(chooser.choice(), Some(near));
    put(&mut chooser.0, far, -3.5, 0.0);
    assert_eq!(chooser.choice(), Some(far));
}

#[test]
fn most_damage_starts_with_the_nearest_and_switches_past_its_margin() {
    let mut chooser = Chooser::new("by: MostDamage, margin: 15");
    let (far, near) = (chooser.dummy(-9.0), chooser.dummy(3.0));
    assert_eq!(chooser.choice(), Some(near));
    chooser.suffer(far);
    assert_eq!(chooser.choice(), Some(near));
    chooser.suffer(far);
    assert_eq!(chooser.choice(), Some(far));
}

#[test]
fn a_query_picks_its_winner_and_switches_past_its_margin() {
    let mut chooser = Chooser::new(r#"by: Query("Furthest"), margin: 0.25"#);
    let (near, far) = (chooser.dummy(-3.0), chooser.dummy(6.0));
    assert_eq!(chooser.choice(), Some(far));
    put(&mut chooser.0, near, -7.0, 0.0);
    assert_eq!(chooser.choice(), Some(far));
    put(&mut chooser.0, near, -10.0, 0.0);
    assert_eq!(chooser.choice(), Some(near));
}

#[test]
fn every_mode_drops_the_dead_the_removed_the_befriended_and_the_forgotten() {
    let losses: [fn(&mut Sim, ActorId); 4] = [
        |sim, id| sim.add_tag(id, "Shared.Status.Dead").unwrap(),
        |sim, id| assert!(sim.despawn(id)),
        |sim, id| sim.set_team(id, 1).unwrap(),
        |sim, id| {
            put(sim, id, 14.0, 14.0);
            play(sim, 1.0);
        },
    ];
    for by in ["FirstSeen", "Nearest", "MostDamage", r#"Query("Furthest")"#] {
        let mut chooser = Chooser::new(&format!("by: {by}, margin: 100"));
        let mut target = chooser.dummy(3.0);
        for (index, lose) in losses.iter().enumerate() {
            assert_eq!(chooser.choice(), Some(target), "{by}, before loss {index}");
            let next = chooser.dummy(5.0 + index as f32);
            lose(&mut chooser.0, std::mem::replace(&mut target, next));
        }
        assert_eq!(chooser.choice(), Some(target), "{by}");
    }
}

#[test]
fn a_query_whose_winner_is_no_target_gives_the_best_that_is() {
    let top = r#"services: [SelectTarget(into: "Target", by: Query("Closest"))], children: [Idle]"#;
    let queries = r#"queries: {"Closest": (options: [(
        generator: ActorsOfKind(radius: 20), tests: [Distance(factor: -1)],
    )])}"#;
    let (sim, thinker) = thinker_with(top, "", queries);
    let mut chooser = Chooser(sim, thinker);
    spawn(&mut chooser.0, "Fighter", 0.0, 2.0);
    let (_, near) = (chooser.dummy(-9.0), chooser.dummy(6.0));
    assert_eq!(chooser.choice(), Some(near));
}

#[test]
fn it_can_be_limited_to_what_one_sense_has_now() {
    for (fields, hears) in [("", true), ("sense: Sight, remembered: false", false)] {
        let mut chooser = Chooser::new(fields);
        let dummy = chooser.dummy(14.0);
        chooser.0.make_noise(Noise::by(dummy)).unwrap();
        assert_eq!(chooser.choice(), hears.then_some(dummy));
        put(&mut chooser.0, dummy, 5.0, 0.0);
        assert_eq!(chooser.choice(), Some(dummy));
        put(&mut chooser.0, dummy, 14.0, 0.0);
        assert_eq!(chooser.choice(), hears.then_some(dummy));
    }
}

#[test]
fn an_ability_is_given_its_target_by_the_game_or_by_a_key() {
    let mut sim = crate::props::yard(
        r#"archetypes: {"Mage": (team: 1, tree: "Cast", sets: ["Spells"])},
        abilities: {"Zap": (tags: ["Shared.Event.MeleeHit"], steps: [ApplyEffect(effect: "Scratch", to: EventTarget)])},
        sets: {"Spells": (abilities: ["Zap"])},
        trees: {"Cast": (schema: "Keys", top: Sequence(children: [
            ActivateAbility(tag: "Shared.Event.MeleeHit", target: "Target"), Idle,
        ]))}"#,
    );
    let mage = spawn(&mut sim, "Mage", 0.0, 0.0);
    let [first, second] = [3.0, 6.0].map(|x| spawn(&mut sim, "Dummy", x, 0.0));
    sim.activate_on(mage, "Zap", first).unwrap();
    assert_eq!(crate::props::victims(&play(&mut sim, 0.2)), [first]);
    sim.set_key(mage, "Target", Value::Object(second)).unwrap();
    assert_eq!(crate::props::victims(&play(&mut sim, 0.2)), [second]);
}
