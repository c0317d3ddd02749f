//! Plays a scene, and holds it to the rules.

use skirmish::adapters::crowd_navmesh::NavSurface;
use skirmish::crowd::{AgentSettings, AgentView, Crowd, Status};
use skirmish::glam::{Vec2, Vec3, Vec3Swizzles};
use skirmish::navmesh::{BakeSettings, NavMesh, Shape};

use super::scene::{Person, RADII, Scene};

pub const HEIGHT: f32 = 1.8;
/// Everyone is at rest within this many times the longest walk at the lowest speed, which anyone
/// may be held to in single file, and `SPARE_SECONDS` more for each agent.
const TIME_FACTOR: f32 = 3.0;
const SPARE_SECONDS: f32 = 4.0;
/// As a fraction of the two radii.
const MAX_OVERLAP: f32 = 0.05;
/// How far from its place an agent may come to rest, in metres.
const MAX_MISS: f32 = 1.0;
const REST_SPEED: f32 = 0.05;
pub const REST_SECONDS: f32 = 2.0;

/// A mesh for each of the radii.
pub fn bake(scene: &Scene) -> Vec<NavMesh> {
    let level = scene
        .building
        .level()
        .map_vertices(|vertex| scene.world(vertex));
    let bake = |size| NavMesh::bake(&level, &BakeSettings::for_agent(RADII[size], HEIGHT)).unwrap();
    let usual = bake(1);
    let is_used = |size| size != 1 && scene.people.iter().any(|person| person.size == size);
    let mesh = |size| {
        if is_used(size) {
            bake(size)
        } else {
            usual.clone()
        }
    };
    (0..RADII.len()).map(mesh).collect()
}

/// Whether the meshes join exactly the places that the floor plan does.
pub fn check_meshes(scene: &Scene, meshes: &[NavMesh]) -> Result<(), String> {
    for (index, person) in scene.people.iter().enumerate() {
        let [start, home] = [person.start, person.home()].map(|place| scene.on_floor(place.point));
        let path = meshes[person.size]
            .find_path(start, home, &Default::default())
            .complete();
        let is_near = |a: Vec3, b: Vec3| a.xz().distance(b.xz()) < RADII[person.size];
        let is_joined = path.is_some_and(|path| {
            is_near(path.waypoints()[0].position, start) && is_near(path.end().position, home)
        });
        if is_joined != scene.distance(person).is_some() {
            return Err(format!(
                "the mesh and the plan disagree on whether {index} can arrive"
            ));
        }
    }
    Ok(())
}

pub fn build_crowd(scene: &Scene) -> Crowd {
    let mut crowd = Crowd::default();
    for person in &scene.people {
        let mut settings = AgentSettings::new(RADII[person.size], HEIGHT, person.speed);
        settings.layer.mesh = person.size as u16;
        let id = crowd
            .add(scene.on_floor(person.start.point), settings)
            .unwrap();
        if let Some(goal) = person.goal {
            crowd.move_to(id, scene.on_floor(goal.point)).unwrap();
        }
    }
    crowd
}

pub fn time_limit(scene: &Scene) -> f32 {
    let people = || scene.people.iter();
    let straight = |person: &Person| person.start.point.distance(person.home().point);
    let walk = |person| scene.distance(person).unwrap_or_else(|| straight(person));
    let slowest = people().map(|person| person.speed).fold(f32::MAX, f32::min);
    scene.obstacle.map_or(0.0, |obstacle| obstacle.to_second)
        + TIME_FACTOR * people().map(walk).fold(0.0, f32::max) / slowest
        + SPARE_SECONDS * scene.people.len() as f32
}

/// `watch` sees the crowd after each step.
pub fn play(
    scene: &Scene,
    mut crowd: Crowd,
    mut meshes: Vec<NavMesh>,
    rate: u16,
    mut watch: impl FnMut(&Crowd),
) -> Result<(), String> {
    let (dt, limit) = (f32::from(rate).recip(), time_limit(scene));
    let (mut obstacles, mut rested) = (Vec::new(), 0.0);
    let edges: Vec<_> = scene.building.edges().iter().map(|edge| edge.0).collect();
    for tick in 0.. {
        let now = tick as f32 * dt;
        let standing = scene
            .obstacle
            .filter(|it| (it.from_second..it.to_second).contains(&now));
        if standing.is_some() == obstacles.is_empty() {
            for (mesh, id) in meshes.iter_mut().zip(obstacles.drain(..)) {
                mesh.remove_obstacle(id).unwrap();
            }
            for mesh in &mut meshes {
                obstacles.extend(standing.map(|it| {
                    let shape = Shape::cylinder(scene.on_floor(it.center), it.radius, HEIGHT);
                    mesh.add_obstacle(shape).unwrap()
                }));
                mesh.finish_changes();
            }
        }
        let before: Vec<_> = crowd.agents().map(|agent| agent.position()).collect();
        crowd.step(&NavSurface::new(&meshes, &[]), dt);
        watch(&crowd);
        check_step(scene, &edges, &before, &crowd, |_| false)
            .map_err(|fault| format!("{fault} at {now:.1} s"))?;
        let mut unsettled = crowd
            .agents()
            .filter(|&agent| !is_settled(scene, &crowd, agent));
        match unsettled.next() {
            None if scene.obstacle.is_some_and(|it| now < it.to_second) => {}
            None if rested >= REST_SECONDS => break,
            None => rested += dt,
            Some(agent) if now > limit => {
                let (index, status) = (agent.id().index(), agent.status());
                return Err(format!(
                    "{index} is {status:?} and has not settled in {limit:.0} s"
                ));
            }
            Some(_) => rested = 0.0,
        }
    }
    Ok(())
}

/// At rest in its place or, if that cannot be reached, at rest and not claiming to be there.
pub fn is_settled(scene: &Scene, crowd: &Crowd, agent: AgentView<'_>) -> bool {
    let person = &scene.people[agent.id().index()];
    let is_home = scene
        .on_plan(agent.position())
        .distance(person.home().point)
        <= MAX_MISS;
    let was_evicted = scene.obstacle.is_some_and(|it| {
        it.center.distance(person.start.point)
            < it.radius + agent.settings().radius + MAX_MISS / 2.0
    });
    // One who cannot reach a goal stops as near to it as it can, which may be another's place.
    let is_taken = || {
        crowd.agents().any(|other| {
            let radii = other.settings().radius + agent.settings().radius;
            other.status() == Status::PartialRouteEnded
                && scene
                    .on_plan(other.position())
                    .distance(person.home().point)
                    < radii + MAX_MISS / 2.0
        })
    };
    agent.velocity().length() < REST_SPEED
        && match (person.goal, scene.distance(person)) {
            (None, _) if was_evicted => agent.status() == Status::Idle,
            (_, Some(_)) if is_taken() => matches!(
                agent.status(),
                Status::Idle | Status::Arrived | Status::Gathered
            ),
            (None, _) => is_home && agent.status() == Status::Idle,
            (Some(_), Some(_)) => is_home && agent.status() == Status::Arrived,
            (Some(_), None) => agent.status() == Status::PartialRouteEnded,
        }
}

/// Those who are `carried` over a link or on a platform may cross edges, at any speed.
pub fn check_step(
    scene: &Scene,
    edges: &[[Vec2; 2]],
    before: &[Vec3],
    crowd: &Crowd,
    is_carried: impl Fn(usize) -> bool,
) -> Result<(), String> {
    for ((index, agent), &before) in crowd.agents().enumerate().zip(before) {
        let (position, settings) = (agent.position(), agent.settings());
        if position == before {
            continue;
        }
        let way = [before, position].map(|point| scene.on_plan(point));
        if !is_carried(index)
            && edges
                .iter()
                .any(|&edge| straddles(edge, way) && straddles(way, edge))
        {
            return Err(format!("{index} crosses a wall"));
        }
        if !is_carried(index) && agent.velocity().xz().length() > 1.25 * settings.max_speed {
            return Err(format!("{index} is pushed past its top speed"));
        }
        for other in crowd.agents().filter(|other| other.id() != agent.id()) {
            let radii = settings.radius + other.settings().radius;
            // Capsules on different steps of a stair meet at their rounded ends.
            let [own, theirs] = [agent, other].map(|body| body.capsule().segment);
            let rise = (own.a.y - theirs.b.y).max(theirs.a.y - own.b.y).max(0.0);
            let apart = (position - other.position()).with_y(rise).length();
            if apart < radii * (1.0 - MAX_OVERLAP) {
                return Err(format!("{index} overlaps {}", other.id().index()));
            }
        }
    }
    Ok(())
}

/// Whether two points are on opposite sides of a line.
fn straddles([start, end]: [Vec2; 2], points: [Vec2; 2]) -> bool {
    let [first, second] = points.map(|point| (end - start).perp_dot(point - start));
    first * second < 0.0
}
