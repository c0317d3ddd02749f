//! Draws a run as an animated SVG, which any browser plays.

use std::fmt::Write;

use skirmish::glam::Vec2;

use super::scene::{RADII, Scene};

/// `frames` has everyone's place on the plan, at equal intervals over `seconds`.
pub fn replay(scene: &Scene, frames: &[Vec<Vec2>], seconds: f32) -> String {
    let floors = &scene.building.floors;
    let min = floors
        .iter()
        .map(|floor| floor.min)
        .fold(Vec2::MAX, Vec2::min)
        - 1.0;
    let size = floors
        .iter()
        .map(|floor| floor.max)
        .fold(Vec2::MIN, Vec2::max)
        + 1.0
        - min;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='{} {} {} {}' stroke-width='0.04'>\n",
        min.x, min.y, size.x, size.y
    );
    for floor in floors {
        let ([x, y], [width, height]) = (floor.min.to_array(), (floor.max - floor.min).to_array());
        _ = writeln!(
            svg,
            "<rect x='{x}' y='{y}' width='{width}' height='{height}' fill='#ddd'/>"
        );
    }
    for (index, person) in scene.people.iter().enumerate() {
        let (color, radius) = (format!("hsl({} 70% 45%)", index * 67), RADII[person.size]);
        let [x, y] = person.home().point.to_array();
        let point = |frame: &Vec<Vec2>| format!("{:.2},{:.2}", frame[index].x, frame[index].y);
        let track = frames.iter().map(point).collect::<Vec<_>>().join(";");
        _ = writeln!(
            svg,
            "<circle cx='{x}' cy='{y}' r='{radius}' fill='none' stroke='{color}'/>\
             <g><circle r='{radius}' fill='{color}'/>\
             <text y='0.15' font-size='0.4' text-anchor='middle' fill='white'>{index}</text>\
             <animateTransform attributeName='transform' type='translate' values='{track}' \
             dur='{seconds}s' repeatCount='indefinite'/></g>"
        );
    }
    svg + "</svg>\n"
}
