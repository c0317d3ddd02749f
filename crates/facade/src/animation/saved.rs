//! Montages and warp targets.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{AnimationDefs, AnimationSystem, Animators, PlayRequest, Playback};
use crate::base::{
    ActorId, HasChanged, Held, Losses, Place, SnapshotError, Ticket, damaged, saved_actor,
};
use crate::combat::Swing;
use crate::gas_lite::{MontageOutcome, PlayId};
use crate::motion_warp::{Event, EventKind, LastingState, Player, Pose, TargetId};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    pub animators: Vec<Animator>,
    pub montages: Vec<Held<()>>,
    pub warp_targets: Vec<Held<TargetId>>,
    /// Where each of `warp_targets` is.
    #[serde(default)]
    pub warp_places: Vec<Option<Place>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Animator {
    pub actor: ActorId,
    pub player: LastingState<ActorId>,
    pub montage: Option<Montage>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Montage {
    pub name: String,
    pub requester: Requester,
    pub level: f32,
    pub looping: bool,
    pub open: Vec<Window>,
    /// What it passed in a step that is half taken.
    pub passed: Vec<Event>,
    /// The pose before the latest move.
    pub from: Pose,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Requester {
    Ability(PlayId),
    Ticket(Ticket),
    Nobody,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Window {
    index: u32,
    victims: Vec<ActorId>,
    ends: Option<[Vec3; 2]>,
}

impl Montage {
    fn of(playback: &Playback, defs: &AnimationDefs) -> Self {
        let open = playback.open.iter().map(|(index, swing)| Window {
            index: *index,
            victims: swing.victims.to_vec(),
            ends: swing.ends,
        });
        Self {
            name: defs.montages.name(playback.request.montage).to_string(),
            requester: match playback.request.requester {
                super::Requester::Ability(play) => Requester::Ability(play),
                super::Requester::Ticket(ticket) => Requester::Ticket(ticket),
                super::Requester::Nobody => Requester::Nobody,
            },
            level: playback.request.level,
            looping: playback.request.looping,
            open: open.collect(),
            passed: playback.passed.clone(),
            from: playback.from,
        }
    }

    /// Who asked for it, but nothing of its windows.
    fn playback(&self, montage: u32) -> Playback {
        let requester = match self.requester {
            Requester::Ability(play) => super::Requester::Ability(play),
            Requester::Ticket(ticket) => super::Requester::Ticket(ticket),
            Requester::Nobody => super::Requester::Nobody,
        };
        Playback {
            request: PlayRequest {
                montage,
                requester,
                level: self.level,
                looping: self.looping,
            },
            open: Vec::new(),
            passed: Vec::new(),
            from: self.from,
        }
    }

    /// Goes on where it was, if today's montage has the same windows open there.
    fn resume(
        &self,
        player: &LastingState<ActorId>,
        defs: &AnimationDefs,
    ) -> Option<(Player<ActorId>, Playback)> {
        let index = defs.montages.index(&self.name)?;
        let montage = &defs.montages[index];
        let player = Player::restore_lasting(player, Some(&montage.timeline)).ok()?;
        let mut open: Vec<_> = self.open.iter().map(|open| open.index as usize).collect();
        open.sort_unstable();
        let exists = |window: usize| window < montage.windows.len();
        // Until what was passed has been acted on, the open windows lag behind the player's.
        let windows_fit = match &self.passed[..] {
            [] => player.open_windows().eq(open),
            _ => open.into_iter().all(exists),
        };
        let events_fit = self.passed.iter().all(|event| match event.kind {
            EventKind::Notify(index) => index < montage.notifies.len(),
            EventKind::Begin(window) | EventKind::End(window) | EventKind::Tick { window, .. } => {
                exists(window)
            }
            _ => true,
        });
        let open = self.open.iter().map(|window| {
            let (victims, ends) = (window.victims[..].into(), window.ends);
            (window.index, Swing { victims, ends })
        });
        let mut playback = self.playback(index);
        (playback.open, playback.passed) = (open.collect(), self.passed.clone());
        (windows_fit && events_fit).then_some((player, playback))
    }
}

impl Section {
    pub fn of(animators: &Animators, defs: &AnimationDefs) -> Self {
        let mut saved = Self::default();
        for (actor, animator) in animators.iter() {
            let montage = (animator.playback.as_ref()).map(|playback| Montage::of(playback, defs));
            if let Some(Requester::Ticket(ticket)) = montage.as_ref().map(|it| it.requester) {
                saved.montages.push(Held::new(actor, ticket, ()));
            }
            for &(ticket, name, place) in &animator.warp_targets {
                saved.warp_places.push(place);
                saved.warp_targets.push(Held::new(actor, ticket, name));
            }
            let player = animator.player.save().into();
            saved.animators.push(Animator {
                actor,
                player,
                montage,
            });
        }
        saved
    }

    /// After combat, since an ability hears that its montage was interrupted.
    pub fn restore(
        self,
        mut system: AnimationSystem<'_>,
        has_changed: HasChanged<'_>,
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        for held in &self.montages {
            held.reopen(system.actors)?;
        }
        for (index, held) in self.warp_targets.iter().enumerate() {
            let place = self.warp_places.get(index).copied().flatten();
            held.reopen(system.actors)?;
            (system.animators[held.actor].warp_targets).push((held.ticket, held.what, place));
        }
        for saved in self.animators {
            saved_actor(system.actors, saved.actor)?;
            let (id, animator) = (saved.actor, &mut system.animators[saved.actor]);
            let montage = saved.montage.as_ref();
            let kept = montage.filter(|montage| !has_changed("montage", &montage.name));
            if let Some((player, playback)) =
                kept.and_then(|it| it.resume(&saved.player, system.defs))
            {
                (animator.player, animator.playback) = (player, Some(playback));
                continue;
            }
            let idle = Player::restore_lasting::<(), ()>(&saved.player.without_montage(), None);
            animator.player = idle.map_err(damaged)?;
            if let Some(montage) = montage {
                let what = format!("the montage `{}` was interrupted", montage.name);
                losses.add(Some(id), ("montage", &montage.name), what);
                // Whoever asked for it must hear. With no window open, its index is not read.
                animator.playback = Some(montage.playback(0));
                system.end(id, MontageOutcome::Interrupted);
            }
        }
        Ok(())
    }
}
