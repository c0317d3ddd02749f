//! Long searches pass dead ends by. A filter that has costs makes them look everywhere, so one with
//! a cost for ground that is not there is the reference.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::plan::Plan;
use super::{ANY, assert_near, at, mud_at, path, point};
use crate::query::dead_ends::{DeadEnds, label};
use crate::{Link, NavMesh};

/// A corridor of 81 m by 2 m, with a tooth of 3 m at every other cell.
fn comb() -> NavMesh {
    let teeth = ".#".repeat(40) + ".";
    Plan::new(&format!("{0} {0} {teeth} {teeth} {teeth}", ".".repeat(81))).tiled(8)
}

#[test]
fn a_long_path_starts_and_ends_in_dead_ends() {
    let mesh = comb();
    let [short, full] =
        [&ANY, &mud_at(2.0)].map(|filter| path(&mesh, (2.5, 4.5), (78.5, 4.5), filter).unwrap());
    assert_near(short.length(), 75.0 + 2.0 * 0.5_f32.hypot(2.5));
    assert_eq!(short.polygons(), full.polygons());
}

#[test]
fn every_tooth_is_passed_by_but_those_of_the_start_and_the_goal() {
    let mesh = comb();
    let labels = label(&mesh);
    let ends = [2.5, 78.5].map(|x| at(&mesh, x, 4.5).polygon.index);
    let dead_ends = DeadEnds::between(&mesh, &labels, ends);
    let skipped = (0..labels.len() as u32).filter(|&node| dead_ends.contains(node));
    assert_eq!(skipped.count(), 39 * 3);
}

#[test]
fn a_link_is_found_at_the_bottom_of_a_dead_end() {
    let mut mesh = comb();
    let link = Link::one_way(point(4.5, 4.5), point(76.5, 4.5)).with_cost(1.0);
    mesh.add_link(link).unwrap();
    mesh.prepare();
    let found = path(&mesh, (0.5, 0.5), (80.5, 0.5), &ANY).unwrap();
    assert_eq!(found.links().count(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Two mazes, with a corridor of 60 m between them.
    #[test]
    fn passing_dead_ends_by_changes_no_length(
        rows in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.65), 14), 7),
        ends in prop::collection::vec(prop::array::uniform4(0..7_u8), 8),
    ) {
        let rows = rows.iter().enumerate().map(|(z, row)| {
            let mut cells: Vec<u8> = row.iter().map(|&open| if open || z == 3 { b'.' } else { b'#' }).collect();
            cells.splice(7..7, [if z == 3 { b'.' } else { b'#' }; 60]);
            cells
        });
        let plan = Plan { rows: rows.collect() };
        let mesh = plan.tiled(8);
        for [a, b, c, d] in ends {
            let cells = [(a, b), (67 + c, d)];
            if cells.iter().all(|&(x, z)| plan.area(x.into(), z.into()).is_some()) {
                let [from, to] = cells.map(|(x, z)| (f32::from(x) + 0.3, f32::from(z) + 0.6));
                let [short, full] = [&ANY, &mud_at(2.0)].map(|filter| path(&mesh, from, to, filter).map(|it| it.length()));
                prop_assert_eq!(short.is_some(), full.is_some());
                prop_assert!(short.zip(full).is_none_or(|(short, full)| short < full + 0.01));
            }
        }
    }
}
