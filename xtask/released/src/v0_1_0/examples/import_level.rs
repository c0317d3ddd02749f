//! Reads a level as a modelling tool exports it, and measures the ground of each material.

use std::collections::BTreeMap;

use skirmish_import::{ImportError, ImportSettings, Mesh, Up};

/// In centimetres with Z up: an L-shaped yard, and the mud that fills its corner.
const YARD: &str = "
mtllib yard.mtl
v 0 0 0
v 800 0 0
v 800 400 0
v 400 400 0
v 400 800 0
v 0 800 0
v 800 800 0
usemtl Stone
f 3 4 5 6 1 2
usemtl Mud
f 4 3 7 5
";

/// Square metres that face upwards, seen from above, by material.
fn ground(mesh: &Mesh) -> BTreeMap<&str, f32> {
    let mut areas = BTreeMap::new();
    for ([a, b, c], &part) in mesh.triangle_positions().zip(mesh.triangle_parts()) {
        let material = mesh.parts()[part as usize].material.as_str();
        *areas.entry(material).or_default() += (b - a).cross(c - a).y.max(0.0) / 2.0;
    }
    areas
}

fn main() -> Result<(), ImportError> {
    let yard = Mesh::from_bytes(
        "yard.obj",
        YARD.as_bytes(),
        &ImportSettings::new(Up::Z, 0.01),
    )?;
    let areas = ground(&yard);
    for (material, area) in &areas {
        println!("{material}: {area} m²");
    }
    assert_eq!(areas, [("Mud", 16.0), ("Stone", 48.0)].into());
    Ok(())
}

#[test]
fn runs() -> Result<(), ImportError> {
    main()
}
