//! The tables shown for the selected actor, which explain why it does not see, move or act.

use std::collections::BTreeMap;

use skirmish::blackboard::{Blackboard, KeyInfo, Value};
use skirmish::eqs::{Fate, Status};
use skirmish::gas_lite::{self, CannotActivate, Library};
use skirmish::perception::{Sense, Verdict};
use skirmish::{ActorId, ActorView, ExplainedQuery, Game, Sim, World};

use super::name;
use crate::Section;
use crate::crowd::{movement, place};

/// Sight is explained for this many of the nearest hostiles, and for those in the blackboard.
const NEAREST: usize = 3;

type Owner<'a> = gas_lite::ActorView<'a, ActorId>;

/// Always the same tables in the same order, so that each is stored only when it changes.
pub(crate) fn of<G: Game>(sim: &Sim<G>, actor: ActorView<'_>) -> Vec<Section> {
    let (world, owner) = (sim.world(), actor.abilities());
    let library = &**world.catalog().abilities();
    let board = sim
        .controller_of(actor.id())
        .map(|controller| controller.board);
    let sections = [
        board.map(|board| blackboard(world, actor, board)),
        actor.is_alive().then(|| senses(world, actor, board)),
        Some(movement_table(world, actor)),
        owner.map(|owner| abilities(library, owner)),
        owner.map(|owner| attributes(library, owner)),
        owner.map(|owner| tags(library, owner)),
        owner.map(|owner| effects(library, owner)),
        sim.last_query(actor.id()).map(query),
        super::tactics::table(world, actor),
    ];
    sections
        .map(|section| section.unwrap_or(Section::new("")))
        .into()
}

/// Formats a number with at most two decimals.
pub(crate) fn number(value: f32) -> String {
    if value.abs() >= 1e9 {
        return format!("{value:.1e}");
    }
    // Adding zero turns -0 into 0.
    ((f64::from(value) * 100.0).round() / 100.0 + 0.0).to_string()
}

fn blackboard(world: World<'_>, actor: ActorView<'_>, board: &Blackboard<ActorId>) -> Section {
    let mut section = Section::new("Blackboard");
    // The first key of every schema is the actor itself.
    let keys = board.iter().enumerate();
    let keys =
        keys.filter(|(index, (_, value))| *index > 0 || **value != Value::Object(actor.id()));
    for (_, (key, value)) in keys {
        section.row(
            key.name(),
            show(world, key, value).unwrap_or_else(|| value.to_string()),
        );
    }
    section
}

/// A value as text, if it refers to something that has a name.
fn show(world: World<'_>, key: &KeyInfo, value: &Value<ActorId>) -> Option<String> {
    let catalog = world.catalog();
    Some(match value {
        Value::Float(float) => number(*float),
        Value::Vector(point) => place(*point),
        Value::Object(id) => name(world, *id),
        Value::Enum(index) => key.variants().get(*index as usize)?.clone(),
        Value::Class(class) => catalog.class_name(*class)?.to_owned(),
        Value::Tag(tag) => catalog
            .abilities()
            .tag_name(catalog.tag_of(*tag)?)
            .to_owned(),
        _ => return None,
    })
}

fn senses(world: World<'_>, actor: ActorView<'_>, board: Option<&Blackboard<ActorId>>) -> Section {
    let (mut section, perception, id) = (Section::new("Senses"), world.perception(), actor.id());
    if let Some(visibility) = perception.visibility(id).filter(|it| *it != 1.0) {
        section.row("Own visibility", format_args!("{:.0}%", visibility * 100.0));
    }
    if perception.senses(id).is_none() {
        return section;
    }
    let hostiles = world
        .actors()
        .filter(|other| other.is_alive() && perception.is_hostile(id, other.id()));
    let distance = |other: ActorView<'_>| other.position().distance_squared(actor.position());
    let mut hostiles: Vec<_> = hostiles
        .map(|other| (distance(other), other.id()))
        .collect();
    hostiles.sort_by(|one, other| one.0.total_cmp(&other.0));
    let keyed = board
        .into_iter()
        .flat_map(Blackboard::iter)
        .filter_map(|(_, value)| match value {
            Value::Object(other) if *other != id => Some(*other),
            _ => None,
        });
    let mut others: Vec<_> = hostiles
        .iter()
        .take(NEAREST)
        .map(|(_, id)| *id)
        .chain(keyed)
        .collect();
    others.sort_by_key(|other| other.number());
    others.dedup();
    for other in others {
        let verdict = match perception.explain(id, other) {
            _ if !world.actor(other).is_some_and(ActorView::is_alive) => "dead".to_owned(),
            Verdict::Sensed => "seen".to_owned(),
            Verdict::Noticing => {
                format!("noticing, {:.0}%", perception.awareness(id, other) * 100.0)
            }
            verdict => verdict.to_string(),
        };
        section.row(name(world, other), verdict);
        if let Some(belief) = actor.belief(other).filter(|belief| !belief.is_exact) {
            section.row("\u{b7} last known at", place(belief.position));
        }
        for stimulus in perception.stimuli(id, other) {
            let is_in_sight = stimulus.sense == Sense::Sight && stimulus.sensed;
            if !is_in_sight && !stimulus.expired {
                let sense = format!("\u{b7} {:?}", stimulus.sense).to_lowercase();
                section.row(sense, format_args!("{:.1} s ago", stimulus.age));
            }
        }
    }
    section
}

fn movement_table(world: World<'_>, actor: ActorView<'_>) -> Section {
    let Some(agent) = actor.agent() else {
        let mut section = Section::new("Movement");
        section.row("Dead", "it has left the crowd");
        return section;
    };
    let mut section = movement(agent);
    if let Some(montage) = actor.animation().montage {
        section.row(
            "Montage",
            format_args!("{} at {:.2} s", montage.name, montage.time),
        );
    }
    if actor.is_crouched() {
        section.row(
            "Crouched",
            format_args!("{} m high", number(actor.height())),
        );
    }
    for (pool, target) in actor.tokens() {
        section.row("Token", format_args!("{pool} on {}", name(world, target)));
    }
    if actor.think_interval() > 1 {
        section.row(
            "Thinks",
            format_args!("every {} steps", actor.think_interval()),
        );
    }
    section
}

fn abilities(library: &Library<ActorId>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Abilities");
    for grant in owner.grants() {
        let state = match owner.can_activate(grant.id) {
            _ if owner.runs().any(|run| run.ability == grant.ability) => "running".to_owned(),
            Ok(()) => "ready".to_owned(),
            Err(CannotActivate::OnCooldown) => {
                format!("cooldown, {:.1} s", owner.cooldown_left(grant.ability))
            }
            Err(CannotActivate::BlockedByTag(tag)) => {
                format!("blocked by {}", library.tag_name(tag))
            }
            Err(CannotActivate::MissingTag(tag)) => format!("needs {}", library.tag_name(tag)),
            Err(reason) => reason.to_string(),
        };
        section.row(library.ability_name(grant.ability), state);
    }
    section
}

fn attributes(library: &Library<ActorId>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Attributes");
    for (attribute, value) in owner.values() {
        let base = owner.base(attribute).filter(|base| *base != value);
        let base = base.map(|base| format!(" (base {})", number(base)));
        section.row(
            library.attribute_name(attribute),
            number(value) + &base.unwrap_or_default(),
        );
    }
    section
}

/// An actor's tags, without the parent tags that they imply.
fn tags(library: &Library<ActorId>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Tags");
    let held: Vec<_> = owner.tags().iter().collect();
    for &(tag, count) in &held {
        let children = held
            .iter()
            .filter(|(other, _)| library.tags().parent(*other) == Some(tag));
        match count.saturating_sub(children.map(|(_, count)| count).sum()) {
            0 => continue,
            1 => section.row(library.tag_name(tag), ""),
            count => section.row(library.tag_name(tag), format_args!("\u{d7}{count}")),
        };
    }
    section
}

fn effects(library: &Library<ActorId>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Effects");
    for effect in owner.effects() {
        let facts = [
            (effect.stacks > 1).then(|| format!("\u{d7}{}", effect.stacks)),
            (!effect.on).then(|| "switched off".to_owned()),
            effect
                .time_left
                .map(|seconds| format!("{seconds:.1} s left")),
        ];
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        section.row(library.effect_name(effect.spec.effect), facts.join(", "));
    }
    section
}

/// How the latest query ended, and which tests rejected its items.
fn query(query: &ExplainedQuery) -> Section {
    let (mut section, outcome) = (Section::new("Last query"), &query.outcome);
    section.row(&query.name, format_args!("on tick {}", query.tick));
    if let Status::Error(error) = &outcome.status {
        section.row("Failed", error);
    }
    let options = outcome.report.iter().flat_map(|report| &report.options);
    for option in options {
        let (mut passed, mut rejected) = (0, BTreeMap::<u32, usize>::new());
        for item in &option.items {
            match item.fate {
                Fate::Scored(_) => passed += 1,
                Fate::Rejected(test) => *rejected.entry(test).or_default() += 1,
                _ => {}
            }
        }
        section.row(
            &option.generator,
            format_args!("{passed} of {} pass", option.items.len()),
        );
        for (test, count) in rejected {
            let test = &option.tests[test as usize].name;
            section.row(
                format_args!("\u{b7} {test}"),
                format_args!("rejects {count}"),
            );
        }
    }
    section
}
