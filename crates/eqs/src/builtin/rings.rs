//! Circle, donut and cone generators. A bearing turns clockwise seen from above, from -Z towards
//! +X.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{TOLERANCE, WAIST_HEIGHT, steps_within};
use crate::{
    Category, Checker, Context, Direction, Domain, Flag, Generator, Host, Item, Items, Name,
    Number, Problem, Scope, Solid,
    macros::{choice, settings},
};

/// Horizontal unit vectors, starting `first` degrees from `forward` and `step` degrees apart. Each
/// is the previous one rotated, which needs no trigonometry and in `f64` drifts too little to show
/// in an `f32`.
fn radial_directions(forward: Vec3, first: f64, step: f64) -> impl Iterator<Item = Vec3> {
    let turn = |degrees: f64| {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        DVec2::new(cos, sin)
    };
    let forward = forward.xz().as_dvec2().normalize_or(DVec2::NEG_Y);
    let step = turn(step);
    std::iter::successors(Some(turn(first).rotate(forward)), move |last| {
        Some(step.rotate(*last))
    })
    .map(|spoke| Vec3::new(spoke.x as f32, 0.0, spoke.y as f32))
}

/// The direction of the middle of an arc about `center`, or `None` if the direction's context is
/// empty. A full ring stays aligned with the world, so that its points do not turn with an actor.
fn arc_middle<H: Host>(
    scope: &Scope<'_, '_, H>,
    direction: Option<&Direction>,
    center: &Item<H::Id>,
    arc_degrees: f32,
) -> Option<Vec3> {
    let Some(direction) = direction else {
        let is_whole = arc_degrees >= 360.0;
        return Some(if is_whole { Vec3::NEG_Z } else { center.facing });
    };
    let mut first = None;
    scope
        .directions(direction)
        .for_each(scope.querier(), |vector| first = first.or(Some(vector)));
    first
}

choice! {
    /// What clips a [`Circle`]: each point moves in to the first hit of a ray from the centre.
    Rays {
        /// Nothing.
        None,
        /// Colliders.
        Geometry,
        /// The edge of the navmesh.
        Navigation,
    }
}

settings! {
    /// Points on a ring or an arc about each centre, clockwise from the arc's direction or end.
    #[doc(alias = "OnCircle")]
    Circle {
        /// The centres. Default: the querier.
        around: Context = Context::Querier,
        /// In metres, 0 to 1e7. Default: 10.
        radius: Number = 10.0,
        /// The whole width of the arc, half on each side of its direction. Default: 360.
        arc_degrees: Number = 360.0,
        /// What clips the circle: each point moves in to the first hit of a ray from the centre.
        /// Default: nothing.
        rays: Rays = Rays::None,
        /// Metres above the centre at which rays against geometry run, up to 1e7 either way.
        /// Default: 0.9.
        ray_height: Number = WAIST_HEIGHT,
    }
    optional {
        /// The number of points. Default: 8, unless `spacing` is given.
        count: Number,
        /// The greatest gap between points along the arc, in metres, in place of `count`.
        spacing: Number,
        /// The middle of the arc. Default: the way the centre faces, or -Z for a whole ring.
        arc_direction: Direction,
        /// The channel of rays against geometry.
        ray_channel: Name,
        /// The navigation filter of rays along the navmesh.
        ray_filter: Name,
    }
}

fn circle_count(radius: f32, arc: f32, count: Option<f32>, spacing: Option<f32>) -> u64 {
    let Some(spacing) = spacing else {
        return count.map_or(8, |count| count as u64);
    };
    let length = f64::from(radius) * f64::from(arc).to_radians();
    let gaps = (length / f64::from(spacing) * (1.0 - TOLERANCE)).ceil() as u64;
    gaps.saturating_add(u64::from(arc < 360.0)).max(1)
}

impl Circle {
    /// Where the ray from `center` to `point` ends.
    fn clip_point<H: Host>(
        &self,
        scope: &Scope<'_, '_, H>,
        center: &Item<H::Id>,
        point: Vec3,
    ) -> Result<Vec3, Problem> {
        let hit = match self.rays {
            Rays::None => None,
            Rays::Navigation => {
                let walker = scope.walker(self.ray_filter.as_ref());
                scope.navigation()?.raycast(&walker, center, point)
            }
            Rays::Geometry => {
                let ignore = super::collision::ignored([center.actor, scope.querier().actor]);
                let mut probe = scope.probe(Solid::Point, self.ray_channel.as_ref());
                probe.ignore = &ignore;
                let (from, lift) = (center.position, Vec3::Y * scope.number(&self.ray_height));
                let way = scope.geometry()?.cast(&probe, from + lift, point + lift);
                way.map(|way| from + (point - from) * way)
            }
        };
        Ok(hit.unwrap_or(point))
    }
}

impl<H: Host> Generator<H> for Circle {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        if self.count.is_some() && self.spacing.is_some() {
            return Err(Problem::setting(
                "count",
                "cannot be given together with `spacing`",
            ));
        }
        checker.context("around", &mut self.around)?;
        checker.note(self.rays);
        // A default that is not used stays out of the fingerprint.
        if self.rays != Rays::Geometry && self.ray_height == WAIST_HEIGHT.into() {
            self.ray_height = 0.0.into();
        }
        checker.number("ray_height", &mut self.ray_height, Domain::Coordinate)?;
        checker.names(Category::Channel, &mut self.ray_channel);
        checker.names(Category::NavigationFilter, &mut self.ray_filter);
        if let Some(direction) = &mut self.arc_direction {
            checker.direction("arc_direction", direction)?;
        }
        let radius = checker.number("radius", &mut self.radius, Domain::Length)?;
        let arc = checker.number("arc_degrees", &mut self.arc_degrees, Domain::Degrees)?;
        let count = (self.count.as_mut()).map(|it| checker.number("count", it, Domain::Count));
        let spacing = self
            .spacing
            .as_mut()
            .map(|it| checker.number("spacing", it, Domain::Positive));
        checker.item_count(circle_count(
            radius,
            arc,
            count.transpose()?,
            spacing.transpose()?,
        ))
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let (radius, arc) = (scope.number(&self.radius), scope.number(&self.arc_degrees));
        let [count, spacing] =
            [&self.count, &self.spacing].map(|it| Some(scope.number(it.as_ref()?)));
        let count = circle_count(radius, arc, count, spacing);
        let (first, step) = match f64::from(arc) {
            arc if arc >= 360.0 || count == 1 => (0.0, 360.0 / count as f64),
            arc => (-arc / 2.0, arc / (count - 1) as f64),
        };
        let centers = scope.members(&self.around);
        items.reserve(count.saturating_mul(centers.len() as u64))?;
        for center in centers.iter() {
            let Some(forward) = arc_middle(scope, self.arc_direction.as_ref(), center, arc) else {
                break;
            };
            for spoke in radial_directions(forward, first, step).take(count as usize) {
                items.push(self.clip_point(scope, center, center.position + spoke * radius)?)?;
            }
        }
        Ok(())
    }
}

settings! {
    /// Concentric rings about each centre, from the innermost.
    Donut {
        /// The centres. Default: the querier.
        around: Context = Context::Querier,
        /// The radius of the first ring, in metres, 0 to 1e7. Default: 3.
        inner: Number = 3.0,
        /// The radius of the last ring, in metres, 0 to 1e7. Default: 10.
        outer: Number = 10.0,
        /// The number of rings. Default: 3.
        rings: Number = 3,
        /// The points on a whole ring, before the arc drops any. Default: 8.
        points_per_ring: Number = 8,
        /// Whether each ring is turned a little further than the last. Default: false.
        spiral: Flag = false,
        /// The whole width of the arc, half on each side of its direction. Default: 360.
        arc_degrees: Number = 360.0,
    }
    optional {
        /// The middle of the arc, from which bearings are counted. Default: the way the centre
        /// faces, or -Z for whole rings.
        arc_direction: Direction,
    }
}

impl<H: Host> Generator<H> for Donut {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.context("around", &mut self.around)?;
        checker.number("inner", &mut self.inner, Domain::Length)?;
        checker.number("outer", &mut self.outer, Domain::Length)?;
        checker.number("arc_degrees", &mut self.arc_degrees, Domain::Degrees)?;
        checker.flag(&mut self.spiral)?;
        if let Some(direction) = &mut self.arc_direction {
            checker.direction("arc_direction", direction)?;
        }
        let rings = checker.number("rings", &mut self.rings, Domain::Count)?;
        let points = checker.number("points_per_ring", &mut self.points_per_ring, Domain::Count)?;
        checker.item_count((rings as u64).saturating_mul(points as u64))
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let (inner, outer) = (scope.number(&self.inner), scope.number(&self.outer));
        let [rings, points] =
            [&self.rings, &self.points_per_ring].map(|it| scope.number(it) as u64);
        let arc = scope.number(&self.arc_degrees);
        let half_arc = f64::from(arc) / 2.0 * (1.0 + TOLERANCE);
        let step = 360.0 / points as f64;
        let stagger = if scope.flag(&self.spiral) {
            step / rings as f64
        } else {
            0.0
        };
        let centers = scope.members(&self.around);
        items.reserve(
            rings
                .saturating_mul(points)
                .saturating_mul(centers.len() as u64),
        )?;
        for center in centers.iter() {
            let Some(forward) = arc_middle(scope, self.arc_direction.as_ref(), center, arc) else {
                break;
            };
            for ring in 0..rings {
                let radius = inner + (outer - inner) * ring as f32 / (rings - 1).max(1) as f32;
                let first = stagger * ring as f64;
                for (index, spoke) in (0..points).zip(radial_directions(forward, first, step)) {
                    let bearing = first + step * index as f64;
                    if bearing.min(360.0 - bearing) <= half_arc {
                        items.push(center.position + spoke * radius)?;
                    }
                }
            }
        }
        Ok(())
    }
}

settings! {
    /// Radial lines of points about the direction that each centre faces, from left to right and
    /// near to far.
    Cone {
        /// The tips of the cones. Default: the querier.
        around: Context = Context::Querier,
        /// The whole width. Default: 90.
        angle_degrees: Number = 90.0,
        /// The angle between lines. Default: 10.
        step_degrees: Number = 10.0,
        /// Metres between the points of a line. Default: 1.
        spacing: Number = 1.0,
        /// The length of a line, in metres, 0 to 1e7. Default: 10.
        range: Number = 10.0,
        /// Whether the centre itself comes first. Default: false.
        include_center: Flag = false,
    }
}

fn line_count(angle: f32, step: f32) -> u64 {
    // A spoke a whole turn from the first would repeat it.
    let in_a_turn = (360.0 / f64::from(step) * (1.0 - TOLERANCE)).ceil() as u64;
    steps_within(angle.into(), step)
        .saturating_add(1)
        .min(in_a_turn)
}

impl<H: Host> Generator<H> for Cone {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.context("around", &mut self.around)?;
        checker.flag(&mut self.include_center)?;
        let angle = checker.number("angle_degrees", &mut self.angle_degrees, Domain::Degrees)?;
        let step = checker.number("step_degrees", &mut self.step_degrees, Domain::Positive)?;
        let spacing = checker.number("spacing", &mut self.spacing, Domain::Positive)?;
        let range = checker.number("range", &mut self.range, Domain::Length)?;
        checker
            .item_count(line_count(angle, step).saturating_mul(steps_within(range.into(), spacing)))
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let (angle, step) = (
            scope.number(&self.angle_degrees),
            scope.number(&self.step_degrees),
        );
        let spacing = scope.number(&self.spacing);
        let points = steps_within(scope.number(&self.range).into(), spacing);
        // Lines with no points do not count towards the item limit, so there could be billions of
        // them.
        let count = if points == 0 {
            0
        } else {
            line_count(angle, step)
        };
        let centers = scope.members(&self.around);
        items.reserve(
            count
                .saturating_mul(points)
                .saturating_mul(centers.len() as u64),
        )?;
        for center in centers.iter() {
            if scope.flag(&self.include_center) {
                items.push(center.position)?;
            }
            for spoke in radial_directions(center.facing, f64::from(-angle) / 2.0, step.into())
                .take(count as usize)
            {
                for point in 1..=points {
                    items.push(center.position + spoke * (point as f32 * spacing))?;
                }
            }
        }
        Ok(())
    }
}
