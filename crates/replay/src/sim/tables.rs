//! The tables shown for the selected actor, which explain why it does not see, move or act.

use skirmish::blackboard::{Blackboard, Value};
use skirmish::gas_lite::{self, CannotActivate, Library};
use skirmish::navmesh::LinkId;
use skirmish::perception::{Sense, Verdict};
use skirmish::{ActorId, ActorView, Game, Sim, World, show_number};

use super::activity::Activity;
use crate::Section;
use crate::crowd::{movement, place};

/// Sight is explained for this many of the nearest hostiles, and for those in the blackboard.
const NEAREST: usize = 3;

type Owner<'a> = gas_lite::ActorView<'a, ActorId>;

/// Always the same tables in the same order, so that each is stored only when it changes.
pub(crate) fn of<G: Game>(sim: &Sim<G>, actor: ActorView<'_>, activity: &Activity) -> Vec<Section> {
    let (world, owner) = (sim.world(), actor.abilities());
    let library = &**world.catalog().abilities();
    let board = sim
        .controller_of(actor.id())
        .map(|controller| controller.board);
    let sections = [
        board.map(|board| blackboard(world, actor, board)),
        actor.is_alive().then(|| senses(world, actor, board)),
        Some(movement_table(world, actor, activity)),
        owner.map(|owner| abilities(library, actor, owner)),
        owner.map(|owner| attributes(library, owner)),
        owner.map(|owner| tags(library, actor, owner)),
        owner.map(|owner| effects(library, owner)),
        sim.last_query(actor.id()).map(super::queries::table),
        super::tactics::table(actor),
        activity.shots(world),
    ];
    sections
        .map(|section| section.unwrap_or(Section::new("")))
        .into()
}

fn blackboard(world: World<'_>, actor: ActorView<'_>, board: &Blackboard<ActorId>) -> Section {
    let mut section = Section::new("Blackboard");
    // The first key of every schema is the actor itself.
    let keys = board.iter().enumerate();
    let keys =
        keys.filter(|(index, (_, value))| *index > 0 || **value != Value::Object(actor.id()));
    for (_, (key, _)) in keys {
        section.row(key.name(), world.show_value(board, key.id()));
    }
    section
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
        section.row(world.show_actor(other), verdict);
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

fn movement_table(world: World<'_>, actor: ActorView<'_>, activity: &Activity) -> Section {
    let Some(agent) = actor.agent() else {
        let mut section = Section::new("Movement");
        section.row("Dead", "it has left the crowd");
        return section;
    };
    let mut section = movement(agent);
    let link = agent.next_link().map(|link| LinkId::from_bits(link.link));
    if let Some(status) = link.and_then(|id| actor.mesh().link(id)) {
        section.row(
            "Kind of link",
            format!("{:?}", status.link.kind).to_lowercase(),
        );
    }
    if let Some(door) = activity.door {
        section.row("Opens", format_args!("the door at {}", place(door)));
    }
    if let Some(montage) = actor.animation().montage {
        section.row(
            "Montage",
            format_args!("{} at {:.2} s", montage.name, montage.time),
        );
    }
    if actor.is_crouched() {
        section.row(
            "Crouched",
            format_args!("{} m high", show_number(actor.height())),
        );
    }
    for (pool, target) in actor.tokens() {
        section.row(
            "Token",
            format_args!("{pool} on {}", world.show_actor(target)),
        );
    }
    if actor.think_interval() > 1 {
        section.row(
            "Thinks",
            format_args!("every {} steps", actor.think_interval()),
        );
    }
    section
}

fn abilities(library: &Library<ActorId>, actor: ActorView<'_>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Abilities");
    for grant in owner.grants() {
        let state = match owner.can_activate(grant.id) {
            _ if owner.runs().any(|run| run.ability == grant.ability) => "running".to_owned(),
            Ok(()) => "ready".to_owned(),
            Err(CannotActivate::OnCooldown) => {
                format!("cooldown, {:.1} s", owner.cooldown_left(grant.ability))
            }
            Err(reason) => actor.show_refusal(reason),
        };
        section.row(library.ability_name(grant.ability), state);
    }
    section
}

fn attributes(library: &Library<ActorId>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Attributes");
    for (attribute, value) in owner.values() {
        let base = owner.base(attribute).filter(|base| *base != value);
        let base = base.map(|base| format!(" (base {})", show_number(base)));
        section.row(
            library.attribute_name(attribute),
            show_number(value) + &base.unwrap_or_default(),
        );
    }
    section
}

/// An actor's tags, without the parent tags that they imply.
fn tags(library: &Library<ActorId>, actor: ActorView<'_>, owner: Owner<'_>) -> Section {
    let mut section = Section::new("Tags");
    let held: Vec<_> = owner.tags().iter().collect();
    for &(tag, count) in &held {
        let children = held
            .iter()
            .filter(|(other, _)| library.tags().parent(*other) == Some(tag));
        let from = || format!("from {}", actor.show_tag_sources(tag));
        match count.saturating_sub(children.map(|(_, count)| count).sum()) {
            0 => continue,
            1 => section.row(library.tag_name(tag), from()),
            count => section.row(library.tag_name(tag), format!("\u{d7}{count}, {}", from())),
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
