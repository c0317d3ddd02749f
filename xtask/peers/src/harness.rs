//! Runs the sides of a comparison in turn, and checks that they did the same work.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;
use miette::{Result, WrapErr, ensure, miette};

use crate::crowding::Crowding;

pub const OURS: &str = "Skirmish";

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
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub wall: f64,
    pub processor: f64,
}

/// One run of one side.
pub struct Run {
    pub time: Time,
    /// The proof that it did the job, counted outside the timed part.
    pub work: f64,
    /// The worst of its ticks, if it moved a crowd.
    pub crowding: Option<Crowding>,
}

impl Run {
    pub fn new(time: Time, work: f64) -> Self {
        Self {
            time,
            work,
            crowding: None,
        }
    }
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
    /// Sentences for below the table.
    pub notes: Vec<String>,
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

/// Times so many ticks of a crowd, and inspects it after each while the clock is stopped.
pub fn timed_ticks<C>(
    crowd: &mut C,
    ticks: usize,
    tick: impl Fn(&mut C) -> Result<()>,
    inspect: impl Fn(&C) -> Crowding,
) -> Result<(Time, Crowding)> {
    let (mut total, mut worst) = (Time::default(), Crowding::default());
    for _ in 0..ticks {
        let (outcome, time) = timed(|| tick(crowd));
        outcome?;
        total.wall += time.wall;
        total.processor += time.processor;
        worst = worst.worst(inspect(crowd));
    }
    Ok((total.each_of(ticks), worst))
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
    pub fn sample<'a>(
        &self,
        input: &str,
        sides: impl IntoIterator<Item = (&'a str, Side<'a>)>,
    ) -> Result<Vec<Sample>> {
        let mut sides: Vec<_> = sides
            .into_iter()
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
                let run = side().wrap_err_with(|| format!("{} on {input}", sample.name))?;
                sample.runs.extend((round > 0).then_some(run));
            }
        }
        Ok(sides.into_iter().map(|(sample, _)| sample).collect())
    }

    /// Samples our side and the peers, and sets ours against the fastest of them.
    pub fn compare<'a>(
        &self,
        case: &Case<'_>,
        ours: Side<'a>,
        peers: Vec<(&'a str, Side<'a>)>,
    ) -> Result<Comparison> {
        let mut peers = self.sample(case.input, [(OURS, ours)].into_iter().chain(peers))?;
        Comparison::new(case, peers.remove(0), peers)
    }
}

impl Comparison {
    /// Fails unless ours did the same work as each peer, and did it as well.
    pub fn new(case: &Case<'_>, ours: Sample, peers: Vec<Sample>) -> Result<Self> {
        peers
            .iter()
            .try_for_each(|peer| check_work(case, &ours, peer))?;
        let peer = peers
            .into_iter()
            .min_by(|a, b| a.median().total_cmp(&b.median()))
            .ok_or_else(|| miette!("there is no peer"))?;
        let crowding = ours.crowding().zip(peer.crowding());
        let note = crowding.map(|(ours, theirs)| format!("at worst {ours}; the peer has {theirs}"));
        Ok(Self {
            input: case.input.to_owned(),
            work: case.work,
            ours,
            peer,
            notes: note.into_iter().collect(),
        })
    }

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
    if let Some((ours, theirs)) = ours.crowding().zip(peer.crowding()) {
        ensure!(
            ours.is_no_worse_than(theirs),
            "ours did worse on {}: {ours}, where {} has {theirs}",
            case.input,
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

    fn crowding(&self) -> Option<Crowding> {
        (self.runs.iter().filter_map(|run| run.crowding)).reduce(Crowding::worst)
    }

    pub fn work(&self) -> f64 {
        self.quantile(0.5, |run| run.work)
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
        let time = Time {
            wall: seconds,
            processor: seconds,
        };
        Ok(Run::new(time, work))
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
    fn a_crowd_that_overlaps_or_waits_more_than_the_peer_is_not_compared() {
        let side = |(overlap, backlog)| {
            move || {
                let crowding = Some(Crowding { overlap, backlog });
                run(1.0, 1.0).map(|run| Run { crowding, ..run })
            }
        };
        let passes = |ours, peer| {
            (bench().compare(&CASE, &mut side(ours), vec![("peer", &mut side(peer))])).is_ok()
        };
        assert!(passes((0.3, 90), (0.3, 90)) && passes((0.04, 3), (0.0, 0)));
        assert!(!passes((0.4, 0), (0.3, 90)) && !passes((0.0, 91), (0.3, 90)));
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
