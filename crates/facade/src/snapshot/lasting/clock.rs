//! The time, the settings, and the events that the game has yet to hear.

use serde::{Deserialize, Serialize};

use super::Target;
use crate::geometry::ActorId;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{Event, HalfStep, Journal, Settings, Stores};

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
    pub(super) fn of(stores: &Stores) -> Self {
        let clock = &stores.clock;
        Self {
            tick: clock.tick,
            time: stores.journal.now,
            dt: clock.dt,
            half_step: clock.half_step.as_ref().map(|step| step.performers.clone()),
            game_tickets: clock.tickets,
            hits: clock.totals.hits,
            deaths: clock.totals.deaths,
            history: clock.history,
            settings: stores.settings.clone(),
            events: stores.journal.events.clone(),
        }
    }

    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        let stores = &mut target.stores;
        self.settings.check().map_err(damaged)?;
        stores
            .bodies
            .crowd
            .set_settings(self.settings.crowd)
            .map_err(damaged)?;
        stores.perception.set_ray_budget(self.settings.rays);
        stores.settings = self.settings;
        stores.journal = Journal {
            now: self.time,
            events: self.events,
        };
        let clock = &mut stores.clock;
        (clock.tick, clock.dt, clock.tickets) = (self.tick, self.dt, self.game_tickets);
        (clock.totals.hits, clock.totals.deaths) = (self.hits, self.deaths);
        clock.history = self.history;
        clock.half_step = self.half_step.map(|performers| HalfStep { performers });
        Ok(())
    }
}
