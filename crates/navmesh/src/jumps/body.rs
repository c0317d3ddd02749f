//! The body that jumps, and the distances that follow from its size.

use crate::bake::Plan;
use crate::jump::JumpLimits;

/// All in metres.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub limits: JumpLimits,
    pub radius: f32,
    pub height: f32,
    pub climb: f32,
    pub cell: f32,
    /// How far inside the mesh's edge a link ends.
    pub inset: f32,
    /// The furthest that the mesh's edge is from the level's.
    pub setback: f32,
    /// The furthest from the mesh's edge that a link can land.
    pub range: f32,
}

impl Body {
    /// `None` unless the plan asks for jumps.
    pub fn of(plan: &Plan) -> Option<Self> {
        let settings = &plan.settings;
        let cell = plan.cell_size as f32;
        Some(Self {
            limits: settings.jumps?,
            // A body with no width could not be told from the ground that it stands on.
            radius: settings.agent_radius.max(0.1 * cell),
            height: settings.agent_height,
            climb: plan.joining_height(),
            cell,
            inset: plan.jump_inset(),
            setback: plan.jump_setback(),
            range: plan.jump_range(),
        })
    }

    /// The distance between probes along a wall.
    pub fn spacing(&self) -> f32 {
        (1.25 * self.radius).max(2.0 * self.cell)
    }

    /// Above the feet. The margin lets a wall of exactly the limit pass.
    pub fn highest_crossed(&self) -> f32 {
        self.limits.up.max(self.climb) + 0.01
    }

    /// How far below the feet a link can end, or start if it only leads up.
    pub fn deepest(&self) -> f32 {
        self.limits.down.max(self.limits.up) + self.climb
    }

    /// A link must save this much, over a walk or another link.
    pub fn least_saving(&self) -> f32 {
        1.5 * self.height
    }

    /// No polygon further than this from a tile can affect its links.
    pub fn influence(&self) -> f32 {
        self.range + 2.0 * self.inset + self.least_saving()
    }
}
