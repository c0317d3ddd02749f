//! Encodes a frame's values as the page reads them.

use glam::Vec3;
use serde::Serialize;

use super::json;
use crate::{Action, Body, Color, Detail, Mark, Note, Shape, Tree};

/// How many numbers [`pose`] gives.
pub const POSE_COLUMNS: usize = 6;
/// A wind-up is stored as this plus its percentage.
const WIND_UP: i32 = 100;

/// Saturates, and turns NaN into 0.
pub fn centimetres(metres: f32) -> i32 {
    (metres * 100.0).round() as i32
}

pub fn point(point: Vec3) -> [i32; 3] {
    point.to_array().map(centimetres)
}

pub fn points<'a>(points: impl IntoIterator<Item = &'a Vec3>) -> Vec<i32> {
    points.into_iter().copied().flat_map(point).collect()
}

pub fn milliseconds(seconds: f64) -> i64 {
    (seconds * 1000.0).round() as i64
}

pub fn color(Color([red, green, blue]): Color) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub fn pose(body: &Body) -> [i32; POSE_COLUMNS] {
    let percent = |fraction: f32| fraction.clamp(0.0, 1.0) * 100.0;
    let action = match body.action {
        Action::None => 0,
        Action::Strike => 1,
        Action::Block => 2,
        Action::Stuck => 3,
        Action::Dead => 4,
        Action::WindUp(progress) => WIND_UP + percent(progress) as i32,
    };
    // Rounded up, so that a living actor never shows an empty bar.
    let health = body
        .health
        .map_or(-1, |fraction| percent(fraction).ceil() as i32);
    let [x, y, z] = point(body.position);
    let yaw = body.yaw.to_degrees().round() as i32;
    [x, y, z, yaw, health, action]
}

/// The parts of a body that seldom change: its identity, its active nodes and its last abort.
pub fn state(body: &Body, tree: Option<usize>) -> [String; 3] {
    let brain = body.brain.as_ref();
    let abort = brain.and_then(|brain| brain.last_abort.as_ref());
    let abort = abort.map(|abort| (milliseconds(abort.time), &abort.node, &abort.decorator));
    [
        json(&(&body.name, body.team, centimetres(body.radius), tree)),
        json(&(&body.label, brain.map_or(&[][..], |brain| &brain.active))),
        json(&abort),
    ]
}

pub fn marks<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> String {
    json(&marks.into_iter().map(mark).collect::<Vec<_>>())
}

fn mark(mark: &Mark) -> impl Serialize {
    let (shape, numbers) = match &mark.shape {
        Shape::Lines(corners) => ("lines", points(corners)),
        Shape::Polygon(corners) => ("polygon", points(corners)),
        Shape::Route(corners) => ("route", points(corners)),
        Shape::Arrow(offset) => ("arrow", points([offset])),
        Shape::Circle { center, radius } => (
            "circle",
            [&point(*center)[..], &[centimetres(*radius)]].concat(),
        ),
        Shape::Cone(cone) => {
            let degrees = cone.half_angle.to_degrees().round() as i32;
            let whole = [centimetres(cone.radius), degrees, centimetres(cone.behind)];
            // In decimetres, since they are many and change with every step.
            let reaches = cone.reaches.iter().map(|reach| centimetres(reach / 10.0));
            ("cone", whole.into_iter().chain(reaches).collect())
        }
        Shape::Blade { ends, radius } => {
            ("blade", [points(ends), vec![centimetres(*radius)]].concat())
        }
        Shape::Scores(items) => {
            let item = |(position, score): &(Vec3, Option<f32>)| {
                let [x, y, z] = point(*position);
                [x, y, z, Color::grade(*score) as i32]
            };
            ("scores", items.iter().flat_map(item).collect())
        }
    };
    let attached = u8::from(mark.is_attached);
    (
        mark.overlay as u8,
        shape,
        color(mark.color),
        attached,
        numbers,
    )
}

/// Each table and each overlay on its own, so that a change to one does not repeat the rest.
pub fn detail(detail: &Detail) -> Vec<(String, String)> {
    let shown = detail.sections.iter().enumerate();
    let shown = shown.filter(|(_, section)| !section.rows.is_empty());
    let sections = shown.map(|(index, section)| {
        (
            format!("table {index:04}"),
            json(&(&section.title, &section.rows)),
        )
    });
    let mut sorted: Vec<_> = detail.marks.iter().collect();
    sorted.sort_by_key(|mark| mark.overlay as u8);
    let overlays = sorted
        .chunk_by(|one, other| one.overlay == other.overlay)
        .map(|group| {
            (
                format!("marks {}", group[0].overlay as u8),
                marks(group.iter().copied()),
            )
        });
    sections.chain(overlays).collect()
}

pub fn note(frame: usize, note: &Note) -> String {
    let damage = note.damage.map(|damage| (damage * 10.0).round() as i64);
    json(&(
        frame,
        note.actor,
        &note.kind,
        &note.text,
        note.target,
        damage,
    ))
}

pub fn tree(tree: &Tree) -> impl Serialize {
    let nodes = tree.nodes.iter().map(|node| {
        (
            node.parent,
            &node.name,
            &node.description,
            &node.decorators,
            &node.services,
            &node.source,
        )
    });
    nodes.collect::<Vec<_>>()
}
