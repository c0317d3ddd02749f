//! A crowd as frames and as lines.

use std::collections::BTreeMap;

use glam::Vec3;
use skirmish_crowd::{AgentId, AgentView, AvoidanceReport, Crowd, EventKind, Status};

use crate::{
    Action, Body, Color, Detail, Frame, Line, Mark, Note, Overlay, Overlays, Recorder, Section,
    Shape,
};

/// A velocity is drawn as the way covered in this many seconds.
const VELOCITY_SECONDS: f32 = 0.5;
/// Slower than this, in metres a second, a direction is only jitter.
const FACING_SPEED: f32 = 0.1;
/// The step that avoidance is explained for when it is drawn live, in seconds.
pub(crate) const LIVE_STEP: f32 = 1.0 / 30.0;
const CONSTRAINT: Color = Color([0xff, 0x8a, 0x7a]);
const PREFERRED: Color = Color([0x7c, 0x8a, 0xa5]);

/// What a crowd does not know of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    time: f64,
    /// The id on the page, the colour and the yaw of each agent.
    looks: BTreeMap<AgentId, Look>,
    added: u32,
}

#[derive(Clone, Copy, Debug)]
struct Look {
    id: u32,
    team: Option<u32>,
    yaw: f32,
}

impl Memory {
    fn advance(&mut self, crowd: &Crowd, dt: f32) {
        self.time += f64::from(dt.max(0.0));
        self.looks.retain(|id, _| crowd.agent(*id).is_some());
        for agent in crowd.agents() {
            let look = self.looks.entry(agent.id()).or_insert_with(|| {
                self.added += 1;
                Look {
                    id: self.added - 1,
                    team: None,
                    yaw: 0.0,
                }
            });
            if let (None, Some(request)) = (look.team, agent.request()) {
                let way = request.goal - agent.position();
                look.team = Some(compass_point(way));
                look.yaw = yaw_of(way);
            }
            if agent.velocity().with_y(0.0).length() > FACING_SPEED {
                look.yaw = yaw_of(agent.velocity());
            }
        }
    }
}

fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z)
}

/// Streams that cross are told apart by the way that they first head.
fn compass_point(way: Vec3) -> u32 {
    if way.x.abs() >= way.z.abs() {
        u32::from(way.x < 0.0)
    } else {
        2 + u32::from(way.z < 0.0)
    }
}

impl Recorder {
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
        let looks = &self.crowd.looks;
        let agents = crowd.agents().map(|agent| (agent, looks[&agent.id()]));
        let agents: Vec<_> = agents
            .filter(|(_, look)| self.settings.includes(look.id))
            .collect();
        let mut frame = Frame::new(self.crowd.time);
        for (index, &(agent, look)) in agents.iter().enumerate() {
            let detail = self.is_turn_of(index, agents.len()).then(|| Detail {
                sections: vec![movement(agent), manners(agent)],
                marks: marks(crowd, agent, dt, self.settings.overlays),
            });
            let is_stuck = matches!(agent.status(), Status::Blocked | Status::NoRoute);
            frame.bodies.push(Body {
                team: look.team.unwrap_or(4),
                yaw: look.yaw,
                action: if is_stuck {
                    Action::Stuck
                } else {
                    Action::None
                },
                label: explain(agent.status()).0.to_owned(),
                detail,
                ..Body::new(look.id, agent.position(), agent.settings().radius)
            });
        }
        let notes = crowd.events().iter().filter_map(|event| {
            Some(Note::new(
                looks.get(&event.agent)?.id,
                kind_of(&event.kind)?,
                "",
            ))
        });
        frame.notes.extend(notes);
        frame
    }
}

/// Hands the route and the avoidance of one agent of a crowd to `line`. A stale id draws nothing.
pub fn draw_agent(crowd: &Crowd, id: AgentId, overlays: Overlays, mut line: impl FnMut(Line)) {
    if let Some(agent) = crowd.agent(id) {
        for mark in marks(crowd, agent, LIVE_STEP, overlays) {
            mark.draw(agent.position(), 0.0, &mut line);
        }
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

/// A word for a status, and the reason behind it.
fn explain(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Idle => ("Idle", "it has nowhere to go"),
        Status::Holding => ("Holding", "it has been told to hold its ground"),
        Status::WaitingForRoute => ("Waiting", "its route has not been searched for yet"),
        Status::Moving => ("Moving", "on its way"),
        Status::Queueing => ("Queueing", "it waits its turn behind another"),
        Status::Blocked => ("Stuck", "it has made no headway for a while"),
        Status::Arrived => ("Arrived", "it is within reach of its goal"),
        Status::Gathered => ("Gathered", "others fill its goal"),
        Status::PartialRouteEnded => ("Stopped short", "it is as near as it can get"),
        Status::NoRoute => ("No route", "nothing leads to its goal"),
        Status::OnLink => ("On a link", "it is crossing"),
        Status::Driven => ("Driven", "by root motion or a push"),
        Status::OffSurface => ("Off the mesh", "there is no ground where it stands"),
        Status::GroundUnloaded => ("Unloaded", "the ground under it is not loaded"),
        Status::Sidelined => ("Sidelined", "it was given a vector that is not finite"),
        _ => ("Other", "this recorder does not know its status"),
    }
}

pub(crate) fn place(point: Vec3) -> String {
    format!("{:.1}, {:.1}, {:.1}", point.x, point.y, point.z)
}

/// How an agent moves, or why it does not.
pub(crate) fn movement(agent: AgentView<'_>) -> Section {
    let mut section = Section::new("Movement");
    let (status, reason) = explain(agent.status());
    let (speed, limit) = (agent.velocity().length(), agent.settings().max_speed);
    section.row(status, reason);
    section.row("Speed", format_args!("{speed:.1} of {limit:.1} m/s"));
    if let Some(request) = agent.request() {
        section.row("Goal", place(request.goal));
    }
    if let Some(distance) = agent.remaining_distance() {
        section.row("To go", format_args!("{distance:.1} m"));
    }
    section
}

fn manners(agent: AgentView<'_>) -> Section {
    let (mut section, settings) = (Section::new("Settings"), agent.settings());
    section
        .row("Radius", format_args!("{} m", settings.radius))
        .row("Avoidance", format_args!("{:?}", settings.avoidance))
        .row("Priority", settings.priority)
        .row("Moved by", format_args!("{:?}", settings.control))
        .row("User data", settings.user_data);
    section
}

pub(crate) fn marks(crowd: &Crowd, agent: AgentView<'_>, dt: f32, overlays: Overlays) -> Vec<Mark> {
    let mut marks = Vec::new();
    let route: Vec<_> = agent.route().map(|turn| turn.position).collect();
    let is_walking = !route.is_empty();
    if is_walking && overlays.contains(Overlays::PATHS) {
        marks.push(Mark::new(Overlay::Paths, Shape::Route(route)));
    }
    if (is_walking || agent.velocity() != Vec3::ZERO)
        && overlays.contains(Overlays::AVOIDANCE)
        && let Some(report) = crowd.explain(agent.id(), dt)
    {
        marks.extend(avoidance(&report));
    }
    marks
}

fn avoidance(report: &AvoidanceReport) -> Vec<Mark> {
    let mark = |shape| Mark::new(Overlay::Avoidance, shape).attached();
    let mut marks = Vec::new();
    for constraint in &report.constraints {
        let (point, along) = (
            constraint.point * VELOCITY_SECONDS,
            constraint.normal.cross(Vec3::Y),
        );
        // A tick in the middle points to the safe side.
        let corners = [
            along,
            Vec3::ZERO,
            constraint.normal * 0.15,
            Vec3::ZERO,
            -along,
        ];
        let corners = corners.map(|corner| point + corner).to_vec();
        marks.push(mark(Shape::Lines(corners)).colored(CONSTRAINT));
    }
    if !report.samples.is_empty() {
        // By rank, since one collision's penalty would flatten the differences among the rest.
        let scores = report.samples.iter().map(|sample| {
            let worse = report
                .samples
                .iter()
                .filter(|other| other.penalty >= sample.penalty);
            let rank = worse.count() as f32 / report.samples.len() as f32;
            (sample.velocity * VELOCITY_SECONDS, Some(rank))
        });
        marks.push(mark(Shape::Scores(scores.collect())));
    }
    marks.push(mark(Shape::Arrow(report.preferred * VELOCITY_SECONDS)).colored(PREFERRED));
    marks.push(mark(Shape::Arrow(report.chosen * VELOCITY_SECONDS)));
    marks
}
