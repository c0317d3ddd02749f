//! Crossing links: queues, paths, montages and interruptions.

use skirmish::crowd::Status;
use skirmish::glam::{Vec3, Vec3Swizzles, vec3};
use skirmish::motion_warp::{forward, wrap};
use skirmish::navmesh::{Level, Link, LinkKind};
use skirmish::{ActorId, Event, EventKind, Fixture, Ground, Move, Settings, Sim, Spawn};

use crate::stage::{DT, load, play, refusal};

const FOOT: Vec3 = vec3(0.0, 0.0, 0.6);
const TOP: Vec3 = vec3(0.0, 4.0, -0.6);
const BELOW: Vec3 = vec3(0.0, 0.0, 9.0);
const ABOVE: Vec3 = vec3(0.0, 4.0, -9.0);

const CAST: &str = r#"(
    include: ["rules/combat.ron"],
    montages: {
        "Climb": (root: [(time: 0), (time: 1.5, position: (0, 3, 0)), (time: 2, position: (0, 3, -1))]),
        "Flail": (length: 0.5),
    },
    archetypes: {
        "Goer": (speed: 4, attributes: {"MaxHealth": 10, "Health": 10}),
        "Quick": (extends: "Goer", links: {Ladder: (speed: 4)}),
        "Actor": (extends: "Goer", links: {Ladder: (montage: "Climb"), Drop: (montage: "Flail")}),
    },
)"#;

/// A deck 4 m high, north of the origin, with these links.
fn deck(links: &[Link]) -> Sim {
    let definitions = load(CAST).unwrap();
    let floor = Level::floor([-12.0, -12.0].into(), [12.0, 14.0].into(), 0.0);
    let level = floor.and(Level::cuboid(
        vec3(-12.0, -0.2, -12.0),
        vec3(12.0, 4.0, 0.0),
    ));
    let ground = Ground::bake(&definitions, level).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    for link in links {
        sim.add_fixture(Fixture::Link(*link)).unwrap();
    }
    sim
}

fn ladder(x: f32) -> Link {
    Link::two_way(FOOT.with_x(x), TOP.with_x(x)).with_kind(LinkKind::Ladder)
}

fn send(sim: &mut Sim, archetype: &str, from: Vec3, to: Vec3) -> ActorId {
    let id = sim.spawn(Spawn::new(archetype, from)).unwrap();
    sim.order_move(id, Move::to(to)).unwrap();
    id
}

fn position(sim: &Sim, id: ActorId) -> Vec3 {
    sim.actor(id).unwrap().position()
}

fn is_on_link(sim: &Sim, id: ActorId) -> bool {
    sim.actor(id).unwrap().status() == Some(Status::OnLink)
}

/// Fails if two living bodies overlap by more than a twentieth.
#[track_caller]
pub fn assert_apart(sim: &Sim) {
    let agents: Vec<_> = sim.world().crowd().agents().collect();
    for (index, one) in agents.iter().enumerate() {
        for other in &agents[..index] {
            let [a, b] = [one, other].map(|it| it.capsule());
            let rise = (a.segment.a.y - b.segment.b.y).max(b.segment.a.y - a.segment.b.y);
            let apart = (one.position() - other.position()).with_y(rise.max(0.0));
            assert!(
                apart.length() > 0.95 * (a.radius + b.radius),
                "{} at {} and {} at {}, at {:.2} s",
                one.id(),
                one.position(),
                other.id(),
                other.position(),
                sim.world().time()
            );
        }
    }
}

/// Plays with nobody overlapping, and shows `watch` each step.
pub fn watch(sim: &mut Sim, seconds: f32, mut watch: impl FnMut(&Sim)) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds / DT) as u32 {
        events.extend(sim.step(DT, &()).unwrap().events);
        assert_apart(sim);
        watch(sim);
    }
    events
}

fn climb_to(sim: &mut Sim, id: ActorId, height: f32) {
    for _ in 0..300 {
        if position(sim, id).y >= height {
            return;
        }
        play(sim, DT);
    }
    panic!("it never got to {height} m");
}

fn climbs(events: &[Event]) -> impl Iterator<Item = (ActorId, Vec3)> + '_ {
    events.iter().filter_map(|event| match event.kind {
        EventKind::Link { start, .. } => Some((event.actor, start)),
        _ => None,
    })
}

#[test]
fn l1_a_ladder_takes_one_direction_at_a_time_and_those_who_wait_stand_clear_and_face_it() {
    let mut sim = deck(&[ladder(0.0)]);
    let mut goals = Vec::new();
    for x in [0.0, -1.0, 1.0] {
        let [low, high] = [vec3(x, 0.0, 5.0), vec3(2.0 * x, 4.0, -5.0)];
        goals.push((
            send(&mut sim, "Goer", low, ABOVE.with_x(4.0 * x)),
            ABOVE.with_x(4.0 * x),
        ));
        goals.push((
            send(&mut sim, "Goer", high, BELOW.with_x(4.0 * x)),
            BELOW.with_x(4.0 * x),
        ));
    }
    let (mut yaws, mut turned, mut stood) = ([0.0; 6], [0.0; 6], [0.0; 6]);
    let (mut most_at_once, mut waits) = (0, 0);
    watch(&mut sim, 24.0, |sim| {
        let crossings = sim.world().crowd().agents().filter_map(|it| it.crossing());
        let upward: Vec<_> = crossings.map(|it| it.end.y > it.start.y).collect();
        assert!(upward.iter().all(|up| *up == upward[0]));
        most_at_once = most_at_once.max(upward.len());
        for (index, actor) in sim.world().actors().enumerate() {
            let (at, yaw) = (actor.position(), actor.pose().yaw);
            turned[index] += wrap(yaw - std::mem::replace(&mut yaws[index], yaw)).abs();
            let stands = actor.status() == Some(Status::Queueing) && actor.velocity() == Vec3::ZERO;
            stood[index] = if stands { stood[index] + DT } else { 0.0 };
            if stood[index] > 0.6 {
                let way = (if at.y < 2.0 { FOOT } else { TOP } - at).with_y(0.0);
                assert!(way.length() > 1.2, "{index} waits at {at}");
                assert!(forward(yaw).dot(way.normalize()) > 0.95);
                waits += 1;
            }
            // On the rungs it is upright under the ledge, and faces the wall either way.
            if (1.0..3.0).contains(&at.y) {
                assert!(
                    at.xz().distance(FOOT.xz()) < 0.05 && forward(yaw).z < -0.95,
                    "{at}"
                );
            }
        }
    });
    assert!(most_at_once >= 2 && waits > 100, "{most_at_once}, {waits}");
    // Down a ladder takes two half turns.
    assert!(turned.iter().all(|radians| *radians < 14.0), "{turned:?}");
    for (id, goal) in goals {
        assert!(position(&sim, id).distance(goal) < 0.6, "{id}");
    }
}

#[test]
fn l1_a_link_takes_no_more_than_its_capacity_and_its_events_say_which_it_is() {
    let mut sim = deck(&[]);
    let link = Fixture::Link(ladder(0.0).with_capacity(1));
    let fixture = sim.add_fixture(link).unwrap();
    let ids = [-2.0, 0.0, 2.0].map(|x| send(&mut sim, "Goer", BELOW.with_x(x), ABOVE.with_x(x)));
    let events = watch(&mut sim, 18.0, |sim| {
        assert!(ids.iter().filter(|id| is_on_link(sim, **id)).count() <= 1);
    });
    let named = events.iter().filter_map(|event| match event.kind {
        EventKind::Link { id, .. } => sim.actor(event.actor)?.link_fixture(id?),
        _ => None,
    });
    assert_eq!(named.collect::<Vec<_>>(), [fixture; 3]);
}

#[test]
fn l1_a_long_queue_sends_some_to_another_ladder() {
    for (count, detours) in [(1, 0..=0), (8, 2..=5)] {
        let mut sim = deck(&[ladder(0.0).with_capacity(1), ladder(10.0).with_capacity(1)]);
        for index in 0..count {
            let place = vec3((index % 4) as f32 - 2.0, 0.0, (index / 4) as f32);
            send(&mut sim, "Goer", BELOW + place, ABOVE + 1.5 * place);
        }
        let events = watch(&mut sim, 30.0, |_| {});
        assert_eq!(climbs(&events).count(), count);
        let far = climbs(&events).filter(|(_, start)| start.x > 5.0).count();
        assert!(detours.contains(&far), "{far} of {count}");
    }
}

#[test]
fn l2_those_who_idle_at_the_top_are_out_of_the_way_before_anyone_gets_there() {
    let mut sim = deck(&[ladder(0.0)]);
    sim.spawn(Spawn::new("Goer", TOP)).unwrap();
    let climber = send(&mut sim, "Goer", BELOW, ABOVE);
    watch(&mut sim, 10.0, |_| {});
    assert!(position(&sim, climber).distance(ABOVE) < 0.6);
}

/// An actor's heights while it is on its link.
fn heights(sim: &mut Sim, id: ActorId) -> Vec<f32> {
    let mut heights = Vec::new();
    watch(sim, 9.0, |sim| {
        heights.extend(is_on_link(sim, id).then(|| position(sim, id).y))
    });
    heights
}

#[test]
fn l3_a_jump_and_a_fall_obey_gravity_and_a_ladder_has_its_own_speed() {
    for kind in [LinkKind::Jump, LinkKind::Drop] {
        let mut sim = deck(&[Link::one_way(TOP, FOOT.with_z(1.2)).with_kind(kind)]);
        let id = send(&mut sim, "Goer", ABOVE, BELOW);
        let heights = heights(&mut sim, id);
        let falling: Vec<_> = heights.iter().filter(|y| (0.1..3.5).contains(*y)).collect();
        assert!(falling.len() > 10);
        for three in falling.windows(3) {
            let acceleration = (three[0] - 2.0 * three[1] + three[2]) / (DT * DT);
            assert!(
                (acceleration + 9.81).abs() < 0.2,
                "{kind:?}: {acceleration}"
            );
        }
        assert_eq!(heights.iter().any(|y| *y > 4.2), kind == LinkKind::Jump);
    }
    for (archetype, speed) in [("Goer", 1.5), ("Quick", 4.0)] {
        let mut sim = deck(&[ladder(0.0)]);
        let id = send(&mut sim, archetype, BELOW, ABOVE);
        let steps = heights(&mut sim, id)
            .into_iter()
            .filter(|y| (0.5..3.5).contains(y));
        assert!((steps.count() as f32 * DT - 3.0 / speed).abs() < 2.0 * DT);
    }
}

#[test]
fn l3_a_montage_is_warped_to_the_ends_of_the_link_and_survives_a_save() {
    let mut sim = deck(&[ladder(0.0)]);
    let id = send(&mut sim, "Actor", BELOW, ABOVE);
    climb_to(&mut sim, id, 1.0);
    let mut copy = deck(&[]);
    copy.restore(&sim.save().unwrap()).unwrap();
    let mut last = position(&sim, id);
    while is_on_link(&sim, id) {
        last = position(&sim, id);
        assert!(last.z > 0.3 || last.y > 3.3, "it is in the wall at {last}");
        assert_eq!(play(&mut sim, DT), play(&mut copy, DT));
    }
    assert!(last.distance(TOP) < 0.2, "{last}");
    play(&mut sim, 4.0);
    assert!(position(&sim, id).distance(ABOVE) < 0.6);

    // The same clip is not played on the way down.
    sim.order_move(id, Move::to(BELOW)).unwrap();
    let events = play(&mut sim, 10.0);
    assert!(
        !events
            .iter()
            .any(|it| matches!(it.kind, EventKind::Montage { .. }))
    );
    assert!(position(&sim, id).distance(BELOW) < 0.6);
}

#[test]
fn l3_a_montage_in_place_lasts_as_long_as_the_built_in_crossing() {
    let mut sim = deck(&[Link::one_way(TOP, FOOT).with_kind(LinkKind::Drop)]);
    let id = send(&mut sim, "Actor", ABOVE, BELOW);
    let mut apart = 0;
    let events = watch(&mut sim, 7.0, |sim| {
        let plays = sim.actor(id).unwrap().animation().montage.is_some();
        apart += u32::from(plays != is_on_link(sim, id));
    });
    assert!(
        events
            .iter()
            .any(|it| matches!(it.kind, EventKind::Montage { .. }))
    );
    assert!(
        apart <= 2 && position(&sim, id).distance(BELOW) < 0.6,
        "{apart}"
    );
}

#[test]
fn a_link_montage_that_is_unknown_or_leads_elsewhere_is_refused() {
    let archetype = r#"archetypes: {"A": (links: {Jump: (montage: "Leap")})}"#;
    assert!(refusal(&format!("({archetype})")).contains("unknown montage `Leap`"));
    let montage = r#"montages: {"Leap": (warps: [(start: 0, end: 1, target: "Foe")])}"#;
    assert!(
        refusal(&format!("({montage}, {archetype})")).contains("none that moves it to `LinkEnd`")
    );
    assert!(
        refusal(r#"(archetypes: {"A": (links: {Ladder: (speed: 0)})})"#).contains("`speed` is 0")
    );
}

#[test]
fn l4_whoever_is_interrupted_on_a_ladder_ends_on_the_ground_and_frees_it() {
    type Interruption = fn(&mut Sim, ActorId);
    let kill: Interruption = |sim, id| sim.add_tag(id, "Shared.Status.Dead").unwrap();
    let knock: Interruption = |sim, id| {
        sim.stop_move(id);
        sim.knock_back(id, Vec3::Z, 0.2).unwrap();
    };
    let redirect: Interruption =
        |sim, id| _ = sim.order_move(id, Move::to(ABOVE.with_x(6.0))).unwrap();
    let flinch: Interruption = |sim, id| {
        sim.play_montage(id, "Flail", Default::default()).unwrap();
    };
    for archetype in ["Goer", "Actor"] {
        for (interrupt, end, within) in [
            (kill, FOOT, 0.5),
            (knock, FOOT, 1.6),
            (redirect, ABOVE.with_x(6.0), 0.6),
            (flinch, ABOVE, 0.6),
        ] {
            let mut sim = deck(&[ladder(0.0)]);
            let id = send(&mut sim, archetype, BELOW, ABOVE);
            climb_to(&mut sim, id, 2.0);
            let other = send(&mut sim, "Goer", ABOVE.with_x(-3.0), BELOW.with_x(-3.0));
            interrupt(&mut sim, id);
            let mut last = position(&sim, id);
            watch(&mut sim, 11.0, |sim| {
                assert!(std::mem::replace(&mut last, position(sim, id)).distance(last) < 0.35);
            });
            assert!(
                last.distance(end) < within && (last.y - end.y).abs() < 0.15,
                "{archetype}: {last}, not {end}"
            );
            assert!(position(&sim, other).distance(BELOW.with_x(-3.0)) < 0.6);
        }
    }
}
