//! Tags, attributes, effects, abilities, weapons and projectiles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Held, Target, held};
use crate::defs::Catalog;
use crate::gas_lite::{LastingState, RestoreError, RunId, SavedSpec};
use crate::geometry::ActorId;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{self, Abilities, Hold, Stores};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub abilities: LastingState<ActorId>,
    pub runs: Vec<Held<RunId>>,
    pub fighters: Vec<Fighter>,
    pub launched: u32,
    pub projectiles: Vec<(Projectile, SavedSpec<ActorId>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub actor: ActorId,
    /// The hilt and the tip, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    pub damage_taken: Vec<(ActorId, f32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Projectile {
    number: u32,
    owner: ActorId,
    position: Vec3,
    velocity: Vec3,
    radius: f32,
    seconds_left: f32,
    team: u8,
    gravity: f32,
    blockable: bool,
}

impl Projectile {
    fn of(shot: &state::Projectile) -> Self {
        Self {
            number: shot.number,
            owner: shot.owner,
            position: shot.position,
            velocity: shot.velocity,
            radius: shot.radius,
            seconds_left: shot.seconds_left,
            team: shot.team,
            gravity: shot.gravity,
            blockable: shot.blockable,
        }
    }

    fn restore(&self) -> state::Projectile {
        state::Projectile {
            number: self.number,
            owner: self.owner,
            position: self.position,
            velocity: self.velocity,
            radius: self.radius,
            seconds_left: self.seconds_left,
            team: self.team,
            gravity: self.gravity,
            blockable: self.blockable,
        }
    }
}

impl Section {
    pub(super) fn of(catalog: &Catalog, stores: &Stores) -> Self {
        let fighters = stores.actors.iter().map(|(id, actor)| Fighter {
            actor: id,
            weapon: actor.weapon,
            damage_taken: actor.damage_taken.clone(),
        });
        let flying = stores.projectiles.flying.iter();
        Self {
            abilities: stores.abilities.save().into(),
            runs: held(stores, |_, hold| match hold {
                Hold::Ability(run) => Some(*run),
                _ => None,
            }),
            fighters: fighters.collect(),
            launched: stores.projectiles.launched,
            projectiles: flying
                .map(|(shot, spec)| (Projectile::of(shot), catalog.library.save_spec(spec)))
                .collect(),
        }
    }

    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        let library = target.catalog.abilities();
        let restored = match target.exact {
            // Its fingerprints show changes that the lasting form has to guess at.
            Some((exact, _)) => Abilities::restore_migrating(library.clone(), &exact.abilities),
            None => Abilities::restore_lasting(library.clone(), self.abilities),
        };
        let (abilities, dropped) = restored.map_err(damaged)?;
        target.stores.abilities = abilities;
        for item in dropped {
            let (kind, name) = (item.kind.to_string(), &item.name);
            let fate = if item.run.is_some() {
                "cancelled"
            } else {
                "dropped"
            };
            let what = format!("the {kind} `{name}` was {fate}");
            target.losses.add(Some(item.actor), (&kind, name), what);
        }
        for held in &self.runs {
            target.hold(held, Hold::Ability(held.what))?;
        }
        for fighter in self.fighters {
            let actor = target.actor(fighter.actor)?;
            (actor.weapon, actor.damage_taken) = (fighter.weapon, fighter.damage_taken);
        }
        target.stores.projectiles.launched = self.launched;
        for (shot, spec) in &self.projectiles {
            match library.restore_spec(spec) {
                Ok(spec) => target
                    .stores
                    .projectiles
                    .flying
                    .push((shot.restore(), spec)),
                Err(RestoreError::Changed { name, .. }) => {
                    let what =
                        format!("a projectile was dropped, since the effect `{name}` is gone");
                    target.losses.add(Some(shot.owner), ("effect", &name), what);
                }
                Err(error) => return Err(damaged(error)),
            }
        }
        Ok(())
    }
}
