//! Who there is, and where.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{FreeIds, Target};
use crate::defs::Catalog;
use crate::geometry::ActorId;
use crate::motion_warp::Pose;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{self, News, Stores, World};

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

/// How often an actor's tags, its attributes and anything else of it have changed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ChangeCounts {
    tags: u32,
    attributes: u32,
    other: u32,
}

impl ChangeCounts {
    pub(super) fn of(news: News) -> Self {
        Self {
            tags: news.tags.0,
            attributes: news.attributes.0,
            other: news.other.0,
        }
    }

    pub(super) fn restore(self) -> News {
        let mut news = News::default();
        (news.tags.0, news.attributes.0, news.other.0) = (self.tags, self.attributes, self.other);
        news
    }
}

impl Section {
    pub(super) fn of(catalog: &Catalog, stores: &Stores) -> Self {
        let world = World {
            catalog,
            stores,
            lent: None,
        };
        let actors = stores.actors.iter().map(|(id, actor)| Actor {
            id,
            archetype: catalog.kinds.name(actor.kind).to_string(),
            team: actor.team,
            alive: actor.is_alive(),
            disabled: world.actor(id).is_some_and(|actor| !actor.is_enabled()),
            pose: actor.pose,
            velocity: actor.velocity,
            acceleration: actor.acceleration,
            changes: ChangeCounts::of(actor.news),
            think_interval: actor.interval,
            viewer_distance: actor.viewer_distance,
            patrol: actor.patrol.as_deref().map(Vec::from),
        });
        Self {
            actors: actors.collect(),
            free_ids: FreeIds::of(&stores.actors),
        }
    }

    /// Returns those whose archetypes are gone. They borrow the first until they are removed, which
    /// must wait for the other sections so that it undoes all that they hold.
    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<Vec<ActorId>, SnapshotError> {
        let (mut actors, mut removed) = (Vec::new(), Vec::new());
        for saved in self.actors {
            let (id, name) = (saved.id, &saved.archetype);
            let index = target.catalog.kinds.index(name).unwrap_or_else(|| {
                let what = format!("it was removed, since the archetype `{name}` is gone");
                target.losses.add(Some(id), ("archetype", name), what);
                removed.push(id);
                0
            });
            let Some(kind) = target.catalog.kinds.get(index) else {
                return Err(SnapshotError::Changed {
                    kind: "archetype".into(),
                    name: saved.archetype,
                });
            };
            let mut actor = state::Actor {
                team: saved.team,
                velocity: saved.velocity,
                acceleration: saved.acceleration,
                news: saved.changes.restore(),
                interval: saved.think_interval,
                viewer_distance: saved.viewer_distance,
                patrol: saved.patrol.map(Into::into),
                ..state::Actor::new(index, kind, saved.pose)
            };
            if saved.disabled {
                target.disabled.insert(id);
            }
            let bodies = &mut target.stores.bodies;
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
        target.stores.actors = self.free_ids.with(actors)?;
        Ok(removed)
    }
}
