fn main() -> Result<(), impl std::fmt::Debug> {
    use glam::Vec3;
    use skirmish_crowd::{AgentSettings, Crowd, OpenGround, Status};

    let mut crowd = Crowd::default();
    let person = AgentSettings::new(0.4, 1.8, 3.5); // Radius, height and top speed.
    for start in [Vec3::X * -8.0, Vec3::X * 8.0] {
        let id = crowd.add(start, person)?;
        crowd.move_to(id, -start)?;
    }
    for _ in 0..200 {
        for event in crowd.step(&OpenGround, 1.0 / 30.0) {
            println!("{}: {:?}", event.agent, event.kind);
        }
    }
    assert!(crowd.agents().all(|agent| agent.status() == Status::Arrived));
    Ok::<(), skirmish_crowd::CrowdError>(())
}
