//! Tests on the navmesh.

use crate::{
    Category, Checker, Context, Domain, Fan, Flag, Heading, Host, Item, Name, Number, PathSize,
    Problem, Projection, Reading, Scope, Test, TestKind,
    macros::{choice, settings},
};

choice! {
    /// What a path test returns.
    PathMode {
        /// True if there is a complete path.
        Exists,
        /// Its cost.
        Cost,
        /// Its length, in metres.
        Length,
    }
}

impl PathMode {
    fn kind(self) -> TestKind {
        match self {
            Self::Exists => TestKind::BOOLEAN.costly(),
            Self::Cost | Self::Length => TestKind::NUMBER.costly(),
        }
    }

    fn record(self, path: Option<PathSize>, skip_unreachable: bool, reading: &mut Reading) {
        match (self, path) {
            (Self::Exists, _) => reading.boolean(path.is_some()),
            (Self::Cost, Some(path)) => reading.number(path.cost),
            (Self::Length, Some(path)) => reading.number(path.length),
            (_, None) if skip_unreachable => reading.discard(),
            (_, None) => reading.number(f32::INFINITY),
        }
    }
}

settings! {
    /// The path between the item and a context. Costs and lengths need one search for each item.
    Pathfinding {
        /// The context. Default: the querier.
        to: Context = Context::Querier,
        /// What is measured. Default: whether there is a path.
        mode: PathMode = PathMode::Exists,
        /// The direction of the path. Default: from the context.
        heading: Heading = Heading::FromContext,
        /// Whether an item with no path is removed, rather than given an infinite cost or
        /// length. Default: true.
        skip_unreachable: Flag = true,
    }
    optional {
        /// The navigation filter. Default: the querier's default filter.
        navigation_filter: Name,
    }
}

impl<H: Host> Test<H> for Pathfinding {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.note((self.mode, self.heading));
        checker.context("to", &mut self.to)?;
        checker.flag(&mut self.skip_unreachable)?;
        checker.names(Category::NavigationFilter, &mut self.navigation_filter);
        Ok(self.mode.kind())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let navigation = scope.navigation()?;
        let walker = scope.walker(self.navigation_filter.as_ref());
        let skip = scope.flag(&self.skip_unreachable);
        for context in scope.members(&self.to).iter() {
            if self.mode == PathMode::Exists {
                let fan = Fan {
                    context,
                    items,
                    heading: self.heading,
                };
                navigation.reachable(&walker, &fan, &mut |index, is| readings[index].boolean(is));
                continue;
            }
            for (item, reading) in items.iter().zip(&mut *readings) {
                let (from, to) = self.heading.ends(context, item);
                self.mode
                    .record(navigation.path(&walker, from, to), skip, reading);
            }
        }
        Ok(())
    }
}

settings! {
    /// [`Pathfinding`] with one search for all the items, out to a limited range.
    PathfindingBatch {
        /// The context. Default: the querier.
        to: Context = Context::Querier,
        /// What is measured. Default: whether there is a path.
        mode: PathMode = PathMode::Exists,
        /// The direction of the path. Default: from the context.
        heading: Heading = Heading::FromContext,
        /// Whether an item with no path is removed, rather than given an infinite cost or
        /// length. Default: true.
        skip_unreachable: Flag = true,
        /// The longest path, as a multiple of the distance from the context to the farthest
        /// generated item. Default: 1.5.
        range_multiplier: Number = 1.5,
    }
    optional {
        /// The navigation filter. Default: the querier's default filter.
        navigation_filter: Name,
    }
}

impl<H: Host> Test<H> for PathfindingBatch {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.note((self.mode, self.heading));
        checker.number(
            "range_multiplier",
            &mut self.range_multiplier,
            Domain::Positive,
        )?;
        checker.context("to", &mut self.to)?;
        checker.flag(&mut self.skip_unreachable)?;
        checker.names(Category::NavigationFilter, &mut self.navigation_filter);
        Ok(self.mode.kind().all_at_once())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let navigation = scope.navigation()?;
        let walker = scope.walker(self.navigation_filter.as_ref());
        let skip = scope.flag(&self.skip_unreachable);
        for context in scope.members(&self.to).iter() {
            // Rejected items count too, or the range would depend on the order of the tests.
            let distances = scope
                .generated()
                .iter()
                .map(|it| it.position.distance(context.position));
            let range = distances.fold(0.0, f32::max) * scope.number(&self.range_multiplier);
            let fan = Fan {
                context,
                items,
                heading: self.heading,
            };
            navigation.paths_within(&walker, &fan, range, &mut |index, path| {
                self.mode.record(path, skip, &mut readings[index]);
            });
        }
        Ok(())
    }
}

/// Moves the item onto the ground; true if it found any. It runs before other tests. In a data
/// file it has the fields of [`Projection`].
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Project(pub Projection);

impl<H: Host> Test<H> for Project {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        self.0.check(checker)?;
        Ok(TestKind::BOOLEAN.costly().moves_items())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let projector = self.0.projector(scope, true)?;
        for (item, reading) in items.iter_mut().zip(readings) {
            // Which item came before depends on the budget, so it must not be used as a hint.
            reading.boolean(projector.project_item(item, &mut None));
        }
        Ok(())
    }
}
