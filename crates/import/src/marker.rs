//! The named places of a level.

use glam::Vec3;

/// A glTF node with a name and no mesh, such as one of Blender's empties. Artists place spawn
/// points, waypoints and smart objects with them.
#[doc(alias("empty", "locator", "TargetPoint"))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The node's name.
    pub name: String,
    /// In metres, with Y up.
    pub position: Vec3,
    /// The unit vector that it faces along. It is -Z for a node that is not turned, which is +Y in
    /// Blender.
    pub forward: Vec3,
}

impl Marker {
    /// The name without the number that a modelling tool gives a copy, and that number:
    /// `Bench.002`, `Bench_2`, `Bench2` and `Bench (2)` are all `("Bench", Some(2))`.
    pub fn stem_and_number(&self) -> (&str, Option<u64>) {
        let name = self.name.trim();
        let numbered = name.strip_suffix(')').unwrap_or(name);
        let stem = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match numbered[stem.len()..].parse() {
            Ok(number) => (
                stem.trim_end_matches(['.', '_', '-', ' ', '(']),
                Some(number),
            ),
            Err(_) => (name, None),
        }
    }
}
