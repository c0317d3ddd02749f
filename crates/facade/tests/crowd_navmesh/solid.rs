//! Walls, bodies and costs hold in the odd cases too.

use skirmish::crowd::{AgentSettings, EventKind, MoveRequest, Status};
use skirmish::glam::{Vec3, Vec3Swizzles, vec3};
use skirmish::navmesh::{Area, Filter, Level, Shape};

use crate::walk::{DT, EAST, WEST, Walk, floor, over_the_wall, wall};

fn thin_wall() -> Level {
    floor().and(Level::cuboid(vec3(15.0, 0.0, 0.0), vec3(15.2, 3.0, 20.0)))
}

#[test]
fn c13_an_agent_under_a_crate_does_not_leave_through_the_wall() {
    for half_size in [1.0, 3.0] {
        let mut walk = Walk::on(&thin_wall());
        let (here, half) = (vec3(14.35, 0.0, 10.0), vec3(half_size, 1.0, half_size));
        let id = walk.crowd.add(here, walk.settings).unwrap();
        walk.run(id, 0.5);
        walk.meshes[0]
            .add_obstacle(Shape::cuboid(here - half, here + half))
            .unwrap();
        walk.meshes[0].finish_changes();
        assert!(walk.run(id, 4.0).iter().all(|point| point.x < 14.8));
        assert_eq!(walk.status(id), Status::Idle);
        assert!(walk.position(id).distance(here) > half_size);
    }
}

#[test]
fn c13_an_agent_lands_beside_a_body_at_the_end_of_its_link() {
    let landing = vec3(17.0, 0.0, 4.0);
    // The body is there from the start, or comes when the agent is in the air.
    for (body, seconds) in [
        (AgentSettings::obstacle(0.4, 1.8), 0.0),
        (AgentSettings::obstacle(0.4, 1.8), 3.3),
        (AgentSettings::new(0.4, 1.8, 1.0), 0.0),
    ] {
        let mut walk = Walk::on(&floor().and(wall(0.0, 20.0)));
        walk.meshes[0].add_link(over_the_wall()).unwrap();
        let id = walk.send(WEST, EAST);
        walk.run(id, seconds);
        let other = walk.crowd.add(landing, body).unwrap();
        for _ in 0..360 {
            walk.run(id, 1.5 * DT);
            let offset = walk.position(id) - walk.position(other);
            // The capsules' axes are a metre long.
            assert!(
                offset.with_y((offset.y - 1.0).max(0.0)).length() > 0.76,
                "{offset}"
            );
        }
        assert_eq!(walk.status(id), Status::Arrived);
    }
}

#[test]
fn c13_an_agent_waits_before_a_link_with_nowhere_to_land() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 20.0)));
    walk.meshes[0].add_link(over_the_wall()).unwrap();
    let giant = walk
        .crowd
        .add(vec3(18.0, 0.0, 4.0), AgentSettings::obstacle(3.0, 6.0));
    let id = walk.send(WEST, EAST);
    assert!(walk.run(id, 8.0).iter().all(|point| point.x < 14.5));
    assert_eq!(walk.status(id), Status::Blocked);
    walk.crowd.remove(giant.unwrap());
    walk.run(id, 6.0);
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn c14_a_chaser_goes_round_the_costly_ground_that_its_target_ran_through() {
    let (swamp, middle) = (Area(1), vec3(15.0, 0.0, 10.0));
    let mut walk = Walk::on(&floor());
    walk.meshes[0]
        .add_volume(Shape::cylinder(middle - Vec3::Y, 3.0, 2.0), swamp)
        .unwrap();
    walk.meshes[0].finish_changes();
    walk.filters = vec![Filter::new().with_cost(swamp, 100.0).unwrap()];
    let mut target = vec3(10.0, 0.0, 10.0);
    let id = walk.crowd.add(vec3(3.0, 0.0, 10.0), walk.settings).unwrap();
    walk.crowd
        .move_to(id, MoveRequest::to(target).within(1.0))
        .unwrap();
    for _ in 0..330 {
        target = target.move_towards(vec3(27.0, 0.0, 10.0), 5.0 * DT);
        walk.crowd.update_goal(id, target).unwrap();
        assert!(walk.run(id, 1.5 * DT)[0].xz().distance(middle.xz()) > 2.5);
    }
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn c14_nobody_arrives_at_a_goal_behind_a_wall() {
    let mut walk = Walk::on(&thin_wall());
    for place in 0..10_u8 {
        walk.send(
            vec3(8.0, 0.0, 5.0 + f32::from(place)),
            vec3(25.0, 0.0, 10.0),
        );
    }
    walk.distances(10.0);
    assert_eq!(walk.statuses(), [Status::PartialRouteEnded; 10]);
    walk.events.retain(|&event| event != EventKind::Replanned);
    assert_eq!(walk.events, [EventKind::PartialRouteEnded; 10]);
}

#[test]
fn c14_an_agent_goes_on_to_its_goal_when_the_crate_on_it_is_gone() {
    let mut walk = Walk::on(&floor());
    let barrel = walk.meshes[0]
        .add_obstacle(Shape::cylinder(EAST, 1.5, 2.0))
        .unwrap();
    walk.meshes[0].finish_changes();
    let id = walk.send(WEST, EAST);
    walk.run(id, 9.0);
    walk.meshes[0].remove_obstacle(barrel).unwrap();
    walk.meshes[0].finish_changes();
    walk.run(id, 4.0);
    assert!(walk.position(id).distance(EAST) < 0.2);
}

#[test]
fn c15_a_pile_is_laid_out_on_its_own_side_of_a_wall() {
    let mut walk = Walk::on(&thin_wall());
    for _ in 0..100 {
        walk.crowd
            .add(vec3(14.0, 0.0, 10.0), walk.settings)
            .unwrap();
    }
    walk.distances(1.0);
    assert!(walk.crowd.agents().all(|agent| agent.position().x < 15.0));
    let mut pairs = Vec::new();
    walk.crowd.touching_pairs(-0.04, &mut pairs);
    assert_eq!(pairs, []);
}
