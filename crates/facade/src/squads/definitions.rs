//! Kinds of squad, as they are written and as they are checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{ActorId, Archetype, Fault, Table, fingerprint};
use crate::perception::ReportSettings;
use crate::squad::{self, Formation, FormationSettings, MAX_MEMBERS, RoleSettings, SquadSettings};

/// For how many seconds past the delay a member keeps what it is told, at least. A witness
/// repeats itself more often than that.
const MIN_MEMORY: f32 = 3.0;

/// A kind of squad. Its first member leads, and the next takes over when that one dies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SquadDef {
    /// The archetypes whose actors join one as they are spawned, with those that extend them. They
    /// get the `team` sense if they lack it, by which they learn what the others sense.
    pub members: Vec<String>,
    /// The most members, 1 to 64. Default 64.
    pub size: u32,
    /// An actor that is spawned joins the nearest squad of its team that has room and whose leader
    /// is within this many metres, or else starts one. Default 20.
    pub join_range: f32,
    /// How word of a hostile spreads.
    pub knowledge: SquadSettings,
    /// How it walks under `MoveInFormation`.
    pub formation: FormationSettings,
    /// Its roles, each with the most members that may have it.
    pub roles: BTreeMap<String, u32>,
}

impl Default for SquadDef {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            size: MAX_MEMBERS as u32,
            join_range: 20.0,
            knowledge: SquadSettings::default(),
            formation: FormationSettings::default(),
            roles: BTreeMap::new(),
        }
    }
}

impl SquadDef {
    /// A member's archetype with the sense by which it is told of hostiles. It forgets what it is
    /// told as soon as what it sees.
    pub(crate) fn equip(&self, archetype: &mut Archetype) {
        let senses = archetype.senses.get_or_insert_default();
        let mut told = ReportSettings::default();
        if let Some(sight) = senses.sight.as_ref().filter(|sight| sight.max_age > 0.0) {
            told.max_age = sight.max_age.max(self.knowledge.delay + MIN_MEMORY);
        }
        senses.team.get_or_insert(told);
    }
}

/// A role in a squad. Get one from [`Catalog::role`](crate::Catalog::role).
// It is the hash of the name, so a save needs no list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role(u64);

impl Role {
    pub(crate) fn named(name: &str) -> Self {
        Self(fingerprint(&name))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SquadKind {
    pub def: SquadDef,
    pub members: Vec<u32>,
    pub roles: RoleSettings<Role>,
    pub role_names: Vec<(Role, Arc<str>)>,
    pub fingerprint: u64,
}

impl SquadKind {
    pub fn new(def: &SquadDef, archetypes: &Table<()>) -> Result<Self, Fault> {
        let fits = (1..=MAX_MEMBERS as u32).contains(&def.size);
        Fault::unless("size", def.size as f32, fits, "from 1 to 64")?;
        let about = |field| move |error: squad::Error| Fault::about(field, error);
        squad::Squad::<ActorId>::new(def.knowledge).map_err(about("knowledge"))?;
        Formation::<ActorId>::new(def.formation.clone()).map_err(about("formation"))?;
        let members = def.members.iter().map(|name| archetypes.resolve(name));
        let limits = def
            .roles
            .iter()
            .map(|(name, most)| (Role::named(name), *most));
        let names = def
            .roles
            .keys()
            .map(|name| (Role::named(name), (&**name).into()));
        Ok(Self {
            def: def.clone(),
            members: members.collect::<Result<_, _>>()?,
            roles: RoleSettings::new(limits.collect::<Vec<_>>()),
            role_names: names.collect(),
            fingerprint: fingerprint(def),
        })
    }

    pub fn role_name(&self, role: Role) -> Option<&Arc<str>> {
        let mut names = self.role_names.iter();
        names.find_map(|(known, name)| (*known == role).then_some(name))
    }
}
