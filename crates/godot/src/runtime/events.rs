//! Turns a step's events into signals.

use godot::prelude::*;
use skirmish::{DoorPhase, Event, EventKind};

use super::fixtures::Fixtures;
use super::objects::Objects;
use crate::convert::{to_vector, variant_name};
use crate::report;
use crate::session::{ActorNodes, Emission};

pub fn to_signals(
    event: &Event,
    nodes: &ActorNodes,
    (fixtures, objects): (&Fixtures, &Objects),
    signals: &mut Vec<Emission>,
) {
    let Some(agent) = nodes.agent(event.actor) else {
        return;
    };
    let mut emit = |object: Option<InstanceId>, signal, arguments: &[Variant]| {
        signals.extend(object.map(|object| Emission::new(object, signal, arguments)));
    };
    if let Some((signal, arguments)) = agents_signal(event, nodes) {
        emit(Some(agent.instance_id()), signal, &arguments);
    }
    match &event.kind {
        EventKind::Hit { target, damage, .. } => {
            let victim = nodes.agent(*target).map(|it| it.instance_id());
            emit(victim, "hurt", vslice![agent, *damage]);
        }
        EventKind::Door { door, phase, .. } if *phase == DoorPhase::Opening => {
            emit(fixtures.node(*door), "opening", vslice![agent]);
        }
        EventKind::Used { slot, .. } => emit(objects.node(slot.object), "used", vslice![agent]),
        EventKind::Vacated { slot, .. } => {
            emit(objects.node(slot.object), "vacated", vslice![agent])
        }
        EventKind::Warning { message, .. } => report::warning(&agent, message),
        _ => {}
    }
}

fn agents_signal(event: &Event, nodes: &ActorNodes) -> Option<(&'static str, Vec<Variant>)> {
    use EventKind::*;
    macro_rules! signal {
        ($name:literal $(, $argument:expr)*) => { ($name, vec![$(($argument).to_variant()),*]) };
    }
    Some(match &event.kind {
        Spawned { .. } => signal!("spawned"),
        Branch { name, .. } => signal!("branch_entered", name.as_ref()),
        Sensed {
            target,
            sense,
            location,
            ..
        } => {
            signal!(
                "sensed",
                nodes.agent(*target),
                variant_name(sense),
                to_vector(*location)
            )
        }
        Suspected {
            target, location, ..
        } => {
            signal!("suspected", nodes.agent(*target), to_vector(*location))
        }
        Lost { target, .. } => signal!("lost", nodes.agent(*target)),
        Forgot { target, .. } => signal!("forgot", nodes.agent(*target)),
        Noticed { tag, location, .. } => signal!("noticed", tag.as_ref(), to_vector(*location)),
        MoveEnded { outcome, .. } => signal!("move_ended", variant_name(outcome)),
        Link {
            link, start, end, ..
        } => {
            signal!(
                "link_entered",
                variant_name(link),
                to_vector(*start),
                to_vector(*end)
            )
        }
        Ability { name, .. } => signal!("ability_started", name.as_ref()),
        AbilityEnded {
            name, cancelled, ..
        } => signal!("ability_ended", name.as_ref(), cancelled),
        Montage { name, .. } => signal!("montage_started", name.as_ref()),
        Notify { name, .. } => signal!("notified", name.as_ref()),
        Window { name, open, .. } => signal!("window_changed", name.as_ref(), open),
        Fired {
            projectile,
            position,
            velocity,
            ..
        } => {
            signal!(
                "fired",
                projectile,
                to_vector(*position),
                to_vector(*velocity)
            )
        }
        Impact {
            projectile,
            position,
            ..
        } => {
            signal!("impacted", projectile, to_vector(*position))
        }
        BlastPlaced {
            position,
            radius,
            seconds,
            ..
        } => {
            signal!("blast_placed", to_vector(*position), radius, seconds)
        }
        Blast {
            position, radius, ..
        } => signal!("blasted", to_vector(*position), radius),
        Hit { target, damage, .. } => signal!("hit", nodes.agent(*target), damage),
        Hurt { damage, .. } => signal!("hurt", Variant::nil(), damage),
        Blocked { target, .. } => signal!("blocked", nodes.agent(*target)),
        Died => signal!("died", nodes.agent(event.killer)),
        Revived => signal!("revived"),
        Summoned { target, .. } => signal!("summoned", nodes.agent(*target)),
        Cue {
            tag,
            phase,
            location,
            magnitude,
            ..
        } => {
            signal!(
                "cue",
                tag.as_ref(),
                variant_name(phase),
                to_vector(*location),
                magnitude
            )
        }
        Sound { name, .. } => signal!("sound", name.as_ref()),
        Role { name, .. } => signal!("role_changed", name.as_deref().unwrap_or_default()),
        _ => return None,
    })
}
