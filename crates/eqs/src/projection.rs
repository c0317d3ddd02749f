//! Projects points onto the ground.

use glam::Vec3;

use crate::{
    Category, Checker, Domain, Generator, Geometry, Ground, Host, Item, Items, Name, Navigation,
    Number, Probe, Problem, Reach, Scope, Solid, Walker,
    macros::{choice, settings},
};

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
            Onto::Auto | Onto::Navigation => Surface::Navigation(
                scope.navigation()?,
                scope.walker(self.navigation_filter.as_ref()),
            ),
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
            reach,
            lift: scope.number(&self.vertical_offset),
        })
    }
}

enum Surface<'a, Id> {
    None,
    Navigation(&'a dyn Navigation<Id>, Walker<'a, Id>),
    Geometry(&'a dyn Geometry<Id>, Probe<'a, Id>),
}

/// A projection with its settings evaluated and its service looked up.
pub(crate) struct Projector<'a, Id> {
    surface: Surface<'a, Id>,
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
            Surface::Navigation(navigation, walker) => match previous {
                Some(previous) => navigation.project_after(walker, position, self.reach, previous),
                None => navigation.project(walker, position, self.reach),
            },
            Surface::Geometry(geometry, probe) => {
                let top = position + Vec3::Y * self.reach.up;
                let bottom = position - Vec3::Y * self.reach.down;
                let position = top + (bottom - top) * geometry.cast(probe, top, bottom)?;
                Some(Ground {
                    position,
                    hint: None,
                })
            }
        }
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
