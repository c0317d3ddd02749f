//! Navigation filters, with areas by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{Fault, Table};
use crate::navmesh::{Area, Filter, Flags};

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
}

impl Default for FilterDef {
    fn default() -> Self {
        Self {
            costs: BTreeMap::new(),
            avoid: Vec::new(),
            include: Flags::all(),
            exclude: Flags::empty(),
        }
    }
}

impl FilterDef {
    pub(super) fn check(&self, areas: &Table<Area>) -> Result<Filter, Fault> {
        let mut filter = Filter::new()
            .including(self.include)
            .excluding(self.exclude);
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
