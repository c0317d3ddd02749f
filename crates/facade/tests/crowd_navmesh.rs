//! Crowds on baked meshes that have links and area costs, and that change under them.

#![cfg(all(feature = "crowd", feature = "navmesh"))]

use skirmish::adapters::crowd_navmesh::{NavSurface, link_of};
use skirmish::crowd::{AgentId, AgentSettings, Crowd, EventKind, LinkTraversal, Status};
use skirmish::glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use skirmish::navmesh::{Area, BakeSettings, Filter, Level, Link, NavMesh, Shape};

const DT: f32 = 1.0 / 30.0;
const WEST: Vec3 = vec3(3.0, 0.0, 4.0);
const EAST: Vec3 = vec3(27.0, 0.0, 4.0);

fn floor() -> Level {
    Level::floor(Vec2::ZERO, Vec2::new(30.0, 20.0), 0.0)
}

fn wall(from: f32, to: f32) -> Level {
    Level::cuboid(vec3(14.5, 0.0, from), vec3(15.5, 3.0, to))
}

/// A door 1.6 m wide between `WEST` and `EAST`, and a gate 5 m wide at the far end of the wall.
fn door_and_gate() -> Level {
    floor().and(wall(0.0, 3.2)).and(wall(4.8, 15.0))
}

fn bake(level: &Level, radius: f32) -> NavMesh {
    NavMesh::bake(level, &BakeSettings::for_agent(radius, 1.8)).unwrap()
}

struct Walk {
    meshes: Vec<NavMesh>,
    filters: Vec<Filter>,
    crowd: Crowd,
    settings: AgentSettings,
    events: Vec<EventKind>,
}

impl Walk {
    fn on(level: &Level) -> Self {
        Self {
            meshes: vec![bake(level, 0.4)],
            filters: Vec::new(),
            crowd: Crowd::default(),
            settings: AgentSettings::new(0.4, 1.8, 3.5),
            events: Vec::new(),
        }
    }

    fn send(&mut self, from: Vec3, to: Vec3) -> AgentId {
        let id = self.crowd.add(from, self.settings).unwrap();
        self.crowd.move_to(id, to).unwrap();
        id
    }

    /// Runs everyone, and returns the track of one.
    fn run(&mut self, id: AgentId, seconds: f32) -> Vec<Vec3> {
        let surface = NavSurface::new(&self.meshes, &self.filters);
        let step = |_| {
            let events = self.crowd.step(&surface, DT);
            self.events.extend(events.iter().map(|event| event.kind));
            self.crowd.agent(id).unwrap().position()
        };
        (0..(seconds / DT) as u32).map(step).collect()
    }

    fn status(&self, id: AgentId) -> Status {
        self.crowd.agent(id).unwrap().status()
    }
}

fn takes_the_gate(track: &[Vec3]) -> bool {
    track.iter().any(|point| point.z > 15.0)
}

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

fn over_the_wall() -> Link {
    Link::one_way(vec3(13.0, 0.0, 4.0), vec3(17.0, 0.0, 4.0))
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
