//! Projectiles and blasts with their names resolved, and who makes them.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{BlastDef, CombatSystem, ProjectileDef, Spread};
use crate::base::{
    Abilities, Actor, ActorId, Fault, Place, find_attribute, find_tag, first_ability_fault,
    found_in,
};
use crate::gas_lite::{
    AbilityId, Anchor, Attribute, CurveId, Library, Magnitude, NameKind, Recipe, RecipeDef, Tag,
};

/// Who attacks, and with what.
#[derive(Clone, Copy)]
pub(crate) struct Attack {
    pub owner: ActorId,
    pub level: f32,
    pub ability: Option<AbilityId>,
    /// The `EventTarget` of the ability.
    pub target: Option<ActorId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Blast {
    pub def: BlastDef,
    pub effect: Recipe,
}

#[derive(Clone, Debug)]
pub(crate) struct Gun {
    pub def: ProjectileDef,
    pub effect: Option<Recipe>,
    pub burst: Option<Blast>,
    /// The event and the radius.
    pub near_miss: Option<(Tag, f32)>,
    spread: BoundSpread,
}

#[derive(Clone, Copy, Debug)]
enum BoundSpread {
    Value(f32),
    Curve(CurveId),
    Attribute(Attribute),
}

fn recipe(
    library: &Library<ActorId>,
    effect: &str,
    numbers: &BTreeMap<String, Magnitude>,
) -> Result<Recipe, Fault> {
    let def = RecipeDef::default()
        .effect(effect)
        .set_by_caller(numbers.clone());
    library.recipe(&def).map_err(first_ability_fault)
}

impl Blast {
    pub fn new(def: &BlastDef, library: &Library<ActorId>) -> Result<Self, Fault> {
        Ok(Self {
            effect: recipe(library, &def.effect, &def.set_by_caller)?,
            def: def.clone(),
        })
    }

    fn burst(def: &BlastDef, library: &Library<ActorId>) -> Result<Self, Fault> {
        if def.at != Anchor::Owner || def.center != BlastDef::default().center {
            let cause = "a `burst` is where its projectile lands, so it has no `at` or `center`";
            return Err(Fault::about("burst", cause));
        }
        Self::new(def, library)
    }
}

impl Gun {
    pub fn new(def: &ProjectileDef, library: &Library<ActorId>) -> Result<Self, Fault> {
        if def.fuse.is_some() && def.burst.is_none() {
            return Err(Fault::about("fuse", "a `fuse` needs a `burst` to set off"));
        }
        let does_more =
            def.burst.is_some() || def.impact_noise.is_some() || def.near_miss.is_some();
        let needs_effect = !(does_more && def.effect.is_empty() && def.set_by_caller.is_empty());
        let effect = needs_effect.then(|| recipe(library, &def.effect, &def.set_by_caller));
        let burst = def.burst.as_ref().map(|burst| Blast::burst(burst, library));
        let near_miss = (def.near_miss.as_ref())
            .map(|near| find_tag(library, &near.event).map(|tag| (tag, near.radius)));
        Ok(Self {
            effect: effect.transpose()?,
            burst: burst.transpose()?,
            near_miss: near_miss.transpose()?,
            spread: match &def.spread_degrees {
                Spread::Value(degrees) => BoundSpread::Value(*degrees),
                Spread::Curve(name) => {
                    let curve = library.curve(name);
                    BoundSpread::Curve(found_in(library, NameKind::Curve, name, curve)?)
                }
                Spread::Attribute(name) => BoundSpread::Attribute(find_attribute(library, name)?),
            },
            def: def.clone(),
        })
    }

    /// The cone's half angle in radians, at these speeds of the attacker and the target.
    pub fn spread(&self, abilities: &Abilities, attack: Attack, speeds: [f32; 2]) -> f32 {
        let at_rest = match self.spread {
            BoundSpread::Value(degrees) => Some(degrees),
            BoundSpread::Curve(curve) => abilities.library().curve_at(curve, attack.level),
            BoundSpread::Attribute(attribute) => abilities.value(attack.owner, attribute),
        };
        let degrees = at_rest.unwrap_or(0.0)
            + speeds[0] * self.def.spread_degrees_per_speed
            + speeds[1] * self.def.spread_degrees_per_target_speed;
        degrees.clamp(0.0, 180.0).to_radians()
    }
}

impl CombatSystem<'_> {
    /// What an attack is meant for: the attacker's focus, or else its ability's target, or else
    /// what it last took aim at.
    pub(super) fn target_of(&self, owner: ActorId, of_ability: Option<ActorId>) -> Option<Place> {
        let focus = self.movers.get(owner)?.focus().map(|focus| focus.place);
        // An event that starts an ability often has the owner as its target.
        let of_ability = of_ability.filter(|other| *other != owner).map(Place::Actor);
        let is_alive = |other| self.actors.get(other).is_some_and(Actor::is_alive);
        let aim = self.state.fighters.get(owner).and_then(|own| own.aim);
        (focus.or(of_ability)).or(aim.filter(|place| place.actor().is_none_or(is_alive)))
    }

    /// Where an anchor is, as far as the attacker knows. Warns if that is nowhere.
    pub(super) fn locate_anchor(
        &mut self,
        owner: ActorId,
        of_ability: Option<ActorId>,
        anchor: Anchor,
    ) -> Option<Vec3> {
        let place = match anchor {
            Anchor::Point(point) => return Some(point),
            Anchor::Target => self.target_of(owner, of_ability),
            _ => return self.actors.locate(owner.into()),
        };
        if place.is_none() {
            let cause = "nothing was put at `Target`, since it has no focus and its ability has no \
                         target; use `OrientToTarget`, or the `target` of `ActivateAbility`";
            self.events.warn(owner, cause);
        }
        self.aiming().knowledge(owner).locate(self.actors, place?)
    }
}
