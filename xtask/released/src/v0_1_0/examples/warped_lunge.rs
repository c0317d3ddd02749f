//! A lunge authored to cover 2 m reaches a sidestepping target 5 m away, at any frame rate.
//!
//! Run it with `cargo run -p skirmish-examples --example warped_lunge`.

use glam::{Vec3, vec3};
use skirmish_motion_warp::{
    Aim, EventKind, Montage, MontageDef, Notify, NotifyWindow, Play, Player, Pose, RootKey, Target,
    TargetId, WarpWindow,
};

const VICTIM: TargetId = TargetId::new("Victim");
const SWORD_REACH: f32 = 1.2;

fn lunge() -> MontageDef {
    MontageDef::new(1.0)
        .root([
            RootKey::new(0.1, Vec3::ZERO),
            RootKey::new(0.6, vec3(0.0, 0.0, -2.0)),
        ])
        .warps([WarpWindow::new(0.1, 0.6, "Victim")
            .aim(Aim::Facing)
            .stop_distance(SWORD_REACH)])
        .notifies([Notify::new(0.5, "whoosh".into())])
        .windows([NotifyWindow::new(0.6, 0.8, "sword".into())])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let montage = Montage::new(lunge())?;
    for hertz in [20.0, 60.0, 144.0] {
        println!("at {hertz} Hz");
        let (mut player, mut pose, mut events) = (Player::new(), Pose::default(), Vec::new());
        let (mut victim, mut time) = (vec3(0.0, 0.0, -5.0), 0.0_f32);
        player.play(&montage, Play::default(), &mut events)?;
        while player.playing().is_some() {
            time += 1.0 / hertz;
            victim.x = 4.0 * time.min(0.5);
            player.set_target(VICTIM, Target::Location(victim))?;
            // A game would move its character controller here, and read back the real pose.
            pose = player.update(1.0 / hertz, pose, &mut events)?.apply(pose);
            for event in events.drain(..) {
                let (what, payload) = match event.kind {
                    EventKind::Notify(index) => ("play", montage.notify(index)),
                    EventKind::Begin(index) => ("arm", montage.window(index)),
                    EventKind::End(index) => ("disarm", montage.window(index)),
                    _ => continue,
                };
                println!(
                    "  {:.2} s  {what} {}",
                    event.time,
                    payload.ok_or("no such entry")?
                );
            }
        }
        let line = victim - pose.position;
        println!("  stops {:.3} m from the victim", line.length());
        assert!(
            pose.transform_point(Vec3::NEG_Z * SWORD_REACH)
                .distance(victim)
                < 0.001
        );
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
