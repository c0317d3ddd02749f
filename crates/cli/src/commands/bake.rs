//! `skirmish bake`: a level's navmesh, as figures, a file and a picture.

use std::path::{Path, PathBuf};

use miette::{Result, ensure};
use serde::Serialize;
use skirmish::navmesh::{BakeSettings, NavMesh};
use skirmish::smart_objects::Cover;

use crate::image::{self, Picture};
use crate::level::LevelArgs;
use crate::output_file::OutputFile;
use crate::{cover, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Saves the mesh, which every command then takes as its level
    #[arg(short, long, value_name = "FILE.nav")]
    output: Option<PathBuf>,
    /// Draws the islands, area types and links, seen from above
    #[arg(long, value_name = "FILE.svg")]
    image: Option<PathBuf>,
    /// Writes the places in cover, which the image then shows too
    #[arg(long, value_name = "FILE.csv")]
    cover: Option<PathBuf>,
    /// Prints the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
}

#[derive(Serialize)]
struct Figures {
    polygons: usize,
    /// In square metres, seen from above.
    area: f32,
    islands: usize,
    links: usize,
    digest: String,
}

impl Figures {
    fn of(mesh: &NavMesh) -> Self {
        Self {
            polygons: mesh.polygon_count(),
            area: mesh.square_metres(),
            islands: mesh.island_count(),
            links: mesh.links().count(),
            digest: format!("{:016x}", mesh.digest()),
        }
    }

    fn summary(&self) -> String {
        let count = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let links = match self.links {
            0 => String::new(),
            links => format!(", with {}", count(links, "link")),
        };
        format!(
            "{:.1} m² in {} and {}{links}",
            self.area,
            count(self.polygons, "polygon"),
            count(self.islands, "island")
        )
    }
}

pub fn run(args: Args) -> Result<()> {
    let level = &args.level.level;
    check_destinations(&args)?;
    let output = OutputFile::create_if(args.output.as_deref())?;
    let image = OutputFile::create_if(args.image.as_deref())?;
    ensure!(
        args.cover.is_none() || !args.level.is_ready_made(),
        "{}: --cover needs the level's walls, which a navmesh does not hold; give the OBJ or glTF file",
        level.display()
    );
    let table = OutputFile::create_if(args.cover.as_deref())?;
    let usual = BakeSettings::default();
    let (mesh, triangles) =
        (args.level).load_with_triangles(usual.agent_radius, usual.agent_height)?;
    ensure!(
        mesh.polygon_count() > 0,
        "{}: the mesh has no polygons",
        level.display()
    );
    let figures = Figures::of(&mesh);
    let triangles = triangles.filter(|_| table.is_some());
    let cover = triangles.map(|it| cover::find(&it, &mesh)).transpose()?;
    if let Some((table, cover)) = table.zip(cover.as_ref()) {
        table.finish_with(cover::to_csv(cover))?;
    }
    if let Some(output) = output {
        output.finish_with(mesh.to_bytes())?;
    }
    if let Some(image) = image {
        image.finish_with(picture(&mesh, cover.as_deref(), level))?;
    }
    if args.json {
        return terminal::print_json(&figures);
    }
    terminal::print(|out| {
        writeln!(out, "{}: {}", level.display(), figures.summary())?;
        writeln!(out, "{}", agent(&mesh))?;
        writeln!(out, "Digest {}", figures.digest)?;
        args.output
            .iter()
            .chain(&args.image)
            .chain(&args.cover)
            .try_for_each(|path| writeln!(out, "Wrote {}", path.display()))
    })
}

/// A slip of the shell's completion must not cost someone their level.
fn check_destinations(args: &Args) -> Result<()> {
    let place = |path: &PathBuf| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let places = [
        Some(&args.level.level),
        args.output.as_ref(),
        args.image.as_ref(),
        args.cover.as_ref(),
    ]
    .map(|path| path.and_then(place));
    for (index, place) in places.iter().enumerate() {
        if let Some(path) = place {
            ensure!(
                !places[..index].contains(place),
                "{}: the level, --output, --image and --cover must be different files",
                path.display()
            );
        }
    }
    Ok(())
}

fn agent(mesh: &NavMesh) -> String {
    let Some(settings) = mesh.bake_settings() else {
        return "Ready-made polygons".to_owned();
    };
    let rounded = |metres: f32| (metres * 1000.0).round() / 1000.0;
    format!(
        "Radius {} m, height {} m, climb {} m, slope {}°, cells of {} m",
        rounded(settings.agent_radius),
        rounded(settings.agent_height),
        rounded(settings.max_climb),
        settings.max_slope_degrees,
        rounded(settings.cell_size.unwrap_or_default()),
    )
}

fn picture(mesh: &NavMesh, cover: Option<&[Cover]>, level: &Path) -> String {
    let ends = mesh
        .links()
        .flat_map(|status| [status.link.start, status.link.end]);
    let (min, max) = ends.fold(mesh.bounds().unwrap_or_default(), |(min, max), end| {
        (min.min(end), max.max(end))
    });
    let mut picture = Picture::new(min, max);
    let colours = image::island_colours(&mut picture, mesh);
    image::draw_ground(&mut picture, mesh, colours);
    image::draw_areas_and_links(&mut picture, mesh);
    if let Some(cover) = cover {
        image::draw_cover(&mut picture, cover);
    }
    let name = level.file_name().unwrap_or_default().to_string_lossy();
    picture.finish(
        &name,
        &format!("{} · {}", Figures::of(mesh).summary(), agent(mesh)),
    )
}

#[cfg(test)]
mod tests {
    use skirmish::glam::{Vec2, Vec3};
    use skirmish::navmesh::{Area, Level, Link};

    use super::*;

    #[test]
    fn the_picture_explains_islands_areas_and_links_and_keeps_its_title_as_text() {
        let floor = |x: f32| Level::floor(Vec2::X * x, Vec2::new(x + 11.0, 11.0), 0.0);
        let level = floor(0.0).and(floor(15.0).with_area(Area(2)));
        let mut mesh = NavMesh::bake(&level, &BakeSettings::for_agent(0.5, 1.8)).unwrap();
        for x in [16.0, 40.0] {
            mesh.add_link(Link::one_way(
                Vec3::new(9.0, 0.0, 5.0),
                Vec3::new(x, 0.0, 5.0),
            ))
            .unwrap();
        }
        let svg = picture(&mesh, None, Path::new("<b>&.obj"));
        assert_eq!(svg.matches("Island of 100 m²").count(), 2);
        for words in [
            "Area type 2, 100 m²",
            "Links: 1",
            "off the mesh: 1",
            "&lt;b&gt;&amp;.obj",
        ] {
            assert!(svg.contains(words), "{words}");
        }
    }
}
