use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::plan::Plan;
use super::{ANY, at, mud_at, point};
use crate::{Filter, Link, Location, NavMesh, Path, Reach, Route};

const SIDE: usize = 9;

#[derive(Clone, Debug)]
struct Scene {
    plan: Plan,
    /// Cells in a tile's side; 0 stands for ready-made strips.
    tile_side: i32,
    places: Vec<Vec2>,
}

impl Scene {
    fn mesh(&self) -> NavMesh {
        if self.tile_side == 0 {
            self.plan.strips()
        } else {
            self.plan.tiled(self.tile_side)
        }
    }

    fn locations(&self, mesh: &NavMesh) -> Vec<Location> {
        self.places
            .iter()
            .map(|place| at(mesh, place.x, place.y))
            .collect()
    }
}

/// Fills cells that touch only at a corner, through which a reference line could slip.
fn without_pinches(mut plan: Plan) -> Plan {
    let pinch = |plan: &Plan| {
        plan.cells().find(|&(x, z, _)| {
            [-1, 1].iter().any(|step| {
                plan.area(x + step, z + 1).is_some()
                    && plan.area(x + step, z).is_none()
                    && plan.area(x, z + 1).is_none()
            })
        })
    };
    while let Some((x, z, _)) = pinch(&plan) {
        plan.rows[z as usize + 1][x as usize] = b'.';
    }
    plan
}

fn scenes(within_cell: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = Scene> {
    let cell = prop_oneof![5 => Just(b'.'), 2 => Just(b'~'), 3 => Just(b'#')];
    let rows = prop::collection::vec(prop::collection::vec(cell, SIDE), SIDE);
    let place = (
        any::<prop::sample::Index>(),
        within_cell.clone(),
        within_cell,
    );
    (rows, 0..5, prop::collection::vec(place, 8)).prop_map(|(rows, tile_side, places)| {
        let plan = without_pinches(Plan { rows });
        let cells: Vec<_> = plan.cells().collect();
        let places = places.iter().map(|(index, across, down)| {
            let (x, z, _) = index.get(&cells);
            Vec2::new(*x as f32 + across, *z as f32 + down)
        });
        Scene {
            places: places.collect(),
            plan,
            tile_side,
        }
    })
}

/// Places on edges and corners are common, since that is where geometry goes wrong.
fn awkward_scenes() -> impl Strategy<Value = Scene> {
    scenes(prop_oneof![Just(0.0), Just(0.5), Just(1.0), 0.0..1.0_f32])
}

fn segments(path: &Path) -> impl Iterator<Item = (Vec2, Vec2)> {
    let walks = path
        .waypoints()
        .windows(2)
        .filter(|pair| pair[0].link.is_none());
    walks.map(|pair| (pair[0].position.xz(), pair[1].position.xz()))
}

fn lies_in_its_polygon(mesh: &NavMesh, place: Location) -> bool {
    mesh.nearest_in(place.polygon, place.position)
        .unwrap()
        .position
        .distance(place.position)
        < 5e-3
}

fn check_shape(mesh: &NavMesh, path: &Path) {
    assert_eq!(path.portals().len() + 1, path.polygons().len());
    for (pair, portal) in path.polygons().windows(2).zip(path.portals()) {
        let mut neighbours = mesh.polygon(pair[0]).unwrap().neighbours();
        assert!(portal.link.is_some() || neighbours.any(|it| it.id() == pair[1]));
    }
    assert!(path.waypoints().is_sorted_by_key(|it| it.polygon_index));
    for waypoint in path.waypoints() {
        let polygon = path.polygons()[waypoint.polygon_index as usize];
        assert!(lies_in_its_polygon(
            mesh,
            Location {
                position: waypoint.position,
                polygon
            }
        ));
    }
}

fn cost(mesh: &NavMesh, from: Location, to: Location, filter: &Filter) -> Option<f32> {
    mesh.travel(from, to, filter).map(|travel| travel.cost)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_stay_on_the_ground_turn_only_at_walls_and_are_near_the_shortest(scene in awkward_scenes()) {
        let mesh = scene.mesh();
        for pair in scene.locations(&mesh).windows(2) {
            let shortest = scene.plan.shortest(pair[0].position.xz(), pair[1].position.xz());
            let path = mesh.path(pair[0], pair[1], &ANY).complete();
            prop_assert_eq!(path.is_some(), shortest.is_some());
            prop_assert_eq!(mesh.connected(pair[0], pair[1], &ANY), shortest.is_some());
            let Some((path, shortest)) = path.zip(shortest) else { continue };
            check_shape(&mesh, &path);
            prop_assert!(segments(&path).all(|(from, to)| scene.plan.is_clear(from, to)), "{path:?}");
            for turn in &path.waypoints()[1..path.waypoints().len() - 1] {
                prop_assert_eq!(scene.plan.walls_at_corner(turn.position.xz()), 1, "{:?}", path);
            }
            // Strips have portals of up to 9 m, whose spots are too far apart to tell near ties.
            let excess = if scene.tile_side == 0 { 1.5 } else { 0.5 };
            prop_assert!((shortest - 0.01..shortest + excess).contains(&path.length()), "{shortest} {path:?}");
        }
    }

    #[test]
    fn costs_agree_with_a_plain_dijkstra(
        scene in scenes(0.05..0.95_f32),
        mud in prop_oneof![Just(1.0), 0.2..8.0_f32],
        kinds in prop::collection::vec((any::<bool>(), prop::option::of(0.0..9.0_f32), prop::bool::weighted(0.8)), 0..4),
    ) {
        let (mut mesh, filter) = (scene.plan.tiled(scene.tile_side + 1), mud_at(mud));
        let places = scene.locations(&mesh);
        let links: Vec<Link> = places[2..].chunks(2).zip(kinds).map(|(ends, (two_way, cost, enabled))| {
            Link { two_way, cost, enabled, ..Link::one_way(ends[0].position, ends[1].position) }
        }).collect();
        for &link in &links {
            mesh.add_link(link).unwrap();
        }
        let (from, to) = (places[0], places[1]);
        let plain = scene.plan.cheapest(from.position.xz(), to.position.xz(), &links, &filter);
        let mut costs = vec![cost(&mesh, from, to, &filter)];
        mesh.prepare();
        costs.push(cost(&mesh, from, to, &filter));
        let mut travels = Vec::new();
        mesh.costs_from(from, [to], f32::INFINITY, &filter, &mut travels);
        costs.push(travels[0].map(|it| it.cost));
        mesh.costs_to(to, [from], f32::INFINITY, &filter, &mut travels);
        costs.push(travels[0].map(|it| it.cost));
        // Straightening only ever saves, and no more than the way round the spots wastes.
        for cost in &costs {
            prop_assert_eq!(cost.is_some(), plain.is_some());
            if let Some((cost, plain)) = cost.zip(plain) {
                prop_assert!(cost <= plain + 1e-3 && cost >= 0.8 * plain - 0.3 * mud.max(1.0), "{costs:?} {plain}");
            }
        }
        if let Some(path) = mesh.path(from, to, &filter).complete() {
            check_shape(&mesh, &path);
            let walked: f32 = segments(&path).map(|(a, b)| scene.plan.cost_of_line(a, b, &filter)).sum();
            let tolls: f32 = path.links().map(|link| {
                let status = mesh.link(link.id).unwrap();
                let [start, end] = status.ends().unwrap();
                status.cost(start.position.distance(end.position))
            }).sum();
            prop_assert!(walked + tolls <= path.cost() + 0.1, "{walked} {tolls} {path:?}");
        }
    }

    #[test]
    fn a_range_only_drops_the_places_that_cost_more(scene in awkward_scenes(), range in 0.0..12.0_f32) {
        let (mesh, filter) = (scene.mesh(), mud_at(2.0));
        let places = scene.locations(&mesh);
        let (mut all, mut near) = (Vec::new(), Vec::new());
        mesh.costs_from(places[0], places.iter().copied(), f32::INFINITY, &filter, &mut all);
        mesh.costs_from(places[0], places.iter().copied(), range, &filter, &mut near);
        for (all, near) in all.into_iter().zip(near) {
            prop_assert_eq!(near, all.filter(|travel| travel.cost <= range));
        }
    }

    #[test]
    fn a_partial_path_ends_at_the_nearest_reachable_point(scene in awkward_scenes()) {
        let mesh = scene.mesh();
        let places = scene.locations(&mesh);
        let reachable = || mesh.polygons().filter(|it| Some(it.island()) == mesh.island(places[0].polygon));
        for goal in &places[1..] {
            let gaps = reachable().map(|it| mesh.nearest_in(it.id(), goal.position).unwrap().position.distance(goal.position));
            let least = gaps.fold(f32::INFINITY, f32::min);
            match mesh.path_towards(places[0], goal.position, Reach::default(), &ANY) {
                Route::Complete(_) => prop_assert!(least < 1e-4),
                Route::Partial { path, short_by } => {
                    prop_assert!(least > 0.5 && (short_by - least).abs() < 1e-4);
                    prop_assert_eq!(path.end().position.distance(goal.position), short_by);
                }
                Route::Absent(reason) => prop_assert!(false, "{reason}"),
            }
        }
    }

    #[test]
    fn a_ray_stops_at_the_first_wall_and_only_there(scene in awkward_scenes()) {
        let mesh = scene.mesh();
        for pair in scene.locations(&mesh).windows(2) {
            let (from, to) = (pair[0].position.xz(), pair[1].position.xz());
            let ray = mesh.ray(pair[0], pair[1].position, &ANY).unwrap();
            prop_assert!(lies_in_its_polygon(&mesh, ray.end));
            prop_assert!(ray.end.position.xz().distance(from.lerp(to, ray.fraction)) < 1e-3);
            prop_assert!(scene.plan.is_clear(from, ray.end.position.xz()));
            prop_assert_eq!(ray.wall.is_none(), scene.plan.is_clear(from, to), "{} {} {:?}", from, to, ray);
        }
    }

    #[test]
    fn sliding_never_leaves_the_ground_or_loses_way(
        scene in awkward_scenes(),
        far_away in any::<bool>(),
        steps in prop::collection::vec((-3..=3, -3..=3), 12),
    ) {
        let shift = if far_away { 1250 } else { 0 };
        let mesh = NavMesh::from_tiles(4.0, 0.4, scene.plan.tiles(4, IVec2::splat(shift)));
        let origin = Vec2::splat(4.0 * shift as f32);
        let mut here = at(&mesh, origin.x + scene.places[0].x, origin.y + scene.places[0].y);
        for (x, z) in steps.into_iter().flat_map(|step| [step; 10]) {
            let target = here.position + point(x as f32, z as f32) * 0.07;
            let next = mesh.slide(here, target, &ANY).unwrap();
            prop_assert!(lies_in_its_polygon(&mesh, next) && scene.plan.holds(next.position.xz() - origin));
            prop_assert!(next.position.distance(target) <= here.position.distance(target) + 5e-3);
            prop_assert!(next.position.distance(here.position) <= here.position.distance(target) + 0.01);
            if scene.plan.is_clear(here.position.xz() - origin, target.xz() - origin) {
                prop_assert!(next.position.distance(target) < 0.01);
            }
            here = next;
        }
    }

    #[test]
    fn nearest_point_and_clearance_agree_with_trying_everything(
        scene in awkward_scenes(),
        (x, z, radius) in (-3.0..12.0_f32, -3.0..12.0_f32, 0.0..4.0_f32),
    ) {
        let (mesh, point) = (scene.mesh(), point(x, z));
        let gap = |place: Location| place.position.distance(point);
        let least = mesh.polygons().map(|it| gap(mesh.nearest_in(it.id(), point).unwrap())).fold(f32::INFINITY, f32::min);
        let found = mesh.nearest(point, Reach::new(radius, 1.0), &ANY);
        prop_assert_eq!(found.is_some(), least <= radius);
        prop_assert!(found.is_none_or(|found| (gap(found) - least).abs() < 1e-5));

        let place = scene.locations(&mesh)[0];
        let to_wall = |a: Vec3, b: Vec3| crate::plane::nearest_on_segment(a, b, place.position.xz()).distance(place.position);
        let nearest_wall = mesh.walls().map(|wall| to_wall(wall.start, wall.end)).fold(radius, f32::min);
        prop_assert!((mesh.clearance(place, radius, &ANY).unwrap() - nearest_wall).abs() < 1e-5);
    }

    #[test]
    fn answers_depend_on_the_tiles_and_not_on_how_they_came(first in awkward_scenes(), last in awkward_scenes()) {
        let mut changed = first.plan.tiled(3);
        for index in 0..9 {
            let coordinates = IVec2::new(index * 2 % 3, 2 - index / 3);
            let tile = last.plan.tiles(3, IVec2::ZERO).into_iter().find(|it| it.coordinates == coordinates);
            changed.replace_tiles([tile.unwrap_or(crate::tile::TileMesh { coordinates, ..Default::default() })]);
        }
        let mut restored = last.plan.tiled(3);
        restored.restore_mesh_state(&changed.mesh_state(), last.plan.tiles(3, IVec2::ZERO)).unwrap();
        let routes = |mesh: &NavMesh| -> Vec<Route> {
            last.locations(mesh).windows(2).map(|pair| mesh.path(pair[0], pair[1], &mud_at(3.0))).collect()
        };
        prop_assert_eq!(routes(&restored), routes(&changed));

        changed.prepare();
        let lines = |mesh: &NavMesh| -> Vec<Option<Vec<Vec3>>> {
            routes(mesh).iter().map(|route| Some(route.path()?.points().collect())).collect()
        };
        prop_assert_eq!(lines(&changed), lines(&last.plan.tiled(3)));
    }
}
