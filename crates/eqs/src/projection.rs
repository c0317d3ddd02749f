//! Projects points onto the ground.

use glam::Vec3;

use crate::{
    Category, Checker, Domain, Fan, Generator, Geometry, Ground, Heading, Host, Item, Items, Name,
    Navigation, Number, Probe, Problem, Reach, Scope, Solid, Walker,
    macros::{choice, settings},
};

/// Ground more than this many metres above a point may be a roof, since a person fits under it.
const HEADROOM: f32 = 1.6;
/// Two hits within this many metres are the two sides of one face.
const SAME_FACE: f32 = 0.01;

choice! {
    /// What points are projected onto.
    Onto {
        /// As `Navigation`, but a point is dropped if its ground is more than 1.6 m above it and
        /// out of the querier's reach, as a roof is. The points of
        /// [`CurrentLocation`](crate::CurrentLocation) and [`Composite`](crate::Composite) are not
        /// projected.
        Auto,
        /// Nothing: the points are not moved.
        None,
        /// The nearest point of the navmesh.
        Navigation,
        /// The collider that a downward ray hits. Under a roof, that is the floor if it is the
        /// nearer.
        Geometry,
    }
}

settings! {
    /// How a generator's points are put on the ground. A point that finds none is dropped.
    #[doc(alias = "EnvTraceData")]
    Projection {
        /// What they are projected onto.
        projection: Onto = Onto::Auto,
        /// Metres above the point at which the search starts, 0 to 1e7. Default: 10.
        up: Number = 10.0,
        /// Metres below the point at which it ends, 0 to 1e7. Default: 10.
        down: Number = 10.0,
        /// Metres that a point may move sideways to reach the navmesh, 0 to 1e7. Default: 0.5.
        sideways: Number = 0.5,
        /// Metres added to the height afterwards, up to 1e7 either way. Default: 0.
        vertical_offset: Number = 0.0,
    }
    optional {
        /// The channel of the ray onto geometry.
        channel: Name,
        /// Which parts of the navmesh count.
        navigation_filter: Name,
    }
}

impl From<Onto> for Projection {
    fn from(onto: Onto) -> Self {
        Self::new().projection(onto)
    }
}

impl Projection {
    pub(crate) fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.note(self.projection);
        checker.number("up", &mut self.up, Domain::Length)?;
        checker.number("down", &mut self.down, Domain::Length)?;
        checker.number("sideways", &mut self.sideways, Domain::Length)?;
        checker.number(
            "vertical_offset",
            &mut self.vertical_offset,
            Domain::Coordinate,
        )?;
        checker.names(Category::Channel, &mut self.channel);
        checker.names(Category::NavigationFilter, &mut self.navigation_filter);
        Ok(())
    }

    pub(crate) fn projector<'a, H: Host>(
        &'a self,
        scope: &Scope<'a, '_, H>,
        needs_ground: bool,
    ) -> Result<Projector<'a, H::Id>, Problem> {
        let surface = match self.projection {
            Onto::None => Surface::None,
            Onto::Auto if !needs_ground => Surface::None,
            Onto::Auto | Onto::Navigation => Surface::Navigation {
                navigation: scope.navigation()?,
                walker: scope.walker(self.navigation_filter.as_ref()),
                skips_roofs: self.projection == Onto::Auto,
            },
            Onto::Geometry => Surface::Geometry(
                scope.geometry()?,
                scope.probe(Solid::Point, self.channel.as_ref()),
            ),
        };
        let reach = Reach {
            sideways: scope.number(&self.sideways),
            up: scope.number(&self.up),
            down: scope.number(&self.down),
        };
        Ok(Projector {
            surface,
            querier: scope.querier(),
            reach,
            lift: scope.number(&self.vertical_offset),
        })
    }
}

enum Surface<'a, Id> {
    None,
    Navigation {
        navigation: &'a dyn Navigation<Id>,
        walker: Walker<'a, Id>,
        skips_roofs: bool,
    },
    Geometry(&'a dyn Geometry<Id>, Probe<'a, Id>),
}

/// A projection with its settings evaluated and its service looked up.
pub(crate) struct Projector<'a, Id> {
    surface: Surface<'a, Id>,
    querier: &'a Item<Id>,
    reach: Reach,
    lift: f32,
}

impl<Id> Projector<'_, Id> {
    /// Moves the item onto the ground. Returns whether it found any. `previous` is the last ground
    /// found, as a hint for the next point of a pattern.
    #[inline]
    pub fn project_item(&self, item: &mut Item<Id>, previous: &mut Option<Ground>) -> bool {
        let Some(ground) = self.ground(item, previous.as_ref()) else {
            return false;
        };
        *previous = Some(ground);
        let position = ground.position.with_y(ground.position.y + self.lift);
        if position.is_finite() {
            (item.position, item.hint) = (position, ground.hint);
        }
        position.is_finite()
    }

    #[inline]
    fn ground(&self, item: &Item<Id>, previous: Option<&Ground>) -> Option<Ground> {
        let Item { position, hint, .. } = *item;
        match &self.surface {
            Surface::None => Some(Ground { position, hint }),
            Surface::Navigation {
                navigation,
                walker,
                skips_roofs,
            } => {
                let ground = match previous {
                    Some(previous) => {
                        navigation.project_after(walker, position, self.reach, previous)
                    }
                    None => navigation.project(walker, position, self.reach),
                }?;
                let is_roof = *skips_roofs
                    && ground.position.y > position.y + HEADROOM
                    && self.is_out_of_reach(*navigation, walker, ground);
                (!is_roof).then_some(ground)
            }
            Surface::Geometry(geometry, probe) => Some(Ground {
                position: self.trace_floor(*geometry, probe, position)?,
                hint: None,
            }),
        }
    }

    /// Whether the querier stands on the navmesh, and has no path to `ground`.
    fn is_out_of_reach(
        &self,
        navigation: &dyn Navigation<Id>,
        walker: &Walker<'_, Id>,
        ground: Ground,
    ) -> bool {
        let mut ends = [self.querier.position, ground.position].map(Item::point);
        (ends[0].hint, ends[1].hint) = (self.querier.hint, ground.hint);
        let fan = Fan {
            context: self.querier,
            items: &ends,
            heading: Heading::FromContext,
        };
        let mut is_reachable = [false; 2];
        navigation.reachable(walker, &fan, &mut |index, found| {
            is_reachable[index] = found
        });
        is_reachable == [true, false]
    }

    /// The top surface at `point`, or the floor under that if the floor is nearer.
    fn trace_floor(
        &self,
        geometry: &dyn Geometry<Id>,
        probe: &Probe<'_, Id>,
        point: Vec3,
    ) -> Option<Vec3> {
        let hit = |from: Vec3, to: Vec3| Some(from + (to - from) * geometry.cast(probe, from, to)?);
        let bottom = point - Vec3::Y * self.reach.down;
        let top = hit(point + Vec3::Y * self.reach.up, bottom)?;
        let head = point + Vec3::Y * HEADROOM;
        if top.y <= head.y {
            return Some(top);
        }
        // A ray that starts inside a wall or a ramp finds a floor too. A room differs from those in
        // having a ceiling below its top or, if its roof is one face, in being open to the querier.
        let is_room = || {
            hit(head, top).is_some_and(|ceiling| ceiling.y < top.y - SAME_FACE)
                || !geometry.blocked(probe, self.querier.position + Vec3::Y * HEADROOM, head)
        };
        let floor = hit(head, bottom)
            .filter(|floor| floor.y < head.y && point.y - floor.y < top.y - point.y && is_room());
        Some(floor.unwrap_or(top))
    }
}

/// A generator with its projection.
pub(crate) struct ProjectedGenerator<H: Host> {
    pub generator: Box<dyn Generator<H>>,
    pub projection: Projection,
}

impl<H: Host> ProjectedGenerator<H> {
    pub fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.note(self.generator.name());
        self.generator.check(checker)?;
        self.projection.check(checker)
    }

    pub fn produce(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        self.generator.generate(scope, items)?;
        if items.as_mut_slice().iter().any(|item| item.actor.is_none()) {
            let projector = self
                .projection
                .projector(scope, self.generator.needs_ground())?;
            let mut previous = None;
            items
                .retain(|item| item.actor.is_some() || projector.project_item(item, &mut previous));
        }
        self.generator.refine(scope, items)
    }
}
