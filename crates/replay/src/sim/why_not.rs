//! Puts a brain's journal into words.

use skirmish::bt_core::{self, Host, Interruption, NodeId, NodeInfo, NodeKind, Outcome};
use skirmish::{ActorId, Game, Sim};

use crate::WhyNot;

/// One tree's nodes, each with the reason that it is not running.
type Reasons<'a, H> = [(NodeInfo<'a, H>, Option<bt_core::WhyNot<'a>>)];

/// The nodes are numbered as in the recorded tree, where each running subtree follows its caller's.
pub(crate) fn of<G: Game>(sim: &Sim<G>, id: ActorId) -> Vec<WhyNot> {
    let controller = sim.controller_of(id);
    let Some((brain, journal)) = controller.and_then(|it| it.brain.zip(it.journal)) else {
        return Vec::new();
    };
    let (reasons, now) = (journal.why_not(brain), sim.world().time());
    let (mut all, mut offset) = (Vec::new(), 0);
    for nodes in reasons.chunk_by(|_, (next, _)| next.parent().is_some()) {
        let tree = Explainer { nodes, offset };
        all.extend(nodes.iter().filter_map(|(node, _)| tree.explain(*node)));
        offset += nodes.len() as u32;
    }
    // A condition that is tested in every frame would otherwise be stored anew for each.
    for reason in &mut all {
        reason.time.take_if(|time| *time == now);
    }
    all
}

struct Explainer<'a, H: Host> {
    nodes: &'a Reasons<'a, H>,
    offset: u32,
}

impl<'a, H: Host> Explainer<'a, H> {
    fn at(&self, id: NodeId) -> (NodeInfo<'a, H>, Option<bt_core::WhyNot<'a>>) {
        self.nodes[usize::from(id.0)]
    }

    fn explain(&self, node: NodeInfo<'a, H>) -> Option<WhyNot> {
        use bt_core::WhyNot as Why;
        let index = self.offset + u32::from(node.id().0);
        let says = |text: String| WhyNot::new(index, text);
        let title = |id| brief(self.at(id).0);
        Some(match self.at(node.id()).1? {
            Why::Blocked(test) => {
                let own = node.decorators().position(|(id, _)| id == test.decorator)?;
                WhyNot {
                    condition: Some((index, own as u32)),
                    values: test.values.clone(),
                    time: Some(test.time),
                    ..says("blocked".into())
                }
            }
            Why::Ended {
                outcome,
                time,
                details,
                ..
            } => {
                let (text, values) = match outcome {
                    Outcome::Succeeded => ("succeeded".into(), details),
                    Outcome::Failed => ("failed".into(), details),
                    Outcome::Aborted if details.is_empty() => ("aborted".into(), ""),
                    Outcome::Aborted => (format!("aborted by {details}"), ""),
                };
                WhyNot {
                    values: values.to_owned(),
                    time: Some(time),
                    ..says(text)
                }
            }
            Why::Child(mut cause) => {
                while let Some(Why::Child(deeper)) = self.at(cause).1 {
                    cause = deeper;
                }
                let below = self.explain(self.at(cause).0)?;
                WhyNot {
                    node: index,
                    text: format!("{} {}", title(cause), below.text),
                    ..below
                }
            }
            Why::Sibling(by) => says(self.passed_over(by)),
            Why::Outscored {
                by, winning, score, ..
            } => says(format!(
                "not reached: {} scored {winning:.2}, and this {score:.2}",
                title(by)
            )),
            Why::Ancestor(above) => says(format!("not reached: {} did not start", title(above))),
            _ => says("not tried while it was watched".into()),
        })
    }

    fn passed_over(&self, winner: NodeId) -> String {
        let (winner, why) = self.at(winner);
        // A branch with no name goes by the first named node that runs in it.
        let is_named =
            |(node, why): &&(NodeInfo<'a, H>, Option<_>)| why.is_none() && node.name().is_some();
        let running = self.nodes[usize::from(winner.id().0)..]
            .iter()
            .find(is_named);
        let named = running.filter(|_| why.is_none());
        let title = brief(named.map_or(winner, |(node, _)| *node));
        match (winner.parent().map(NodeInfo::kind), why) {
            (Some(NodeKind::RandomSelector), _) => format!("not reached: {title} was drawn first"),
            (Some(NodeKind::Sequence), None) => format!("not reached: it comes after {title}"),
            (_, None) => format!("not reached: {title} has priority"),
            (_, Some(_)) => format!("not reached: it ended at {title}"),
        }
    }
}

/// A node's name, or else its type without the parameters.
fn brief<'a, H: Host>(node: NodeInfo<'a, H>) -> &'a str {
    let kind = || node.description().split(['(', ',']).next();
    node.name().or_else(kind).unwrap_or_default()
}

/// What stopped, what started and which way the condition turned, for the abort that this decorator
/// of this node caused at `time`. `None` if the actor was not watched then.
pub(crate) fn abort<G: Game>(
    sim: &Sim<G>,
    id: ActorId,
    time: f64,
    [node, decorator]: [&str; 2],
) -> Option<String> {
    let mut all = sim.controller_of(id)?.journal?.interruptions().iter();
    let is_it = |it: &&Interruption| it.node == node && it.decorator == decorator;
    let Interruption {
        test,
        has_turned,
        stopped,
        started,
        ..
    } = all.rfind(|it| it.test.time == time && is_it(it))?;
    let change = match started {
        Some(started) if started == stopped => format!("{stopped} restarted"),
        Some(started) => format!("{stopped} stopped, {started} started"),
        None => format!("{stopped} stopped"),
    };
    let (condition, _) = decorator
        .rsplit_once(", aborts ")
        .unwrap_or((decorator, ""));
    let turn = match test.passed {
        true if !has_turned => "holds with a new value",
        true => "became true",
        false => "became false",
    };
    Some(match test.values.as_str() {
        "" => format!("{change}: {condition} {turn}"),
        values => format!("{change}: {condition} {turn} ({values})"),
    })
}
