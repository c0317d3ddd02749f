//! Cover on outside levels, against rays that share no code with those that found it.

use glam::{DVec3, Vec3};
use miette::{IntoDiagnostic, Result};
use serde::Deserialize;
use skirmish_import::{ImportSettings, Mesh};

use super::context::read_csv;
use super::{Context, Table};

const RADIUS: f64 = 0.4;
const HEIGHT: f64 = 1.8;
const CROUCHED_HEIGHT: f64 = 1.0;

/// A wall must stand within this many metres.
const REACH: f64 = 1.2;

#[derive(Deserialize)]
struct Place {
    x: f64,
    y: f64,
    z: f64,
    facing_x: f64,
    facing_z: f64,
    height: String,
}

/// By the signed volumes that the segment makes with the triangle's sides.
fn crosses(from: DVec3, to: DVec3, [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let sides = [(a, b), (b, c), (c, a)].map(|(one, other)| volume(from, to, one, other));
    volume(a, b, c, from) * volume(a, b, c, to) < 0.0
        && (sides.iter().all(|it| *it >= 0.0) || sides.iter().all(|it| *it <= 0.0))
}

impl Place {
    /// Whether the level stops rays at the knees, the waist, the chest and the head, through the
    /// middle and by each shoulder. They lie between the rays that found the place.
    fn hides(&self, triangles: &[[DVec3; 3]]) -> bool {
        let feet = DVec3::new(self.x, self.y, self.z);
        let ahead = DVec3::new(self.facing_x, 0.0, self.facing_z);
        let is_near = |[a, b, c]: &&[DVec3; 3]| {
            let nearest = feet.clamp(a.min(*b).min(*c), a.max(*b).max(*c));
            nearest.distance(feet) <= REACH + HEIGHT
        };
        let near: Vec<_> = triangles.iter().filter(is_near).collect();
        let top = if self.height == "low" {
            CROUCHED_HEIGHT
        } else {
            HEIGHT
        };
        [0.3, 0.5, 0.7, 0.93].into_iter().all(|up| {
            [-0.75, 0.1, 0.75].into_iter().all(|side| {
                let from = feet + DVec3::Y * top * up + ahead.cross(DVec3::Y) * RADIUS * side;
                near.iter()
                    .any(|it| crosses(from, from + ahead * REACH, **it))
            })
        })
    }
}

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    for (name, least) in [("town_model.gltf", 100.0), ("nav_test.obj", 100.0)] {
        let (level, output) = (
            context.data(&format!("levels/{name}")),
            context.scratch("cover.csv"),
        );
        let body = [
            format!("--agent-radius={RADIUS}"),
            format!("--agent-height={HEIGHT}"),
        ];
        context.skirmish(&["bake", &level, "--cover", &output], &[&body[0], &body[1]])?;
        let places: Vec<Place> = read_csv(&output)?;
        let mesh = Mesh::load(&level, &ImportSettings::default()).into_diagnostic()?;
        let triangles = mesh.triangle_positions();
        let triangles: Vec<_> = triangles.map(|it| it.map(Vec3::as_dvec3)).collect();
        let exposed = places.iter().filter(|place| !place.hides(&triangles));
        table.at_least(format!("{name}: places"), places.len() as f64, least);
        table.equal(
            format!("{name}: places that do not hide"),
            exposed.count(),
            0,
        );
    }
    Ok(())
}
