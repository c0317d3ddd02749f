fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_perception::{glam::vec3, *};

    let sight = SightSettings::default().radius(20.0).half_angle_degrees(60.0);
    let guard_senses = Senses::new(ListenerSettings::default().sight(sight).hearing(HearingSettings::default()))?;

    let (guard, thief) = (1, 2);
    let mut world = Perception::new();
    world.add(guard, 0, Pose::at(vec3(0.0, 0.0, 0.0)))?; // team 0, looking along -Z
    world.set_listener(guard, &guard_senses)?;
    world.add(thief, 1, Pose::at(vec3(0.0, 0.0, 8.0)))?;
    world.set_source(thief, &Source::default())?;

    let line_of_sight = |ray: &Ray<u32>| ray.to.x < 5.0; // ask your physics here
    let mut events = Vec::new();
    world.report_noise(Noise::by(thief).tag("Footstep"))?;
    world.update(0.1, &line_of_sight, &mut events)?;
    assert_eq!(world.explain(guard, thief), Verdict::Angle);

    let heard_at = world.last_known_location(guard, thief).unwrap();
    world.set_pose(guard, Pose::looking(vec3(0.0, 0.0, 0.0), heard_at))?;
    world.update(0.1, &line_of_sight, &mut events)?;
    assert!(world.sees(guard, thief));
    Ok::<(), Box<dyn std::error::Error>>(())
}
