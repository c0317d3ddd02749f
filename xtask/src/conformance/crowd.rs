//! Four crowd scenes, each from five sets of starts, scored by the script that defines the figures.

use std::fmt::Write;
use std::process::Command;

use miette::{IntoDiagnostic, Result, miette};
use serde::Deserialize;

use super::context::{Context, RECAST_SETTINGS, read_csv};
use super::table::Table;
use crate::cargo;

const JITTERS: u32 = 5;
/// The most that a start is moved along each axis, in metres.
const JITTER: f64 = 0.05;

struct Scene {
    name: &'static str,
    /// Seconds by which the last agent must be within `arrival` metres of its goal.
    limit: f64,
    arrival: f64,
    /// Seconds by which everyone must be at rest, within `rest` metres of the goal.
    seconds: f64,
    rest: f64,
}

impl Scene {
    const fn crossing(name: &'static str, limit: f64) -> Self {
        Self {
            name,
            limit,
            arrival: 1.0,
            seconds: limit + 20.0,
            rest: 1.0,
        }
    }
}

const SCENES: [Scene; 4] = [
    Scene::crossing("circle", 30.0),
    Scene::crossing("corridor", 55.0),
    Scene::crossing("doorway", 68.0),
    Scene {
        name: "converge",
        limit: 5.0,
        arrival: 3.0,
        seconds: 20.0,
        rest: 4.5,
    },
];

#[derive(Deserialize)]
struct Agent {
    x: f64,
    y: f64,
    z: f64,
    goal_x: f64,
    goal_y: f64,
    goal_z: f64,
    radius: f64,
    speed: f64,
}

#[derive(Deserialize)]
struct Score {
    /// Absent unless everyone arrived.
    last_arrival: Option<f64>,
    deepest_overlap: f64,
    reversals_per_agent_second: f64,
    top_speed_ratio: f64,
    highest_final_speed: f64,
    furthest_from_goal: f64,
    immovable_drift: f64,
}

/// Each row is the worst of the five runs.
pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    for scene in &SCENES {
        let scores = scores(context, scene)?;
        let mut row = |what: &str, figure: fn(&Score) -> f64, limit| {
            let worst = scores.iter().map(figure).fold(0.0, f64::max);
            table.at_most(format!("{}: {what}", scene.name), worst, limit);
        };
        row(
            "last arrival, s",
            |score| score.last_arrival.unwrap_or(f64::INFINITY),
            scene.limit,
        );
        row(
            "deepest overlap, %",
            |score| 100.0 * score.deepest_overlap,
            5.0,
        );
        row(
            "reversals per agent-second",
            |score| score.reversals_per_agent_second,
            0.05,
        );
        row(
            "fastest step over top speed",
            |score| score.top_speed_ratio,
            1.25,
        );
        row("final speed, m/s", |score| score.highest_final_speed, 0.05);
        row(
            "final distance from goal, m",
            |score| score.furthest_from_goal,
            scene.rest,
        );
        row(
            "drift of the immovable, m",
            |score| score.immovable_drift,
            0.0,
        );
    }
    Ok(())
}

fn scores(context: &Context, scene: &Scene) -> Result<Vec<Score>> {
    let agents: Vec<Agent> = read_csv(&context.data(&format!("crowds/{}.csv", scene.name)))?;
    let level = context.data(&format!("crowds/{}.obj", scene.name));
    let mut scorers = Vec::new();
    for run in 0..JITTERS {
        let list = context.scratch(&format!("{}-{run}.csv", scene.name));
        let trace = context.scratch(&format!("{}-{run}-trace.csv", scene.name));
        std::fs::write(&list, jittered(&agents, run)).into_diagnostic()?;
        let seconds = scene.seconds.to_string();
        context.skirmish(
            &[
                "crowd",
                &level,
                &list,
                "--seconds",
                &seconds,
                "--trace",
                &trace,
            ],
            RECAST_SETTINGS,
        )?;
        let mut scorer = Command::new("python3");
        scorer.args([
            context.data("../tools/score_crowd.py"),
            list,
            trace,
            scene.arrival.to_string(),
        ]);
        // Scoring takes far longer than running.
        scorers.push(std::thread::spawn(move || cargo::quiet_output(&mut scorer)));
    }
    let parse = |scorer: std::thread::JoinHandle<Result<String>>| {
        let text = scorer.join().map_err(|_| miette!("scoring panicked"))??;
        serde_json::from_str(&text).into_diagnostic()
    };
    scorers.into_iter().map(parse).collect()
}

/// The list as CSV. Run 0 has the starts as given.
fn jittered(agents: &[Agent], run: u32) -> String {
    let mut text = String::from("x,y,z,goal_x,goal_y,goal_z,radius,speed\n");
    for (row, agent) in (1..).zip(agents) {
        let &Agent {
            x,
            y,
            z,
            goal_x,
            goal_y,
            goal_z,
            radius,
            speed,
        } = agent;
        // Multiples of an irrational number spread evenly, with no generator to seed.
        let offset = |step: f64| {
            let share = (f64::from(row * (run + 1) + 1000 * run) * step).fract();
            if run == 0 || speed == 0.0 {
                0.0
            } else {
                (2.0 * share - 1.0) * JITTER
            }
        };
        let (x, z) = (x + offset(2.0_f64.sqrt()), z + offset(3.0_f64.sqrt()));
        let _ = writeln!(
            text,
            "{x:.4},{y},{z:.4},{goal_x},{goal_y},{goal_z},{radius},{speed}"
        );
    }
    text
}
