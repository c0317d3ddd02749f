//! Bodies and other noticeable things.

use crate::scene::{Brief::*, *};
use glam::{Vec3, vec3};
use proptest::{collection::vec, prelude::*};
use skirmish_perception::*;
use std::collections::BTreeSet;

fn watchful() -> ListenerSettings {
    seeing(sight()).notices(["Body"])
}

#[test]
fn each_team_finds_a_body_once_and_the_nearest_is_the_finder() {
    let mut scene = Scene::new(watchful());
    scene.listener(2, 1, ahead(1.0), watchful());
    scene.listener(3, 4, Vec3::ZERO, watchful());
    scene.listener(4, 5, Vec3::ZERO, seeing(sight()));
    scene.world.add(9, 1, Pose::at(ahead(6.0))).unwrap();
    let body = scene
        .world
        .add_noticeable(Noticeable::on(9, "Body"))
        .unwrap();
    assert_eq!(scene.step_with(&blocked), []);
    assert_eq!(scene.steps(3), [Noticed(2), Noticed(3)]);
    assert_eq!(scene.stats.rays, 0);
    let found = scene.world.discoveries(2).next().unwrap();
    assert_eq!(
        (found.id, found.actor, found.location, found.age),
        (body, Some(9), ahead(6.0), 1.0)
    );

    scene.world.remove(2);
    assert_eq!(scene.step(), [], "the team still knows");
    scene.world.remove(9);
    assert_eq!(
        scene.world.noticeables().count() + scene.world.discoveries(3).count(),
        0
    );
}

#[test]
fn a_body_that_is_dragged_into_view_is_found_there() {
    let mut scene = Scene::new(watchful());
    scene.world.add(9, 1, Pose::at(ahead(-6.0))).unwrap();
    let body = scene
        .world
        .add_noticeable(Noticeable::on(9, "Body"))
        .unwrap();
    assert_eq!(scene.world.noticeable_on(9, "Body"), Some(body));
    assert_eq!(scene.step(), []);
    assert_eq!(scene.put(9, ahead(6.0)).step(), [Noticed(ME)]);
}

#[test]
fn only_listed_tags_are_noticed_and_a_removed_thing_is_not() {
    let mut scene = Scene::new(seeing(sight()).notices(["OpenDoor"]));
    let mut add = |tag| {
        scene
            .world
            .add_noticeable(Noticeable::at(ahead(5.0), tag))
            .unwrap()
    };
    let [_, shut_again, open] = ["Body", "OpenDoor", "OpenDoor"].map(&mut add);
    assert!(
        scene.world.remove_noticeable(shut_again) && !scene.world.remove_noticeable(shut_again)
    );
    assert_eq!(scene.steps(3), [Noticed(ME)]);
    assert!(scene.world.discoveries(ME).map(|found| found.id).eq([open]));
}

#[test]
fn listeners_without_a_team_each_find_a_thing() {
    let mut scene = Scene::new(deaf_and_blind());
    scene.listener(2, NO_TEAM, Vec3::ZERO, watchful());
    scene.listener(3, NO_TEAM, Vec3::ZERO, watchful());
    scene
        .world
        .add_noticeable(Noticeable::at(ahead(5.0), "Body"))
        .unwrap();
    assert_eq!(scene.steps(3), [Noticed(2), Noticed(3)]);
}

#[test]
fn bad_things_and_blind_lookouts_are_refused() {
    let mut world = Scene::new(watchful()).world;
    assert_eq!(
        world.add_noticeable(Noticeable::on(7, "Body")),
        Err(Error::UnknownActor(7))
    );
    assert!(
        world
            .add_noticeable(Noticeable::at(Vec3::NAN, "Body"))
            .is_err()
    );
    let blind = Senses::new(deaf_and_blind().notices(["Body"]));
    assert_eq!(blind.unwrap_err(), SettingsError::NoticesWithoutSight);
}

fn place() -> impl Strategy<Value = Vec3> {
    (-15.0..15.0_f32, -15.0..15.0_f32).prop_map(|(x, z)| vec3(x, 0.0, z))
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn teams_find_once_what_checking_every_pair_finds(
        guards in vec((0..3_u8, place(), 1..3_u32), 1..8),
        things in vec(place(), 1..8),
    ) {
        let mut scene = Scene::new(deaf_and_blind());
        for (id, &(team, place, interval)) in (1..).zip(&guards) {
            scene.listener(id, team, place, watchful());
            scene.world.set_sight_interval(id, interval).unwrap();
        }
        let is_clear = |from: Vec3, to: Vec3| from.x * to.x > 0.0;
        let mut expected = BTreeSet::new();
        for &thing in &things {
            let id = scene.world.add_noticeable(Noticeable::at(thing, "Body").height(0.0)).unwrap();
            let sees = |from: Vec3| {
                let line = thing - from;
                line.length() <= 10.0 && line.angle_between(Vec3::NEG_Z).to_degrees() <= 45.0 && is_clear(from, thing)
            };
            expected.extend(guards.iter().filter(|guard| sees(guard.1)).map(|guard| (guard.0, id)));
        }
        let mut found = Vec::new();
        for _ in 0..2 * things.len() * things.len() {
            scene.step_with(&|ray: &Ray<u32>| is_clear(ray.from, ray.to));
            prop_assert!(scene.stats.rays <= guards.len());
            for event in &scene.events {
                if let Event::Noticed { listener, discovery } = event {
                    found.push((scene.world.team(*listener).unwrap(), discovery.id));
                }
            }
        }
        found.sort_unstable();
        prop_assert_eq!(found, Vec::from_iter(expected));
    }
}
