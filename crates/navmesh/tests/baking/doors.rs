//! Doors: walls for bodies, and ground for the paths of those who may open them.

use glam::{Quat, Vec3, vec3};
use skirmish_navmesh::{
    BakeSettings, Door, DoorId, DoorState, Filter, Flags, JumpLimits, Level, NavMesh, Reach, Shape,
};

use crate::scenes::*;

const KEY: u64 = 7;

fn with_door(state: DoorState) -> (NavMesh, DoorId) {
    let mut mesh = bake(&two_rooms(3.0));
    let id = mesh.add_door(Door::new(door(), state).with_key(KEY));
    mesh.finish_changes();
    (mesh, id.unwrap())
}

/// Whether a dog, a guard and a guard with the key find a way.
fn who_passes(mesh: &NavMesh) -> [bool; 3] {
    let (dog, guard) = (Filter::new().excluding(Flags::DOOR), Filter::new());
    [dog, guard, Filter::new().with_key(KEY)]
        .map(|filter| mesh.find_path(WEST, EAST, &filter).complete().is_some())
}

#[test]
fn a_door_changes_who_passes_at_once_and_rebuilds_nothing() {
    let (mut mesh, id) = with_door(DoorState::Open);
    let path = mesh
        .find_path(WEST, EAST, &Filter::new())
        .complete()
        .unwrap();
    for (state, expected) in [
        (DoorState::Shut, [false, true, true]),
        (DoorState::Locked, [false, false, true]),
        (DoorState::Open, [true; 3]),
    ] {
        let revision = mesh.revision();
        mesh.set_door_state(id, state).unwrap();
        assert_eq!((who_passes(&mesh), mesh.pending_tiles()), (expected, 0));
        assert!(mesh.revision() > revision);
        assert_eq!(mesh.is_intact(&path, 0, &Filter::new()), expected[1]);
    }
}

#[test]
fn a_shut_door_stops_every_body_at_any_rotation() {
    for degrees in (0..12).map(|step| step as f32 * 17.0) {
        let place = |point: Vec3| Quat::from_rotation_y(degrees.to_radians()) * point;
        let mut mesh = bake(&two_rooms(3.0).map_vertices(place));
        let shape = Shape::Box {
            centre: Vec3::Y,
            half_extents: vec3(0.02, 1.0, 1.5),
            yaw_degrees: degrees,
        };
        let id = mesh.add_door(Door::new(shape, DoorState::Shut)).unwrap();
        mesh.finish_changes();
        let walk = |mesh: &NavMesh| {
            let start = locate(mesh, place(vec3(-3.0, 0.0, 0.3))).unwrap();
            let step = |at: skirmish_navmesh::Location, _| {
                mesh.slide(at, at.position + place(Vec3::X * 0.2), &Filter::new())
                    .unwrap()
            };
            (0..30).fold(start, step).position.dot(place(Vec3::X))
        };
        assert_near(walk(&mesh), -RADIUS, 1.5 * CELL);
        assert!(
            mesh.nearest(Vec3::ZERO, Reach::new(0.1, 1.0), &Filter::new())
                .is_none()
        );
        mesh.set_door_state(id, DoorState::Open).unwrap();
        assert_near(walk(&mesh), 3.0, 0.01);
    }
}

#[test]
fn one_leaf_of_a_double_door_opens_alone_whichever_was_added_first() {
    let leaf = |from: f32, state| {
        Door::new(
            Shape::cuboid(vec3(-0.1, 0.0, from), vec3(0.1, 2.0, from + 2.0)),
            state,
        )
    };
    let doors = [leaf(-2.0, DoorState::Open), leaf(0.0, DoorState::Locked)];
    let digests = [[0, 1], [1, 0]].map(|order| {
        let mut mesh = bake(&two_rooms(4.0));
        for index in order {
            mesh.add_door(doors[index].clone()).unwrap();
        }
        mesh.finish_changes();
        let path = mesh
            .find_path(WEST, EAST, &Filter::new())
            .complete()
            .unwrap();
        assert_near(path.points().fold(0.0, |z, it| it.z.min(z)), -RADIUS, CELL);
        mesh.digest()
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn a_door_on_the_floor_above_is_another_door() {
    let upstairs = |point: Vec3| point + Vec3::Y * 3.0;
    let mut mesh = bake(&two_rooms(3.0).and(two_rooms(3.0).map_vertices(upstairs)));
    for (bottom, state) in [(0.0, DoorState::Locked), (3.0, DoorState::Open)] {
        let shape = Shape::cuboid(vec3(-0.1, bottom, -1.5), vec3(0.1, bottom + 3.0, 1.5));
        mesh.add_door(Door::new(shape, state)).unwrap();
    }
    mesh.finish_changes();
    assert!(walk(&mesh, WEST, EAST).is_none());
    assert!(walk(&mesh, upstairs(WEST), upstairs(EAST)).is_some());
}

#[test]
fn a_saved_state_holds_how_the_doors_stand() {
    let (mut mesh, id) = with_door(DoorState::Open);
    mesh.set_door_state(id, DoorState::Locked).unwrap();
    let mut other = bake(&two_rooms(3.0));
    other.restore_state(&mesh.save_state()).unwrap();
    assert_eq!(who_passes(&other), [false, false, true]);
    assert!(other.remove_door(id).is_some());
    other.finish_changes();
    assert_eq!(other.digest(), bake(&two_rooms(3.0)).digest());
}

/// Two rooms with a locked door, and a ledge of 2 m south of them.
fn version_3() -> NavMesh {
    let street = Level::cuboid(vec3(-10.0, -3.0, 10.0), vec3(-2.0, -2.0, 16.0));
    let settings: BakeSettings = settings().with_jumps(JumpLimits::default());
    let mut mesh = NavMesh::bake(&two_rooms(3.0).and(street), &settings).unwrap();
    mesh.add_door(Door::new(door(), DoorState::Locked).with_key(KEY))
        .unwrap();
    mesh
}

#[test]
fn version_3_opens_whole() {
    for bytes in [
        &include_bytes!("fixtures/v3.nav")[..],
        &version_3().to_bytes(),
    ] {
        let mesh = NavMesh::from_bytes(bytes).unwrap();
        assert_eq!(who_passes(&mesh), [false, false, true]);
        let street = vec3(-6.0, -2.0, 14.0);
        assert!(walk(&mesh, WEST, street).is_some() && walk(&mesh, street, WEST).is_none());
    }
}
