//! Saves and restores a crowd, through types of its own, so that the live ones are free to change.
//!
//! The version comes first, and says how to read the rest. Writing allocates nothing, since games
//! hash a save in every tick.

mod convert;
mod pacing;
mod traversal;
mod version_1;
mod version_2;

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::schedule::Schedule;
use crate::state::{Slot, State};
use crate::{Crowd, CrowdError, STATE_VERSION};

const NAME: &str = "State";
const FIELDS: &[&str] = &[
    "version",
    "settings",
    "tick",
    "slots",
    "free",
    "yielding",
    "traversal",
    "pacing",
];

impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = &self.state;
        let mut saved = serializer.serialize_struct(NAME, FIELDS.len())?;
        saved.serialize_field("version", &STATE_VERSION)?;
        saved.serialize_field("settings", &version_1::CrowdSettings::from(state.settings))?;
        saved.serialize_field("tick", &state.tick)?;
        saved.serialize_field("slots", &convert::saved_slots(&state.slots))?;
        saved.serialize_field("free", &state.free)?;
        saved.serialize_field("yielding", &convert::saved_yielding(&state.slots))?;
        saved.serialize_field("traversal", &traversal::Entries(&state.slots))?;
        saved.serialize_field("pacing", &Some(pacing::saved(state)))?;
        saved.end()
    }
}

impl<'de> Deserialize<'de> for Crowd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = deserializer.deserialize_struct(NAME, FIELDS, ByVersion)?;
        state.validate().map_err(de::Error::custom)?;
        Ok(Self::from_state(state))
    }
}

/// The fields of every version.
#[derive(Deserialize)]
struct Saved {
    version: u32,
    settings: version_1::CrowdSettings,
    tick: u64,
    slots: Vec<version_1::Slot>,
    free: Vec<u32>,
    /// From version 2.
    #[serde(default)]
    yielding: Vec<Option<version_2::Yielding>>,
    #[serde(default)]
    traversal: Vec<traversal::Traversal>,
    #[serde(default)]
    pacing: Option<pacing::Pacing>,
}

impl From<Saved> for State {
    fn from(saved: Saved) -> Self {
        let mut slots: Vec<Slot> = saved.slots.into_iter().map(Into::into).collect();
        for (slot, yielding) in slots.iter_mut().zip(saved.yielding) {
            if let (Some(agent), Some(yielding)) = (&mut slot.agent, yielding) {
                convert::restore_yielding(agent, yielding);
            }
        }
        for entry in saved.traversal {
            entry.restore(&mut slots);
        }
        let schedules = slots.iter().map(|slot| Schedule::new(slot.generation));
        let mut state = Self {
            settings: saved.settings.into(),
            tick: saved.tick,
            schedules: schedules.collect(),
            slots,
            free: saved.free,
        };
        if let Some(pacing) = saved.pacing {
            pacing.restore(&mut state);
        }
        state
    }
}

fn unknown_version<E: de::Error>() -> E {
    E::custom(CrowdError::BadState("its version is unknown"))
}

struct ByVersion;

impl<'de> Visitor<'de> for ByVersion {
    type Value = State;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a saved crowd")
    }

    /// Formats without names, such as postcard. No more is read than the version has.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<State, A::Error> {
        let saved = match next(&mut fields)? {
            version @ (1 | 2) => Saved {
                version,
                settings: next(&mut fields)?,
                tick: next(&mut fields)?,
                slots: next(&mut fields)?,
                free: next(&mut fields)?,
                yielding: if version >= 2 {
                    next(&mut fields)?
                } else {
                    Vec::new()
                },
                traversal: if version >= 2 {
                    next(&mut fields)?
                } else {
                    Vec::new()
                },
                pacing: if version >= 2 {
                    next(&mut fields)?
                } else {
                    None
                },
            },
            _ => return Err(unknown_version()),
        };
        Ok(saved.into())
    }

    /// Formats with names, which may have put the fields in any order.
    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<State, A::Error> {
        let saved = Saved::deserialize(de::value::MapAccessDeserializer::new(fields))?;
        match saved.version {
            1 | 2 => Ok(saved.into()),
            _ => Err(unknown_version()),
        }
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    let field = fields.next_element()?;
    field.ok_or_else(|| de::Error::custom(CrowdError::BadState("it ends early")))
}
