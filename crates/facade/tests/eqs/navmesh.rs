use std::sync::Arc;

use proptest::{prelude::*, test_runner::RngSeed};
use skirmish::adapters::eqs_navmesh::{MeshNavigation, Meshes, SingleMesh};
use skirmish::eqs::*;
use skirmish::glam::Vec3;
use skirmish::navmesh::{Area, Filter, Link, NavMesh, Prebuilt};

use crate::yard::yard;

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn query(option: QueryOption) -> Query {
    Query::builder("test").option(option).build().unwrap()
}

fn rows(
    meshes: impl Meshes<u32> + Sync,
    option: QueryOption,
    from: impl Into<Item<u32>>,
) -> Vec<ItemReport<u32>> {
    let navigation = MeshNavigation(meshes);
    let world = Services::new().with_navigation(&navigation);
    let outcome = query(option).run(&world, &Request::new(from).explain());
    outcome.report.unwrap().options.remove(0).items
}

fn spot(point: Vec3) -> QueryOption {
    QueryOption::new(CurrentLocation::new().of(point))
}

fn measure(meshes: SingleMesh<'_>, from: Vec3, to: Vec3, test: impl Test<Plain>) -> Option<f32> {
    rows(meshes, spot(to).test(test, Rules::new()), from)[0].raw[0]
}

#[test]
fn projection_looks_no_further_up_or_down_than_told() {
    let square =
        |y| [(0.0, 0.0), (0.0, 4.0), (4.0, 4.0), (4.0, 0.0)].map(|(x, z)| Vec3::new(x, y, z));
    let floors = Prebuilt::new([square(0.0), square(3.0)].concat());
    let mesh = floors
        .with_faces([[0, 1, 2, 3], [4, 5, 6, 7]], Area(0))
        .build()
        .unwrap();
    let height = |up: f32, down: f32| {
        let onto = Projection::from(Onto::Navigation).up(up).down(down);
        let option = spot(Vec3::new(1.0, 2.0, 1.0)).projection(onto);
        rows(SingleMesh::new(&mesh), option, Vec3::ZERO)
            .first()
            .map(|row| row.position.y)
    };
    assert_eq!(height(5.0, 5.0), Some(3.0));
    assert_eq!(height(0.5, 5.0), Some(0.0));
    assert_eq!(height(0.5, 1.5), None);
}

#[test]
fn a_point_with_no_floor_climbs_a_ramp_but_not_onto_a_roof() {
    let edge = |x, y| [Vec3::new(x, y, 0.0), Vec3::new(x, y, 4.0)];
    let edges = [
        edge(0.0, 0.0),
        edge(4.0, 0.0),
        edge(12.0, 4.0),
        edge(-8.0, 3.0),
        edge(-2.0, 3.0),
    ];
    let mesh = Prebuilt::new(edges.concat())
        .with_faces([[0, 1, 3, 2], [2, 3, 5, 4], [6, 7, 9, 8]], Area(0))
        .build()
        .unwrap();
    let height = |x: f32, onto: Onto, from: Vec3| {
        let option = QueryOption::new(Grid::new().around(at(x, 2.0)).half_size(0));
        let rows = rows(SingleMesh::new(&mesh), option.projection(onto), from);
        rows.first().map(|row| row.position.y.round())
    };
    let (on_floor, off_mesh) = (at(2.0, 2.0), at(2.0, 50.0));
    assert_eq!(height(-5.0, Onto::Auto, on_floor), None);
    assert_eq!(height(10.0, Onto::Auto, on_floor), Some(3.0));
    assert_eq!(height(-5.0, Onto::Navigation, on_floor), Some(3.0));
    assert_eq!(height(-5.0, Onto::Auto, off_mesh), Some(3.0));
}

#[test]
fn walls_pull_a_circle_in() {
    let mesh = yard("..#..", 2.0);
    let circle = Circle::new().radius(6).count(4).rays(Rays::Navigation);
    let rows = rows(
        SingleMesh::new(&mesh),
        QueryOption::new(circle),
        at(1.0, 1.0),
    );
    let expected = [at(1.0, 0.0), at(4.0, 1.0), at(1.0, 2.0), at(0.0, 1.0)];
    assert_eq!(rows.len(), 4);
    assert!(
        rows.iter()
            .zip(expected)
            .all(|(row, point)| row.position.abs_diff_eq(point, 1e-3))
    );
}

#[test]
fn a_one_way_link_gives_a_path_in_one_direction() {
    let mut mesh = yard(".#.", 2.0);
    let (here, there) = (at(1.0, 1.0), at(5.0, 1.0));
    assert_eq!(
        measure(SingleMesh::new(&mesh), here, there, Pathfinding::new()),
        Some(0.0)
    );
    mesh.add_link(Link::one_way(here, there).with_cost(50.0))
        .unwrap();
    let meshes = SingleMesh::new(&mesh);
    for (heading, exists) in [(Heading::FromContext, 1.0), (Heading::ToContext, 0.0)] {
        assert_eq!(
            measure(meshes, here, there, Pathfinding::new().heading(heading)),
            Some(exists)
        );
        assert_eq!(
            measure(
                meshes,
                here,
                there,
                PathfindingBatch::new().heading(heading)
            ),
            Some(exists)
        );
    }
}

#[test]
fn the_range_of_a_batch_is_a_length_however_dear_the_ground() {
    let mesh = yard(".~~.", 2.0);
    let filters = [Filter::new().with_cost(Area(1), 10.0).unwrap()];
    let meshes = SingleMesh::new(&mesh).with_named_filters(&filters);
    let cost = |test| measure(meshes, at(1.0, 1.0), at(7.0, 1.0), test).map(f32::round);
    let batch = || PathfindingBatch::new().mode(PathMode::Cost);
    assert_eq!(cost(batch()), Some(6.0));
    assert_eq!(cost(batch().navigation_filter("Wary")), Some(42.0));
    assert_eq!(cost(batch().range_multiplier(0.9)), None);
}

#[test]
fn a_pathing_grid_leaves_out_the_far_side_of_a_wall() {
    let mesh = yard("..... .###. ..... ", 2.0);
    let grid = PathingGrid::new().half_size(4).spacing(4);
    let rows = rows(SingleMesh::new(&mesh), QueryOption::new(grid), at(5.0, 1.0));
    let points: Vec<_> = rows.iter().map(|row| row.position).collect();
    assert_eq!(points, [at(1.0, 1.0), at(5.0, 1.0), at(9.0, 1.0)]);
}

/// Indexed by querier.
struct Own<'a>(&'a [NavMesh], Filter);

impl Meshes<u32> for Own<'_> {
    fn mesh_and_filter(&self, walker: &Walker<'_, u32>) -> Option<(&NavMesh, &Filter)> {
        Some((self.0.get(walker.querier? as usize)?, &self.1))
    }
}

#[test]
fn each_querier_walks_its_own_mesh() {
    let meshes = [yard("...", 2.0), yard(".#.", 2.0)];
    let fates = [0, 1, 2].map(|querier| {
        let option = spot(at(5.0, 1.0)).test(Pathfinding::new(), Rules::new());
        rows(
            Own(&meshes, Filter::new()),
            option,
            Item::actor(querier, at(1.0, 1.0)),
        )[0]
        .fate
    });
    assert_eq!(
        fates,
        [Fate::Scored(1.0), Fate::Rejected(0), Fate::Rejected(0)]
    );
}

#[test]
fn a_mesh_that_is_swapped_in_mid_query_is_the_one_tested() {
    let option = spot(at(5.0, 1.0)).projection(Onto::Navigation);
    let mut scheduler = Scheduler::new();
    scheduler.set_budget(1);
    let query = Arc::new(query(option.test(Pathfinding::new(), Rules::new())));
    scheduler
        .submit(&query, &Request::new(at(1.0, 1.0)))
        .unwrap();
    // The spot's polygon number now belongs to a cell beside the querier.
    let ends = [yard("...", 2.0), yard(".# ..", 2.0)].map(|mesh| {
        let navigation = MeshNavigation(SingleMesh::new(&mesh));
        let world = Services::new().with_navigation(&navigation);
        scheduler
            .update(&world)
            .next()
            .map(|end| end.outcome.status)
    });
    assert_eq!(ends, [None, Some(Status::NoItems)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_pattern_lands_where_its_points_would_alone(
        plan in "([.~#]{8} ){7}[.]{8}",
        center in prop::array::uniform3(0.0f32..1.0),
    ) {
        let (mesh, dry) = (yard(&plan, 2.0), Filter::new().without_area(Area(1)));
        let meshes = SingleMesh::new(&mesh).with_filter(&dry);
        let from = Vec3::from(center) * Vec3::new(16.0, 0.4, 16.0);
        let together = rows(meshes, QueryOption::new(Grid::new()), from);
        let option = QueryOption::new(Grid::new()).projection(Onto::None);
        let mut alone = rows(meshes, option.test(Project::default(), Rules::new()), from);
        alone.retain(|row| matches!(row.fate, Fate::Scored(_)));
        prop_assert_eq!(together.len(), alone.len());
        for (together, alone) in together.iter().zip(alone) {
            prop_assert!(together.position.abs_diff_eq(alone.position, 1e-4));
        }
    }

    #[test]
    fn a_batch_agrees_with_single_paths(
        plan in "(([.]|[.]|[.]|~|#){8} ){3}[.]{8} (([.]|[.]|[.]|~|#){8} ){4}",
        x in 0.1f32..15.9,
        // The cost of mud, and how far lengths may differ. Where a path bends at the edge of mud
        // is found by iteration, and moving that point changes the length more than the cost.
        (mud, slack) in prop::sample::select(&[(1.0f32, 0.0f32), (3.0, 0.02)][..]),
        heading in prop::sample::select(&[Heading::FromContext, Heading::ToContext][..]),
        multiplier in 0.5f32..3.0,
    ) {
        let (mesh, filter) = (yard(&plan, 2.0), Filter::new().with_cost(Area(1), mud).unwrap());
        let single = |mode| Pathfinding::new().mode(mode).heading(heading).skip_unreachable(false);
        let batch = |mode| {
            let test = PathfindingBatch::new().mode(mode).heading(heading);
            test.skip_unreachable(false).range_multiplier(multiplier)
        };
        let option = QueryOption::new(Grid::new().half_size(8).spacing(1.3))
            .test(single(PathMode::Exists), Rules::score(1))
            .test(single(PathMode::Length), Rules::score(1))
            .test(single(PathMode::Cost), Rules::score(1))
            .test(batch(PathMode::Length), Rules::score(1))
            .test(batch(PathMode::Cost), Rules::score(1))
            .test(batch(PathMode::Exists).range_multiplier(100), Rules::score(1));
        let from = at(x, 7.0);
        let rows = rows(SingleMesh::new(&mesh).with_filter(&filter), option, from);
        let range = multiplier * rows.iter().map(|row| row.position.distance(from)).fold(0.0, f32::max);
        for row in &rows {
            let [exists, length, cost, batch_length, batch_cost, batch_exists] =
                [0, 1, 2, 3, 4, 5].map(|test| row.raw[test].unwrap());
            prop_assert_eq!(exists == 1.0, length.is_finite());
            prop_assert_eq!(exists, batch_exists);
            if batch_length.is_finite() {
                prop_assert!(batch_length <= range);
                prop_assert!((batch_cost - cost).abs() <= 1e-3 + cost * slack / 20.0, "{row:?}");
                prop_assert!((batch_length - length).abs() <= 1e-3 + length * slack, "{row:?}");
            } else {
                prop_assert!(length * (1.0 + slack) > range - 1e-3, "{row:?} is within {range}");
            }
        }
    }
}
