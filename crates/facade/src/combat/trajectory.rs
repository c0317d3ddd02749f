//! The ways on which a projectile can fly to a point.

use glam::Vec3;

use super::ProjectileDef;

/// An arc is tested as this many straight pieces. In a flight of 1.5 s they stray from it by 4 cm.
const ARC_PIECES: u32 = 8;

/// The flight times of the arcs that a thrower tries, as multiples of that of the gentlest throw.
/// On level ground they leave at about 30, 45, 60 and 70 degrees.
const LOBS: [f32; 4] = [0.76, 1.0, 1.32, 1.66];

/// Each pass cuts the miss by the ratio of the target's speed to the projectile's.
const LEAD_PASSES: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Trajectory {
    pub from: Vec3,
    pub velocity: Vec3,
    gravity: f32,
    /// How long it takes to the point.
    seconds: f32,
    /// False if it falls short, or its time is up first.
    pub arrives: bool,
}

impl ProjectileDef {
    /// Whether it is lobbed at the target's feet, as a grenade is.
    pub(super) fn is_thrown(&self) -> bool {
        self.burst.is_some() && self.gravity > 0.0 && !self.hitscan
    }

    /// The longest that it flies, in seconds.
    pub(super) fn flight_seconds(&self) -> f32 {
        self.fuse.unwrap_or(self.lifetime)
    }
}

impl Trajectory {
    /// At full speed on the flatter of the two arcs, or as far that way as it can reach. `moving`
    /// is the velocity of the point.
    pub fn direct(from: Vec3, to: Vec3, moving: Vec3, def: &ProjectileDef) -> Option<Self> {
        Self::leading(to, moving, def, |to| Self::flat(from, to, def))
    }

    /// The slower and higher arcs that the projectile's speed allows, the lowest first.
    pub fn lobs(
        from: Vec3,
        to: Vec3,
        moving: Vec3,
        def: &ProjectileDef,
    ) -> impl Iterator<Item = Self> {
        let lob = move |to: Vec3, multiple: f32| {
            let seconds = (2.0 * from.distance(to) / def.gravity).sqrt() * multiple;
            let velocity = (to - from) / seconds + Vec3::Y * (def.gravity * seconds / 2.0);
            (velocity.length() <= def.speed).then_some(Self {
                from,
                velocity,
                gravity: def.gravity,
                seconds,
                arrives: seconds <= def.flight_seconds(),
            })
        };
        (LOBS.into_iter())
            .filter_map(move |multiple| Self::leading(to, moving, def, |to| lob(to, multiple)))
    }

    fn leading(
        to: Vec3,
        moving: Vec3,
        def: &ProjectileDef,
        solve: impl Fn(Vec3) -> Option<Self>,
    ) -> Option<Self> {
        let mut found = solve(to)?;
        if def.lead && !def.hitscan {
            for _ in 0..LEAD_PASSES {
                found = solve(to + moving * found.seconds.min(def.flight_seconds()))?;
            }
        }
        Some(found)
    }

    fn flat(from: Vec3, to: Vec3, def: &ProjectileDef) -> Option<Self> {
        let (way, gravity) = (to - from, if def.hitscan { 0.0 } else { def.gravity });
        let (range, square) = (way.with_y(0.0).length(), def.speed * def.speed);
        let (aim, has_speed) = if gravity == 0.0 || range == 0.0 {
            (way, true)
        } else {
            let climb = gravity * range * range + 2.0 * way.y * square;
            let spare = square * square - gravity * climb;
            // This form of the root keeps its precision where gravity is weak.
            let rise = if spare < 0.0 {
                range
            } else {
                climb / (square + spare.sqrt())
            };
            (way.with_y(rise), spare >= 0.0)
        };
        let seconds = aim.length() / def.speed;
        let is_in_reach = if def.hitscan {
            way.length() <= def.range
        } else {
            seconds <= def.flight_seconds()
        };
        Some(Self {
            from,
            velocity: aim.try_normalize()? * def.speed,
            gravity,
            seconds,
            arrives: has_speed && is_in_reach,
        })
    }

    pub fn end(&self) -> Vec3 {
        self.at(self.seconds)
    }

    fn at(&self, seconds: f32) -> Vec3 {
        self.from + (self.velocity + Vec3::NEG_Y * (self.gravity * seconds / 2.0)) * seconds
    }

    /// Its straight pieces, up to where a ball of this radius touches the point.
    pub fn pieces(&self, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
        let count = if self.gravity == 0.0 { 1 } else { ARC_PIECES };
        let each = (self.seconds - radius / self.velocity.length()).max(0.0) / count as f32;
        (0..count).map(move |piece| [piece, piece + 1].map(|end| self.at(each * end as f32)))
    }
}
