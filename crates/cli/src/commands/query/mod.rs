//! `skirmish query`: runs one environment query, and shows the result for every item.

mod inputs;

use std::path::PathBuf;

use miette::{IntoDiagnostic, Result, bail};
use skirmish::ActorId;
use skirmish::eqs::{Fate, Outcome, Status};

use self::inputs::{InputFlags, Inputs, format_position};
use crate::flags::{self, TICK_RATE};
use crate::image::{self, Marker};
use crate::output_file::OutputFile;
use crate::scenario::ScenarioFlags;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's file or folder, or the name of a built-in
    #[arg(value_name = "SCENARIO")]
    scenario: PathBuf,
    /// The query, as the scenario's files name it
    #[arg(value_name = "NAME")]
    name: String,
    #[command(flatten)]
    inputs: InputFlags,
    /// Plays this long first, so that actors have moved, perceived and claimed spots
    #[arg(long = "seconds", value_name = "SECONDS", default_value = "0", value_parser = flags::ticks)]
    ticks: u32,
    /// Draws the items on the level, coloured by score
    #[arg(long, value_name = "FILE.svg")]
    image: Option<PathBuf>,
    #[command(flatten)]
    flags: ScenarioFlags,
}

pub fn run(args: Args) -> Result<()> {
    let image = OutputFile::create_if(args.image.as_deref())?;
    let (mut run, _) = args.flags.start(&args.scenario)?;
    let query = run.sim.definitions().query(&args.name);
    let query = query.into_diagnostic()?.clone();
    for _ in 0..args.ticks {
        run.step(1.0 / TICK_RATE as f32, &()).into_diagnostic()?;
    }
    let inputs = Inputs::new(&run.sim, &query, &args.inputs)?;
    let outcome = run.sim.run_query(&args.name, &inputs.request, &());
    let outcome = outcome.into_diagnostic()?;
    if let Status::Error(error) = &outcome.status {
        bail!("{error}");
    }
    let summary = summary(&outcome);
    if let Some(image) = image {
        let markers: Vec<Marker> = inputs.markers().collect();
        let picture = image::of_query(inputs.querier.mesh(), &outcome, &markers);
        image.finish_with(picture.finish(&args.name, &summary))?;
    }
    terminal::print(|out| {
        writeln!(out, "{inputs}")?;
        if let Some(report) = outcome.report {
            writeln!(out, "{}", report.map_actors(ActorId::number))?;
        }
        writeln!(out, "{summary}")?;
        (args.image.iter()).try_for_each(|path| writeln!(out, "Wrote {}", path.display()))
    })
}

fn summary(outcome: &Outcome<ActorId>) -> String {
    let last_tried = (outcome.report.as_ref()).and_then(|report| report.options.last());
    let (Some(picked), Some(number), Some(option)) = (outcome.picked, outcome.option, last_tried)
    else {
        return "No item passed".to_owned();
    };
    let passed = (option.items.iter()).filter(|item| matches!(item.fate, Fate::Scored(_)));
    format!(
        "Picked item {} of option {} at {}, with a score of {:.3}; {} of {} passed",
        picked.index,
        number + 1,
        format_position(picked.position),
        picked.score,
        passed.count(),
        option.items.len(),
    )
}
