//! The traits that generators and tests implement, built in or the game's own.

use crate::{Checker, Host, Item, Items, Problem, Reading, Scope};

/// The name of a type without its path or generic arguments.
fn short_name<T: ?Sized>() -> &'static str {
    let name = std::any::type_name::<T>();
    let path = name.split_once('<').map_or(name, |(path, _)| path);
    path.rsplit_once("::").map_or(path, |(_, last)| last)
}

/// Makes the candidates of a query.
pub trait Generator<H: Host>: Send + Sync + 'static {
    /// Its name in reports and in the fingerprint. The default is the name of the type.
    fn name(&self) -> &str {
        short_name::<Self>()
    }

    /// Shows every setting to the checker, once, when the query is built.
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem>;

    /// Adds the candidates to `items`.
    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem>;

    /// Whether its points still have to be put on the ground, which is what
    /// [`Onto::Auto`](crate::Onto::Auto) asks. Actors are never projected.
    fn needs_ground(&self) -> bool {
        true
    }

    /// Removes candidates after they have been projected.
    fn refine(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let _ = (scope, items);
        Ok(())
    }
}

/// Measures candidates. [`Rules`](crate::Rules) turn its readings into verdicts and scores.
pub trait Test<H: Host>: Send + Sync + 'static {
    /// Its name in reports and in the fingerprint. The default is the name of the type.
    fn name(&self) -> &str {
        short_name::<Self>()
    }

    /// Shows every setting to the checker, once, when the query is built, and says what sort of
    /// test this is.
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem>;

    /// Records in each reading what it finds for the item at the same index: one value for each
    /// context member. The budget decides how many items come at a time, so no answer may depend
    /// on which others are in the slice.
    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem>;
}

/// What a test yields, and how it is best run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestKind {
    pub(crate) boolean: bool,
    pub(crate) costly: bool,
    pub(crate) moves_items: bool,
    pub(crate) all_at_once: bool,
    pub(crate) reads_claims: bool,
}

impl TestKind {
    /// A cheap test that yields numbers.
    pub const NUMBER: Self = Self {
        boolean: false,
        costly: false,
        moves_items: false,
        all_at_once: false,
        reads_claims: false,
    };

    /// A cheap test that yields booleans.
    pub const BOOLEAN: Self = Self {
        boolean: true,
        ..Self::NUMBER
    };

    /// It runs after the cheap tests, on the items that they leave.
    #[must_use]
    pub const fn costly(self) -> Self {
        Self {
            costly: true,
            ..self
        }
    }

    /// It changes the items' positions, and so runs before all others.
    #[must_use]
    pub const fn moves_items(self) -> Self {
        Self {
            moves_items: true,
            ..self
        }
    }

    /// It shares work between items, so it gets them in one call. The budget pays afterwards.
    #[must_use]
    pub const fn all_at_once(self) -> Self {
        Self {
            all_at_once: true,
            ..self
        }
    }

    /// It reads the claims, so it runs again on the survivors just before one is picked.
    #[must_use]
    pub const fn reads_claims(self) -> Self {
        Self {
            reads_claims: true,
            ..self
        }
    }
}
