//! What an agent may walk on, and what it costs.

use crate::flags::Flags;
use crate::link::MAX_COST;
use crate::tile::Area;

/// An area cost that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("area {} costs {cost}, but must cost more than 0 and at most {}", area.0, Filter::MAX_COST)]
#[non_exhaustive]
pub struct CostError {
    /// The area type.
    pub area: Area,
    /// The cost that it was given.
    pub cost: f32,
}

/// What an agent may walk on, and what each type of ground costs it.
///
/// Ground or a link passes if it has one of the included flags and none of the excluded. By
/// default everything with a flag passes, at a cost of 1 for each metre.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "WrittenFilter", into = "WrittenFilter")
)]
#[doc(alias("QueryFilter", "NavigationQueryFilter"))]
pub struct Filter {
    /// By area type, and infinite for one that is excluded. Those past the end cost 1.
    costs: Vec<f32>,
    include: Flags,
    exclude: Flags,
}

impl Default for Filter {
    fn default() -> Self {
        Self::new()
    }
}

impl Filter {
    /// The most that a metre of ground, or a link, may cost.
    pub const MAX_COST: f32 = MAX_COST;

    /// The filter that passes everything.
    pub const fn new() -> Self {
        Self {
            costs: Vec::new(),
            include: Flags::all(),
            exclude: Flags::empty(),
        }
    }

    /// Sets the cost of a metre of one type of ground.
    ///
    /// Searches are quickest when the most common ground is also the cheapest.
    ///
    /// # Errors
    /// Unless the cost is above 0 and at most [`Self::MAX_COST`].
    pub fn with_cost(self, area: Area, cost: f32) -> Result<Self, CostError> {
        if cost > 0.0 && cost <= Self::MAX_COST {
            Ok(self.with_any_cost(area, cost))
        } else {
            Err(CostError { area, cost })
        }
    }

    /// Keeps off one type of ground, whatever its flags.
    #[must_use]
    pub fn without_area(self, area: Area) -> Self {
        self.with_any_cost(area, f32::INFINITY)
    }

    /// Passes only what has at least one of these flags.
    #[must_use]
    pub fn including(self, include: Flags) -> Self {
        Self { include, ..self }
    }

    /// Passes nothing that has one of these flags.
    #[must_use]
    pub fn excluding(self, exclude: Flags) -> Self {
        Self { exclude, ..self }
    }

    /// The cost of a metre of one type of ground: infinite after [`Self::without_area`].
    #[inline]
    pub fn cost(&self, area: Area) -> f32 {
        self.costs.get(usize::from(area.0)).copied().unwrap_or(1.0)
    }

    /// Whether something with these flags passes.
    #[inline]
    pub fn passes(&self, flags: Flags) -> bool {
        flags.intersects(self.include) && !flags.intersects(self.exclude)
    }

    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        self.costs.is_empty()
    }

    /// No ground costs less than this.
    pub(crate) fn lowest_cost(&self) -> f32 {
        self.costs.iter().copied().fold(1.0, f32::min)
    }

    fn with_any_cost(mut self, area: Area, cost: f32) -> Self {
        let index = usize::from(area.0);
        self.costs.resize(self.costs.len().max(index + 1), 1.0);
        self.costs[index] = cost;
        // So that filters with the same costs are equal.
        while self.costs.pop_if(|last| *last == 1.0).is_some() {}
        self
    }
}

/// A filter as it stands in a file.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Filter", default, deny_unknown_fields)]
struct WrittenFilter {
    costs: std::collections::BTreeMap<u8, f32>,
    without_areas: Vec<u8>,
    include: Flags,
    exclude: Flags,
}

#[cfg(feature = "serde")]
impl Default for WrittenFilter {
    fn default() -> Self {
        Filter::new().into()
    }
}

#[cfg(feature = "serde")]
impl From<Filter> for WrittenFilter {
    fn from(
        Filter {
            costs,
            include,
            exclude,
        }: Filter,
    ) -> Self {
        let costs = (0..=u8::MAX).zip(costs).filter(|&(_, cost)| cost != 1.0);
        let (costs, without): (std::collections::BTreeMap<_, _>, _) =
            costs.partition(|(_, cost)| cost.is_finite());
        Self {
            costs,
            without_areas: without.into_keys().collect(),
            include,
            exclude,
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<WrittenFilter> for Filter {
    type Error = CostError;

    fn try_from(written: WrittenFilter) -> Result<Self, CostError> {
        let mut filter = Self::new()
            .including(written.include)
            .excluding(written.exclude);
        for (area, cost) in written.costs {
            filter = filter.with_cost(Area(area), cost)?;
        }
        Ok(written
            .without_areas
            .into_iter()
            .map(Area)
            .fold(filter, Self::without_area))
    }
}
