//! A query's result, and its optional debug report.

use glam::Vec3;

use crate::{Error, Purpose};

/// How a query ended.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// An item passed.
    Success,
    /// No item passed in any option.
    NoItems,
    /// It was aborted, or its querier was removed.
    Aborted,
    /// The request was invalid, or a generator or test failed.
    Error(Box<Error>),
}

/// An item that passed every filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Scored<Id> {
    /// Where it is.
    pub position: Vec3,
    /// The actor, if it is one.
    pub actor: Option<Id>,
    /// Its total divided by the best total: from 0 to 1.
    pub score: f32,
    /// Its index in the order of generation.
    pub index: u32,
}

/// The result of a query.
#[doc(alias = "EnvQueryResult")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Outcome<Id> {
    /// How it ended.
    pub status: Status,
    /// The item picked; in [`RunMode::All`](crate::RunMode::All), the best.
    pub picked: Option<Scored<Id>>,
    /// In [`RunMode::All`](crate::RunMode::All), every item that passed, best first. Otherwise
    /// empty.
    pub all: Vec<Scored<Id>>,
    /// The index of the option that gave the result.
    pub option: Option<u32>,
    /// The work done: one unit for each generator run and each item tested.
    pub units: u64,
    /// The details of every item, if the request asked to [explain](crate::Request::explain).
    pub report: Option<Report<Id>>,
}

impl<Id> Outcome<Id> {
    pub(crate) fn empty(status: Status) -> Self {
        Self {
            status,
            picked: None,
            all: Vec::new(),
            option: None,
            units: 0,
            report: None,
        }
    }

    /// Where the picked item is.
    pub fn position(&self) -> Option<Vec3> {
        self.picked.as_ref().map(|picked| picked.position)
    }
}

/// The test values and the result of every item of a run. It displays as a table for each option.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<Id> {
    /// The options that were tried, in order.
    pub options: Vec<OptionReport<Id>>,
}

impl<Id> Report<Id> {
    /// The same report with its actors under other ids, such as names that read better in a table.
    pub fn map_actors<Other>(self, mut rename: impl FnMut(Id) -> Other) -> Report<Other> {
        let mut item = |item: ItemReport<Id>| ItemReport {
            position: item.position,
            actor: item.actor.map(&mut rename),
            raw: item.raw,
            weighted: item.weighted,
            fate: item.fate,
        };
        let options = self.options.into_iter().map(|option| OptionReport {
            generator: option.generator,
            tests: option.tests,
            items: option.items.into_iter().map(&mut item).collect(),
        });
        Report {
            options: options.collect(),
        }
    }
}

/// The report on one option.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct OptionReport<Id> {
    /// The name of the generator.
    pub generator: String,
    /// The tests, in the order written.
    pub tests: Vec<TestReport>,
    /// The items that were generated and found ground, in that order.
    pub items: Vec<ItemReport<Id>>,
}

/// A column of an [`OptionReport`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TestReport {
    /// The name of the test.
    pub name: String,
    /// Whether it filters, scores or does both.
    pub purpose: Purpose,
    /// Whether it returns booleans. Its raw value is then 1 for a match and 0 otherwise.
    pub boolean: bool,
}

/// A row of an [`OptionReport`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ItemReport<Id> {
    /// Where it is.
    pub position: Vec3,
    /// The actor, if it is one.
    pub actor: Option<Id>,
    /// Its raw value for each test; `None` where it was not measured.
    pub raw: Vec<Option<f32>>,
    /// What each test added to its total.
    pub weighted: Vec<f32>,
    /// Its score, or why it has none.
    pub fate: Fate,
}

/// An item's result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Fate {
    /// It passed, with this final score.
    Scored(f32),
    /// The test at this index in [`OptionReport::tests`] rejected it.
    Rejected(u32),
    /// Its actor no longer exists.
    Gone,
}
