//! Generated links: what is found, how paths cross it, and how it follows changes.

use glam::{Vec3, vec2, vec3};
use skirmish_navmesh::{
    BakeSettings, ChangeError, Filter, Flags, JumpLimits, Level, LinkKind, NavMesh, Path, Shape,
};

use crate::scenes::*;

use LinkKind::{Climb, Drop, Jump, Vault};

pub fn jumping() -> BakeSettings {
    BakeSettings::default().with_jumps(JumpLimits::default())
}

fn baked(level: &Level) -> NavMesh {
    NavMesh::bake(level, &jumping()).unwrap()
}

/// Two floors 20 m wide, with a gap at x = 3.
fn gap(width: f32, rise: f32) -> Level {
    let block =
        |from: f32, to: f32, top| Level::cuboid(vec3(from, -9.0, -7.0), vec3(to, top, 13.0));
    block(-8.0, 3.0, 0.0).and(block(3.0 + width, 16.0, rise))
}

fn wall(height: f32) -> Level {
    gap(0.0, 0.0).and(Level::cuboid(vec3(3.0, 0.0, -7.0), vec3(3.3, height, 13.0)))
}

const NEAR: Vec3 = vec3(-2.0, 0.0, 3.0);
const FAR: Vec3 = vec3(10.0, 0.0, 3.0);

fn path(mesh: &NavMesh, from: Vec3, to: Vec3, filter: &Filter) -> Option<Path> {
    mesh.find_path(from, to, filter).complete()
}

/// The kinds of link on the way to the far floor, and on the way back.
fn ways(mesh: &NavMesh, rise: f32, filter: &Filter) -> [Option<Vec<LinkKind>>; 2] {
    let far = FAR.with_y(rise);
    [(NEAR, far), (far, NEAR)].map(|(from, to)| {
        Some(
            path(mesh, from, to, filter)?
                .links()
                .map(|it| it.kind)
                .collect(),
        )
    })
}

#[track_caller]
fn check(level: Level, rise: f32, expected: [Option<LinkKind>; 2]) {
    let found = ways(&baked(&level), rise, &Filter::new());
    assert_eq!(found, expected.map(|kind| kind.map(|kind| vec![kind])));
}

#[test]
fn there_are_no_links_unless_they_are_asked_for() {
    let mesh = NavMesh::bake(&gap(2.0, 0.0), &BakeSettings::default()).unwrap();
    assert_eq!(mesh.links().count(), 0);
}

#[test]
fn the_limits_are_measured_between_real_edges() {
    check(gap(3.0, 0.0), 0.0, [Some(Jump); 2]);
    check(gap(3.05, 0.0), 0.0, [None; 2]);
    check(gap(0.0, 1.0), 1.0, [Some(Climb), Some(Drop)]);
    check(gap(0.0, 1.05), 1.05, [None, Some(Drop)]);
    check(gap(0.0, -4.0), -4.0, [Some(Drop), None]);
    check(gap(0.0, -4.05), -4.05, [None; 2]);
    check(gap(2.0, -2.0), -2.0, [Some(Jump), None]);
    check(wall(1.0), 0.0, [Some(Vault); 2]);
    check(wall(1.05), 0.0, [None; 2]);
}

#[test]
fn a_long_ledge_is_a_few_links_and_a_path_crosses_where_it_meets_them() {
    for (level, rise) in [
        (gap(2.0, 0.0), 0.0),
        (gap(0.0, -2.0), -2.0),
        (wall(0.9), 0.0),
    ] {
        let mesh = baked(&level);
        let count = mesh.links().count();
        assert!((1..=6).contains(&count), "{count} links");
        for z in [-5.5, -3.0, 1.7, 4.0, 7.7, 11.0] {
            let (from, to) = (NEAR.with_z(z), FAR.with_z(z).with_y(rise));
            let path = path(&mesh, from, to, &Filter::new()).unwrap();
            path.points().for_each(|it| assert_near(it.z, z, 0.05));
        }
        let slant = path(&mesh, NEAR, vec3(10.0, rise, 9.0), &Filter::new()).unwrap();
        assert_near(slant.waypoints()[1].position.z, 5.7, 0.6);
    }
}

#[test]
fn two_sharp_corners_of_the_mesh_are_joined() {
    let turn = |degrees: f32| glam::Quat::from_rotation_y(degrees.to_radians());
    let corner = turn(-59.58) * Vec3::X * 2.126;
    let far = Level::cuboid(Vec3::Y * -6.0, vec3(4.0, 0.167, 4.0));
    let level = Level::cuboid(vec3(-4.0, -6.0, -4.0), Vec3::ZERO)
        .and(far.map_vertices(|it| turn(10.736) * it + corner))
        .map_vertices(|it| turn(95.968) * it + vec3(-17.488, 0.232, -23.926));
    assert!(baked(&level).links().any(|it| it.link.two_way));
}

#[test]
fn nothing_is_jumped_that_is_as_quickly_walked_round() {
    let box_on_floor = Level::cuboid(vec3(3.0, 0.0, 3.0), vec3(3.8, 0.8, 3.8));
    assert_eq!(baked(&gap(0.0, 0.0).and(box_on_floor)).links().count(), 0);
}

#[test]
fn a_ceiling_or_a_rail_in_the_way_leaves_no_link() {
    let low_roof = Level::cuboid(vec3(3.9, 1.85, -7.0), vec3(4.1, 6.0, 13.0));
    check(gap(2.0, 0.0).and(low_roof), 0.0, [None; 2]);
    let bars = (0..41).map(|bar| vec3(4.0, -3.0, -7.0 + 0.5 * bar as f32));
    let bars = bars.map(|foot| Level::cuboid(foot, foot + vec3(0.01, 8.0, 0.01)));
    check(gap(2.0, 0.0).and(bars.collect()), 0.0, [None; 2]);
}

#[test]
fn an_agent_drops_from_a_deck_over_a_parapet() {
    let deck = Level::cuboid(vec3(-8.0, -0.2, -7.0), vec3(3.0, 0.0, 13.0));
    let parapet = Level::cuboid(vec3(2.8, 0.0, -7.0), vec3(3.0, 0.9, 13.0));
    let street = Level::floor(vec2(-8.0, -7.0), vec2(16.0, 13.0), -3.0);
    check(deck.clone().and(street.clone()), -3.0, [Some(Drop), None]);
    check(deck.and(parapet).and(street), -3.0, [Some(Vault), None]);
}

#[test]
fn filters_choose_links_by_kind_size_and_flags() {
    let (ledge, leap) = (baked(&gap(0.0, 0.9)), baked(&gap(2.5, 0.0)));
    let can = |mesh, rise, filter: Filter| ways(mesh, rise, &filter).map(|way| way.is_some());
    let sized = |distance, up| Filter::new().with_jump_limits(JumpLimits::new(distance, up, 4.0));
    assert_eq!(
        can(&ledge, 0.9, Filter::new().without_link_kind(Climb)),
        [false, true]
    );
    assert_eq!(
        can(&ledge, 0.9, Filter::new().excluding(Flags::CLIMB)),
        [false, true]
    );
    assert_eq!(can(&ledge, 0.9, sized(3.0, 0.8)), [false, true]);
    assert_eq!(can(&ledge, 0.9, sized(0.0, 0.9)), [true, true]);
    assert_eq!(can(&leap, 0.0, sized(2.4, 1.0)), [false, false]);
    assert_eq!(can(&leap, 0.0, sized(2.5, 0.0)), [true, true]);
}

#[test]
fn a_cost_of_entering_a_link_sends_a_path_over_the_bridge() {
    let bridge = Level::floor(vec2(3.0, 10.0), vec2(5.0, 13.0), 0.0);
    let mesh = baked(&gap(2.0, 0.0).and(bridge));
    let way = |cost| {
        path(
            &mesh,
            NEAR,
            FAR,
            &Filter::new().with_link_cost(Jump, cost).unwrap(),
        )
    };
    assert_near(way(1.0).unwrap().cost(), 12.0 + 1.8 + 1.0, 0.01);
    assert_eq!(way(10.0).unwrap().links().count(), 0);
    assert!(Filter::new().with_link_cost(Jump, -1.0).is_err());
}

#[test]
fn an_area_is_paid_for_once_on_entering_in_either_kind_of_search() {
    let mut mesh = bake(&yard(10.0));
    let strip = Shape::cuboid(vec3(-1.0, 0.0, -10.0), vec3(1.0, 1.0, 6.0));
    mesh.add_volume(strip, MUD).unwrap();
    mesh.finish_changes();
    let toll = |cost| Filter::new().with_entry_cost(MUD, cost).unwrap();
    assert_near(
        path(&mesh, WEST, EAST, &toll(0.5)).unwrap().cost(),
        12.5,
        0.01,
    );
    let round = path(&mesh, WEST, EAST, &toll(5.0)).unwrap();
    assert!(round.length() > 13.0 && round.cost() == round.length());
    let [outside, inside] = [WEST, vec3(0.0, 0.0, 3.0)].map(|it| locate(&mesh, it).unwrap());
    let mut travels = Vec::new();
    mesh.costs_to(inside, [outside], 99.0, &toll(5.0), &mut travels);
    assert_near(travels[0].unwrap().cost, 11.0, 0.01);
    mesh.costs_from(inside, [outside], 99.0, &toll(5.0), &mut travels);
    assert_near(travels[0].unwrap().cost, 6.0, 0.01);
}

/// It hangs in the gap, and touches no ground.
fn curtain() -> Shape {
    Shape::cuboid(vec3(4.4, -1.0, -8.0), vec3(4.6, 5.0, 14.0))
}

#[test]
fn links_follow_obstacles_and_come_back_with_the_same_ids() {
    let mut mesh = baked(&gap(3.0, 0.0));
    let ids = |mesh: &NavMesh| mesh.links().map(|it| it.id).collect::<Vec<_>>();
    let (before, way) = (
        mesh.clone(),
        path(&mesh, NEAR, FAR, &Filter::new()).unwrap(),
    );
    let obstacle = mesh.add_obstacle(curtain()).unwrap();
    mesh.finish_changes();
    assert_eq!(mesh.links().count(), 0);
    assert!(!mesh.is_intact(&way, 0, &Filter::new()));
    mesh.remove_obstacle(obstacle);
    mesh.finish_changes();
    assert_eq!((ids(&mesh), mesh.digest()), (ids(&before), before.digest()));
    assert_eq!(mesh.remove_link(ids(&before)[0]), None);
}

#[test]
fn a_restored_mesh_has_the_links_of_a_half_finished_change() {
    let mut mesh = baked(&gap(3.0, 0.0));
    let mut copies = [mesh.clone(), baked(&gap(3.0, 0.0))];
    mesh.add_obstacle(curtain()).unwrap();
    while mesh.update(1) > 0 {
        for copy in &mut copies {
            copy.restore_state(&mesh.save_state()).unwrap();
            assert!(copy.links().eq(mesh.links()));
        }
    }
}

#[test]
fn chunks_pieces_and_added_geometry_give_the_links_of_a_whole_bake() {
    let level = gap(2.0, 0.0).map_vertices(|vertex| vertex - Vec3::X * 4.0);
    let whole = baked(&level).digest();
    let chunks = [-25.6, 0.0].map(|x| {
        let settings = jumping().with_bounds(vec3(x, -20.0, -25.6), vec3(x + 25.6, 9.0, 25.6));
        NavMesh::from_bytes(&NavMesh::bake(&level, &settings).unwrap().to_bytes()).unwrap()
    });
    for order in [[0, 1], [1, 0]] {
        let mut world = NavMesh::empty(&jumping()).unwrap();
        let ids = order.map(|chunk| world.load_chunk(&chunks[chunk]).unwrap());
        assert_eq!(world.digest(), whole);
        world.unload_chunk(ids[0]);
        assert_eq!(world.links().count(), 0);
    }
    let refusal = NavMesh::empty(&BakeSettings::default())
        .unwrap()
        .load_chunk(&chunks[0]);
    assert!(matches!(
        refusal,
        Err(ChangeError::OtherSettings {
            setting: "jumps.distance",
            ..
        })
    ));

    let block = |from: f32, to: f32| Level::cuboid(vec3(from, -9.0, -7.0), vec3(to, 0.0, 13.0));
    let (near, far) = (block(-12.0, -1.0), block(1.0, 12.0));
    let mut pieces = NavMesh::empty(&jumping()).unwrap();
    for (key, piece) in [(0, &far), (1, &near)] {
        pieces.set_piece(key, piece).unwrap();
        while pieces.update(1) > 0 {}
    }
    let mut grown = baked(&near);
    grown.add_geometry(&far).unwrap();
    grown.finish_changes();
    assert_eq!([pieces.digest(), grown.digest()], [whole; 2]);
}

#[test]
fn a_file_keeps_the_links_and_they_still_follow_obstacles() {
    let mut mesh = baked(&gap(3.0, 0.0));
    let mut loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert!(loaded.links().eq(mesh.links()));
    assert_eq!(loaded.to_bytes(), mesh.to_bytes());
    for mesh in [&mut mesh, &mut loaded] {
        mesh.add_obstacle(Shape::cylinder(vec3(4.5, -1.0, 3.0), 1.0, 5.0))
            .unwrap();
        mesh.finish_changes();
    }
    assert_eq!(loaded.digest(), mesh.digest());
    assert!(path(&loaded, NEAR, FAR, &Filter::new()).unwrap().length() > 12.2);
}

#[test]
fn a_bad_limit_is_named() {
    let settings = jumping().with_jumps(JumpLimits::new(3.0, f32::NAN, 4.0));
    let error = NavMesh::bake(&gap(2.0, 0.0), &settings).unwrap_err();
    assert!(error.to_string().starts_with("jumps.up is NaN"), "{error}");
}
