//! Why an agent chose as it did: the branches that it did not take, and the scores of a query.

use glam::Vec3;

/// Why one node of a [`Tree`](crate::Tree) is not running.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WhyNot {
    /// The index of the node.
    pub node: u32,
    /// A few words, such as `failed` or `not reached: Attack has priority`.
    pub text: String,
    /// The condition that stopped it: the index of its own node or of one below, and of the
    /// decorator on that.
    pub condition: Option<(u32, u32)>,
    /// The values that the condition saw, or why a task failed.
    pub values: String,
    /// When that was, on the clock of [`Frame::time`](crate::Frame::time), unless it is this frame.
    pub time: Option<f64>,
}

impl WhyNot {
    /// A reason with no condition, values or time.
    pub fn new(node: u32, text: impl Into<String>) -> Self {
        Self {
            node,
            text: text.into(),
            condition: None,
            values: String::new(),
            time: None,
        }
    }
}

/// How a query scored its items.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scoring {
    /// The name of the query.
    pub name: String,
    /// Its tests.
    pub tests: Vec<ScoringTest>,
    /// Its items.
    pub items: Vec<ScoredItem>,
    /// The index of the item that the agent took.
    pub taken: Option<usize>,
}

/// One test of a [`Scoring`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScoringTest {
    /// Its name.
    pub name: String,
    /// Whether its values are 1 for a match and 0 otherwise.
    pub is_boolean: bool,
    /// Whether it adds to the score, and does not only filter.
    pub scores: bool,
}

/// One item of a [`Scoring`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScoredItem {
    /// The name of an actor. Empty for a point.
    pub name: String,
    /// Where it is.
    pub position: Vec3,
    /// From 0 to 1, if it passed every test.
    pub score: Option<f32>,
    /// The index of the test that rejected it.
    pub rejected_by: Option<u32>,
    /// What each test measured, if it got that far.
    pub values: Vec<Option<f32>>,
    /// Each test's part of the score.
    pub parts: Vec<f32>,
}
