use glam::{IVec2, Vec3};

use super::plan::Plan;
use super::{ANY, MUD, assert_near, at, mud_at, path, point};
use crate::{Filter, Flags, NavMesh, NoPath, Reach, Route};

const POND: &str = ".....  .~~~.  .~~~.  .~~~.  .....";

#[test]
fn q3_a_path_over_open_ground_is_straight_whatever_the_tiles() {
    for side in [1, 3, 7, 20] {
        let path = path(&Plan::open(20).tiled(side), (0.3, 0.9), (19.2, 12.4), &ANY).unwrap();
        assert_eq!(
            path.points().collect::<Vec<_>>(),
            [point(0.3, 0.9), point(19.2, 12.4)]
        );
        assert_eq!(path.expansions(), 0);
    }
}

#[test]
fn q3_a_path_round_a_wall_turns_only_at_its_corners() {
    let mut plan = Plan::open(30);
    plan.rows[15][..20].fill(b'#');
    let path = path(&plan.tiled(4), (1.5, 1.5), (3.5, 28.5), &ANY).unwrap();
    let corners = [
        point(1.5, 1.5),
        point(20.0, 15.0),
        point(20.0, 16.0),
        point(3.5, 28.5),
    ];
    assert_eq!(path.points().collect::<Vec<_>>(), corners);
    assert!(path.expansions() > 0);
}

#[test]
fn k4_a_level_5_km_out_routes_as_at_the_origin() {
    let plan = Plan::new("......  .##.#.  .#..#.  .#.##.  ......");
    let far = NavMesh::from_tiles(2.0, 0.4, plan.tiles(2, IVec2::new(2500, -2500)));
    let there = path(&far, (5000.25, -4999.5), (5002.5, -4997.25), &ANY).unwrap();
    let here = path(&plan.tiled(2), (0.25, 0.5), (2.5, 2.75), &ANY).unwrap();
    assert!(
        there
            .points()
            .map(|it| it - point(5000.0, -5000.0))
            .eq(here.points())
    );
}

#[test]
fn portals_say_how_wide_the_way_is() {
    let mesh = Plan::new(".....  ##.##  .....").strips();
    let path = path(&mesh, (0.5, 0.5), (0.5, 2.5), &ANY).unwrap();
    let door = path
        .portals()
        .iter()
        .find(|it| it.left.z == 1.0 && it.right.z == 1.0)
        .unwrap();
    // Walking along +Z with Y up, +X is on the left.
    assert_eq!((door.left.x, door.right.x, door.width()), (3.0, 2.0, 1.0));
}

#[test]
fn q2_a_path_is_absent_with_a_reason() {
    let mesh = Plan::new("..#.~").tiled(2);
    let find = |from, to| mesh.find_path(point(from, 0.5), point(to, 0.5), &ANY);
    assert_eq!(find(-2.0, 0.5), Route::Absent(NoPath::StartOffMesh));
    assert_eq!(find(0.5, 9.0), Route::Absent(NoPath::GoalOffMesh));
    assert_eq!(find(0.5, f32::NAN), Route::Absent(NoPath::GoalOffMesh));
    assert_eq!(find(0.5, 3.5), Route::Absent(NoPath::Unreachable));
    let dry = Filter::new().without_area(MUD);
    let from_mud = mesh.path(at(&mesh, 4.5, 0.5), at(&mesh, 3.5, 0.5), &dry);
    assert_eq!(from_mud, Route::Absent(NoPath::StartExcluded));
    assert_eq!(mesh.island_count(), 2);
}

#[test]
fn q2_a_partial_path_goes_as_near_as_it_can() {
    let mesh = Plan::new("...#.  .###.").tiled(2);
    for (goal, gap) in [(4.5, 1.5), (1e6, 1e6 - 3.0)] {
        let route = mesh.path_towards(
            at(&mesh, 0.5, 1.5),
            point(goal, 0.5),
            Reach::default(),
            &ANY,
        );
        let Route::Partial { path, short_by } = route else {
            panic!("{route:?}")
        };
        assert_eq!((path.end().position.x, short_by), (3.0, gap));
    }
}

#[test]
fn a_path_to_where_it_starts_has_no_length() {
    let path = path(&Plan::open(2).tiled(1), (1.0, 1.0), (1.0, 1.0), &ANY).unwrap();
    assert_eq!((path.waypoints().len(), path.length()), (2, 0.0));
}

#[test]
fn q4_dear_ground_is_avoided_and_straightening_keeps_out_of_it() {
    let mesh = Plan::new(POND).tiled(2);
    let round = path(&mesh, (0.5, 2.2), (4.5, 2.2), &mud_at(10.0)).unwrap();
    let corners = [
        point(0.5, 2.2),
        point(1.0, 1.0),
        point(4.0, 1.0),
        point(4.5, 2.2),
    ];
    assert_eq!(round.points().collect::<Vec<_>>(), corners);
    assert_near(round.cost(), 5.6);

    let through = path(&mesh, (0.5, 2.2), (4.5, 2.2), &mud_at(1.2)).unwrap();
    assert!(
        (through.length() - 4.0).abs() < 0.01 && (through.cost() - 4.6).abs() < 0.01,
        "{through:?}"
    );
}

#[test]
fn q4_a_path_bends_to_cross_dear_ground_more_squarely() {
    let mut plan = Plan::open(12);
    for row in &mut plan.rows[4..8] {
        row.fill(b'~');
    }
    // By Snell's law, the sine of the angle is 0.6 on firm ground and 0.6 / 2 in the mud.
    let in_mud = 4.0 * 0.3 / 0.91_f32.sqrt();
    let least = 2.0 * 3.75 + 2.0 * 4.0 / 0.91_f32.sqrt();
    for mesh in [plan.tiled(4), plan.strips()] {
        let path = path(&mesh, (1.0, 1.0), (5.5 + in_mud, 11.0), &mud_at(2.0)).unwrap();
        assert!(
            (least - 1e-3..least * 1.002).contains(&path.cost()),
            "{least} {path:?}"
        );
    }
}

#[test]
fn q4_cheap_ground_is_worth_a_detour() {
    let mesh = Plan::new("~~~~~~~~~~  ..........  ..........").tiled(4);
    let path = path(&mesh, (0.5, 2.5), (9.5, 2.5), &mud_at(0.1)).unwrap();
    assert!(path.cost() < 4.0 && path.length() > 11.0, "{path:?}");
}

#[test]
fn q4_a_road_is_used_between_two_points_of_the_field_beside_it() {
    let mesh = Plan::new("....................  ~~~~~~~~~~~~~~~~~~~~").strips();
    let path = path(&mesh, (4.0, 1.1), (18.0, 1.1), &mud_at(5.0)).unwrap();
    assert_near(path.cost(), 14.0 + 0.2 * 24.0_f32.sqrt());
}

#[test]
fn q4_flags_include_and_exclude_ground() {
    let mut mesh = Plan::new(".~.").tiled(2);
    let crosses = |mesh: &NavMesh, filter: Filter| {
        let connected = mesh.connected(at(mesh, 0.5, 0.5), at(mesh, 2.5, 0.5), &filter);
        assert_eq!(
            path(mesh, (0.5, 0.5), (2.5, 0.5), &filter).is_some(),
            connected
        );
        connected
    };
    let (before, revision) = (
        path(&mesh, (0.5, 0.5), (2.5, 0.5), &ANY).unwrap(),
        mesh.revision(),
    );
    mesh.set_area_flags(MUD, Flags::SWIM);
    assert!(crosses(&mesh, Filter::new()));
    assert!(crosses(
        &mesh,
        Filter::new().including(Flags::WALK | Flags::SWIM)
    ));
    assert!(!crosses(&mesh, Filter::new().including(Flags::WALK)));
    assert!(!crosses(&mesh, Filter::new().excluding(Flags::SWIM)));
    assert!(!crosses(&mesh, Filter::new().without_area(MUD)));
    assert!(mesh.revision() > revision);
    assert!(!mesh.is_intact(&before, 0, &Filter::new().excluding(Flags::SWIM)));
}

#[test]
fn a_cost_must_be_a_positive_number() {
    for cost in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(Filter::new().with_cost(MUD, cost).unwrap_err().area, MUD);
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_stored_filter_comes_back_and_is_checked() {
    let filter = mud_at(2.0)
        .without_area(crate::Area(7))
        .excluding(Flags::custom(3).unwrap());
    let mut bytes = postcard::to_stdvec(&filter).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok(filter));
    bytes[2..6].copy_from_slice(&(-2.0_f32).to_le_bytes());
    assert!(postcard::from_bytes::<Filter>(&bytes).is_err());
}

#[test]
fn q1_one_flood_measures_many_places() {
    let mesh = Plan::new(".....#.  .###.#.  .....#.").tiled(3);
    let places =
        [(4.5, 0.5), (2.5, 2.5), (6.5, 0.5), (4.5, 2.5)].map(|(x, z)| Some(at(&mesh, x, z)));
    let mut travels = vec![None; 9];
    mesh.costs_from(
        at(&mesh, 0.5, 0.5),
        places.into_iter().chain([None]),
        4.5,
        &ANY,
        &mut travels,
    );
    let lengths: Vec<_> = travels
        .iter()
        .map(|it| it.map(|it| (it.length * 100.0).round()))
        .collect();
    assert_eq!(lengths, [Some(400.0), Some(316.0), None, None, None]);
}

/// A long wall to go round, which the straight-line bound knows nothing of.
fn hairpin() -> Plan {
    let mut plan = Plan::open(40);
    plan.rows[20][..38].fill(b'#');
    plan
}

#[test]
fn q3_landmarks_save_expansions_and_come_back_after_a_change() {
    let mut mesh = Plan::open(40).tiled(8);
    mesh.replace_tiles(hairpin().tiles(8, IVec2::ZERO));
    let round = |mesh: &NavMesh| path(mesh, (0.5, 18.5), (0.5, 22.5), &ANY).unwrap();
    let unguided = round(&mesh);
    let steps = std::iter::repeat_with(|| mesh.refresh_landmarks()).position(|ready| ready);
    assert_eq!(steps, Some(31));
    let guided = round(&mesh);
    assert_eq!(guided.length(), unguided.length());
    assert!(guided.expansions() * 4 < unguided.expansions());
    assert_eq!(guided.expansions(), round(&hairpin().tiled(8)).expansions());
}

#[test]
fn threads_share_a_mesh_and_agree() {
    let lines = |mesh: &NavMesh| -> Vec<Vec<Vec3>> {
        let line = |x| {
            path(mesh, (x as f32, 3.0), (5.0, 30.0), &ANY)
                .unwrap()
                .points()
                .collect()
        };
        (1..30).map(line).collect()
    };
    let (shared, alone) = (hairpin().tiled(8), lines(&hairpin().tiled(8)));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(lines(&shared), alone));
        }
    });
}
