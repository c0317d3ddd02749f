//! Reads a [`NavMeshState`] of any version. Before version 3, a link had no capacity.

use std::fmt;

use glam::Vec3;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::state::{NavMeshState, SavedGround};
use crate::flags::Flags;
use crate::link::{Link, LinkKind};
use crate::mesh::MeshState;
use crate::reach::Reach;

#[derive(Deserialize)]
struct EarlyLink {
    start: Vec3,
    end: Vec3,
    two_way: bool,
    cost: Option<f32>,
    flags: Flags,
    kind: LinkKind,
    reach: Reach,
    enabled: bool,
}

impl From<EarlyLink> for Link {
    fn from(early: EarlyLink) -> Self {
        Self {
            start: early.start,
            end: early.end,
            two_way: early.two_way,
            cost: early.cost,
            flags: early.flags,
            kind: early.kind,
            reach: early.reach,
            enabled: early.enabled,
            capacity: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(remote = "NavMeshState", deny_unknown_fields)]
struct ByName {
    version: u32,
    mesh: MeshState,
    ground: SavedGround,
}

impl<'de> Deserialize<'de> for NavMeshState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("NavMeshState", &["version", "mesh", "ground"], ByVersion)
    }
}

struct ByVersion;

impl<'de> Visitor<'de> for ByVersion {
    type Value = NavMeshState;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a navmesh's state")
    }

    /// Formats without names, such as postcard.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<NavMeshState, A::Error> {
        let short = |length| de::Error::invalid_length(length, &self);
        let version = fields.next_element()?.ok_or_else(|| short(0))?;
        let mesh = match version {
            ..3 => (fields.next_element::<MeshState<EarlyLink>>()?).map(MeshState::upgraded),
            _ => fields.next_element()?,
        };
        Ok(NavMeshState {
            // Once it is read, a state of version 2 is one of version 3.
            version: if version == 2 { 3 } else { version },
            mesh: mesh.ok_or_else(|| short(1))?,
            ground: fields.next_element()?.ok_or_else(|| short(2))?,
        })
    }

    /// With names, a field that is missing takes its default.
    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<NavMeshState, A::Error> {
        ByName::deserialize(de::value::MapAccessDeserializer::new(fields))
    }
}
