//! Acts on what montages passed in a step: notifies, windows and their weapons, and endings.

use super::{
    AnimationDefs, AnimationSystem, Animators, NotifyAction, PlayRequest, Playback, Requester,
    SparePlaybacks,
};
use crate::base::{ActorId, EventKind};
use crate::combat::{Attack, CombatSystem, Swing, Weapon};
use crate::gas_lite::{self, Cue, CuePhase, MontageOutcome};
use crate::motion_warp::{EventKind as Passed, Play};

pub(crate) struct NotifySystem<'a> {
    pub defs: &'a AnimationDefs,
    pub animators: &'a mut Animators,
    pub spares: &'a mut SparePlaybacks,
    pub combat: CombatSystem<'a>,
}

impl NotifySystem<'_> {
    fn animation(&mut self) -> AnimationSystem<'_> {
        AnimationSystem {
            defs: self.defs,
            actors: self.combat.actors,
            abilities: self.combat.abilities,
            animators: self.animators,
            spares: self.spares,
            events: self.combat.events,
        }
    }

    /// `actors` are those whose montages passed something in this step, in order.
    pub fn step(&mut self, actors: &[ActorId]) {
        for &id in actors {
            let mut next = 0;
            while let Some(playback) = playback(self.animators, id) {
                let Some(passed) = playback.passed.get(next) else {
                    playback.passed.clear();
                    break;
                };
                let (kind, request) = (passed.kind, playback.request);
                self.act_on(id, kind, request);
                next += 1;
            }
        }
    }

    /// Counts a hit that the game found against the first weapon that is live, if there is one.
    pub fn report_hit(&mut self, id: ActorId, victim: ActorId) -> Option<()> {
        let playback = playback(self.animators, id)?;
        let montage = &self.defs.montages[playback.request.montage];
        let (weapon, swing) = (playback.open.iter_mut())
            .find_map(|(window, swing)| Some((montage.weapon(*window)?, swing)))?;
        self.combat.hit(id, weapon, swing, victim, None);
        Some(())
    }

    fn act_on(&mut self, id: ActorId, passed: Passed, request: PlayRequest) -> Option<()> {
        let (montages, playback) = (&self.defs.montages, playback(self.animators, id)?);
        let montage = &montages[request.montage];
        match passed {
            Passed::Notify(index) => self.notify(id, &montage.notifies[index], request)?,
            Passed::Begin(index) | Passed::End(index) => {
                let (index, open) = (index as u32, matches!(passed, Passed::Begin(_)));
                let closed = playback
                    .open
                    .extract_if(.., |(other, _)| *other == index)
                    .last();
                if closed.is_some_and(|(_, swing)| swing.ends.is_none() && swing.victims.is_empty())
                    && !open
                    && montage
                        .weapon(index)
                        .is_some_and(|weapon| weapon.lacks_grip)
                {
                    let warning = Weapon::lacks_grip_warning(montages.name(request.montage));
                    self.combat.events.warn(id, warning);
                }
                if open {
                    playback.open.reserve_exact(1);
                    playback.open.push((index, Swing::default()));
                }
                (self.animation()).announce_window(id, request.montage, index, open);
            }
            Passed::Tick { window, from, to } => {
                let (window, mut open) = (window as u32, playback.open.iter_mut());
                let (_, swing) = open.find(|(index, _)| *index == window)?;
                let live = (montage.weapon(window)?, swing);
                (self.combat).sweep_weapon(id, live, playback.from, [from, to]);
            }
            Passed::BlendOut => {
                if let Requester::Ability(play) = request.requester {
                    (self.combat.abilities).report_montage(id, play, MontageOutcome::BlendOut);
                }
            }
            Passed::Completed if request.looping => {
                // Ending the playback would tell the requester, who must hear nothing.
                self.spares.keep(self.animators[id].playback.take()?);
                self.animation().play(id, request, Play::default());
            }
            Passed::Completed => self.animation().end(id, MontageOutcome::Completed),
            _ => {}
        }
        Some(())
    }

    fn notify(&mut self, id: ActorId, action: &NotifyAction, request: PlayRequest) -> Option<()> {
        let combat = &mut self.combat;
        match action {
            NotifyAction::Sound(sound) => self.animation().sound(id, *sound),
            NotifyAction::Cue(tag) => {
                (combat.abilities).send_cue(id, Cue::new(*tag, CuePhase::Executed))
            }
            NotifyAction::Event(tag) => combat.send(id, gas_lite::Event::new(*tag).by(id)),
            NotifyAction::Projectile(gun) => combat.fire(attack(combat, id, request), gun)?,
            NotifyAction::Area(blast) => combat.blast(attack(combat, id, request), blast)?,
            NotifyAction::Summon(def) => combat.summon(id, attack(combat, id, request).target, def),
            NotifyAction::Named(name) => {
                let name = name.clone();
                combat.events.record(id, EventKind::Notify { name });
            }
        }
        Some(())
    }
}

/// An attack of a montage, with the ability that waits for that montage if there is one.
fn attack(combat: &CombatSystem<'_>, owner: ActorId, request: PlayRequest) -> Attack {
    let playing = combat.abilities.actor(owner).and_then(|abilities| {
        let (play, run) = abilities.montage()?;
        (request.requester == Requester::Ability(play)).then(|| (run, abilities.montage_target()))
    });
    Attack {
        owner,
        level: request.level,
        ability: playing.map(|(run, _)| run.ability),
        target: playing.and_then(|(_, target)| target),
    }
}

fn playback(animators: &mut Animators, id: ActorId) -> Option<&mut Playback> {
    animators.get_mut(id)?.playback.as_mut()
}
