//! Fingerprints of definitions. Saves store them, so an unchanged definition must keep its
//! fingerprint.

use crate::*;
use std::fmt::{Debug, Write};

/// A hash of a definition and of the curves that it reads.
pub(crate) fn of<'a>(def: &impl Debug, curves: impl Iterator<Item = &'a Curve>) -> u64 {
    let mut text = format!("{def:?}");
    for curve in curves {
        // Writing to a string cannot fail.
        let _ = write!(text, "{:?}{:?}", curve.keys, curve.interpolation);
    }
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// The stack period rule to hash an effect with, and the one that a save may have hashed instead.
///
/// Where a definition gave no rule, version 1 saves hashed `Reset`. The default is now
/// `NeverReset`.
pub(crate) fn period_rules(def: &EffectDef) -> [StackPeriod; 2] {
    let matters = def.period > 0.0 && def.stacking.by != StackBy::None;
    if matters {
        [def.stacking.period, StackPeriod::Reset]
    } else {
        [StackPeriod::Reset, def.stacking.period]
    }
}
