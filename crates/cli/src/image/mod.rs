//! SVG pictures of a level seen from above, with a title, a legend and a scale.

mod cover;
mod mesh;
mod query;

use std::fmt::{Display, Write};

use skirmish::glam::{Vec2, Vec3, Vec3Swizzles};

pub use cover::draw_cover;
pub use mesh::{draw_areas_and_links, draw_ground, island_colours};
pub use query::{Marker, of_query};

pub const PAPER: &str = "#12161d";
pub const INK: &str = "#e8ecf2";
pub const FAINT_INK: &str = "#8d97a8";

/// These are all in pixels.
const MAP_SIZE: Vec2 = Vec2::new(900.0, 900.0);
const MAP_CORNER: Vec2 = Vec2::new(32.0, 96.0);
/// Lines and arrows on the edge of the map may stick out this far.
const OVERHANG: f32 = 12.0;
const LEGEND_WIDTH: f32 = 260.0;
const LEGEND_ROW: f32 = 24.0;

/// An SVG image being built. X runs to the right and Z down, so forward is up.
pub struct Picture {
    world_corner: Vec2,
    pixels_per_metre: f32,
    map_size: Vec2,
    body: String,
    legend: Vec<String>,
}

impl Picture {
    /// A picture of the box between two corners.
    pub fn new(min: Vec3, max: Vec3) -> Self {
        let size = (max - min).xz().max(Vec2::splat(0.01));
        let pixels_per_metre = (MAP_SIZE / size).min_element();
        Self {
            world_corner: min.xz(),
            pixels_per_metre,
            // Wide enough for the title.
            map_size: (size * pixels_per_metre).max(Vec2::new(480.0, 0.0)),
            body: String::new(),
            legend: Vec::new(),
        }
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        MAP_CORNER + (point.xz() - self.world_corner) * self.pixels_per_metre
    }

    /// Whether the bounding box of some points overlaps the map.
    pub fn shows(&self, points: impl IntoIterator<Item = Vec3>) -> bool {
        let pixels = points.into_iter().map(|point| self.pixel(point));
        let (min, max) = pixels.fold((Vec2::MAX, Vec2::MIN), |(min, max), pixel| {
            (min.min(pixel), max.max(pixel))
        });
        max.cmpge(MAP_CORNER - OVERHANG).all()
            && min.cmple(MAP_CORNER + self.map_size + OVERHANG).all()
    }

    /// Path data for a line through some points.
    pub fn line(&self, points: impl IntoIterator<Item = Vec3>) -> String {
        let step = |(index, point): (usize, Vec3)| {
            let Vec2 { x, y } = self.pixel(point);
            format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' })
        };
        points.into_iter().enumerate().map(step).collect()
    }

    /// Adds SVG elements on top of the earlier ones.
    pub fn add(&mut self, elements: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{elements}");
    }

    /// Adds a row to the legend. Its `swatch` is SVG within a square of 14 pixels.
    pub fn add_legend(&mut self, swatch: impl Display, label: &str) {
        let x = MAP_CORNER.x + self.map_size.x + 36.0;
        let y = MAP_CORNER.y + self.legend.len() as f32 * LEGEND_ROW;
        self.legend.push(format!(
            r#"<g transform="translate({x:.0} {y:.0})">{swatch}<text x="24" y="12">{}</text></g>"#,
            escaped(label)
        ));
    }

    pub fn finish(self, title: &str, subtitle: &str) -> String {
        let bottom = MAP_CORNER.y + self.map_size.y.max(self.legend.len() as f32 * LEGEND_ROW);
        let (left, width, height) = (
            MAP_CORNER.x,
            MAP_CORNER.x + self.map_size.x + 36.0 + LEGEND_WIDTH,
            bottom + 64.0,
        );
        let metres = round_length(160.0 / self.pixels_per_metre);
        let (bar, bar_y) = (metres * self.pixels_per_metre, bottom + 32.0);
        let (corner, size) = (MAP_CORNER - OVERHANG, self.map_size + 2.0 * OVERHANG);
        let frame = format!(
            r#"x="{}" y="{}" width="{:.0}" height="{:.0}""#,
            corner.x, corner.y, size.x, size.y
        );
        let legend = self.legend.join("\n");
        let (title, subtitle, body) = (escaped(title), escaped(subtitle), self.body);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="system-ui, sans-serif" font-size="13" fill="{INK}" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<rect width="100%" height="100%" fill="{PAPER}"/>
<text x="{left}" y="44" font-size="24" font-weight="600">{title}</text>
<text x="{left}" y="68" fill="{FAINT_INK}">{subtitle}</text>
<clipPath id="map"><rect {frame} rx="6"/></clipPath>
<g clip-path="url(#map)">
{body}</g>
{legend}
<path d="M{left} {bar_y:.0}v6h{bar:.1}v-6" fill="none" stroke="{FAINT_INK}"/>
<text x="{:.0}" y="{:.0}" fill="{FAINT_INK}">{metres} m · seen from above, X to the right and Z down</text>
</svg>
"#,
            left + bar + 10.0,
            bar_y + 7.0,
        )
    }
}

/// The longest of 1, 2 and 5 times a power of ten that is no longer than `most`.
fn round_length(most: f32) -> f32 {
    let lengths =
        (-4..8).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10_f64.powi(power)) as f32));
    lengths
        .take_while(|&length| length <= most)
        .last()
        .unwrap_or(most)
}

/// Escapes text for XML, which cannot hold control characters at all.
pub fn escaped(text: &str) -> String {
    crate::terminal::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
