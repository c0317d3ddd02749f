//! Plays an archetype's montage for a kind of link, warped to the link's two ends.

use super::TraversalSystem;
use crate::animation::{Montage, PlayRequest, Playback, Requester};
use crate::base::{ActorId, Fault};
use crate::crowd::Crossing;
use crate::motion_warp::{
    self, Aim, EventKind, Play, Pose, Target, TargetId, Translation, WarpWindow, look_at_yaw,
};
use crate::navmesh::LinkKind;

/// The names of the warp targets.
const START: &str = "LinkStart";
const END: &str = "LinkEnd";
/// A montage with no windows of its own faces along the link within this fraction of its length.
const TURN_FRACTION: f32 = 0.2;
/// The play rates that a montage is stretched between, to last as long as a built-in crossing.
const RATES: [f32; 2] = [0.01, 100.0];

/// Makes a montage that an archetype names for a link reach that link's ends: in height too, and
/// with no window of its own.
pub(crate) fn fit_to_links(montage: &mut Montage) {
    let mut def = montage.timeline.definition().clone();
    if def.warps.is_empty() && !def.root.is_empty() {
        let mut whole = WarpWindow::new(0.0, def.length, END);
        whole.time_multiplier = TURN_FRACTION;
        def.warps.push(whole);
    }
    for warp in (def.warps.iter_mut()).filter(|warp| [START, END].contains(&&*warp.target)) {
        (warp.ignore_vertical, warp.aim) = (false, Aim::Match);
    }
    if let Ok(timeline) = motion_warp::Montage::new(def) {
        montage.timeline = timeline;
    }
}

/// Fails for a montage whose root motion would not take an actor to the end of a link.
pub(crate) fn check_link_montage(name: &str, montage: &Montage) -> Result<(), Fault> {
    let arrives = |warp: &WarpWindow| {
        warp.target == END && matches!(warp.translation, Translation::Skew | Translation::Simple)
    };
    let warps = &montage.timeline.definition().warps;
    if warps.is_empty() || warps.iter().any(arrives) {
        return Ok(());
    }
    let cause = format!("the montage `{name}` has warp windows, but none that moves it to `{END}`");
    Err(Fault::about(name, cause))
}

impl TraversalSystem<'_> {
    pub(super) fn start_montage(
        &mut self,
        id: ActorId,
        link: LinkKind,
        crossing: Crossing,
    ) -> Option<()> {
        let actor = &self.animation.actors[id];
        let (kind, agent) = (
            &self.kinds[actor.kind],
            self.bodies.crowd.agent(actor.agent?)?,
        );
        let chosen = kind.link_montages.get(&link)?;
        let moves = |montage: u32| {
            self.animation.defs.montages[montage]
                .timeline
                .has_root_motion()
        };
        let montage = match crossing.end.y < crossing.start.y - kind.def.radius {
            // Root motion that climbs a ladder cannot be bent into coming down it.
            true => (chosen.down).or(chosen
                .usual
                .filter(|&it| link != LinkKind::Ladder || !moves(it))),
            false => chosen.usual,
        };
        let has_root_motion = montage.is_some_and(moves);
        let (agent_id, seconds) = (agent.id(), agent.crossing_seconds()?);
        let entry = agent.next_link().map_or(crossing.start, |it| it.start);
        let facing = agent
            .link_facing()
            .and_then(|way| look_at_yaw(entry, entry + way));
        let yaw = facing.unwrap_or(actor.pose.yaw);
        if !has_root_motion && !kind.def.game_crosses_links {
            self.bodies.crowd.hand_back_link(agent_id).ok()?;
        }
        let montage = montage?;
        let length = self.animation.defs.montages[montage]
            .timeline
            .definition()
            .length;
        let rate = match has_root_motion {
            true => 1.0,
            false => (length / seconds).clamp(RATES[0], RATES[1]),
        };
        let request = PlayRequest::new(montage, Requester::Nobody, false);
        self.animation.play(id, request, Play::default().rate(rate));
        for (name, position) in [(START, entry), (END, crossing.end)] {
            let target = Target::Pose(Pose::new(position, yaw));
            (self.animation.animators[id]
                .player
                .set_target(TargetId::new(name), target))
            .ok()?;
        }
        self.state.animated.insert(id);
        Some(())
    }

    /// Ends the crossings whose montages have ended, and the montages whose crossings have.
    pub(super) fn follow_montages(&mut self) {
        let mut animated = std::mem::take(&mut self.state.animated);
        animated.retain(|&id| {
            let goes_on = self.follow_montage(id).is_some();
            if let Some(animator) = self.animation.animators.get_mut(id).filter(|_| !goes_on) {
                animator.player.remove_target(TargetId::new(START));
                animator.player.remove_target(TargetId::new(END));
            }
            goes_on
        });
        self.state.animated = animated;
    }

    /// Returns nothing once there is no more to follow.
    fn follow_montage(&mut self, id: ActorId) -> Option<()> {
        let actor = self.animation.actors.get(id)?;
        let kind = &self.kinds[actor.kind];
        let is_its_own = |playback: &&Playback| {
            let montage = Some(playback.request.montage);
            playback.request.requester == Requester::Nobody
                && (kind.link_montages.values()).any(|it| [it.usual, it.down].contains(&montage))
        };
        let playback = self.animation.animators[id]
            .playback
            .as_ref()
            .filter(is_its_own);
        let agent = actor.agent.and_then(|agent| self.bodies.crowd.agent(agent));
        let carried = agent.filter(|it| it.is_carried_by_game()).map(|it| it.id());
        let montages = &self.animation.defs.montages;
        let carries = |playback: &Playback| {
            montages[playback.request.montage]
                .timeline
                .has_root_motion()
        };
        if let Some(agent) = carried
            && !playback.is_some_and(carries)
            && !kind.def.game_crosses_links
        {
            // Another montage has taken its place.
            self.bodies.crowd.hand_back_link(agent).ok()?;
            return None;
        }
        let playback = playback?;

        let is_complete = (playback.passed.iter()).any(|event| event.kind == EventKind::Completed);
        match (carried, carries(playback)) {
            (Some(agent), true) if is_complete => self.bodies.crowd.finish_link(agent).ok()?,
            (Some(_), true) => return Some(()),
            (_, false) if is_complete => {}
            (_, false) if agent.is_some_and(|it| it.crossing().is_some()) => return Some(()),
            // It was killed, teleported or knocked off.
            (None, true) => self.animation.stop(id, Some(Requester::Nobody)),
            (_, false) => {}
        }
        None
    }
}
