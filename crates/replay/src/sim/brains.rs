//! Records an actor's behaviour tree and its active nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish::bt_core::{BrainStatus, Host, NodeInfo, NodeKind};
use skirmish::{ActorView, Game, Sim};

use crate::{Abort, Body, Brain, Tree, TreeNode};

/// The trees by their two fingerprints, which cover all the text that is shown.
pub(crate) type Trees = BTreeMap<[u64; 2], Arc<Tree>>;

/// Sets `body`'s brain, and labels it with the innermost active node that has a name.
pub(crate) fn describe<G: Game>(
    sim: &Sim<G>,
    actor: ActorView<'_>,
    trees: &mut Trees,
    body: &mut Body,
) {
    let Some(controller) = sim.controller_of(actor.id()) else {
        return;
    };
    let Some(brain) = controller.brain else {
        return;
    };
    let key = [
        brain.tree().fingerprint(),
        brain.tree().source_fingerprint(),
    ];
    let own = trees.entry(key).or_insert_with(|| {
        let mut tree = Tree::default();
        if let Some(top) = brain.tree().nodes().next() {
            append_subtree(&mut tree, None, top);
        }
        Arc::new(tree)
    });
    let (mut tree, mut active) = (own.clone(), Vec::new());
    // A dynamic subtree is drawn under the node that runs it, for as long as it runs.
    let (mut offset, mut slot) = (0, None);
    for node in brain.active_nodes().chain(brain.active_subtree_nodes()) {
        if node.parent().is_none() && !active.is_empty() {
            offset = tree.nodes.len() as u32;
            append_subtree(Arc::make_mut(&mut tree), slot, node);
        }
        let index = offset + u32::from(node.id().0);
        if node.kind() == NodeKind::RunBehaviorDynamic {
            slot = Some(index);
        }
        if let Some(name) = node.name() {
            name.clone_into(&mut body.label);
        }
        active.push(index);
    }
    match brain.status() {
        BrainStatus::Running => {}
        BrainStatus::Finished(_) => body.label = "(finished)".to_owned(),
        status => body.label = format!("({status:?})").to_lowercase(),
    }
    let last_abort = controller.last_abort.map(|abort| Abort {
        summary: super::why_not::abort(sim, actor.id(), abort.t, [&abort.node, &abort.decorator]),
        ..Abort::new(abort.t, abort.node.clone(), abort.decorator.clone())
    });
    body.brain = Some(Brain {
        tree,
        active,
        last_abort,
    });
}

/// Appends `top` and its descendants, depth first.
fn append_subtree<H: Host>(tree: &mut Tree, parent: Option<u32>, top: NodeInfo<'_, H>) {
    let index = tree.nodes.len() as u32;
    tree.nodes.push(TreeNode {
        parent,
        name: top.name().map(str::to_owned),
        description: top.description().to_owned(),
        decorators: top.decorators().map(|(_, text)| text.to_owned()).collect(),
        services: top.services().map(str::to_owned).collect(),
        source: top.source().map(str::to_owned),
    });
    for child in top.children() {
        append_subtree(tree, Some(index), child);
    }
}
