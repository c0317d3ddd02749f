//! Generators of existing actors and positions.

use crate::{
    ActorId, Category, Checker, Context, Domain, Flag, Generator, Host, Item, Items, Listening,
    Name, Number, Problem, Projection, Scope, macros::settings, projection::ProjectedGenerator,
};

/// Adds the actors from `search` that are within `radius` of `center` and of the right kind. Then
/// sorts all the items by id, and removes duplicates.
fn collect_actors<H: Host>(
    scope: &Scope<'_, '_, H>,
    items: &mut Items<'_, H::Id>,
    (center, radius): (&Item<H::Id>, f32),
    kind: Option<&Name>,
    search: impl FnOnce(&mut dyn FnMut(Item<H::Id>)),
) -> Result<(), Problem> {
    let kind = match kind {
        Some(kind) => Some((scope.actors()?, scope.symbol(Category::ActorKind, kind))),
        None => None,
    };
    let (querier, known) = (scope.querier().actor, items.as_mut_slice().len());
    let mut result = Ok(());
    search(&mut |item| {
        let Some(actor) = item.actor else { return };
        if result.is_ok()
            // An actor with a broken pose is left out, so that it cannot spoil others' queries.
            && item.is_finite()
            && item.position.distance(center.position) <= radius
            && kind.is_none_or(|(actors, kind)| actors.is_kind(querier, actor, kind))
            && (items.as_mut_slice()[..known].binary_search_by_key(&item.actor, |it| it.actor))
                .is_err()
        {
            result = items.push(item);
        }
    });
    order_by_id(items);
    result
}

fn order_by_id<Id: ActorId>(items: &mut Items<'_, Id>) {
    items.as_mut_slice().sort_unstable_by_key(|item| item.actor);
    let mut last = None;
    items.retain(|item| std::mem::replace(&mut last, item.actor) != item.actor);
}

settings! {
    /// The actors of one kind near each centre, in order of id.
    #[doc(alias = "ActorsOfClass")]
    ActorsOfKind {
        /// The centres. Default: the querier.
        around: Context = Context::Querier,
        /// In metres; at 0 or less there are none. Default: 5.
        radius: Number = 5.0,
        /// Whether to ignore the radius. Default: false.
        anywhere: Flag = false,
        /// Whether the querier can be one of them. Default: false.
        include_querier: Flag = false,
    }
    optional {
        /// The kind. Default: any.
        kind: Name,
    }
}

impl<H: Host> Generator<H> for ActorsOfKind {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.names(Category::ActorKind, &mut self.kind);
        checker.number("radius", &mut self.radius, Domain::Unbounded)?;
        checker.flag(&mut self.anywhere)?;
        // The default stays out of the fingerprint, so that saved runs still match their queries.
        if self.include_querier != false.into() {
            checker.flag(&mut self.include_querier)?;
        }
        checker.context("around", &mut self.around)
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let actors = scope.actors()?;
        let radius = if scope.flag(&self.anywhere) {
            f32::INFINITY
        } else {
            scope.number(&self.radius)
        };
        if radius <= 0.0 {
            return Ok(());
        }
        let querier = scope.querier().actor;
        let excluded = querier.filter(|_| !scope.flag(&self.include_querier));
        scope.members(&self.around).iter().try_for_each(|center| {
            collect_actors(
                scope,
                items,
                (center, radius),
                self.kind.as_ref(),
                |found| {
                    actors.near(querier, center.position, radius, &mut |item| {
                        if item.actor != excluded {
                            found(item);
                        }
                    });
                },
            )
        })
    }
}

settings! {
    /// The actors that a listener perceives, in order of id, each at its last known location.
    PerceivedActors {
        /// The listeners. Default: the querier.
        listener: Context = Context::Querier,
        /// Whether actors that are only remembered count. Default: true.
        remembered: Flag = true,
    }
    optional {
        /// The kind of actor. Default: any.
        kind: Name,
        /// The sense. Default: any.
        sense: Name,
        /// The greatest distance from the listener, in metres. Default: any.
        radius: Number,
    }
}

impl<H: Host> Generator<H> for PerceivedActors {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.names(Category::ActorKind, &mut self.kind);
        checker.names(Category::Sense, &mut self.sense);
        checker.flag(&mut self.remembered)?;
        if let Some(radius) = &mut self.radius {
            checker.number("radius", radius, Domain::Unbounded)?;
        }
        checker.context("listener", &mut self.listener)
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let perception = scope.perception()?;
        let radius = self
            .radius
            .as_ref()
            .map_or(f32::INFINITY, |radius| scope.number(radius));
        for member in scope.members(&self.listener).iter() {
            let Some(listener) = member.actor else {
                continue;
            };
            let listening = Listening {
                querier: scope.querier().actor,
                listener,
                sense: self
                    .sense
                    .as_ref()
                    .map(|sense| scope.symbol(Category::Sense, sense)),
                remembered: scope.flag(&self.remembered),
            };
            collect_actors(
                scope,
                items,
                (member, radius),
                self.kind.as_ref(),
                |found| {
                    perception.perceived(&listening, found);
                },
            )?;
        }
        Ok(())
    }
}

settings! {
    /// The position of each member of a context. By default it is not projected.
    CurrentLocation {
        /// The context. Default: the querier.
        of: Context = Context::Querier,
    }
}

impl<H: Host> Generator<H> for CurrentLocation {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.context("of", &mut self.of)
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        scope
            .members(&self.of)
            .iter()
            .try_for_each(|member| items.push(member.position))
    }

    fn needs_ground(&self) -> bool {
        false
    }
}

/// The items of several generators, each with its own projection, in order. A mix of points and
/// actors yields points.
pub struct Composite<H: Host> {
    sources: Vec<ProjectedGenerator<H>>,
}

impl<H: Host> Default for Composite<H> {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
        }
    }
}

impl<H: Host> Composite<H> {
    /// A composite of no generators.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a generator.
    #[must_use]
    pub fn with(self, generator: impl Generator<H>, projection: impl Into<Projection>) -> Self {
        self.with_boxed(Box::new(generator), projection.into())
    }

    /// Like [`Composite::with`], for a generator chosen at run time.
    #[must_use]
    pub fn with_boxed(mut self, generator: Box<dyn Generator<H>>, projection: Projection) -> Self {
        self.sources.push(ProjectedGenerator {
            generator,
            projection,
        });
        self
    }
}

impl<H: Host> Generator<H> for Composite<H> {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.note(self.sources.len());
        self.sources
            .iter_mut()
            .try_for_each(|source| source.check(checker))
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        self.sources
            .iter()
            .try_for_each(|source| source.produce(scope, &mut items.tail()))
    }

    fn needs_ground(&self) -> bool {
        false
    }
}
