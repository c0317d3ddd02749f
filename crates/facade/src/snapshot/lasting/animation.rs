//! Montages and warp targets.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Held, Target, held};
use crate::defs::Catalog;
use crate::gas_lite::{MontageOutcome, PlayId};
use crate::geometry::ActorId;
use crate::motion_warp::{Event, EventKind, LastingState, Player, Pose, TargetId};
use crate::phases::stage::Stage;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{Asker, Hold, OpenWindow, Performance, Stores, Ticket};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub animators: Vec<Animator>,
    pub montages: Vec<Held<()>>,
    pub warp_targets: Vec<Held<TargetId>>,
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
    fn of(performance: &Performance, catalog: &Catalog) -> Self {
        let open = performance.open.iter().map(|window| Window {
            index: window.index,
            victims: window.victims.clone(),
            ends: window.ends,
        });
        Self {
            name: catalog.montages.name(performance.montage).to_string(),
            requester: match performance.asker {
                Asker::Ability(play) => Requester::Ability(play),
                Asker::Ticket(ticket) => Requester::Ticket(ticket),
                Asker::Nobody => Requester::Nobody,
            },
            level: performance.level,
            looping: performance.looping,
            open: open.collect(),
            passed: performance.passed.clone(),
            from: performance.from,
        }
    }

    /// Who asked for it, but nothing of its windows.
    fn performance(&self, montage: u32) -> Performance {
        Performance {
            montage,
            asker: match self.requester {
                Requester::Ability(play) => Asker::Ability(play),
                Requester::Ticket(ticket) => Asker::Ticket(ticket),
                Requester::Nobody => Asker::Nobody,
            },
            level: self.level,
            looping: self.looping,
            open: Vec::new(),
            passed: Vec::new(),
            from: self.from,
        }
    }

    /// Goes on where it was, if today's montage has the same windows open there.
    fn resume(
        &self,
        player: &LastingState<ActorId>,
        target: &Target<'_>,
    ) -> Option<(Player<ActorId>, Performance)> {
        let index = target.catalog.montages.index(&self.name)?;
        let montage = &target.catalog.montages[index];
        let player = Player::restore_lasting(player, Some(&montage.timeline)).ok()?;
        let mut open: Vec<_> = self
            .open
            .iter()
            .map(|window| window.index as usize)
            .collect();
        open.sort_unstable();
        let exists = |window: usize| window < montage.stretches.len();
        // Until the fight has heard what was passed, its windows lag behind the player's.
        let windows_fit = match &self.passed[..] {
            [] => player.open_windows().eq(open),
            _ => open.into_iter().all(exists),
        };
        let events_fit = self.passed.iter().all(|event| match event.kind {
            EventKind::Notify(index) => index < montage.moments.len(),
            EventKind::Begin(window) | EventKind::End(window) | EventKind::Tick { window, .. } => {
                exists(window)
            }
            _ => true,
        });
        let open = self.open.iter().map(|window| OpenWindow {
            index: window.index,
            victims: window.victims.clone(),
            ends: window.ends,
        });
        let performance = Performance {
            open: open.collect(),
            passed: self.passed.clone(),
            ..self.performance(index)
        };
        (windows_fit && events_fit && !target.has_changed("montage", &self.name))
            .then_some((player, performance))
    }
}

impl Animator {
    fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        let (id, montage) = (self.actor, self.montage.as_ref());
        if let Some((player, performance)) =
            montage.and_then(|montage| montage.resume(&self.player, target))
        {
            let actor = target.actor(id)?;
            (actor.player, actor.performance) = (player, Some(performance));
            return Ok(());
        }
        let idle = Player::restore_lasting::<(), ()>(&self.player.without_montage(), None);
        target.actor(id)?.player = idle.map_err(damaged)?;
        if let Some(montage) = montage {
            let what = format!("the montage `{}` was interrupted", montage.name);
            target
                .losses
                .add(Some(id), ("montage", &montage.name), what);
            // Whoever asked for it must hear. With no window open, its index is not read.
            target.actor(id)?.performance = Some(montage.performance(0));
            Stage::new(target.catalog, &mut target.stores).end(id, MontageOutcome::Interrupted);
        }
        Ok(())
    }
}

impl Section {
    pub(super) fn of(catalog: &Catalog, stores: &Stores) -> Self {
        let animators = stores.actors.iter().map(|(id, actor)| Animator {
            actor: id,
            player: actor.player.save().into(),
            montage: actor
                .performance
                .as_ref()
                .map(|performance| Montage::of(performance, catalog)),
        });
        Self {
            animators: animators.collect(),
            montages: held(stores, |_, hold| {
                matches!(hold, Hold::Montage).then_some(())
            }),
            warp_targets: held(stores, |_, hold| match hold {
                Hold::WarpTarget(name) => Some(*name),
                _ => None,
            }),
        }
    }

    /// After combat, since an ability hears that its montage was interrupted.
    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        for held in &self.montages {
            target.hold(held, Hold::Montage)?;
        }
        for held in &self.warp_targets {
            target.hold(held, Hold::WarpTarget(held.what))?;
        }
        self.animators
            .into_iter()
            .try_for_each(|animator| animator.restore(target))
    }
}
