//! Queueing reports, and finding whom each may concern.

use super::Perception;
use crate::grid::Index;
use crate::hearing::Sound;
use crate::report::{Origin, Report};
use crate::{ActorId, Broadcast, Damage, Error, NO_TEAM, Noise, Sense};
use glam::Vec3;

/// An actor's noise leaves from its middle, so that a kerb is no wall.
const ACTOR_NOISE_HEIGHT: f32 = 0.9;

/// Any other noise leaves from just above its place, so that the floor is no wall.
const PLACED_NOISE_HEIGHT: f32 = 0.1;

impl<Id: ActorId> Perception<Id> {
    fn queue(&mut self, report: Report<Id>) -> Result<(), Error<Id>> {
        report.check()?;
        self.reports.push(report);
        Ok(())
    }

    fn locate(&self, origin: Origin<Id>) -> Result<(Option<Id>, Vec3), Error<Id>> {
        match origin {
            Origin::Actor(id) => Ok((Some(id), self.actor(id)?.pose.position)),
            Origin::Place(location, instigator) => Ok((instigator, location)),
        }
    }

    /// Makes a noise, which the next update delivers.
    ///
    /// # Errors
    /// If a number is negative or not finite, or the noise is at the feet of an unknown actor.
    #[doc(alias = "ReportNoiseEvent", alias = "MakeNoise")]
    pub fn report_noise(&mut self, noise: Noise<Id>) -> Result<(), Error<Id>> {
        let Noise {
            origin,
            loudness,
            max_range,
            tag,
        } = noise;
        let (instigator, location) = self.locate(origin)?;
        let sound = Sound {
            instigator,
            location,
            loudness,
            max_range,
            tag,
            height: match origin {
                Origin::Actor(_) => ACTOR_NOISE_HEIGHT,
                Origin::Place(..) => PLACED_NOISE_HEIGHT,
            },
        };
        self.queue(Report::Noise(sound))?;
        self.latest_noise = Some(sound);
        Ok(())
    }

    /// Tells a victim, at the next update, who hurt it.
    ///
    /// # Errors
    /// If a number is negative or not finite, or an actor whose position is needed is unknown.
    #[doc(alias = "ReportDamageEvent")]
    pub fn report_damage(&mut self, damage: Damage<Id>) -> Result<(), Error<Id>> {
        let Damage {
            victim,
            origin,
            amount,
            hit_location,
            tag,
        } = damage;
        let hit = hit_location.unwrap_or(self.actor(victim)?.pose.position);
        let (instigator, location) = self.locate(origin)?;
        self.queue(Report::Damage {
            victim,
            instigator,
            amount,
            location,
            hit,
            tag,
        })
    }

    /// Tells `receiver`, at the next update, that `other` touched it at `point`.
    ///
    /// # Errors
    /// If the receiver is unknown or the point is not finite.
    pub fn report_touch(&mut self, receiver: Id, other: Id, point: Vec3) -> Result<(), Error<Id>> {
        self.slot(receiver)?;
        self.queue(Report::Touch {
            receiver,
            other,
            point,
        })
    }

    /// Tells the sender's teammates about an enemy, at the next update. They do not pass it on.
    /// An actor without a team has no teammates.
    ///
    /// # Errors
    /// If the sender is unknown, or a number is negative or not finite.
    #[doc(alias = "AITeamStimulusEvent", alias = "alert")]
    pub fn broadcast(&mut self, broadcast: Broadcast<Id>) -> Result<(), Error<Id>> {
        let sender = self.actor(broadcast.sender)?;
        self.queue(Report::Team {
            broadcast,
            team: sender.team,
            from: sender.pose.position,
        })
    }

    /// Tells one listener where `target` was, `age` seconds ago, as a [`Sense::Team`] stimulus at
    /// the next update. It is for games that decide for themselves who hears of what.
    ///
    /// # Errors
    /// If either actor is unknown, or a number is negative or not finite.
    pub fn tell(
        &mut self,
        listener: Id,
        target: Id,
        location: Vec3,
        age: f32,
    ) -> Result<(), Error<Id>> {
        self.slot(listener)?;
        self.slot(target)?;
        self.queue(Report::Told {
            listener,
            target,
            location,
            age,
        })
    }

    /// Asks where `target` will be in `seconds` if it keeps its velocity. The answer is a
    /// [`Sense::Prediction`] stimulus at the next update. It goes by the target's true pose; for one
    /// that goes by what the requester knows, use [`report_prediction`](Self::report_prediction).
    ///
    /// # Errors
    /// If either actor is unknown, or `seconds` is negative or not finite.
    pub fn request_prediction(
        &mut self,
        requester: Id,
        target: Id,
        seconds: f32,
    ) -> Result<(), Error<Id>> {
        self.slot(requester)?;
        self.slot(target)?;
        self.queue(Report::Prediction {
            requester,
            target,
            seconds,
        })
    }

    /// Gives `requester`, at the next update, a prediction that the game has made, such as from
    /// [`last_known`](Self::last_known).
    ///
    /// # Errors
    /// If either actor is unknown, or the location is not finite.
    pub fn report_prediction(
        &mut self,
        requester: Id,
        target: Id,
        location: Vec3,
    ) -> Result<(), Error<Id>> {
        self.slot(requester)?;
        self.slot(target)?;
        self.queue(Report::Predicted {
            requester,
            target,
            location,
        })
    }

    /// Lists `(slot, report)` for each listener that a report may reach, in that order.
    pub(super) fn route_reports(&self, index: &mut Index, deliveries: &mut Vec<(usize, usize)>) {
        deliveries.clear();
        let has_range =
            |report: &Report<Id>| matches!(report, Report::Noise(_) | Report::Team { .. });
        let longest_range = if self.reports.iter().any(has_range) {
            self.index_hearers(index)
        } else {
            0.0
        };
        for (number, report) in self.reports.iter().enumerate() {
            let (center, reach, only_team) = match *report {
                Report::Noise(sound) => (sound.location, sound.reach(longest_range), None),
                Report::Team { team: NO_TEAM, .. } => continue,
                Report::Team {
                    broadcast,
                    team,
                    from,
                } => (from, broadcast.range, Some(team)),
                Report::Damage { victim: id, .. }
                | Report::Touch { receiver: id, .. }
                | Report::Told { listener: id, .. }
                | Report::Predicted { requester: id, .. }
                | Report::Prediction { requester: id, .. } => {
                    deliveries.extend(self.actors.slot(id).map(|slot| (slot, number)));
                    continue;
                }
            };
            for grid in index
                .grids()
                .iter()
                .filter(|grid| only_team.is_none_or(|team| team == grid.team))
            {
                grid.search(center, reach, |slot| {
                    deliveries.push((slot, number));
                    reach
                });
            }
        }
        deliveries.sort_unstable();
    }

    /// Indexes the listeners that noises or broadcasts can reach, and gives their longest hearing.
    fn index_hearers(&self, index: &mut Index) -> f32 {
        /// Sizes the cells; noises and shouts both carry about this many metres.
        const TYPICAL_REACH: f32 = 30.0;
        let mut longest_range = 0.0_f32;
        let hearers = self
            .listeners
            .iter()
            .enumerate()
            .filter_map(|(slot, listener)| {
                let config = &listener.as_ref()?.config;
                if !config.has(Sense::Hearing) && !config.has(Sense::Team) {
                    return None;
                }
                let (actor, settings) = (&self.actors.slots[slot], config.senses.settings());
                longest_range = longest_range.max(
                    settings
                        .hearing
                        .as_ref()
                        .map_or(0.0, |hearing| hearing.range),
                );
                Some((
                    slot,
                    actor.team,
                    actor.pose.position,
                    config.senses.0.eye_offsets[usize::from(actor.is_crouched)]
                        .with_y(0.0)
                        .length(),
                ))
            });
        index.rebuild(hearers, TYPICAL_REACH);
        longest_range
    }
}
