//! Shots, blasts and summons, for reading.

use super::{ActorView, World};
use crate::animation::MontageHandle;
use crate::base::{Archetype, Place};
use crate::combat::{Aiming, LineOfFire, PendingBlast, Projectile, ProjectileDef};

impl<'a> World<'a> {
    /// The projectiles in flight, oldest first.
    pub fn projectiles(self) -> impl Iterator<Item = &'a Projectile> {
        (self.stores.combat.shots.iter()).map(|shot| &shot.projectile)
    }

    /// The areas that have yet to go off, oldest first.
    pub fn pending_blasts(self) -> impl Iterator<Item = PendingBlast> {
        (self.stores.combat.charges.iter()).map(|placed| placed.view())
    }
}

impl<'a> ActorView<'a> {
    /// Whether a shot would get to where it believes a place to be, once it faced that way. Those
    /// who are not hostile are in the way within `margin` metres of the shot.
    ///
    /// The shot is the first projectile of `montage`, or else a hitscan one from its chest. It is
    /// `None` for an actor that has been removed.
    pub fn line_of_fire(
        self,
        place: Place,
        montage: Option<MontageHandle>,
        margin: f32,
    ) -> Option<LineOfFire> {
        let World {
            catalog, stores, ..
        } = self.world;
        let aiming = Aiming {
            kinds: &catalog.kinds,
            geometry: self.world.geometry(),
            bodies: &stores.bodies,
            actors: &stores.actors,
            perception: self.world.perception(),
        };
        let mut usual = ProjectileDef::default();
        usual.from *= self.archetype().height / Archetype::default().height;
        usual.hitscan = true;
        let def = montage.and_then(|montage| catalog.projectile(montage));
        aiming.line_of_fire(self.id(), place, def.unwrap_or(&usual), margin)
    }

    /// The areas that would hurt it and that it knows of. It notices one within 3 m of its edge
    /// that it sees, hears or nearly stands on.
    pub fn noticed_blasts(self) -> impl Iterator<Item = PendingBlast> {
        let charges = self.world.stores.combat.charges.iter();
        let noticed = charges.filter(move |placed| placed.noticed_by.contains(&self.id()));
        noticed.map(|placed| placed.view())
    }

    /// Those whom it has summoned, and who have not died or been removed.
    pub fn summoned(self) -> impl Iterator<Item = ActorView<'a>> {
        let fighter = self.world.stores.combat.fighters.get(self.id());
        let ids = fighter.into_iter().flat_map(|own| &own.summoned);
        let actors = ids.filter_map(move |id| self.world.actor(*id));
        actors.filter(|actor| actor.is_alive() || !actor.is_enabled())
    }
}
