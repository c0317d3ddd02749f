//! The plain data that a recording is made of. It knows nothing of the other crates.

mod body;
mod mark;
mod terrain;

pub use body::{Abort, Action, Body, Brain, Detail, Section, Tree, TreeNode};
pub use mark::{Color, Cone, Line, Mark, Overlay, Overlays, Shape};
pub use terrain::{Link, Obstacle, Terrain, Walkable};

/// Everything that is recorded of one step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Seconds on the game's clock.
    pub time: f64,
    /// Who is there. Of several bodies with one id, the first counts.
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

/// A line of the event list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// The id of the body that did it, or that it befell.
    pub actor: u32,
    /// What the list filters by. `hit`, `died` and `aborted` also get markers on the timeline, and
    /// `hit`, `hurt`, `blocked` and `died` show in the world.
    pub kind: String,
    /// The rest of the line.
    pub text: String,
    /// To whom it was done.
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
