//! Cover on generated levels, turned and moved, against rays of another kind.

use proptest::prelude::*;
use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

use crate::level::{Block, Level};

/// Four boxes, each turned by itself, with room to walk between them.
fn level() -> impl Strategy<Value = Level> {
    let block = (0.3..7_f32, 0.2..3_f32, 0.2..3_f32, 0.0..360_f32);
    let origin = (-300.0..300_f32, -300.0..300_f32);
    (origin, prop::array::uniform4(block)).prop_map(|((x, z), blocks)| {
        let blocks = blocks
            .into_iter()
            .zip(0..)
            .map(|((length, height, depth, yaw), index)| {
                let position = vec3(
                    x + (index % 2 * 13) as f32,
                    0.0,
                    z + (index / 2 * 13) as f32,
                );
                Block {
                    pose: Pose::from_yaw_degrees(position, yaw),
                    size: vec3(length, height, depth),
                }
            });
        Level(blocks.collect())
    })
}

fn settings() -> impl Strategy<Value = CoverSettings> {
    (0.25..0.6_f32, 1.0..2.4_f32)
        .prop_map(|(radius, height)| CoverSettings::for_body(Body::new(radius, height)))
}

proptest! {
    #![proptest_config(crate::config(24))]

    #[test]
    fn each_place_hides_its_body_and_each_peek_is_clear(level in level(), settings in settings()) {
        let Body { radius, .. } = settings.body;
        for cover in level.cover_in(Region::ALL, &settings) {
            let (pose, height) = (cover.pose, cover.body.height_in(cover.stance()));
            for (side, up) in [(0.0, 0.5), (-0.95, 0.99), (0.95, 0.99), (-0.7, 0.07), (0.3, 0.31)] {
                let point = pose.transform_point(vec3(side * radius, up * height, 0.0));
                prop_assert!(level.march_hits(point, point + pose.facing * 3.0 * radius), "{cover:?}");
            }
            for eyes in cover.peeks.iter().map(|peek| cover.peek_eyes(peek)) {
                prop_assert!(!level.march_hits(eyes, eyes + pose.facing * 4.0 * radius), "{cover:?}");
            }
        }
    }

    #[test]
    fn a_wall_has_a_place_at_each_end_and_no_wide_gap(level in level(), settings in settings()) {
        let (body, cover) = (settings.body, level.cover_in(Region::ALL, &settings));
        let is_wall = |block: &&Block| block.size.y >= body.crouched_height && block.size.x > 4.0 * body.radius;
        for block in level.0.iter().filter(is_wall) {
            let faces_it = |cover: &&Cover| {
                cover.pose.facing.dot(block.pose.forward()) > 0.999
                    && cover.pose.position.distance(block.pose.position) < 5.0
            };
            let mut row: Vec<_> = cover.iter().filter(faces_it).collect();
            let along = |cover: &Cover| block.local(cover.pose.position).x;
            row.sort_by(|a, b| along(a).total_cmp(&along(b)));
            prop_assert!(row[0].peeks.left && row[row.len() - 1].peeks.right);
            prop_assert!(row.windows(2).all(|pair| along(pair[1]) - along(pair[0]) <= 2.001));
            prop_assert!(row.len() as f32 <= block.size.x / 1.5 + 4.0);
            let is_high = block.size.y >= body.height * 0.998;
            prop_assert!(row.iter().all(|cover| (cover.height == CoverHeight::High) == is_high));
        }
    }

    #[test]
    fn regions_and_the_order_of_edges_make_no_difference(level in level()) {
        let (settings, cut) = (CoverSettings::default(), level.0[0].pose.position.with_z(0.0));
        let far = Vec3::splat(1000.0);
        let halves = [
            Region::covering(-far, cut.with_z(1000.0)),
            Region::covering(cut.with_z(-1000.0) + Vec3::X * Region::SQUARE_SIZE, far),
        ];
        let backwards = || level.edges(0.4).into_iter().rev();
        let parts = halves.map(|half| find_cover(backwards(), half, &level, &settings).unwrap());
        prop_assert_eq!(parts.concat(), level.cover());
    }
}
