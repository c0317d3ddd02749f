//! The descriptions of nodes and attachments, with their options.

use crate::{
    AbortMode, AnyDecorator, AnyService, Host, Node, NodeKind, Notify, model::flat::Caption,
    node::Body,
};

pub(crate) fn caption<H: Host>(node: &Node<H>) -> Caption {
    let (kind, description) = match &node.body {
        Body::Selector => (NodeKind::Selector, "Selector".into()),
        Body::Sequence => (NodeKind::Sequence, "Sequence".into()),
        Body::Parallel(mode) => (
            NodeKind::SimpleParallel,
            format!("SimpleParallel({mode:?})"),
        ),
        Body::Random => (NodeKind::RandomSelector, "RandomSelector".into()),
        Body::Utility => (NodeKind::UtilitySelector, "UtilitySelector".into()),
        Body::Subtree => (NodeKind::RunBehavior, "RunBehavior".into()),
        Body::Named(name) => (NodeKind::RunBehavior, format!("RunBehavior({name})")),
        Body::Dynamic(slot, _) => (
            NodeKind::RunBehaviorDynamic,
            format!("RunBehaviorDynamic({slot})"),
        ),
        Body::Task(task) => (NodeKind::Task, task.0.metadata().description),
    };
    let options = [
        node.weight
            .as_ref()
            .map(|weight| format!("weight {weight}")),
        node.scope.then(|| "decorator scope".into()),
        node.ignore_restart_self
            .then(|| "ignores its restart".into()),
    ];
    Caption {
        kind,
        name: node.name.as_deref().map(Into::into),
        description: with_options(description, options).into(),
        source: node.source.clone(),
    }
}

pub(crate) fn decorator_caption<H: Host>(
    any: &AnyDecorator<H>,
    description: String,
    interval: f32,
) -> String {
    let mode = match any.aborts {
        AbortMode::None => None,
        AbortMode::SelfOnly => Some("aborts Self".into()),
        mode => Some(format!("aborts {mode:?}")),
    };
    let options = [
        mode,
        (any.notify == Notify::OnValueChange).then(|| "on value change".into()),
        (interval > 0.0).then(|| format!("polled every {interval} s")),
    ];
    with_options(
        if any.inverse {
            format!("not {description}")
        } else {
            description
        },
        options,
    )
}

pub(crate) fn service_caption<H: Host>(
    any: &AnyService<H>,
    description: String,
    deviation: f32,
) -> String {
    let schedule = match (any.interval, deviation) {
        (0.0, _) => "every update".into(),
        (interval, 0.0) => format!("every {interval} s"),
        (interval, deviation) => format!("every {interval} ± {deviation} s"),
    };
    let options = [
        Some(schedule),
        any.tick_on_search_start
            .then(|| "ticks on search start".into()),
        any.restart_timer.then(|| "restarts its timer".into()),
    ];
    with_options(description, options)
}

fn with_options(description: String, options: [Option<String>; 3]) -> String {
    options
        .into_iter()
        .flatten()
        .fold(description, |text, option| format!("{text}, {option}"))
}
