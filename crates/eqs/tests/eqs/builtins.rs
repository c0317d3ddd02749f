//! The behaviour of each generator and test, beyond the worked cases.

use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

fn crowd() -> Scene {
    (Scene::default().with_body(3, 4.0, "Orc", &["Angry", "Hurt"]))
        .with_body(ME, 0.0, "Elf", &[])
        .with_body(2, 9.0, "Orc", &["Hurt"])
        .with_body(1, -2.0, "Orc", &["Angry"])
}

fn xs(scene: &Scene, option: QueryOption) -> Vec<f32> {
    scene.points(option).iter().map(|point| point.x).collect()
}

#[test]
fn a_spacing_that_is_inexact_in_binary_loses_no_points() {
    let count = |option| Scene::default().points(option).len();
    assert_eq!(
        count(unprojected(Grid::new().half_size(1).spacing(0.1))),
        21 * 21
    );
    assert_eq!(
        count(unprojected(
            Cone::new().angle_degrees(0).range(1).spacing(0.1)
        )),
        10
    );
}

#[test]
fn a_pattern_repeats_round_every_member_in_order() {
    let option = || unprojected(Circle::new().around("Posts").radius(1).count(1));
    let ring = |posts: &[Vec3]| -> Vec<_> {
        let request = me().context("Posts", posts.iter().copied());
        Scene::default()
            .survivors(option(), request)
            .iter()
            .map(|item| item.position)
            .collect()
    };
    assert_points(
        &ring(&[at(5.0, 0.0), at(1.0, 0.0)]),
        &[at(5.0, -1.0), at(1.0, -1.0)],
    );
    assert_points(&ring(&[]), &[]);
}

#[test]
fn arcs_and_cones_follow_their_direction() {
    let east = || Request::new(Item::point(Vec3::ZERO).facing(Vec3::new(2.0, 1.0, 0.0)));
    let points = |option| -> Vec<_> {
        Scene::default()
            .survivors(option, east())
            .iter()
            .map(|item| item.position)
            .collect()
    };
    let half = [at(0.0, -1.0), at(1.0, 0.0), at(0.0, 1.0)];
    let arc = Circle::new().radius(1).arc_degrees(180).spacing(1.6);
    assert_points(
        &points(unprojected(arc.arc_direction(Direction::facing("Querier")))),
        &half,
    );
    let cone = Cone::new().angle_degrees(180).step_degrees(90).range(1);
    assert_points(&points(unprojected(cone.clone())), &half);
    assert_eq!(
        points(unprojected(cone.clone().include_center(true)))[0],
        Vec3::ZERO
    );
    assert_eq!(points(unprojected(cone.angle_degrees(360))).len(), 4);
}

#[test]
fn the_edge_of_the_navmesh_pulls_a_circle_in() {
    let circle = Circle::new().count(4).rays(Rays::Navigation);
    assert_near(
        &xs(&Scene::default(), QueryOption::new(circle)),
        &[0.0, CHASM, 0.0, -10.0],
    );
}

#[test]
fn a_pathing_grid_keeps_points_with_a_short_path() {
    let count = |grid| Scene::default().points(QueryOption::new(grid)).len();
    let grid = || PathingGrid::new().half_size(2);
    assert_eq!(
        count(grid()),
        21,
        "the corners are 4 m away, and the limit is 3"
    );
    assert_eq!(count(grid().max_path_length(1)), 5);
    assert_eq!(count(grid().around(at(6.0, 0.0)).max_path_length(9)), 15);
    let downhill = grid()
        .max_path_length(1)
        .path_filter("Downhill")
        .heading(Heading::ToContext);
    let points = Scene::default().points(QueryOption::new(downhill));
    assert_points(
        &points,
        &[at(-1.0, 0.0), at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0)],
    );
}

#[test]
fn actors_come_by_id_and_once() {
    let ids = |generator| crowd().ids(QueryOption::new(generator));
    let orcs = || ActorsOfKind::new().kind("Orc");
    assert_eq!(ids(ActorsOfKind::new()), [1, 3]);
    assert_eq!(ids(orcs()), [1, 3]);
    assert_eq!(ids(orcs().radius(0).anywhere(true)), [1, 2, 3]);
    assert_eq!(ids(ActorsOfKind::new().radius(0)), [0; 0]);
    let request = me().context("Posts", [at(6.0, 0.0), at(0.0, 0.0)]);
    let both = crowd().survivors(QueryOption::new(orcs().around("Posts")), request);
    assert_eq!(
        both.iter()
            .map(|item| item.actor.unwrap())
            .collect::<Vec<_>>(),
        [1, 2, 3]
    );
}

#[test]
fn the_querier_is_not_its_own_nearest_actor_unless_it_asks_to_be() {
    let nearest = |generator| {
        let option = QueryOption::new(generator).test(Distance::new(), Rules::score(-1));
        query(option).run(&crowd().world(), &me()).picked?.actor
    };
    assert_eq!(nearest(ActorsOfKind::new()), Some(1));
    assert_eq!(nearest(ActorsOfKind::new().kind("Elf")), None);
    assert_eq!(nearest(ActorsOfKind::new().include_querier(true)), Some(ME));
}

#[test]
fn an_actor_with_a_broken_pose_spoils_no_query() {
    let scene = crowd()
        .with_body(7, f32::INFINITY, "Orc", &[])
        .with_body(8, f32::NAN, "Orc", &[]);
    assert_eq!(
        scene.ids(QueryOption::new(ActorsOfKind::new().anywhere(true))),
        [1, 2, 3]
    );
}

#[test]
fn remembered_actors_stand_where_they_were_last_known() {
    let memories = vec![
        (3, at(1.0, 0.0), "Sight", true),
        (2, at(9.0, 0.0), "Hearing", false),
    ];
    let scene = Scene {
        memories,
        ..crowd()
    };
    let ids = |generator| scene.ids(QueryOption::new(generator));
    assert_eq!(
        xs(&scene, QueryOption::new(PerceivedActors::new())),
        [9.0, 1.0]
    );
    assert_eq!(ids(PerceivedActors::new().remembered(false)), [2]);
    assert_eq!(ids(PerceivedActors::new().sense("Sight")), [3]);
    assert_eq!(ids(PerceivedActors::new().radius(2)), [3]);
    assert_eq!(ids(PerceivedActors::new().kind("Elf")), [0; 0]);
}

#[test]
fn a_composite_of_points_and_actors_yields_points() {
    let near = || Composite::new().with(ActorsOfKind::new().kind("Orc"), Onto::Auto);
    let elves = ActorsOfKind::new().kind("Elf").include_querier(true);
    assert_eq!(
        crowd().ids(QueryOption::new(near().with(elves, Onto::Auto))),
        [1, 3, 0]
    );
    let mixed =
        || QueryOption::new(near().with(Listed(vec![at(7.0, 0.0), at(99.0, 0.0)]), Onto::Auto));
    assert_eq!(xs(&crowd(), mixed()), [-2.0, 4.0, 7.0]);
    assert_eq!(crowd().ids(mixed()), [0; 0]);
}

#[test]
fn projection_moves_points_and_drops_those_with_no_ground() {
    let scene = Scene::default().with_box([0.0, 0.0, -1.0], [2.0, 3.0, 1.0]);
    let given = [
        Vec3::new(1.0, 4.0, 0.0),
        at(EDGE + 0.4, 0.0),
        at(EDGE + 0.6, 0.0),
        Vec3::NEG_Y * 11.0,
    ];
    let onto = |projection: Projection| scene.points(listed(&given).projection(projection));
    assert_points(&onto(Projection::new()), &[at(1.0, 0.0), at(EDGE, 0.0)]);
    assert_points(
        &onto(Projection::new().down(3).vertical_offset(1)),
        &[Vec3::new(EDGE, 1.0, 0.0)],
    );
    assert_points(&onto(Onto::Geometry.into()), &[Vec3::new(1.0, 3.0, 0.0)]);
    assert_points(
        &onto(Projection::from(Onto::Geometry).channel("Ghost")),
        &[],
    );
}

#[test]
fn a_ray_finds_the_floor_under_a_roof_but_the_top_of_a_solid() {
    let scene = (Scene::default().with_box([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]))
        .with_box([2.0, 3.0, -1.0], [4.0, 3.2, 1.0])
        .with_box([1.0, 0.0, -1.0], [1.2, 3.0, 1.0])
        .with_box([-4.0, 3.0, -1.0], [-2.0, 3.0, 1.0])
        .with_box([6.0, 0.0, -1.0], [8.0, 4.0, 1.0]);
    for (place, point, height) in [
        ("in a room behind a wall", at(3.0, 0.0), 0.0),
        ("nearer to the roof", Vec3::new(3.0, 2.5, 0.0), 3.2),
        ("under a roof of one face", at(-3.0, 0.0), 0.0),
        ("inside a block", at(7.0, 0.0), 4.0),
    ] {
        let found = scene.points(listed(&[point]).projection(Onto::Geometry));
        assert!((found[0].y - height).abs() < 1e-4, "{place}: {found:?}");
    }
}

#[test]
fn the_project_test_moves_items_before_other_tests_see_them() {
    let option = (listed(&[Vec3::new(1.0, 5.0, 0.0), at(99.0, 0.0)]))
        .test(Distance::new(), Rules::at_most(2))
        .test(Project::default(), Rules::new());
    let rows = Scene::default().rows(option, me());
    assert_eq!(
        (rows[0].position, rows[0].fate),
        (at(1.0, 0.0), Fate::Scored(1.0))
    );
    assert_eq!((rows[1].raw[0], rows[1].fate), (None, Fate::Rejected(1)));
}

#[test]
fn distance_has_four_modes() {
    use DistanceMode::*;
    let raw = [Full, Flat, Vertical, AbsoluteVertical].map(|mode| {
        let option =
            listed(&[Vec3::new(3.0, -4.0, 0.0)]).test(Distance::new().mode(mode), Rules::new());
        Scene::default().raw(option)[0]
    });
    assert_eq!(raw, [5.0, 3.0, -4.0, 4.0]);
}

#[test]
fn dot_uses_every_pairing() {
    let dot = Dot::new()
        .a(Direction::facing("Foes"))
        .b(Direction::line("Foes", "Item"));
    let foes = [
        Item::point(at(0.0, 1.0)),
        Item::point(at(1.0, 0.0)).facing(Vec3::NEG_X),
    ];
    let rows = Scene::default().rows(
        along_x(&[0.0]).test(dot, Rules::new()),
        me().context("Foes", foes),
    );
    assert_eq!(rows[0].raw, [Some(0.5)]);
}

#[test]
fn an_empty_context_fails_a_filter_and_scores_nothing() {
    let rows = |rules| {
        let option = along_x(&[1.0]).test(Distance::new().to("Foes"), rules);
        Scene::default()
            .rows(option, me().context("Foes", None::<Vec3>))
            .remove(0)
    };
    assert_eq!(rows(Rules::new()).fate, Fate::Rejected(0));
    let scored = rows(Rules::score(-1));
    assert_eq!((scored.fate, scored.weighted[0]), (Fate::Scored(1.0), 0.0));
}

#[test]
fn a_trace_passes_through_its_own_ends_only() {
    let seen = |trace| {
        crowd().ids(
            QueryOption::new(ActorsOfKind::new().radius(10)).test(trace, Rules::require(false)),
        )
    };
    let low = || Trace::new().item_height(0).context_height(0);
    assert_eq!(seen(low()), [1, 3]);
    assert_eq!(seen(low().channel("Ghost")), [1, 2, 3]);
    let raised = || {
        Trace::new()
            .item_height(1)
            .context_height(1)
            .heading(Heading::FromContext)
    };
    assert_eq!(seen(raised()), [1, 2, 3]);
    assert_eq!(seen(raised().shape(Shape::sphere(0.9))), [1, 3]);
    assert_eq!(seen(raised().shape(Shape::capsule(0.1, 0.9))), [1, 3]);
}

#[test]
fn an_overlap_ignores_the_querier_unless_told() {
    let touching = |overlap| {
        xs(
            &crowd(),
            along_x(&[0.0, 3.0, 4.3]).test(overlap, Rules::new()),
        )
    };
    let low = || Overlap::new().offset(Vec3::ZERO);
    assert_eq!(touching(low()), [4.3]);
    assert_eq!(touching(low().ignore_querier(false)), [0.0, 4.3]);
    assert_eq!(touching(Overlap::new().offset(Vec3::X)), [3.0]);
    assert_eq!(touching(low().shape(Shape::sphere(1))), [3.0, 4.3]);
}

#[test]
fn unreachable_items_are_skipped_or_count_as_farthest() {
    let scene = Scene::default();
    let option = |test: Pathfinding, rules| along_x(&[2.0, 4.0, 8.0]).test(test, rules);
    let length = || Pathfinding::new().mode(PathMode::Length);
    assert_eq!(
        xs(&scene, option(Pathfinding::new(), Rules::require(false))),
        [8.0]
    );
    assert_eq!(scene.scores(option(length(), Rules::score(1))), [0.5, 1.0]);
    assert_eq!(
        scene.scores(option(length().skip_unreachable(false), Rules::new())),
        [0.5, 1.0, 1.0]
    );
    let muddy = length()
        .mode(PathMode::Cost)
        .navigation_filter("Mud")
        .skip_unreachable(false);
    assert_eq!(
        scene.raw(option(muddy, Rules::new())),
        [6.0, 12.0, f32::INFINITY]
    );
}

#[test]
fn any_pass_keeps_an_item_that_one_member_reaches() {
    let kept = |operator| {
        let test = Pathfinding::new().to("Foes").mode(PathMode::Length);
        let option = along_x(&[2.0]).test(test, Rules::new().filter_operator(operator));
        Scene::default()
            .survivors(option, me().context("Foes", [at(0.0, 0.0), at(9.0, 0.0)]))
            .len()
    };
    assert_eq!(
        [FilterOperator::AllPass, FilterOperator::AnyPass].map(kept),
        [0, 1]
    );
}

#[test]
fn the_batch_range_counts_items_that_other_tests_reject() {
    let batch = || PathfindingBatch::new().range_multiplier(1.1);
    let diagonal = at(3.0, 3.0);
    assert_eq!(
        Scene::default().points(listed(&[diagonal]).test(batch(), Rules::new())),
        []
    );
    let option = (listed(&[diagonal, at(0.0, 9.0)]).test(batch(), Rules::new()))
        .test(Distance::new(), Rules::at_most(5));
    assert_eq!(Scene::default().points(option), [diagonal]);
}

#[test]
fn tags_are_false_for_points_and_untagged_actors() {
    let ids = |tags| {
        crowd().ids(QueryOption::new(ActorsOfKind::new().radius(10)).test(tags, Rules::new()))
    };
    assert_eq!(ids(Tags::matching("Angry")), [1, 3]);
    assert_eq!(ids(Tags::new().none(["Angry".into()])), [2]);
    assert_eq!(
        ids(Tags::matching("Hurt").any(["Angry".into(), "Calm".into()])),
        [3]
    );
    assert_eq!(
        xs(
            &crowd(),
            along_x(&[4.0]).test(Tags::matching("Angry"), Rules::new())
        ),
        [0.0; 0]
    );
}

#[test]
fn volumes_by_kind_or_context_and_by_box_or_shape() {
    let scene = Scene {
        zones: vec![(5, Vec3::ZERO, 1.0), (6, at(9.0, 0.0), 1.0)],
        ..Scene::default()
    };
    let option = |volume: Volume| {
        listed(&[at(0.0, 0.0), at(0.9, 0.9), at(5.0, 0.0), at(9.0, 0.0)]).test(volume, Rules::new())
    };
    assert_eq!(
        xs(&scene, option(Volume::new().kind("Zone"))),
        [0.0, 0.9, 9.0]
    );
    assert_eq!(
        xs(
            &scene,
            option(Volume::new().kind("Zone").precision(Precision::Exact))
        ),
        [0.0, 9.0]
    );
    assert_eq!(xs(&scene, option(Volume::new().kind("Lake"))), [0.0; 0]);
    assert_eq!(
        xs(
            &scene,
            option(Volume::new().kind("Lake").skip_if_none(true))
        )
        .len(),
        4
    );
    let request = me().context("Base", [Item::actor(6, Vec3::ZERO)]);
    let inside = scene.survivors(option(Volume::new().context("Base")), request);
    assert_eq!(
        inside.iter().map(|item| item.index).collect::<Vec<_>>(),
        [3]
    );
}

#[test]
fn random_values_are_even_and_differ_by_key_and_test() {
    let rows = |key| {
        let option = unprojected(Grid::new().half_size(20)).test(Random::new(), Rules::new());
        Scene::default().rows(
            option.test(Random::new(), Rules::new()),
            me().random_key(key),
        )
    };
    let first = rows(1);
    let mut quarters = [0; 4];
    first
        .iter()
        .for_each(|row| quarters[(row.raw[0].unwrap() * 4.0) as usize] += 1);
    assert!(
        quarters.iter().all(|count| (360..480).contains(count)),
        "{quarters:?}"
    );
    assert_ne!(first[0].raw[0], first[0].raw[1]);
    assert_ne!(first[0].raw, rows(2)[0].raw);
    assert_eq!(first, rows(1));
}

#[test]
fn bounds_can_be_the_limits_of_the_filter() {
    let rules = (Rules::between(2, 10).purpose(Purpose::Both))
        .lower_bound(Bound::FilterLimit)
        .upper_bound(Bound::FilterLimit);
    let totals =
        |rules| Scene::default().totals(along_x(&[1.0, 4.0, 6.0]).test(Distance::new(), rules));
    assert_eq!(totals(rules), [0.0, 0.25, 0.5]);
    assert_eq!(
        totals(Rules::score(-1).lower_bound(5).upper_bound(5)),
        [0.0; 3]
    );
}

#[test]
fn a_report_reads_as_a_table() {
    let option = (along_x(&[2.0, 4.0, 8.0]).test(Distance::new(), Rules::new()))
        .test(Pathfinding::new(), Rules::require(true));
    let outcome = query(option).run(
        &Scene::default().world(),
        &Request::new(Vec3::ZERO).explain(),
    );
    let expected = "\
option 1: Listed, items: 3
  item     x     y     z    1:Distance  2:Pathfinding                 score
     0  2.00  0.00  0.00  2.00 (+0.50)          match                 0.500
     1  4.00  0.00  0.00  4.00 (+1.00)          match                 1.000
     2  8.00  0.00  0.00          8.00       no match  failed 2:Pathfinding
";
    assert_eq!(outcome.report.unwrap().to_string(), expected);
}

#[test]
fn by_default_the_ground_and_a_kerb_stop_no_ray_or_shape() {
    let scene = Scene::default()
        .with_box([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])
        .with_box([1.0, 0.0, -9.0], [1.2, 0.3, 9.0])
        .with_box([4.0, 0.0, -9.0], [4.2, 2.0, 9.0]);
    let items = || along_x(&[2.0, 4.1, 6.0]);
    assert_eq!(
        xs(&scene, items().test(Trace::new(), Rules::new())),
        [4.1, 6.0]
    );
    assert_eq!(
        xs(&scene, items().test(Overlap::new(), Rules::new())),
        [4.1]
    );
    let ring = Circle::new().radius(8).count(4).rays(Rays::Geometry);
    assert_points(&scene.points(unprojected(ring))[1..2], &[at(4.0, 0.0)]);
}

#[test]
fn an_arc_lies_ahead_of_its_center_and_a_whole_ring_does_not_turn() {
    let first = |option| {
        let request = Request::new(Item::actor(ME, Vec3::ZERO).facing(Vec3::X));
        [Scene::default().survivors(option, request)[0].position]
    };
    let circle = || Circle::new().radius(3).count(1);
    assert_points(
        &first(unprojected(circle().arc_degrees(90))),
        &[at(3.0, 0.0)],
    );
    assert_points(
        &first(unprojected(Donut::new().arc_degrees(10))),
        &[at(3.0, 0.0)],
    );
    assert_points(&first(unprojected(circle())), &[at(0.0, -3.0)]);
}
