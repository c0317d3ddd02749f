//! Runs the sides of a comparison in turn, and checks that they did the same work.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;
use miette::{Result, WrapErr, ensure, miette};

pub struct Bench {
    data: PathBuf,
    rounds: u32,
}

/// One input of a row.
pub struct Case<'a> {
    pub input: &'a str,
    /// What [`Run::work`] counts, such as `m² baked`.
    pub work: &'static str,
    /// The share by which our work may differ from a peer's.
    pub tolerance: f64,
}

/// Seconds on the clock, and of processor time. The second is steadier on a busy machine.
#[derive(Clone, Copy)]
pub struct Time {
    pub wall: f64,
    pub processor: f64,
}

/// One run of one side.
pub struct Run {
    pub time: Time,
    /// The proof that it did the job, counted outside the timed part.
    pub work: f64,
}

/// Does the job once. It leaves its own preparation out of the time.
pub type Side<'a> = &'a mut dyn FnMut() -> Result<Run>;

/// All the runs of one side.
pub struct Sample {
    pub name: String,
    pub runs: Vec<Run>,
}

pub struct Comparison {
    pub input: String,
    pub work: &'static str,
    pub ours: Sample,
    /// The fastest of the peers.
    pub peer: Sample,
}

pub fn timed<T>(job: impl FnOnce() -> T) -> (T, Time) {
    let (wall, processor) = (Instant::now(), ProcessTime::now());
    let result = black_box(job());
    (
        result,
        Time {
            wall: wall.elapsed().as_secs_f64(),
            processor: processor.elapsed().as_secs_f64(),
        },
    )
}

impl Time {
    /// The time of one of `count` paths or ticks.
    pub fn each_of(self, count: usize) -> Self {
        Self {
            wall: self.wall / count as f64,
            processor: self.processor / count as f64,
        }
    }
}

impl Bench {
    pub fn new(data: PathBuf, rounds: u32) -> Self {
        Self { data, rounds }
    }

    /// The path of an outside file, such as `levels/nav_test.obj`.
    pub fn data(&self, file: &str) -> PathBuf {
        self.data.join(file)
    }

    /// Runs every side once a round, in the opposite order each time, so that a change in the
    /// machine's speed falls on all alike. The first round only warms the caches.
    pub fn compare<'a>(
        &self,
        case: &Case<'_>,
        ours: Side<'a>,
        peers: Vec<(&str, Side<'a>)>,
    ) -> Result<Comparison> {
        let sides = [("Skirmish", ours)].into_iter().chain(peers);
        let mut sides: Vec<_> = sides
            .map(|(name, side)| {
                (
                    Sample {
                        name: name.to_owned(),
                        runs: Vec::new(),
                    },
                    side,
                )
            })
            .collect();
        let count = sides.len();
        for round in 0..=self.rounds {
            for turn in 0..count {
                let (sample, side) = &mut sides[if round % 2 == 0 {
                    turn
                } else {
                    count - 1 - turn
                }];
                let run = side().wrap_err_with(|| format!("{} on {}", sample.name, case.input))?;
                sample.runs.extend((round > 0).then_some(run));
            }
        }
        let mut peers: Vec<_> = sides.into_iter().map(|(sample, _)| sample).collect();
        let ours = peers.remove(0);
        peers
            .iter()
            .try_for_each(|peer| check_work(case, &ours, peer))?;
        let peer = peers
            .into_iter()
            .min_by(|a, b| a.median().total_cmp(&b.median()))
            .ok_or_else(|| miette!("there is no peer"))?;
        Ok(Comparison {
            input: case.input.to_owned(),
            work: case.work,
            ours,
            peer,
        })
    }
}

fn check_work(case: &Case<'_>, ours: &Sample, peer: &Sample) -> Result<()> {
    for (our_run, peer_run) in ours.runs.iter().zip(&peer.runs) {
        ensure!(
            peer_run.work > 0.0 && (our_run.work / peer_run.work - 1.0).abs() <= case.tolerance,
            "the sides did different work on {}: {:.0} {} by ours, {:.0} by {}",
            case.input,
            our_run.work,
            case.work,
            peer_run.work,
            peer.name
        );
    }
    Ok(())
}

impl Sample {
    /// The value below which `share` of the runs lie.
    fn quantile(&self, share: f64, value: impl Fn(&Run) -> f64) -> f64 {
        let mut values: Vec<f64> = self.runs.iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        let place = share * (values.len() - 1) as f64;
        let (below, above) = (
            values[place.floor() as usize],
            values[place.ceil() as usize],
        );
        below + (above - below) * place.fract()
    }

    /// Seconds on the clock.
    pub fn median(&self) -> f64 {
        self.quantile(0.5, |run| run.time.wall)
    }

    /// Half the range of the middle half of the times, as a share of the median.
    pub fn spread(&self) -> f64 {
        let quartile = |share| self.quantile(share, |run| run.time.wall);
        (quartile(0.75) - quartile(0.25)) / 2.0 / self.median()
    }

    pub fn work(&self) -> f64 {
        self.quantile(0.5, |run| run.work)
    }
}

impl Comparison {
    /// The peer's time over ours.
    pub fn ratio(&self) -> f64 {
        self.peer.median() / self.ours.median()
    }

    /// The same in processor time, summed over threads.
    pub fn processor_ratio(&self) -> f64 {
        let median = |sample: &Sample| sample.quantile(0.5, |run| run.time.processor);
        median(&self.peer) / median(&self.ours)
    }
}

#[cfg(test)]
pub mod tests {
    use std::cell::RefCell;

    use super::*;

    const CASE: Case<'_> = Case {
        input: "field",
        work: "m walked",
        tolerance: 0.1,
    };

    fn run(seconds: f64, work: f64) -> Result<Run> {
        Ok(Run {
            time: Time {
                wall: seconds,
                processor: seconds,
            },
            work,
        })
    }

    fn bench() -> Bench {
        Bench::new(PathBuf::new(), 3)
    }

    pub fn with_ratio(ratio: f64) -> Comparison {
        bench()
            .compare(
                &CASE,
                &mut || run(1.0, 5.0),
                vec![("peer", &mut || run(ratio, 5.0))],
            )
            .unwrap()
    }

    #[test]
    fn the_sides_take_turns_to_go_first() {
        let order = RefCell::new(String::new());
        let side = |letter| {
            order.borrow_mut().push(letter);
            run(1.0, 1.0)
        };
        bench()
            .compare(&CASE, &mut || side('o'), vec![("peer", &mut || side('p'))])
            .unwrap();
        assert_eq!(order.into_inner(), "oppooppo");
    }

    #[test]
    fn the_median_after_the_warm_up_is_set_against_the_fastest_peer() {
        let mut times = [100.0, 3.0, 1.0, 2.0].into_iter();
        let mut ours = || run(times.next().unwrap(), 1.0);
        let found = bench()
            .compare(
                &CASE,
                &mut ours,
                vec![
                    ("slow", &mut || run(9.0, 1.0)),
                    ("fast", &mut || run(6.0, 1.0)),
                ],
            )
            .unwrap();
        assert_eq!(
            (found.peer.name.as_str(), found.ratio(), found.ours.spread()),
            ("fast", 3.0, 0.25)
        );
    }

    #[test]
    fn sides_that_did_different_work_or_none_are_not_compared() {
        for (ours, theirs) in [(80.0, 100.0), (100.0, 80.0), (0.0, 0.0), (f64::NAN, 1.0)] {
            let found = bench().compare(
                &CASE,
                &mut || run(1.0, ours),
                vec![("peer", &mut || run(1.0, theirs))],
            );
            assert!(found.is_err(), "{ours} and {theirs}");
        }
    }
}
