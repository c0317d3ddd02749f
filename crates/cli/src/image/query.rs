//! Draws the items of an environment query over the ground around them.

use std::collections::BTreeMap;

use skirmish::ActorId;
use skirmish::eqs::{Fate, OptionReport, Outcome};
use skirmish::glam::{Vec2, Vec3, Vec3Swizzles};
use skirmish::navmesh::NavMesh;

use super::{INK, PAPER, Picture, draw_areas_and_links, draw_ground, escaped};

/// Grey, so that colour means only items.
const GROUND: [u8; 3] = [66, 74, 90];
/// The colour ramp for scores from 0 to 1. Brightness rises throughout, so it reads without hue.
const SCORES: [[f32; 3]; 3] = [
    [72.0, 96.0, 224.0],
    [40.0, 190.0, 160.0],
    [250.0, 236.0, 80.0],
];
/// The colours of the tests that reject items, in order.
const REJECTIONS: [&str; 5] = ["#ff6b6b", "#ffa94d", "#e599f7", "#c9ced6", "#b5835a"];
/// How much ground shows around the items, in metres.
const MARGIN: f32 = 4.0;

/// The querier, or a member of a context.
pub struct Marker<'a> {
    pub label: &'a str,
    pub position: Vec3,
    pub facing: Vec3,
}

/// Items that passed are discs coloured by score. The rest are crosses coloured by failed test.
pub fn of_query(mesh: &NavMesh, outcome: &Outcome<ActorId>, markers: &[Marker]) -> Picture {
    let options = (outcome.report.as_ref()).map_or(&[][..], |report| &report.options);
    let items = options.iter().flat_map(|option| &option.items);
    let places = items.map(|item| item.position);
    let (min, max) = (places.chain(markers.iter().map(|marker| marker.position)))
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), place| {
            (min.min(place), max.max(place))
        });
    let mut picture = Picture::new(min - MARGIN, max + MARGIN);
    draw_ground(&mut picture, mesh, |_| GROUND);
    draw_areas_and_links(&mut picture, mesh);
    let most = options.iter().map(|option| option.items.len()).max();
    let radius = (180.0 / (most.unwrap_or(1) as f32).sqrt()).clamp(2.0, 9.0);
    draw_rejected(&mut picture, options, radius * 0.6);
    if let (Some(picked), Some(option)) = (outcome.picked, options.last()) {
        draw_scored(&mut picture, option, radius);
        let ring = |at: Vec2, radius: f32| {
            let circle = circle(at, radius);
            format!(r#"<circle {circle} fill="none" stroke="{INK}" stroke-width="2.5"/>"#)
        };
        picture.add(ring(picture.pixel(picked.position), radius + 5.0));
        picture.add_legend(ring(Vec2::splat(7.0), 6.0), "Picked");
    }
    for marker in markers {
        draw_marker(&mut picture, marker);
    }
    picture
}

fn circle(centre: Vec2, radius: f32) -> String {
    format!(
        r#"cx="{:.1}" cy="{:.1}" r="{radius:.1}""#,
        centre.x, centre.y
    )
}

fn score_colour(score: f32) -> String {
    let [low, middle, high] = SCORES.map(Vec3::from);
    let colour = if score < 0.5 {
        low.lerp(middle, score * 2.0)
    } else {
        middle.lerp(high, score * 2.0 - 1.0)
    };
    let [red, green, blue] = colour.to_array().map(|channel| channel as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn draw_scored(picture: &mut Picture, option: &OptionReport<ActorId>, radius: f32) {
    for (index, item) in option.items.iter().enumerate() {
        if let Fate::Scored(score) = item.fate {
            picture.add(format_args!(
                r#"<circle {} fill="{}" stroke="{PAPER}"><title>Item {index}: {score:.3}</title></circle>"#,
                circle(picture.pixel(item.position), radius),
                score_colour(score),
            ));
        }
    }
    for score in [1.0, 0.75, 0.5, 0.25, 0.0] {
        let (circle, colour) = (circle(Vec2::splat(7.0), 7.0), score_colour(score));
        picture.add_legend(
            format_args!(r#"<circle {circle} fill="{colour}"/>"#),
            &format!("Score {score}"),
        );
    }
}

fn draw_rejected(picture: &mut Picture, options: &[OptionReport<ActorId>], half_width: f32) {
    let mut by_test = BTreeMap::<(usize, usize), Vec<Vec2>>::new();
    for (index, option) in options.iter().enumerate() {
        for item in &option.items {
            if let Fate::Rejected(test) = item.fate {
                let pixels = by_test.entry((index, test as usize)).or_default();
                pixels.push(picture.pixel(item.position));
            }
        }
    }
    for (((option, test), pixels), colour) in by_test.into_iter().zip(REJECTIONS.iter().cycle()) {
        let name = &options[option].tests[test].name;
        let mut label = format!("{} failed {}:{name}", pixels.len(), test + 1);
        if options.len() > 1 {
            label += &format!(", option {}", option + 1);
        }
        picture.add(crosses(&pixels, half_width, colour));
        picture.add_legend(crosses(&[Vec2::splat(7.0)], 5.0, colour), &label);
    }
}

fn crosses(centres: &[Vec2], half_width: f32, colour: &str) -> String {
    let width = half_width * 2.0;
    let cross = |centre: &Vec2| {
        let Vec2 { x, y } = centre - half_width;
        format!("M{x:.1} {y:.1}l{width:.1} {width:.1}m0 -{width:.1}l-{width:.1} {width:.1}")
    };
    format!(
        r#"<path d="{}" stroke="{colour}" stroke-width="{:.1}"/>"#,
        centres.iter().map(cross).collect::<String>(),
        half_width * 0.4
    )
}

/// An arrowhead that points the way it faces, under its name.
fn draw_marker(picture: &mut Picture, marker: &Marker) {
    let Vec2 { x, y } = picture.pixel(marker.position);
    let turn = marker.facing.xz().to_angle().to_degrees();
    picture.add(format_args!(
        r#"<g transform="translate({x:.1} {y:.1})" stroke="{PAPER}" stroke-width="3" paint-order="stroke"><path d="M12 0L-8 8L-3 0L-8 -8Z" transform="rotate({turn:.0})"/><text y="-17" text-anchor="middle" font-weight="600">{}</text></g>"#,
        escaped(marker.label)
    ));
}
