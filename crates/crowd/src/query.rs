//! Questions about where the bodies are, between steps.

use glam::{Vec2, Vec3};
use parry3d::math::Pose;
use parry3d::query::{self, ShapeCastOptions};
use parry3d::shape::{Ball, Shape};

use crate::plane::{flat, to_segment};
use crate::{AgentId, AgentView, Crowd};

/// A body that a moving shape meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepHit {
    /// Whose it is.
    pub agent: AgentId,
    /// The fraction of the displacement travelled before the touch; 0 if they overlap at the start.
    pub fraction: f32,
    /// Where on the body they touch.
    pub point: Vec3,
    /// The body's outward normal there.
    pub normal: Vec3,
}

/// Each query clears the list it is given and fills it. Sidelined agents are never found, and a
/// query that is not finite finds nobody.
impl Crowd {
    /// Visits at least every agent whose axis is within `radius` of `center`, seen from above.
    fn candidates<'a>(&'a self, center: Vec2, radius: f32, mut visit: impl FnMut(AgentView<'a>)) {
        if !center.is_finite() || radius.is_nan() || radius < 0.0 {
            return;
        }
        self.index.visit(center, radius, |index| {
            let found = self.state.at(index);
            if let Some(found) = found.filter(|(_, agent)| !agent.is_sidelined()) {
                visit(AgentView::new(found));
            }
        });
    }

    /// The agents whose feet are within `radius` of `center`, by id.
    pub fn within_radius(&self, center: Vec3, radius: f32, found: &mut Vec<AgentId>) {
        found.clear();
        self.for_each_within_radius(center, radius, |agent| found.push(agent.id()));
        found.sort_unstable();
    }

    /// As [`within_radius`](Self::within_radius), without a list. The order is arbitrary, and may
    /// differ after a restore.
    pub fn for_each_within_radius<'a>(
        &'a self,
        center: Vec3,
        radius: f32,
        mut visit: impl FnMut(AgentView<'a>),
    ) {
        self.candidates(flat(center), radius, |agent| {
            if agent.position().distance_squared(center) <= radius * radius {
                visit(agent);
            }
        });
    }

    /// The agents whose capsules overlap a shape, by id.
    pub fn overlap(&self, pose: &Pose, shape: &dyn Shape, found: &mut Vec<AgentId>) {
        let bounds = shape.compute_bounding_sphere(pose);
        self.those_near(flat(bounds.center()), bounds.radius(), found, |agent| {
            let body = Pose::from_translation(agent.position());
            query::intersection_test(pose, shape, &body, &agent.local_capsule())
                .is_ok_and(|test| test.intersecting)
        });
    }

    /// The agents that reach into a circle, seen from above, and pass `test`, by id.
    fn those_near(
        &self,
        center: Vec2,
        radius: f32,
        found: &mut Vec<AgentId>,
        test: impl Fn(AgentView<'_>) -> bool,
    ) {
        found.clear();
        self.candidates(center, radius + self.index.largest_radius, |agent| {
            let reach = radius + agent.settings().radius;
            if flat(agent.position()).distance(center) <= reach && test(agent) {
                found.push(agent.id());
            }
        });
        found.sort_unstable();
    }

    /// The agents whose capsules overlap a sphere, by id.
    pub fn overlap_sphere(&self, center: Vec3, radius: f32, found: &mut Vec<AgentId>) {
        self.overlap(&Pose::from_translation(center), &Ball::new(radius), found);
    }

    /// The agents whose capsules overlap the capsule round a segment, by id.
    pub fn overlap_capsule(&self, start: Vec3, end: Vec3, radius: f32, found: &mut Vec<AgentId>) {
        let way = end - start;
        if !way.is_finite() {
            return found.clear();
        }
        let reach = flat(way).length() / 2.0 + radius;
        self.those_near(flat(start.midpoint(end)), reach, found, |agent| {
            agent.overlaps_capsule(start, end, radius)
        });
    }

    /// Every body that a shape meets as it moves by `displacement`, soonest first and then by id.
    pub fn sweep(
        &self,
        pose: &Pose,
        shape: &dyn Shape,
        displacement: Vec3,
        hits: &mut Vec<SweepHit>,
    ) {
        hits.clear();
        let bounds = shape.compute_bounding_sphere(pose);
        let (start, end) = (flat(bounds.center()), flat(bounds.center() + displacement));
        let range = start.distance(end) / 2.0 + bounds.radius() + self.index.largest_radius;
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        self.candidates(start.midpoint(end), range, |agent| {
            let feet = agent.position();
            if to_segment(flat(feet), start, end).length()
                > bounds.radius() + agent.settings().radius
            {
                return;
            }
            let (body, capsule) = (Pose::from_translation(feet), agent.local_capsule());
            // A shot starts inside its shooter, where the search for any shape is at its slowest.
            if let Some(ball) = shape.as_ball() {
                let center = pose.translation - feet;
                let (bottom, top) = (capsule.segment.a.y, capsule.segment.b.y);
                let on_axis = Vec3::Y * center.y.max(bottom).min(top);
                if center.distance(on_axis) < ball.radius + capsule.radius {
                    let normal = (center - on_axis).normalize_or(Vec3::X);
                    return hits.push(SweepHit {
                        agent: agent.id(),
                        fraction: 0.0,
                        point: feet + on_axis + normal * capsule.radius,
                        normal,
                    });
                }
            }
            if let Ok(Some(hit)) = query::cast_shapes(
                pose,
                displacement,
                shape,
                &body,
                Vec3::ZERO,
                &capsule,
                options,
            ) {
                let (point, normal) = (feet + hit.witness2, hit.normal2);
                hits.push(SweepHit {
                    agent: agent.id(),
                    fraction: hit.time_of_impact,
                    point,
                    normal,
                });
            }
        });
        hits.sort_unstable_by(|a, b| {
            a.fraction
                .total_cmp(&b.fraction)
                .then(a.agent.cmp(&b.agent))
        });
    }

    /// [`sweep`](Self::sweep) for a sphere that moves from `start` to `end`.
    pub fn sweep_sphere(&self, start: Vec3, end: Vec3, radius: f32, hits: &mut Vec<SweepHit>) {
        self.sweep(
            &Pose::from_translation(start),
            &Ball::new(radius),
            end - start,
            hits,
        );
    }

    /// The agents whose capsules are at most `gap` metres from this one's, by id. Avoidance keeps
    /// bodies a few centimetres apart, so 0.05 is a good gap for a sense of touch.
    pub fn touching(&self, id: AgentId, gap: f32, found: &mut Vec<AgentId>) {
        found.clear();
        if let Some(agent) = self.agent(id) {
            self.for_each_touching(agent, gap, |other| found.push(other));
        }
        found.sort_unstable();
    }

    /// Every pair that is [`touching`](Self::touching), once, in order, with the lower id first.
    pub fn touching_pairs(&self, gap: f32, pairs: &mut Vec<(AgentId, AgentId)>) {
        pairs.clear();
        for agent in self.agents() {
            let first = pairs.len();
            self.for_each_touching(agent, gap, |other| {
                if agent.id() < other {
                    pairs.push((agent.id(), other));
                }
            });
            pairs[first..].sort_unstable();
        }
    }

    fn for_each_touching(&self, agent: AgentView<'_>, gap: f32, mut visit: impl FnMut(AgentId)) {
        if agent.status() == crate::Status::Sidelined {
            return;
        }
        let own = agent.capsule();
        self.candidates(
            flat(agent.position()),
            own.radius + self.index.largest_radius + gap,
            |other| {
                let theirs = other.capsule();
                let across = flat(other.position() - agent.position()).length_squared();
                let rise = (theirs.segment.a.y - own.segment.b.y)
                    .max(own.segment.a.y - theirs.segment.b.y)
                    .max(0.0);
                if other.id() != agent.id()
                    && (across + rise * rise).sqrt() <= own.radius + theirs.radius + gap
                {
                    visit(other.id());
                }
            },
        );
    }
}
