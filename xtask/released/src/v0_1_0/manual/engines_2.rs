fn main() {
    use skirmish::{ActorId, Report, Sim, SimError, motion_warp::Pose};

    fn tick(sim: &mut Sim, steered: &[ActorId], dt: f32) -> Result<Report, SimError> {
        sim.begin_step(dt, &())?;
        for &id in steered {
            let Some(actor) = sim.actor(id) else { continue };
            let wanted = actor.wanted();
            // Your character controller goes here.
            let feet = actor.position() + wanted.velocity * dt;
            sim.set_pose(id, Pose::new(feet, wanted.yaw), wanted.velocity)?;
        }
        sim.finish_step(&())
    }
}
