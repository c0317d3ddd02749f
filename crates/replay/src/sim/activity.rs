//! What an actor has lately done, which the simulation reports once and does not keep.

use std::sync::Arc;

use glam::Vec3;
use skirmish::{ActorId, DoorPhase, Event, EventKind, ExplainedQuery, World};

use super::queries;
use crate::crowd::place;
use crate::{Scoring, Section};

#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    /// The door that it is opening.
    pub door: Option<Vec3>,
    /// With the tick of its query. It is converted once, and shared by the frames that show it.
    scoring: Option<(u64, Arc<Scoring>)>,
    fired: u32,
    struck: u32,
    last_shot: Option<Shot>,
}

#[derive(Clone, Debug)]
struct Shot {
    projectile: u32,
    time: f64,
    target: Option<ActorId>,
    /// Whom it met, and where it ended.
    impact: Option<(Option<ActorId>, Vec3)>,
}

impl Activity {
    /// Takes in one of the actor's own events.
    pub fn note(&mut self, event: &Event) {
        match event.kind {
            EventKind::Door {
                phase, position, ..
            } => self.door = (phase == DoorPhase::Opening).then_some(position),
            EventKind::MoveEnded { .. } | EventKind::Died => self.door = None,
            EventKind::Fired {
                projectile, target, ..
            } => {
                self.fired += 1;
                self.last_shot = Some(Shot {
                    projectile,
                    time: event.t,
                    target,
                    impact: None,
                });
            }
            EventKind::Impact {
                projectile,
                target,
                position,
                ..
            } => {
                self.struck += u32::from(target.is_some());
                if let Some(shot) = &mut self.last_shot
                    && shot.projectile == projectile
                {
                    shot.impact = Some((target, position));
                }
            }
            _ => {}
        }
    }

    pub fn set_query(&mut self, world: World<'_>, query: Option<&ExplainedQuery>) {
        let kept = self.scoring.take();
        self.scoring = query.and_then(|query| {
            let kept = kept.filter(|(tick, it)| *tick == query.tick && it.name == *query.name);
            kept.or_else(|| Some((query.tick, queries::scoring(world, query)?.into())))
        });
    }

    pub fn scoring(&self) -> Option<Arc<Scoring>> {
        self.scoring.as_ref().map(|(_, scoring)| scoring.clone())
    }

    /// `None` for an actor that has not fired.
    pub fn shots(&self, world: World<'_>) -> Option<Section> {
        let (shot, mut section) = (self.last_shot.as_ref()?, Section::new("Shots"));
        section.row("Fired", self.fired);
        section.row("Met a body", self.struck);
        section.row("Last", format_args!("at {:.2} s", shot.time));
        if let Some(target) = shot.target {
            section.row("\u{b7} aimed at", world.show_actor(target));
        }
        match shot.impact {
            None => section.row("\u{b7} in flight", ""),
            Some((Some(met), _)) => section.row("\u{b7} met", world.show_actor(met)),
            Some((None, end)) => section.row("\u{b7} met nobody, ended at", place(end)),
        };
        Some(section)
    }
}
