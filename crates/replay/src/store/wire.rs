//! Encodes a frame's values as the page reads them.

use glam::Vec3;
use serde::Serialize;

use super::json;
use crate::{Action, Body, Color, Detail, Mark, Note, Scoring, Shape, Tree, WhyNot};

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
    let abort = abort.map(|it| (milliseconds(it.time), &it.node, &it.decorator, &it.summary));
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
        &mark.label,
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
    let reasons = (!detail.why_not.is_empty()).then(|| {
        let reasons: Vec<_> = detail.why_not.iter().map(why_not).collect();
        ("reasons".to_owned(), json(&reasons))
    });
    sections.chain(overlays).chain(reasons).collect()
}

fn why_not(reason: &WhyNot) -> impl Serialize {
    let time = reason.time.map(milliseconds);
    (
        reason.node,
        &reason.text,
        reason.condition,
        &reason.values,
        time,
    )
}

/// Scores, their parts and the measured values are in hundredths.
pub fn scoring(scoring: &Scoring) -> String {
    let hundredths = |value: f32| (value * 100.0).round() as i32;
    let tests = scoring.tests.iter();
    let tests: Vec<_> = tests
        .map(|it| (&it.name, it.is_boolean, it.scores))
        .collect();
    let items = scoring.items.iter().map(|item| {
        let values: Vec<_> = item.values.iter().map(|it| it.map(hundredths)).collect();
        let parts = item.parts.iter().filter(|_| item.score.is_some());
        let parts: Vec<_> = parts.copied().map(hundredths).collect();
        let score = item.score.map(hundredths);
        (
            &item.name,
            point(item.position),
            score,
            item.rejected_by,
            values,
            parts,
        )
    });
    json(&(
        &scoring.name,
        tests,
        items.collect::<Vec<_>>(),
        scoring.taken,
    ))
}

/// `name` is that of the note's actor.
pub fn note(frame: usize, note: &Note, name: Option<&str>) -> String {
    let damage = note.damage.map(|damage| (damage * 10.0).round() as i64);
    json(&(
        frame,
        note.actor,
        &note.kind,
        &note.text,
        note.target,
        damage,
        name,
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
