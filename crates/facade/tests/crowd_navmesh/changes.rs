//! Obstacles, links, chunks and costs.

use skirmish::adapters::crowd_navmesh::link_of;
use skirmish::crowd::{AgentSettings, EventKind, LinkTraversal, Status};
use skirmish::glam::{Vec3, Vec3Swizzles, vec3};
use skirmish::navmesh::{Area, Filter, Shape};

use crate::walk::{
    DT, EAST, WEST, Walk, bake, door_and_gate, floor, over_the_wall, takes_the_gate, wall,
};

#[test]
fn d3_an_agent_whose_door_is_shut_takes_the_gate() {
    let mut walk = Walk::on(&door_and_gate());
    let id = walk.send(WEST, EAST);
    walk.run(id, 2.5);
    let door = vec3(15.0, 0.0, 4.0);
    let barrel = Shape::cylinder(door, 1.0, 2.0);
    walk.meshes[0].add_obstacle(barrel).unwrap();
    walk.meshes[0].finish_changes();
    let track = walk.run(id, 14.0);
    assert!(takes_the_gate(&track));
    assert!(track.iter().all(|point| point.distance(door) > 1.2));
    assert_eq!(walk.events, [EventKind::Replanned, EventKind::Arrived]);
}

#[test]
fn d3_a_partial_route_is_completed_when_the_way_opens() {
    let mut walk = Walk::on(&floor());
    let gate = Shape::cuboid(vec3(14.0, 0.0, -1.0), vec3(16.0, 2.0, 21.0));
    let gate = walk.meshes[0].add_obstacle(gate).unwrap();
    walk.meshes[0].finish_changes();
    let id = walk.send(WEST, EAST);
    walk.run(id, 6.0);
    assert_eq!(walk.status(id), Status::PartialRouteEnded);
    walk.meshes[0].remove_obstacle(gate).unwrap();
    walk.meshes[0].finish_changes();
    walk.run(id, 6.0);
    assert_eq!(walk.events.last(), Some(&EventKind::Arrived));
}

#[test]
fn c7_an_agent_under_a_new_obstacle_walks_out_and_goes_on() {
    let mut walk = Walk::on(&floor());
    let id = walk.send(WEST, EAST);
    let here = *walk.run(id, 2.0).last().unwrap();
    let barrel = Shape::cylinder(here + Vec3::X * 0.5, 1.5, 2.0);
    walk.meshes[0].add_obstacle(barrel).unwrap();
    walk.meshes[0].finish_changes();
    let track = walk.run(id, 10.0);
    let strides = track.windows(2).map(|pair| pair[0].distance(pair[1]));
    assert!(strides.fold(0.0, f32::max) < 1.25 * 3.5 * DT);
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn d5_a_link_is_crossed_in_an_arc_even_if_it_closes_on_the_way() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 15.0)));
    let link = walk.meshes[0].add_link(over_the_wall()).unwrap();
    let id = walk.send(WEST, EAST);
    walk.run(id, 3.3);
    assert_eq!(walk.status(id), Status::OnLink);
    walk.meshes[0].set_link_enabled(link, false);
    assert!(walk.run(id, 6.0).iter().any(|point| point.y > 0.9));
    assert!(matches!(
        walk.events[..],
        [EventKind::LinkReached(crossing), EventKind::LinkFinished, EventKind::Arrived]
            if link_of(crossing) == link
    ));
}

#[test]
fn d5_an_agent_waits_on_a_link_until_the_game_has_carried_it_over() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 20.0)));
    walk.meshes[0].add_link(over_the_wall()).unwrap();
    walk.settings.link_traversal = LinkTraversal::Game;
    let id = walk.send(WEST, EAST);
    assert!(walk.run(id, 10.0).iter().all(|point| point.x < 13.1));
    assert!(matches!(walk.events[..], [EventKind::LinkReached(_)]));
    walk.crowd.finish_link(id).unwrap();
    walk.run(id, 4.0);
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn d4_a_link_that_closes_ahead_is_not_taken() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 15.0)));
    let link = walk.meshes[0].add_link(over_the_wall()).unwrap();
    let id = walk.send(WEST, EAST);
    walk.run(id, 1.0);
    walk.meshes[0].set_link_enabled(link, false);
    assert!(takes_the_gate(&walk.run(id, 14.0)));
    assert_eq!(walk.events, [EventKind::Replanned, EventKind::Arrived]);
}

#[test]
fn d5_a_squad_all_get_over_one_link() {
    let mut walk = Walk::on(&floor().and(wall(0.0, 20.0)));
    walk.meshes[0].add_link(over_the_wall()).unwrap();
    let lanes = (0..8).map(|lane| Vec3::Z * 1.5 * lane as f32);
    let squad: Vec<_> = lanes
        .map(|lane| walk.send(WEST + lane, EAST + lane))
        .collect();
    walk.run(squad[0], 25.0);
    assert!(squad.iter().all(|&id| walk.status(id) == Status::Arrived));
}

#[test]
fn d6_an_agent_waits_for_its_ground_to_be_loaded_again() {
    let mut walk = Walk::on(&floor());
    let chunk = walk.meshes[0].clone();
    let id = walk.send(WEST, EAST);
    let here = *walk.run(id, 2.0).last().unwrap();
    let loaded = walk.meshes[0].chunks().next().unwrap();
    walk.meshes[0].unload_chunk(loaded);
    assert!(walk.run(id, 2.0).iter().all(|&point| point == here));
    assert_eq!(walk.status(id), Status::GroundUnloaded);
    walk.meshes[0].load_chunk(&chunk).unwrap();
    walk.run(id, 7.0);
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn c7_a_giant_takes_the_gate_and_a_person_the_door() {
    for (mesh, radius) in [(0, 0.4), (1, 1.2)] {
        let mut walk = Walk::on(&door_and_gate());
        walk.meshes.push(bake(&door_and_gate(), 1.2));
        (walk.settings.layer.mesh, walk.settings.radius) = (mesh, radius);
        let id = walk.send(WEST, EAST);
        assert_eq!(takes_the_gate(&walk.run(id, 14.0)), mesh == 1);
        assert_eq!(walk.status(id), Status::Arrived);
    }
}

#[test]
fn c6_a_walker_takes_the_gate_when_a_guard_fills_the_door() {
    let mut walk = Walk::on(&door_and_gate());
    let guard = AgentSettings::obstacle(0.5, 1.8);
    walk.crowd.add(vec3(15.0, 0.0, 4.0), guard).unwrap();
    let id = walk.send(WEST, EAST);
    assert!(takes_the_gate(&walk.run(id, 20.0)));
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn q4_no_corner_is_cut_through_ground_that_the_route_avoids() {
    let (water, pond) = (Area(1), vec3(15.0, -1.0, 10.0));
    let mut walk = Walk::on(&floor());
    let volume = Shape::cylinder(pond, 3.0, 2.0);
    walk.meshes[0].add_volume(volume, water).unwrap();
    walk.meshes[0].finish_changes();
    walk.filters = vec![Filter::new().with_cost(water, 20.0).unwrap()];
    let id = walk.send(vec3(9.0, 0.0, 10.0), vec3(21.0, 0.0, 10.0));
    let track = walk.run(id, 8.0);
    let from_pond = |point: &Vec3| point.xz().distance(pond.xz());
    assert!(track.iter().all(|point| from_pond(point) > 2.6));
    assert_eq!(walk.status(id), Status::Arrived);
}
