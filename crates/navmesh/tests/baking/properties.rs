//! What holds for random scenes.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_navmesh::{Area, BakeSettings, Filter, Level, NavMesh, Shape};

use crate::scenes::*;

#[derive(Clone, Copy, Debug)]
struct Block {
    centre: Vec3,
    half: Vec3,
    yaw: f32,
    tilt: f32,
    area: u8,
}

impl Block {
    fn level(self) -> Level {
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.tilt);
        Level::cuboid(-self.half, self.half)
            .map_vertices(|vertex| self.centre + turn * vertex)
            .with_area(Area(self.area))
    }

    /// Seen from above, for one that is not tilted.
    fn distance(self, point: Vec3) -> f32 {
        let local = Quat::from_rotation_y(-self.yaw) * (point - self.centre);
        (local.xz().abs() - self.half.xz()).max(Vec2::ZERO).length()
    }

    fn shape(self) -> Shape {
        match self.area {
            0 => Shape::cylinder(
                self.centre - Vec3::Y * self.half.y,
                self.half.x,
                self.half.y * 2.0,
            ),
            _ => Shape::Box {
                centre: self.centre,
                half_extents: self.half,
                yaw_degrees: self.yaw.to_degrees(),
            },
        }
    }
}

fn place() -> impl Strategy<Value = Vec2> {
    (-11.0..11.0_f32, -11.0..11.0_f32).prop_map(Vec2::from)
}

/// Upright, on the floor, and too high to climb.
fn pillar() -> impl Strategy<Value = Block> {
    (place(), 0.02..2.5_f32, 0.02..1.5_f32, 0.0..3.2_f32).prop_map(|(place, x, z, yaw)| Block {
        centre: vec3(place.x, 1.5, place.y),
        half: vec3(x, 1.5, z),
        yaw,
        tilt: 0.0,
        area: 1,
    })
}

/// Kerbs, ramps, decks and walls, of several area types.
fn block() -> impl Strategy<Value = Block> {
    let tilt = prop_oneof![Just(0.0), -0.9..0.9_f32];
    (
        place(),
        -0.5..3.0_f32,
        (0.1..4.0_f32, 0.05..1.0_f32, 0.1..6.0_f32),
        0.0..3.2_f32,
        tilt,
        0..3_u8,
    )
        .prop_map(|(place, y, half, yaw, tilt, area)| Block {
            centre: vec3(place.x, y, place.y),
            half: half.into(),
            yaw,
            tilt,
            area,
        })
}

fn scene(blocks: &[Block]) -> Level {
    yard(12.0).and(blocks.iter().map(|block| block.level()).collect())
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners
        .iter()
        .copied()
        .zip(corners.iter().copied().cycle().skip(1))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn polygons_are_convex_face_up_and_never_overlap(blocks in vec(block(), 0..30), radius in prop_oneof![Just(0.0), 0.1..0.7_f32]) {
        let mesh = NavMesh::bake(&scene(&blocks), &BakeSettings::for_agent(radius, 1.8).with_cell_size(CELL).with_tile_size(8.0).with_smallest_island(0.0)).unwrap();
        for polygon in mesh.polygons() {
            let corners: Vec<Vec3> = polygon.corners().collect();
            prop_assert!(polygon.square_metres() > 0.0);
            prop_assert!(edges(&corners).all(|(from, to)| corners.iter().all(|&corner| (to - from).cross(corner - from).y >= -1e-4)));
            if radius > CELL {
                prop_assert_eq!(locate(&mesh, polygon.centre().position).map(|found| found.polygon), Some(polygon.id()));
            }
        }
    }

    #[test]
    fn tiles_do_not_change_what_is_connected(blocks in vec(block(), 0..30)) {
        let islands = |tile_size| NavMesh::bake(&scene(&blocks), &settings().with_tile_size(tile_size)).unwrap().island_count();
        prop_assert_eq!(islands(2.0), islands(64.0));
    }

    #[test]
    fn the_mesh_keeps_the_radius_from_walls_and_obstacles_and_little_more(pillars in vec(pillar(), 1..12), samples in vec(place(), 200)) {
        let mut cut = bake(&yard(12.0));
        pillars.iter().for_each(|pillar| _ = cut.add_obstacle(pillar.shape()).unwrap());
        cut.finish_changes();
        let distance = |point: Vec3| pillars.iter().map(|pillar| pillar.distance(point)).fold(f32::MAX, f32::min);
        for mesh in [NavMesh::bake(&scene(&pillars), &settings().with_smallest_island(0.0)).unwrap(), cut] {
            for wall in mesh.walls().filter(|wall| wall.start.y < 1.0) {
                for step in 0..=32 {
                    let clearance = distance(wall.start.lerp(wall.end, step as f32 / 32.0));
                    prop_assert!(clearance >= RADIUS - CELL, "{clearance} at {wall:?}");
                }
            }
            let points: Vec<Vec3> = samples.iter().map(|sample| vec3(sample.x, 0.0, sample.y)).filter(|&point| distance(point) > RADIUS + 2.0 * CELL).collect();
            prop_assert!(points.iter().all(|&point| stands(&mesh, point)));
            for pair in points.windows(2).take(10) {
                let Some(path) = mesh.find_path(pair[0], pair[1], &Filter::new()).complete() else { continue };
                for leg in path.points().collect::<Vec<_>>().windows(2) {
                    for point in (0..=16).map(|step| leg[0].lerp(leg[1], step as f32 / 16.0)) {
                        prop_assert!(stands(&mesh, point) && distance(point) >= RADIUS - CELL);
                    }
                }
            }
        }
    }

    #[test]
    fn the_order_of_faces_changes_nothing(blocks in vec(block(), 1..15), keys in vec(any::<u32>(), 200)) {
        let level = scene(&blocks);
        let mut order: Vec<usize> = (0..level.triangles().len()).collect();
        order.sort_by_key(|&triangle| keys[triangle]);
        let triangles: Vec<_> = order.iter().map(|&triangle| level.triangles()[triangle]).collect();
        let shuffled = Level::new(level.vertices(), triangles).with_areas(|index| level.areas()[order[index]]);
        prop_assert_eq!(bake(&shuffled).to_bytes(), bake(&level).to_bytes());
    }

    #[cfg(feature = "rayon")]
    #[test]
    fn the_number_of_threads_changes_nothing(blocks in vec(block(), 1..15)) {
        let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| bake(&scene(&blocks)).to_bytes());
        prop_assert_eq!(on(1), on(3));
    }

    #[test]
    fn any_order_and_batching_of_changes_gives_one_mesh_and_undoing_them_the_original(
        blocks in vec(block(), 0..10),
        changes in vec((block(), block(), 0..3_u8, 0..4_usize), 1..8),
    ) {
        let original = bake(&scene(&blocks));
        let mut at_once = original.clone();
        for &(_, last, kind, _) in changes.iter().rev() {
            match kind {
                0 => _ = at_once.add_obstacle(last.shape()).unwrap(),
                1 => _ = at_once.add_volume(last.shape(), Area(last.area)).unwrap(),
                _ => _ = at_once.add_geometry(&last.level()).unwrap(),
            }
        }
        at_once.finish_changes();

        let (mut gradual, mut geometry) = (original.clone(), Vec::new());
        for &(first, last, kind, budget) in &changes {
            if kind == 0 {
                let id = gradual.add_obstacle(first.shape()).unwrap();
                gradual.update(budget);
                gradual.move_obstacle(id, last.shape()).unwrap();
            } else if kind == 1 {
                let id = gradual.add_volume(first.shape(), Area(last.area)).unwrap();
                gradual.update(budget);
                gradual.move_volume(id, last.shape()).unwrap();
            } else {
                let id = gradual.add_geometry(&first.level()).unwrap();
                gradual.update(budget);
                gradual.remove_geometry(id);
                geometry.push(gradual.add_geometry(&last.level()).unwrap());
            }
            gradual.update(budget);
        }
        let mut restored = original.clone();
        restored.restore_state(&gradual.save_state()).unwrap();
        prop_assert_eq!(restored.digest(), gradual.digest());
        gradual.finish_changes();
        prop_assert_eq!(gradual.digest(), at_once.digest());

        let added = gradual.clone();
        added.obstacles().for_each(|(id, _)| _ = gradual.remove_obstacle(id));
        added.volumes().for_each(|(id, ..)| _ = gradual.remove_volume(id));
        geometry.into_iter().for_each(|id| _ = gradual.remove_geometry(id));
        gradual.finish_changes();
        prop_assert_eq!(gradual.digest(), original.digest());
    }

    #[test]
    fn a_world_loaded_chunk_by_chunk_is_the_one_baked_whole(blocks in vec(block(), 0..20), order in Just(vec![0, 1, 2, 3]).prop_shuffle()) {
        // A chunk cannot tell how large an island is that goes on past its bounds, so it keeps it.
        let (level, settings) = (scene(&blocks), settings().with_smallest_island(0.0));
        let mut world = NavMesh::empty(&settings).unwrap();
        for quarter in order {
            let corner = vec2((quarter % 2) as f32, (quarter / 2) as f32) * 24.0 - 24.0;
            let min = vec3(corner.x, -12.0, corner.y);
            let chunk = NavMesh::bake(&level, &settings.with_bounds(min, min + 24.0)).unwrap();
            world.load_chunk(&NavMesh::from_bytes(&chunk.to_bytes()).unwrap()).unwrap();
        }
        let whole = NavMesh::bake(&level, &settings).unwrap();
        prop_assert_eq!((world.digest(), world.island_count()), (whole.digest(), whole.island_count()));
        let route = |mesh: &NavMesh| mesh.find_path(vec3(-11.0, 0.0, -11.0), vec3(11.0, 0.0, 11.0), &Filter::new()).complete().map(|path| path.points().collect::<Vec<_>>());
        prop_assert_eq!(route(&world), route(&whole));
    }
}
