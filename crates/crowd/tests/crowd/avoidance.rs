use glam::Vec3;
use skirmish_crowd::{
    AgentSettings, Avoidance, EventKind, Groups, MoveRequest, OpenGround, Quality, Status,
};

use crate::scene::{DT, METHODS, Scene, at, on_ring};
use crate::yard::Yard;

const ONE_DOOR: Yard = Yard(&[
    "........#........",
    "........#........",
    "........#........",
    ".................",
    "........#........",
    "........#........",
    "........#........",
]);

#[test]
fn c5_exactly_opposed_agents_pass() {
    for method in METHODS {
        let mut scene = Scene::on(OpenGround).avoiding(method);
        scene.walker(at(-5.0, 0.0), at(5.0, 0.0));
        scene.walker(at(5.0, 0.0), at(-5.0, 0.0));
        scene.run(4.0);
        scene.assert_all_arrived();
    }
}

#[test]
fn c2_a_ring_crosses_to_the_far_side_by_every_method() {
    for method in METHODS {
        let mut scene = Scene::on(OpenGround).avoiding(method);
        for start in (0..24).map(|place| on_ring(10.0, place as f32 / 24.0)) {
            scene.walker(start, -start);
        }
        scene.run(18.0);
        scene.assert_all_arrived();
    }
}

#[test]
fn c5_opposing_groups_take_turns_at_a_door() {
    for method in METHODS {
        let mut scene = Scene::on(ONE_DOOR).avoiding(method);
        for (column, row) in
            (0..2).flat_map(|column| (0..4).map(move |row| (column as f32, row as f32)))
        {
            let (x, z) = (1.0 + 2.0 * column, 0.5 + 2.0 * row);
            scene.walker(at(x, z), at(17.0 - x, z));
            scene.walker(at(17.0 - x, z), at(x, z));
        }
        scene.run(35.0);
        scene.assert_all_arrived();
    }
}

#[test]
fn c5_an_idle_agent_leaves_a_door_to_let_another_through() {
    let mut scene = Scene::on(ONE_DOOR);
    scene.idler(at(8.5, 3.5));
    scene.walker(at(2.0, 3.5), at(15.0, 3.5));
    scene.run(7.0);
    scene.assert_all_arrived();
}

#[test]
fn c6_a_plugged_door_is_reported_once_and_waited_at_without_shuffling() {
    for method in METHODS {
        let mut scene = Scene::on(ONE_DOOR).avoiding(method);
        let plug = scene.statue(at(8.5, 3.5));
        let walker = scene.walker(at(2.0, 3.5), at(15.0, 3.5));
        scene.run(10.0);
        let mut events = scene.events_of(walker);
        // Trying either side of the statue takes it out of sight of its goal.
        events.retain(|&event| event != EventKind::Replanned);
        assert_eq!(events, [EventKind::Blocked], "{method:?}");
        scene.events.clear();
        for _ in 0..150 {
            scene.step();
            assert!(
                scene.speed(walker) < 0.05,
                "{method:?}: {}",
                scene.speed(walker)
            );
            assert_eq!(scene.status(walker), Status::Blocked);
        }
        assert_eq!(scene.events, []);
        scene.crowd.remove(plug);
        scene.run(5.0);
        scene.assert_all_arrived();
    }
}

#[test]
fn c6_a_walker_finds_its_way_out_of_a_cup_of_statues() {
    let mut scene = Scene::on(OpenGround);
    for place in -6..=6 {
        scene.statue(on_ring(4.0, place as f32 / 22.0));
    }
    let walker = scene.walker(at(-2.0, 0.0), at(12.0, 0.0));
    scene.run(14.0);
    scene.assert_all_arrived();
    assert!(scene.events_of(walker).contains(&EventKind::Replanned));
}

#[test]
fn c6_a_group_sent_to_one_spot_gathers_and_comes_to_rest() {
    for method in METHODS {
        let mut scene = Scene::on(OpenGround).avoiding(method);
        let start = |place: u8| {
            at(
                10.0 + 1.5 * f32::from(place / 4),
                1.5 * f32::from(place % 4),
            )
        };
        let group: Vec<_> = (0..20)
            .map(|place| scene.walker(start(place), Vec3::ZERO))
            .collect();
        scene.run(20.0);
        for id in group {
            assert!(
                scene.position(id).length() < 4.5 && scene.speed(id) < 0.01,
                "{method:?}: {}",
                scene.position(id)
            );
            assert!(matches!(
                scene.events_of(id)[..],
                [EventKind::Arrived | EventKind::Gathered]
            ));
        }
    }
}

#[test]
fn c6_a_ring_closes_evenly_on_a_statue() {
    for twist in 0..40 {
        let mut scene = Scene::on(OpenGround);
        scene.statue(Vec3::ZERO);
        let start = |place: u8| {
            let jitter = on_ring(0.05, f32::from(place) * 0.37 * twist as f32);
            on_ring(12.0, f32::from(place) / 12.0) + jitter
        };
        let ring: Vec<_> = (0..12)
            .map(|place| scene.walker(start(place), Vec3::ZERO))
            .collect();
        scene.run(5.0);
        assert!(
            ring.iter().all(|&id| scene.position(id).length() < 3.0),
            "{twist}"
        );
    }
}

#[test]
fn c6_close_ranks_that_walk_through_each_other_come_to_rest() {
    let mut scene = Scene::on(OpenGround);
    for place in 0..49_u8 {
        let start = at(
            8.0 + 1.25 * f32::from(place / 7),
            1.25 * f32::from(place % 7),
        );
        scene.walker(start, start.with_x(-start.x));
    }
    scene.run(60.0);
    scene.assert_all_arrived();
    assert!(
        scene
            .crowd
            .agents()
            .all(|agent| agent.velocity().length() < 0.05)
    );
}

#[test]
fn c3_agents_on_different_floors_ignore_each_other() {
    let mut scene = Scene::on(OpenGround);
    let below = scene.walker(at(-5.0, 0.0), at(5.0, 0.0));
    scene.walker(Vec3::new(5.0, 3.0, 0.0), Vec3::new(-5.0, 3.0, 0.0));
    assert_eq!(scene.swerve_of(below, 4.0), 0.0);
    assert_eq!(scene.status(below), Status::Arrived);
}

#[test]
fn c1_an_agent_swerves_only_for_the_groups_that_it_avoids() {
    let mut scene = Scene::on(OpenGround);
    scene.settings.solid = false;
    scene.settings.groups = Groups::from_bits_retain(0b10);
    let polite = scene.walker(at(-5.0, 0.0), at(5.0, 0.0));
    scene.settings.avoids = Groups::DEFAULT;
    let rude = scene.walker(at(5.0, 0.0), at(-5.0, 0.0));
    assert_eq!(scene.swerve_of(rude, 1.7), 0.0);
    assert!(scene.position(polite).z.abs() > 0.8);
}

#[test]
fn c1_the_higher_priority_goes_through_a_door_first() {
    for priorities in [[0, 1], [1, 0]] {
        let mut scene = Scene::on(ONE_DOOR);
        let ids = [(priorities[0], 2.0), (priorities[1], 5.0)].map(|(priority, z)| {
            scene.settings.priority = priority;
            scene.settings.radius = 0.7;
            scene.walker(at(5.0, z), at(15.0, z))
        });
        scene.run(2.5);
        assert_eq!(
            scene.position(ids[0]).x > scene.position(ids[1]).x,
            priorities[0] > 0
        );
    }
}

#[test]
fn c4_bodies_are_solid_with_avoidance_off() {
    let mut scene = Scene::on(OpenGround).avoiding(Avoidance::Off);
    for start in (0..30).map(|place| on_ring(8.0, place as f32 / 30.0)) {
        scene.walker(start, MoveRequest::to(Vec3::ZERO).without_gathering());
    }
    scene.run(6.0);
    assert!(scene.deepest_overlap < 0.04, "{}", scene.deepest_overlap);
}

#[test]
fn agents_that_start_on_one_spot_separate() {
    let mut scene = Scene::on(OpenGround);
    let ids: Vec<_> = (0..25).map(|_| scene.idler(Vec3::ZERO)).collect();
    scene.run(4.0);
    scene.deepest_overlap = 0.0;
    scene.step();
    assert!(scene.deepest_overlap < 0.01);
    assert!(
        ids.iter()
            .all(|&id| scene.speed(id) < 0.05 && scene.position(id).length() < 6.0)
    );
}

#[test]
fn c2_the_samples_and_constraints_of_an_agent_can_be_read() {
    for (method, samples, constraints) in [
        (Avoidance::Orca, 0, 1),
        (Avoidance::Sampling(Quality::Low), 24, 0),
        (Avoidance::Sampling(Quality::High), 80, 0),
    ] {
        let mut scene = Scene::on(OpenGround).avoiding(method);
        let (agent, player) = (scene.idler(Vec3::ZERO), scene.statue(at(1.5, 0.1)));
        scene
            .crowd
            .set_pose(player, at(1.5, 0.1), at(-3.0, 0.0))
            .unwrap();
        let report = scene.crowd.explain(agent, DT).unwrap();
        assert_eq!(
            (report.samples.len(), report.constraints.len()),
            (samples, constraints)
        );
        assert_eq!(report.neighbors, [player]);
        scene.step();
        assert!(report.chosen != Vec3::ZERO);
        assert!(
            scene
                .crowd
                .agent(agent)
                .unwrap()
                .velocity()
                .abs_diff_eq(report.chosen, 1.0e-4)
        );
    }
}

#[test]
fn fighters_circle_and_close_on_a_moving_hero_without_overlapping() {
    for fighters in 4..=8 {
        let mut scene = Scene::on(OpenGround);
        scene.settings = AgentSettings::new(0.42, 1.8, 3.0);
        let hero = scene.idler(Vec3::ZERO);
        scene.settings = AgentSettings::new(0.675, 1.95, 3.5);
        scene.settings.avoidance = Avoidance::Sampling(Quality::High);
        let ids: Vec<_> = (0..fighters)
            .map(|place| scene.idler(on_ring(6.0, place as f32 / 8.0)))
            .collect();
        let mut closed = vec![false; fighters];
        for tick in 0..1200 {
            if tick % 100 == 0 {
                scene
                    .crowd
                    .move_to(hero, on_ring(3.0, tick as f32 * 0.0037))
                    .unwrap();
            }
            let target = scene.position(hero);
            for (place, &id) in ids.iter().enumerate() {
                let order = match (tick + 37 * place) % 200 {
                    0 => scene.crowd.move_to(
                        id,
                        MoveRequest::to(target).within(1.295).without_gathering(),
                    ),
                    phase @ 1..120 if phase <= tick => scene.crowd.update_goal(id, target),
                    120 => scene
                        .crowd
                        .move_to(id, target + on_ring(5.5, (tick + place) as f32 * 0.013)),
                    _ => scene.crowd.hold(id),
                };
                order.unwrap();
                closed[place] |= scene.position(id).distance(target) < 1.35;
            }
            scene.step();
        }
        assert!(
            scene.deepest_overlap < 0.04,
            "{fighters}: {}",
            scene.deepest_overlap
        );
        assert!(closed.iter().all(|&closed| closed), "{closed:?}");
    }
}

#[test]
fn a_watched_agent_tells_the_choice_that_it_made_in_the_last_step() {
    let mut scene = Scene::on(OpenGround);
    let agent = scene.walker(Vec3::ZERO, at(10.0, 0.0));
    let other = scene.walker(at(4.0, 0.1), at(-10.0, 0.1));
    scene.crowd.watch_avoidance([agent]);
    assert_eq!(scene.crowd.explain(agent, DT), None);
    for _ in 0..10 {
        scene.step();
        let report = scene.crowd.explain(agent, DT).unwrap();
        let velocity = scene.crowd.agent(agent).unwrap().velocity();
        assert!(velocity.abs_diff_eq(report.chosen, 1.0e-4), "{report:?}");
        assert_eq!(report.neighbors, [other]);
    }
}
