//! A guard hears an intruder behind a wall, turns, notices them bit by bit, and forgets them again.
//!
//! Run it with `cargo run -p skirmish-examples --example stealth_guard`.

use glam::{Vec3, vec3};
use skirmish_perception::{
    AwarenessSettings, Cause, Event, HearingSettings, ListenerSettings, Noise, Perception, Pose,
    Ray, Sense, Senses, SightSettings, Source,
};

const GUARD: &str = "guard";
const INTRUDER: &str = "intruder";
const DT: f32 = 0.1;

/// A wall along z = 4, with a gap from x = -2 to x = 2.
fn line_of_sight(ray: &Ray<&str>) -> bool {
    let fraction = (4.0 - ray.from.z) / (ray.to.z - ray.from.z);
    !(0.0..=1.0).contains(&fraction) || ray.from.lerp(ray.to, fraction).x.abs() < 2.0
}

fn guard_senses() -> ListenerSettings {
    ListenerSettings::default()
        .sight(
            SightSettings::default()
                .half_angle_degrees(70.0)
                .awareness(AwarenessSettings::default())
                .max_age(3.0),
        )
        .hearing(HearingSettings::default().max_age(5.0))
        .dominant(Sense::Sight)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = Perception::new();
    world.add(GUARD, 1, Pose::at(Vec3::ZERO))?;
    world.set_listener(GUARD, &Senses::new(guard_senses())?)?;
    world.add(INTRUDER, 2, Pose::default())?;
    world.set_source(INTRUDER, &Source::default())?;

    let (mut events, mut story) = (Vec::new(), Vec::new());
    for tick in 0..140_u8 {
        let time = f32::from(tick) * DT;
        world.set_pose(INTRUDER, Pose::at(vec3(1.5 * time - 8.0, 0.0, 8.0)))?;
        if tick == 10 {
            world.report_noise(Noise::by(INTRUDER).tag("Footstep"))?;
        }
        world.update(DT, &line_of_sight, &mut events)?;
        for event in events.drain(..) {
            let what = match event {
                Event::TargetUpdated {
                    cause: Cause::Reported,
                    ..
                } => "hears",
                Event::Suspected { .. } => "suspects",
                Event::TargetUpdated {
                    cause: Cause::Gained,
                    ..
                } => "sees",
                Event::TargetUpdated {
                    cause: Cause::Lost, ..
                } => "loses",
                Event::Forgotten { .. } => "forgets",
                _ => continue,
            };
            println!(
                "{time:4.1} s  the guard {what} the intruder (sight: {})",
                world.explain(GUARD, INTRUDER)
            );
            story.push(what);
        }
        if let Some(place) = world.last_known_location(GUARD, INTRUDER) {
            world.set_pose(GUARD, Pose::looking(Vec3::ZERO, place))?;
        }
    }

    assert_eq!(story, ["hears", "suspects", "sees", "loses", "forgets"]);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
