//! Whether a body fits follows the level's true shape, however that lies on the grid.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_navmesh::{BakeSettings, Filter, Level, NavMesh, Shape};

use crate::scenes::*;

/// How far the rooms at the ends of a passage reach, in the body's radii.
const ROOM: f32 = 9.0;

/// A turn about the vertical, then a move.
#[derive(Clone, Copy, Debug)]
struct Placement {
    degrees: f32,
    offset: Vec3,
}

impl Placement {
    fn apply(self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(self.degrees.to_radians()) * point + self.offset
    }

    fn undo(self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.degrees.to_radians()) * (point - self.offset)
    }

    fn bake(self, level: Level, radius: f32) -> NavMesh {
        let level = level.map_vertices(|vertex| self.apply(vertex));
        NavMesh::bake(&level, &BakeSettings::for_agent(radius, 1.8)).unwrap()
    }
}

/// Tile borders pass through the origin, so most of these lay a passage across or along one.
fn placement() -> impl Strategy<Value = Placement> {
    let eighth = || (0..8_u8).prop_map(|eighths| f32::from(eighths) * 45.0);
    let nearly = (eighth(), -4.0..4.0_f32).prop_map(|(turn, off)| turn + off);
    let degrees = prop_oneof![4 => 0.0..360.0_f32, 1 => eighth(), 1 => nearly];
    let shift = || prop_oneof![-0.3..0.3_f32, -6.0..6.0_f32];
    (degrees, shift(), -1.0..1.0_f32, shift()).prop_map(|(degrees, x, y, z)| Placement {
        degrees,
        offset: vec3(x, y, z),
    })
}

/// What the sides of a passage are made of.
#[derive(Clone, Copy, Debug)]
enum Sides {
    /// Single-sided walls with no thickness.
    Sheets,
    /// Closed blocks of this height.
    Blocks(f32),
    /// Nothing: it is a plank.
    Drops,
}

/// A way along X between two rooms, as its two edges seen from above.
#[derive(Clone, Debug)]
struct Passage {
    edges: [Vec<Vec2>; 2],
    sides: Sides,
    radius: f32,
}

fn distance_to(edge: &[Vec2], point: Vec2) -> f32 {
    let to_segment = |ends: &[Vec2]| {
        let span = ends[1] - ends[0];
        let along = (point - ends[0]).dot(span) / span.length_squared();
        point.distance(ends[0] + span * along.clamp(0.0, 1.0))
    };
    edge.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

impl Passage {
    /// `stretches` are lengths, with the slope of one edge and how far the other strays from it.
    fn new(stretches: &[(f32, f32, f32)], sides: Sides, radius: f32, width: f32) -> Self {
        let length: f32 = stretches.iter().map(|stretch| stretch.0).sum();
        let mut at = vec2(-length / 2.0, 0.0);
        let mut edges = [vec![at], vec![at]];
        for &(length, slope, stray) in stretches {
            at += vec2(1.0, slope) * length;
            edges[0].push(at);
            edges[1].push(at + Vec2::Y * stray * length.min(1.0));
        }
        let parted = |by: f32| {
            let edge = |index: usize, side: f32| {
                let points = edges[index].iter();
                points
                    .map(|&it| (it + Vec2::Y * side * by) * radius)
                    .collect()
            };
            Self {
                edges: [edge(0, -1.0), edge(1, 1.0)],
                sides,
                radius,
            }
        };
        let (mut low, mut high) = (0.5, 6.0);
        for _ in 0..24 {
            let middle = f32::midpoint(low, high);
            if parted(middle).width() < width * 2.0 * radius {
                low = middle;
            } else {
                high = middle;
            }
        }
        parted(high)
    }

    /// The widest body that gets through: the least distance between the two edges.
    fn width(&self) -> f32 {
        let [near, far] = &self.edges;
        let from_near = near.iter().map(|&point| distance_to(far, point));
        let from_far = far.iter().map(|&point| distance_to(near, point));
        from_near.chain(from_far).fold(f32::MAX, f32::min)
    }

    fn clearance(&self, point: Vec3) -> f32 {
        let [near, far] = &self.edges;
        distance_to(near, point.xz()).min(distance_to(far, point.xz()))
    }

    /// The middles of the two rooms.
    fn ends(&self) -> [Vec3; 2] {
        let reach = self.edges[0].last().unwrap().x + ROOM * self.radius / 2.0;
        [-reach, reach].map(|x| Vec3::X * x)
    }

    fn level(&self) -> Level {
        let [near, far] = &self.edges;
        let (end, room) = (near.last().unwrap().x, ROOM * self.radius);
        let wide = near
            .iter()
            .chain(far)
            .map(|it| it.y.abs())
            .fold(0.0, f32::max)
            + room / 2.0;
        let floor = |from: f32, to: f32| Level::floor(vec2(from, -wide), vec2(to, wide), 0.0);
        // Fits a unit square's or cube's corners between two lines.
        let between = |unit: Level, low: &[Vec2], high: &[Vec2]| {
            unit.map_vertices(|vertex| {
                let corner = [low, high][vertex.z as usize][vertex.x as usize];
                vec3(corner.x, vertex.y, corner.y)
            })
        };
        let outside = |ends: &[Vec2], side: f32| [0, 1].map(|it| ends[it].with_y(side * wide));
        let stretches = near.windows(2).zip(far.windows(2));
        match self.sides {
            Sides::Drops => stretches
                .map(|(near, far)| between(Level::floor(Vec2::ZERO, Vec2::ONE, 0.0), near, far))
                .chain([floor(-end - room, -end), floor(end, end + room)])
                .collect(),
            Sides::Blocks(height) => {
                let block = || Level::cuboid(Vec3::ZERO, vec3(1.0, height, 1.0));
                let blocks = stretches.map(|(near, far)| {
                    let first = between(block(), &outside(near, -1.0), near);
                    first.and(between(block(), far, &outside(far, 1.0)))
                });
                blocks.chain([floor(-end - room, end + room)]).collect()
            }
            Sides::Sheets => {
                let walls = [(near, -1.0), (far, 1.0)].map(|(edge, side)| {
                    let line = [&[edge[0].with_y(side * wide)], edge.as_slice()].concat();
                    let sheet = || Level::floor(Vec2::ZERO, Vec2::ONE, 0.0);
                    let upright = || sheet().map_vertices(|it| vec3(it.x, it.z * 3.0, 0.0));
                    let sheets = line.windows(2);
                    sheets.map(|ends| between(upright(), ends, ends)).collect()
                });
                walls
                    .into_iter()
                    .chain([floor(-end - room, end + room)])
                    .collect()
            }
        }
    }
}

fn radius() -> impl Strategy<Value = f32> {
    prop_oneof![3 => Just(0.4), 1 => 0.2..1.0_f32]
}

/// A door, a straight corridor or a crooked one, whose width is given in the body's own.
fn passage(width: impl Strategy<Value = f32>) -> impl Strategy<Value = Passage> {
    let straight = |length| (length, Just(0.0), Just(0.0)).prop_map(|it| vec![it]);
    let crooked = vec((1.0..5.0_f32, -1.0..1.0_f32, -0.4..0.4_f32), 1..4);
    let stretches = prop_oneof![straight(0.02..1.0_f32), straight(1.0..20.0_f32), crooked];
    let sides = prop_oneof![
        Just(Sides::Sheets),
        Just(Sides::Blocks(1.0)),
        Just(Sides::Blocks(3.0)),
        Just(Sides::Drops),
    ];
    (stretches, sides, radius(), width)
        // The bake bridges a gap in the floor that is less than two cells wide, at any angle.
        .prop_filter("a crack", |(stretches, sides, ..)| {
            !matches!(sides, Sides::Drops) || stretches.iter().map(|it| it.0).sum::<f32>() > 1.5
        })
        .prop_map(|(stretches, sides, radius, width)| {
            Passage::new(&stretches, sides, radius, width)
        })
}

/// Twelve steps up along X, with a landing at each end.
#[derive(Clone, Copy, Debug)]
struct Stairs {
    rise: f32,
    tread: f32,
    width: f32,
    /// Straight up from the noses of the steps to a sloping ceiling.
    headroom: f32,
    has_walls: bool,
}

impl Stairs {
    fn top(self) -> Vec3 {
        vec3(self.tread, self.rise, 0.0) * 12.0
    }

    fn level(self) -> Level {
        let (top, side) = (self.top(), self.width / 2.0);
        let steps = (0..12_u8).map(f32::from).map(|step| {
            let nose = vec3(step * self.tread, (step + 1.0) * self.rise, side);
            Level::cuboid(nose, vec3(nose.x + self.tread, -0.5, -side))
        });
        let ceiling = inside_out(&ramp(
            vec3(-self.tread, self.headroom, -side - 0.2),
            vec3(top.x, top.y + self.rise + self.headroom, side + 0.2),
        ));
        let wall =
            |z: f32| Level::cuboid(vec3(0.0, 0.0, z * side), vec3(top.x, 6.0, z * (side + 0.2)));
        let walls = [-1.0, 1.0].map(wall).into_iter().filter(|_| self.has_walls);
        let landings = [(-3.0, 0.0), (top.x, top.y)]
            .map(|(x, y)| Level::floor(vec2(x, -2.0), vec2(x + 3.0, 2.0), y));
        steps
            .chain(walls)
            .chain(landings)
            .chain([ceiling])
            .collect()
    }

    fn connect(self, placement: Placement) -> bool {
        let mesh = placement.bake(self.level(), 0.4);
        let [from, to] = [Vec3::X * -1.8, self.top() + Vec3::X * 1.8].map(|it| placement.apply(it));
        walk(&mesh, from, to).is_some()
    }
}

fn stairs(
    width: impl Strategy<Value = f32>,
    headroom: impl Strategy<Value = f32>,
) -> impl Strategy<Value = Stairs> {
    let shape = (0.12..0.2_f32, 0.22..0.4_f32, width, headroom, any::<bool>());
    shape.prop_map(|(rise, tread, width, headroom, has_walls)| Stairs {
        rise,
        tread,
        width,
        headroom,
        has_walls,
    })
}

/// Set `PROPTEST_CASES` for a longer run.
fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_passage_an_eighth_wider_than_the_body_connects(
        passage in passage(prop_oneof![2 => Just(1.125), 1 => 1.125..1.9_f32]),
        placement in placement(),
    ) {
        let mesh = placement.bake(passage.level(), passage.radius);
        let [from, to] = passage.ends().map(|end| placement.apply(end));
        let path = mesh.find_path(from, to, &Filter::new()).complete();
        prop_assert!(path.is_some());
        let cell = mesh.bake_settings().unwrap().cell_size.unwrap();
        // The tip of a sharp notch in a floor is bridged, as a crack is.
        let allowed = if matches!(passage.sides, Sides::Drops) { 0.75 * passage.radius } else { cell };
        for leg in path.unwrap().points().collect::<Vec<_>>().windows(2) {
            for point in (0..=32).map(|step| leg[0].lerp(leg[1], step as f32 / 32.0)) {
                let clearance = passage.clearance(placement.undo(point));
                prop_assert!(clearance >= passage.radius - allowed, "{clearance} at {point}");
            }
        }
    }

    #[test]
    fn a_passage_a_tenth_narrower_than_the_body_does_not(
        passage in passage(prop_oneof![3 => Just(0.9), 1 => 0.7..0.9_f32]),
        placement in placement(),
    ) {
        let mesh = placement.bake(passage.level(), passage.radius);
        let [from, to] = passage.ends().map(|end| placement.apply(end));
        prop_assert_eq!(walk(&mesh, from, to), None);
    }

    #[test]
    fn stairs_connect_with_an_eighth_of_the_width_and_20_cm_of_headroom_to_spare(
        stairs in stairs(prop_oneof![Just(0.9), 0.9..2.0_f32], prop_oneof![Just(2.0), 2.0..2.5_f32]),
        placement in placement(),
    ) {
        prop_assert!(stairs.connect(placement));
    }

    #[test]
    fn stairs_that_are_too_narrow_or_too_low_do_not(
        stairs in prop_oneof![stairs(Just(0.72), Just(3.0)), stairs(0.9..2.0_f32, Just(1.78))],
        placement in placement(),
    ) {
        prop_assert!(!stairs.connect(placement));
    }
}

/// A 0.9 m corridor of 6 m at 30°, and the points at its ends.
pub fn turned_corridor() -> (NavMesh, [Vec3; 2]) {
    let passage = Passage::new(&[(15.0, 0.0, 0.0)], Sides::Blocks(1.0), 0.4, 1.125);
    let mesh = TURNED.bake(passage.level(), 0.4);
    (mesh, passage.ends().map(|end| TURNED.apply(end)))
}

const TURNED: Placement = Placement {
    degrees: 30.0,
    offset: vec3(6.0, 0.0, 6.0),
};

#[test]
fn a_turned_corridor_keeps_its_true_width_and_is_walked_straight() {
    let (mesh, [from, to]) = turned_corridor();
    assert_near(walk(&mesh, from, to).unwrap(), from.distance(to), 0.001);
    for step in -25..=25 {
        let at = |side: f32| stands(&mesh, TURNED.apply(vec3(step as f32 * 0.1, 0.0, side)));
        assert_eq!([-0.17, 0.0, 0.17].map(at), [false, true, false], "{step}");
    }
}

#[test]
fn a_narrow_place_stays_open_in_a_rebuilt_tile_and_an_obstacle_shuts_it() {
    let (baked, [from, to]) = turned_corridor();
    let mut mesh = NavMesh::from_bytes(&baked.to_bytes()).unwrap();
    let post = |at: Vec3| Shape::cylinder(TURNED.apply(at), 0.05, 1.0);
    let id = mesh.add_obstacle(post(vec3(-5.0, 0.0, 1.5))).unwrap();
    mesh.finish_changes();
    assert_near(walk(&mesh, from, to).unwrap(), from.distance(to), 0.001);
    mesh.move_obstacle(id, post(Vec3::ZERO)).unwrap();
    mesh.finish_changes();
    assert_eq!(walk(&mesh, from, to), None);
    mesh.remove_obstacle(id);
    mesh.finish_changes();
    assert_eq!(mesh.digest(), baked.digest());
}

#[test]
fn the_low_edge_of_a_sloping_ceiling_bars_a_level_floor() {
    let passes = |edge: f32| {
        let ceiling = inside_out(&ramp(vec3(0.01, edge, -10.0), vec3(3.0, edge + 2.5, 10.0)));
        walk(&bake(&yard(10.0).and(ceiling)), WEST, EAST).is_some()
    };
    assert_eq!([1.78, 1.82].map(passes), [false, true]);
}
