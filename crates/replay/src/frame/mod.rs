//! The plain data that a recording is made of. It knows nothing of the other crates.

mod body;
mod mark;
mod reasons;
mod terrain;

pub use body::{Abort, Action, Body, Brain, Detail, Section, Tree, TreeNode};
pub use mark::{Color, Cone, Line, Mark, Overlay, Overlays, Shape};
pub use reasons::{ScoredItem, Scoring, ScoringTest, WhyNot};
pub use terrain::{Link, LinkKind, Obstacle, Terrain, Walkable};

/// Everything that is recorded of one step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Seconds on the game's clock.
    pub time: f64,
    /// The agents. If several have the same id, the first is used.
    pub bodies: Vec<Body>,
    /// Marks that belong to nobody, such as projectiles.
    pub marks: Vec<Mark>,
    /// What happened in the step.
    pub notes: Vec<Note>,
}

impl Frame {
    /// An empty frame.
    pub fn new(time: f64) -> Self {
        Self {
            time,
            ..Self::default()
        }
    }
}

/// An entry in the page's event list.
#[doc(alias = "event")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// The id of the body that the event is about.
    pub actor: u32,
    /// What the list filters by. `hit`, `died` and `aborted` also get markers on the timeline, and
    /// `hit`, `hurt`, `blocked` and `died` show in the world.
    pub kind: String,
    /// The text that follows the kind.
    pub text: String,
    /// The id of the event's target.
    pub target: Option<u32>,
    /// The health that was lost.
    pub damage: Option<f32>,
}

impl Note {
    /// A note with no target.
    pub fn new(actor: u32, kind: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            actor,
            kind: kind.into(),
            text: text.into(),
            target: None,
            damage: None,
        }
    }
}
