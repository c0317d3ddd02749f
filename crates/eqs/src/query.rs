//! Builds and validates a query.

use std::fmt;

use crate::setters::setters;
use crate::{
    Category, Checker, Error, Generator, Host, Location, Plain, Problem, Projection, Purpose,
    Rules, RunMode, Test, TestKind, Value, check::NameTable, projection::ProjectedGenerator,
};

/// How many items a generator may make unless the query says otherwise.
pub const DEFAULT_MAX_ITEMS: u32 = 10_000;

/// The most that a query may raise its `max_items` to.
pub const MAX_ITEMS: u32 = 1_000_000;

/// The most tests in an option. A run holds a value for each test and item.
pub const MAX_TESTS: usize = 256;

pub(crate) struct TestEntry<H: Host> {
    pub test: Box<dyn Test<H>>,
    pub rules: Rules,
    pub kind: TestKind,
}

/// A generator with its tests. The first option in which an item passes gives the query's result.
#[doc(alias = "EnvQueryOption")]
pub struct QueryOption<H: Host = Plain> {
    pub(crate) source: ProjectedGenerator<H>,
    /// In the order written.
    pub(crate) tests: Vec<TestEntry<H>>,
    /// Indices into `tests`, in the order run.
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
        let source = ProjectedGenerator {
            generator,
            projection: Projection::new(),
        };
        Self {
            source,
            tests: Vec::new(),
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
        self.tests.push(TestEntry {
            test,
            rules,
            kind: TestKind::NUMBER,
        });
        self
    }

    setters! {
        /// If true, the default, tests are sorted for speed. Those that move items come first, then
        /// those that filter, then the rest; in each group, cheap first.
        auto_sort: bool,
    }

    fn check(&mut self, index: usize, checker: &mut Checker) -> Result<(), Problem> {
        checker.location = Location::at(index, None);
        if self.tests.len() > MAX_TESTS {
            let reason = format!("must be at most {MAX_TESTS}, not {}", self.tests.len());
            return Err(Problem::setting("tests", reason));
        }
        self.source.check(checker)?;
        for (test, entry) in self.tests.iter_mut().enumerate() {
            checker.location = Location::at(index, Some(test));
            checker.note(entry.test.name());
            entry.kind = entry.test.check(checker)?;
            entry.rules.check(checker, entry.kind)?;
        }
        self.order = (0..self.tests.len()).collect();
        if self.auto_sort {
            self.order.sort_by_key(|&test| match &self.tests[test] {
                TestEntry { kind, .. } if kind.moves_items => (0, false),
                TestEntry { kind, rules, .. } if rules.purpose != Purpose::Score => {
                    (1, kind.costly)
                }
                TestEntry { kind, .. } => (2, kind.costly),
            });
        }
        checker.note(&self.order);
        Ok(())
    }
}

/// A query that is being built. See [`Query::builder`].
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

    setters! {
        /// It is the run mode of requests that set none. Default: [`RunMode::Best`].
        mode: RunMode,
        /// It limits a generator's items, and is at most [`MAX_ITEMS`]. Default:
        /// [`DEFAULT_MAX_ITEMS`].
        max_items: u32,
    }

    /// Validates and builds the query.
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
            name_table: checker.name_table,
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

/// A validated query. Put it in an `Arc` to share it, or to pass it to a
/// [`Scheduler`](crate::Scheduler).
#[doc(alias("EnvQuery", "EQS"))]
pub struct Query<H: Host = Plain> {
    name: String,
    pub(crate) options: Vec<QueryOption<H>>,
    pub(crate) mode: RunMode,
    pub(crate) max_items: u32,
    pub(crate) name_table: NameTable,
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
        &self.name_table.list(category).names
    }

    /// Where each of [`Query::names`] is first used.
    pub fn first_uses(&self, category: Category) -> &[Location] {
        &self.name_table.list(category).uses
    }

    /// The default, and so the type, of each parameter in [`Query::names`].
    pub fn param_defaults(&self) -> &[Value] {
        &self.name_table.defaults
    }

    /// Resolves the names that are passed to services (every category but contexts and parameters)
    /// to the game's own keys. Services then get them as [`Symbol::key`](crate::Symbol::key).
    ///
    /// # Errors
    /// [`Problem::UnknownName`] for the first name that `resolve` does not know.
    pub fn bind(
        mut self,
        mut resolve: impl FnMut(Category, &str) -> Option<u64>,
    ) -> Result<Self, Error> {
        for (category, list) in Category::ALL.into_iter().zip(&mut self.name_table.lists) {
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
}

impl<H: Host> fmt::Debug for Query<H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Query"))
            .field("name", &self.name)
            .field("fingerprint", &self.fingerprint)
            .finish_non_exhaustive()
    }
}
