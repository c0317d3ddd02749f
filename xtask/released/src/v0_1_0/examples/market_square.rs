//! Two crowds cross a square round a fountain, with `skirmish-crowd` alone.

use glam::Vec3;
use skirmish_crowd::{AgentSettings, Crowd, CrowdError, EventKind, OpenGround};

const DT: f32 = 1.0 / 30.0;
const PER_SIDE: usize = 12;

fn main() -> Result<(), CrowdError> {
    let mut crowd = Crowd::default();
    crowd.add(Vec3::ZERO, AgentSettings::obstacle(2.0, 4.0))?;
    let shopper = AgentSettings::new(0.35, 1.8, 1.5);
    for side in [-1.0, 1.0] {
        for place in 0..PER_SIDE {
            let start = Vec3::new(side * 12.0, 0.0, place as f32 - 5.5);
            let id = crowd.add(start, shopper)?;
            crowd.move_to(id, start.with_x(-start.x))?;
        }
    }

    let (mut arrived, mut collisions, mut pairs) = (0, 0, Vec::new());
    for tick in 1..=40 * 30 {
        for event in crowd.step(&OpenGround, DT) {
            if event.kind == EventKind::Arrived {
                println!("{:5.1} s  {} arrived", tick as f32 * DT, event.agent);
                arrived += 1;
            }
        }
        // A negative gap finds bodies that are inside each other by that much.
        crowd.touching_pairs(-0.03, &mut pairs);
        collisions += pairs.len();
    }
    assert_eq!((arrived, collisions), (2 * PER_SIDE, 0));
    Ok(())
}

#[test]
fn everyone_crosses() {
    main().unwrap();
}
