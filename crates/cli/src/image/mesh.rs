//! Draws a navmesh: its islands, area types and links.

use std::collections::BTreeMap;

use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::{Area, Generated, Island, LinkKind, LinkStatus, NavMesh, Polygon};

use super::{FAINT_INK, INK, PAPER, Picture};

/// The colours of the largest islands, in order. The rest use [`SMALL_ISLANDS`].
const ISLANDS: [[u8; 3]; 8] = [
    [66, 148, 214],
    [64, 184, 152],
    [232, 168, 72],
    [160, 124, 220],
    [226, 112, 112],
    [150, 190, 84],
    [220, 124, 184],
    [96, 200, 220],
];
const SMALL_ISLANDS: [u8; 3] = [140, 150, 168];
const LINK: &str = "#ffe066";
const VAULT: &str = "#ff9ed2";
const DROP: &str = "#ff8a3d";
const CLIMB: &str = "#ffffff";
const LOOSE_LINK: &str = "#ff5c5c";

/// The brightness of the lowest floor, where the highest has 1.
const DARKEST: f32 = 0.62;

fn css(colour: [u8; 3], brightness: f32) -> String {
    let [red, green, blue] = colour.map(|channel| (f32::from(channel) * brightness) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn square(fill: &str) -> String {
    format!(r#"<rect width="14" height="14" rx="3" fill="{fill}"/>"#)
}

/// Gives the largest islands a colour each, and lists them in the legend.
pub fn island_colours(
    picture: &mut Picture,
    mesh: &NavMesh,
) -> impl Fn(Polygon) -> [u8; 3] + use<> {
    let mut sizes = BTreeMap::<Island, f64>::new();
    for polygon in mesh.polygons() {
        *sizes.entry(polygon.island()).or_default() += f64::from(polygon.square_metres());
    }
    let mut ranked: Vec<(Island, f64)> = sizes.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest = ranked.split_off(ranked.len().min(ISLANDS.len()));
    for ((_, size), colour) in ranked.iter().zip(ISLANDS) {
        picture.add_legend(
            square(&css(colour, 0.85)),
            &format!("Island of {size:.0} m²"),
        );
    }
    if !rest.is_empty() {
        let size: f64 = rest.iter().map(|island| island.1).sum();
        picture.add_legend(
            square(&css(SMALL_ISLANDS, 0.85)),
            &format!("{} more, {size:.0} m² in all", rest.len()),
        );
    }
    move |polygon| {
        ranked
            .iter()
            .position(|island| island.0 == polygon.island())
            .map_or(SMALL_ISLANDS, |rank| ISLANDS[rank])
    }
}

/// Draws the polygons and their walls. Higher ground is brighter, and lower floors show through.
pub fn draw_ground(picture: &mut Picture, mesh: &NavMesh, colour_of: impl Fn(Polygon) -> [u8; 3]) {
    let mut polygons: Vec<(f32, Polygon)> = mesh
        .polygons()
        .filter(|polygon| picture.shows(polygon.corners()))
        .map(|polygon| (polygon.centre().position.y, polygon))
        .collect();
    polygons.sort_by(|a, b| a.0.total_cmp(&b.0));
    let corners = polygons.iter().flat_map(|(_, polygon)| polygon.corners());
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| {
        (min.min(corner), max.max(corner))
    });
    // Lines thin out as polygons get small, or they would hide the colours.
    let weight = (40.0 / (polygons.len() as f32).sqrt()).clamp(0.2, 1.0);
    picture.add(format_args!(
        r#"<g fill-opacity="0.86" stroke="{PAPER}" stroke-opacity="0.45" stroke-width="{:.2}">"#,
        0.7 * weight
    ));
    for (height, polygon) in polygons {
        // Heights are scaled over at least 3 m, so that a low step does not look like a tower.
        let brightness = 1.0 - (1.0 - DARKEST) * (max.y - height) / (max.y - min.y).max(3.0);
        let outline = picture.line(polygon.corners());
        picture.add(format_args!(
            r#"<path d="{outline}Z" fill="{}"/>"#,
            css(colour_of(polygon), brightness)
        ));
        if polygon.area() != Area::default() {
            picture.add(format_args!(
                r#"<path d="{outline}Z" fill="url(#area{})" stroke="none"/>"#,
                polygon.area().0
            ));
        }
        let walls: String = polygon
            .walls()
            .map(|wall| picture.line([wall.start, wall.end]))
            .collect();
        if !walls.is_empty() {
            picture.add(format_args!(
                r#"<path d="{walls}" stroke="{INK}" stroke-opacity="0.8" stroke-width="{:.2}"/>"#,
                1.1 * weight
            ));
        }
    }
    picture.add("</g>");
    if max.y - min.y >= 0.5 {
        let shades = format!(
            r#"<path d="M0 0h7v14h-7" fill="{}"/><path d="M7 0h7v14h-7" fill="{}"/>"#,
            css([200; 3], DARKEST),
            css([200; 3], 1.0)
        );
        picture.add_legend(shades, &format!("Height, {:.1} to {:.1} m", min.y, max.y));
    }
}

/// Draws the links, and defines the hatching that [`draw_ground`] gives to area types.
pub fn draw_areas_and_links(picture: &mut Picture, mesh: &NavMesh) {
    let mut areas = BTreeMap::<Area, f32>::new();
    for polygon in mesh
        .polygons()
        .filter(|polygon| polygon.area() != Area::default())
    {
        *areas.entry(polygon.area()).or_default() += polygon.square_metres();
    }
    for (index, (Area(area), size)) in areas.into_iter().enumerate() {
        let (turn, gap) = ([45, 135, 0, 90][index % 4], 5 + 3 * (index / 4));
        picture.add(format_args!(
            r#"<pattern id="area{area}" width="{gap}" height="{gap}" patternUnits="userSpaceOnUse" patternTransform="rotate({turn})"><rect width="2" height="{gap}" fill="{PAPER}" opacity="0.7"/></pattern>"#
        ));
        picture.add_legend(
            square(FAINT_INK) + &square(&format!("url(#area{area})")),
            &format!("Area type {area}, {size:.0} m²"),
        );
    }
    let mut counts = BTreeMap::<(&str, &str), usize>::new();
    for status in mesh.links() {
        if let Some(wide) = &status.generated {
            let style @ (_, colour) = match (status.link.kind, status.link.two_way) {
                (LinkKind::Jump, _) => ("Jumps", LINK),
                (LinkKind::Vault, _) => ("Vaults", VAULT),
                (LinkKind::Drop, false) => ("Drops", DROP),
                _ => ("Ledges to climb", CLIMB),
            };
            *counts.entry(style).or_default() += 1;
            draw_wide_link(picture, wide, status.link.two_way, colour);
            continue;
        }
        let (label, colour) = match (status.is_attached(), status.link.enabled) {
            (false, _) => ("Links with an end off the mesh", LOOSE_LINK),
            (true, false) => ("Links switched off", FAINT_INK),
            (true, true) => ("Links", LINK),
        };
        *counts.entry((label, colour)).or_default() += 1;
        draw_link(picture, status, colour);
    }
    for ((label, colour), count) in counts {
        picture.add_legend(
            format_args!(
                r#"<path d="M0 12Q7 -4 14 12" fill="none" stroke="{colour}" stroke-width="2"/>"#
            ),
            &format!("{label}: {count}"),
        );
    }
}

/// An arc, with an arrowhead at each exit and a dot at a one-way link's entry.
fn draw_link(picture: &mut Picture, status: &LinkStatus, colour: &str) {
    let [start, end] = [status.link.start, status.link.end].map(|point| picture.pixel(point));
    let bend = start.midpoint(end) - (end - start).perp() * 0.25;
    let at = |pixel: Vec2| format!("{:.1} {:.1}", pixel.x, pixel.y);
    let arrowhead = |tip: Vec2| {
        let back = (bend - tip).normalize_or(Vec2::Y) * 10.0;
        format!(
            r#"<path d="M{}L{}L{}Z"/>"#,
            at(tip),
            at(tip + back + back.perp() * 0.4),
            at(tip + back - back.perp() * 0.4)
        )
    };
    let entry = if status.link.two_way {
        arrowhead(start)
    } else {
        format!(r#"<circle cx="{:.1}" cy="{:.1}" r="3"/>"#, start.x, start.y)
    };
    picture.add(format_args!(
        r#"<g fill="{colour}" stroke="{colour}" stroke-width="2"><path d="M{}Q{} {}" fill="none"/>{entry}{}</g>"#,
        at(start), at(bend), at(end), arrowhead(end)
    ));
}

/// A band between the two edges, with an arrow across its middle that shrinks to fit.
fn draw_wide_link(picture: &mut Picture, wide: &Generated, two_way: bool, colour: &str) {
    let band = picture.line([wide.starts[0], wide.starts[1], wide.ends[1], wide.ends[0]]);
    let [start, end] = wide.crossing_at(0.5).map(|point| picture.pixel(point));
    let head = |from: Vec2, tip: Vec2| {
        let back = ((from - tip) * 0.3).clamp_length_max(7.0);
        let [left, right] = [0.5, -0.5].map(|side| tip + back + back.perp() * side);
        format!(
            "M{:.1} {:.1}L{:.1} {:.1}L{:.1} {:.1}",
            left.x, left.y, tip.x, tip.y, right.x, right.y
        )
    };
    let mut arrow = picture.line(wide.crossing_at(0.5)) + &head(start, end);
    if two_way {
        arrow += &head(end, start);
    }
    picture.add(format_args!(
        r#"<path d="{band}Z" fill="{colour}" fill-opacity="0.3"/><path d="{arrow}" fill="none" stroke="{colour}" stroke-width="1.2"/>"#
    ));
}
