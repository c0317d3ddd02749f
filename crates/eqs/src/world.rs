//! What a query asks of the game. Each service is needed only by queries that use it, and each
//! call names the querier, which is `None` in a preview.

use std::{fmt::Debug, hash::Hash, marker::PhantomData};

use glam::Vec3;

use crate::{Item, macros::choice};

/// The game's name for an actor. Every type with these traits is one.
pub trait ActorId: Copy + Ord + Hash + Debug + Send + Sync + 'static {}

impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> ActorId for T {}

/// Ties queries, which live long, to a world that is borrowed for one call.
pub trait Host: 'static {
    /// The game's name for an actor.
    type Id: ActorId;
    /// What the game passes to each call. Its own generators and tests reach it through
    /// [`Scope::world`](crate::Scope::world).
    type World<'w>: World<Self::Id>;
}

/// The host of a game that has nothing but [`Services`].
#[derive(Debug)]
pub struct Plain<Id = u32>(PhantomData<Id>);

impl<Id: ActorId> Host for Plain<Id> {
    type Id = Id;
    type World<'w> = Services<'w, Id>;
}

/// The services that a game has. It has none by default.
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

/// A name from a query, as the game sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// The name as written.
    pub name: &'a str,
    /// What [`Query::bind`](crate::Query::bind) resolved it to, or else its index in
    /// [`Query::names`](crate::Query::names).
    pub key: u64,
}

/// Who would walk, and with which navigation filter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Walker<'a, Id> {
    /// The querier, which decides the mesh.
    pub querier: Option<Id>,
    /// The filter, or `None` for the querier's usual one.
    pub filter: Option<Symbol<'a>>,
}

/// How far from a point to search for ground, in metres.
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
    /// Anything that speeds up later calls; it comes back as [`Item::hint`]. The surface may
    /// have changed by then.
    pub hint: Option<[u32; 3]>,
}

/// The size of a complete path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSize {
    /// In metres.
    pub length: f32,
    /// The length, weighted by the filter's costs.
    pub cost: f32,
}

choice! {
    /// Which way a path or a trace runs.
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

/// Paths between one context member and many items.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fan<'a, Id> {
    /// The end that all the paths share.
    pub context: &'a Item<Id>,
    /// Their other ends.
    pub items: &'a [Item<Id>],
    /// Which way they run.
    pub heading: Heading,
}

/// The walkable surface.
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

    /// Where a straight walk is stopped, or `None` if it arrives.
    fn raycast(&self, walker: &Walker<'_, Id>, from: &Item<Id>, to: Vec3) -> Option<Vec3>;

    /// Tells `found`, once for each index into `fan.items`, whether there is a path. Override it
    /// where that is known without a search.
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

    /// Tells `found`, once for each index into `fan.items`, the path if it is at most `range`
    /// metres long. Override it to serve all the items with one search.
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

/// A shape about its centre, in metres. Boxes are world-aligned and capsules upright.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    /// No extent: its cast is a ray.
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

/// What is cast or overlapped, and what it can touch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probe<'a, Id> {
    /// Who asks.
    pub querier: Option<Id>,
    /// The shape.
    pub solid: Solid,
    /// The channel, or `None` for the game's default one.
    pub channel: Option<Symbol<'a>>,
    /// Actors to pass through.
    pub ignore: &'a [Id],
}

/// The game's colliders.
pub trait Geometry<Id> {
    /// The fraction of the way, from 0 to 1, at which the probe first touches something.
    fn cast(&self, probe: &Probe<'_, Id>, from: Vec3, to: Vec3) -> Option<f32>;

    /// Whether the probe touches anything when centred on `center`.
    fn overlaps(&self, probe: &Probe<'_, Id>, center: Vec3) -> bool;

    /// Whether a cast touches anything. Override it where any hit is cheaper than the first.
    fn blocked(&self, probe: &Probe<'_, Id>, from: Vec3, to: Vec3) -> bool {
        self.cast(probe, from, to).is_some()
    }
}

/// The game's actors.
pub trait Actors<Id> {
    /// Whether the actor is still in the world.
    fn exists(&self, actor: Id) -> bool;

    /// Gives `found` every actor within `radius` of `center`, in any order. Farther ones do no
    /// harm. The radius may be infinite.
    fn near(&self, querier: Option<Id>, center: Vec3, radius: f32, found: &mut dyn FnMut(Item<Id>));

    /// Whether the actor is of a kind. The querier allows for kinds such as "hostile".
    fn is_kind(&self, querier: Option<Id>, actor: Id, kind: Symbol<'_>) -> bool;

    /// Whether the actor has a tag or satisfies a tag query; `None` if it carries no tags.
    fn matches_tags(&self, querier: Option<Id>, actor: Id, query: Symbol<'_>) -> Option<bool> {
        let _ = (querier, actor, query);
        None
    }
}

/// Whose perceptions are wanted, and which.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listening<'a, Id> {
    /// Who asks.
    pub querier: Option<Id>,
    /// Who perceives.
    pub listener: Id,
    /// One sense, or `None` for any.
    pub sense: Option<Symbol<'a>>,
    /// Whether actors that are only remembered count.
    pub remembered: bool,
}

/// What actors know of each other.
pub trait Perception<Id> {
    /// Gives `found` each perceived actor at its last known location, in any order.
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

/// The game's regions of space.
pub trait Volumes<Id> {
    /// Whether any volume of the set holds the point; `None` if the set is empty.
    fn contains(
        &self,
        querier: Option<Id>,
        set: VolumeSet<'_, Id>,
        point: Vec3,
        precision: Precision,
    ) -> Option<bool>;
}
