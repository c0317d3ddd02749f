//! Navigation filters, with areas by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::door::key_named;
use crate::base::{Fault, Table};
use crate::navmesh::{Area, Filter, Flags, JumpLimits, LinkKind};

/// One of the filters of a [`Catalog`](crate::Catalog).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilterId(pub(crate) u16);

/// What an agent may walk on, and what it would rather not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FilterDef {
    /// The cost of a metre of each named area. Others cost 1.
    pub costs: BTreeMap<String, f32>,
    /// Areas to keep off altogether.
    pub avoid: Vec<String>,
    /// Ground and links pass only with one of these flags. Default: any.
    pub include: Flags,
    /// Ground and links with any of these flags do not pass. Default: none.
    pub exclude: Flags,
    /// What a route pays each time that it enters a named area, in metres of plain ground.
    pub entry_costs: BTreeMap<String, f32>,
    /// What a route pays for entering a link of each kind, on top of the link's own cost.
    pub link_costs: BTreeMap<LinkKind, f32>,
    /// Kinds of link not to take.
    pub avoid_links: Vec<LinkKind>,
    /// The widest gap that it jumps, in metres. By default any that has a link.
    pub jump_distance: Option<f32>,
    /// The highest ledge or wall that it gets onto or over. By default any that has a link.
    pub jump_up: Option<f32>,
    /// The longest fall that it takes. By default any that has a link.
    pub jump_down: Option<f32>,
    /// Whether it opens doors. If not, a door that is not open is a wall. Default true.
    pub opens_doors: bool,
    /// The keys that it has to locked doors. Any name will do.
    pub keys: Vec<String>,
}

impl Default for FilterDef {
    fn default() -> Self {
        Self {
            costs: BTreeMap::new(),
            avoid: Vec::new(),
            include: Flags::all(),
            exclude: Flags::empty(),
            entry_costs: BTreeMap::new(),
            link_costs: BTreeMap::new(),
            avoid_links: Vec::new(),
            jump_distance: None,
            jump_up: None,
            jump_down: None,
            opens_doors: true,
            keys: Vec::new(),
        }
    }
}

impl FilterDef {
    pub(super) fn check(&self, areas: &Table<Area>) -> Result<Filter, Fault> {
        let mut exclude = self.exclude;
        if !self.opens_doors {
            exclude |= Flags::DOOR;
        }
        let [distance, up, down] = [self.jump_distance, self.jump_up, self.jump_down]
            .map(|limit| limit.unwrap_or(f32::INFINITY));
        let mut filter = Filter::new()
            .including(self.include)
            .excluding(exclude)
            .with_jump_limits(JumpLimits::new(distance, up, down));
        for (name, cost) in &self.entry_costs {
            let costed = filter.with_entry_cost(*areas.named(name)?, *cost);
            filter = costed.map_err(|error| Fault::about(name, error))?;
        }
        for (kind, cost) in &self.link_costs {
            let costed = filter.with_link_cost(*kind, *cost);
            filter = costed.map_err(|error| Fault::about("link_costs", error))?;
        }
        filter = (self.avoid_links.iter().copied()).fold(filter, Filter::without_link_kind);
        filter = (self.keys.iter().map(|key| key_named(key))).fold(filter, Filter::with_key);
        for (name, cost) in &self.costs {
            let costed = filter.with_cost(*areas.named(name)?, *cost);
            filter = costed.map_err(|error| Fault::about(name, error))?;
        }
        for name in &self.avoid {
            filter = filter.without_area(*areas.named(name)?);
        }
        Ok(filter)
    }
}
