//! Reading an agent's dealings with links and platforms.

use glam::Vec3;

use crate::agent::Stage;
use crate::plane::{flat_distance, lift};
use crate::traversal::Trajectory;
use crate::{AgentView, Crossing, LinkStyle, PlatformCall};

impl AgentView<'_> {
    /// The link that it is queueing for, is about to take or is on, between the ends that its route gave.
    pub fn next_link(self) -> Option<Crossing> {
        let passage = self
            .agent
            .passage
            .as_ref()
            .filter(|it| it.stage != Stage::Approaching)?;
        Some(Crossing {
            link: passage.link,
            start: passage.entry,
            end: passage.exit,
        })
    }

    /// The level direction that it should face because of a link: towards one that it waits for,
    /// along one that it is on, and into a ladder whichever way it climbs.
    pub fn link_facing(self) -> Option<Vec3> {
        let passage = self.agent.passage.as_ref()?;
        passage.facing(self.agent.position).map(lift)
    }

    /// How long the whole of the built-in crossing that it is on takes, in seconds.
    pub fn crossing_seconds(self) -> Option<f32> {
        Trajectory::of(self.agent).map(|path| path.seconds())
    }

    /// Whether it is on a link, and waits for [`finish_link`](crate::Crowd::finish_link).
    pub fn is_carried_by_game(self) -> bool {
        self.agent.footing.crossing().is_some() && self.agent.is_carried_by_game()
    }

    /// Where its body would come down if it went limp on its link, as when it is killed.
    pub fn fall_point(self) -> Option<Vec3> {
        let (end, position) = (self.crossing()?.end, self.agent.position);
        let passage = self.agent.passage.as_deref();
        let Some(passage) = passage.filter(|it| it.rules.style != LinkStyle::Jump) else {
            return Some(end);
        };
        let is_below = |point: &Vec3| point.y <= position.y + self.agent.settings.radius / 2.0;
        let distance = |point: &Vec3| flat_distance(*point, position);
        let ends = [end, passage.entry].into_iter().filter(is_below);
        Some(
            ends.min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .unwrap_or(end),
        )
    }

    /// The surface's id of the platform that it is on, or is stepping onto or off.
    pub fn platform(self) -> Option<u32> {
        self.agent.platform()
    }

    /// How the ground under it moved in the last step. Its own velocities do not include this.
    pub fn platform_velocity(self) -> Vec3 {
        self.agent.platform_velocity()
    }

    /// The stop at which it wants a platform.
    pub fn platform_call(self) -> Option<PlatformCall> {
        let passage = self.agent.passage.as_ref()?;
        let stop = passage.rules.stop?;
        (passage.stage != Stage::Approaching || !stop.is_boarding).then_some(PlatformCall {
            platform: stop.platform,
            stop: stop.stop,
            is_boarding: stop.is_boarding,
            is_passing: passage.is_passing(),
            is_crossing: passage.stage == Stage::Crossing,
        })
    }
}
