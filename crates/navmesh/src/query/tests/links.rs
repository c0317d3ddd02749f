use glam::{IVec2, Vec3};

use super::plan::{Plan, add_rectangle};
use super::{ANY, assert_near, at, path, point};
use crate::tile::TileMesh;
use crate::{Area, Filter, Flags, Link, LinkError, LinkKind, NavMesh, Reach};

const GAP: &str = "...######...";
const NEAR: (f32, f32) = (0.5, 0.5);
const FAR: (f32, f32) = (11.5, 0.5);

fn jump() -> Link {
    Link::one_way(point(2.5, 0.5), point(9.5, 0.5))
}

#[test]
fn d4_a_one_way_link_joins_distant_islands_one_way() {
    let mut mesh = Plan::new(GAP).tiled(1);
    let id = mesh
        .add_link(jump().with_kind(LinkKind::Drop).with_cost(20.0))
        .unwrap();
    let over = path(&mesh, NEAR, FAR, &ANY).unwrap();
    let links: Vec<_> = over
        .waypoints()
        .iter()
        .map(|it| it.link.map(|it| (it.id, it.kind)))
        .collect();
    assert_eq!(links, [None, Some((id, LinkKind::Drop)), None, None]);
    assert_eq!((over.length(), over.cost()), (11.0, 24.0));
    assert_eq!(path(&mesh, FAR, NEAR, &ANY), None);

    let (near, far, mut travels) = (at(&mesh, 0.5, 0.5), at(&mesh, 11.5, 0.5), Vec::new());
    mesh.costs_to(far, [near], 30.0, &ANY, &mut travels);
    assert_eq!(travels[0].unwrap().cost, 24.0);
    mesh.costs_from(far, [near], 30.0, &ANY, &mut travels);
    assert_eq!(travels, [None]);
}

#[test]
fn d4_switching_a_link_off_cuts_its_paths_and_keeps_the_landmarks() {
    let mut mesh = Plan::new(GAP).tiled(4);
    let id = mesh
        .add_link(Link {
            two_way: true,
            ..jump()
        })
        .unwrap();
    mesh.prepare();
    let (back, revision) = (path(&mesh, FAR, NEAR, &ANY).unwrap(), mesh.revision());
    assert_eq!(mesh.set_link_enabled(id, false), Some(true));
    assert!(mesh.revision() > revision && mesh.landmarks_ready());
    assert!(!mesh.is_intact(&back, 0, &ANY));
    assert!(mesh.is_intact(&back, back.polygons().len() - 1, &ANY));
    assert_eq!(path(&mesh, FAR, NEAR, &ANY), None);
    mesh.set_link_enabled(id, true);
    assert_eq!(path(&mesh, FAR, NEAR, &ANY), Some(back));
}

#[test]
fn d4_of_stacked_links_the_cheapest_that_the_filter_passes_is_taken() {
    let mut mesh = Plan::new(GAP).tiled(4);
    let dear = mesh.add_link(jump().with_cost(30.0)).unwrap();
    let cheap = mesh
        .add_link(jump().with_cost(10.0).with_flags(Flags::CLIMB))
        .unwrap();
    let taken = |filter| {
        path(&mesh, NEAR, FAR, &filter)
            .unwrap()
            .links()
            .next()
            .unwrap()
            .id
    };
    assert_eq!(taken(Filter::new()), cheap);
    assert_eq!(taken(Filter::new().excluding(Flags::CLIMB)), dear);
}

#[test]
fn d4_ladders_above_one_another_lead_floor_by_floor() {
    let mut tile = TileMesh::default();
    for height in [0.0, 3.0, 6.0] {
        add_rectangle(&mut tile, [0.0, 4.0], [0.0, 4.0], height, Area(0));
    }
    let mut mesh = NavMesh::from_tiles(4.0, 0.4, [tile]);
    let rung = |height| Vec3::new(1.0, height, 1.0);
    let ids = [0.0, 3.0].map(|foot| {
        mesh.add_link(Link::two_way(rung(foot), rung(foot + 3.0)))
            .unwrap()
    });
    let up = mesh
        .find_path(point(3.0, 1.0), Vec3::new(3.0, 6.0, 1.0), &ANY)
        .complete()
        .unwrap();
    assert!(up.links().map(|link| link.id).eq(ids));
    assert_near(up.length(), 10.0);
}

#[test]
fn d4_a_teleporter_behind_the_start_beats_a_straight_walk() {
    let mut mesh = Plan::open(30).tiled(8);
    mesh.add_link(Link::one_way(point(1.0, 1.0), point(29.0, 1.0)).with_cost(0.0))
        .unwrap();
    assert_near(
        path(&mesh, (4.0, 1.0), (26.0, 1.0), &ANY).unwrap().cost(),
        6.0,
    );
    mesh.prepare();
    assert_near(
        path(&mesh, (4.0, 1.0), (26.0, 1.0), &ANY).unwrap().cost(),
        6.0,
    );
}

#[test]
fn d4_a_link_reports_a_lost_end_and_finds_it_again() {
    let plan = Plan::new(GAP);
    let mut mesh = plan.tiled(4);
    let id = mesh.add_link(jump()).unwrap();
    mesh.replace_tiles([TileMesh {
        coordinates: IVec2::new(2, 0),
        ..TileMesh::default()
    }]);
    let status = mesh.link(id).unwrap();
    assert!(status.start.is_some() && status.end.is_none() && !status.is_attached());
    mesh.replace_tiles(plan.tiles(4, IVec2::ZERO));
    assert_eq!(path(&mesh, NEAR, FAR, &ANY).unwrap().links().count(), 1);
}

#[test]
fn a_removed_link_stays_stale_when_its_slot_is_used_again() {
    let mut mesh = Plan::new(GAP).tiled(4);
    let old = mesh.add_link(jump()).unwrap();
    assert_eq!(mesh.remove_link(old), Some(jump()));
    assert_eq!(path(&mesh, NEAR, FAR, &ANY), None);
    let new = mesh.add_link(jump()).unwrap();
    assert_eq!(
        (mesh.remove_link(old), mesh.set_link_enabled(old, false)),
        (None, None)
    );
    assert!(mesh.is_link_passable(new, &ANY));
}

#[test]
fn a_link_with_bad_numbers_is_refused() {
    let mut mesh = Plan::new(GAP).tiled(4);
    let mut error = |link| mesh.add_link(link).unwrap_err();
    assert!(matches!(
        error(Link::one_way(Vec3::NAN, Vec3::ZERO)),
        LinkError::NonFiniteEnd { .. }
    ));
    assert_eq!(
        error(jump().with_cost(-1.0)),
        LinkError::BadCost { cost: -1.0 }
    );
    assert_eq!(
        error(jump().with_reach(Reach::new(99.0, 1.0))),
        LinkError::BadReach { reach: 99.0 }
    );
    assert_eq!(mesh.links().count(), 0);
}

#[test]
fn a_link_far_outside_any_level_is_merely_unattached() {
    let mut mesh = Plan::new(GAP).tiled(4);
    for far in [1e9, 1e30, f32::MAX] {
        let id = mesh
            .add_link(Link::two_way(point(far, -far), point(-far, 0.0)))
            .unwrap();
        assert!(!mesh.link(id).unwrap().is_attached());
    }
}
