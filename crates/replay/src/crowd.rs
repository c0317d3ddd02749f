//! The overlays and tables of a crowd's agents.

use glam::Vec3;
use skirmish_crowd::{AgentId, AgentView, AvoidanceReport, Crowd, Status};

use crate::{Color, Line, Mark, Overlay, Overlays, Section, Shape};

/// A velocity is drawn as the distance covered in this many seconds.
const VELOCITY_SECONDS: f32 = 0.5;
/// The time step used to recompute the avoidance of an agent that is not watched, in seconds.
pub(crate) const LIVE_STEP: f32 = 1.0 / 30.0;
const CONSTRAINT: Color = Color([0xff, 0x8a, 0x7a]);
const LINK: Color = Color([0xff, 0xe0, 0x66]);
const PREFERRED: Color = Color([0x7c, 0x8a, 0xa5]);

/// Draws one crowd agent's path and avoidance through `line`. A stale id draws nothing.
pub fn draw_agent(crowd: &Crowd, id: AgentId, overlays: Overlays, mut line: impl FnMut(Line)) {
    if let Some(agent) = crowd.agent(id) {
        for mark in marks(crowd, agent, LIVE_STEP, overlays) {
            mark.draw(agent.position(), 0.0, &mut line);
        }
    }
}

/// A status's label, and its explanation.
pub(crate) fn explain(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Idle => ("Idle", "it has nowhere to go"),
        Status::Holding => ("Holding", "it has been told to hold its ground"),
        Status::WaitingForRoute => ("Waiting", "its route has not been searched for yet"),
        Status::Moving => ("Moving", "on its way"),
        Status::Queueing => ("Queueing", "it waits its turn"),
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

/// The table that shows how an agent moves, or why it does not.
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
    if let Some(link) = agent.next_link() {
        let label = if agent.crossing().is_some() {
            "Crosses"
        } else {
            "Next link"
        };
        section.row(label, format_args!("to {}", place(link.end)));
    }
    if let Some(platform) = agent.platform() {
        section.row("Rides", format_args!("platform {platform}"));
    }
    if let Some(call) = agent.platform_call() {
        let label = match (call.is_passing, call.is_boarding) {
            (false, true) => "Waits for",
            (false, false) => "Will get off",
            (true, true) => "Steps onto",
            (true, false) => "Steps off",
        };
        section.row(
            label,
            format_args!("platform {} at stop {}", call.platform, call.stop),
        );
    }
    section
}

pub(crate) fn settings_table(agent: AgentView<'_>) -> Section {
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
        marks.push(Mark::new(Overlay::Paths, Shape::Route(route)).labeled("Its route"));
    }
    if let Some(link) = agent
        .next_link()
        .filter(|_| overlays.contains(Overlays::PATHS))
    {
        let way = Shape::Lines(vec![link.start, link.end]);
        marks.push(
            Mark::new(Overlay::Paths, way)
                .colored(LINK)
                .labeled("Its next link"),
        );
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
        marks.push(mark(Shape::Scores(scores.collect())).labeled("Rank of each velocity tried"));
    }
    marks.push(mark(Shape::Arrow(report.preferred * VELOCITY_SECONDS)).colored(PREFERRED));
    marks.push(mark(Shape::Arrow(report.chosen * VELOCITY_SECONDS)));
    marks
}
