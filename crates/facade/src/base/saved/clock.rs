//! The time, the settings, and the events that the game has yet to hear.

use serde::{Deserialize, Serialize};

use crate::base::{ActorId, Clock, Event, EventQueue, Settings, SnapshotError, damaged};

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub tick: u64,
    pub time: f64,
    pub dt: f32,
    /// In a step that is half taken, the actors whose montages passed something.
    pub half_step: Option<Vec<ActorId>>,
    pub game_tickets: u64,
    pub hits: u64,
    pub deaths: u64,
    pub history: u64,
    pub settings: Settings,
    pub events: Vec<Event>,
}

impl Section {
    pub fn of(clock: &Clock, settings: &Settings, events: &EventQueue) -> Self {
        Self {
            tick: clock.tick,
            time: events.now,
            dt: clock.dt,
            half_step: clock.half_step.clone(),
            game_tickets: clock.tickets,
            hits: clock.totals.hits,
            deaths: clock.totals.deaths,
            history: clock.history,
            settings: settings.clone(),
            events: events.pending.clone(),
        }
    }

    pub fn restore(self) -> Result<(Clock, EventQueue, Settings), SnapshotError> {
        self.settings.check().map_err(damaged)?;
        let (mut clock, now, pending) = (Clock::default(), self.time, self.events);
        (clock.tick, clock.dt, clock.tickets) = (self.tick, self.dt, self.game_tickets);
        (clock.totals.hits, clock.totals.deaths) = (self.hits, self.deaths);
        (clock.history, clock.half_step) = (self.history, self.half_step);
        Ok((clock, EventQueue { now, pending }, self.settings))
    }
}
