fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_motion_warp::{glam::vec3, *};

    let lunge = Montage::new(
        MontageDef::new(1.0)
            .root([RootKey::new(0.0, vec3(0.0, 0.0, 0.0)), RootKey::new(0.6, vec3(0.0, 0.0, -2.0))])
            .warps([WarpWindow::new(0.0, 0.6, "Victim").aim(Aim::Facing).stop_distance(1.0)])
            .windows([NotifyWindow::new(0.6, 0.8, "Sword".into())]),
    )?;

    let (mut player, mut pose, mut events) = (Player::new(), Pose::default(), Vec::new());
    player.play(&lunge, Play::default(), &mut events)?;
    player.set_target("Victim", Target::Location(vec3(5.0, 0.0, 0.0)))?;
    while player.playing().is_some() {
        pose = player.update(1.0 / 60.0, pose, &mut events)?.apply(pose);
    }

    assert!(pose.position.distance(vec3(4.0, 0.0, 0.0)) < 0.001);
    assert!(events.iter().any(|event| event.kind == EventKind::Begin(0)));
    Ok::<(), Box<dyn std::error::Error>>(())
}
