//! The saved form of projectiles in flight, and of blasts that have yet to go off.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Bystanders, Charge, NearMiss, NoiseDef, PlacedCharge, Projectile, Shot};
use crate::base::ActorId;
use crate::gas_lite::{self, RestoreError, SavedSpec, Spec};

type Library = gas_lite::Library<ActorId>;

/// A projectile, and its effect if it has one.
pub(crate) type SavedShot = (SavedProjectile, Option<SavedSpec<ActorId>>);

#[derive(Debug, thiserror::Error)]
pub(super) enum Unrestored {
    #[error("the {0} `{1}` is gone")]
    Gone(&'static str, String),
    #[error(transparent)]
    Damaged(RestoreError),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedProjectile {
    number: u32,
    pub(super) owner: ActorId,
    position: Vec3,
    velocity: Vec3,
    radius: f32,
    seconds_left: f32,
    team: u8,
    gravity: f32,
    blockable: bool,
    #[serde(default)]
    bystanders: Bystanders,
    #[serde(default)]
    burst: Option<SavedCharge>,
    #[serde(default)]
    has_fuse: bool,
    #[serde(default)]
    impact_noise: Option<NoiseDef>,
    #[serde(default)]
    near_miss: Option<SavedNearMiss>,
}

#[derive(Serialize, Deserialize)]
struct SavedNearMiss {
    event: String,
    radius: f32,
    muzzle: Vec3,
    told: Vec<ActorId>,
}

#[derive(Serialize, Deserialize)]
struct SavedCharge {
    owner: ActorId,
    team: u8,
    effect: SavedSpec<ActorId>,
    radius: f32,
    knock_back: f32,
    blockable: bool,
    bystanders: Bystanders,
    spares_owner: bool,
    delay: f32,
    noise: Option<NoiseDef>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBlast {
    charge: SavedCharge,
    position: Vec3,
    noticed_by: Vec<ActorId>,
}

fn restore_spec(spec: &SavedSpec<ActorId>, library: &Library) -> Result<Spec<ActorId>, Unrestored> {
    library.restore_spec(spec).map_err(|error| match error {
        RestoreError::Changed { name, .. } => Unrestored::Gone("effect", name),
        error => Unrestored::Damaged(error),
    })
}

/// Every effect that these carry.
pub(super) fn specs_mut<'a>(
    shots: &'a mut [SavedShot],
    blasts: &'a mut [SavedBlast],
) -> impl Iterator<Item = &'a mut SavedSpec<ActorId>> {
    let of_shots = shots.iter_mut().flat_map(|(projectile, effect)| {
        let burst = projectile.burst.as_mut().map(|charge| &mut charge.effect);
        effect.as_mut().into_iter().chain(burst)
    });
    of_shots.chain(blasts.iter_mut().map(|blast| &mut blast.charge.effect))
}

pub(super) fn save_shots(shots: &[Shot], library: &Library) -> Vec<SavedShot> {
    let save = |shot: &Shot| {
        let flying = shot.projectile;
        let projectile = SavedProjectile {
            number: flying.number,
            owner: flying.owner,
            position: flying.position,
            velocity: flying.velocity,
            radius: flying.radius,
            seconds_left: flying.seconds_left,
            team: flying.team,
            gravity: flying.gravity,
            blockable: flying.blockable,
            bystanders: shot.bystanders,
            burst: (shot.burst.as_ref()).map(|charge| SavedCharge::of(charge, library)),
            has_fuse: shot.has_fuse,
            impact_noise: shot.impact_noise.clone(),
            near_miss: shot.near_miss.as_ref().map(|near| SavedNearMiss {
                event: library.tag_name(near.event).to_owned(),
                radius: near.radius,
                muzzle: near.muzzle,
                told: near.told.clone(),
            }),
        };
        let effect = shot.effect.as_ref().map(|spec| library.save_spec(spec));
        (projectile, effect)
    };
    shots.iter().map(save).collect()
}

pub(super) fn restore_shot(
    (saved, effect): &SavedShot,
    library: &Library,
) -> Result<Shot, Unrestored> {
    let effect = effect.as_ref().map(|spec| restore_spec(spec, library));
    let burst = saved.burst.as_ref().map(|charge| charge.restore(library));
    let near_miss = saved.near_miss.as_ref().map(|near| {
        let gone = || Unrestored::Gone("tag", near.event.clone());
        Ok(NearMiss {
            event: library.tag(&near.event).ok_or_else(gone)?,
            radius: near.radius,
            muzzle: near.muzzle,
            told: near.told.clone(),
        })
    });
    Ok(Shot {
        projectile: Projectile {
            number: saved.number,
            owner: saved.owner,
            position: saved.position,
            velocity: saved.velocity,
            radius: saved.radius,
            seconds_left: saved.seconds_left,
            team: saved.team,
            gravity: saved.gravity,
            blockable: saved.blockable,
        },
        effect: effect.transpose()?,
        bystanders: saved.bystanders,
        burst: burst.transpose()?.map(Box::new),
        has_fuse: saved.has_fuse,
        impact_noise: saved.impact_noise.clone(),
        near_miss: near_miss.transpose()?,
    })
}

impl SavedCharge {
    fn of(charge: &Charge, library: &Library) -> Self {
        Self {
            owner: charge.owner,
            team: charge.team,
            effect: library.save_spec(&charge.effect),
            radius: charge.radius,
            knock_back: charge.knock_back,
            blockable: charge.blockable,
            bystanders: charge.bystanders,
            spares_owner: charge.spares_owner,
            delay: charge.delay,
            noise: charge.noise.clone(),
        }
    }

    fn restore(&self, library: &Library) -> Result<Charge, Unrestored> {
        Ok(Charge {
            owner: self.owner,
            team: self.team,
            effect: restore_spec(&self.effect, library)?,
            radius: self.radius,
            knock_back: self.knock_back,
            blockable: self.blockable,
            bystanders: self.bystanders,
            spares_owner: self.spares_owner,
            delay: self.delay,
            noise: self.noise.clone(),
        })
    }
}

pub(super) fn save_blasts(charges: &[PlacedCharge], library: &Library) -> Vec<SavedBlast> {
    let save = |placed: &PlacedCharge| SavedBlast {
        charge: SavedCharge::of(&placed.charge, library),
        position: placed.position,
        noticed_by: placed.noticed_by.clone(),
    };
    charges.iter().map(save).collect()
}

impl SavedBlast {
    pub(super) fn owner(&self) -> ActorId {
        self.charge.owner
    }

    pub(super) fn restore(&self, library: &Library) -> Result<PlacedCharge, Unrestored> {
        Ok(PlacedCharge {
            charge: self.charge.restore(library)?,
            position: self.position,
            noticed_by: self.noticed_by.clone(),
        })
    }
}
