//! What an agent may walk on, and what it costs.

use std::collections::{BTreeMap, BTreeSet};

#[cfg(feature = "serde")]
use crate::collect::CollectByInserting;
use crate::flags::Flags;
use crate::ids::LinkId;
use crate::jump::JumpLimits;
use crate::link::{LinkKind, LinkStatus, MAX_COST};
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

/// A cost of entering that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("entering costs {cost}, but must cost from 0 to {}", Filter::MAX_COST)]
#[non_exhaustive]
pub struct EntryCostError {
    /// The cost that was given.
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
    /// None of them is 0.
    entry_costs: BTreeMap<Area, f32>,
    /// None of them is 0. A kind that is excluded costs infinitely much.
    link_costs: BTreeMap<LinkKind, f32>,
    wait_costs: BTreeMap<LinkId, f32>,
    jumps: Option<JumpLimits>,
    keys: BTreeSet<u64>,
}

/// Ground over which a path may be straightened freely has one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroundCost {
    pub per_meter: f32,
    /// Its type, if that has a cost of entering.
    pub toll_area: Option<Area>,
}

impl GroundCost {
    pub const PLAIN: Self = Self {
        per_meter: 1.0,
        toll_area: None,
    };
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
            entry_costs: BTreeMap::new(),
            link_costs: BTreeMap::new(),
            wait_costs: BTreeMap::new(),
            jumps: None,
            keys: BTreeSet::new(),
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

    /// Sets what a path pays each time that it enters one type of ground, in metres of plain
    /// ground.
    ///
    /// # Errors
    /// Unless the cost is from 0 to [`Self::MAX_COST`].
    #[doc(alias("FixedAreaEnteringCost"))]
    pub fn with_entry_cost(mut self, area: Area, cost: f32) -> Result<Self, EntryCostError> {
        set_entry_cost(&mut self.entry_costs, area, cost).map(|()| self)
    }

    /// Sets what a path pays for entering a link of one kind, on top of the link's own cost.
    ///
    /// # Errors
    /// Unless the cost is from 0 to [`Self::MAX_COST`].
    pub fn with_link_cost(mut self, kind: LinkKind, cost: f32) -> Result<Self, EntryCostError> {
        set_entry_cost(&mut self.link_costs, kind, cost).map(|()| self)
    }

    /// Adds the cost of waiting at one link, in metres of plain ground, in place of any earlier. It
    /// is held to between 0 and [`Self::MAX_COST`], and is not saved with the filter.
    pub fn set_wait_cost(&mut self, link: LinkId, cost: f32) {
        let cost = if cost > 0.0 { cost.min(MAX_COST) } else { 0.0 };
        self.wait_costs.insert(link, cost);
    }

    #[inline]
    pub(crate) fn wait_cost(&self, link: LinkId) -> f32 {
        self.wait_costs.get(&link).copied().unwrap_or(0.0)
    }

    /// Takes no link of one kind, whatever its flags.
    #[must_use]
    pub fn without_link_kind(mut self, kind: LinkKind) -> Self {
        self.link_costs.insert(kind, f32::INFINITY);
        self
    }

    /// Takes no jump, drop, vault or climb that is larger than this. An added link is measured
    /// between its ends.
    #[must_use]
    pub fn with_jump_limits(self, limits: JumpLimits) -> Self {
        let jumps = (limits != JumpLimits::ANY).then_some(limits);
        Self { jumps, ..self }
    }

    /// Lets paths through the locked [doors](crate::Door) that have this key.
    #[must_use]
    pub fn with_key(mut self, key: u64) -> Self {
        self.keys.insert(key);
        self
    }

    /// Whether it has been given a key.
    pub fn has_key(&self, key: u64) -> bool {
        self.keys.contains(&key)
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

    /// The cost of entering one type of ground.
    #[inline]
    pub fn entry_cost(&self, area: Area) -> f32 {
        self.entry_costs.get(&area).copied().unwrap_or(0.0)
    }

    /// The cost of entering a link of one kind: infinite after [`Self::without_link_kind`].
    #[inline]
    pub fn link_cost(&self, kind: LinkKind) -> f32 {
        self.link_costs.get(&kind).copied().unwrap_or(0.0)
    }

    /// Whether all the ground that it passes costs the same, so that no detour can be cheaper than
    /// a straight walk.
    pub fn has_one_cost(&self) -> bool {
        let is_plain = |&cost: &f32| cost == 1.0 || cost == f32::INFINITY;
        self.entry_costs.is_empty() && self.costs.iter().all(is_plain)
    }

    /// Whether something with these flags passes.
    #[inline]
    pub fn passes(&self, flags: Flags) -> bool {
        flags.intersects(self.include) && !flags.intersects(self.exclude)
    }

    #[inline]
    pub(crate) fn is_uniform(&self) -> bool {
        self.costs.is_empty() && self.entry_costs.is_empty()
    }

    #[inline]
    pub(crate) fn ground_cost(&self, area: Area) -> GroundCost {
        GroundCost {
            per_meter: self.cost(area),
            toll_area: self.entry_costs.contains_key(&area).then_some(area),
        }
    }

    /// What a path pays for going from one type of ground onto another.
    #[inline]
    pub(crate) fn toll(&self, from: Area, to: Area) -> f32 {
        if from == to { 0.0 } else { self.entry_cost(to) }
    }

    /// Whether a link may be entered at its start (side 0) or its end (1).
    #[inline]
    pub(crate) fn allows_link(&self, status: &LinkStatus, side: usize) -> bool {
        status.link.enabled
            && (status.link.two_way || side == 0)
            && self.passes(status.flags_at(side))
            && self.link_cost(status.kind_at(side)) < f32::INFINITY
            && (self.jumps).is_none_or(|limits| limits.allow(status.size_at(side)))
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

fn set_entry_cost<K: Ord>(
    costs: &mut BTreeMap<K, f32>,
    key: K,
    cost: f32,
) -> Result<(), EntryCostError> {
    if !(0.0..=MAX_COST).contains(&cost) {
        return Err(EntryCostError { cost });
    }
    costs.insert(key, cost);
    costs.retain(|_, cost| *cost > 0.0);
    Ok(())
}

/// A filter as it stands in a file.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Filter", default, deny_unknown_fields)]
struct WrittenFilter {
    costs: BTreeMap<u8, f32>,
    without_areas: Vec<u8>,
    include: Flags,
    exclude: Flags,
    entry_costs: BTreeMap<u8, f32>,
    link_costs: Vec<(LinkKind, f32)>,
    without_links: Vec<LinkKind>,
    jumps: Option<JumpLimits>,
    keys: BTreeSet<u64>,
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
            entry_costs,
            link_costs,
            jumps,
            keys,
            wait_costs: _,
        }: Filter,
    ) -> Self {
        let costs = (0..=u8::MAX).zip(costs).filter(|&(_, cost)| cost != 1.0);
        let (costs, without): (BTreeMap<_, _>, _) = costs.partition(|(_, cost)| cost.is_finite());
        let entry_costs = entry_costs.into_iter().map(|(area, cost)| (area.0, cost));
        let (link_costs, without_links): (Vec<_>, _) = link_costs
            .into_iter()
            .partition(|(_, cost)| cost.is_finite());
        Self {
            costs,
            without_areas: without.into_keys().collect(),
            include,
            exclude,
            entry_costs: entry_costs.collect_by_inserting(),
            link_costs,
            without_links: without_links.into_iter().map(|(kind, _)| kind).collect(),
            jumps,
            keys,
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<WrittenFilter> for Filter {
    type Error = Box<dyn std::error::Error>;

    fn try_from(written: WrittenFilter) -> Result<Self, Self::Error> {
        let mut filter = Self::new()
            .including(written.include)
            .excluding(written.exclude)
            .with_jump_limits(written.jumps.unwrap_or(JumpLimits::ANY));
        filter.keys = written.keys;
        for (area, cost) in written.entry_costs {
            filter = filter.with_entry_cost(Area(area), cost)?;
        }
        for (kind, cost) in written.link_costs {
            filter = filter.with_link_cost(kind, cost)?;
        }
        filter = (written.without_links.into_iter()).fold(filter, Self::without_link_kind);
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
