//! `SkirmishAgent`: its properties and signals, and how its methods reach its actor.

mod orders;
mod reads;

use godot::prelude::*;
use skirmish::{ActorId, ActorView};

use super::SkirmishTask;
use crate::report::{self, Cause};
use crate::session::{Session, Shared, WeakSession};

/// How many orders wait for a spawn. Without a limit, a script that gives one in each frame would
/// fill the memory while the world cannot start.
const WAITING_ORDERS: usize = 256;

type Order = Box<dyn FnOnce(&mut Session, ActorId) -> Result<(), Cause>>;

/// Makes its parent an AI agent, or a target for agents to sense and fight.
///
/// The parent is a `Node3D` that faces -Z. The archetype's `body` says who moves it: Skirmish sets
/// the transform of a `Simulated` one, drives a `Steered` `CharacterBody3D` with `move_and_slide`,
/// and only reads an `External` one.
///
/// It spawns in the world's next step. Orders that come before that, as in `_ready`, wait for it.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct SkirmishAgent {
    /// One of the `archetypes` of the data files. It is read when the agent spawns.
    #[export]
    pub archetype: GString,
    /// Its team, or -1 for the archetype's.
    #[export(range = (-1.0, 255.0))]
    #[init(val = -1)]
    pub team: i32,
    /// Its patrol route: a `Path3D`, or a node whose children are the waypoints. It is read when
    /// the agent spawns.
    #[export]
    pub patrol: Option<Gd<Node>>,
    /// While this is off, or the node does not process, it does nothing and nobody senses it.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// Whether the world moves a `Steered` `CharacterBody3D`. Switch it off to do so yourself, by
    /// `get_wanted_velocity`.
    #[export]
    #[init(val = true)]
    pub drives_body: bool,
    /// How many metres the parent's origin is above its feet. With -1, the feet are at the bottom
    /// of the parent's collision shapes, or at its origin if it has none.
    #[export(range = (-1.0, 4.0, 0.01, or_greater))]
    #[init(val = -1.0)]
    pub origin_height: f32,
    actor: Option<(WeakSession, ActorId)>,
    waiting: Vec<Order>,
    base: Base<Node>,
}

#[godot_api]
impl SkirmishAgent {
    /// It has joined the world.
    #[signal]
    fn spawned();
    /// Its tree has begun a declared task, and waits for a script to finish it.
    #[signal]
    fn task_started(task: Gd<SkirmishTask>);
    /// Its tree has entered a node that has a `name`.
    #[signal]
    fn branch_entered(branch: GString);
    /// It has come to see someone, or another sense has reported. A noise may have no `target`.
    #[signal]
    fn sensed(target: Option<Gd<SkirmishAgent>>, sense: GString, location: Vector3);
    /// Its awareness of someone has passed the first threshold.
    #[signal]
    fn suspected(target: Option<Gd<SkirmishAgent>>, location: Vector3);
    /// It has lost sight of someone.
    #[signal]
    fn lost(target: Option<Gd<SkirmishAgent>>);
    /// It no longer remembers someone.
    #[signal]
    fn forgot(target: Option<Gd<SkirmishAgent>>);
    /// It is the first of its team to see a body or another noticeable thing.
    #[signal]
    fn noticed(tag: GString, location: Vector3);
    /// A `move_to` has ended: `Arrived`, `Partial`, `NoRoute`, `Blocked`, `Aborted` and so on.
    #[signal]
    fn move_ended(outcome: GString);
    /// It is crossing a link, such as a `Jump` or a `Ladder`.
    #[signal]
    fn link_entered(kind: GString, start: Vector3, end: Vector3);
    /// It has started an ability.
    #[signal]
    fn ability_started(ability: GString);
    /// One of its abilities has ended.
    #[signal]
    fn ability_ended(ability: GString, cancelled: bool);
    /// It has started a montage. Play that animation in place: the body already moves.
    #[signal]
    fn montage_started(montage: GString);
    /// Its montage has reached a named notify.
    #[signal]
    fn notified(notify: GString);
    /// A named window of its montage has opened or closed.
    #[signal]
    fn window_changed(window: GString, is_open: bool);
    /// It has launched a projectile.
    #[signal]
    fn fired(projectile: u32, position: Vector3, velocity: Vector3);
    /// One of its projectiles has met a body or a wall, or its time is up.
    #[signal]
    fn impacted(projectile: u32, position: Vector3);
    /// One of its blasts will go off in some seconds.
    #[signal]
    fn blast_placed(position: Vector3, radius: f32, seconds: f32);
    /// One of its blasts has gone off.
    #[signal]
    fn blasted(position: Vector3, radius: f32);
    /// It has taken health from someone.
    #[signal]
    fn hit(victim: Option<Gd<SkirmishAgent>>, damage: f32);
    /// It has lost health. A trap or a cost has no `attacker`.
    #[signal]
    fn hurt(attacker: Option<Gd<SkirmishAgent>>, damage: f32);
    /// Someone has blocked its attack.
    #[signal]
    fn blocked(by: Option<Gd<SkirmishAgent>>);
    /// It has died. The dead stay until you free them.
    #[signal]
    fn died(killer: Option<Gd<SkirmishAgent>>);
    /// It is no longer dead.
    #[signal]
    fn revived();
    /// It has summoned another, which the world has made from its `scenes`.
    #[signal]
    fn summoned(other: Option<Gd<SkirmishAgent>>);
    /// A cosmetic message about it.
    #[signal]
    fn cue(tag: GString, phase: GString, location: Vector3, magnitude: f32);
    /// The game should play a sound at it.
    #[signal]
    fn sound(sound_name: GString);
    /// Its role in its squad has changed, or has become empty.
    #[signal]
    fn role_changed(role: GString);
}

impl SkirmishAgent {
    /// Its actor, if it has one in a world that still exists.
    pub fn actor(&self) -> Option<(Shared, ActorId)> {
        let (session, id) = self.actor.as_ref()?;
        Some((session.upgrade()?, *id))
    }

    pub fn set_actor(&mut self, actor: Option<(WeakSession, ActorId)>) {
        self.actor = actor;
    }

    pub fn give_waiting_orders(&mut self) {
        for order in std::mem::take(&mut self.waiting) {
            self.order(order);
        }
    }

    /// Carries out an order now, or else once it has spawned. A refusal is logged.
    fn order(&mut self, order: impl FnOnce(&mut Session, ActorId) -> Result<(), Cause> + 'static) {
        let outcome = match self.actor() {
            Some((session, id)) => order(&mut session.borrow_mut(), id),
            None if self.waiting.len() < WAITING_ORDERS => {
                return self.waiting.push(Box::new(order));
            }
            None => Err(format!("it has not spawned, and {WAITING_ORDERS} orders wait").into()),
        };
        report::unless_refused(&self.to_gd(), outcome);
    }

    /// The default before it has spawned, and after an error, which is logged.
    fn ask<R: Default>(&self, ask: impl FnOnce(&mut Session, ActorId) -> Result<R, Cause>) -> R {
        let answer = self.actor().and_then(|(session, id)| {
            let answer = ask(&mut session.borrow_mut(), id);
            report::unless_refused(&self.to_gd(), answer)
        });
        answer.unwrap_or_default()
    }

    /// The default before it has spawned.
    fn read<R: Default>(&self, read: impl FnOnce(ActorView<'_>) -> R) -> R {
        let answer =
            (self.actor()).and_then(|(session, id)| session.borrow().sim.actor(id).map(read));
        answer.unwrap_or_default()
    }
}
