//! Checks that restored progress is a state that the runner could have produced.

use crate::{
    Host,
    model::flat::{Flat, Kind, NO_NODE, TOP},
    state::{Goal, Lane, OBSERVER_SETS, Phase, Set, State, Words, bits},
};

impl Words {
    /// The words to save. The `Fired` bits are cleared, since an idle update leaves them set, and a
    /// restored brain must save the same bytes as the original.
    pub(crate) fn lasting<H: Host>(&self, tree: &Flat<H>) -> Vec<u32> {
        let mut words = self.0.to_vec();
        for group in 0..tree.masks.len() {
            words[tree.layout.observers + group * OBSERVER_SETS + Set::Fired as usize] = 0;
        }
        words
    }
}

pub(super) fn is_valid<H: Host>(tree: &Flat<H>, state: &State<H>) -> bool {
    let exists = |index: u16| usize::from(index) < tree.nodes.len();
    let lanes: Vec<Lane> = (0..tree.layout.lane_count)
        .map(|lane| state.words.lane(tree, lane))
        .collect();
    (state.tip == NO_NODE || exists(state.tip) && !tree.node(state.tip).is_leaf())
        && lanes.iter().all(|lane| exists(lane.node))
        && lanes
            .iter()
            .zip(0..)
            .all(|(lane, index)| is_lane_valid(tree, state, *lane, index))
        && is_goal_valid(tree, state, &lanes)
        && are_bits_valid(tree, state)
        && are_subtrees_valid(tree, state)
}

fn is_lane_valid<H: Host>(tree: &Flat<H>, state: &State<H>, lane: Lane, index: u8) -> bool {
    let node = tree.node(lane.node);
    let in_parallel = lane.node != TOP && matches!(tree.node(node.parent).kind, Kind::Parallel(_));
    let placed = node.lane == index
        && state.result.is_none()
        && if node.is_main {
            tree.contains(node.parent, state.tip)
        } else {
            node.parent == state.tip
        };
    match lane.phase {
        Phase::Empty => true,
        Phase::Running => placed && node.is_leaf(),
        Phase::Aborting => placed && node.is_leaf() && state.goal.is_some(),
        Phase::Ended | Phase::Looping => placed,
        Phase::Held => placed && node.is_main,
        Phase::Rerun => placed && (lane.node == TOP || in_parallel && !node.is_main),
    }
}

fn is_goal_valid<H: Host>(tree: &Flat<H>, state: &State<H>, lanes: &[Lane]) -> bool {
    let unwinds_from = |first: u8| {
        lanes.iter().zip(0..).all(|(lane, index)| match lane.phase {
            Phase::Empty | Phase::Aborting => index >= first,
            _ => index < first,
        })
    };
    let index = match state.goal {
        None if state.tip == NO_NODE => return true,
        None => {
            // Every lane down to the end of the chain is in use, but for a background yet to start.
            let used = tree.node(state.tip).lane;
            return lanes[..=usize::from(used)]
                .iter()
                .all(|lane| lane.phase != Phase::Empty);
        }
        Some(Goal::Stop) => return unwinds_from(0),
        Some(Goal::Fail(index) | Goal::Seek(index) | Goal::Join(index) | Goal::Swap(index)) => {
            index
        }
    };
    let Some(node) = tree.nodes.get(usize::from(index)) else {
        return false;
    };
    let on_chain = |index: u16| index == NO_NODE || tree.contains(index, state.tip);
    match state.goal {
        Some(Goal::Join(_)) => {
            matches!(node.kind, Kind::Parallel(_)) && on_chain(index) && unwinds_from(node.lane + 1)
        }
        Some(Goal::Swap(_)) => {
            node.is_leaf()
                && (node.parent == state.tip || node.is_main && on_chain(node.parent))
                && unwinds_from(node.lane)
        }
        Some(Goal::Fail(_)) => !node.is_main && on_chain(node.parent) && unwinds_from(node.lane),
        _ => {
            (index == TOP || !node.observers.is_empty())
                && can_reach(tree, state.tip, index)
                && unwinds_from(node.lane)
        }
    }
}

/// Whether the path from the active chain to this node leaves no scope, and so crosses no parallel.
pub(super) fn can_reach<H: Host>(tree: &Flat<H>, tip: u16, index: u16) -> bool {
    let mut above = tree.node(index).parent;
    while above != NO_NODE && !tree.contains(above, tip) {
        if tree.node(above).scope {
            return false;
        }
        above = tree.node(above).parent;
    }
    true
}

fn are_bits_valid<H: Host>(tree: &Flat<H>, state: &State<H>) -> bool {
    let word = |at: usize| state.words.0[at];
    let observers = (0..tree.masks.len()).all(|group| {
        let at = tree.layout.observers + group * OBSERVER_SETS;
        word(at + Set::Visited as usize) == 0
            && bits(group, word(at + Set::Listening as usize)).all(|observer| {
                usize::from(observer) < tree.observers.len()
                    && can_reach(tree, state.tip, tree.observer(observer).node)
            })
    });
    let services = (0..tree.services.len().div_ceil(32)).all(|group| {
        bits(group, word(tree.layout.active_services + group))
            .all(|service| usize::from(service) < tree.services.len())
    });
    observers && services
}

/// A subtree has progress exactly while its node is active.
fn are_subtrees_valid<H: Host>(tree: &Flat<H>, state: &State<H>) -> bool {
    let running = state.running_slot(tree);
    state
        .subtrees
        .iter()
        .enumerate()
        .all(|(slot, subtree)| match subtree {
            None => running != Some(slot),
            Some(subtree) => {
                let is_busy = subtree.state.last_lane(&subtree.tree.0).phase != Phase::Empty;
                let stops = subtree.state.goal == Some(Goal::Stop);
                let is_aborted =
                    running == Some(slot) && state.last_lane(tree).phase == Phase::Aborting;
                subtree.state.result.is_none()
                    && is_busy == (running == Some(slot))
                    && stops == is_aborted
            }
        })
}
