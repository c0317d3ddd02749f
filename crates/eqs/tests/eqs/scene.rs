//! A small world, and ways to ask it questions.

use std::sync::atomic::{AtomicUsize, Ordering};

use skirmish_eqs::{glam::Vec3, *};

pub const ME: u32 = 0;

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub struct Body {
    pub id: u32,
    pub position: Vec3,
    pub kind: &'static str,
    pub tags: &'static [&'static str],
}

/// Level ground at height 0 out to `EDGE`, with boxes on it. No path crosses x = `CHASM`.
#[derive(Default)]
pub struct Scene {
    pub boxes: Vec<(Vec3, Vec3)>,
    pub bodies: Vec<Body>,
    /// What `ME` perceives: actor, last known location, sense, and whether it is only remembered.
    pub memories: Vec<(u32, Vec3, &'static str, bool)>,
    /// Spheres of kind "Zone": actor, centre and radius.
    pub zones: Vec<(u32, Vec3, f32)>,
    pub rays: AtomicUsize,
}

pub const EDGE: f32 = 20.0;
pub const CHASM: f32 = 6.5;

impl Scene {
    pub fn with_box(mut self, min: [f32; 3], max: [f32; 3]) -> Self {
        self.boxes.push((min.into(), max.into()));
        self
    }

    pub fn with_body(mut self, id: u32, x: f32, kind: &'static str, tags: &'static [&str]) -> Self {
        self.bodies.push(Body {
            id,
            position: at(x, 0.0),
            kind,
            tags,
        });
        self
    }

    pub fn world(&self) -> Services<'_, u32> {
        (Services::new()
            .with_navigation(self)
            .with_geometry(self)
            .with_actors(self))
        .with_perception(self)
        .with_volumes(self)
    }

    /// Every survivor, in the order of generation.
    pub fn survivors(&self, option: QueryOption, request: Request<u32>) -> Vec<Scored<u32>> {
        let mut outcome = query(option).run(&self.world(), &request.mode(RunMode::All));
        assert!(
            matches!(outcome.status, Status::Success | Status::NoItems),
            "{outcome:?}"
        );
        outcome.all.sort_by_key(|item| item.index);
        outcome.all
    }

    pub fn points(&self, option: QueryOption) -> Vec<Vec3> {
        self.survivors(option, me())
            .iter()
            .map(|item| item.position)
            .collect()
    }

    pub fn scores(&self, option: QueryOption) -> Vec<f32> {
        self.survivors(option, me())
            .iter()
            .map(|item| item.score)
            .collect()
    }

    pub fn ids(&self, option: QueryOption) -> Vec<u32> {
        self.survivors(option, me())
            .iter()
            .filter_map(|item| item.actor)
            .collect()
    }

    pub fn rows(&self, option: QueryOption, request: Request<u32>) -> Vec<ItemReport<u32>> {
        let outcome = query(option).run(&self.world(), &request.explain());
        outcome.report.unwrap().options.remove(0).items
    }

    /// Each item's raw value for the first test.
    pub fn raw(&self, option: QueryOption) -> Vec<f32> {
        self.rows(option, me())
            .iter()
            .map(|row| row.raw[0].unwrap())
            .collect()
    }

    pub fn totals(&self, option: QueryOption) -> Vec<f32> {
        self.rows(option, me())
            .iter()
            .map(|row| row.weighted.iter().sum())
            .collect()
    }

    /// The boxes and bodies that a probe can touch, grown by its size.
    fn obstacles(&self, probe: &Probe<'_, u32>) -> Vec<(Vec3, Vec3)> {
        let size = match probe.solid {
            Solid::Point => Vec3::ZERO,
            Solid::Box { half_extents } => half_extents,
            Solid::Sphere { radius } => Vec3::splat(radius),
            Solid::Capsule {
                radius,
                half_height,
            } => Vec3::new(radius, half_height, radius),
        };
        let bodies = self
            .bodies
            .iter()
            .filter(|body| !probe.ignore.contains(&body.id));
        (bodies.map(|body| (body.position - 0.25, body.position + 0.25)))
            .chain(self.boxes.iter().copied())
            .filter(|_| probe.channel.is_none_or(|channel| channel.name != "Ghost"))
            .map(|(min, max)| (min - size, max + size))
            .collect()
    }
}

impl Geometry<u32> for Scene {
    fn cast(&self, probe: &Probe<'_, u32>, from: Vec3, to: Vec3) -> Option<f32> {
        self.rays.fetch_add(1, Ordering::Relaxed);
        let hits = self.obstacles(probe).into_iter().filter_map(|(min, max)| {
            let (a, b) = ((min - from) / (to - from), (max - from) / (to - from));
            let enter = a.min(b).max_element().max(0.0);
            (enter <= a.max(b).min_element().min(1.0)).then_some(enter)
        });
        hits.reduce(f32::min)
    }

    fn overlaps(&self, probe: &Probe<'_, u32>, center: Vec3) -> bool {
        self.obstacles(probe)
            .iter()
            .any(|&(min, max)| center.clamp(min, max) == center)
    }
}

impl Navigation<u32> for Scene {
    fn project(&self, _: &Walker<'_, u32>, point: Vec3, reach: Reach) -> Option<Ground> {
        let position = point.clamp(at(-EDGE, -EDGE), at(EDGE, EDGE));
        let near = position.distance(point.with_y(0.0)) <= reach.sideways;
        (near && (-reach.up..=reach.down).contains(&point.y)).then_some(Ground {
            position,
            hint: None,
        })
    }

    /// Paths follow the axes. The filter "Mud" triples their cost, and "Downhill" bars +Z.
    fn path(&self, walker: &Walker<'_, u32>, from: &Item<u32>, to: &Item<u32>) -> Option<PathSize> {
        let (from, to) = (from.position, to.position);
        let filter = walker.filter.map_or("", |filter| filter.name);
        let length = (to - from).abs().element_sum();
        let cost = if filter == "Mud" {
            3.0 * length
        } else {
            length
        };
        let barred = filter == "Downhill" && to.z > from.z;
        ((from.x < CHASM) == (to.x < CHASM) && !barred).then_some(PathSize { length, cost })
    }

    fn raycast(&self, _: &Walker<'_, u32>, from: &Item<u32>, to: Vec3) -> Option<Vec3> {
        let from = from.position;
        (to.x > CHASM).then(|| from.lerp(to, (CHASM - from.x) / (to.x - from.x)))
    }
}

impl Actors<u32> for Scene {
    fn exists(&self, actor: u32) -> bool {
        self.bodies.iter().any(|body| body.id == actor)
    }

    fn near(&self, _: Option<u32>, _: Vec3, _: f32, found: &mut dyn FnMut(Item<u32>)) {
        self.bodies
            .iter()
            .for_each(|body| found(Item::actor(body.id, body.position)));
    }

    fn is_kind(&self, _: Option<u32>, actor: u32, kind: Symbol<'_>) -> bool {
        self.bodies
            .iter()
            .any(|body| body.id == actor && body.kind == kind.name)
    }

    fn matches_tags(&self, _: Option<u32>, actor: u32, query: Symbol<'_>) -> Option<bool> {
        let tags = self.bodies.iter().find(|body| body.id == actor)?.tags;
        (!tags.is_empty()).then(|| tags.contains(&query.name))
    }
}

impl Perception<u32> for Scene {
    fn perceived(&self, listening: &Listening<'_, u32>, found: &mut dyn FnMut(Item<u32>)) {
        for &(actor, position, sense, remembered) in &self.memories {
            if listening.listener == ME
                && listening.sense.is_none_or(|wanted| wanted.name == sense)
                && (listening.remembered || !remembered)
            {
                found(Item::actor(actor, position));
            }
        }
    }
}

impl Volumes<u32> for Scene {
    fn contains(
        &self,
        _: Option<u32>,
        set: VolumeSet<'_, u32>,
        point: Vec3,
        precision: Precision,
    ) -> Option<bool> {
        let zones = self.zones.iter().filter(|zone| match set {
            VolumeSet::Actor(actor) => zone.0 == actor,
            VolumeSet::Kind(kind) => kind.name == "Zone",
        });
        let inside = zones.map(|&(_, center, radius)| match precision {
            Precision::Exact => center.distance(point) <= radius,
            _ => (center - point).abs().max_element() <= radius,
        });
        inside.max()
    }
}

/// A generator of given points.
pub struct Listed(pub Vec<Vec3>);

impl<H: Host> Generator<H> for Listed {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.note(&self.0);
        Ok(())
    }

    fn generate(&self, _: &Scope<'_, '_, H>, items: &mut Items<'_, H::Id>) -> Result<(), Problem> {
        self.0.iter().try_for_each(|&point| items.push(point))
    }
}

pub fn unprojected(generator: impl Generator<Plain>) -> QueryOption {
    QueryOption::new(generator).projection(Onto::None)
}

pub fn listed(points: &[Vec3]) -> QueryOption {
    unprojected(Listed(points.to_vec()))
}

pub fn along_x(distances: &[f32]) -> QueryOption {
    unprojected(Listed(distances.iter().map(|&x| at(x, 0.0)).collect()))
}

pub fn query(option: QueryOption) -> Query {
    Query::builder("test").option(option).build().unwrap()
}

pub fn me() -> Request<u32> {
    Request::new(Item::actor(ME, Vec3::ZERO))
}

#[track_caller]
pub fn assert_near(actual: &[f32], expected: &[f32]) {
    let near = actual
        .iter()
        .zip(expected)
        .all(|(a, b)| a == b || (a - b).abs() <= 1e-4);
    assert!(
        near && actual.len() == expected.len(),
        "{actual:?} is not {expected:?}"
    );
}

#[track_caller]
pub fn assert_points(actual: &[Vec3], expected: &[Vec3]) {
    let flat = |points: &[Vec3]| points.iter().flat_map(Vec3::to_array).collect::<Vec<_>>();
    assert_near(&flat(actual), &flat(expected));
}
