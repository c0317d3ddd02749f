//! The range of every number in a definition, whether a file or Rust code gave it.
//!
//! `docs/limits.md` states these for users. A crate may ask more of its own settings, such as that
//! a window ends after it starts, and environment queries have their ranges in `eqs`, which also
//! holds a request's parameters to them.

use std::fmt;

use serde::Serialize;

use super::numbers;
use super::numbers::Number;
use super::{DefinitionErrors, Fault};
use crate::crowd::MAX_COORDINATE;
use crate::eqs::MAX_SIZE;
use crate::motion_warp::MAX_LENGTH;
use crate::navmesh::Filter;

/// As seconds it is 31 years. Its cube, which geometry comes to, still fits an `f32`.
const LARGEST: f32 = 1e9;

#[derive(Clone, Copy)]
enum Range {
    /// From the first to the second.
    Within(f32, f32),
    /// Above 0 and up to this.
    Positive(f32),
    /// Whatever an `f32` holds, short of infinity.
    Finite,
    /// Anything but NaN.
    Any,
}

fn range_of(number: &Number<'_>) -> Range {
    use Range::{Any, Finite, Positive, Within};
    match (number.owner, number.field) {
        ("Token", "count") | ("Loop", "passes") | ("DetailBand", "every") => {
            Within(1.0, u32::MAX as f32)
        }
        ("ProjectileDef", "pellets") | ("Summon", "count" | "limit") => Within(1.0, 1e3),
        ("MoveUnseen" | "SearchFor", "budget") => Within(1.0, u32::MAX as f32),
        _ if number.is_whole => Any,

        // Bodies.
        ("Archetype", "radius") => Within(0.01, 100.0),
        ("Archetype" | "CrouchSettings", "height") => Within(0.01, 1e3),
        ("Archetype" | "CrouchSettings" | "MoveTo", "speed") | (_, "avoidance_range") => {
            Within(0.0, 1e3)
        }
        ("LinkCrossing" | "PlatformRoute", "speed") => Positive(1e3),
        ("Archetype", "acceleration") => Within(0.01, 1e6),

        // Attacks.
        ("WeaponDef" | "ProjectileDef" | "NearMissDef", "radius") | ("ProjectileDef", "range") => {
            Positive(MAX_SIZE)
        }
        ("Summon", "radius") => Within(0.0, 100.0),
        ("BlastDef", "radius") | ("ProjectileDef", "speed") => Positive(1e6),
        ("HasLineOfFire" | "IsInBlastArea" | "LeaveBlastArea", "margin") => Within(0.0, 100.0),
        ("LeaveBlastArea", "speed") => Within(0.0, 1e3),
        (_, "gravity") => Within(0.0, 1e6),
        (_, "knock_back") => Within(0.0, MAX_SIZE),
        (_, "lifetime") | ("ProjectileDef", "fuse") | ("SoundDef", "seconds") => Positive(LARGEST),
        (_, "block_half_angle_degrees")
        | ("ProjectileDef", "max_aim_degrees" | "spread_degrees")
        | ("IsOnTarget" | "AimAt", "within_degrees") => Within(0.0, 180.0),

        // Montages.
        ("MontageDef", "length") => Within(0.001, MAX_LENGTH),
        ("MontageDef", _)
        | ("Notify" | "NotifyWindow" | "WarpWindow" | "Section", "time" | "start" | "end") => {
            Within(0.0, MAX_LENGTH)
        }
        ("WarpWindow", "translation") => Within(-1e6, 1e6),
        ("WarpWindow", _) => Within(0.0, 1e6),

        // Smart objects and squads.
        ("SlotDef", "entrance") | (_, "shape") => Within(-MAX_COORDINATE, MAX_COORDINATE),
        ("SquadSettings", "range" | "max_age") => Any,
        ("UseSlot" | "MoveInFormation" | "MoveUnseen" | "SearchFor", "speed" | "target_speed")
        | ("Accompany", _) => Within(0.0, 1e3),
        ("MoveUnseen" | "SearchFor", "cell_size") => Within(0.01, 1e3),
        ("MoveUnseen", "max_length") | ("SearchFor", "radius") => Positive(MAX_SIZE),
        ("MoveUnseen", "exposure_cost") => Within(1.0, 1e4),

        // Fractions.
        ("Chance", _) | (_, "chance" | "suspect_at" | "through_walls") => Within(0.0, 1.0),

        // Places and offsets.
        (_, "position" | "patrol" | "viewpoints" | "bounds" | "seen_at" | "eye_offset")
        | (_, "crouched_eye_offset")
        | ("Link", "start" | "end")
        | ("PlatformWaypoint", "entrance")
        | ("ProjectileDef", "from")
        | ("Summon", "near")
        | ("BlastDef", "center" | "at") => Within(-MAX_COORDINATE, MAX_COORDINATE),
        ("ImportSettings", "scale") => Positive(1e6),
        ("FilterDef", "costs") => Positive(Filter::MAX_COST),
        ("FilterDef", "entry_costs" | "link_costs") => Within(0.0, Filter::MAX_COST),

        // The game's own numbers, and what they are compared with.
        (_, "attributes" | "default" | "magnitude" | "set_by_caller" | "at_least" | "at_most")
        | ("AttributeDef" | "AttributeBased" | "DamageDef" | "SetKey", _) => Finite,
        (_, "is") => Any,

        // Whatever else has a sign.
        (_, "yaw_degrees" | "pitch_degrees" | "roll_degrees" | "weight" | "duration" | "time")
        | (_, "values" | "root_motion_scale" | "hilt" | "tip") => Within(-LARGEST, LARGEST),

        // Times, distances, rates and the like.
        _ => Within(0.0, LARGEST),
    }
}

impl Range {
    fn holds(self, value: f64) -> bool {
        match self {
            Self::Within(low, high) => (f64::from(low)..=f64::from(high)).contains(&value),
            Self::Positive(high) => value > 0.0 && value <= f64::from(high),
            Self::Finite => value.is_finite(),
            Self::Any => !value.is_nan(),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Within(low, high) if high == u32::MAX as f32 => {
                write!(formatter, "at least {low}")
            }
            Self::Within(low, high) => write!(formatter, "from {} to {}", short(low), short(high)),
            Self::Positive(high) => write!(formatter, "above 0 and at most {}", short(high)),
            Self::Finite => formatter.write_str("finite"),
            Self::Any => formatter.write_str("a number"),
        }
    }
}

/// With an exponent, if its digits would be hard to count.
fn short(value: f32) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// A fault for each number of `definition` that is out of range.
pub(crate) fn range_faults(definition: &impl Serialize) -> Vec<Fault> {
    let mut faults = Vec::new();
    numbers::for_each(definition, |number| {
        let range = range_of(&number);
        if !range.holds(number.value) && faults.len() < DefinitionErrors::LIMIT {
            let (field, value) = (number.field, short(number.value as f32));
            let cause = format!("`{field}` is {value}, but must be {range}");
            faults.push(Fault::about(field, cause).at(number.path.to_vec()));
        }
    });
    faults
}

/// Checks every number of a node's settings, as the built-in nodes do. A field with a usual name,
/// such as `position` or `yaw_degrees`, has that name's range; any other is from 0 to 1e9.
///
/// # Errors
/// The first number that is out of range.
pub fn check_ranges(definition: &impl Serialize) -> Result<(), Fault> {
    range_faults(definition)
        .into_iter()
        .next()
        .map_or(Ok(()), Err)
}
