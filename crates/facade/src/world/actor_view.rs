//! One actor, for reading.

use glam::Vec3;

use super::World;
use crate::animation::{Animation, Animator};
use crate::base::{
    Actor, ActorId, Archetype, Arguments, ChangeCounts, ControllerId, Kind, Place, Ticket,
};
use crate::blackboard::ClassId;
use crate::crowd::{AgentView, Status};
use crate::declared::DeclaredCondition;
use crate::gas_lite::{self, Attribute, Tag};
use crate::motion_warp::{Pose, Target};
use crate::movement::{Move, Mover, Wanted};
use crate::navmesh::{Filter, NavMesh, Reach};
use crate::perception::Team;
use crate::queries::TargetRules;
use crate::senses::{Belief, Knowledge};
use crate::terrain::FilterId;
use crate::tokens::TokenPool;

/// One actor, as it is now.
#[derive(Clone, Copy)]
pub struct ActorView<'a> {
    pub(crate) world: World<'a>,
    id: ActorId,
    pub(crate) actor: &'a Actor,
}

impl<'a> ActorView<'a> {
    #[inline]
    pub(crate) fn new(world: World<'a>, id: ActorId, actor: &'a Actor) -> Self {
        Self { world, id, actor }
    }

    #[inline]
    pub(crate) fn kind(self) -> &'a Kind {
        &self.world.catalog.kinds[self.actor.kind]
    }

    fn mover(self) -> &'a Mover {
        &self.world.stores.movers[self.id]
    }

    fn animator(self) -> &'a Animator {
        &self.world.stores.animators[self.id]
    }

    /// Its id.
    #[inline]
    pub fn id(self) -> ActorId {
        self.id
    }

    /// Its archetype.
    #[inline]
    pub fn archetype(self) -> &'a Archetype {
        &self.kind().def
    }

    /// The name of its archetype.
    pub fn archetype_name(self) -> &'a str {
        self.world.catalog.kinds.name(self.actor.kind)
    }

    /// Its archetype, as a blackboard's `Class` key holds it.
    pub fn class(self) -> ClassId {
        ClassId(self.actor.kind)
    }

    /// Its team.
    pub fn team(self) -> Team {
        self.actor.team
    }

    /// Whether it is neither dead nor disabled.
    #[inline]
    pub fn is_alive(self) -> bool {
        self.actor.is_alive()
    }

    /// Whether it has not been [taken out of play](crate::Sim::set_enabled).
    #[inline]
    pub fn is_enabled(self) -> bool {
        // Only the dead and the disabled have no body.
        self.is_alive() || (self.world.catalog.combat.dead_tag).is_some_and(|tag| self.has_tag(tag))
    }

    /// Its feet and its yaw.
    #[inline]
    pub fn pose(self) -> Pose {
        self.actor.pose
    }

    /// Its feet.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.actor.pose.position
    }

    /// In metres a second.
    pub fn velocity(self) -> Vec3 {
        self.actor.velocity
    }

    /// The radius of its capsule.
    #[inline]
    pub fn radius(self) -> f32 {
        self.archetype().radius
    }

    /// The height of its capsule, which is lower while it crouches.
    pub fn height(self) -> f32 {
        self.actor.height
    }

    /// Whether it crouches, at its brain's wish or the game's.
    pub fn is_crouched(self) -> bool {
        self.actor.is_crouched
    }

    #[inline]
    pub(crate) fn knowledge(self) -> Knowledge<'a> {
        Knowledge::new(self.id, self.world.perception(), self.actor)
    }

    /// What it believes of another actor, unless that has been removed. A node that goes by this,
    /// and not by the other's own [position](Self::position), cannot see through walls.
    pub fn belief(self, other: ActorId) -> Option<Belief> {
        self.knowledge().belief(&self.world.stores.actors, other)
    }

    /// Where it [believes](Self::belief) a place to be, unless that is an actor that has been
    /// removed.
    #[inline(always)]
    pub fn locate(self, place: Place) -> Option<Vec3> {
        self.knowledge().locate(&self.world.stores.actors, place)
    }

    /// How Skirmish would move it in the latest step, for a game that moves the body itself.
    pub fn wanted(self) -> Wanted {
        self.mover().wanted
    }

    /// The controller that possesses it.
    pub fn controller(self) -> Option<ControllerId> {
        self.actor.controller
    }

    /// Its body in the crowd, with its route, while it lives.
    pub fn agent(self) -> Option<AgentView<'a>> {
        self.world.crowd().agent(self.actor.agent?)
    }

    /// What its navigation is doing, or why it does not move. The dead have none.
    pub fn status(self) -> Option<Status> {
        self.agent().map(AgentView::status)
    }

    /// The move that it is making.
    pub fn current_move(self) -> Option<&'a Move> {
        self.mover().walk.as_ref().map(|(_, walk)| walk)
    }

    /// The move of this ticket, while it is under way.
    pub fn move_of(self, ticket: Ticket) -> Option<&'a Move> {
        let (held, walk) = self.mover().walk.as_ref()?;
        (*held == ticket).then_some(walk)
    }

    /// The place of this ticket's focus, even while a later one wins.
    pub fn focus_of(self, ticket: Ticket) -> Option<Place> {
        let mut focuses = self.mover().focuses.iter();
        focuses.find_map(|(held, focus)| (*held == ticket).then_some(focus.place))
    }

    /// What it turns towards.
    pub fn focus(self) -> Option<Place> {
        self.mover().focus().map(|focus| focus.place)
    }

    /// The navmesh that it walks on.
    pub fn mesh(self) -> &'a NavMesh {
        &self.world.meshes()[usize::from(self.kind().agent.layer.mesh)]
    }

    /// One of the navigation filters, or by default its archetype's.
    pub fn filter(self, filter: Option<FilterId>) -> &'a Filter {
        self.world.catalog.terrain.filter(filter, self.kind())
    }

    /// How far from its navmesh the end of a path may be: a slim target can stand nearer a wall
    /// than the mesh comes.
    pub fn reach(self) -> Reach {
        let usual = Reach::default();
        Reach::new(usual.horizontal + self.radius(), usual.vertical)
    }

    /// Whether it already stands at the goal of `walk`. Standing where it last sensed an actor
    /// that has left does not count, nor does standing on the other side of a shut door.
    pub fn has_reached(self, walk: &Move) -> bool {
        let (actors, kinds) = (&self.world.stores.actors, &self.world.catalog.kinds);
        let is_behind_door = || {
            self.world.stores.terrain.doors().next()?;
            let (mesh, filter) = (self.mesh(), self.filter(walk.filter));
            let here = mesh.nearest(self.position(), self.reach(), filter)?;
            Some(mesh.is_door_between(here, actors.locate(walk.goal)?))
        };
        walk.is_reached(self.id, self.knowledge(), actors, kinds) && is_behind_door() != Some(true)
    }

    /// Its tags, attributes, effects and abilities, and why an ability cannot start.
    pub fn abilities(self) -> Option<gas_lite::ActorView<'a, ActorId>> {
        self.world.abilities().actor(self.id)
    }

    /// Whether it has a tag, or one of the tag's descendants.
    pub fn has_tag(self, tag: Tag) -> bool {
        self.world.abilities().has_tag(self.id, tag)
    }

    /// The names of its tags.
    pub fn tags(self) -> impl Iterator<Item = &'a str> {
        let tags = self
            .abilities()
            .into_iter()
            .flat_map(|owner| owner.tags().iter());
        tags.map(move |(tag, _)| self.world.catalog.library.tag_name(tag))
    }

    /// The current value of an attribute.
    pub fn attribute(self, attribute: Attribute) -> Option<f32> {
        self.world.abilities().value(self.id, attribute)
    }

    /// Its health, if the definitions have such an attribute.
    pub fn health(self) -> Option<f32> {
        self.attribute(self.world.catalog.health()?)
    }

    /// The health that `attacker` has taken from it so far.
    pub fn damage_from(self, attacker: ActorId) -> f32 {
        let fighter = self.world.stores.combat.fighters.get(self.id);
        let found = fighter.and_then(|own| own.damage_taken.iter().find(|(id, _)| *id == attacker));
        found.map_or(0.0, |(_, damage)| *damage)
    }

    /// The points of its patrol route.
    pub fn patrol(self) -> &'a [Vec3] {
        self.actor.patrol.as_deref().unwrap_or_default()
    }

    /// Every how many steps it senses and thinks, by its level of detail.
    #[inline]
    pub fn think_interval(self) -> u32 {
        self.actor.interval
    }

    /// Counts that stay the same until its tags, its attributes or what it knows change.
    #[inline]
    pub fn changes(self) -> ChangeCounts {
        self.actor.changes
    }

    /// Whether `other` is a living hostile that it knows of, by these rules.
    pub fn can_target(self, other: ActorId, rules: &TargetRules) -> bool {
        rules.admits(
            &self.world.stores.actors,
            self.world.perception(),
            self.id,
            other,
        )
    }

    /// The value that the game has [set](crate::Sim::set_condition) for a declared condition with
    /// these arguments, or else the declared default.
    pub fn condition(self, condition: &DeclaredCondition, arguments: &Arguments) -> bool {
        self.world
            .stores
            .declared
            .condition(self.id, condition, arguments)
    }

    /// Whether it holds one of a target's tokens, or has been granted one to take.
    pub fn has_token(self, pool: &TokenPool, target: ActorId) -> bool {
        self.world
            .stores
            .tokens
            .is_granted(self.id, pool.of(target))
    }

    /// The pool and the target of each token that it holds.
    pub fn tokens(self) -> impl Iterator<Item = (&'a str, ActorId)> {
        self.world.stores.tokens.held_by(self.id)
    }

    /// Where each warp target that it has been given is.
    pub fn warp_targets(self) -> impl Iterator<Item = Vec3> {
        let Animator {
            player,
            warp_targets,
            ..
        } = self.animator();
        (warp_targets.iter()).filter_map(move |(_, name, _)| match player.target(*name)? {
            Target::Location(point) => Some(point),
            Target::Follow { object, .. } => self.locate(object.into()),
            _ => None,
        })
    }

    /// The hilt, the tip and the radius of each live weapon, as last swept.
    pub fn live_weapons(self) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        self.animator().playback.iter().flat_map(move |playback| {
            let montage = &self.world.catalog.animation.montages[playback.request.montage];
            (playback.open.iter())
                .filter_map(|(at, swing)| Some((swing.ends?, montage.weapon(*at)?.radius)))
        })
    }

    /// How far its montage is, from 0 to 1, through the wind-up of a weapon, a projectile or a
    /// blast that is yet to come.
    pub fn wind_up(self) -> Option<f32> {
        let (animator, montages) = (self.animator(), &self.world.catalog.animation.montages);
        let montage = &montages[animator.playback.as_ref()?.request.montage];
        montage.wind_up(animator.player.playing()?.time)
    }

    /// Whether it has the [blocking tag](crate::CombatDef::blocking_tag).
    pub fn is_blocking(self) -> bool {
        let tag = self.world.catalog.combat.blocking_tag;
        tag.is_some_and(|tag| self.has_tag(tag))
    }

    /// What an animation system needs.
    pub fn animation(self) -> Animation<'a> {
        let (defs, is_strafing) = (&self.world.catalog.animation, self.mover().is_strafing());
        Animation::new(self.actor, self.kind(), is_strafing, self.animator(), defs)
    }
}
