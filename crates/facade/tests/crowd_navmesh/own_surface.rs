//! A game's own surface, with only the required methods.

use skirmish::adapters::crowd_navmesh::NavSurface;
use skirmish::crowd::{
    AgentId, EventKind, Layer, RouteSearch, Spot, Status, Surface, Wall, Waypoint,
};
use skirmish::glam::{Vec3, Vec3Swizzles, vec3};
use skirmish::navmesh::{Area, Filter, Shape};

use crate::walk::{
    DT, EAST, WEST, Walk, door_and_gate, floor, over_the_wall, takes_the_gate, wall,
};

struct Minimal<'a>(NavSurface<'a>);

impl Surface for Minimal<'_> {
    fn locate(&self, layer: Layer, point: Vec3, range: f32) -> Option<Spot> {
        self.0.locate(layer, point, range)
    }

    fn slide(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        self.0.slide(layer, from, to)
    }

    fn cast(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        self.0.cast(layer, from, to)
    }

    fn walls(&self, layer: Layer, around: Spot, range: f32, visit: &mut dyn FnMut(Wall)) {
        self.0.walls(layer, around, range, visit);
    }

    fn route(&self, layer: Layer, from: Spot, to: Spot, turns: &mut Vec<Waypoint>) -> RouteSearch {
        self.0.route(layer, from, to, turns)
    }
}

fn run(walk: &mut Walk, id: AgentId, seconds: f32) -> Vec<Vec3> {
    let surface = Minimal(NavSurface::new(&walk.meshes, &walk.filters));
    let step = |_| {
        let events = walk.crowd.step(&surface, DT);
        walk.events.extend(events.iter().map(|event| event.kind));
        walk.crowd.agent(id).unwrap().position()
    };
    (0..(seconds / DT) as u32).map(step).collect()
}

#[test]
fn agents_plan_again_when_the_mesh_gains_an_obstacle() {
    let mut walk = Walk::on(&door_and_gate());
    let id = walk.send(WEST, EAST);
    run(&mut walk, id, 2.5);
    let barrel = Shape::cylinder(vec3(15.0, 0.0, 4.0), 1.0, 2.0);
    walk.meshes[0].add_obstacle(barrel).unwrap();
    walk.meshes[0].finish_changes();
    assert!(takes_the_gate(&run(&mut walk, id, 14.0)));
    assert_eq!(walk.events, [EventKind::Replanned, EventKind::Arrived]);
}

#[test]
fn an_agent_waits_quietly_at_a_shut_gate_and_goes_on_when_it_opens() {
    let mut walk = Walk::on(&floor());
    let gate = Shape::cuboid(vec3(14.0, 0.0, -1.0), vec3(16.0, 2.0, 21.0));
    let gate = walk.meshes[0].add_obstacle(gate).unwrap();
    walk.meshes[0].finish_changes();
    let id = walk.send(WEST, EAST);
    run(&mut walk, id, 8.0);
    assert_eq!(walk.events, [EventKind::PartialRouteEnded]);
    walk.meshes[0].remove_obstacle(gate).unwrap();
    walk.meshes[0].finish_changes();
    run(&mut walk, id, 6.0);
    assert_eq!(walk.status(id), Status::Arrived);
}

#[test]
fn a_link_is_taken_only_while_it_is_open() {
    for is_open in [true, false] {
        let mut walk = Walk::on(&floor().and(wall(0.0, 15.0)));
        let link = walk.meshes[0].add_link(over_the_wall()).unwrap();
        let id = walk.send(WEST, EAST);
        run(&mut walk, id, 2.8);
        walk.meshes[0].set_link_enabled(link, is_open);
        assert_eq!(takes_the_gate(&run(&mut walk, id, 14.0)), !is_open);
        assert_eq!(walk.events.contains(&EventKind::Replanned), !is_open);
        assert_eq!(walk.status(id), Status::Arrived);
    }
}

#[test]
fn costly_ground_is_walked_round_in_any_direction() {
    let (water, pond) = (Area(1), vec3(15.0, 0.0, 10.0));
    let mut walk = Walk::on(&floor());
    let volume = Shape::cylinder(pond - Vec3::Y, 3.0, 2.0);
    walk.meshes[0].add_volume(volume, water).unwrap();
    walk.meshes[0].finish_changes();
    walk.filters = vec![Filter::new().with_cost(water, 20.0).unwrap()];
    for offset in [vec3(6.0, 0.0, 0.0), vec3(5.0, 0.0, 4.5)] {
        let id = walk.send(pond - offset, pond + offset);
        let track = run(&mut walk, id, 8.0);
        assert!(track.iter().all(|at| at.xz().distance(pond.xz()) > 2.5));
        assert_eq!(walk.status(id), Status::Arrived);
        walk.crowd.remove(id);
    }
}
