//! The filtering and scoring settings that all tests share.

use crate::{
    Checker, Domain, Flag, Host, Number, Problem, Scope, TestKind,
    macros::{choice, settings},
};

choice! {
    /// What a test is for.
    Purpose {
        /// It removes items, and scores the rest.
        Both,
        /// It only removes items.
        Filter,
        /// It only scores.
        Score,
    }
}

/// The numbers that pass a test. Limits are inclusive.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Filter {
    /// All of them.
    #[default]
    Any,
    /// This or more.
    Minimum(Number),
    /// This or less.
    Maximum(Number),
    /// From the first to the second.
    Range(Number, Number),
}

impl Filter {
    pub(crate) fn limits(&self) -> (Option<&Number>, Option<&Number>) {
        match self {
            Self::Any => (None, None),
            Self::Minimum(low) => (Some(low), None),
            Self::Maximum(high) => (None, Some(high)),
            Self::Range(low, high) => (Some(low), Some(high)),
        }
    }
}

choice! {
    /// How the filter's results for several context members combine.
    FilterOperator {
        /// Every member must pass.
        AllPass,
        /// One is enough.
        AnyPass,
    }
}

choice! {
    /// How the raw values for several context members combine.
    ScoreOperator {
        /// Their mean.
        Average,
        /// The lowest.
        Min,
        /// The highest.
        Max,
        /// Their product.
        Multiply,
    }
}

choice! {
    /// Where scores start when no lower bound is given.
    Normalization {
        /// At 0, or at the lowest value if that is negative.
        Absolute,
        /// At the lowest value.
        Relative,
    }
}

/// One end of the range that raw values are clamped to and normalised over.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Bound {
    /// Taken from the items that pass every filter.
    #[default]
    Auto,
    /// The filter's limit on the same side.
    FilterLimit,
    /// A given value.
    Value(Number),
}

impl<T: Into<Number>> From<T> for Bound {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

choice! {
    /// The curve from a normalised value `n` to a score.
    Equation {
        /// `n`.
        Linear,
        /// `n²`.
        Square,
        /// `1 - n`.
        InverseLinear,
        /// `√n`.
        SquareRoot,
        /// 1 if `n` is more than 0, or else 0.
        Constant,
    }
}

settings! {
    /// How a test's readings filter and score items. The default does both, with no limits.
    Rules {
        /// Whether the test filters, scores or does both (the default).
        purpose: Purpose = Purpose::Both,
        /// The numbers that pass. Default: all.
        filter: Filter = Filter::Any,
        /// The result that makes a boolean test pass and score. Default: true.
        bool_match: Flag = true,
        /// How the filter's results combine over context members. Default: all must pass.
        filter_operator: FilterOperator = FilterOperator::AllPass,
        /// How raw values combine over context members. Default: their mean.
        score_operator: ScoreOperator = ScoreOperator::Average,
        /// Where scores start when `lower_bound` is `Auto`. Default: at 0.
        normalization: Normalization = Normalization::Absolute,
        /// The raw value that is normalised to 0.
        lower_bound: Bound = Bound::Auto,
        /// The raw value that is normalised to 1.
        upper_bound: Bound = Bound::Auto,
        /// The curve from the normalised value to the score. Default: linear.
        equation: Equation = Equation::Linear,
        /// The weight of the test; a negative one prefers low values. Default: 1.
        factor: Number = 1.0,
    }
    optional {
        /// The ideal raw value. Closer values score higher, and the farthest scores 0.
        reference: Number,
    }
}

impl Rules {
    /// Only filters: keeps numbers of `low` or more.
    pub fn at_least(low: impl Into<Number>) -> Self {
        Self::new()
            .purpose(Purpose::Filter)
            .filter(Filter::Minimum(low.into()))
    }

    /// Only filters: keeps numbers of `high` or less.
    pub fn at_most(high: impl Into<Number>) -> Self {
        Self::new()
            .purpose(Purpose::Filter)
            .filter(Filter::Maximum(high.into()))
    }

    /// Only filters: keeps numbers from `low` to `high`.
    pub fn between(low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self::new()
            .purpose(Purpose::Filter)
            .filter(Filter::Range(low.into(), high.into()))
    }

    /// Only filters: keeps items for which a boolean test gives `value`.
    pub fn require(value: impl Into<Flag>) -> Self {
        Self::new().purpose(Purpose::Filter).bool_match(value)
    }

    /// Only scores, with this weight.
    pub fn score(factor: impl Into<Number>) -> Self {
        Self::new().purpose(Purpose::Score).factor(factor)
    }

    pub(crate) fn check(&mut self, checker: &mut Checker, kind: TestKind) -> Result<(), Problem> {
        self.check_kind(kind)?;
        checker.note((self.purpose, self.filter_operator, self.score_operator));
        checker.note((self.normalization, self.equation));
        checker.flag(&mut self.bool_match)?;
        checker.number("factor", &mut self.factor, Domain::Finite)?;
        if let Some(reference) = &mut self.reference {
            checker.number("reference", reference, Domain::Finite)?;
        }
        let (low, high) = self.filter.limits();
        let limited = [low.is_some(), high.is_some()];
        checker.note(limited);
        let mut limit = |number| checker.number("filter", number, Domain::Unbounded);
        match &mut self.filter {
            Filter::Any => {}
            Filter::Minimum(number) | Filter::Maximum(number) => drop(limit(number)?),
            Filter::Range(low, high) => {
                let (low, high) = (limit(low)?, limit(high)?);
                if low > high {
                    let reason = format!("runs backwards, from {low} to {high}");
                    return Err(Problem::setting("filter", reason));
                }
            }
        }
        let bounds = [
            ("lower_bound", &mut self.lower_bound),
            ("upper_bound", &mut self.upper_bound),
        ];
        for ((field, bound), limited) in bounds.into_iter().zip(limited) {
            match bound {
                Bound::FilterLimit if !limited => {
                    return Err(Problem::setting(
                        field,
                        "needs a filter with a limit on that side",
                    ));
                }
                Bound::Value(number) => drop(checker.number(field, number, Domain::Finite)?),
                Bound::Auto | Bound::FilterLimit => checker.note(bound),
            }
        }
        Ok(())
    }

    /// Rejects a filter that this kind of test would silently ignore.
    fn check_kind(&self, kind: TestKind) -> Result<(), Problem> {
        if kind.boolean && self.filter != Filter::Any {
            let reason = "is for numbers, and this test gives true or false: use `bool_match`";
            return Err(Problem::setting("filter", reason));
        }
        if !kind.boolean && self.bool_match != Flag::Constant(true) {
            let reason = "is for booleans, and this test gives numbers: use `filter`";
            return Err(Problem::setting("bool_match", reason));
        }
        Ok(())
    }

    /// An empty reading that filters values by these rules.
    pub(crate) fn empty_reading<H: Host>(&self, scope: &Scope<'_, '_, H>) -> Reading {
        let (low, high) = self.filter.limits();
        Reading {
            low: low.map_or(f32::NEG_INFINITY, |low| scope.number(low)),
            high: high.map_or(f32::INFINITY, |high| scope.number(high)),
            wanted: scope.flag(&self.bool_match),
            operator: self.score_operator,
            combined: 0.0,
            count: 0,
            passed: 0,
            discarded: false,
            excused: false,
            invalid: false,
            index: 0,
        }
    }

    /// Whether the item of this reading stays in the query.
    #[inline]
    pub(crate) fn keeps(&self, reading: &Reading) -> bool {
        let any = self.filter_operator == FilterOperator::AnyPass;
        if reading.discarded && !(any && reading.count > 0) {
            return false;
        }
        let passes = reading.passed > 0 && (any || reading.passed == reading.count);
        passes || reading.excused || self.purpose == Purpose::Score
    }
}

/// A test's values for one item. An item with nothing recorded, as when a context is empty,
/// fails a filter and scores 0.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    low: f32,
    high: f32,
    wanted: bool,
    operator: ScoreOperator,
    combined: f32,
    count: u32,
    passed: u32,
    discarded: bool,
    excused: bool,
    pub(crate) invalid: bool,
    /// The item's index, kept here in case a test replaces the whole item.
    pub(crate) index: u32,
}

impl Reading {
    #[inline]
    pub(crate) fn for_item(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Records a number for one context member. It may be infinite; NaN ends the run with an
    /// error.
    #[inline]
    pub fn number(&mut self, value: f32) {
        self.invalid |= value.is_nan();
        self.record(value, self.low <= value && value <= self.high);
    }

    /// Records a boolean for one context member.
    #[inline]
    pub fn boolean(&mut self, value: bool) {
        let matches = value == self.wanted;
        self.record(f32::from(u8::from(matches)), matches);
    }

    /// Records that a context member has no value, which removes the item even if the test only
    /// scores. Under [`FilterOperator::AnyPass`], the item stays if another member has a value.
    pub fn discard(&mut self) {
        self.discarded = true;
    }

    /// Lets the item pass although nothing is recorded.
    pub fn excuse(&mut self) {
        self.excused = true;
    }

    #[inline]
    fn record(&mut self, value: f32, passes: bool) {
        self.combined = match self.operator {
            _ if self.count == 0 => value,
            ScoreOperator::Average => self.combined + value,
            ScoreOperator::Min => self.combined.min(value),
            ScoreOperator::Max => self.combined.max(value),
            ScoreOperator::Multiply => self.combined * value,
        };
        self.count += 1;
        self.passed += u32::from(passes);
    }

    /// The values of all the context members, combined.
    #[inline]
    pub(crate) fn value(&self) -> Option<f32> {
        match self.count {
            0 => None,
            1 => Some(self.combined),
            // Zero times infinity: the unreachable member decides.
            _ if self.combined.is_nan() => Some(f32::INFINITY),
            count if self.operator == ScoreOperator::Average => Some(self.combined / count as f32),
            _ => Some(self.combined),
        }
    }
}
