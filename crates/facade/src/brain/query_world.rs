//! The simulation as environment queries see it.

use std::marker::PhantomData;

use glam::Vec3;
use parry3d::math::Pose;

use super::Game;
use super::deck_navigation::DeckNavigation;
use crate::adapters::eqs_navmesh::{MeshNavigation, Meshes};
use crate::adapters::eqs_perception::{Perceived, sense_key, sense_names};
use crate::base::{ActorId, Fault};
use crate::blackboard::{ClassId, TagId};
use crate::catalog::Catalog;
use crate::eqs::{self, Category, Item, Precision, Symbol, VolumeSet, Walker};
use crate::motion_warp::forward;
use crate::navmesh::{Filter, NavMesh, Reach, Shape};
use crate::perception::Attitude;
use crate::terrain::{Channels, FilterId, Prism, Probe, Solid};
use crate::world::{ActorView, World};

/// The host of a game's environment queries.
pub struct Queries<G = ()>(PhantomData<fn() -> G>);

impl<G: Game> eqs::Host for Queries<G> {
    type Id = ActorId;
    type World<'w> = QueryWorld<'w, G>;
}

/// What a game's own generators and tests reach through [`eqs::Scope::world`].
pub struct QueryWorld<'w, G: Game = ()> {
    /// The simulation.
    pub world: World<'w>,
    /// The game's data.
    pub game: &'w G::View<'w>,
    services: DeckNavigation<'w, MeshNavigation<Services<'w>>>,
    perceived: Perceived<'w, ActorId>,
}

impl<'w, G: Game> QueryWorld<'w, G> {
    pub(crate) fn new(world: World<'w>, game: &'w G::View<'w>) -> Self {
        Self {
            world,
            game,
            services: DeckNavigation {
                world,
                fixed: MeshNavigation(Services(world)),
            },
            perceived: Perceived(world.perception()),
        }
    }
}

impl<G: Game> eqs::World<ActorId> for QueryWorld<'_, G> {
    fn navigation(&self) -> Option<&dyn eqs::Navigation<ActorId>> {
        match self.world.platforms().next() {
            Some(_) => Some(&self.services),
            None => Some(&self.services.fixed),
        }
    }

    fn geometry(&self) -> Option<&dyn eqs::Geometry<ActorId>> {
        Some(&self.services.fixed.0)
    }

    fn actors(&self) -> Option<&dyn eqs::Actors<ActorId>> {
        Some(&self.services.fixed.0)
    }

    fn perception(&self) -> Option<&dyn eqs::Perception<ActorId>> {
        Some(&self.perceived)
    }

    fn volumes(&self) -> Option<&dyn eqs::Volumes<ActorId>> {
        Some(&self.services.fixed.0)
    }
}

pub(crate) fn item_of(actor: ActorView<'_>) -> Item<ActorId> {
    Item::actor(actor.id(), actor.position()).facing(forward(actor.pose().yaw))
}

/// An actor as `querier` believes it to be.
pub(crate) fn item_known_to(querier: ActorView<'_>, other: ActorId) -> Option<Item<ActorId>> {
    let belief = querier.belief(other)?;
    Some(Item::actor(other, belief.position).facing(forward(belief.yaw)))
}

/// The kinds of actor that depend on who asks. Archetypes are kinds too.
const ATTITUDES: [(&str, Attitude); 3] = [
    ("Hostile", Attitude::Hostile),
    ("Friendly", Attitude::Friendly),
    ("Neutral", Attitude::Neutral),
];

/// Marks the key of an attitude among archetypes, and of a tag query among tags.
const OTHER: u64 = 1 << 32;

/// The key by which the services know a name in a query.
pub(super) fn resolve(catalog: &Catalog, category: Category, name: &str) -> Result<u64, Fault> {
    let attitudes = || ATTITUDES.iter().map(|(name, _)| *name);
    match category {
        Category::ActorKind => (catalog.classes.index(name).map(u64::from))
            .or_else(|| Some(OTHER + attitudes().position(|known| known == name)? as u64))
            .ok_or_else(|| {
                Fault::unknown(
                    "kind of actor",
                    name,
                    catalog.classes.names().chain(attitudes()),
                )
            }),
        Category::TagQuery => match catalog.tag_queries.index(name) {
            Some(query) => Ok(OTHER + u64::from(query)),
            None => Ok(catalog.tag(name)?.index() as u64),
        },
        Category::NavigationFilter => Ok(catalog.filter(name)?.0.into()),
        Category::Channel => Ok(catalog.channel(name)?.bits().into()),
        Category::VolumeKind => Ok(catalog.area(name)?.0.into()),
        _ => sense_key(name).ok_or_else(|| Fault::unknown("sense", name, sense_names())),
    }
}

struct Services<'w>(World<'w>);

impl Meshes<ActorId> for Services<'_> {
    fn mesh_and_filter(&self, walker: &Walker<'_, ActorId>) -> Option<(&NavMesh, &Filter)> {
        let filter = walker
            .filter
            .as_ref()
            .map(|filter| FilterId(filter.key as u16));
        let Some(querier) = walker.querier else {
            let filter = self
                .0
                .catalog
                .terrain
                .filters
                .get(usize::from(filter.unwrap_or_default().0));
            return self.0.meshes().first().zip(filter);
        };
        let querier = self.0.actor(querier)?;
        Some((querier.mesh(), querier.filter(filter)))
    }

    fn reach(&self, walker: &Walker<'_, ActorId>) -> Reach {
        let querier = walker.querier.and_then(|querier| self.0.actor(querier));
        querier.map(ActorView::reach).unwrap_or_default()
    }
}

impl Services<'_> {
    /// Whether a probe can meet an actor's body. That of one whom the querier has lost would give
    /// away where it went.
    fn meets(&self, probe: &eqs::Probe<'_, ActorId>, actor: ActorId) -> bool {
        let querier = probe.querier.and_then(|querier| self.0.actor(querier));
        !probe.ignore.contains(&actor)
            && querier.is_none_or(|querier| querier.knowledge().memory_of(actor).is_none())
    }

    fn translate<'a>(&self, probe: &eqs::Probe<'a, ActorId>) -> (Option<Solid>, Probe<'a>, bool) {
        let channels = probe
            .channel
            .as_ref()
            .map(|channel| Channels::from_bits_retain(channel.key as u32));
        let channels = channels.unwrap_or(Channels::SIGHT);
        let solid = match probe.solid {
            eqs::Solid::Point => None,
            eqs::Solid::Box { half_extents } => Some(Solid::Box { half_extents }),
            eqs::Solid::Sphere { radius } => Some(Solid::Sphere { radius }),
            eqs::Solid::Capsule {
                radius,
                half_height,
            } => Some(Solid::Capsule {
                radius,
                half_height,
            }),
        };
        (
            solid,
            Probe::new(channels, probe.ignore),
            channels.contains(Channels::BODY),
        )
    }
}

const POINT: Solid = Solid::Sphere { radius: 0.0 };

impl eqs::Geometry<ActorId> for Services<'_> {
    fn cast(&self, probe: &eqs::Probe<'_, ActorId>, from: Vec3, to: Vec3) -> Option<f32> {
        let meets = |actor| self.meets(probe, actor);
        let (solid, probe, counts_bodies) = self.translate(probe);
        let wall = match solid {
            Some(solid) => self.0.geometry().sweep(solid, from, to, probe),
            None => self.0.geometry().ray(from, to, probe),
        };
        if !counts_bodies {
            return wall;
        }
        let body = solid.unwrap_or(POINT).with_shape(|shape| {
            self.0.stores.bodies.first_met(
                |crowd, hits| crowd.sweep(&Pose::from_translation(from), shape, to - from, hits),
                meets,
            )
        });
        wall.into_iter()
            .chain(body.map(|(_, fraction)| fraction))
            .reduce(f32::min)
    }

    fn overlaps(&self, probe: &eqs::Probe<'_, ActorId>, center: Vec3) -> bool {
        let meets = |actor| self.meets(probe, actor);
        let (solid, probe, counts_bodies) = self.translate(probe);
        let (solid, mut bodies) = (solid.unwrap_or(POINT), Vec::new());
        if counts_bodies {
            self.0.stores.bodies.find(&mut bodies, |crowd, found| {
                solid.with_shape(|shape| {
                    crowd.overlap(&Pose::from_translation(center), shape, found)
                });
            });
        }
        bodies.into_iter().any(meets) || self.0.geometry().overlaps(solid, center, probe)
    }
}

impl eqs::Actors<ActorId> for Services<'_> {
    fn exists(&self, actor: ActorId) -> bool {
        self.0.actor(actor).is_some()
    }

    fn near(
        &self,
        querier: Option<ActorId>,
        center: Vec3,
        radius: f32,
        found: &mut dyn FnMut(Item<ActorId>),
    ) {
        let mut near = match radius.is_finite() {
            true => self.0.actors_near(center, radius),
            false => self.0.actors().map(ActorView::id).collect(),
        };
        let querier = querier.and_then(|querier| self.0.actor(querier));
        if let Some(querier) = querier {
            // One that has left the radius unseen is still believed to be within it.
            near.extend(self.0.perception().ever_sensed(querier.id()));
            near.sort_unstable();
            near.dedup();
        }
        let living = near.into_iter().filter_map(|id| self.0.actor(id));
        living
            .filter(|actor| actor.is_alive())
            .filter_map(|actor| item_known_to(querier.unwrap_or(actor), actor.id()))
            .for_each(found);
    }

    fn is_kind(&self, querier: Option<ActorId>, actor: ActorId, kind: Symbol<'_>) -> bool {
        if let Some(index) = kind.key.checked_sub(OTHER) {
            let attitude = |querier| self.0.perception().attitude(querier, actor);
            return querier != Some(actor)
                && querier.map(attitude) == Some(ATTITUDES[index as usize].1);
        }
        let is_of_class = |actor: ActorView<'_>| {
            self.0
                .catalog
                .is_subclass(actor.class(), ClassId(kind.key as u32))
        };
        self.0.actor(actor).is_some_and(is_of_class)
    }

    fn matches_tags(&self, _: Option<ActorId>, actor: ActorId, query: Symbol<'_>) -> Option<bool> {
        let (catalog, actor) = (self.0.catalog, self.0.actor(actor)?);
        Some(match query.key.checked_sub(OTHER) {
            Some(index) => catalog.tag_queries[index as u32].matches(actor.abilities()?.tags()),
            None => actor.has_tag(catalog.tag_of(TagId(query.key as u32))?),
        })
    }
}

/// The volumes of a kind are those of an area type, and an actor's is its body.
impl eqs::Volumes<ActorId> for Services<'_> {
    fn contains(
        &self,
        querier: Option<ActorId>,
        set: VolumeSet<'_, ActorId>,
        point: Vec3,
        precision: Precision,
    ) -> Option<bool> {
        let holds = |shape: &Shape| match precision {
            Precision::Exact => Prism::of(shape).contains(point),
            _ => Prism::of(shape).bounds_contain(point),
        };
        match set {
            VolumeSet::Actor(id) => {
                let actor = self.0.actor(id)?;
                let querier = querier.and_then(|querier| self.0.actor(querier));
                let belief = querier.unwrap_or(actor).belief(id)?;
                let body = Shape::cylinder(belief.position, actor.radius(), belief.height);
                Some(holds(&body))
            }
            VolumeSet::Kind(kind) => {
                let volumes = self.0.meshes().first()?.volumes();
                let volumes = volumes.filter(|(_, _, area)| u64::from(area.0) == kind.key);
                volumes
                    .map(|(_, shape, _)| holds(shape))
                    .reduce(|one, other| one || other)
            }
        }
    }
}
