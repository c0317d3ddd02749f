//! What a test declares about itself.

/// What a test returns, and how it should be scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestKind {
    pub(crate) boolean: bool,
    pub(crate) costly: bool,
    pub(crate) moves_items: bool,
    pub(crate) all_at_once: bool,
    pub(crate) reads_claims: bool,
}

impl TestKind {
    /// A cheap test that returns numbers.
    pub const NUMBER: Self = Self {
        boolean: false,
        costly: false,
        moves_items: false,
        all_at_once: false,
        reads_claims: false,
    };

    /// A cheap test that returns booleans.
    pub const BOOLEAN: Self = Self {
        boolean: true,
        ..Self::NUMBER
    };

    /// Marks it as expensive, so that it runs after the cheap tests have filtered the items.
    #[must_use]
    pub const fn costly(self) -> Self {
        Self {
            costly: true,
            ..self
        }
    }

    /// Marks it as moving the items, so that it runs before all other tests.
    #[must_use]
    pub const fn moves_items(self) -> Self {
        Self {
            moves_items: true,
            ..self
        }
    }

    /// Marks it as a batch test, which gets all the items in one call. The budget is charged
    /// afterwards.
    #[must_use]
    pub const fn all_at_once(self) -> Self {
        Self {
            all_at_once: true,
            ..self
        }
    }

    /// Marks it as reading claims, so that it runs again just before an item is picked.
    #[must_use]
    pub const fn reads_claims(self) -> Self {
        Self {
            reads_claims: true,
            ..self
        }
    }
}
