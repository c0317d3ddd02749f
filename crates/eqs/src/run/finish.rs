//! The end of a run: last checks, scores, the pick and the report.

use std::mem::take;

use super::{Phase, Progress, RunContext, Runner};
use crate::{
    ActorId, Fate, Host, ItemReport, OptionReport, Outcome, Report, RunMode, Scored, Status,
    TestReport, World, random, scoring::Curve,
};

impl<Id: ActorId> Runner<Id> {
    /// Finishes a run whose tests are done. Returns `None` if it falls back to another option.
    pub(super) fn finish<H: Host<Id = Id>>(
        &mut self,
        context: &RunContext<'_, '_, H>,
    ) -> Option<Outcome<Id>> {
        if self.progress.phase == Phase::Pick {
            self.drop_outdated(context);
        }
        let mut outcome = match self.progress.phase {
            Phase::Generate | Phase::Test { .. } => return None,
            Phase::Exhausted => {
                Outcome::empty(self.failure.take().map_or(Status::NoItems, Status::Error))
            }
            Phase::Pick => {
                self.score(context);
                self.report(context);
                self.pick()
            }
        };
        outcome.units = self.progress.units;
        outcome.report = self.reports().map(|reports| Report {
            options: take(reports),
        });
        Some(outcome)
    }

    /// The reports on the options so far, if the request or a debugger wants them.
    fn reports(&mut self) -> Option<&mut Vec<OptionReport<Id>>> {
        match self.progress.inputs.explain {
            true => Some(&mut self.progress.reports),
            false => self.watched.as_mut(),
        }
    }

    /// Drops the items whose actors were removed, or whose spots were claimed, since they were
    /// tested.
    fn drop_outdated<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>) {
        if let Some(actors) = context.world.actors() {
            (self.progress.living).retain(|item| item.actor.is_none_or(|id| actors.exists(id)));
        }
        let option = &context.query.options[self.progress.option as usize];
        for (test, entry) in option.tests.iter().enumerate() {
            if entry.kind.reads_claims {
                if let Err(problem) = self.measure(context, test, 0..self.progress.living.len()) {
                    return self.fail(context.query, Some(test), problem);
                }
                self.progress.drop_rejected();
            }
        }
        self.enter(context, option.order.len() as u32);
    }

    /// Fills `totals` with the final score of each remaining item.
    fn score<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>) {
        let progress = &self.progress;
        self.totals.clear();
        self.totals.resize(progress.living.len(), 0.0);
        for test in 0..context.query.options[progress.option as usize].tests.len() {
            let Some(curve) = progress.curve(context, test) else {
                continue;
            };
            // Adding `f32` terms in `f64` is exact for weights of similar size, so the order in
            // which tests are written cannot break a tie.
            for (total, item) in self.totals.iter_mut().zip(&progress.living) {
                *total += f64::from(
                    progress
                        .value(test, item)
                        .map_or(0.0, |raw| curve.weigh(raw)),
                );
            }
        }
        let best = self.totals.iter().copied().fold(0.0, f64::max);
        for total in &mut self.totals {
            *total = if best > 0.0 { *total / best } else { 1.0 };
        }
    }

    fn pick(&self) -> Outcome<Id> {
        let Progress {
            inputs,
            living,
            option,
            ..
        } = &self.progress;
        let scored = living
            .iter()
            .zip(&self.totals)
            .map(|(item, &score)| Scored {
                position: item.position,
                actor: item.actor,
                score: score as f32,
                index: item.index,
            });
        let any_from = |least: f32| {
            let mut top = scored.clone().filter(move |item| item.score >= least);
            top.nth(random::pick(inputs.random_key, top.clone().count()))
        };
        let mut outcome = Outcome::empty(Status::Success);
        outcome.option = Some(*option);
        outcome.picked = match inputs.mode {
            RunMode::Best => scored.clone().find(|item| item.score >= 1.0),
            RunMode::RandomTop5 => any_from(0.95),
            RunMode::RandomTop25 => any_from(0.75),
            RunMode::All => {
                outcome.all = scored.collect();
                outcome.all.sort_by(|a, b| b.score.total_cmp(&a.score));
                outcome.all.first().copied()
            }
        };
        outcome
    }

    /// Adds this option to the report, if one was asked for. The remaining items must have been
    /// scored.
    pub(super) fn report<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>) {
        if self.reports().is_none() {
            return;
        }
        let progress = &self.progress;
        let option = &context.query.options[progress.option as usize];
        let count = option.tests.len();
        let mut items: Vec<_> = (progress.generated.iter().zip(&progress.rejected_by))
            .map(|(item, rejected_by)| ItemReport {
                position: item.position,
                actor: item.actor,
                raw: (0..count).map(|test| progress.value(test, item)).collect(),
                weighted: vec![0.0; count],
                fate: rejected_by.map_or(Fate::Gone, Fate::Rejected),
            })
            .collect();
        let curves: Vec<_> = (0..count)
            .map(|test| progress.curve(context, test))
            .collect();
        for (item, &score) in progress.living.iter().zip(&self.totals) {
            let row = &mut items[item.index()];
            row.fate = Fate::Scored(score as f32);
            for ((weighted, raw), curve) in row.weighted.iter_mut().zip(&row.raw).zip(&curves) {
                *weighted = curve
                    .as_ref()
                    .zip(*raw)
                    .map_or(0.0, |(curve, raw)| curve.weigh(raw));
            }
        }
        let tests = option.tests.iter().map(|entry| TestReport {
            name: entry.test.name().to_owned(),
            purpose: entry.rules.purpose,
            boolean: entry.kind.boolean,
        });
        let generator = option.source.generator.name().to_owned();
        let report = OptionReport {
            generator,
            tests: tests.collect(),
            items,
        };
        if let Some(reports) = self.reports() {
            reports.push(report);
        }
    }
}

impl<Id: ActorId> Progress<Id> {
    fn curve<H: Host<Id = Id>>(
        &self,
        context: &RunContext<'_, '_, H>,
        test: usize,
    ) -> Option<Curve> {
        let entry = &context.query.options[self.option as usize].tests[test];
        let scope = context.scope(&self.inputs, &self.generated, test);
        let values = self.living.iter().filter_map(|item| self.value(test, item));
        Curve::fit(&entry.rules, entry.kind, &scope, values)
    }
}
