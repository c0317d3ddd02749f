//! Smart objects and cover, for reading.

use glam::Vec3;

use super::{ActorView, World};
use crate::base::ActorId;
use crate::blackboard::ClassId;
use crate::gas_lite::Tag;
use crate::motion_warp::Pose;
use crate::navmesh::Reach;
use crate::objects::{CoverFinder, HeldCover, SlotBehavior, SlotKind, shot_rays, yaw_of};
use crate::smart_objects::{Body, Cover, ObjectId, Raycast, Search, Slot, SlotId, SlotState};

/// How far from a slot's entrance its user's navmesh may be, in metres besides the user's radius.
const ENTRANCE_REACH: f32 = 1.5;

/// How many metres from a slot's entrance a point may lie and still name it.
const SAME_PLACE: f32 = 0.1;

/// The height of the eyes, as a fraction of the body's.
const EYES: f32 = 0.9;

/// One smart object, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectView<'a> {
    /// Its id.
    pub id: ObjectId,
    /// The name of its definition.
    pub name: &'a str,
    /// Where it stands.
    pub pose: Pose,
    /// Whether it can be used.
    pub is_enabled: bool,
    /// Whether it came from [`Sim::add_object_proxy`](crate::Sim::add_object_proxy).
    pub is_proxy: bool,
}

/// One slot of a smart object, as it is now.
#[derive(Clone, Copy)]
pub struct SlotView<'a> {
    world: World<'a>,
    slot: Slot<'a, ActorId, u32>,
}

impl<'a> SlotView<'a> {
    fn kind(self) -> &'a SlotKind {
        &self.world.catalog.objects[*self.slot.behavior()].slots[self.id().index as usize]
    }

    /// Its id.
    pub fn id(self) -> SlotId {
        self.slot.id()
    }

    /// The name of its object's definition.
    pub fn name(self) -> &'a str {
        self.world.catalog.objects.name(*self.slot.behavior())
    }

    /// The pose of whoever uses it.
    pub fn pose(self) -> Pose {
        Pose::new(self.slot.pose().position, yaw_of(self.slot.pose()))
    }

    /// Whether it has all of these tags, or descendants of them.
    pub fn offers(self, tags: &[Tag]) -> bool {
        self.kind().offers(tags)
    }

    /// How it is used.
    pub fn behavior(self) -> &'a SlotBehavior {
        &self.kind().behavior
    }

    /// Who holds it. It is occupied from when its user has taken the pose.
    pub fn state(self) -> SlotState<ActorId> {
        self.slot.state()
    }

    /// Whether its object can be used.
    pub fn is_enabled(self) -> bool {
        self.slot.is_enabled()
    }
}

impl<'a> World<'a> {
    fn view_of(self, slot: Slot<'a, ActorId, u32>) -> SlotView<'a> {
        SlotView { world: self, slot }
    }

    /// One smart object, unless it has been removed.
    pub fn object(self, id: ObjectId) -> Option<ObjectView<'a>> {
        let state = &self.stores.objects;
        let (first, pose) = (self.slot(id.slot(0))?, state.objects.pose(id)?);
        Some(ObjectView {
            id,
            name: first.name(),
            pose: Pose::new(pose.position, yaw_of(pose)),
            is_enabled: first.is_enabled(),
            is_proxy: state.proxies.contains(&id),
        })
    }

    /// Every smart object, in order of id.
    pub fn objects(self) -> impl Iterator<Item = ObjectView<'a>> {
        let firsts = self.slots().filter(|slot| slot.id().index == 0);
        firsts.filter_map(move |slot| self.object(slot.id().object))
    }

    /// One slot, unless its object has been removed.
    pub fn slot(self, id: SlotId) -> Option<SlotView<'a>> {
        Some(self.view_of(self.stores.objects.objects.slot(id)?))
    }

    /// The slots of every smart object, in order of id.
    pub fn slots(self) -> impl Iterator<Item = SlotView<'a>> {
        (self.stores.objects.objects.slots()).map(move |slot| self.view_of(slot))
    }

    /// The slots within `radius` of `center`, free or not, nearest first.
    pub fn slots_near(self, center: Vec3, radius: f32) -> impl Iterator<Item = SlotView<'a>> {
        let found = (self.stores.objects.objects).find_all(&Search::near(center, radius));
        found.into_iter().map(move |slot| self.view_of(slot))
    }

    /// Rays on the `Projectile` channel, for the questions that a [`Cover`] answers.
    pub fn shot_rays(self) -> impl Raycast + Copy {
        shot_rays(self.geometry())
    }
}

impl<'a> ActorView<'a> {
    /// The slot that it has claimed or occupies. Of several, the latest.
    pub fn slot(self) -> Option<SlotView<'a>> {
        self.world
            .slot(self.world.stores.objects.slot_of(self.id())?)
    }

    /// Whether a slot is enabled, admits this actor and is held by nobody else.
    pub fn can_use(self, slot: SlotView<'_>) -> bool {
        let is_free = match slot.state() {
            SlotState::Free => true,
            SlotState::Claimed(holder) | SlotState::Occupied(holder) => holder == self.id(),
        };
        let (kind, catalog) = (slot.kind(), self.world.catalog);
        let is_of = |index: &u32| catalog.is_subclass(self.class(), ClassId(*index));
        is_free
            && slot.is_enabled()
            && (kind.archetypes.is_empty() || kind.archetypes.iter().any(is_of))
            && (self.abilities()).is_some_and(|owner| kind.users.passes(owner.tags()))
    }

    /// The point of its navmesh from which it would enter a slot, if there is one near.
    pub fn entrance_of(self, slot: SlotView<'_>) -> Option<Vec3> {
        let reach = Reach::new(ENTRANCE_REACH + self.radius(), ENTRANCE_REACH);
        let found = (self.mesh()).nearest(slot.slot.entrance(), reach, self.filter(None));
        Some(found?.position)
    }

    /// The slots that it would [enter](Self::entrance_of) from a point, nearest first.
    pub fn slots_entered_from(self, point: Vec3) -> impl Iterator<Item = SlotView<'a>> {
        let reach = self.world.catalog.entrance_reach + 2.0 * (ENTRANCE_REACH + self.radius());
        (self.world.slots_near(point, reach)).filter(move |slot| {
            (self.entrance_of(*slot)).is_some_and(|it| it.distance(point) <= SAME_PLACE)
        })
    }

    fn cover_finder(self) -> CoverFinder<'a> {
        let stores = self.world.stores;
        CoverFinder::new(&stores.objects.cover_cache, &stores.terrain, self.kind())
    }

    /// The body that its cover must hide.
    pub fn cover_body(self) -> Body {
        self.cover_finder().body
    }

    /// The cover for its body within `radius` of `center`, claimed or not.
    ///
    /// Cover is found from the level's own triangles and obstacles, for each square of 16 m: as
    /// the level loads if the archetype's tree takes cover, and otherwise when it is first asked for.
    pub fn cover_near(self, center: Vec3, radius: f32) -> Vec<Cover> {
        let mut found = Vec::new();
        (self.cover_finder()).visit_near(center, radius, |cover| found.push(*cover));
        found
    }

    /// The place in cover at a point, such as the one that a query picked.
    pub fn cover_at(self, point: Vec3) -> Option<Cover> {
        self.cover_finder().at(point)
    }

    /// Whether nobody else has claimed cover so near a place that one of them could not peek.
    pub fn is_cover_free(self, cover: &Cover) -> bool {
        self.world.stores.objects.is_cover_free(self.id(), cover)
    }

    /// The place in cover that it has claimed. Of several, the latest.
    pub fn cover(self) -> Option<HeldCover> {
        self.world.stores.objects.cover_of(self.id())
    }

    /// Where the eyes of another actor would be if it stood at `feet`. For no actor, its own.
    pub fn standing_eyes(self, other: Option<ActorId>, feet: Vec3) -> Vec3 {
        let other = other.and_then(|other| self.world.actor(other));
        feet + Vec3::Y * (EYES * other.unwrap_or(self).archetype().height)
    }

    /// The [eyes](Self::standing_eyes) of each living hostile that it knows of, where it believes
    /// them to be.
    pub fn threats(self) -> Vec<Vec3> {
        let hostiles = self.world.perception().hostiles(self.id());
        let eyes = |other| Some(self.standing_eyes(Some(other), self.locate(other.into())?));
        hostiles.filter_map(eyes).collect()
    }
}
