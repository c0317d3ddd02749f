//! A building, turned and shifted, with its agents and a crate that comes and goes.

use skirmish::glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::building::Building;
use super::random::Random;
use super::solvable::{self, Place};

pub const RADII: [f32; 3] = [0.25, 0.4, 0.6];
pub const SPEEDS: [f32; 5] = [1.4, 2.5, 3.5, 3.5, 6.0];
/// Goals are at least this far apart, and so are starts: room for two of the largest.
pub const SPACING: f32 = 1.6;

#[derive(Clone, Copy, Debug)]
pub struct Person {
    /// An index into [`RADII`].
    pub size: usize,
    pub speed: f32,
    pub start: Place,
    /// An idler has none.
    pub goal: Option<Place>,
}

impl Person {
    pub fn home(&self) -> Place {
        self.goal.unwrap_or(self.start)
    }
}

/// It stands in a passage, and may shut it.
#[derive(Clone, Copy, Debug)]
pub struct Crate {
    pub center: Vec2,
    pub radius: f32,
    pub from_second: f32,
    pub to_second: f32,
}

#[derive(Debug)]
pub struct Scene {
    pub building: Building,
    pub people: Vec<Person>,
    pub obstacle: Option<Crate>,
    /// The cosine and sine of the angle that the plan is turned by.
    turn: Vec2,
    shift: Vec2,
}

impl Scene {
    pub fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let building = Building::new(random);
        let sizes = [random.below(RADII.len()), 1];
        let mut people: Vec<Person> = Vec::new();
        for _ in 0..3 + random.below(12) {
            let size = random.pick(&sizes);
            let [start, goal] = [(); 2].map(|()| place(&building, RADII[size], random));
            let person = Person {
                size,
                speed: random.pick(&SPEEDS),
                start,
                goal: random.chance(0.8).then_some(goal),
            };
            let is_apart = |other: &Person| {
                other.start.point.distance(start.point) > SPACING
                    && other.home().point.distance(person.home().point) > SPACING
            };
            if people.iter().all(is_apart) {
                people.push(person);
            }
        }
        let obstacle = (!building.passages.is_empty() && random.chance(0.3)).then(|| {
            let (passage, from_second) =
                (random.pick(&building.passages), random.between(0.5, 4.0));
            Crate {
                center: passage.ends[0],
                radius: random.between(0.3, 1.0),
                from_second,
                to_second: from_second + random.between(1.0, 6.0),
            }
        });
        Self {
            building,
            people,
            obstacle,
            turn: Vec2::from_angle(random.between(0.0, std::f32::consts::TAU)),
            shift: vec2(random.between(-200.0, 200.0), random.between(-200.0, 200.0)),
        }
    }

    /// How far a person has to walk, if the goal can be reached.
    pub fn distance(&self, person: &Person) -> Option<f32> {
        solvable::distance(
            &self.building,
            RADII[person.size],
            person.start,
            person.home(),
        )
    }

    pub fn world(&self, point: Vec3) -> Vec3 {
        let moved = self.turn.rotate(point.xz()) + self.shift;
        Vec3::new(moved.x, point.y, moved.y)
    }

    pub fn on_floor(&self, point: Vec2) -> Vec3 {
        let height = self
            .building
            .floor_at(point)
            .map_or(0.0, |floor| floor.height);
        self.world(Vec3::new(point.x, height, point.y))
    }

    pub fn on_plan(&self, point: Vec3) -> Vec2 {
        self.turn
            .with_y(-self.turn.y)
            .rotate(point.xz() - self.shift)
    }
}

/// Somewhere in a room or, for one in four, in a passage.
fn place(building: &Building, radius: f32, random: &mut Random) -> Place {
    if !building.passages.is_empty() && random.chance(0.25) {
        let passage = random.pick(&building.passages);
        let [start, end] = passage.ends;
        if solvable::fits(radius, passage.width) {
            let last = end.move_towards(start, 1.5 * radius);
            return Place {
                point: start.lerp(last, random.between(0.0, 1.0)),
                room: passage.rooms[0],
            };
        }
    }
    let room = random.below(building.rooms.len());
    let floor = building.rooms[room];
    let (min, max) = (floor.min + 1.5 * radius, floor.max - 1.5 * radius);
    Place {
        point: vec2(random.between(min.x, max.x), random.between(min.y, max.y)),
        room,
    }
}
