//! Who there is, and where.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base;
use crate::base::{
    ActorId, Actors, AutoPossess, Bodies, ChangeCounts, FreeIds, Kind, Losses, SnapshotError,
    Table, damaged,
};
use crate::motion_warp::Pose;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub actors: Vec<Actor>,
    pub free_ids: FreeIds,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Actor {
    pub id: ActorId,
    pub archetype: String,
    pub team: u8,
    /// Its team was its archetype's, and so changes with that.
    #[serde(default)]
    pub has_default_team: bool,
    /// It had no controller, and its archetype had no use for one.
    #[serde(default)]
    pub needed_no_controller: bool,
    pub alive: bool,
    /// It has no body because the game took it out of play, and not because it died.
    #[serde(default)]
    pub disabled: bool,
    pub pose: Pose,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    pub changes: ChangeCounts,
    pub think_interval: u32,
    pub viewer_distance: f32,
    pub patrol: Option<Vec<Vec3>>,
}

impl Section {
    pub fn of(kinds: &Table<Kind>, store: &Actors, is_enabled: impl Fn(ActorId) -> bool) -> Self {
        let actors = store.iter().map(|(id, actor)| Actor {
            id,
            archetype: kinds.name(actor.kind).to_string(),
            team: actor.team,
            has_default_team: actor.team == kinds[actor.kind].def.team,
            needed_no_controller: actor.controller.is_none()
                && !kinds[actor.kind].def.needs_controller(),
            alive: actor.is_alive(),
            disabled: !is_enabled(id),
            pose: actor.pose,
            velocity: actor.velocity,
            acceleration: actor.acceleration,
            changes: actor.changes,
            think_interval: actor.interval,
            viewer_distance: actor.viewer_distance,
            patrol: actor.patrol.as_deref().map(Vec::from),
        });
        Self {
            actors: actors.collect(),
            free_ids: FreeIds::of(store),
        }
    }

    /// Those whose archetypes have gained a tree, senses or a schema, and so need a controller.
    pub fn to_possess(&self, kinds: &Table<Kind>) -> Vec<ActorId> {
        let gains_one = |actor: &&Actor| {
            let def = kinds.index(&actor.archetype).map(|index| &kinds[index].def);
            actor.needed_no_controller
                && def.is_some_and(|def| {
                    def.needs_controller() && def.auto_possess != AutoPossess::Disabled
                })
        };
        let actors = self.actors.iter().filter(gains_one);
        actors.map(|actor| actor.id).collect()
    }

    /// Returns those whose archetypes are gone. They borrow the first until they are removed, which
    /// must wait for the other sections so that it undoes all that they hold.
    pub fn restore(
        self,
        kinds: &Table<Kind>,
        store: &mut Actors,
        bodies: &mut Bodies,
        losses: &mut Losses,
    ) -> Result<Vec<ActorId>, SnapshotError> {
        let (mut actors, mut removed) = (Vec::new(), Vec::new());
        for saved in self.actors {
            let (id, name) = (saved.id, &saved.archetype);
            let index = kinds.index(name).unwrap_or_else(|| {
                let what = format!("it was removed, since the archetype `{name}` is gone");
                losses.add(Some(id), ("archetype", name), what);
                removed.push(id);
                0
            });
            let Some(kind) = kinds.get(index) else {
                return Err(SnapshotError::Changed {
                    kind: "archetype".into(),
                    name: saved.archetype,
                });
            };
            let mut actor = base::Actor {
                team: if saved.has_default_team {
                    kind.def.team
                } else {
                    saved.team
                },
                velocity: saved.velocity,
                acceleration: saved.acceleration,
                changes: saved.changes,
                interval: saved.think_interval,
                viewer_distance: saved.viewer_distance,
                patrol: saved.patrol.map(Into::into),
                ..base::Actor::new(index, kind, saved.pose)
            };
            if saved.alive {
                bodies.add(id, &mut actor, kind).map_err(damaged)?;
            }
            if let Some(agent) = actor.agent {
                bodies
                    .crowd
                    .set_pose(agent, saved.pose.position, saved.velocity)
                    .map_err(damaged)?;
            }
            actors.push((id, actor));
        }
        *store = self.free_ids.with(actors)?;
        Ok(removed)
    }
}
