//! One agent in one frame.

use std::fmt::Display;
use std::sync::Arc;

use glam::Vec3;

use super::{Mark, Scoring, WhyNot};

/// One agent in one frame.
#[doc(alias("agent", "actor"))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Identifies it across frames.
    pub id: u32,
    /// What it is, such as the name of its archetype. Default: `agent`.
    pub name: String,
    /// Picks its colour.
    pub team: u32,
    /// The position of its feet, stored to a centimetre.
    pub position: Vec3,
    /// Radians about +Y, with 0 facing -Z. Stored to a degree.
    pub yaw: f32,
    /// In metres.
    pub radius: f32,
    /// The fraction of its health that is left, from 0 to 1.
    pub health: Option<f32>,
    /// What it is drawn as doing.
    pub action: Action,
    /// A word or two, shown under it, such as its branch.
    pub label: String,
    /// The state of its behaviour tree.
    pub brain: Option<Brain>,
    /// Marks that are recorded in every frame, such as an active weapon.
    pub marks: Vec<Mark>,
    /// Its tables and overlays. In a frame without them, the page shows the latest and their age.
    pub detail: Option<Detail>,
}

impl Body {
    /// A body of team 0 that faces -Z.
    pub fn new(id: u32, position: Vec3, radius: f32) -> Self {
        Self {
            id,
            name: "agent".to_owned(),
            team: 0,
            position,
            yaw: 0.0,
            radius,
            health: None,
            action: Action::None,
            label: String::new(),
            brain: None,
            marks: Vec::new(),
            detail: None,
        }
    }
}

/// What a body is drawn as doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Nothing special.
    #[default]
    None,
    /// It is winding up an attack. The value is its progress, from 0 to 1.
    WindUp(f32),
    /// Its weapon can hit.
    Strike,
    /// It is blocking.
    Block,
    /// It cannot get where it is going.
    Stuck,
    /// It is dead.
    Dead,
}

/// The state of a behaviour tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brain {
    /// The tree. Equal trees are stored once.
    pub tree: Arc<Tree>,
    /// The indices of the active nodes.
    pub active: Vec<u32>,
    /// The latest abort by a decorator.
    pub last_abort: Option<Abort>,
}

impl Brain {
    /// A brain with no abort yet.
    pub fn new(tree: Arc<Tree>, active: Vec<u32>) -> Self {
        Self {
            tree,
            active,
            last_abort: None,
        }
    }
}

/// A decorator aborted the running branch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Abort {
    /// When, on the clock of [`Frame::time`](crate::Frame::time).
    pub time: f64,
    /// The [title](TreeNode::title) of the node that the decorator is on.
    pub node: Arc<str>,
    /// The decorator, as in [`TreeNode::decorators`].
    pub decorator: Arc<str>,
    /// What stopped, what started and why. Without it, the page gives the node and the decorator.
    pub summary: Option<String>,
}

impl Abort {
    /// An abort with no summary.
    pub fn new(time: f64, node: impl Into<Arc<str>>, decorator: impl Into<Arc<str>>) -> Self {
        Self {
            time,
            node: node.into(),
            decorator: decorator.into(),
            summary: None,
        }
    }
}

/// A behaviour tree, for drawing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tree {
    /// The nodes in depth-first order, with siblings from the highest priority down.
    pub nodes: Vec<TreeNode>,
}

impl FromIterator<TreeNode> for Tree {
    fn from_iter<Nodes: IntoIterator<Item = TreeNode>>(nodes: Nodes) -> Self {
        let nodes = nodes.into_iter().collect();
        Self { nodes }
    }
}

/// One box of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeNode {
    /// The parent's index, which must be lower than this node's. Otherwise it is drawn as a root.
    pub parent: Option<u32>,
    /// The name that its author gave it.
    pub name: Option<String>,
    /// Its type and parameters.
    pub description: String,
    /// The descriptions of its decorators.
    pub decorators: Vec<String>,
    /// The descriptions of its services.
    pub services: Vec<String>,
    /// Where it was written, as `file:line`.
    pub source: Option<String>,
}

impl TreeNode {
    /// A node with no name and nothing attached.
    pub fn new(parent: Option<u32>, description: impl Into<String>) -> Self {
        Self {
            parent,
            name: None,
            description: description.into(),
            decorators: Vec::new(),
            services: Vec::new(),
            source: None,
        }
    }

    /// Its name, or else its description.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.description)
    }
}

/// The tables and overlays that are shown while an agent is selected.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// Its tables.
    pub sections: Vec<Section>,
    /// Its overlays.
    pub marks: Vec<Mark>,
    /// Why the nodes of its [tree](Brain::tree) are not running.
    pub why_not: Vec<WhyNot>,
    /// The scores of its latest query. They are encoded again only when this is another `Arc`.
    pub scoring: Option<Arc<Scoring>>,
}

/// A table of names and values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Each name with its value.
    pub rows: Vec<(String, String)>,
}

impl Section {
    /// An empty table. One that stays empty is not shown.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            rows: Vec::new(),
        }
    }

    /// Adds a row.
    pub fn row(&mut self, name: impl Display, value: impl Display) -> &mut Self {
        self.rows.push((name.to_string(), value.to_string()));
        self
    }
}
