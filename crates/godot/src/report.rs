//! Errors for Godot's log, each with the node that it is about.

use std::fmt::Display;

use godot::global::{push_error, push_warning};
use godot::obj::Inherits;
use godot::prelude::*;

/// Why something was refused.
pub type Cause = Box<dyn std::error::Error>;

fn about(node: &Node, message: impl Display) -> [Variant; 1] {
    let name = match node.is_inside_tree() {
        true => node.get_path().to_string(),
        false => node.get_name().to_string(),
    };
    [format!("{name}: {message}").to_variant()]
}

pub fn error<T: Inherits<Node>>(node: &Gd<T>, message: impl Display) {
    push_error(&about(node.upcast_ref(), message));
}

pub fn warning<T: Inherits<Node>>(node: &Gd<T>, message: impl Display) {
    push_warning(&about(node.upcast_ref(), message));
}

/// The value of `result`, or else nothing and an error in the log.
pub fn unless_refused<T: Inherits<Node>, R>(node: &Gd<T>, result: Result<R, Cause>) -> Option<R> {
    result.map_err(|cause| error(node, cause)).ok()
}

/// For work that is tried in every step, and would fill the log.
#[derive(Default)]
pub struct ReportOnce {
    has_failed: bool,
}

impl ReportOnce {
    /// Logs an error unless the last result was one too.
    pub fn check<T: Inherits<Node>>(&mut self, node: &Gd<T>, result: Result<(), Cause>) {
        if !std::mem::replace(&mut self.has_failed, result.is_err()) {
            unless_refused(node, result);
        }
    }
}
