//! Drives a `CharacterBody3D` at the velocity that its actor wants.

use godot::prelude::*;
use skirmish::ActorView;
use skirmish::crowd::Status;
use skirmish::navmesh::Reach;

use crate::convert::to_vector;
use crate::dynamic::Dynamic;

/// A move that gets less than this fraction of the way is tried again as a step up.
const FREE_MOVE: f32 = 0.95;

/// Moves the body for one physics tick.
pub fn drive(body: &mut Gd<Node3D>, actor: ActorView<'_>, dt: f32) {
    let wanted = actor.wanted();
    let velocity = match actor.is_alive() || wanted.is_driven {
        true => to_vector(wanted.velocity),
        false => Vector3::ZERO,
    };
    // The path of a climb or a vault brushes the edge that it crosses, which would stop the body.
    if actor.status() == Some(Status::OnLink) {
        body.global_translate(velocity * dt);
        set_velocity(body, Vector3::ZERO);
        return;
    }
    let flat = Vector3 { y: 0.0, ..velocity };
    let mut fall = 0.0;
    if !body.invoke::<bool>("is_on_floor", &[]) {
        let gravity: Vector3 = body.invoke("get_gravity", &[]);
        fall = body.property::<Vector3>("velocity").y + gravity.y * dt;
    }
    let start = body.get_global_position();
    set_velocity(body, flat + Vector3::UP * fall);
    body.call("move_and_slide", &[]);

    let (slid, motion) = (body.get_global_position(), flat * dt);
    let progress = |end: Vector3| (end - start).dot(motion);
    if progress(slid) < FREE_MOVE * motion.length_squared()
        && let Some(climb) = climb_of(actor)
    {
        if progress(step_up(body, start, motion, climb)) > progress(slid) {
            set_velocity(body, flat);
        } else {
            body.set_global_position(slid);
        }
    }
}

fn set_velocity(body: &mut Gd<Node3D>, velocity: Vector3) {
    body.set("velocity", &velocity.to_variant());
}

/// How high it may step, while it is on its navmesh. Elsewhere it would step its way up a cliff.
fn climb_of(actor: ActorView<'_>) -> Option<f32> {
    let climb = actor.mesh().bake_settings()?.max_climb;
    let reach = Reach::new(actor.radius(), climb);
    let ground = actor
        .mesh()
        .nearest(actor.position(), reach, actor.filter(None));
    ground.map(|_| climb)
}

/// Routes lead up steps, which `move_and_slide` does not climb. This goes up, along and down.
fn step_up(body: &mut Gd<Node3D>, start: Vector3, motion: Vector3, climb: f32) -> Vector3 {
    body.set_global_position(start);
    body.call("move_and_collide", vslice![Vector3::UP * climb]);
    let risen = body.get_global_position().y - start.y;
    body.call("move_and_collide", vslice![motion]);
    body.call("move_and_collide", vslice![Vector3::DOWN * risen]);
    body.get_global_position()
}
