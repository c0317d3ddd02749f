//! Converts events to entries of the event list.

use skirmish::{ActorId, Event, EventKind, Game, Sim, show_number};

use super::why_not;
use crate::Note;
use crate::crowd::place;

/// `None` for sounds, cues and montages, which are so many that they would hide the decisions.
pub(crate) fn of<G: Game>(
    sim: &Sim<G>,
    event: &Event,
    name: impl Fn(ActorId) -> String,
) -> Option<Note> {
    use EventKind as Kind;
    let note = |kind: &str, text: &str| Note::new(event.actor.number(), kind, text);
    // The text starts with the target's name.
    let about = |kind, target: Option<ActorId>, rest: &str| Note {
        target: target.map(ActorId::number),
        ..note(
            kind,
            format!("{}{rest}", target.map(&name).unwrap_or_default()).trim_start(),
        )
    };
    Some(match &event.kind {
        Kind::Spawned { archetype, .. } => note("spawned", archetype),
        Kind::Removed => note("removed", ""),
        Kind::Sensed { target, sense, .. } => {
            about("sensed", *target, &format!(" by {sense:?}").to_lowercase())
        }
        Kind::Suspected { target, .. } => about("suspected", Some(*target), ""),
        Kind::Noticed {
            tag,
            target,
            location,
            ..
        } => about(
            "noticed",
            *target,
            &format!(" {tag} at {}", place(*location)),
        ),
        Kind::Lost { target, .. } => about("lost", Some(*target), ""),
        Kind::Forgot { target, .. } => about("forgot", Some(*target), ""),
        Kind::Branch { name, .. } => note("branch", name),
        Kind::Aborted {
            node, decorator, ..
        } => {
            let summary = why_not::abort(sim, event.actor, event.t, [node, decorator]);
            note(
                "aborted",
                &summary.unwrap_or_else(|| format!("{node}: {decorator}")),
            )
        }
        Kind::TokenTaken { pool, target, .. } => {
            about("token", Some(*target), &format!(": took {pool}"))
        }
        Kind::TokenReturned { pool, target, .. } => {
            about("token", Some(*target), &format!(": returned {pool}"))
        }
        Kind::MoveEnded { outcome, .. } => note("move", &format!("{outcome:?}")),
        Kind::Replanned => note("replanned", ""),
        Kind::Link { link, end, .. } => note("link", &format!("{link:?} to {}", place(*end))),
        Kind::Door {
            phase, position, ..
        } => note("door", &format!("{phase:?} at {}", place(*position))),
        Kind::Boarded { platform, .. } => {
            note("boarded", &format!("platform {}", platform.number()))
        }
        Kind::Alighted { platform, .. } => {
            note("alighted", &format!("platform {}", platform.number()))
        }
        Kind::Ability { name, .. } => note("ability", name),
        Kind::AbilityEnded {
            name,
            cancelled: true,
            ..
        } => note("cancelled", name),
        Kind::TaskStarted { name, .. } => note("task", &format!("{name} handed to the game")),
        Kind::TaskAborted { name, .. } => note("task", &format!("{name} aborted")),
        Kind::Notify { name, .. } => note("notify", name),
        Kind::Window {
            name, open: true, ..
        } => note("window", &format!("{name} opened")),
        Kind::Window { name, .. } => note("window", &format!("{name} closed")),
        Kind::Fired { target, .. } => about("fired", *target, ""),
        Kind::Impact {
            target, position, ..
        } => about("impact", *target, &format!(" at {}", place(*position))),
        Kind::Blast { radius, .. } => note("blast", &format!("{} m", show_number(*radius))),
        Kind::BlastPlaced {
            radius, seconds, ..
        } => note(
            "area",
            &format!("{} m, in {} s", show_number(*radius), show_number(*seconds)),
        ),
        Kind::NearMiss { target, .. } => about("missed", Some(*target), ""),
        Kind::Summoned { target, .. } => about("summoned", Some(*target), ""),
        Kind::Hit {
            target,
            damage,
            ability,
            ..
        } => {
            let with = ability.as_ref().map(|name| format!(" with {name}"));
            let rest = format!(" for {}{}", show_number(*damage), with.unwrap_or_default());
            Note {
                damage: Some(*damage),
                ..about("hit", Some(*target), &rest)
            }
        }
        Kind::Hurt { damage, .. } => Note {
            damage: Some(*damage),
            ..note("hurt", &show_number(*damage))
        },
        Kind::Blocked { target, .. } => about("blocked", Some(*target), " blocked it"),
        Kind::Died => {
            let by = event.killer.map(|id| format!("killed by {}", name(id)));
            note("died", &by.unwrap_or_default())
        }
        Kind::Used { name, .. } => note("used", name),
        Kind::Promoted => note("promoted", ""),
        Kind::Role { name, .. } => note("role", name.as_deref().unwrap_or("none")),
        Kind::Revived => note("revived", ""),
        Kind::Warning { message, .. } => note("warning", message),
        _ => return None,
    })
}
