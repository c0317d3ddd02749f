//! The marks, the table and the scores of an actor's latest query.

use std::collections::BTreeMap;

use skirmish::eqs::{Fate, ItemReport, OptionReport, Purpose, Status};
use skirmish::{ActorId, ExplainedQuery, World};

use crate::{Color, Mark, Overlay, ScoredItem, Scoring, ScoringTest, Section, Shape};

/// The radius of the ring round the item that was taken, in metres.
const RING: f32 = 0.3;
const TAKEN: Color = Color([0xff, 0xff, 0xff]);

fn options(query: &ExplainedQuery) -> &[OptionReport<ActorId>] {
    (query.outcome.report.as_ref()).map_or(&[], |report| &report.options)
}

fn score(item: &ItemReport<ActorId>) -> Option<f32> {
    match item.fate {
        Fate::Scored(score) => Some(score),
        _ => None,
    }
}

/// The items of the last option that was tried, and a ring round the one that was taken.
pub(crate) fn marks(query: &ExplainedQuery) -> impl Iterator<Item = Mark> {
    let scores = options(query).last().map(|option| {
        let items = option.items.iter().map(|item| (item.position, score(item)));
        Mark::new(Overlay::Queries, Shape::Scores(items.collect()))
            .labeled(format!("Score in {}", query.name))
    });
    let ring = query.taken.map(|item| {
        let (center, radius) = (item.position, RING);
        Mark::new(Overlay::Queries, Shape::Circle { center, radius }).colored(TAKEN)
    });
    scores.into_iter().chain(ring)
}

/// The scores of the last option that was tried.
pub(crate) fn scoring(world: World<'_>, query: &ExplainedQuery) -> Option<Scoring> {
    let option = options(query).last()?;
    let total = |item: &ItemReport<_>| item.weighted.iter().sum::<f32>();
    let best = option
        .items
        .iter()
        .map(total)
        .fold(f32::MIN_POSITIVE, f32::max);
    let tests = option.tests.iter().map(|test| ScoringTest {
        name: test.name.clone(),
        is_boolean: test.boolean,
        scores: test.purpose != Purpose::Filter,
    });
    let items = option.items.iter().map(|item| ScoredItem {
        name: (item.actor.map(|id| world.show_actor(id))).unwrap_or_default(),
        position: item.position,
        score: score(item),
        rejected_by: match item.fate {
            Fate::Rejected(test) => Some(test),
            _ => None,
        },
        values: item.raw.clone(),
        parts: item.weighted.iter().map(|part| part / best).collect(),
    });
    Some(Scoring {
        name: query.name.to_string(),
        tests: tests.collect(),
        items: items.collect(),
        taken: query.taken.map(|item| item.index as usize),
    })
}

/// How the query ended, and which tests rejected its items.
pub(crate) fn table(query: &ExplainedQuery) -> Section {
    let mut section = Section::new("Last query");
    section.row(&query.name, format_args!("on tick {}", query.tick));
    if let Status::Error(error) = &query.outcome.status {
        section.row("Failed", error);
    }
    for option in options(query) {
        let (mut passed, mut rejected) = (0, BTreeMap::<u32, usize>::new());
        for item in &option.items {
            match item.fate {
                Fate::Scored(_) => passed += 1,
                Fate::Rejected(test) => *rejected.entry(test).or_default() += 1,
                _ => {}
            }
        }
        section.row(
            &option.generator,
            format_args!("{passed} of {} pass", option.items.len()),
        );
        for (test, count) in rejected {
            let test = &option.tests[test as usize].name;
            section.row(
                format_args!("\u{b7} {test}"),
                format_args!("rejects {count}"),
            );
        }
    }
    section
}
