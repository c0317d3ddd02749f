//! What links and platforms do to actors, beyond the crowd's part: montages on links, bodies that
//! fall from them, and riding.

mod falls;
mod montages;
mod riding;
pub(crate) mod saved;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::falls::Fall;
pub(crate) use self::montages::{check_link_montage, fit_to_links};
pub(crate) use self::riding::move_platforms;
use crate::adapters::crowd_navmesh::{NavPlatform, link_of};
use crate::animation::AnimationSystem;
use crate::base::{ActorId, Bodies, EventKind, Kind, PlatformId, Table};
use crate::crowd::{self, Crossing};
use crate::navmesh::NavMesh;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TraversalState {
    /// Those who play a montage for the link that they are on.
    animated: BTreeSet<ActorId>,
    falls: BTreeMap<ActorId, Fall>,
}

pub(crate) struct TraversalSystem<'a> {
    pub kinds: &'a Table<Kind>,
    pub meshes: &'a [NavMesh],
    pub bodies: &'a mut Bodies,
    pub state: &'a mut TraversalState,
    pub animation: AnimationSystem<'a>,
}

impl TraversalSystem<'_> {
    /// After the crowd's step.
    pub fn step(&mut self, dt: f32) {
        self.follow_montages();
        for index in 0..self.bodies.crowd.events().len() {
            let event = self.bodies.crowd.events()[index];
            match (event.kind, self.bodies.actor(event.agent)) {
                (crowd::EventKind::LinkReached(crossing), Some(id)) => self.set_off(id, crossing),
                (crowd::EventKind::LinkFinished, Some(id)) => {
                    let agent = self.bodies.crowd.agent(event.agent);
                    if let Some(platform) = agent.and_then(|it| it.platform()).map(PlatformId) {
                        (self.animation.events).record(id, EventKind::Boarded { platform });
                    }
                }
                _ => {}
            }
        }
        self.state.advance_falls(self.animation.actors, dt);
    }

    fn set_off(&mut self, actor: ActorId, crossing: Crossing) {
        let events = &mut *self.animation.events;
        if let Some(step) = NavPlatform::step_of(crossing.link) {
            let platform = PlatformId(step.platform);
            if !step.is_boarding {
                events.record(actor, EventKind::Alighted { platform });
            }
            return;
        }
        let (id, Crossing { start, end, .. }) = (link_of(crossing), crossing);
        let mesh = self.kinds[self.animation.actors[actor].kind]
            .agent
            .layer
            .mesh;
        let status = self.meshes[usize::from(mesh)].link(id);
        let link = status.map(|it| it.kind_from(start)).unwrap_or_default();
        events.record(
            actor,
            EventKind::Link {
                link,
                start,
                end,
                id: Some(id),
            },
        );
        self.start_montage(actor, link, crossing);
    }
}
