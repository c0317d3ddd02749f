//! What avoidance made of an agent's preferred velocity, kept until it next looks round.

use glam::Vec2;

/// It looks round again when its route turns by more than the angle with this tangent (20°).
const MAX_TURN: f32 = 0.36;
/// Or lets it go more than this many times as fast.
const MAX_SPEED_UP: f32 = 1.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub preferred: Vec2,
    /// The velocity that it accelerates towards.
    pub chosen: Vec2,
    /// Nobody was in its way or about to be.
    pub is_clear: bool,
}

impl Course {
    /// Whether the chosen velocity is more than a tenth off the preferred one.
    #[inline]
    pub fn is_detour(&self) -> bool {
        self.chosen.distance_squared(self.preferred) > 0.01 * self.preferred.length_squared()
    }

    /// The chosen velocity, turned and scaled as the preferred one has been since. Nothing if that
    /// has changed too much for the choice to hold.
    #[inline]
    pub fn adapted_to(&self, preferred: Vec2) -> Option<Vec2> {
        if preferred == self.preferred {
            return Some(self.chosen);
        }
        let squared = self.preferred.length_squared();
        let (along, across) = (
            self.preferred.dot(preferred),
            self.preferred.perp_dot(preferred),
        );
        (across.abs() < MAX_TURN * along && along < MAX_SPEED_UP * squared)
            .then(|| (Vec2::new(along, across) / squared).rotate(self.chosen))
    }
}
