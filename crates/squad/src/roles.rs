//! Roles with limits, given by score and kept until there is reason to change.

use std::collections::BTreeMap;

use crate::assignment::cheapest;
use crate::error::{
    Error, RestoreError, STATE_VERSION, check_range, check_seconds, check_version, require,
};
use crate::member::{Member, check_members};
use crate::setters::setters;

/// The roles of a squad, and how firmly they are kept. `R` is the game's name for a role.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(default = "Default::default", deny_unknown_fields)
)]
#[cfg_attr(
    feature = "serde",
    serde(bound(deserialize = "R: serde::Deserialize<'de>"))
)]
#[non_exhaustive]
pub struct RoleSettings<R> {
    /// Each role, with the most members that may have it.
    pub limits: Vec<(R, u32)>,
    /// The fraction by which a member's score for the role that it has is raised: 0 to 1,000.
    /// Default 0.25.
    pub hysteresis: f32,
    /// Seconds for which a member keeps a new role, as long as it is fit for it: 0 to a day.
    /// Default 2.
    pub min_seconds: f32,
}

impl<R> Default for RoleSettings<R> {
    fn default() -> Self {
        Self::new([])
    }
}

impl<R> RoleSettings<R> {
    /// The default settings for these roles and limits.
    pub fn new(limits: impl Into<Vec<(R, u32)>>) -> Self {
        Self {
            limits: limits.into(),
            hysteresis: 0.25,
            min_seconds: 2.0,
        }
    }

    setters! { hysteresis: f32, min_seconds: f32 }
}

/// A member gained, lost or changed its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoleChange<Id, R> {
    /// Who.
    pub member: Id,
    /// The role that it had.
    pub from: Option<R>,
    /// The role that it has now.
    pub to: Option<R>,
}

/// Who has which role. A member has one at most.
#[derive(Clone, Debug)]
pub struct Roles<Id, R> {
    settings: RoleSettings<R>,
    /// Each with the seconds for which it has been held.
    held: BTreeMap<Id, (R, f32)>,
}

/// All of a [`Roles`] but its settings, as a plain value.
// A file format: to change it, add a version and keep this one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RolesState<Id, R> {
    version: u32,
    held: Vec<(Id, R, f32)>,
}

impl<Id: Copy + Ord, R: Copy + Eq> Roles<Id, R> {
    /// Roles that nobody has yet.
    ///
    /// # Errors
    /// If a setting is out of range, or a role is listed twice.
    pub fn new(settings: RoleSettings<R>) -> Result<Self, Error> {
        check_range("hysteresis", settings.hysteresis, 0.0, 1000.0)?;
        check_seconds("min_seconds", settings.min_seconds)?;
        let limits = &settings.limits;
        if (0..limits.len()).any(|index| {
            limits[..index]
                .iter()
                .any(|other| other.0 == limits[index].0)
        }) {
            return Err(Error::DuplicateRole);
        }
        Ok(Self {
            settings,
            held: BTreeMap::new(),
        })
    }

    /// A member's role.
    pub fn role(&self, member: Id) -> Option<R> {
        self.held.get(&member).map(|held| held.0)
    }

    /// Gives out the roles for the greatest total score, and returns the changes in order of id.
    ///
    /// A member is unfit for a role unless its score is finite and above 0. One that is missing
    /// from `members` loses its role. The order of `members` makes no difference.
    ///
    /// # Errors
    /// If `dt` is out of range, or the members are too many or repeat an id.
    pub fn update(
        &mut self,
        dt: f32,
        members: &[Member<Id>],
        mut score: impl FnMut(&Member<Id>, R) -> f32,
    ) -> Result<Vec<RoleChange<Id, R>>, Error> {
        check_seconds("dt", dt)?;
        check_members(members)?;
        let mut members = members.to_vec();
        members.sort_by_key(Member::id);
        let limits = &self.settings.limits;
        let mut openings: Vec<_> = limits
            .iter()
            .map(|limit| members.len().min(limit.1 as usize))
            .collect();
        let (mut held, mut candidates) = (BTreeMap::new(), Vec::new());
        for member in &members {
            let scores = limits.iter().map(|limit| f64::from(score(member, limit.0)));
            let mut scores: Vec<_> = scores
                .map(|score| {
                    if score.is_finite() {
                        score.max(0.0)
                    } else {
                        0.0
                    }
                })
                .collect();
            if let Some(&(role, seconds)) = self.held.get(&member.id)
                && let Some(index) = limits.iter().position(|limit| limit.0 == role)
            {
                if seconds + dt < self.settings.min_seconds
                    && scores[index] > 0.0
                    && openings[index] > 0
                {
                    openings[index] -= 1;
                    held.insert(member.id, role);
                    continue;
                }
                scores[index] *= 1.0 + f64::from(self.settings.hysteresis);
            }
            if scores.iter().any(|score| *score > 0.0) {
                candidates.push((member.id, scores));
            }
        }
        held.extend(fill(&openings, &candidates).map(|(member, index)| (member, limits[index].0)));
        Ok(self.replace(held, dt))
    }

    fn replace(&mut self, roles: BTreeMap<Id, R>, dt: f32) -> Vec<RoleChange<Id, R>> {
        let mut everyone: Vec<_> = self.held.keys().chain(roles.keys()).copied().collect();
        everyone.sort_unstable();
        everyone.dedup();
        let mut changes = Vec::new();
        for member in everyone {
            let (from, to) = (self.role(member), roles.get(&member).copied());
            if from == to {
                self.held.entry(member).and_modify(|held| held.1 += dt);
            } else {
                self.held.remove(&member);
                self.held.extend(to.map(|role| (member, (role, 0.0))));
                changes.push(RoleChange { member, from, to });
            }
        }
        changes
    }

    /// Everything that can change a later answer, but for the settings.
    pub fn save(&self) -> RolesState<Id, R> {
        let held = self
            .held
            .iter()
            .map(|(&member, &(role, seconds))| (member, role, seconds));
        RolesState {
            version: STATE_VERSION,
            held: held.collect(),
        }
    }

    /// The roles that were saved. The next update takes away, and reports, any that the settings no
    /// longer allow.
    ///
    /// # Errors
    /// If the state is damaged or from a later release, or the settings are not valid.
    pub fn restore(
        state: RolesState<Id, R>,
        settings: RoleSettings<R>,
    ) -> Result<Self, RestoreError> {
        check_version(state.version)?;
        let mut roles = Self::new(settings)?;
        for (member, role, seconds) in state.held {
            let is_new = roles.held.insert(member, (role, seconds)).is_none();
            require(is_new && seconds >= 0.0, "list of roles")?;
        }
        Ok(roles)
    }
}

/// Matches candidates, each with its score for every role, to the openings of those roles.
fn fill<Id: Copy>(
    openings: &[usize],
    candidates: &[(Id, Vec<f64>)],
) -> impl Iterator<Item = (Id, usize)> {
    let seats = openings
        .iter()
        .enumerate()
        .flat_map(|(role, &count)| std::iter::repeat_n(role, count));
    let seats: Vec<_> = seats.collect();
    // The columns past the seats stand for having no role.
    let score = |row: usize, column: usize| {
        seats
            .get(column)
            .map_or(0.0, |&role| candidates[row].1[role])
    };
    let columns = cheapest(
        candidates.len(),
        seats.len().max(candidates.len()),
        |row, column| -score(row, column),
    );
    candidates
        .iter()
        .zip(columns)
        .filter_map(move |((member, scores), column)| {
            let role = *seats.get(column)?;
            (scores[role] > 0.0).then_some((*member, role))
        })
}
