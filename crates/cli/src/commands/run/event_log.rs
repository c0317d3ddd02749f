//! Events as lines of JSON, with actors under the numbers that the trace gives them.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use skirmish::{ActorId, Event, EventKind};

use crate::flags::{self, TICK_RATE};

#[derive(Serialize)]
struct Line {
    t: f64,
    actor: u32,
    kind: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// The two forms that serde gives an event's kind.
#[derive(Deserialize)]
#[serde(untagged)]
enum Kind {
    Bare(String),
    WithFields(std::collections::BTreeMap<String, Map<String, Value>>),
}

pub fn write(out: &mut dyn Write, events: &[Event]) -> io::Result<()> {
    for event in events {
        // Through text, since a `Value` would widen each f32 and show its noise.
        let (kind, mut fields) = match serde_json::from_slice(&serde_json::to_vec(&event.kind)?)? {
            Kind::Bare(kind) => (kind, Map::new()),
            Kind::WithFields(mut kinds) => kinds.pop_first().unwrap_or_default(),
        };
        fields.values_mut().for_each(number_actors);
        if event.kind == EventKind::Died {
            fields.insert("killer".into(), event.killer.map(ActorId::number).into());
        }
        let t = flags::seconds((event.t * f64::from(TICK_RATE)).round() as u64);
        serde_json::to_writer(
            &mut *out,
            &Line {
                t,
                actor: event.actor.number(),
                kind,
                fields,
            },
        )?;
        writeln!(out)?;
    }
    Ok(())
}

/// Replaces each actor's id with its number, however deep it is.
fn number_actors(value: &mut Value) {
    if let Some(fields) = value.as_object_mut() {
        match ActorId::deserialize(&*fields) {
            Ok(actor) => *value = actor.number().into(),
            Err(_) => fields.values_mut().for_each(number_actors),
        }
    }
}
