//! What a player could notice of a simulation, as lines of text.
//!
//! Each release wrote these lines down beside its saves, so their wording is fixed.

use skirmish::blackboard::Value;
use skirmish::navmesh::Shape;
use skirmish::perception::Sense;
use skirmish::{ActorId, ActorView, ControllerView, Event, EventKind, Fixture, Game, Place, Sim};

const SENSES: [(Sense, &str); 6] = [
    (Sense::Sight, "sight"),
    (Sense::Hearing, "hearing"),
    (Sense::Damage, "damage"),
    (Sense::Touch, "touch"),
    (Sense::Team, "team"),
    (Sense::Prediction, "prediction"),
];

pub fn observe<G: Game>(sim: &Sim<G>) -> String {
    let mut lines = level(sim);
    for actor in sim.world().actors() {
        let own = [body(actor), combat(sim, actor), senses(sim, actor.id())].concat();
        let id = actor.id();
        lines.extend(own.iter().map(|line| format!("actor {id} {line}")));
    }
    for (index, controller) in sim.controllers().enumerate() {
        let own = brain(sim, &controller);
        lines.extend(own.iter().map(|line| format!("controller {index} {line}")));
    }
    lines.join("\n") + "\n"
}

/// The events of one step that are a matter of timers, and not of routes.
pub fn timed_events(tick: u64, events: &[Event]) -> String {
    let line = |event: &Event| {
        let what = match &event.kind {
            EventKind::Branch { name, .. } => format!("enters {name}"),
            EventKind::Ability { name, .. } => format!("starts {name}"),
            EventKind::AbilityEnded {
                name, cancelled, ..
            } => format!("ends {name}, cancelled {cancelled}"),
            EventKind::Montage { name, .. } => format!("plays {name}"),
            EventKind::Notify { name, .. } => format!("notifies {name}"),
            EventKind::Window { name, open, .. } => format!("window {name} {open}"),
            EventKind::Hurt { damage, .. } => format!("loses {damage}"),
            EventKind::Spawned { archetype, .. } => format!("is a new {archetype}"),
            EventKind::Warning { message, .. } => format!("warns {message}"),
            _ => return None,
        };
        Some(format!("tick {tick} actor {} {what}\n", event.actor))
    };
    events.iter().filter_map(line).collect()
}

fn place(place: Place) -> String {
    match place {
        Place::Point(point) => point.to_string(),
        Place::Actor(actor) => format!("actor {actor}"),
    }
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Box {
            centre,
            half_extents,
            yaw_degrees,
        } => format!("box {centre} {half_extents} {yaw_degrees}"),
        Shape::Cylinder {
            base,
            radius,
            height,
        } => format!("cylinder {base} {radius} {height}"),
        Shape::Prism {
            points,
            bottom,
            top,
        } => format!("prism {} {} {bottom} {top}", points.len(), points[0]),
        _ => unreachable!(),
    }
}

fn level<G: Game>(sim: &Sim<G>) -> Vec<String> {
    let (world, settings) = (sim.world(), sim.settings());
    let (tick, time, totals) = (world.tick(), world.time(), world.totals());
    let mut lines = vec![
        format!("tick {tick} time {time}"),
        format!("hits {} deaths {}", totals.hits, totals.deaths),
        format!("seed {} queries {}", settings.seed, settings.query_budget),
    ];
    for band in &settings.detail {
        lines.push(format!("beyond {} every {}", band.beyond, band.every));
    }
    lines.extend(world.fixtures().map(|(_, fixture)| match fixture {
        Fixture::Obstacle(solid, blocks) => format!("obstacle {} {}", shape(solid), blocks.bits()),
        Fixture::Volume(solid, area) => format!("volume {} {}", shape(solid), area.0),
        Fixture::Link(link) => {
            let (start, end) = (link.start, link.end);
            format!("link {start} {end} {} {}", link.two_way, link.enabled)
        }
        Fixture::Scenery(scenery) => {
            let faces = scenery.faces();
            format!("scenery {} {}", faces.len(), faces[0].0[0])
        }
        Fixture::Door(door) => format!("door {} {:?}", shape(&door.shape), door.state),
        _ => unreachable!(),
    }));
    for platform in world.platforms() {
        let (pose, stop) = (platform.pose(), platform.open_stop());
        lines.push(format!(
            "platform at {} yaw {} stop {stop:?}",
            pose.position, pose.yaw
        ));
    }
    for shot in world.projectiles() {
        lines.push(format!(
            "projectile {} of {} at {} going {} for {}",
            shot.number, shot.owner, shot.position, shot.velocity, shot.seconds_left
        ));
    }
    for claim in sim.claims().iter() {
        let (owner, spot) = (claim.owner, claim.position);
        lines.push(format!("claim of {owner} at {spot} {}", claim.radius));
    }
    lines
}

fn body(actor: ActorView<'_>) -> Vec<String> {
    let (pose, animation) = (actor.pose(), actor.animation());
    let (name, team) = (actor.archetype_name(), actor.team());
    let mut lines = vec![
        format!("is {name} of team {team}, alive {}", actor.is_alive()),
        format!("at {} yaw {}", pose.position, pose.yaw),
        format!(
            "going {}, strafing {}",
            actor.velocity(),
            animation.is_strafing
        ),
    ];
    let walk = actor.current_move();
    let crossing = actor.agent().and_then(|agent| agent.crossing());
    lines.extend(walk.map(|walk| format!("walks to {} within {}", place(walk.goal), walk.radius)));
    lines.extend(crossing.map(|link| format!("crosses {} to {}", link.start, link.end)));
    lines.extend(actor.focus().map(|focus| format!("faces {}", place(focus))));
    lines.extend(
        actor
            .patrol()
            .iter()
            .map(|point| format!("patrols {point}")),
    );
    lines.extend(
        actor
            .warp_targets()
            .map(|point| format!("warps to {point}")),
    );
    let playing = animation.montage.iter().map(|layer| ("plays", layer));
    for (verb, layer) in playing.chain(animation.fading.iter().map(|layer| ("fades", layer))) {
        lines.push(format!(
            "{verb} {} at {} weight {}",
            layer.name, layer.time, layer.weight
        ));
    }
    for ([hilt, tip], _) in actor.live_weapons() {
        lines.push(format!("swings {hilt} {tip}"));
    }
    for (pool, target) in actor.tokens() {
        lines.push(format!("holds a token of {pool} on {target}"));
    }
    lines
}

fn combat<G: Game>(sim: &Sim<G>, actor: ActorView<'_>) -> Vec<String> {
    let (library, owner) = (sim.definitions().abilities(), actor.abilities().unwrap());
    let mut lines: Vec<_> = actor.tags().map(|tag| format!("has {tag}")).collect();
    for (attribute, value) in owner.values() {
        let (name, base) = (
            library.attribute_name(attribute),
            owner.base(attribute).unwrap(),
        );
        lines.push(format!("attribute {name} {value} base {base}"));
    }
    for effect in owner.effects() {
        let name = library.effect_name(effect.spec.effect);
        let left = effect.time_left.unwrap_or(f32::INFINITY);
        lines.push(format!(
            "effect {name} x{} on {} for {left}",
            effect.stacks, effect.on
        ));
    }
    for grant in owner.grants() {
        let (name, left) = (
            library.ability_name(grant.ability),
            owner.cooldown_left(grant.ability),
        );
        lines.push(format!(
            "knows {name} at level {}, ready in {left}",
            grant.level
        ));
    }
    for run in owner.runs() {
        lines.push(format!("runs {}", library.ability_name(run.ability)));
    }
    for other in sim.world().actors().map(|other| other.id()) {
        let damage = actor.damage_from(other);
        lines.extend((damage > 0.0).then(|| format!("lost {damage} to {other}")));
    }
    lines.sort();
    lines
}

fn senses<G: Game>(sim: &Sim<G>, id: ActorId) -> Vec<String> {
    let perception = sim.world().perception();
    let mut lines = Vec::new();
    let enabled = SENSES
        .iter()
        .filter(|sense| perception.is_enabled(id, sense.0));
    let enabled: Vec<_> = enabled.map(|sense| sense.1).collect();
    lines.push(format!("senses by [{}]", enabled.join(" ")));
    for (target, known) in perception.memory(id) {
        let (_, sense) = SENSES.iter().find(|sense| sense.0 == known.sense).unwrap();
        lines.push(format!(
            "remembers {target} by {sense} at {} age {} strength {} sensed {}",
            known.location, known.age, known.strength, known.sensed
        ));
    }
    let mut foes = Vec::new();
    for other in sim.world().actors().map(|other| other.id()) {
        let awareness = perception.awareness(id, other);
        lines.extend((awareness > 0.0).then(|| format!("is aware of {other} by {awareness}")));
        foes.extend(perception.is_hostile(id, other).then(|| other.to_string()));
    }
    lines.push(format!("is hostile to [{}]", foes.join(" ")));
    lines
}

fn brain<G: Game>(sim: &Sim<G>, controller: &ControllerView<'_, G>) -> Vec<String> {
    let catalog = sim.world().catalog();
    let actor = controller
        .actor
        .map_or("nobody".into(), |id| id.to_string());
    let mut lines = vec![format!("is {} and possesses {actor}", controller.archetype)];
    for (key, value) in controller.board.iter() {
        let value = match value {
            Value::Object(actor) => format!("actor {actor}"),
            Value::Class(class) => catalog.class_name(*class).unwrap().into(),
            Value::Tag(tag) => catalog
                .abilities()
                .tag_name(catalog.tag_of(*tag).unwrap())
                .into(),
            Value::Enum(index) => key.variants()[*index as usize].clone(),
            Value::Name(text) | Value::String(text) => text.to_string(),
            Value::Vector(point) => point.to_string(),
            Value::Bool(flag) => flag.to_string(),
            Value::Unset => "unset".into(),
            other => other.number().unwrap().to_string(),
        };
        lines.push(format!("key {} = {value}", key.name()));
    }
    lines.sort();
    if let Some(brain) = controller.brain {
        let active = brain.active_nodes().chain(brain.active_subtree_nodes());
        let title = |name: Option<&str>, id: u16| name.map_or(id.to_string(), str::to_owned);
        let active: Vec<_> = active.map(|node| title(node.name(), node.id().0)).collect();
        let (status, now) = (brain.status(), brain.now());
        lines.push(format!(
            "is {status:?} at {now} in [{}]",
            active.join(" > ")
        ));
        let left = brain.cooldown_left(&"Shout".into());
        lines.extend((left > 0.0).then(|| format!("may shout in {left}")));
    }
    lines.extend(
        controller
            .last_abort
            .map(|abort| format!("last aborted at {}", abort.t)),
    );
    lines
}
