//! From a test's raw values to what it adds to each item's total.

use crate::{Bound, Equation, Host, Normalization, Number, Purpose, Rules, Scope, TestKind};

/// One test's scoring, normalised over the items that passed. It works in `f64`, in which no
/// difference or weight of finite `f32` values overflows.
pub(crate) struct Curve {
    factor: f64,
    /// `None` for a boolean test, whose value is already a score.
    scale: Option<Scale>,
}

struct Scale {
    low: f64,
    high: f64,
    /// The ideal value, and the greatest distance from it.
    reference: Option<(f64, f64)>,
    equation: Equation,
}

impl Curve {
    /// `None` if the test adds nothing to any item.
    pub fn fit<H: Host>(
        rules: &Rules,
        kind: TestKind,
        scope: &Scope<'_, '_, H>,
        values: impl Iterator<Item = f32> + Clone,
    ) -> Option<Self> {
        if rules.purpose == Purpose::Filter {
            return None;
        }
        let factor = scope.number(&rules.factor).into();
        let scale = if kind.boolean {
            None
        } else {
            Some(Scale::fit(rules, scope, values)?)
        };
        Some(Self { factor, scale })
    }

    pub fn weigh(&self, value: f32) -> f32 {
        let value = f64::from(value);
        let score = self
            .scale
            .as_ref()
            .map_or(value.clamp(0.0, 1.0), |scale| scale.score(value));
        // A negative factor gives the same ranking as multiplying would, but no negative totals.
        let score = if self.factor < 0.0 {
            1.0 - score
        } else {
            score
        };
        (self.factor.abs() * score) as f32
    }
}

impl Scale {
    fn fit<H: Host>(
        rules: &Rules,
        scope: &Scope<'_, '_, H>,
        values: impl Iterator<Item = f32> + Clone,
    ) -> Option<Self> {
        let (lowest, highest) = (values.clone().filter(|value| value.is_finite()))
            .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| {
                (low.min(value), high.max(value))
            });
        let given = |bound: &Bound, limit: Option<&Number>| match bound {
            Bound::Auto => None,
            Bound::FilterLimit => limit.map(|it| scope.number(it)).filter(|it| it.is_finite()),
            Bound::Value(value) => Some(scope.number(value)),
        };
        let floor = match rules.normalization {
            Normalization::Absolute => lowest.min(0.0),
            Normalization::Relative => lowest,
        };
        let (minimum, maximum) = rules.filter.limits();
        let low = f64::from(given(&rules.lower_bound, minimum).unwrap_or(floor));
        let high = f64::from(given(&rules.upper_bound, maximum).unwrap_or(highest));
        if high <= low {
            return None;
        }
        let reference = rules.reference.as_ref().map(|reference| {
            let ideal = f64::from(scope.number(reference));
            let gaps = values.map(|value| (f64::from(value).clamp(low, high) - ideal).abs());
            (ideal, gaps.fold(0.0, f64::max))
        });
        Some(Self {
            low,
            high,
            reference,
            equation: rules.equation,
        })
    }

    fn score(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        let normal = match self.reference {
            None => (value - self.low) / (self.high - self.low),
            Some((ideal, widest)) if widest > 0.0 => 1.0 - (value - ideal).abs() / widest,
            Some(_) => 1.0,
        };
        match self.equation {
            Equation::Linear => normal,
            Equation::Square => normal * normal,
            Equation::InverseLinear => 1.0 - normal,
            Equation::SquareRoot => normal.sqrt(),
            Equation::Constant => f64::from(u8::from(normal > 0.0)),
        }
    }
}
