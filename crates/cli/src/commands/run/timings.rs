//! How long the steps of a run took, whole and by phase.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use skirmish::scenario::Run;
use skirmish::{Phase, Report, SimError};

#[derive(Default)]
pub struct Timings {
    steps: Vec<Duration>,
    phases: BTreeMap<Phase, Duration>,
}

/// In milliseconds.
#[derive(Serialize)]
pub struct Times {
    pub ms_per_tick: f64,
    /// The median, the 99th percentile and the longest of the steps.
    ms_median: f64,
    ms_p99: f64,
    ms_max: f64,
    /// The mean of each phase, in the order that they run.
    #[serde(serialize_with = "by_name")]
    ms_phases: Vec<(Phase, f64)>,
}

fn by_name<S: Serializer>(phases: &[(Phase, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(phases.iter().map(|(phase, time)| (phase.name(), time)))
}

impl Timings {
    /// Takes a step, and times it.
    pub fn step(&mut self, run: &mut Run, dt: f32) -> Result<Report, SimError> {
        let start = Instant::now();
        let mut phase_start = start;
        let report = run.step_with(dt, &(), &mut |phase| {
            let now = Instant::now();
            *self.phases.entry(phase).or_default() += now - phase_start;
            phase_start = now;
        });
        self.steps.push(start.elapsed());
        report
    }

    pub fn summarize(mut self) -> Times {
        let milliseconds = |time: Duration| time.as_nanos() as f64 / 1e6;
        self.steps.sort_unstable();
        let mean = |total: Duration| milliseconds(total / self.steps.len().max(1) as u32);
        let percentile = |percent: usize| {
            let index = self.steps.len().saturating_sub(1) * percent / 100;
            self.steps.get(index).copied().map_or(0.0, milliseconds)
        };
        let phases = self.phases.iter();
        Times {
            ms_per_tick: mean(self.steps.iter().sum()),
            ms_median: percentile(50),
            ms_p99: percentile(99),
            ms_max: percentile(100),
            ms_phases: phases
                .map(|(phase, total)| (*phase, mean(*total)))
                .collect(),
        }
    }
}
