//! The generator and the tests with which environment queries choose cover.

use glam::Vec3;

use super::objects::querier;
use crate::eqs::{
    self, Checker, Context, Domain, Item, Items, Number, Problem, Reading, Scope, TestKind,
};
use crate::nodes::Queries;
use crate::smart_objects::{Cover, CoverHeight, Peeks, Pose, Raycast, Stance};
use crate::{ActorId, ActorView, Game};

node! {
    /// A generator of the places in cover that fit the querier's body and that nobody else has
    /// claimed. Each item faces its wall. Give the winner to `HoldCover`, and walk there.
    CoverSpots {
        /// The centres. Default: the querier.
        around: Context,
        /// In metres. Default 12.
        radius: Number = 12.0,
    }
}

impl<G: Game> eqs::Generator<Queries<G>> for CoverSpots {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.number("radius", &mut self.radius, Domain::Size)?;
        checker.context("around", &mut self.around)
    }

    fn generate(
        &self,
        scope: &Scope<'_, '_, Queries<G>>,
        items: &mut Items<'_, ActorId>,
    ) -> Result<(), Problem> {
        let (me, radius) = (querier(scope)?, scope.number(&self.radius));
        let centers = scope.members(&self.around);
        for (index, center) in centers.iter().enumerate() {
            for cover in me.cover_near(center.position, radius) {
                let Pose { position, facing } = cover.pose;
                let mut earlier = centers[..index].iter();
                if me.is_cover_free(&cover)
                    && earlier.all(|center| center.position.distance(position) > radius)
                {
                    items.push(Item::point(position).facing(facing))?;
                }
            }
        }
        Ok(())
    }

    fn needs_ground(&self) -> bool {
        false
    }
}

/// The eyes of a context's members, or with none of every hostile that the querier knows of.
fn eyes_of<G: Game>(
    scope: &Scope<'_, '_, Queries<G>>,
    me: ActorView<'_>,
    context: Option<&Context>,
) -> Vec<Vec3> {
    let Some(members) = context.map(|context| scope.members(context)) else {
        return me.threats();
    };
    let eyes = |member: &Item<ActorId>| me.standing_eyes(member.actor, member.position);
    members.iter().map(eyes).collect()
}

fn check_threats(checker: &mut Checker, threats: &mut Option<Context>) -> Result<(), Problem> {
    checker.note(threats.is_some());
    (threats.iter_mut()).try_for_each(|context| checker.context("threats", context))
}

node! {
    /// A test that the querier's head, shoulders, chest and knees would be out of reach of every
    /// threat's shots. It crouches at an item that is low cover, and stands at any other.
    Hidden {
        /// By default, every hostile that the querier knows of.
        threats: Option<Context>,
    }
}

impl<G: Game> eqs::Test<Queries<G>> for Hidden {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        check_threats(checker, &mut self.threats)?;
        Ok(TestKind::BOOLEAN.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, Queries<G>>,
        items: &mut [Item<ActorId>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (me, rays) = (querier(scope)?, scope.world().world.shot_rays());
        let threats = eyes_of(scope, me, self.threats.as_ref());
        for (item, reading) in items.iter().zip(readings) {
            let cover = me.cover_at(item.position).unwrap_or(Cover {
                pose: Pose::at(item.position),
                height: CoverHeight::High,
                peeks: Peeks::default(),
                body: me.cover_body(),
            });
            reading.boolean(cover.hides_from(&threats, &rays));
        }
        Ok(())
    }
}

node! {
    /// A test that the querier would have a line of fire to the head of a standing target: by a
    /// peek at an item that is cover, and as it stands at any other.
    CanFireAt {
        /// The target. It must be given.
        target: Context,
    }
}

impl<G: Game> eqs::Test<Queries<G>> for CanFireAt {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        if self.target == Context::Querier {
            return Err(Problem::setting("target", "must name whom to fire at"));
        }
        checker.context("target", &mut self.target)?;
        Ok(TestKind::BOOLEAN.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, Queries<G>>,
        items: &mut [Item<ActorId>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (me, rays) = (querier(scope)?, scope.world().world.shot_rays());
        let targets = eyes_of(scope, me, Some(&self.target));
        for (item, reading) in items.iter().zip(readings) {
            let cover = me.cover_at(item.position);
            for &target in &targets {
                reading.boolean(match cover {
                    Some(cover) => cover.line_of_fire(target, &rays).is_some(),
                    None => !rays.is_blocked(me.standing_eyes(None, item.position), target),
                });
            }
        }
        Ok(())
    }
}

node! {
    /// A test of how many metres of the querier's path to the item are within reach of a threat's
    /// shots. It drops an item that has no path. It costs a path and many rays for each item, so
    /// filter the items first.
    RouteExposure {
        /// By default, every hostile that the querier knows of.
        threats: Option<Context>,
    }
}

impl<G: Game> eqs::Test<Queries<G>> for RouteExposure {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        check_threats(checker, &mut self.threats)?;
        Ok(TestKind::NUMBER.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, Queries<G>>,
        items: &mut [Item<ActorId>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (me, rays) = (querier(scope)?, scope.world().world.shot_rays());
        let threats = eyes_of(scope, me, self.threats.as_ref());
        for (item, reading) in items.iter().zip(readings) {
            let route = (me.mesh()).find_path(me.position(), item.position, me.filter(None));
            let exposed = route.complete().and_then(|path| {
                let (points, body) = (path.points().collect::<Vec<_>>(), me.cover_body());
                (body.exposed_length(&points, Stance::Standing, &threats, &rays)).ok()
            });
            match exposed {
                Some(metres) => reading.number(metres),
                None => reading.discard(),
            }
        }
        Ok(())
    }
}
