//! Nodes that aim, test a line of fire, get out of an area and count summons.

use std::f32::consts::TAU;

use glam::Vec3;

use super::explain;
use super::patterns::{describe, progress, release};
use crate::bt_core::{Outcome, Status, Task, Watch};
use crate::motion_warp::{forward, look_at_yaw, wrap};
use crate::nodes::{AnyCondition, Bind, Call, Mind, Node, PlaceKey, TreeBuilder, check_ranges};
use crate::{ActorView, Fault, Game, LineOfFire, Move, PendingBlast, Place, Ticket};

/// Whether the actor faces where it believes the key's point or actor to be. `None` if it is unset.
fn faces<G: Game>(call: &Call<'_, '_, G>, target: PlaceKey, within_degrees: f32) -> Option<bool> {
    let pose = call.me.pose();
    let wanted = look_at_yaw(pose.position, call.position(target)?);
    Some(wanted.is_none_or(|yaw| wrap(yaw - pose.yaw).abs() <= within_degrees.to_radians()))
}

node! {
    /// A condition that the actor faces a point or an actor, whatever their heights.
    IsOnTarget {
        /// A Vector or Object key.
        target: String,
        /// How far to either side is near enough, 0 to 180. Default 10.
        within_degrees: f32 = 10.0,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsOnTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (target, within) = (tree.place(&self.target)?, self.within_degrees);
        let test = tree.test(&describe("IsOnTarget", self), move |call| {
            call.explain(|call| explain::bearing(call, target));
            faces(call, target, within) == Some(true)
        });
        Ok(test.watching(Watch::every_update()))
    }
}

node! {
    /// A task that waits until the actor has been on target for a time. It turns the actor, unless
    /// something else already turns it to that target. Later shots with no target of their own go
    /// there. It fails if the key is unset.
    AimAt {
        /// A Vector or Object key.
        target: String,
        /// How far to either side is near enough, 0 to 180. Default 10.
        within_degrees: f32 = 10.0,
        /// How long it must stay on target, which gives a player time to react. Default 0.
        seconds: f32,
    }
}

impl<G: Game> Bind<G, Node<G>> for AimAt {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(TakingAim {
            description: describe("AimAt", self),
            target: tree.place(&self.target)?,
            within_degrees: self.within_degrees,
            seconds: self.seconds,
        }))
    }
}

struct TakingAim {
    description: String,
    target: PlaceKey,
    within_degrees: f32,
    seconds: f32,
}

impl<G: Game> Task<Mind<G>> for TakingAim {
    /// Its own focus, and the place that it has been on target for with the time since when.
    type Memory = (Option<Ticket>, Option<(Place, f64)>);

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, memory: &mut Self::Memory) -> Status {
        *memory = (None, None);
        self.status(call, &mut memory.1)
    }

    fn ticks(&self) -> bool {
        true
    }

    // A service's focus takes hold only after the think in which this starts, so turning waits.
    fn tick(
        &self,
        call: &mut Call<'_, '_, G>,
        (focus, since): &mut Self::Memory,
        _: f32,
    ) -> Status {
        if let Some(place) = call.place(self.target)
            && call.me.focus() != Some(place)
        {
            release(call, focus);
            *focus = Some(call.focus(place, None));
        }
        self.status(call, since)
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, (focus, _): &mut Self::Memory, _: Outcome) {
        release(call, focus);
    }
}

impl TakingAim {
    fn status<G: Game>(
        &self,
        call: &mut Call<'_, '_, G>,
        since: &mut Option<(Place, f64)>,
    ) -> Status {
        let facing = faces(call, self.target, self.within_degrees);
        let Some((place, is_on_target)) = call.place(self.target).zip(facing) else {
            return Status::Failed;
        };
        let now = call.world.time();
        let earlier = since.filter(|(former, _)| former.actor() == place.actor());
        *since = is_on_target.then(|| earlier.unwrap_or((place, now)));
        if since.is_some_and(|(_, start)| (now - start) as f32 >= self.seconds) {
            call.aim_at(place);
            Status::Succeeded
        } else {
            Status::InProgress
        }
    }
}

node! {
    /// A condition that a shot would get to a point or an actor once the shooter faced it, with no
    /// wall or bystander in the way.
    HasLineOfFire {
        /// A Vector or Object key.
        target: String,
        /// A montage, whose projectile gives the muzzle, the arc, the reach and the burst. By
        /// default the shot is a hitscan one from the chest.
        montage: Option<String>,
        /// Whether friends and neutrals count as being in the way. Default true.
        bystanders: bool = true,
        /// How far they must be from the shot, in metres, 0 to 100. Default 0.2.
        margin: f32 = 0.2,
        /// Seconds between tests, if it has an abort mode. Default 0.2.
        interval: f32 = 0.2,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for HasLineOfFire {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let (target, bystanders, margin) =
            (tree.place(&self.target)?, self.bystanders, self.margin);
        let montage = self.montage.as_deref();
        let montage = montage.map(|name| tree.catalog().montage_with_projectile(name));
        let montage = montage.transpose()?;
        let test = tree.test(&describe("HasLineOfFire", self), move |call| {
            let place = call.place(target);
            let line = place.and_then(|place| call.me.line_of_fire(place, montage, margin));
            call.explain(|call| explain::line_of_fire(call, target, line));
            match line {
                Some(LineOfFire::Clear) => true,
                Some(LineOfFire::Bystander(_)) => !bystanders,
                _ => false,
            }
        });
        Ok(test.watching(Watch::every(self.interval)))
    }
}

/// Whether `me`, standing at `feet`, would be within `margin` metres of a blast.
fn is_caught(me: ActorView<'_>, feet: Vec3, blast: &PendingBlast, margin: f32) -> bool {
    let (radius, height) = (me.radius(), me.archetype().height);
    let on_axis = (blast.position.y - feet.y).min(height - radius).max(radius);
    blast.position.distance(feet + Vec3::Y * on_axis) < blast.radius + radius + margin
}

fn is_in_danger(me: ActorView<'_>, feet: Vec3, margin: f32) -> bool {
    (me.noticed_blasts()).any(|blast| is_caught(me, feet, &blast, margin))
}

node! {
    /// A condition that the actor stands in an area that is about to go off, and has noticed it.
    /// Give it `aborts: LowerPriority`, and put it on a `LeaveBlastArea`.
    IsInBlastArea {
        /// How far outside the area still counts, in metres, 0 to 100. Default 0.5.
        margin: f32 = 0.5,
        /// Seconds between tests, if it has an abort mode. Default 0, for every think.
        interval: f32,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsInBlastArea {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let margin = self.margin;
        let test = tree.test(&describe("IsInBlastArea", self), move |call| {
            call.explain(|call| explain::blasts(call.me));
            is_in_danger(call.me, call.me.position(), margin)
        });
        Ok(test.watching(Watch::every(self.interval)))
    }
}

node! {
    /// A task that takes the shortest way out of the areas that the actor has noticed, and waits
    /// for them to go off. It fails if there is no way out.
    LeaveBlastArea {
        /// How far outside them it goes, in metres, 0 to 100. Default 1.
        margin: f32 = 1.0,
        /// The top speed in metres a second, 0 to 1,000. By default the archetype's.
        speed: Option<f32>,
        /// Waits outside, rather than succeeding as it gets there. Default true.
        wait: bool = true,
    }
}

impl<G: Game> Bind<G, Node<G>> for LeaveBlastArea {
    fn bind(&self, _: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(Leaving(self.clone())))
    }
}

/// How many points round each area are tried.
const WAYS_OUT: u32 = 16;
/// A point is this many metres beyond the margin, so that one who stops just short of it is out.
const OVERSHOOT: f32 = 0.25;

/// The point outside every noticed area to which the walk is shortest.
fn way_out(me: ActorView<'_>, margin: f32) -> Option<Vec3> {
    let (mesh, filter, feet) = (me.mesh(), me.filter(None), me.position());
    let start = mesh.nearest(feet, me.reach(), filter)?;
    let rims = me.noticed_blasts().flat_map(|blast| {
        let away = look_at_yaw(blast.position, feet).unwrap_or(me.pose().yaw);
        let distance = blast.radius + me.radius() + margin + OVERSHOOT;
        (0..WAYS_OUT).map(move |way| {
            let yaw = away + TAU * way as f32 / WAYS_OUT as f32;
            blast.position.with_y(feet.y) + forward(yaw) * distance
        })
    });
    let mut spots: Vec<_> = rims
        .filter_map(|point| mesh.nearest(point, me.reach(), filter))
        .filter(|spot| !is_in_danger(me, spot.position, margin))
        .map(|spot| (spot.position.distance(feet), spot))
        .collect();
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut shortest, mut best) = (f32::INFINITY, None);
    for (straight, spot) in spots {
        // No walk is shorter than the straight line, so most spots need no search.
        if straight < shortest
            && let Some(travel) = mesh.travel(start, spot, filter)
            && travel.length < shortest
        {
            (shortest, best) = (travel.length, Some(spot.position));
        }
    }
    best
}

struct Leaving(LeaveBlastArea);

impl<G: Game> Task<Mind<G>> for Leaving {
    type Memory = Option<Ticket>;

    fn describe(&self) -> String {
        describe("LeaveBlastArea", &self.0)
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) -> Status {
        *ticket = None;
        self.tick(call, ticket, 0.0)
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: f32) -> Status {
        let (me, margin) = (call.me, self.0.margin);
        if me.noticed_blasts().next().is_none() {
            return Status::Succeeded;
        }
        if !is_in_danger(me, me.position(), margin) {
            release(call, ticket);
            return if self.0.wait {
                Status::InProgress
            } else {
                Status::Succeeded
            };
        }
        if progress(call, *ticket) == Status::Failed {
            return Status::Failed;
        }
        // Another area may have been put where it is going.
        let goal = ticket
            .and_then(|ticket| me.move_of(ticket))
            .map(|it| it.goal);
        if matches!(goal, Some(Place::Point(goal)) if !is_in_danger(me, goal, margin)) {
            return Status::InProgress;
        }
        release(call, ticket);
        let Some(goal) = way_out(me, margin) else {
            return Status::Failed;
        };
        let mut walk = Move::to(goal);
        (walk.agent_radius, walk.speed) = (false, self.0.speed);
        *ticket = Some(call.move_to(walk));
        Status::InProgress
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: Outcome) {
        release(call, ticket);
    }
}

node! {
    /// A condition that enough of those whom the actor has summoned are alive.
    HasSummoned {
        /// How many are enough. Default 1.
        at_least: u32 = 1_u32,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for HasSummoned {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let at_least = self.at_least as usize;
        let test = tree.test(&describe("HasSummoned", self), move |call| {
            call.explain(|call| format!("it has {}", call.me.summoned().count()));
            call.me.summoned().count() >= at_least
        });
        Ok(test.watching(Watch::every_update()))
    }
}
