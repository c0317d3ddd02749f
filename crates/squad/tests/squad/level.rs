//! Levels of tiles a metre wide, which may be turned, and a plain way to walk in them.

use std::cell::OnceCell;
use std::collections::VecDeque;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use skirmish_squad::glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use skirmish_squad::*;

/// How far short of a wall a walk stops, so that rounding never puts it inside.
const SKIN: f32 = 0.003;

pub struct Level {
    size: IVec2,
    is_floor: Vec<bool>,
    /// The cosine and the sine of its turn.
    turn: Vec2,
    /// For each tile, the steps to it from every other.
    fields: Vec<OnceCell<Vec<u16>>>,
}

pub fn below(random: &mut Pcg32, limit: usize) -> usize {
    random.next_u32() as usize % limit
}

impl Level {
    pub fn new(size: IVec2, degrees: f32, is_floor: impl Fn(IVec2) -> bool) -> Self {
        let tiles = 0..size.x * size.y;
        Self {
            size,
            is_floor: tiles
                .clone()
                .map(|index| is_floor(ivec2(index % size.x, index / size.x)))
                .collect(),
            turn: Vec2::from_angle(degrees.to_radians()),
            fields: tiles.map(|_| OnceCell::new()).collect(),
        }
    }

    /// Five by five rooms of 7 m, with a pillar in each, and a door of 2 m in most walls.
    pub fn rooms(random: &mut Pcg32) -> Self {
        let (mut doors, mut pillars) = (Vec::new(), Vec::new());
        for corner in (0..25).map(|room| ivec2(room % 5, room / 5) * 8) {
            // Each room leads north or west, so all of them connect.
            let ways = if corner.min_element() == 0 {
                3
            } else {
                [1, 2, 3, 3][below(random, 4)]
            };
            for (bit, along) in [(1, IVec2::X), (2, IVec2::Y)] {
                let start = 1 + below(random, 6) as i32;
                if ways & bit != 0 {
                    doors.extend([start, start + 1].map(|at| corner + along * at));
                }
            }
            let pillar = corner + ivec2(2 + below(random, 4) as i32, 2 + below(random, 4) as i32);
            pillars.extend([IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|part| pillar + part));
        }
        Self::new(IVec2::splat(40), below(random, 360) as f32, |tile| {
            let is_wall = tile.x % 8 == 0 || tile.y % 8 == 0;
            tile.min_element() > 0
                && !pillars.contains(&tile)
                && (!is_wall || doors.contains(&tile))
        })
    }

    pub fn world(&self, x: f32, z: f32) -> Vec3 {
        let point = self.turn.rotate(Vec2::new(x, z));
        Vec3::new(point.x, 0.0, point.y)
    }

    pub fn local(&self, point: Vec3) -> Vec2 {
        Vec2::new(self.turn.x, -self.turn.y).rotate(point.xz())
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let is_inside = tile.x >= 0 && tile.y >= 0 && tile.x < self.size.x && tile.y < self.size.y;
        let index = is_inside.then(|| (tile.y * self.size.x + tile.x) as usize)?;
        self.is_floor[index].then_some(index)
    }

    fn tile(&self, point: Vec3) -> IVec2 {
        self.local(point).floor().as_ivec2()
    }

    fn middle(&self, tile: IVec2) -> Vec3 {
        self.world(tile.x as f32 + 0.5, tile.y as f32 + 0.5)
    }

    pub fn is_walkable(&self, point: Vec3) -> bool {
        self.index(self.tile(point)).is_some()
    }

    fn steps(&self, from: IVec2, to: IVec2) -> u16 {
        let field = self.fields[self.index(to).unwrap()].get_or_init(|| {
            let mut steps = vec![u16::MAX; self.is_floor.len()];
            let mut open = VecDeque::from([(to, 0)]);
            while let Some((tile, count)) = open.pop_front() {
                if let Some(index) = self.index(tile).filter(|&index| steps[index] == u16::MAX) {
                    steps[index] = count;
                    open.extend(sides(tile).map(|side| (side, count + 1)));
                }
            }
            steps
        });
        self.index(from).map_or(u16::MAX, |index| field[index])
    }

    /// The middles of the tiles that are so many steps from a point.
    pub fn around(&self, point: Vec3, steps: std::ops::RangeInclusive<u16>) -> Vec<Vec3> {
        let tiles = (0..self.size.x * self.size.y)
            .map(|index| ivec2(index % self.size.x, index / self.size.x));
        let home = self.tile(point);
        tiles
            .filter(|&tile| steps.contains(&self.steps(tile, home)))
            .map(|tile| self.middle(tile))
            .collect()
    }

    /// Where a walk of up to `length` metres towards a goal ends.
    pub fn walk(&self, from: Vec3, goal: Vec3, length: f32) -> Vec3 {
        let mut aim = goal;
        if !self.is_clear(from, goal) {
            let (mut tile, end) = (self.tile(from), self.tile(goal));
            aim = self.middle(tile);
            for _ in 0..4.min(self.steps(tile, end)) {
                tile = sides(tile)
                    .into_iter()
                    .min_by_key(|&side| self.steps(side, end))
                    .unwrap();
                if self.is_clear(from, self.middle(tile)) {
                    aim = self.middle(tile);
                }
            }
        }
        self.cast(from, from.move_towards(aim, length))
    }

    /// The same for a member, who faces the way that it goes.
    pub fn step(&self, member: Member<u32>, goal: Vec3, length: f32) -> Member<u32> {
        let end = self.walk(member.position(), goal, length);
        Member::new(member.id(), end, end - member.position()).unwrap_or(member)
    }

    /// The fraction of a line that lies before its first wall.
    fn first_wall(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let (way, mut tile) = (to - from, from.floor().as_ivec2());
        let (sign, stride) = (
            way.signum().as_ivec2(),
            way.abs().recip().min(Vec2::splat(1e9)),
        );
        let mut next = ((tile + sign.max(IVec2::ZERO)).as_vec2() - from)
            .abs()
            .max(Vec2::splat(1e-8))
            * stride;
        loop {
            let axis = usize::from(next.y < next.x);
            if next[axis] > 1.0 {
                return None;
            }
            tile[axis] += sign[axis];
            if self.index(tile).is_none() {
                return Some(next[axis]);
            }
            next[axis] += stride[axis];
        }
    }

    /// The point of a tile that is nearest to another, and a little way from the walls.
    fn clamp(&self, point: Vec2, tile: IVec2) -> Vec3 {
        let point = point.clamp(tile.as_vec2() + SKIN, tile.as_vec2() + 1.0 - SKIN);
        self.world(point.x, point.y)
    }
}

fn sides(tile: IVec2) -> [IVec2; 4] {
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| tile + side)
}

impl Ground for Level {
    fn locate(&self, point: Vec3, range: f32) -> Option<Vec3> {
        let (home, local, reach) = (self.tile(point), self.local(point), range.ceil() as i32);
        if self.index(home).is_some() {
            return Some(self.clamp(local, home));
        }
        let tiles =
            (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| home + ivec2(x, z)));
        let points = tiles
            .filter(|&tile| self.index(tile).is_some())
            .map(|tile| self.clamp(local, tile));
        let nearest = points.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        (nearest.xz().distance(point.xz()) <= range).then_some(nearest)
    }

    fn cast(&self, from: Vec3, to: Vec3) -> Vec3 {
        let (start, end) = (self.local(from), self.local(to));
        let end = self.first_wall(start, end).map_or(end, |fraction| {
            start.lerp(end, fraction).move_towards(start, SKIN)
        });
        self.locate(self.world(end.x, end.y), SKIN * 2.0)
            .unwrap_or(from)
    }
}

impl LineOfSight for Level {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_wall(self.local(from), self.local(to)).is_none()
    }
}
