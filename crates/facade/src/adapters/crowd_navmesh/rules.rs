//! How each kind of link is crossed.

use std::borrow::Borrow;
use std::fmt;

use skirmish_crowd::{Crossing, Layer, LinkRules, LinkStyle};
use skirmish_navmesh::{LinkKind, LinkStatus, NavMesh};

use super::{NavPlatform, NavSurface, link_of};

/// A vault that was added by hand clears its ends by this many metres.
const VAULT_RISE: f32 = 1.0;

/// Changes the rules for one agent, which is given by its `user_data`, and one kind of link.
pub type AdjustRules<'a> = &'a (dyn Fn(u64, LinkKind, &mut LinkRules) + Sync);

#[derive(Clone, Copy)]
pub(super) struct Adjust<'a>(pub AdjustRules<'a>);

impl fmt::Debug for Adjust<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Adjust")
    }
}

impl<M: Borrow<NavMesh>> NavSurface<'_, M> {
    pub(super) fn rules(
        &self,
        layer: Layer,
        crossing: Crossing,
        agent: Option<u64>,
    ) -> Option<LinkRules> {
        if let Some(mut stop) = NavPlatform::step_of(crossing.link) {
            if let Some(platform) = self.platform(stop.platform) {
                stop.is_open = platform.open_stop == Some(stop.stop);
                stop.capacity = platform.room(layer.mesh.into());
            }
            let mut rules = LinkRules::new(LinkStyle::Walk);
            rules.stop = Some(stop);
            return Some(rules);
        }
        let status = self.resolve(layer)?.0.link(link_of(crossing))?;
        let kind = status.kind_from(crossing.start);
        let mut rules = usual_rules(status, kind, crossing);
        if let Some((agent, Adjust(adjust))) = agent.zip(self.adjust) {
            adjust(agent, kind, &mut rules);
        }
        Some(rules)
    }
}

fn usual_rules(status: &LinkStatus, kind: LinkKind, crossing: Crossing) -> LinkRules {
    let Crossing { start, end, .. } = crossing;
    let mut rules = LinkRules::default();
    rules.capacity = status.link.capacity;
    (rules.style, rules.rise) = match (status.trajectory(start, end), kind) {
        // A generated link is crossed by the way that the bake found clear.
        (Some(way), _) => {
            let style = if way.is_ballistic {
                LinkStyle::Jump
            } else {
                LinkStyle::Climb
            };
            (style, Some(way.apex - start.y.max(end.y)))
        }
        (None, LinkKind::Drop | LinkKind::Climb) if end.y < start.y => (LinkStyle::Drop, None),
        (None, LinkKind::Drop | LinkKind::Climb) => (LinkStyle::Climb, None),
        (None, LinkKind::Vault) => (LinkStyle::Climb, Some(VAULT_RISE)),
        (None, LinkKind::Ladder) => (LinkStyle::Ladder, None),
        (None, LinkKind::Door) => (LinkStyle::Walk, None),
        (None, _) => (LinkStyle::Jump, None),
    };
    rules
}
