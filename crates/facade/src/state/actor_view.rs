//! One actor, for reading.

use glam::{Vec3, Vec3Swizzles};

use super::{Actor, ControllerId, Hold, Move, Place, Wanted, World};
use crate::blackboard::ClassId;
use crate::crowd::{AgentView, Status};
use crate::defs::{Archetype, FilterId, Kind, Stretch};
use crate::gas_lite::{self, Attribute, Tag};
use crate::geometry::ActorId;
use crate::motion_warp::{self, Locomotion, Pose, Target};
use crate::navmesh::{Filter, NavMesh, Reach};
use crate::perception::Team;

/// One actor, as it is now.
#[derive(Clone, Copy)]
pub struct ActorView<'a> {
    pub(crate) world: World<'a>,
    id: ActorId,
    pub(crate) actor: &'a Actor,
}

/// What an animation system needs to pose an actor, besides its [tags](ActorView::tags).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation<'a> {
    /// Its ground speed, whether it accelerates, and its direction of travel.
    pub locomotion: Locomotion,
    /// Whether it strafes.
    pub is_strafing: bool,
    /// The clips of its archetype's blend space, with weights that sum to 1.
    pub clips: Vec<(&'a str, f32)>,
    /// The montage that is playing.
    pub montage: Option<MontageLayer<'a>>,
    /// Interrupted montages that still have weight, oldest first.
    pub fading: Vec<MontageLayer<'a>>,
}

/// A montage as it should be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MontageLayer<'a> {
    /// Its name.
    pub name: &'a str,
    /// Clip seconds.
    pub time: f32,
    /// From 0 to 1.
    pub weight: f32,
}

impl<'a> ActorView<'a> {
    pub(crate) fn new(world: World<'a>, id: ActorId, actor: &'a Actor) -> Self {
        Self { world, id, actor }
    }

    pub(crate) fn kind(self) -> &'a Kind {
        &self.world.catalog.kinds[self.actor.kind]
    }

    /// Its id.
    pub fn id(self) -> ActorId {
        self.id
    }

    /// Its archetype.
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
    pub fn is_alive(self) -> bool {
        self.actor.is_alive()
    }

    /// Whether it has not been [taken out of play](crate::Sim::set_enabled).
    pub fn is_enabled(self) -> bool {
        // Only the dead and the disabled have no body.
        let dead_tag = self.world.catalog.combat.dead_tag;
        self.is_alive() || dead_tag.is_some_and(|tag| self.has_tag(tag))
    }

    /// Its feet and its yaw.
    pub fn pose(self) -> Pose {
        self.actor.pose
    }

    /// Its feet.
    pub fn position(self) -> Vec3 {
        self.actor.pose.position
    }

    /// In metres a second.
    pub fn velocity(self) -> Vec3 {
        self.actor.velocity
    }

    /// The radius of its capsule.
    pub fn radius(self) -> f32 {
        self.archetype().radius
    }

    /// How Skirmish would move it in the latest step, for a game that moves the body itself.
    pub fn wanted(self) -> Wanted {
        self.actor.wanted
    }

    /// The controller that possesses it.
    pub fn controller(self) -> Option<ControllerId> {
        self.actor.controller
    }

    /// Its body in the crowd, with its route, while it lives.
    pub fn agent(self) -> Option<AgentView<'a>> {
        self.world.crowd().agent(self.actor.agent?)
    }

    /// What its legs are doing, or why it does not move. The dead have none.
    pub fn status(self) -> Option<Status> {
        self.agent().map(AgentView::status)
    }

    /// The move that it is making.
    pub fn current_move(self) -> Option<&'a Move> {
        self.actor.holds.walk().map(|(_, walk)| walk)
    }

    /// What it turns towards.
    pub fn focus(self) -> Option<Place> {
        self.actor.holds.gist().focus.map(|focus| focus.place)
    }

    /// The navmesh that it walks on.
    pub fn mesh(self) -> &'a NavMesh {
        &self.world.meshes()[usize::from(self.kind().agent.layer.mesh)]
    }

    /// One of the navigation filters, or by default its archetype's.
    pub fn filter(self, filter: Option<FilterId>) -> &'a Filter {
        let filters = &self.world.catalog.filters;
        let named = filter.and_then(|filter| filters.get(usize::from(filter.0)));
        named.unwrap_or(&filters[usize::from(self.kind().agent.layer.filter)])
    }

    /// How far from its navmesh the end of a path may be: a slim target can stand nearer a wall
    /// than the mesh comes.
    pub(crate) fn reach(self) -> Reach {
        let usual = Reach::default();
        Reach::new(usual.horizontal + self.radius(), usual.vertical)
    }

    /// How near its centre must come to the goal of `walk`, seen from above.
    pub(crate) fn acceptance(self, walk: &Move) -> f32 {
        let goal = walk.goal.actor().filter(|_| walk.goal_radius);
        let goal = goal.and_then(|goal| self.world.actor(goal));
        let own = if walk.agent_radius {
            self.radius()
        } else {
            0.0
        };
        walk.radius + own + goal.map_or(0.0, ActorView::radius)
    }

    /// Whether it already stands where `walk` would end.
    pub fn has_reached(self, walk: &Move) -> bool {
        self.world.locate(walk.goal).is_some_and(|goal| {
            let way = goal - self.position();
            way.xz().length() <= self.acceptance(walk) && way.y.abs() <= self.actor.height
        })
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
        let found = self
            .actor
            .damage_taken
            .iter()
            .find(|(id, _)| *id == attacker);
        found.map_or(0.0, |(_, damage)| *damage)
    }

    /// The points of its patrol route.
    pub fn patrol(self) -> &'a [Vec3] {
        self.actor.patrol.as_deref().unwrap_or_default()
    }

    /// Every how many steps it senses and thinks, by its level of detail.
    pub fn think_interval(self) -> u32 {
        self.actor.interval
    }

    /// The pool and the target of each token that it holds.
    pub fn tokens(self) -> impl Iterator<Item = (&'a str, ActorId)> {
        self.actor.holds.iter().filter_map(|(_, hold)| match hold {
            Hold::Token(pool, name) => Some((&**name, pool.target)),
            _ => None,
        })
    }

    /// Where each warp target that it has been given is.
    pub fn warp_targets(self) -> impl Iterator<Item = Vec3> {
        self.actor.holds.iter().filter_map(move |(_, hold)| {
            let Hold::WarpTarget(name) = hold else {
                return None;
            };
            match self.actor.player.target(*name)? {
                Target::Location(point) => Some(point),
                Target::Follow { object, .. } => self.world.locate(object.into()),
                _ => None,
            }
        })
    }

    /// The hilt, the tip and the radius of each live weapon, as last swept.
    pub fn live_weapons(self) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        self.actor.performance.iter().flat_map(move |performance| {
            let stretches = &self.world.catalog.montages[performance.montage].stretches;
            performance
                .open
                .iter()
                .filter_map(|window| match &stretches[window.index as usize] {
                    Stretch::Weapon(weapon) => Some((window.ends?, weapon.radius)),
                    Stretch::Named(_) => None,
                })
        })
    }

    /// What an animation system needs.
    pub fn animation(self) -> Animation<'a> {
        let (actor, is_strafing) = (self.actor, self.actor.holds.gist().is_strafing);
        let locomotion = Locomotion::new(actor.velocity, actor.acceleration, actor.pose.yaw);
        let [usual, strafing] = &self.kind().blend_spaces;
        let space = strafing.as_ref().filter(|_| is_strafing).or(usual.as_ref());
        let clips = space.map(|space| {
            let weights = space.weights(locomotion.direction.to_degrees(), locomotion.ground_speed);
            let named = |&(clip, weight): &(usize, f32)| (space.clips()[clip].as_str(), weight);
            weights.as_slice().iter().map(named).collect()
        });
        let layer = |layer: motion_warp::Layer| {
            let mut montages = self.world.catalog.montages.iter();
            let (name, _) = montages.find(|(_, montage)| montage.key == layer.key)?;
            Some(MontageLayer {
                name,
                time: layer.time,
                weight: layer.weight,
            })
        };
        Animation {
            locomotion,
            is_strafing,
            clips: clips.unwrap_or_default(),
            montage: actor.player.playing().and_then(layer),
            fading: actor.player.fading().filter_map(layer).collect(),
        }
    }
}
