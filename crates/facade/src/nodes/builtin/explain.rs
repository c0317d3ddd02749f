//! What the built-in nodes tell a debugger. None of this runs unless the brain is watched.

use glam::Vec3;

use crate::blackboard::{Key, Object, Value};
use crate::gas_lite::{Attribute, CannotActivate, HasTags, Tag};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::nodes::{PlaceKey, Think};
use crate::{ActorView, Arguments, Game, LineOfFire, MoveOutcome, Outcome, World, show_number};

/// A list names this many items, and counts the rest.
const LISTED: usize = 6;

pub(super) fn list(mut items: impl Iterator<Item = String>, if_empty: &str) -> String {
    let mut listed: Vec<_> = items.by_ref().take(LISTED).collect();
    match items.count() {
        _ if listed.is_empty() => return if_empty.to_owned(),
        0 => {}
        more => listed.push(format!("and {more} more")),
    }
    listed.join("; ")
}

pub(super) fn tags<G: Game>(think: &Think<'_, G>, key: Key<Object>, tags: &[Tag]) -> String {
    let Some(actor) = think.actor(key) else {
        return think.show_key(key);
    };
    let states = tags.iter().map(|&tag| {
        let name = think.world.catalog().abilities().tag_name(tag);
        match actor.has_tag(tag) {
            true => format!("{actor} has {name}, from {}", actor.show_tag_sources(tag)),
            false => format!("{actor} lacks {name}"),
        }
    });
    list(states, "")
}

pub(super) fn attribute<G: Game>(
    think: &Think<'_, G>,
    key: Key<Object>,
    attribute: Attribute,
    whole: Option<Attribute>,
) -> String {
    let Some(actor) = think.actor(key) else {
        return think.show_key(key);
    };
    let values = [attribute].into_iter().chain(whole).map(|attribute| {
        let name = think.world.catalog().abilities().attribute_name(attribute);
        match actor.attribute(attribute) {
            Some(value) => format!("{actor} has {name} {}", show_number(value)),
            None => format!("{actor} has no {name}"),
        }
    });
    list(values, "")
}

/// The state of each of an actor's abilities that has the tags.
pub(super) fn abilities(me: ActorView<'_>, world: World<'_>, tags: &[Tag]) -> String {
    let library = world.catalog().abilities();
    let owners = me.abilities().into_iter();
    let grants = owners.flat_map(|owner| owner.grants().iter().map(move |grant| (owner, grant)));
    let states = grants.filter_map(|(owner, grant)| {
        let state = match owner.can_activate(grant.id) {
            _ if !library.ability_tags(grant.ability)?.has_all(tags) => return None,
            Ok(()) => "ready".to_owned(),
            Err(CannotActivate::OnCooldown) => {
                format!("cooldown, {:.1} s", owner.cooldown_left(grant.ability))
            }
            Err(reason) => me.show_refusal(reason),
        };
        Some(format!("{}: {state}", library.ability_name(grant.ability)))
    });
    list(states, "it has no ability with that tag")
}

pub(super) fn cover(me: ActorView<'_>) -> String {
    let Some(held) = me.cover() else {
        return "it has claimed no cover".to_owned();
    };
    let height = format!("{:?}", held.cover.height).to_lowercase();
    match held.is_in {
        true => format!("it is in {height} cover"),
        false => {
            let metres = held.cover.pose.position.distance(me.position());
            format!("it is {metres:.1} m from its {height} cover")
        }
    }
}

/// With no key, the threats are all the hostiles that it knows of.
pub(super) fn cover_from<G: Game>(think: &Think<'_, G>, threat: Option<PlaceKey>) -> String {
    let threat = threat.map_or_else(
        || format!("threats that it knows of: {}", think.me.threats().len()),
        |key| distance(think, key),
    );
    format!("{}; {threat}", cover(think.me))
}

pub(super) fn distance<G: Game>(think: &Think<'_, G>, key: PlaceKey) -> String {
    let Some(point) = think.position(key) else {
        return think.show_key(key);
    };
    let is_guess = think.belief(key).is_some_and(|belief| !belief.is_exact);
    let known = if is_guess { "last known " } else { "" };
    let metres = point.distance(think.me.position());
    format!("{}, {known}{metres:.2} m away", think.show_key(key))
}

pub(super) fn bearing<G: Game>(think: &Think<'_, G>, key: PlaceKey) -> String {
    let pose = think.me.pose();
    let yaw = (think.position(key)).and_then(|point| look_at_yaw(pose.position, point));
    let Some(yaw) = yaw else {
        return think.show_key(key);
    };
    let degrees = wrap(yaw - pose.yaw).abs().to_degrees();
    format!("{}, {degrees:.0}\u{b0} to one side", think.show_key(key))
}

/// `directions` are the cone's axis and the way to what it observes.
pub(super) fn cone<G: Game>(
    think: &Think<'_, G>,
    observed: PlaceKey,
    directions: Option<(Vec3, Vec3)>,
) -> String {
    let Some((axis, way)) = directions else {
        return format!("{}, and one of the keys is unset", think.show_key(observed));
    };
    let degrees = libm::atan2f(axis.cross(way).length(), axis.dot(way)).to_degrees();
    format!(
        "{}, {degrees:.0}\u{b0} off the axis",
        think.show_key(observed)
    )
}

pub(super) fn line_of_fire<G: Game>(
    think: &Think<'_, G>,
    target: PlaceKey,
    line: Option<LineOfFire>,
) -> String {
    let line = match line {
        Some(LineOfFire::Clear) => "the line is clear".to_owned(),
        Some(LineOfFire::Wall) => "a wall is in the way".to_owned(),
        Some(LineOfFire::Bystander(id)) => format!("{} is in the way", think.world.show_actor(id)),
        Some(LineOfFire::OutOfRange) => "a shot would fall short".to_owned(),
        _ => return think.show_key(target),
    };
    format!("{}; {line}", distance(think, target))
}

pub(super) fn blasts(me: ActorView<'_>) -> String {
    let blasts = me.noticed_blasts().map(|blast| {
        let (radius, metres) = (blast.radius, blast.position.distance(me.position()));
        format!("an area of {} m is {metres:.1} m away", show_number(radius))
    });
    list(blasts, "it has noticed no area")
}

pub(super) fn belief<G: Game>(think: &Think<'_, G>, key: Key<Object>) -> String {
    let when = match think.belief(key) {
        None => String::new(),
        Some(belief) if belief.is_sensed => ", sensed now".to_owned(),
        Some(belief) if belief.age.is_finite() => format!(", sensed {:.1} s ago", belief.age),
        Some(_) => ", never sensed".to_owned(),
    };
    think.show_key(key) + &when
}

pub(super) fn leader(me: ActorView<'_>) -> String {
    let leader = me.squad().and_then(|squad| squad.leader());
    leader.map_or("it is in no squad".to_owned(), |it| format!("{it} leads"))
}

pub(super) fn slot(me: ActorView<'_>) -> String {
    (me.slot()).map_or("it holds no slot".to_owned(), |slot| {
        format!("it holds a slot of {}", slot.name())
    })
}

pub(super) fn declared(world: World<'_>, arguments: &Arguments, holds: bool) -> String {
    let arguments = arguments.iter().map(|(name, value)| match value {
        Value::Object(id) => format!("{name} is {}", world.show_actor(*id)),
        value => format!("{name} is {value}"),
    });
    list(
        arguments.chain([format!("the game's value is {holds}")]),
        "",
    )
}

/// Why a request did not succeed.
pub(super) fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        _ if outcome.is_success() => "",
        Outcome::Moved(MoveOutcome::Partial) => "it could get only part of the way",
        Outcome::Moved(MoveOutcome::NoRoute) => "no route leads there",
        Outcome::Moved(MoveOutcome::Blocked) => "it was boxed in",
        Outcome::Moved(MoveOutcome::GoalGone) => "its goal was removed",
        Outcome::Moved(MoveOutcome::GoalLost) => "nobody was where it last sensed its goal",
        Outcome::Moved(MoveOutcome::Aborted) => "another move replaced it",
        Outcome::Moved(MoveOutcome::Unable) => "it cannot walk",
        Outcome::Interrupted => "it was cut short",
        Outcome::Failed => "it found nothing, or could not start",
        _ => "",
    }
}
