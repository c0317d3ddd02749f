//! The text report of a run: its key events, a score table and the branches that the trees took.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Arc;

use skirmish::{ActorId, ActorView, Event, EventKind, World};

use super::Summary;
use crate::flags;

/// Up to this many actors get a row each. More are summed by archetype and team.
const MAX_ACTOR_ROWS: usize = 12;
/// Limits the key events, so that a battle does not fill the screen.
const MAX_KEY_EVENTS: usize = 14;

#[derive(Default)]
struct Row {
    label: String,
    hits: u64,
    damage: f64,
    blocks: u64,
    deaths: u64,
}

#[derive(Default)]
pub struct TextReport {
    is_by_actor: bool,
    rows: Vec<Row>,
    row_of: BTreeMap<ActorId, usize>,
    key_events: Vec<String>,
    /// The kinds of event that have been listed already.
    listed: BTreeSet<&'static str>,
    branches: BTreeMap<Arc<str>, u64>,
}

impl TextReport {
    pub fn new(world: World<'_>) -> Self {
        let mut account = Self {
            is_by_actor: world.actors().count() <= MAX_ACTOR_ROWS,
            ..Self::default()
        };
        world.actors().for_each(|actor| account.add_actor(actor));
        account
    }

    fn add_actor(&mut self, actor: ActorView<'_>) {
        let label = if self.is_by_actor
            && (self.rows.len() < MAX_ACTOR_ROWS || self.row_of.contains_key(&actor.id()))
        {
            format!("{} {}", actor.archetype_name(), actor.id())
        } else {
            format!("{} of team {}", actor.archetype_name(), actor.team())
        };
        let row = self
            .rows
            .iter()
            .position(|row| row.label == label)
            .unwrap_or_else(|| {
                self.rows.push(Row {
                    label,
                    ..Row::default()
                });
                self.rows.len() - 1
            });
        self.row_of.entry(actor.id()).or_insert(row);
    }

    fn row(&mut self, actor: ActorId) -> Option<&mut Row> {
        self.rows.get_mut(*self.row_of.get(&actor)?)
    }

    fn name(&self, actor: ActorId) -> &str {
        self.row_of
            .get(&actor)
            .map_or("someone", |row| &self.rows[*row].label)
    }

    pub fn add_events(&mut self, world: World<'_>, events: &[Event]) {
        for event in events {
            self.list_key_event(event);
            match &event.kind {
                EventKind::Spawned { .. } if !self.row_of.contains_key(&event.actor) => {
                    world
                        .actor(event.actor)
                        .into_iter()
                        .for_each(|actor| self.add_actor(actor));
                }
                EventKind::Removed => drop(self.row_of.remove(&event.actor)),
                EventKind::Branch { name, .. } => {
                    *self.branches.entry(name.clone()).or_default() += 1
                }
                EventKind::Blocked { target, .. } => self
                    .row(*target)
                    .into_iter()
                    .for_each(|row| row.blocks += 1),
                EventKind::Died => self
                    .row(event.actor)
                    .into_iter()
                    .for_each(|row| row.deaths += 1),
                EventKind::Hit { damage, .. } => {
                    self.row(event.actor).into_iter().for_each(|row| {
                        row.hits += 1;
                        row.damage += f64::from(*damage);
                    })
                }
                _ => {}
            }
        }
    }

    /// Lists the first event of each kind, and every death if actors have a row each.
    fn list_key_event(&mut self, event: &Event) {
        let (verb, object) = match event.kind {
            EventKind::Sensed {
                target: Some(target),
                ..
            } => ("notices", Some(target)),
            EventKind::Lost { target, .. } => ("loses sight of", Some(target)),
            EventKind::Hit { target, .. } => ("lands the first hit, on", Some(target)),
            EventKind::Blocked { target, .. } => ("is blocked by", Some(target)),
            EventKind::Fired { .. } => ("looses the first shot", None),
            EventKind::Blast { .. } => ("sets off the first blast", None),
            EventKind::Summoned { .. } => ("summons help", None),
            EventKind::Link { .. } => ("takes a link", None),
            EventKind::Door { .. } => ("comes to a shut door", None),
            EventKind::Boarded { .. } => ("boards a platform", None),
            EventKind::Died => ("dies", None),
            _ => return,
        };
        let is_new =
            self.listed.insert(verb) || (event.kind == EventKind::Died && self.is_by_actor);
        if is_new && self.key_events.len() < MAX_KEY_EVENTS {
            let object = object.map_or("", |object| self.name(object));
            let line = format!(
                "{:6.1} s  {} {verb} {object}",
                event.t,
                self.name(event.actor)
            );
            self.key_events.push(line.trim_end().to_owned());
        }
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        world: World<'_>,
        summary: &Summary,
    ) -> io::Result<()> {
        self.key_events
            .iter()
            .try_for_each(|line| writeln!(out, "{line}"))?;
        let width = self
            .rows
            .iter()
            .map(|row| row.label.chars().count())
            .max()
            .unwrap_or(0);
        writeln!(
            out,
            "\n{:width$}  {:>6}  {:>8}  {:>6}  at the end",
            "", "hits", "damage", "blocks"
        )?;
        for (
            index,
            Row {
                label,
                hits,
                damage,
                blocks,
                ..
            },
        ) in self.rows.iter().enumerate()
        {
            writeln!(
                out,
                "{label:width$}  {hits:6}  {damage:8.0}  {blocks:6}  {}",
                self.final_state(index, world)
            )?;
        }
        let branches: Vec<_> = self
            .branches
            .iter()
            .map(|(name, count)| format!("{name} {count}"))
            .collect();
        for (index, line) in branches.chunks(7).enumerate() {
            writeln!(
                out,
                "{:9} {}",
                if index == 0 { "\nbranches:" } else { "" },
                line.join(", ")
            )?;
        }
        let Summary {
            ticks,
            hits,
            deaths,
            times,
            digest,
            ..
        } = summary;
        let (seconds, ms_per_tick) = (flags::seconds(*ticks), times.ms_per_tick);
        writeln!(
            out,
            "\n{seconds} s in {ticks} ticks of {ms_per_tick:.3} ms; hits {hits}, deaths {deaths}; digest {digest}"
        )
    }

    fn final_state(&self, row: usize, world: World<'_>) -> String {
        let members = self.row_of.iter().filter(|(_, held)| **held == row);
        let members: Vec<_> = members.filter_map(|(id, _)| world.actor(*id)).collect();
        let living = members.iter().filter(|actor| actor.is_alive()).count();
        match members[..] {
            [] | [_] if living == 0 => "dead".into(),
            [actor] => actor
                .health()
                .map_or("alive".into(), |health| format!("{health:.0} health")),
            _ => format!("{living} alive, {} fell", self.rows[row].deaths),
        }
    }
}
