//! Lets environment queries see the platforms as well as the fixed ground.

use glam::Vec3;

use crate::base::ActorId;
use crate::crowd::{Layer, RouteEnd, Spot, Surface};
use crate::eqs::{Fan, Ground, Item, Navigation, PathSize, Reach, Walker};
use crate::world::World;

/// Leaves to `fixed` whatever has no end on a platform.
pub(super) struct DeckNavigation<'w, N> {
    pub world: World<'w>,
    pub fixed: N,
}

impl<N> DeckNavigation<'_, N> {
    fn layer(&self, walker: &Walker<'_, ActorId>) -> Layer {
        let querier = walker.querier.and_then(|id| self.world.actor(id));
        let mut layer = querier.map_or_else(Layer::default, |it| it.layer(None));
        layer.filter = walker
            .filter
            .map_or(layer.filter, |filter| filter.key as u16);
        layer
    }

    fn locate(&self, walker: &Walker<'_, ActorId>, point: Vec3) -> Option<Spot> {
        let querier = walker.querier.and_then(|id| self.world.actor(id));
        let reach = querier.map(|it| it.reach()).unwrap_or_default();
        (self.world.surface()).locate(self.layer(walker), point, reach.horizontal)
    }

    fn is_aboard(&self, item: &Item<ActorId>) -> bool {
        (self.world.platforms()).any(|it| it.navigation().is_under(item.position))
    }

    fn has_any_aboard(&self, fan: &Fan<'_, ActorId>) -> bool {
        self.is_aboard(fan.context) || fan.items.iter().any(|item| self.is_aboard(item))
    }
}

impl<N: Navigation<ActorId>> Navigation<ActorId> for DeckNavigation<'_, N> {
    fn project(&self, walker: &Walker<'_, ActorId>, point: Vec3, reach: Reach) -> Option<Ground> {
        let surface = self.world.surface();
        let within = crate::navmesh::Reach::new(reach.sideways, reach.up.max(reach.down));
        let aboard = (surface.nearest_on_platforms(self.layer(walker), point, within))
            .map(|spot| spot.position)
            .filter(|position| (-reach.down..=reach.up).contains(&(position.y - point.y)))
            .map(|position| Ground {
                position,
                hint: None,
            });
        let distance = |ground: &Ground| ground.position.distance_squared(point);
        let both = aboard
            .into_iter()
            .chain(self.fixed.project(walker, point, reach));
        both.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn path(
        &self,
        walker: &Walker<'_, ActorId>,
        from: &Item<ActorId>,
        to: &Item<ActorId>,
    ) -> Option<PathSize> {
        if !self.is_aboard(from) && !self.is_aboard(to) {
            return self.fixed.path(walker, from, to);
        }
        let (start, end) = (
            self.locate(walker, from.position)?,
            self.locate(walker, to.position)?,
        );
        let mut turns = Vec::new();
        let search = (self.world.surface()).route(self.layer(walker), start, end, &mut turns);
        let (mut last, points) = (start.position, turns.iter().map(|turn| turn.position));
        let legs = points
            .chain([end.position])
            .map(|point| std::mem::replace(&mut last, point).distance(point));
        let length = legs.sum();
        (search.end == RouteEnd::Goal).then_some(PathSize {
            length,
            cost: length,
        })
    }

    fn raycast(
        &self,
        walker: &Walker<'_, ActorId>,
        from: &Item<ActorId>,
        to: Vec3,
    ) -> Option<Vec3> {
        let Some(start) = self
            .is_aboard(from)
            .then(|| self.locate(walker, from.position))
            .flatten()
        else {
            return self.fixed.raycast(walker, from, to);
        };
        let end = self.world.surface().cast(self.layer(walker), start, to);
        (!end.reaches(to.with_y(end.position.y))).then_some(end.position)
    }

    fn reachable(
        &self,
        walker: &Walker<'_, ActorId>,
        fan: &Fan<'_, ActorId>,
        found: &mut dyn FnMut(usize, bool),
    ) {
        if !self.has_any_aboard(fan) {
            return self.fixed.reachable(walker, fan, found);
        }
        self.paths_within(walker, fan, f32::INFINITY, &mut |index, path| {
            found(index, path.is_some())
        });
    }

    fn paths_within(
        &self,
        walker: &Walker<'_, ActorId>,
        fan: &Fan<'_, ActorId>,
        range: f32,
        found: &mut dyn FnMut(usize, Option<PathSize>),
    ) {
        if !self.has_any_aboard(fan) {
            return self.fixed.paths_within(walker, fan, range, found);
        }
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
