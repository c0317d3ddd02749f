//! Building a query, and the checked result.

use std::fmt;

use crate::{
    Category, Checker, Claims, Error, Generator, Host, Location, Outcome, Plain, Problem,
    Projection, Purpose, Request, Rules, RunMode, Runner, Test, TestKind, Value, check::Links,
    projection::Source,
};

/// How many items a generator may make unless the query says otherwise.
pub const DEFAULT_MAX_ITEMS: u32 = 10_000;

/// The most that a query may raise its `max_items` to.
pub const MAX_ITEMS: u32 = 1_000_000;

/// The most tests in an option. A run holds a value for each test and item.
pub const MAX_TESTS: usize = 256;

pub(crate) struct Stage<H: Host> {
    pub test: Box<dyn Test<H>>,
    pub rules: Rules,
    pub kind: TestKind,
}

/// A generator with its tests. The first option of a query that has a survivor gives the result.
pub struct QueryOption<H: Host = Plain> {
    pub(crate) source: Source<H>,
    /// In the order written.
    pub(crate) stages: Vec<Stage<H>>,
    /// Indices into `stages`, in the order run.
    pub(crate) order: Vec<usize>,
    auto_sort: bool,
}

impl<H: Host> QueryOption<H> {
    /// An option with the default projection and no tests.
    pub fn new(generator: impl Generator<H>) -> Self {
        Self::boxed(Box::new(generator))
    }

    /// Like [`QueryOption::new`], for a generator chosen at run time.
    pub fn boxed(generator: Box<dyn Generator<H>>) -> Self {
        let source = Source {
            generator,
            projection: Projection::new(),
        };
        Self {
            source,
            stages: Vec::new(),
            order: Vec::new(),
            auto_sort: true,
        }
    }

    /// Sets how the generator's points are put on the ground.
    #[must_use]
    pub fn projection(mut self, projection: impl Into<Projection>) -> Self {
        self.source.projection = projection.into();
        self
    }

    /// Adds a test.
    #[must_use]
    pub fn test(self, test: impl Test<H>, rules: Rules) -> Self {
        self.boxed_test(Box::new(test), rules)
    }

    /// Like [`QueryOption::test`], for a test chosen at run time.
    #[must_use]
    pub fn boxed_test(mut self, test: Box<dyn Test<H>>, rules: Rules) -> Self {
        self.stages.push(Stage {
            test,
            rules,
            kind: TestKind::NUMBER,
        });
        self
    }

    /// Whether tests are sorted for speed (the default) or run as written. Sorted, those that
    /// move items come first, then those that filter, then the rest; in each group, cheap first.
    #[must_use]
    pub fn auto_sort(mut self, auto_sort: bool) -> Self {
        self.auto_sort = auto_sort;
        self
    }

    fn check(&mut self, index: usize, checker: &mut Checker) -> Result<(), Problem> {
        checker.location = Location::at(index, None);
        if self.stages.len() > MAX_TESTS {
            let reason = format!("must be at most {MAX_TESTS}, not {}", self.stages.len());
            return Err(Problem::setting("tests", reason));
        }
        self.source.check(checker)?;
        for (test, stage) in self.stages.iter_mut().enumerate() {
            checker.location = Location::at(index, Some(test));
            checker.note(stage.test.name());
            stage.kind = stage.test.check(checker)?;
            stage.rules.check(checker, stage.kind)?;
        }
        self.order = (0..self.stages.len()).collect();
        if self.auto_sort {
            self.order.sort_by_key(|&test| match &self.stages[test] {
                Stage { kind, .. } if kind.moves_items => (0, false),
                Stage { kind, rules, .. } if rules.purpose != Purpose::Score => (1, kind.costly),
                Stage { kind, .. } => (2, kind.costly),
            });
        }
        checker.note(&self.order);
        Ok(())
    }
}

/// A query that is not yet checked. See [`Query::builder`].
pub struct QueryBuilder<H: Host = Plain> {
    name: String,
    params: Vec<(String, Value)>,
    options: Vec<QueryOption<H>>,
    mode: RunMode,
    max_items: u32,
}

impl<H: Host> QueryBuilder<H> {
    /// Declares a parameter, with its default.
    #[must_use]
    pub fn param(mut self, name: impl Into<String>, default: impl Into<Value>) -> Self {
        self.params.push((name.into(), default.into()));
        self
    }

    /// Adds an option, as a fallback for those before it.
    #[must_use]
    pub fn option(mut self, option: QueryOption<H>) -> Self {
        self.options.push(option);
        self
    }

    /// Sets the run mode of requests that give none. Default: [`RunMode::Best`].
    #[must_use]
    pub fn mode(mut self, mode: RunMode) -> Self {
        self.mode = mode;
        self
    }

    /// Sets how many items a generator may make, up to [`MAX_ITEMS`]. Default:
    /// [`DEFAULT_MAX_ITEMS`].
    #[must_use]
    pub fn max_items(mut self, max_items: u32) -> Self {
        self.max_items = max_items;
        self
    }

    /// Checks the query.
    ///
    /// # Errors
    /// The first invalid setting or undeclared parameter, with its option and test.
    pub fn build(mut self) -> Result<Query<H>, Error> {
        let mut checker = Checker::new(self.max_items);
        if let Err(problem) = self.check(&mut checker) {
            return Err(checker.location.error(&self.name, problem));
        }
        let Self {
            name,
            options,
            mode,
            max_items,
            ..
        } = self;
        let fingerprint = checker.fingerprint();
        Ok(Query {
            name,
            options,
            mode,
            max_items,
            fingerprint,
            links: checker.links,
        })
    }

    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        if self.options.is_empty() {
            return Err(Problem::setting("options", "must not be empty"));
        }
        if self.max_items > MAX_ITEMS {
            let reason = format!("must be at most {MAX_ITEMS}, not {}", self.max_items);
            return Err(Problem::setting("max_items", reason));
        }
        checker.note((self.mode, self.max_items));
        for (name, default) in &self.params {
            checker.declare(name, *default)?;
        }
        (self.options.iter_mut().enumerate())
            .try_for_each(|(index, option)| option.check(index, checker))
    }
}

/// A checked query. Put it in an `Arc` to share it, and to hand it to a
/// [`Scheduler`](crate::Scheduler).
pub struct Query<H: Host = Plain> {
    name: String,
    pub(crate) options: Vec<QueryOption<H>>,
    pub(crate) mode: RunMode,
    pub(crate) max_items: u32,
    pub(crate) links: Links,
    fingerprint: u64,
}

impl<H: Host> Query<H> {
    /// Starts a query. The name is used in errors and in saved state.
    pub fn builder(name: impl Into<String>) -> QueryBuilder<H> {
        QueryBuilder {
            name: name.into(),
            params: Vec::new(),
            options: Vec::new(),
            mode: RunMode::Best,
            max_items: DEFAULT_MAX_ITEMS,
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A hash of its options, settings and parameters, the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The run mode of requests that give none.
    pub fn mode(&self) -> RunMode {
        self.mode
    }

    /// The names of one category: parameters as declared, others in the order of first use.
    pub fn names(&self, category: Category) -> &[String] {
        &self.links.list(category).names
    }

    /// Where each of [`Query::names`] is first used.
    pub fn first_uses(&self, category: Category) -> &[Location] {
        &self.links.list(category).uses
    }

    /// The default, and so the type, of each parameter in [`Query::names`].
    pub fn param_defaults(&self) -> &[Value] {
        &self.links.defaults
    }

    /// Resolves the names that services are given (every category but contexts and parameters)
    /// to the game's own keys, which then arrive as [`Symbol::key`](crate::Symbol::key).
    ///
    /// # Errors
    /// [`Problem::UnknownName`] for the first name that `resolve` does not know.
    pub fn bind(
        mut self,
        mut resolve: impl FnMut(Category, &str) -> Option<u64>,
    ) -> Result<Self, Error> {
        for (category, list) in Category::ALL.into_iter().zip(&mut self.links.lists) {
            if matches!(category, Category::Context | Category::Param) {
                continue;
            }
            for ((name, key), location) in list.names.iter().zip(&mut list.keys).zip(&list.uses) {
                *key = resolve(category, name).ok_or_else(|| {
                    let (name, known) = (name.clone(), Vec::new());
                    location.error(
                        &self.name,
                        Problem::UnknownName {
                            category,
                            name,
                            known,
                        },
                    )
                })?;
            }
        }
        Ok(self)
    }

    /// Runs it to the end, with no claims. A [`Runner`] does the same without allocating.
    pub fn run(&self, world: &H::World<'_>, request: &Request<H::Id>) -> Outcome<H::Id> {
        Runner::new().run(self, world, request, &Claims::new())
    }
}

impl<H: Host> fmt::Debug for Query<H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Query"))
            .field("name", &self.name)
            .field("fingerprint", &self.fingerprint)
            .finish_non_exhaustive()
    }
}
