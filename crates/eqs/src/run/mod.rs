//! One run of a query, as a state machine that can pause after any item.

mod finish;

use std::{cell::OnceCell, ops::Range};

use crate::{
    ActorId, Claims, Error, Host, Item, Items, Location, OptionReport, Outcome, Problem, Query,
    Reading, Request, Scope, Status, request::Inputs,
};

/// What a run reads.
pub(crate) struct RunContext<'a, 'w, H: Host> {
    pub query: &'a Query<H>,
    pub world: &'a H::World<'w>,
    pub claims: &'a Claims<H::Id>,
}

impl<'a, 'w, H: Host> RunContext<'a, 'w, H> {
    fn scope<'s>(
        &'s self,
        inputs: &'s Inputs<H::Id>,
        generated: &'s [Item<H::Id>],
        test: usize,
    ) -> Scope<'s, 'w, H> {
        let (world, claims, name_table) = (self.world, self.claims, &self.query.name_table);
        Scope {
            world,
            claims,
            name_table,
            inputs,
            generated,
            test,
            unresolved: OnceCell::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    #[default]
    Generate,
    /// At `step` of the option's test order, with `cursor` of the remaining items charged to the
    /// budget.
    Test { step: u32, cursor: u32 },
    /// Every test has run, and some items passed.
    Pick,
    /// No option is left.
    Exhausted,
}

/// The saved state of a run.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Progress<Id> {
    pub inputs: Inputs<Id>,
    option: u32,
    phase: Phase,
    units: u64,
    generated: Vec<Item<Id>>,
    /// The items that no finished test has rejected.
    living: Vec<Item<Id>>,
    /// For each generated item, the test that rejected it.
    rejected_by: Vec<Option<u32>>,
    /// A row for each test, of a raw value for each generated item.
    values: Vec<Option<f32>>,
    reports: Vec<OptionReport<Id>>,
}

impl<Id> Default for Progress<Id> {
    fn default() -> Self {
        Self {
            inputs: Inputs::default(),
            option: 0,
            phase: Phase::Generate,
            units: 0,
            generated: Vec::new(),
            living: Vec::new(),
            rejected_by: Vec::new(),
            values: Vec::new(),
            reports: Vec::new(),
        }
    }
}

impl<Id: ActorId> Progress<Id> {
    /// Whether this is a possible state for a run of `query`, so that every index is in range.
    pub fn is_valid_for<H: Host>(&self, query: &Query<H>) -> bool {
        let Some(option) = query.options.get(self.option as usize) else {
            return false;
        };
        let count = self.generated.len();
        let items_fit = || {
            self.rejected_by.len() == count
                && Some(self.values.len()) == count.checked_mul(option.tests.len())
                && self.values.iter().flatten().all(|value| !value.is_nan())
                && (self.generated.iter().enumerate())
                    .all(|(index, item)| item.index() == index && item.is_finite())
                && self.living.is_sorted_by(|a, b| a.index < b.index)
                && self
                    .living
                    .iter()
                    .all(|item| item.index() < count && item.is_finite())
        };
        self.inputs.validate(&query.name_table).is_ok()
            && match self.phase {
                Phase::Generate => true,
                Phase::Test { step, cursor } => {
                    (step as usize) < option.order.len()
                        && (cursor as usize) < self.living.len()
                        && items_fit()
                }
                // An update always finishes these phases before it returns.
                Phase::Pick | Phase::Exhausted => false,
            }
    }
}

impl<H: Host> Query<H> {
    /// Runs it to the end, with no claims. A [`Runner`] does the same without allocating.
    pub fn run(&self, world: &H::World<'_>, request: &Request<H::Id>) -> Outcome<H::Id> {
        Runner::new().run(self, world, request, &Claims::new())
    }
}

/// Runs queries to the end, one after another, in the same memory.
///
/// It keeps only buffers between runs, so each thread can have one and share everything else.
#[derive(Debug)]
pub struct Runner<Id> {
    pub(crate) progress: Progress<Id>,
    /// The reports for a debugger. Unlike those that the request asked for, they are not saved.
    pub(crate) watched: Option<Vec<OptionReport<Id>>>,
    failure: Option<Box<Error>>,
    readings: Vec<Reading>,
    totals: Vec<f64>,
    marks: Vec<bool>,
}

impl<Id> Default for Runner<Id> {
    fn default() -> Self {
        Self::resume(Progress::default())
    }
}

impl<Id: Clone> Clone for Runner<Id> {
    fn clone(&self) -> Self {
        Self {
            watched: self.watched.clone(),
            ..Self::resume(self.progress.clone())
        }
    }
}

impl<Id> Runner<Id> {
    /// A runner with empty buffers.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn resume(progress: Progress<Id>) -> Self {
        Self {
            progress,
            watched: None,
            failure: None,
            readings: Vec::new(),
            totals: Vec::new(),
            marks: Vec::new(),
        }
    }
}

impl<Id: ActorId> Runner<Id> {
    /// Runs a query to the end. It reads `claims` but makes none.
    pub fn run<H: Host<Id = Id>>(
        &mut self,
        query: &Query<H>,
        world: &H::World<'_>,
        request: &Request<Id>,
        claims: &Claims<Id>,
    ) -> Outcome<Id> {
        if let Err(error) = self.start(query, request) {
            return Outcome::empty(Status::Error(Box::new(error)));
        }
        let context = RunContext {
            query,
            world,
            claims,
        };
        loop {
            let mut unlimited = u64::MAX;
            if let Some(outcome) = self.drive(&context, &mut unlimited) {
                return outcome;
            }
        }
    }

    pub(crate) fn start<H: Host>(
        &mut self,
        query: &Query<H>,
        request: &Request<Id>,
    ) -> Result<(), Error> {
        let progress = &mut self.progress;
        (progress.option, progress.phase, progress.units) = (0, Phase::Generate, 0);
        progress.reports.clear();
        progress.clear_items();
        (self.failure, self.watched) = (None, None);
        (progress.inputs.fill(request, &query.name_table, query.mode))
            .map_err(|problem| (Location::default(), problem))
            .and_then(|()| progress.inputs.validate(&query.name_table))
            .map_err(|(location, problem)| location.error(query.name(), problem))
    }

    /// The units left in this turn: the generator, or the rest of a test. 0 if only the pick is
    /// left.
    pub(crate) fn turn_cost(&self) -> u64 {
        match self.progress.phase {
            Phase::Generate => 1,
            Phase::Test { cursor, .. } => self.progress.living.len() as u64 - u64::from(cursor),
            Phase::Pick | Phase::Exhausted => 0,
        }
    }

    /// Works until the run ends or the budget runs out.
    pub(crate) fn drive<H: Host<Id = Id>>(
        &mut self,
        context: &RunContext<'_, '_, H>,
        budget: &mut u64,
    ) -> Option<Outcome<Id>> {
        loop {
            let cost = self.turn_cost();
            if cost == 0 {
                if let Some(outcome) = self.finish(context) {
                    return Some(outcome);
                }
            } else if *budget == 0 {
                return None;
            } else {
                let units = cost.min(*budget);
                *budget -= units;
                self.work(context, units);
            }
        }
    }

    /// Does from 1 to [`Self::turn_cost`] units.
    pub(crate) fn work<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>, units: u64) {
        self.progress.units = self.progress.units.saturating_add(units);
        match self.progress.phase {
            Phase::Generate => self.generate(context),
            Phase::Test { step, cursor } => self.test(context, step, cursor, units as u32),
            Phase::Pick | Phase::Exhausted => {}
        }
    }

    fn generate<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>) {
        let progress = &mut self.progress;
        let option = &context.query.options[progress.option as usize];
        progress.clear_items();
        let scope = context.scope(&progress.inputs, &[], 0);
        let mut items = Items::new(
            &mut progress.generated,
            &mut self.marks,
            context.query.max_items,
        );
        let result = option.source.produce(&scope, &mut items);
        if let Err(problem) = scope.close(result) {
            return self.fail(context.query, None, problem);
        }
        // A result is a list of actors or a list of points, never some of each.
        let all_actors = progress.generated.iter().all(|item| item.actor.is_some());
        for (index, item) in (0..).zip(&mut progress.generated) {
            item.index = index;
            item.actor = item.actor.filter(|_| all_actors);
        }
        let count = progress.generated.len();
        progress.living.extend_from_slice(&progress.generated);
        progress.rejected_by.resize(count, None);
        progress.values.resize(count * option.tests.len(), None);
        self.enter(context, 0);
    }

    fn test<H: Host<Id = Id>>(
        &mut self,
        context: &RunContext<'_, '_, H>,
        step: u32,
        cursor: u32,
        units: u32,
    ) {
        let option = &context.query.options[self.progress.option as usize];
        let test = option.order[step as usize];
        let (end, living) = (cursor + units, self.progress.living.len());
        let range = match (option.tests[test].kind.all_at_once, cursor) {
            (false, _) => cursor as usize..end as usize,
            (true, 0) => 0..living,
            (true, _) => 0..0,
        };
        if !range.is_empty()
            && let Err(problem) = self.measure(context, test, range)
        {
            return self.fail(context.query, Some(test), problem);
        }
        if (end as usize) < living {
            self.progress.phase = Phase::Test { step, cursor: end };
            return;
        }
        if option.tests[test].kind.moves_items {
            for item in &self.progress.living {
                self.progress.generated[item.index()] = *item;
            }
        }
        self.progress.drop_rejected();
        self.enter(context, step + 1);
    }

    /// Runs a test on a range of the remaining items, and records their values and rejections.
    fn measure<H: Host<Id = Id>>(
        &mut self,
        context: &RunContext<'_, '_, H>,
        test: usize,
        range: Range<usize>,
    ) -> Result<(), Problem> {
        let progress = &mut self.progress;
        let entry = &context.query.options[progress.option as usize].tests[test];
        let scope = context.scope(&progress.inputs, &progress.generated, test);
        let items = &mut progress.living[range];
        self.readings.clear();
        let empty_reading = entry.rules.empty_reading(&scope);
        self.readings
            .extend(items.iter().map(|item| empty_reading.for_item(item.index)));
        let result = entry.test.measure(&scope, items, &mut self.readings);
        scope.close(result)?;
        let count = progress.generated.len();
        let values = &mut progress.values[test * count..][..count];
        for (item, reading) in items.iter_mut().zip(&self.readings) {
            item.index = reading.index;
            if entry.kind.moves_items && !item.is_finite() {
                return Err(Problem::not_finite(format!(
                    "the new pose of item {}",
                    item.index
                )));
            }
            if reading.invalid {
                return Err(Problem::not_finite(format!(
                    "the value for item {}",
                    item.index
                )));
            }
            values[item.index()] = reading.value();
            if !entry.rules.keeps(reading) {
                progress.rejected_by[item.index()] = Some(test as u32);
            }
        }
        Ok(())
    }

    /// Moves to a step of this option or, if no item is left, to the next option.
    fn enter<H: Host<Id = Id>>(&mut self, context: &RunContext<'_, '_, H>, step: u32) {
        let options = &context.query.options;
        let option = self.progress.option as usize;
        self.progress.phase = if self.progress.living.is_empty() {
            self.report(context);
            self.progress.clear_items();
            if option + 1 < options.len() {
                self.progress.option += 1;
                Phase::Generate
            } else {
                Phase::Exhausted
            }
        } else if (step as usize) < options[option].order.len() {
            Phase::Test { step, cursor: 0 }
        } else {
            Phase::Pick
        };
    }

    fn fail<H: Host>(&mut self, query: &Query<H>, test: Option<usize>, problem: Problem) {
        let location = Location::at(self.progress.option as usize, test);
        self.failure = Some(Box::new(location.error(query.name(), problem)));
        self.progress.phase = Phase::Exhausted;
    }
}

impl<Id> Progress<Id> {
    fn clear_items(&mut self) {
        self.generated.clear();
        self.living.clear();
        self.rejected_by.clear();
        self.values.clear();
    }

    fn drop_rejected(&mut self) {
        self.living
            .retain(|item| self.rejected_by[item.index()].is_none());
    }

    fn value(&self, test: usize, item: &Item<Id>) -> Option<f32> {
        self.values[test * self.generated.len() + item.index()]
    }
}
