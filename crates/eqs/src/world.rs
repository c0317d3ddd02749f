//! The services that a game provides to queries. Each is needed only by the queries that use it.
//! Each call gets the querier, which is `None` in a preview.

use std::{fmt::Debug, hash::Hash, marker::PhantomData};

use glam::Vec3;

use crate::{Item, macros::choice};

/// The game's id type for actors. Every type with these traits is one.
pub trait ActorId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}

impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> ActorId for T {}

/// The game's types: its actor id, and the world that is borrowed for each call.
pub trait Host: 'static {
    /// The game's id type for actors.
    type Id: ActorId;
    /// What the game passes to each call. Its own generators and tests reach it through
    /// [`Scope::world`](crate::Scope::world).
    type World<'w>: World<Self::Id>;
}

/// The host for a game whose world is just [`Services`].
#[derive(Debug)]
pub struct Plain<Id = u32>(PhantomData<Id>);

impl<Id: ActorId> Host for Plain<Id> {
    type Id = Id;
    type World<'w> = Services<'w, Id>;
}

/// The services that a game provides. Each defaults to `None`.
pub trait World<Id> {
    /// For projection, pathing grids and path tests.
    fn navigation(&self) -> Option<&dyn Navigation<Id>> {
        None
    }
    /// For traces, overlaps and projection onto geometry.
    fn geometry(&self) -> Option<&dyn Geometry<Id>> {
        None
    }
    /// For actors of a kind and tags, and to drop items whose actors are gone.
    fn actors(&self) -> Option<&dyn Actors<Id>> {
        None
    }
    /// For perceived actors.
    fn perception(&self) -> Option<&dyn Perception<Id>> {
        None
    }
    /// For the volume test.
    fn volumes(&self) -> Option<&dyn Volumes<Id>> {
        None
    }
}

macro_rules! services {
    ($($field:ident, $with:ident: $service:ident;)*) => {
        /// A [`World`] put together from borrowed services.
        #[derive(Clone, Copy)]
        pub struct Services<'w, Id> {
            $($field: Option<&'w (dyn $service<Id> + Sync)>,)*
        }

        impl<Id> Default for Services<'_, Id> {
            fn default() -> Self {
                Self { $($field: None,)* }
            }
        }

        impl<'w, Id> Services<'w, Id> {
            /// A world with no services.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                #[doc = concat!("Adds [`", stringify!($service), "`].")]
                #[must_use]
                pub fn $with(mut self, service: &'w (dyn $service<Id> + Sync)) -> Self {
                    self.$field = Some(service);
                    self
                }
            )*
        }

        impl<Id> World<Id> for Services<'_, Id> {
            $(fn $field(&self) -> Option<&dyn $service<Id>> {
                self.$field.map(|service| service as _)
            })*
        }
    };
}
services! {
    navigation, with_navigation: Navigation;
    geometry, with_geometry: Geometry;
    actors, with_actors: Actors;
    perception, with_perception: Perception;
    volumes, with_volumes: Volumes;
}

/// A name from a query, with the game's key for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// The name as written.
    pub name: &'a str,
    /// What [`Query::bind`](crate::Query::bind) resolved it to, or else its index in
    /// [`Query::names`](crate::Query::names).
    pub key: u64,
}

/// The agent and the navigation filter that a navmesh query is for.
#[doc(alias = "NavAgent")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Walker<'a, Id> {
    /// The querier, which decides the mesh.
    pub querier: Option<Id>,
    /// The filter, or `None` for the querier's default filter.
    pub filter: Option<Symbol<'a>>,
}

/// The extents of a search for ground around a point, in metres.
#[doc(alias = "extents")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Horizontally.
    pub sideways: f32,
    /// Above the point.
    pub up: f32,
    /// Below the point.
    pub down: f32,
}

/// A point on the walkable surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Where it is.
    pub position: Vec3,
    /// Any data that speeds up later calls, such as a polygon id. It is passed back as
    /// [`Item::hint`]. The navmesh may have changed by then.
    pub hint: Option<[u32; 3]>,
}

/// The length and cost of a complete path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSize {
    /// In metres.
    pub length: f32,
    /// The length, weighted by the filter's costs.
    pub cost: f32,
}

choice! {
    /// The direction of a path or a trace.
    Heading {
        /// From the context to the item.
        FromContext,
        /// From the item to the context.
        ToContext,
    }
}

impl Heading {
    /// The start and the end.
    pub fn ends<T>(self, context: T, item: T) -> (T, T) {
        match self {
            Self::FromContext => (context, item),
            Self::ToContext => (item, context),
        }
    }
}

/// A batch of paths between one context member and many items.
#[doc(alias = "batch")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fan<'a, Id> {
    /// The end that all the paths share.
    pub context: &'a Item<Id>,
    /// Their other ends.
    pub items: &'a [Item<Id>],
    /// Their direction.
    pub heading: Heading,
}

/// The game's navmesh.
#[doc(alias = "navmesh")]
pub trait Navigation<Id> {
    /// The nearest walkable point within `reach`.
    fn project(&self, walker: &Walker<'_, Id>, point: Vec3, reach: Reach) -> Option<Ground>;

    /// [`Navigation::project`] for the next point of a pattern. Override it where a short walk
    /// from the ground of the `previous` point is quicker than a search.
    fn project_after(
        &self,
        walker: &Walker<'_, Id>,
        point: Vec3,
        reach: Reach,
        previous: &Ground,
    ) -> Option<Ground> {
        let _ = previous;
        self.project(walker, point, reach)
    }

    /// The best complete path. A partial path is `None`.
    fn path(&self, walker: &Walker<'_, Id>, from: &Item<Id>, to: &Item<Id>) -> Option<PathSize>;

    /// A navmesh raycast: the point where a straight walk is blocked, or `None` if it arrives.
    fn raycast(&self, walker: &Walker<'_, Id>, from: &Item<Id>, to: Vec3) -> Option<Vec3>;

    /// Calls `found` once for each index into `fan.items`, with whether there is a path. Override
    /// it if that is known without a search.
    fn reachable(
        &self,
        walker: &Walker<'_, Id>,
        fan: &Fan<'_, Id>,
        found: &mut dyn FnMut(usize, bool),
    ) {
        for (index, item) in fan.items.iter().enumerate() {
            let (from, to) = fan.heading.ends(fan.context, item);
            found(index, self.path(walker, from, to).is_some());
        }
    }

    /// Calls `found` once for each index into `fan.items`, with the path if it is at most `range`
    /// metres long. Override it to find all the paths with one search.
    fn paths_within(
        &self,
        walker: &Walker<'_, Id>,
        fan: &Fan<'_, Id>,
        range: f32,
        found: &mut dyn FnMut(usize, Option<PathSize>),
    ) {
        for (index, item) in fan.items.iter().enumerate() {
            let (from, to) = fan.heading.ends(fan.context, item);
            found(
                index,
                self.path(walker, from, to)
                    .filter(|path| path.length <= range),
            );
        }
    }
}

/// A collision shape, in metres about its centre. Boxes are world-aligned and capsules upright.
#[doc(alias = "CollisionShape")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// A point, whose cast is a ray.
    Point,
    /// A box.
    Box {
        /// Half its size along each axis.
        half_extents: Vec3,
    },
    /// A sphere.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A capsule.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half its height, caps included. At least `radius`.
        half_height: f32,
    },
}

/// The parameters of a cast or an overlap: its shape and what it can hit.
#[doc(alias = "CollisionQueryParams")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probe<'a, Id> {
    /// The querier.
    pub querier: Option<Id>,
    /// The shape.
    pub solid: Solid,
    /// The channel, or `None` for the game's default one.
    pub channel: Option<Symbol<'a>>,
    /// The actors to ignore.
    pub ignore: &'a [Id],
}

/// The game's colliders.
#[doc(alias("raycast", "physics", "collision"))]
pub trait Geometry<Id> {
    /// A ray or shape cast: the fraction of the way, from 0 to 1, of the first hit.
    fn cast(&self, probe: &Probe<'_, Id>, from: Vec3, to: Vec3) -> Option<f32>;

    /// Whether the probe touches anything when centred on `center`.
    fn overlaps(&self, probe: &Probe<'_, Id>, center: Vec3) -> bool;

    /// Whether a cast hits anything. Override it if finding any hit is cheaper than finding the
    /// first.
    fn blocked(&self, probe: &Probe<'_, Id>, from: Vec3, to: Vec3) -> bool {
        self.cast(probe, from, to).is_some()
    }
}

/// The game's actors.
pub trait Actors<Id> {
    /// Whether the actor is still in the world.
    fn exists(&self, actor: Id) -> bool;

    /// Calls `found` with every actor within `radius` of `center`, in any order. It may include
    /// farther ones. The radius may be infinite.
    fn near(&self, querier: Option<Id>, center: Vec3, radius: f32, found: &mut dyn FnMut(Item<Id>));

    /// Whether the actor is of a kind. `querier` is for relative kinds, such as "hostile".
    fn is_kind(&self, querier: Option<Id>, actor: Id, kind: Symbol<'_>) -> bool;

    /// Whether the actor has a tag or satisfies a tag query; `None` if it carries no tags.
    fn matches_tags(&self, querier: Option<Id>, actor: Id, query: Symbol<'_>) -> Option<bool> {
        let _ = (querier, actor, query);
        None
    }
}

/// The parameters of a [`Perception`] lookup.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listening<'a, Id> {
    /// The querier.
    pub querier: Option<Id>,
    /// The actor whose perception is read.
    pub listener: Id,
    /// One sense, or `None` for any.
    pub sense: Option<Symbol<'a>>,
    /// Whether actors that are only remembered count.
    pub remembered: bool,
}

/// The game's perception system.
pub trait Perception<Id> {
    /// Calls `found` with each perceived actor at its last known location, in any order.
    fn perceived(&self, listening: &Listening<'_, Id>, found: &mut dyn FnMut(Item<Id>));
}

/// Some of the game's volumes.
#[derive(Clone, Copy, Debug)]
pub enum VolumeSet<'a, Id> {
    /// The volume that this actor is or has.
    Actor(Id),
    /// All volumes of a kind.
    Kind(Symbol<'a>),
}

choice! {
    /// How exactly a volume is tested.
    Precision {
        /// By its bounding box.
        BoundingBox,
        /// By its own shape.
        Exact,
    }
}

/// The game's volumes.
pub trait Volumes<Id> {
    /// Whether any volume of the set contains the point; `None` if the set is empty.
    fn contains(
        &self,
        querier: Option<Id>,
        set: VolumeSet<'_, Id>,
        point: Vec3,
        precision: Precision,
    ) -> Option<bool>;
}
