//! `skirmish crowd`: walks a list of agents to their goals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::{Result, ensure};
use skirmish::adapters::crowd_navmesh::NavSurface;
use skirmish::crowd::{AgentSettings, Avoidance, Crowd, CrowdError, EventKind, Quality, Status};
use skirmish::glam::{Vec2Swizzles, Vec3, Vec3Swizzles};
use skirmish::navmesh::{BakeSettings, NavMesh};
use skirmish_replay::{Terrain, Walkable};

use crate::flags::{self, TICK_RATE};
use crate::level::{LevelArgs, LevelFile};
use crate::replay::{Replay, ReplayFlags};
use crate::table::{self, Row};
use crate::terminal;
use crate::trace::Trace;

const COLUMNS: [&str; 8] = [
    "x", "y", "z", "goal_x", "goal_y", "goal_z", "radius", "speed",
];
/// Agents share a mesh if their radii round up to the same multiple of this, in metres.
const RADIUS_STEP: f32 = 0.1;
/// A slower agent keeps its yaw, in m/s.
const TURNING_SPEED: f32 = 0.2;

#[derive(clap::Args)]
pub struct Args {
    /// How long to run
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = flags::duration)]
    seconds: f64,
    /// Steps a second, from 5 to 240
    #[arg(long, value_name = "HZ", default_value_t = TICK_RATE, value_parser = flags::rate)]
    rate: u32,
    /// How agents steer round each other: ORCA, or velocity sampling at a quality
    #[arg(
        long,
        value_name = "METHOD",
        default_value = "orca",
        ignore_case = true
    )]
    avoidance: Method,
    /// Writes every agent's pose on every tick, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayFlags,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: LevelArgs,
    /// CSV with the columns x, y, z, goal_x, goal_y, goal_z, radius and speed; at speed 0 an
    /// agent stands and cannot be pushed
    #[arg(value_name = "AGENTS.csv")]
    agents: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Orca,
    Low,
    Medium,
    Good,
    High,
    Off,
}

impl From<Method> for Avoidance {
    fn from(method: Method) -> Self {
        match method {
            Method::Orca => Self::Orca,
            Method::Low => Self::Sampling(Quality::Low),
            Method::Medium => Self::Sampling(Quality::Medium),
            Method::Good => Self::Sampling(Quality::Good),
            Method::High => Self::Sampling(Quality::High),
            Method::Off => Self::Off,
        }
    }
}

#[derive(serde::Serialize)]
struct Summary {
    ticks: u32,
    agents: usize,
    /// Agents with a speed above 0.
    walkers: usize,
    /// Walkers that reached their goal, or gathered round it.
    arrived: usize,
    /// When the last of those did, in seconds.
    last_arrival: Option<f64>,
    /// How many of the other walkers ended in each status.
    unfinished: BTreeMap<String, usize>,
}

pub fn run(args: Args) -> Result<()> {
    let rows = table::read(&args.agents, COLUMNS)?;
    ensure!(
        !rows.is_empty(),
        "{}: there are no agents below the header",
        args.agents.display()
    );
    let (mut crowd, radii) = build_crowd(&args, &rows)?;
    let create_trace = |path| Trace::create(path, args.rate);
    let mut trace = args.trace.as_deref().map(create_trace).transpose()?;
    let mut replay = args.replay.start(&args.agents)?;
    let load = |&radius: &f32| args.level.load_for(radius, height_for(&args, radius));
    let meshes: Vec<NavMesh> = radii.iter().map(load).collect::<Result<_>>()?;
    let surface = NavSurface::new(&meshes, &[]);
    if let Some(replay) = &mut replay {
        replay
            .recorder
            .set_terrain(&terrain(&args.level, &meshes, &radii)?);
    }
    let (mut yaws, mut arrivals) = (vec![0.0; rows.len()], vec![None; rows.len()]);
    let ticks = flags::ticks_at(args.rate, args.seconds);
    for tick in 0..=ticks {
        let dt = if tick > 0 {
            1.0 / args.rate as f32
        } else {
            0.0
        };
        if tick > 0 {
            for event in crowd.step(&surface, dt) {
                if matches!(event.kind, EventKind::Arrived | EventKind::Gathered) {
                    arrivals[event.agent.index()].get_or_insert(tick);
                }
            }
        }
        if let Some(replay) = &mut replay {
            replay.recorder.record_crowd(&crowd, dt);
            replay.recorder.watch_crowd(&mut crowd);
        }
        if let Some(trace) = &mut trace {
            record(trace, tick, &crowd, &mut yaws)?;
        }
    }
    trace.map(Trace::finish).transpose()?;
    replay.map(Replay::finish).transpose()?;
    warn_of_strays(&args.agents, &rows, &crowd);
    let summary = summarise(&crowd, ticks, args.rate, &arrivals);
    if args.json {
        terminal::print_json(&summary)
    } else {
        print(&summary)
    }
}

/// The level, with a navmesh for each radius.
fn terrain(level: &LevelArgs, meshes: &[NavMesh], radii: &[f32]) -> Result<Terrain> {
    let mut terrain = Terrain::default();
    if !level.is_ready_made()
        && let LevelFile::Triangles(mesh) = LevelFile::open(&level.level, &level.flags)?
    {
        terrain.triangles.extend(mesh.triangle_positions());
    }
    for (mesh, radius) in meshes.iter().zip(radii) {
        let mut walkable = Walkable::from(mesh);
        if meshes.len() > 1 {
            walkable.name = format!("radius {radius:.1} m");
        }
        terrain.meshes.push(walkable);
    }
    Ok(terrain)
}

fn height_for(args: &Args, radius: f32) -> f32 {
    args.level
        .flags
        .for_agent(
            radius,
            BakeSettings::default().agent_height.max(2.0 * radius),
        )
        .agent_height
}

/// The crowd, with an agent for each row in order, and the radius of each mesh that it needs.
fn build_crowd(args: &Args, rows: &[Row<8>]) -> Result<(Crowd, Vec<f32>)> {
    let (mut crowd, mut radii) = (Crowd::default(), Vec::new());
    for row in rows {
        let [x, y, z, goal_x, goal_y, goal_z, radius, speed] = row.values;
        let refuse = |error| table::error_at(&args.agents, row.line, in_columns(error));
        let (position, height) = (Vec3::new(x, y, z), height_for(args, radius));
        if speed == 0.0 {
            crowd
                .add(position, AgentSettings::obstacle(radius, height))
                .map_err(refuse)?;
            continue;
        }
        // The slack keeps a radius that is already a multiple from being rounded up.
        let rounded = (radius / RADIUS_STEP - 1.0e-3).ceil() * RADIUS_STEP;
        let mesh_radius = args.level.flags.for_agent(rounded, height).agent_radius;
        let shares = |&known: &f32| args.level.is_ready_made() || known == mesh_radius;
        let mesh = radii.iter().position(shares).unwrap_or_else(|| {
            radii.push(mesh_radius);
            radii.len() - 1
        });
        let mut settings = AgentSettings::new(radius, height, speed);
        (settings.avoidance, settings.layer.mesh) = (args.avoidance.into(), mesh as u16);
        let id = crowd.add(position, settings).map_err(refuse)?;
        crowd
            .move_to(id, Vec3::new(goal_x, goal_y, goal_z))
            .map_err(refuse)?;
    }
    if radii.is_empty() {
        // Nobody walks, but a bad level is still bad input.
        radii.push(BakeSettings::default().agent_radius);
    }
    Ok((crowd, radii))
}

fn in_columns(error: CrowdError) -> String {
    error.to_string().replace("`max_speed`", "`speed`")
}

fn record(trace: &mut Trace, tick: u32, crowd: &Crowd, yaws: &mut [f32]) -> Result<()> {
    for (agent, yaw) in crowd.agents().zip(yaws) {
        let velocity = agent.velocity().xz();
        if velocity.length() > TURNING_SPEED {
            *yaw = (-velocity.yx()).to_angle();
        }
        trace.row(tick.into(), agent.id().index(), agent.position(), *yaw)?;
    }
    Ok(())
}

/// Names the first row of each kind that the level could do nothing for.
fn warn_of_strays(path: &Path, rows: &[Row<8>], crowd: &Crowd) {
    for (status, cause) in [
        (Status::OffSurface, "the agent is off the navmesh"),
        (Status::NoRoute, "there is no navmesh near the goal"),
        (Status::PartialRouteEnded, "the goal cannot be reached"),
    ] {
        let mut strays = crowd
            .agents()
            .zip(rows)
            .filter(|(agent, _)| agent.status() == status);
        if let Some((_, row)) = strays.next() {
            let (path, line, count) = (path.display(), row.line, strays.count() + 1);
            terminal::warn(format_args!(
                "{path}:{line}: {cause} (rows like it: {count})"
            ));
        }
    }
}

fn summarise(crowd: &Crowd, ticks: u32, rate: u32, arrivals: &[Option<u32>]) -> Summary {
    let walkers = || crowd.agents().filter(|agent| agent.request().is_some());
    let mut unfinished = BTreeMap::new();
    for agent in walkers().filter(|agent| arrivals[agent.id().index()].is_none()) {
        *unfinished
            .entry(format!("{:?}", agent.status()))
            .or_default() += 1;
    }
    Summary {
        ticks,
        agents: crowd.len(),
        walkers: walkers().count(),
        arrived: arrivals.iter().flatten().count(),
        last_arrival: arrivals
            .iter()
            .flatten()
            .max()
            .map(|&tick| f64::from(tick) / f64::from(rate)),
        unfinished,
    }
}

fn print(summary: &Summary) -> Result<()> {
    terminal::print(|out| {
        write!(
            out,
            "{} of {} walkers arrived",
            summary.arrived, summary.walkers
        )?;
        if let Some(seconds) = summary.last_arrival {
            write!(out, ", the last after {seconds:.1} s")?;
        }
        writeln!(out)?;
        summary
            .unfinished
            .iter()
            .try_for_each(|(status, count)| writeln!(out, "{status}: {count}"))
    })
}
