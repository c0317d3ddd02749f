//! Generated scenes whose rooms are joined by jumps, ladders, doors and a lift. They are held to
//! the same rules as the others, and nobody may be in the lift's shaft without being on the lift.

use skirmish::adapters::crowd_navmesh::{
    NavPlatform, NavSurface, PlatformRoute, PlatformWaypoint, Shuttle,
};
use skirmish::crowd::{AgentView, Crowd};
use skirmish::glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use skirmish::motion_warp::look_at_yaw;
use skirmish::navmesh::{Door, DoorId, DoorState, Level, Link, LinkKind, NavMesh, Shape};

use super::building::{Building, Floor, Passage};
use super::random::Random;
use super::run::{self, HEIGHT, REST_SECONDS};
use super::scene::{Person, RADII, SPACING, SPEEDS, Scene};
use super::solvable::Place;

const LIFT_SIZE: f32 = 3.4;
const DOOR_WIDTH: f32 = 2.0;
/// Each agent may add this many seconds at each joint, which is a lift's round trip.
const SECONDS_TO_CROSS: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Joint {
    Jump,
    Ladder { capacity: Option<u16> },
    Door,
    Lift,
}

/// A row of rooms. Each joint is the passage of the same index.
struct Keep {
    scene: Scene,
    joints: Vec<Joint>,
}

impl Keep {
    fn new(seed: u64) -> Self {
        let random = &mut Random::new(!seed);
        let capacity = random.pick(&[None, Some(1)]);
        let mut joints = vec![Joint::Jump, Joint::Ladder { capacity }, Joint::Door];
        joints.swap_remove(random.below(4).min(2));
        joints.push(random.pick(&[Joint::Lift, Joint::Lift, Joint::Door]));
        joints.rotate_left(random.below(3));
        // Only its turn and its shift are kept.
        let mut scene = Scene::new(seed);
        (scene.building, scene.obstacle) = (building(&joints, random), None);
        scene.people = people(&scene.building, random);
        Self { scene, joints }
    }

    /// Each joint, with the middles of the edges that it joins and the level way across.
    fn joints(&self) -> impl Iterator<Item = (Joint, [Vec3; 2], Vec3)> {
        let (scene, building) = (&self.scene, &self.scene.building);
        let across = scene.world(Vec3::X) - scene.world(Vec3::ZERO);
        self.joints
            .iter()
            .zip(&building.passages)
            .map(move |(&joint, passage)| {
                let end = |side: usize| {
                    let ([x, z], room) = (passage.ends[side].to_array(), passage.rooms[side]);
                    scene.world(Vec3::new(x, building.rooms[room].height, z))
                };
                (joint, [end(0), end(1)], across.normalize())
            })
    }
}

fn building(joints: &[Joint], random: &mut Random) -> Building {
    let (mut building, mut start, mut height) = (Building::default(), 0.0, 0.0);
    let floor = |min, max, height| Floor {
        min,
        max,
        height,
        has_walls: false,
    };
    for index in 0..=joints.len() {
        let (end, depth) = (start + random.between(7.0, 10.0), random.between(7.0, 10.0));
        building
            .rooms
            .push(floor(vec2(start, 0.0), vec2(end, depth), height));
        let (gap, rise) = match joints.get(index) {
            None => break,
            Some(Joint::Jump) => (random.between(1.5, 3.5), random.between(-1.0, 1.0)),
            Some(Joint::Ladder { .. }) => (0.1, random.pick(&[-6.0, -3.0, 3.0, 4.5])),
            Some(Joint::Door) => (1.5, 0.0),
            Some(Joint::Lift) => (LIFT_SIZE + 0.1, random.pick(&[-5.0, 0.0, 4.0])),
        };
        let z = random.between(2.0, 5.0);
        let (rooms, ends) = ([index, index + 1], [vec2(end, z), vec2(end + gap, z)]);
        building.passages.push(Passage {
            rooms,
            ends,
            width: DOOR_WIDTH,
        });
        if joints[index] == Joint::Door {
            let side = Vec2::Y * DOOR_WIDTH / 2.0;
            building
                .floors
                .push(floor(ends[0] - side, ends[1] + side, height));
        }
        (start, height) = (end + gap, height + rise);
    }
    building.floors.extend(building.rooms.clone());
    building
}

fn people(building: &Building, random: &mut Random) -> Vec<Person> {
    let (sizes, mut people) = ([random.below(RADII.len()), 1], Vec::<Person>::new());
    for _ in 0..3 + random.below(10) {
        let size = random.pick(&sizes);
        let [start, goal] = [(); 2].map(|()| {
            let room = random.below(building.rooms.len());
            let (floor, rim) = (building.rooms[room], 1.5 * RADII[size]);
            let (min, max) = (floor.min + rim, floor.max - rim);
            let point = vec2(random.between(min.x, max.x), random.between(min.y, max.y));
            Place { point, room }
        });
        let (speed, goal) = (random.pick(&SPEEDS), random.chance(0.85).then_some(goal));
        let person = Person {
            size,
            speed,
            start,
            goal,
        };
        let is_apart = |other: &Person| {
            other.start.point.distance(start.point) > SPACING
                && other.home().point.distance(person.home().point) > SPACING
        };
        if people.iter().all(is_apart) {
            people.push(person);
        }
    }
    people
}

/// The meshes with everything that joins their rooms.
#[derive(Clone)]
struct Fittings {
    meshes: Vec<NavMesh>,
    /// The middle of each, and its id on each mesh.
    doors: Vec<(Vec3, Vec<DoorId>)>,
    /// One or none.
    lifts: Vec<NavPlatform>,
    route: PlatformRoute,
    shuttle: Shuttle,
}

impl Fittings {
    fn new(keep: &Keep) -> Self {
        let (mut meshes, mut doors) = (run::bake(&keep.scene), Vec::new());
        let (mut lifts, mut route) = (Vec::new(), PlatformRoute::default());
        for (joint, [near, far], across) in keep.joints() {
            let link = Link::two_way(near - across * 0.6, far + across * 0.6);
            let yaw_degrees = look_at_yaw(Vec3::ZERO, across).unwrap().to_degrees();
            let middle = near.midpoint(far);
            let mut add = |link| {
                meshes
                    .iter_mut()
                    .for_each(|mesh| _ = mesh.add_link(link).unwrap())
            };
            match joint {
                Joint::Jump => add(link),
                Joint::Ladder { capacity } => {
                    let mut ladder = link.with_kind(LinkKind::Ladder);
                    ladder.capacity = capacity;
                    add(ladder);
                }
                Joint::Door => {
                    let half_extents = Vec3::new(DOOR_WIDTH / 2.0, HEIGHT, 0.05);
                    let shape = Shape::Box {
                        centre: middle,
                        half_extents,
                        yaw_degrees,
                    };
                    let door = Door::new(shape, DoorState::Shut);
                    let ids = meshes
                        .iter_mut()
                        .map(|mesh| mesh.add_door(door.clone()).unwrap());
                    doors.push((middle, ids.collect()));
                }
                Joint::Lift => {
                    // Between level rooms it is a ferry, which docks to one side and then the other.
                    let shift = across.cross(Vec3::Y) * f32::from(near.y == far.y);
                    route =
                        PlatformRoute::new([(near, -shift), (far, shift)].map(|(end, shift)| {
                            let mut stop =
                                PlatformWaypoint::stop_at(middle.with_y(end.y) + shift / 2.0);
                            stop.entrance = Some(end);
                            stop.yaw_degrees(yaw_degrees)
                        }));
                    let half = Vec2::splat(LIFT_SIZE / 2.0);
                    let deck = Level::floor(-half, half, 0.0);
                    lifts.push(NavPlatform::bake(0, &deck, &route.stops(), &meshes).unwrap());
                }
            }
        }
        lifts
            .iter_mut()
            .for_each(|lift| lift.connect(&mut meshes, |_, _| true));
        meshes.iter_mut().for_each(NavMesh::finish_changes);
        Self {
            meshes,
            doors,
            lifts,
            route,
            shuttle: Shuttle::default(),
        }
    }

    /// Moves the lift, and opens each door for as long as anyone is near it.
    fn step(&mut self, crowd: &Crowd, dt: f32) {
        let calls: Vec<_> = crowd
            .agents()
            .filter_map(AgentView::platform_call)
            .collect();
        self.shuttle.step(&self.route, &calls, dt);
        for lift in &mut self.lifts {
            lift.pose = self.shuttle.pose(&self.route);
            lift.open_stop = self.shuttle.open_stop(&self.route);
        }
        for (middle, ids) in &self.doors {
            let is_near = |agent: AgentView<'_>| agent.position().distance(*middle) < 2.0;
            let state = if crowd.agents().any(is_near) {
                DoorState::Open
            } else {
                DoorState::Shut
            };
            for (mesh, &id) in self.meshes.iter_mut().zip(ids) {
                if mesh.door(id).unwrap().state != state {
                    mesh.set_door_state(id, state).unwrap();
                }
            }
        }
    }
}

fn play(keep: &Keep, mut fittings: Fittings, rate: u16) -> Result<(), String> {
    let (scene, dt) = (&keep.scene, f32::from(rate).recip());
    let (mut crowd, mut rested) = (run::build_crowd(scene), 0.0);
    let limit = run::time_limit(scene) + SECONDS_TO_CROSS * (3 + scene.people.len()) as f32;
    let edges: Vec<_> = scene.building.edges().iter().map(|edge| edge.0).collect();
    let is_carried =
        |agent: AgentView<'_>| agent.crossing().is_some() || agent.platform().is_some();
    for now in (0..).map(|tick| tick as f32 * dt) {
        let (before, was_carried): (Vec<_>, Vec<_>) = crowd
            .agents()
            .map(|it| (it.position(), is_carried(it)))
            .unzip();
        fittings.step(&crowd, dt);
        crowd.step(
            &NavSurface::new(&fittings.meshes, &[]).with_platforms(&fittings.lifts),
            dt,
        );
        let carried: Vec<_> = crowd.agents().map(is_carried).collect();
        run::check_step(scene, &edges, &before, &crowd, |index| {
            was_carried[index] || carried[index]
        })
        .map_err(|fault| format!("{fault} at {now:.1} s"))?;
        for agent in crowd.agents() {
            let is_over_void = scene
                .building
                .floor_at(scene.on_plan(agent.position()))
                .is_none();
            let is_held = match (agent.platform(), fittings.lifts.first()) {
                (Some(_), Some(lift)) => {
                    let local = lift.pose.to_local(agent.position());
                    local.xz().abs().max_element() < LIFT_SIZE / 2.0 + 0.15 && local.y.abs() < 0.3
                }
                _ => agent.crossing().is_some(),
            };
            if is_over_void && !is_held {
                return Err(format!(
                    "{} stands on air at {now:.1} s",
                    agent.id().index()
                ));
            }
        }
        match crowd
            .agents()
            .find(|&agent| !run::is_settled(scene, &crowd, agent))
        {
            None if rested >= REST_SECONDS => break,
            None => rested += dt,
            Some(agent) if now > limit => {
                let (index, status) = (agent.id().index(), agent.status());
                let place = scene.on_plan(agent.position());
                return Err(format!(
                    "{index} is {status:?} at {place:.1} and has not settled in {limit:.0} s"
                ));
            }
            Some(_) => rested = 0.0,
        }
    }
    Ok(())
}

fn check(seed: u64) -> Result<(), String> {
    let keep = Keep::new(seed);
    let fittings = Fittings::new(&keep);
    super::RATES.into_iter().try_for_each(|rate| {
        play(&keep, fittings.clone(), rate).map_err(|fault| {
            format!(
                "crossing seed {seed} at {rate} Hz, {:?}: {fault}",
                keep.joints
            )
        })
    })
}

/// The tests play the seeds below this, or as many as `SKIRMISH_CROSSINGS` says.
const SAMPLE: u64 = 16;

#[test]
fn everyone_gets_over_links_through_doors_and_up_lifts() {
    let count = std::env::var("SKIRMISH_CROSSINGS").map_or(SAMPLE, |it| it.parse().unwrap());
    let faults: Vec<_> = (0..count).filter_map(|seed| check(seed).err()).collect();
    faults.iter().for_each(|fault| println!("{fault}"));
    println!("crossings passed: {}", count - faults.len() as u64);
    assert_eq!(faults.len(), 0, "of {count}");
}
