//! The `scenario` field of a data file.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::doors::DoorDef;
use super::field::Field;
use super::markers::poses_named;
use super::platforms;
use super::sensory::SensoryFixture;
use super::{ENEMY_LIMIT, objects, repeat};
use crate::base::{Fault, Settings, check_ranges};
use crate::catalog::Catalog;
use crate::import::{ImportSettings, Marker, Mesh, Skipped};
use crate::load::{Element, Mistake, Reading, Span};
use crate::motion_warp::Pose;
use crate::navmesh::{NavMesh, Shape};
use crate::perception::{NO_TEAM, Team};
use crate::sim::{Spawn, check_ground};
use crate::terrain::{Channels, Fixture, Platform, Scenery, Surface};

pub(super) enum Level {
    Scenery(Scenery),
    /// Made to fit the enemies, at this many square metres each.
    Field(f32),
}

/// An entry of `fixtures`.
#[derive(Clone)]
pub(super) enum AnyFixture {
    Terrain(Fixture),
    Sensory(SensoryFixture),
}

/// A fixture, and the seconds between which it is in the level.
#[derive(Clone)]
pub(super) struct Scheduled {
    pub fixture: AnyFixture,
    pub from: f64,
    pub until: f64,
    pub span: Span,
}

pub(super) struct Plan {
    pub level: Level,
    pub is_swapped: bool,
    /// What the level's file was read without.
    pub skipped: Vec<(PathBuf, Skipped)>,
    pub settings: Settings,
    pub heroes: Vec<Spawn>,
    pub enemies: Vec<Spawn>,
    /// Where the file places each hero, and then each enemy.
    pub placements: Vec<Span>,
    pub enemy_count: usize,
    pub replace_fallen: bool,
    /// Whether the level, its objects and its enemies are copied for those past the listed ones.
    repeats_level: bool,
    pub objects: Vec<(String, Pose)>,
    pub fixtures: Vec<Scheduled>,
    /// Each with where the file gives it.
    pub platforms: Vec<(Platform, Span)>,
}

/// An actor that is there from the start.
#[derive(Serialize, Deserialize)]
struct Placement {
    /// The name of its archetype.
    archetype: String,
    /// Its feet. Default (0, 0, 0).
    #[serde(default)]
    position: Vec3,
    /// How far it faces to the left of -Z.
    #[serde(default)]
    yaw_degrees: f32,
    /// By default the archetype's. If no hero has one, or no enemy, that side gets its own.
    team: Option<Team>,
    /// The points that `NextWaypoint` hands out.
    #[serde(default)]
    patrol: Vec<Vec3>,
    /// The name of empty nodes of a glTF level, in place of `position` and `yaw_degrees`. An actor
    /// is placed on each: `Post` names `Post`, `Post.001` and `Post_2`.
    at: Option<String>,
    /// The name of such nodes, which are its `patrol` in the order of their numbers.
    route: Option<String>,
}

/// What the faces of one material, group or object are made of.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SurfaceDef {
    /// Its type of ground. Default `Ground`.
    area: Option<String>,
    /// Default true.
    walkable: Option<bool>,
    /// The channels that it stops. Default: all.
    blocks: Option<Vec<String>>,
}

impl Plan {
    pub fn read(reading: &mut Reading<'_>, span: &Span, catalog: &Catalog) -> Option<Self> {
        let mistakes = reading.mistakes.clone();
        let mut element = mistakes.note(Element::new(span))?;
        let mut list = |name| mistakes.note(element.items(name)).unwrap_or_default();
        let (heroes, enemies, fixtures) = (list("heroes"), list("enemies"), list("fixtures"));
        let platforms = list("platforms");
        let listed_objects = list("objects");
        let level = element.required("level");
        let settings = element
            .field("settings")
            .and_then(|span| mistakes.note(settings(&span)));
        let replace_fallen = mistakes.note(element.parse("replace_fallen")).flatten();
        let repeats_level = mistakes.note(element.parse("repeat_level")).flatten();
        let count = element.field("enemy_count");
        mistakes.note(element.finish());
        let (mut skipped, mut markers) = (Vec::new(), Vec::new());
        let level = mistakes.note(level).and_then(|span| {
            mistakes.note(read_level(
                reading,
                &span,
                catalog,
                &mut skipped,
                &mut markers,
            ))
        });
        // With no level to look in, an unknown marker is no further mistake.
        let markers = level.as_ref().map(|_| &markers[..]);
        let (mut placements, mut is_whole) = (Vec::new(), true);
        let mut cast = |spans: &[Span]| {
            let mut cast = Vec::new();
            for span in spans {
                let found = mistakes.attempt(|| spawns(span, catalog, markers));
                is_whole &= found.is_some();
                placements.extend(found.iter().flatten().map(|_| span.clone()));
                cast.extend(found.into_iter().flatten());
            }
            cast
        };
        let (heroes, enemies) = (cast(&heroes), cast(&enemies));
        let listed = |span| mistakes.attempt(|| objects::listed(span, catalog));
        let mut objects: Vec<_> = listed_objects.iter().filter_map(listed).collect();
        objects.extend(objects::marked(markers.unwrap_or_default(), catalog));
        let mut platform = |span: Span| {
            let scenery = |level: &Span| match read_level(
                reading,
                level,
                catalog,
                &mut skipped,
                &mut Vec::new(),
            )? {
                Level::Scenery(scenery) => Ok(scenery),
                Level::Field(_) => Err(level
                    .mistake("a platform's `level` must be a `File`")
                    .into()),
            };
            Some((mistakes.note(platforms::read(&span, scenery))?, span))
        };
        let platforms = platforms.into_iter().filter_map(&mut platform).collect();
        let mut plan = Self {
            platforms,
            enemy_count: enemies.len(),
            heroes,
            enemies,
            placements,
            objects,
            repeats_level: repeats_level.unwrap_or(false),
            fixtures: fixtures
                .iter()
                .filter_map(|span| mistakes.attempt(|| fixture(span, catalog)))
                .collect(),
            level: level?,
            skipped,
            is_swapped: false,
            settings: settings.unwrap_or_default(),
            replace_fallen: replace_fallen.unwrap_or(false),
        };
        if let Some(count) = count.filter(|_| is_whole) {
            mistakes.note(count.parse().and_then(|number| {
                plan.set_enemies(number)
                    .map_err(|fault| count.blame(&fault))
            }));
        }
        plan.take_sides(catalog);
        Some(plan)
    }

    /// Senses notice only hostiles, and nobody is hostile without a team. So if none of the heroes
    /// has one, or none of the enemies, they get the lowest that the other side does not use.
    fn take_sides(&mut self, catalog: &Catalog) {
        let teams = |side: &[Spawn]| -> BTreeSet<Team> {
            let usual = |spawn: &Spawn| Some(catalog.archetype(&spawn.archetype).ok()?.team);
            side.iter()
                .filter_map(|spawn| spawn.team.or_else(|| usual(spawn)))
                .collect()
        };
        let enlist = |side: &mut [Spawn], others: &[Spawn]| {
            let taken = teams(others);
            if teams(side).into_iter().eq([NO_TEAM]) && !taken.is_empty() {
                let team = (0..NO_TEAM).find(|team| !taken.contains(team));
                // A placement that gives 255 itself means to have none.
                side.iter_mut()
                    .for_each(|spawn| spawn.team = spawn.team.or(team));
            }
        };
        enlist(&mut self.heroes, &self.enemies);
        enlist(&mut self.enemies, &self.heroes);
    }

    pub fn set_enemies(&mut self, count: usize) -> Result<(), Fault> {
        if count > ENEMY_LIMIT {
            return Err(Fault::new(format!(
                "{count} enemies are more than the limit of {ENEMY_LIMIT}"
            )));
        }
        if count > 0 && self.enemies.is_empty() {
            return Err(Fault::new("the scenario lists no enemy to make more of"));
        }
        if let Level::Scenery(scenery) = &self.level {
            repeat::check_size(scenery, self.copies_for(count))?;
        }
        self.enemy_count = count;
        Ok(())
    }

    fn copies_for(&self, enemies: usize) -> usize {
        match self.repeats_level {
            true => enemies.div_ceil(self.enemies.len().max(1)).max(1),
            false => 1,
        }
    }

    /// Where each copy of the level stands, relative to the first.
    pub fn offsets(&self) -> Vec<Vec3> {
        match (&self.level, self.copies_for(self.enemy_count)) {
            (Level::Scenery(scenery), count @ 2..) => repeat::offsets(scenery, count),
            _ => vec![Vec3::ZERO],
        }
    }

    pub fn swap_level(&mut self, scenery: Scenery) {
        (self.level, self.is_swapped) = (Level::Scenery(scenery), true);
        self.skipped.clear();
        self.fixtures.clear();
        self.platforms.clear();
        self.objects.clear();
        self.repeats_level = false;
        self.heroes
            .iter_mut()
            .chain(&mut self.enemies)
            .for_each(|spawn| spawn.patrol.clear());
    }

    /// The field over which the enemies are spread, unless the file says where they stand.
    pub fn field_to_fill(&self) -> Option<Field> {
        let is_placed = (self.enemies.iter()).any(|spawn| spawn.pose.position != Vec3::ZERO);
        match self.level {
            Level::Field(room) if !is_placed => Some(Field::new(self.enemy_count, room)),
            _ => None,
        }
    }

    /// A mistake for each actor or waypoint that the file places far from any ground, and each
    /// door that touches none.
    pub fn misplaced(&self, catalog: &Catalog, meshes: &[NavMesh]) -> Vec<Mistake> {
        // The others are put wherever there is room.
        let placed = match self.field_to_fill() {
            _ if self.is_swapped => 0,
            Some(_) => self.heroes.len(),
            None => self.heroes.len() + self.enemy_count,
        };
        let range = self.settings.crowd.search_range;
        let cast = self
            .heroes
            .iter()
            .chain(&self.enemies)
            .zip(&self.placements);
        let mut mistakes = Vec::new();
        for (spawn, span) in cast.take(placed) {
            let Ok(kind) = catalog.kinds.named(&spawn.archetype) else {
                continue;
            };
            let waypoints = spawn.patrol.iter().map(|point| ("patrol", *point));
            for (field, point) in [("position", spawn.pose.position)]
                .into_iter()
                .chain(waypoints)
            {
                if !self.is_over_platform(point)
                    && let Err(fault) = check_ground(meshes, kind, point, range)
                {
                    mistakes.push(span.blame(&Fault::about(field, fault)));
                }
            }
        }
        for Scheduled { fixture, span, .. } in &self.fixtures {
            if let AnyFixture::Terrain(Fixture::Door(door)) = fixture
                && !door.touches_ground(meshes)
            {
                let cause = format!(
                    "the door at {:.1} touches no ground that anyone walks on; check its place, and that its doorway is wide enough",
                    door.position()
                );
                mistakes.push(span.blame(&Fault::about("shape", cause)));
            }
        }
        mistakes
    }

    /// Whether a point is in the box round a platform, where that starts.
    fn is_over_platform(&self, point: Vec3) -> bool {
        self.platforms.iter().any(|(platform, _)| {
            let point = platform.route.waypoints[0].pose().to_local(point);
            let corners = platform.scenery.faces().iter().flat_map(|face| face.0);
            let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| {
                (low.min(it), high.max(it))
            });
            point.distance(point.clamp(low, high)) < 1.0
        })
    }

    pub fn scenery(&self) -> Cow<'_, Scenery> {
        match &self.level {
            Level::Scenery(scenery) => match &self.offsets()[..] {
                [_] => Cow::Borrowed(scenery),
                offsets => Cow::Owned(repeat::copies(scenery, offsets)),
            },
            Level::Field(room) => Cow::Owned(Field::new(self.enemy_count, *room).scenery()),
        }
    }
}

fn settings(span: &Span) -> Result<Settings, Vec<Mistake>> {
    let settings: Settings = Element::new(span)?.take_rest()?;
    settings.check().map_err(|fault| span.blame(&fault))?;
    Ok(settings)
}

/// The actors of one placement. `markers` is `None` if the level could not be read.
fn spawns(
    span: &Span,
    catalog: &Catalog,
    markers: Option<&[Marker]>,
) -> Result<Vec<Spawn>, Vec<Mistake>> {
    let mut element = Element::new(span)?;
    let blame = |fault: Fault| span.blame(&fault);
    for (one, other) in [
        ("at", "position"),
        ("at", "yaw_degrees"),
        ("route", "patrol"),
    ] {
        if element.has(one) && element.has(other) {
            let cause = format!("give `{one}` or `{other}`, but not both");
            return Err(blame(Fault::about(other, cause)).into());
        }
    }
    let placement: Placement = element.take_rest()?;
    let checked = check_ranges(&placement).and_then(|()| catalog.class(&placement.archetype));
    checked.map_err(blame)?;
    let named = |name: &Option<String>| {
        let found = markers.zip(name.as_deref());
        (found
            .map(|(markers, name)| poses_named(markers, name))
            .transpose())
        .map_err(blame)
    };
    let given = Pose::new(placement.position, placement.yaw_degrees.to_radians());
    let route = named(&placement.route)?.map(|it| it.iter().map(|pose| pose.position).collect());
    let patrol = route.unwrap_or(placement.patrol);
    let spawn = |pose| Spawn {
        archetype: placement.archetype.clone(),
        pose,
        team: placement.team,
        patrol: patrol.clone(),
    };
    let poses = named(&placement.at)?.unwrap_or(vec![given]);
    Ok(poses.into_iter().map(spawn).collect())
}

/// All channels, unless some are listed.
fn channels(names: Option<Vec<String>>, catalog: &Catalog) -> Result<Channels, Fault> {
    names.map_or(Ok(Channels::all()), |names| {
        names.iter().map(|name| catalog.channel(name)).collect()
    })
}

fn read_level(
    reading: &mut Reading<'_>,
    span: &Span,
    catalog: &Catalog,
    skipped: &mut Vec<(PathBuf, Skipped)>,
    markers: &mut Vec<Marker>,
) -> Result<Level, Vec<Mistake>> {
    let mut element = Element::new(span)?;
    let blame = |fault: Fault| span.blame(&fault);
    match span.kind().text() {
        "File" => {}
        "Field" => {
            let room = element.parse("room")?.unwrap_or(16.0);
            element.finish()?;
            let is_sensible = (1.0..=1000.0).contains(&room);
            return Ok(Level::Field(
                Fault::unless("room", room, is_sensible, "from 1 to 1000").map_err(blame)?,
            ));
        }
        other => {
            return Err(span
                .kind()
                .blame(&Fault::unknown("kind of level", other, ["File", "Field"]))
                .into());
        }
    }
    let path = element.required("path");
    let defs: BTreeMap<String, SurfaceDef> = element.parse("surfaces")?.unwrap_or_default();
    let settings: ImportSettings = element.take_rest()?;
    check_ranges(&settings).map_err(blame)?;
    let mesh = reading.import(&path?, |path, bytes, buffers| {
        Mesh::from_files(path, bytes, &settings, buffers).inspect(|mesh| {
            skipped.extend(mesh.skipped().iter().map(|&kind| (path.to_owned(), kind)));
        })
    })?;
    markers.extend_from_slice(mesh.markers());
    let mut surfaces = BTreeMap::new();
    let names = || mesh.parts().iter().flat_map(|part| part.names());
    let known: BTreeSet<_> = names().collect();
    for (name, def) in defs {
        if !known.contains(&*name) {
            return Err(blame(Fault::unknown("material, group or object", &name, names())).into());
        }
        let area = catalog
            .area(def.area.as_deref().unwrap_or("Ground"))
            .map_err(blame)?;
        let blocks = channels(def.blocks, catalog).map_err(blame)?;
        surfaces.insert(
            name,
            Surface::new((def.walkable != Some(false)).then_some(area), blocks),
        );
    }
    Ok(Level::Scenery(Scenery::from_mesh(&mesh, |part| {
        part.names()
            .find_map(|name| surfaces.get(name).copied())
            .unwrap_or_default()
    })))
}

fn fixture(span: &Span, catalog: &Catalog) -> Result<Scheduled, Vec<Mistake>> {
    #[derive(Deserialize)]
    struct Obstacle {
        shape: Shape,
        blocks: Option<Vec<String>>,
    }
    #[derive(Deserialize)]
    struct Volume {
        shape: Shape,
        area: String,
    }
    let mut element = Element::new(span)?;
    let blame = |fault: Fault| span.blame(&fault);
    let (from, until) = (
        element.parse("from")?.unwrap_or(0.0),
        element.parse("until")?.unwrap_or(f64::INFINITY),
    );
    if !(0.0..until).contains(&from) {
        return Err(blame(Fault::about(
            "from",
            "`from` must be at least 0, and less than `until`",
        ))
        .into());
    }
    let scheduled = |fixture| Scheduled {
        fixture,
        from,
        until,
        span: span.clone(),
    };
    let sensory = |fixture| scheduled(AnyFixture::Sensory(fixture));
    let fixture = match span.kind().text() {
        "Visibility" => return SensoryFixture::visibility(span, &mut element).map(sensory),
        "Noticeable" => return SensoryFixture::noticeable(span, &mut element).map(sensory),
        "Obstacle" => {
            let Obstacle { shape, blocks } = element.take_rest()?;
            Fixture::Obstacle(shape, channels(blocks, catalog).map_err(blame)?)
        }
        "Volume" => {
            let Volume { shape, area } = element.take_rest()?;
            Fixture::Volume(shape, catalog.area(&area).map_err(blame)?)
        }
        "Door" => {
            let door: DoorDef = element.take_rest()?;
            let checked = door.check(catalog, |names| channels(names, catalog));
            Fixture::Door(checked.map_err(blame)?)
        }
        "Link" => {
            let link = element.take_rest()?;
            check_ranges(&link).map_err(blame)?;
            Fixture::Link(link)
        }
        other => {
            return Err(span
                .kind()
                .blame(&Fault::unknown(
                    "fixture",
                    other,
                    [
                        "Obstacle",
                        "Volume",
                        "Link",
                        "Door",
                        "Visibility",
                        "Noticeable",
                    ],
                ))
                .into());
        }
    };
    // Tried on an empty mesh, so that a bad shape is found now and not in the middle of a run.
    for mut mesh in catalog
        .meshes()
        .filter_map(|(_, settings)| NavMesh::empty(settings).ok())
    {
        fixture
            .try_on(&mut mesh)
            .map_err(|error| span.mistake(error))?;
    }
    Ok(scheduled(AnyFixture::Terrain(fixture)))
}
