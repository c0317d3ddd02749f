//! The `.nav` format.

use glam::{Vec3, vec2, vec3};
use skirmish_navmesh::{
    Area, ChangeError, FileError, Flags, Level, Link, LinkKind, NavMesh, Prebuilt, Shape,
};

use crate::clearance::turned_corridor;
use crate::scenes::*;

/// Written by the first release from [`furnished`]. It must open in every later one.
const VERSION_1: &[u8] = include_bytes!("fixtures/v1.nav");

/// Written from [`turned_corridor`], whose corners are off the grid.
pub const VERSION_2: &[u8] = include_bytes!("fixtures/v2.nav");

/// A mesh with one of everything that a file holds.
pub fn furnished() -> NavMesh {
    let mut mesh = bake(&level());
    mesh.add_obstacle(door()).unwrap();
    mesh.add_obstacle(Shape::cylinder(vec3(-5.0, 0.0, -5.0), 1.0, 2.0))
        .unwrap();
    mesh.add_volume(
        Shape::prism([vec2(4.0, 1.0), vec2(9.0, 1.0), vec2(6.0, 6.0)], 0.0, 1.0),
        MUD,
    )
    .unwrap();
    mesh.add_link(
        Link::one_way(WEST, EAST)
            .with_kind(LinkKind::Custom(7))
            .with_cost(20.0),
    )
    .unwrap();
    mesh.set_area_flags(MUD, Flags::SWIM);
    mesh.finish_changes();
    mesh
}

pub fn level() -> Level {
    two_rooms(3.0).and(ramp(vec3(2.0, 0.0, -8.0), vec3(7.0, 1.0, -4.0)))
}

#[test]
fn a_file_gives_back_the_same_mesh_and_the_same_bytes() {
    let mesh = furnished();
    let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert_eq!(loaded.digest(), mesh.digest());
    assert_eq!(loaded.to_bytes(), mesh.to_bytes());
    assert_eq!(loaded.bake_settings(), mesh.bake_settings());
    assert!(loaded.chunks().eq(mesh.chunks()));
}

#[test]
fn version_1_opens_whole() {
    let mut mesh = NavMesh::from_bytes(VERSION_1).unwrap();
    assert_eq!(
        (area_at(&mesh, EAST), mesh.area_flags(MUD)),
        (MUD, Flags::SWIM)
    );
    assert_near(
        mesh.height_at(vec3(4.5, 0.5, -6.0), 1.0).unwrap(),
        0.5,
        0.02,
    );
    let link = mesh.links().next().unwrap().link;
    assert_eq!((link.kind, link.cost), (LinkKind::Custom(7), Some(20.0)));
    assert_eq!(
        (walk(&mesh, WEST, EAST), walk(&mesh, EAST, WEST)),
        (Some(12.0), None)
    );
    let (door, _) = mesh.obstacles().next().unwrap();
    mesh.remove_obstacle(door);
    mesh.finish_changes();
    assert!(walk(&mesh, EAST, WEST).is_some());
}

#[test]
fn version_2_opens_whole() {
    let mut mesh = NavMesh::from_bytes(VERSION_2).unwrap();
    let (_, [from, to]) = turned_corridor();
    // It rebuilds the corridor's tile from the stored ground.
    mesh.add_obstacle(Shape::cylinder(from + Vec3::Z * 1.5, 0.05, 1.0))
        .unwrap();
    assert!(mesh.update(usize::MAX) > 0);
    assert_near(walk(&mesh, from, to).unwrap(), 9.6, 0.001);
}

#[test]
fn a_mesh_from_a_file_takes_obstacles_as_the_baked_one_does() {
    let mut baked = bake(&terrain(10, hills));
    let mut loaded = NavMesh::from_bytes(&baked.to_bytes()).unwrap();
    for mesh in [&mut baked, &mut loaded] {
        mesh.add_obstacle(Shape::cylinder(Vec3::NEG_Y * 2.0, 2.0, 4.0))
            .unwrap();
        mesh.finish_changes();
    }
    assert!(!stands(&loaded, Vec3::ZERO));
    assert_eq!(loaded.digest(), baked.digest());
}

#[test]
fn a_mesh_from_a_file_takes_geometry_once_it_has_its_level() {
    let mut baked = bake(&level());
    let mut loaded = NavMesh::from_bytes(&baked.to_bytes()).unwrap();
    let pier = Level::floor(vec2(9.0, -1.0), vec2(20.0, 1.0), 0.0);
    assert_eq!(loaded.add_geometry(&pier), Err(ChangeError::NeedsLevel));
    assert_eq!(
        loaded.attach_level(&yard(10.0)),
        Err(ChangeError::WrongLevel)
    );
    loaded.attach_level(&level()).unwrap();
    loaded.add_geometry(&pier).unwrap();
    baked.add_geometry(&pier).unwrap();
    baked.finish_changes();
    assert!(stands(&baked, Vec3::X * 18.0));
    // Saving counts the pending tiles as finished.
    assert_eq!(
        NavMesh::from_bytes(&loaded.to_bytes()).unwrap().digest(),
        baked.digest()
    );
}

#[test]
fn a_ready_made_mesh_keeps_its_links() {
    let vertices = [Vec3::ZERO, Vec3::Z, Vec3::X]
        .map(|vertex| vertex * 9.0)
        .to_vec();
    let mut mesh = Prebuilt::new(vertices)
        .with_faces([[0, 1, 2]], Area(2))
        .build()
        .unwrap();
    mesh.add_link(Link::two_way(Vec3::ZERO, Vec3::X)).unwrap();
    let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert_eq!(
        (
            loaded.digest(),
            loaded.links().count(),
            loaded.square_metres()
        ),
        (mesh.digest(), 1, 40.5)
    );
}

#[test]
fn heights_of_minus_zero_give_the_same_bits_as_heights_of_zero() {
    let corners = [Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| corner.with_y(-0.0));
    let mesh = Prebuilt::new(corners.to_vec())
        .with_faces([[0, 1, 2]], Area(0))
        .build()
        .unwrap();
    let (min, max) = mesh.bounds().unwrap();
    assert_eq!([min.y, max.y].map(f32::to_bits), [0, 0]);
}

#[test]
fn every_cut_and_every_damaged_byte_is_refused() {
    for index in 0..VERSION_1.len() {
        assert!(matches!(
            NavMesh::from_bytes(&VERSION_1[..index]),
            Err(FileError::Truncated { .. })
        ));
        let mut damaged = VERSION_1.to_vec();
        damaged[index] ^= 0x10;
        assert!(NavMesh::from_bytes(&damaged).is_err(), "byte {index}");
    }
    assert_eq!(
        NavMesh::from_bytes(b"v 0 0 0\n").unwrap_err(),
        FileError::NotNav
    );
    assert_eq!(
        NavMesh::from_bytes(&[&VERSION_1[..8], &[4], &VERSION_1[9..]].concat()).unwrap_err(),
        FileError::Version(4)
    );
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let mut refused = 0;
    for index in (24..VERSION_1.len()).filter(|index| *index < 100 || index % 13 == 0) {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= 1 << (index % 8);
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
        refused += usize::from(NavMesh::from_bytes(&bytes).is_err());
    }
    assert!(refused > 0);
}
