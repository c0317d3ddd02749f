//! Grid generators.

use glam::Vec3;

use super::steps_within;
use crate::{
    Category, Checker, Context, Domain, Fan, Generator, Heading, Host, Item, Items, Name, Number,
    Problem, Scope, macros::settings,
};

settings! {
    /// A world-aligned square of points about each centre. X varies fastest.
    #[doc(alias = "SimpleGrid")]
    Grid {
        /// The centres. Default: the querier.
        around: Context = Context::Querier,
        /// Metres from the centre to a side, 0 to 1e7. Default: 5.
        half_size: Number = 5.0,
        /// Metres between points, above 0. Default: 1.
        spacing: Number = 1.0,
    }
}

impl<H: Host> Generator<H> for Grid {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        check_square(
            checker,
            &mut self.around,
            &mut self.half_size,
            &mut self.spacing,
        )
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let (half_size, spacing) = (scope.number(&self.half_size), scope.number(&self.spacing));
        squares(&scope.members(&self.around), half_size, spacing, items)
    }
}

settings! {
    /// A [`Grid`] with only the points that have a short enough path to or from a centre.
    PathingGrid {
        /// The centres. Default: the querier.
        around: Context = Context::Querier,
        /// Metres from the centre to a side, 0 to 1e7. Default: 5.
        half_size: Number = 5.0,
        /// Metres between points, above 0. Default: 1.
        spacing: Number = 1.0,
        /// The direction of the paths. Default: from the centre.
        heading: Heading = Heading::FromContext,
    }
    optional {
        /// The longest path, in metres, at least 0. Default: 1.5 times `half_size`.
        max_path_length: Number,
        /// The navigation filter of the paths.
        path_filter: Name,
    }
}

impl<H: Host> Generator<H> for PathingGrid {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.note(self.heading);
        checker.names(Category::NavigationFilter, &mut self.path_filter);
        if let Some(length) = &mut self.max_path_length {
            checker.number("max_path_length", length, Domain::NotNegative)?;
        }
        check_square(
            checker,
            &mut self.around,
            &mut self.half_size,
            &mut self.spacing,
        )
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let (half_size, spacing) = (scope.number(&self.half_size), scope.number(&self.spacing));
        squares(&scope.members(&self.around), half_size, spacing, items)
    }

    fn refine(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let navigation = scope.navigation()?;
        let walker = scope.walker(self.path_filter.as_ref());
        let range = (self.max_path_length.as_ref())
            .map_or(scope.number(&self.half_size) * 1.5, |length| {
                scope.number(length)
            });
        let mut reached = items.take_marks();
        for context in scope.members(&self.around).iter() {
            let fan = Fan {
                context,
                items: items.as_mut_slice(),
                heading: self.heading,
            };
            navigation.paths_within(&walker, &fan, range, &mut |index, path| {
                reached[index] |= path.is_some();
            });
        }
        items.retain_marked(reached);
        Ok(())
    }
}

fn points_per_side(half_size: f32, spacing: f32) -> u64 {
    steps_within(2.0 * f64::from(half_size), spacing).saturating_add(1)
}

fn check_square(
    checker: &mut Checker,
    around: &mut Context,
    half_size: &mut Number,
    spacing: &mut Number,
) -> Result<(), Problem> {
    checker.context("around", around)?;
    let half_size = checker.number("half_size", half_size, Domain::Length)?;
    let spacing = checker.number("spacing", spacing, Domain::Positive)?;
    checker.item_count(points_per_side(half_size, spacing).saturating_pow(2))
}

fn squares<Id>(
    centers: &[Item<Id>],
    half_size: f32,
    spacing: f32,
    items: &mut Items<'_, Id>,
) -> Result<(), Problem> {
    let side = points_per_side(half_size, spacing);
    items.reserve(side.saturating_pow(2).saturating_mul(centers.len() as u64))?;
    let offset = |index: u64| (index as f32 - (side - 1) as f32 / 2.0) * spacing;
    for center in centers {
        for z in 0..side {
            for x in 0..side {
                items.push(center.position + Vec3::new(offset(x), 0.0, offset(z)))?;
            }
        }
    }
    Ok(())
}
