//! Nodes that tell a tree what the actor suspects, and what it has found.

use glam::Vec3;

use super::patterns::{describe, optional_key};
use crate::blackboard::{Key, Object};
use crate::bt_core::Service;
use crate::nodes::{AnyService, Bind, Call, Mind, TreeBuilder};
use crate::perception::{self, Affiliation, Attitude, NoticeableId, Tag};
use crate::{ActorId, BODY_TAG, Fault, Game};

node! {
    /// A service that writes the actor's strongest suspicion: the highest awareness meter that is
    /// at or above `suspect_at`, for anyone but a friend. That of a target in sight is at 1.
    Suspicion {
        /// A Vector key for where the latest glimpse was. It is written only when that changes, so
        /// a tree may go and check, and then clear the key.
        into: Option<String>,
        /// An Object key for who it was. It is cleared when the meter falls.
        actor_into: Option<String>,
        /// A Float key for the meter, which is 0 while there is no suspicion.
        level_into: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Suspicion {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        if *self == Self::default() {
            let cause = "it needs a key to write: `into`, `actor_into` or `level_into`";
            return Err(Fault::new(cause));
        }
        let service = SuspicionService {
            description: describe("Suspicion", self),
            into: optional_key(tree, "into", &self.into)?,
            actor_into: optional_key(tree, "actor_into", &self.actor_into)?,
            level_into: optional_key(tree, "level_into", &self.level_into)?,
        };
        Ok(AnyService::new(service).interval(0.0))
    }
}

struct SuspicionService {
    description: String,
    into: Option<Key<Vec3>>,
    actor_into: Option<Key<Object>>,
    level_into: Option<Key<f32>>,
}

impl<G: Game> Service<Mind<G>> for SuspicionService {
    /// The glimpse that it wrote last, while the suspicion lasts.
    type Memory = Option<Vec3>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    // A service starts only once a task below it does, and every one of those may need the keys.
    fn search_start(&self, call: &mut Call<'_, '_, G>, written: &mut Self::Memory) {
        if !call.is_active() {
            self.tick(call, written, 0.0);
        }
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, written: &mut Self::Memory, _: f32) {
        let (perception, me) = (call.world.perception(), call.me.id());
        let strongest = (perception.suspicions(me))
            .filter(|it| perception.attitude(me, it.target) != Attitude::Friendly)
            .reduce(|best, next| if next.level > best.level { next } else { best });
        let glimpse = strongest.map(|it| it.location);
        if std::mem::replace(written, glimpse) != glimpse
            && let Some((key, location)) = self.into.zip(glimpse)
        {
            call.board.set(key, location);
        }
        if let Some(key) = self.actor_into {
            call.board.set_or_clear(key, strongest.map(|it| it.target));
        }
        if let Some(key) = self.level_into {
            call.board.set(key, strongest.map_or(0.0, |it| it.level));
        }
    }
}

node! {
    /// A service that writes where the actor has found a body or another noticeable thing, whose
    /// tag must be in the `notices` of its senses. It writes each find once, and only while `into`
    /// is unset, so a tree that clears the key when it has dealt with one gets the next.
    Discovery {
        /// The thing's tag. Default `Body`.
        tag: String = BODY_TAG,
        /// A Vector key.
        into: String,
        /// An Object key that takes whose body it is, or is cleared for a thing on nobody.
        actor_into: Option<String>,
        /// Whose bodies count. By default all but enemies', which the actor may have killed itself.
        detects: Affiliation = Affiliation { enemies: false, ..Affiliation::ALL },
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Discovery {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let service = DiscoveryService {
            description: describe("Discovery", self),
            tag: Tag::new(&self.tag),
            into: tree.key(&self.into).map_err(Fault::in_field("into"))?,
            actor_into: optional_key(tree, "actor_into", &self.actor_into)?,
            detects: self.detects,
        };
        Ok(AnyService::new(service).interval(0.0))
    }
}

struct DiscoveryService {
    description: String,
    tag: Tag,
    into: Key<Vec3>,
    actor_into: Option<Key<Object>>,
    detects: Affiliation,
}

impl<G: Game> Service<Mind<G>> for DiscoveryService {
    /// The things that it has written, of those that are still there.
    type Memory = Vec<NoticeableId>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn search_start(&self, call: &mut Call<'_, '_, G>, written: &mut Self::Memory) {
        if !call.is_active() {
            self.tick(call, written, 0.0);
        }
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, written: &mut Self::Memory, _: f32) {
        if call.board.get(self.into).is_some() {
            return;
        }
        let (perception, me) = (call.world.perception(), call.me.id());
        let counts = |owner| self.detects.accepts(perception.attitude(me, owner));
        let is_news = |found: &perception::Discovery<ActorId>| {
            found.tag == self.tag && !written.contains(&found.id) && found.actor.is_none_or(counts)
        };
        let Some(found) = perception.discoveries(me).find(is_news) else {
            return;
        };
        written.retain(|id| perception.discoveries(me).any(|found| found.id == *id));
        written.push(found.id);
        call.board.set(self.into, found.location);
        if let Some(key) = self.actor_into {
            call.board.set_or_clear(key, found.actor);
        }
    }
}
