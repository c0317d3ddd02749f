//! Baking outside levels: the ground found, beside Recast's, and scenes whose regions have holes.

use std::fs;

use miette::{IntoDiagnostic, Result};
use serde::Deserialize;

use super::context::RECAST_SETTINGS;
use super::{Context, Table};

#[derive(Deserialize)]
struct Figures {
    area: f64,
    islands: usize,
    digest: String,
}

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    let bake = |file: &str, flags: &[&str]| {
        context.skirmish_json::<Figures>(&["bake", &context.data(file)], flags)
    };
    let with = |flag| [RECAST_SETTINGS, &[flag]].concat();

    // Recast keeps up to a cell more than the radius from walls, and also bakes inside solids.
    for (name, recast) in [("nav_test", 4002.0), ("undulating", 8796.0)] {
        let (file, saved) = (format!("levels/{name}.obj"), context.scratch("level.nav"));
        let two = bake(&file, &[&with("--threads=2")[..], &["-o", &saved]].concat())?;
        table.near(
            format!("{name}: m², beside Recast's"),
            two.area,
            recast,
            (recast * 0.05_f64).round(),
        );
        if name == "undulating" {
            table.equal(format!("{name}: islands"), two.islands, 1);
        }
        table.equal(
            format!("{name}: digest on one thread"),
            &bake(&file, &with("--threads=1"))?.digest,
            &two.digest,
        );
        let loaded: Figures = context.skirmish_json(&["bake", &saved], &[])?;
        table.equal(
            format!("{name}: digest from its file"),
            &loaded.digest,
            &two.digest,
        );
    }
    let small = bake(
        "levels/level_mesh.obj",
        &["--agent-radius=0.1", "--agent-height=0.5"],
    )?;
    table.at_least("level_mesh: m² for a small agent", small.area, 20.0);
    let town = bake("levels/town_model.gltf", RECAST_SETTINGS)?;
    table.near(
        "town_model: km², on a plane 2,048 m wide",
        town.area / 1e6,
        4.194,
        0.02,
    );

    let (mut scenes, mut agreeing, mut least, mut widest_gap) = (0, 0, f64::MAX, 0.0_f64);
    for entry in fs::read_dir(context.data("hard-scenes")).into_diagnostic()? {
        let file = format!(
            "hard-scenes/{}",
            entry.into_diagnostic()?.file_name().display()
        );
        // The scenes are 40 m wide, from the origin; the small tiles are 32 cells.
        let (whole, tiled) = (
            bake(&file, &with("--tile-size=76.8"))?,
            bake(&file, &with("--tile-size=9.6"))?,
        );
        scenes += 1;
        agreeing += usize::from(whole.islands == tiled.islands);
        least = least.min(whole.area).min(tiled.area);
        widest_gap = widest_gap.max((whole.area / tiled.area - 1.0).abs() * 100.0);
    }
    table.equal("hard-scenes: baked whole and tiled", scenes, 10);
    table.equal("hard-scenes: same islands both ways", agreeing, scenes);
    table.at_least("hard-scenes: least m² of 1,600", least, 1000.0);
    table.at_most("hard-scenes: % between whole and tiled m²", widest_gap, 1.0);
    Ok(())
}
