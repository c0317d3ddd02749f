//! Records a crowd.

use std::collections::BTreeMap;

use glam::Vec3;
use skirmish_crowd::{AgentId, Crowd, EventKind, Status};

use super::Recorder;
use crate::crowd::{explain, marks, movement, settings_table};
use crate::{Action, Body, Detail, Frame, Note, Overlays};

/// Below this speed, in metres a second, the direction is only jitter and the yaw is kept.
const FACING_SPEED: f32 = 0.1;

/// What the recorder tracks for a crowd, which has no clock, teams or yaws of its own.
#[derive(Clone, Debug, Default)]
pub(super) struct CrowdHistory {
    time: f64,
    /// The id on the page, the colour and the yaw of each agent.
    appearances: BTreeMap<AgentId, Appearance>,
    added: u32,
}

#[derive(Clone, Copy, Debug)]
struct Appearance {
    id: u32,
    team: Option<u32>,
    yaw: f32,
}

impl CrowdHistory {
    fn advance(&mut self, crowd: &Crowd, dt: f32) {
        self.time += f64::from(dt.max(0.0));
        self.appearances.retain(|id, _| crowd.agent(*id).is_some());
        for agent in crowd.agents() {
            let appearance = self.appearances.entry(agent.id()).or_insert_with(|| {
                self.added += 1;
                Appearance {
                    id: self.added - 1,
                    team: None,
                    yaw: 0.0,
                }
            });
            if let (None, Some(request)) = (appearance.team, agent.request()) {
                let direction = request.goal - agent.position();
                appearance.team = Some(quadrant(direction));
                appearance.yaw = yaw_of(direction);
            }
            if agent.velocity().with_y(0.0).length() > FACING_SPEED {
                appearance.yaw = yaw_of(agent.velocity());
            }
        }
    }
}

fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z)
}

/// Agents are coloured by the direction of their first goal, to tell crossing streams apart.
fn quadrant(direction: Vec3) -> u32 {
    if direction.x.abs() >= direction.z.abs() {
        u32::from(direction.x < 0.0)
    } else {
        2 + u32::from(direction.z < 0.0)
    }
}

impl Recorder {
    /// Has `crowd` keep the avoidance of the recorded agents, so that the page shows what its next
    /// step really does. Call it before each step. It replaces the game's own
    /// [list](Crowd::watch_avoidance), and does not change the run.
    pub fn watch_crowd(&self, crowd: &mut Crowd) {
        let is_recorded = |id: &AgentId| {
            let known = self.crowd.appearances.get(id);
            known.is_none_or(|appearance| self.settings.includes(appearance.id))
        };
        let is_wanted = self.settings.overlays.contains(Overlays::AVOIDANCE);
        let ids = crowd.agents().map(|agent| agent.id());
        let ids: Vec<_> = ids.filter(|id| is_wanted && is_recorded(id)).collect();
        crowd.watch_avoidance(ids);
    }

    /// Adds a frame of a crowd that has just taken a step of `dt` seconds.
    ///
    /// Agents are numbered from 0 in the order in which they are first seen, face the way they
    /// walk, and are coloured by the direction of their first goal.
    pub fn record_crowd(&mut self, crowd: &Crowd, dt: f32) {
        let frame = self.crowd_frame(crowd, dt);
        self.push(&frame);
    }

    /// The frame that [`record_crowd`](Self::record_crowd) would add, for a game that adds to it
    /// and then calls [`push`](Self::push).
    pub fn crowd_frame(&mut self, crowd: &Crowd, dt: f32) -> Frame {
        self.crowd.advance(crowd, dt);
        let appearances = &self.crowd.appearances;
        let agents = crowd
            .agents()
            .map(|agent| (agent, appearances[&agent.id()]));
        let agents: Vec<_> = agents
            .filter(|(_, appearance)| self.settings.includes(appearance.id))
            .collect();
        let mut frame = Frame::new(self.crowd.time);
        for (index, &(agent, appearance)) in agents.iter().enumerate() {
            let detail = self.gets_detail(index, agents.len()).then(|| Detail {
                sections: vec![movement(agent), settings_table(agent)],
                marks: marks(crowd, agent, dt, self.settings.overlays),
                ..Detail::default()
            });
            let is_stuck = matches!(agent.status(), Status::Blocked | Status::NoRoute);
            frame.bodies.push(Body {
                team: appearance.team.unwrap_or(4),
                yaw: appearance.yaw,
                action: if is_stuck {
                    Action::Stuck
                } else {
                    Action::None
                },
                label: explain(agent.status()).0.to_owned(),
                detail,
                ..Body::new(appearance.id, agent.position(), agent.settings().radius)
            });
        }
        let notes = crowd.events().iter().filter_map(|event| {
            Some(Note::new(
                appearances.get(&event.agent)?.id,
                kind_of(&event.kind)?,
                "",
            ))
        });
        frame.notes.extend(notes);
        frame
    }
}

fn kind_of(event: &EventKind) -> Option<&'static str> {
    Some(match event {
        EventKind::Sidelined => "sidelined",
        EventKind::Replanned => "replanned",
        EventKind::NoRoute => "no route",
        EventKind::LinkReached(_) => "link",
        EventKind::Blocked => "stuck",
        EventKind::Arrived => "arrived",
        EventKind::Gathered => "gathered",
        EventKind::PartialRouteEnded => "stopped short",
        _ => return None,
    })
}
