//! Properties on baked levels, whose polygons are slanted, thin and rounded as plans' never are.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{ANY, point};
use crate::{BakeSettings, Level, NavMesh, Reach};

const SIDE: f32 = 24.0;
const RADIUS: f32 = 0.4;
const CELL: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
struct Block {
    centre: Vec3,
    half: Vec2,
    turn: Quat,
}

impl Block {
    fn level(self) -> Level {
        let half = Vec3::new(self.half.x, 3.0, self.half.y);
        Level::cuboid(-half, half).map_vertices(|vertex| self.centre + self.turn * vertex)
    }

    fn distance(self, point: Vec3) -> f32 {
        let local = (self.turn.inverse() * (point - self.centre)).xz();
        (local.abs() - self.half).max(Vec2::ZERO).length()
    }
}

fn places() -> impl Strategy<Value = Vec3> {
    (0.0..SIDE, 0.0..SIDE).prop_map(|(x, z)| point(x, z))
}

fn blocks() -> impl Strategy<Value = Block> {
    (places(), 0.1..3.0_f32, 0.1..1.0_f32, 0.0..3.0_f32).prop_map(
        |(centre, length, width, angle)| Block {
            centre,
            half: Vec2::new(length, width),
            turn: Quat::from_rotation_y(angle),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_stay_on_the_mesh_keep_the_radius_from_walls_and_can_be_walked(
        blocks in vec(blocks(), 1..20),
        places in vec(places(), 12),
        origin in prop_oneof![Just(Vec3::ZERO), Just(point(5000.0, -5000.0))],
    ) {
        let floor = Level::floor(Vec2::ZERO, Vec2::splat(SIDE), 0.0);
        let level = blocks.iter().fold(floor, |level, block| level.and(block.level()));
        let settings = BakeSettings::for_agent(RADIUS, 1.8).with_cell_size(CELL).with_tile_size(5.0);
        let mesh = NavMesh::bake(&level.map_vertices(|vertex| vertex + origin), &settings).unwrap();
        let locate = |place: &Vec3| mesh.nearest(*place + origin, Reach::new(3.0, 1.0), &ANY);
        for pair in places.iter().filter_map(locate).collect::<Vec<_>>().windows(2) {
            let route = mesh.path_towards(pair[0], pair[1].position, Reach::default(), &ANY);
            let mut here = pair[0];
            for turn in route.path().unwrap().points() {
                let (from, ray) = (here.position, mesh.ray(here, turn, &ANY).unwrap());
                prop_assert!(ray.end.position.distance(turn) < 0.01, "{here:?} {turn} {ray:?}");
                let steps = (from.distance(turn) / 0.15) as u32 + 1;
                for step in 1..=steps {
                    let on_path = from + (turn - from) * (step as f32 / steps as f32);
                    here = mesh.slide(here, on_path, &ANY).unwrap();
                    prop_assert!(here.position.xz().distance(on_path.xz()) < 0.01, "{here:?} {on_path}");
                    let clearance = blocks.iter().map(|block| block.distance(on_path - origin));
                    prop_assert!(clearance.fold(f32::INFINITY, f32::min) >= RADIUS - CELL);
                }
                here = ray.end;
            }
        }
    }
}
