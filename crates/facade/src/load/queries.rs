//! Reads environment queries.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::mistake::Mistakes;
use super::reading::Entry;
use super::{Element, Loader, Mistake, Reading, Span};
use crate::brain::{Blueprint, Game, Queries, query_fault};
use crate::eqs::{
    self, Composite, CurrentLocation, Generator, Projection, Query, QueryBuilder, QueryOption,
    Random, Rules, RunMode,
};

/// The fields that every query has, besides `options`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct QueryOptions {
    /// How the winner is picked.
    mode: RunMode,
    /// The default of each parameter, which settings read as `Param("Name")`.
    params: BTreeMap<String, eqs::Value>,
    /// A generator that makes more items than this is an error. Up to 1,000,000. Default 10,000.
    max_items: Option<u32>,
}

impl QueryOptions {
    fn apply<G: Game>(&self, query: QueryBuilder<Queries<G>>) -> QueryBuilder<Queries<G>> {
        let query = query
            .mode(self.mode)
            .max_items(self.max_items.unwrap_or(eqs::DEFAULT_MAX_ITEMS));
        let params = self.params.iter();
        params.fold(query, |query, (name, value)| query.param(name, *value))
    }
}

/// A part with a mistake is replaced by a placeholder, so that the others keep their indices.
pub(super) fn read<G: Game>(
    loader: &Loader<G>,
    reading: &Reading<'_>,
    blueprint: &mut Blueprint<G>,
) {
    let mistakes = &reading.mistakes;
    let placeholder = || QueryOption::new(CurrentLocation::default());
    for Entry { name, value, .. } in reading.entries("queries") {
        let header = || {
            let mut element = Element::new(value)?;
            Ok::<_, Vec<Mistake>>((
                element.items("options")?,
                element.take_rest::<QueryOptions>()?,
            ))
        };
        let Some((options, settings)) = mistakes.note(header()) else {
            blueprint.query(name, |query| query.option(placeholder()));
            continue;
        };
        blueprint.query(name, |query| {
            let query = settings.apply(query);
            let options = options.iter().map(|span| {
                mistakes
                    .attempt(|| option(loader, span, &settings, mistakes))
                    .unwrap_or_else(placeholder)
            });
            options.fold(query, |query, option| query.option(option))
        });
    }
}

fn option<G: Game>(
    loader: &Loader<G>,
    span: &Span,
    settings: &QueryOptions,
    mistakes: &Mistakes,
) -> Result<QueryOption<Queries<G>>, Vec<Mistake>> {
    let mut element = Element::new(span)?;
    let (source, tests, auto_sort) = (
        element.required("generator"),
        element.items("tests")?,
        element.parse("auto_sort")?,
    );
    element.finish()?;
    let mut option = match mistakes.note(generator(loader, &source?, settings)) {
        Some((generator, projection)) => QueryOption::boxed(generator).projection(projection),
        None => QueryOption::new(CurrentLocation::default()),
    };
    for span in &tests {
        let read = || {
            let mut element = Element::new(span)?;
            let rules: Rules = element.take()?;
            let (_, read) = loader
                .tests
                .get(span.kind().text())
                .ok_or_else(|| loader.unknown(&element, &["test"], &[]))?;
            Ok::<_, Vec<Mistake>>((read(&mut element)?, rules))
        };
        option = match mistakes.note(read()) {
            Some((test, rules)) => option.boxed_test(test, rules),
            None => option.test(Random::default(), Rules::default()),
        };
    }
    Ok(option.auto_sort(auto_sort.unwrap_or(true)))
}

type Source<G> = (Box<dyn Generator<Queries<G>>>, Projection);

fn generator<G: Game>(
    loader: &Loader<G>,
    span: &Span,
    settings: &QueryOptions,
) -> Result<Source<G>, Vec<Mistake>> {
    let mut element = Element::new(span)?;
    let projection: Projection = element.take()?;
    if span.kind().text() != "Composite" {
        let (_, read) = loader
            .generators
            .get(span.kind().text())
            .ok_or_else(|| loader.unknown(&element, &["generator"], &["Composite"]))?;
        // A query's error names only the option, so each generator is first tried on its own.
        let alone = QueryOption::boxed(read(&mut element.clone())?).projection(projection.clone());
        return match settings.apply(Query::builder("")).option(alone).build() {
            Err(error) if error.location.option.is_some() => {
                Err(span.blame(&query_fault(&error.problem)).into())
            }
            _ => Ok((read(&mut element)?, projection)),
        };
    }
    let parts = element.items("of")?;
    element.finish()?;
    let mut composite = Composite::new();
    for part in &parts {
        let (part, projection) = generator(loader, part, settings)?;
        composite = composite.with_boxed(part, projection);
    }
    Ok((Box::new(composite), projection))
}
