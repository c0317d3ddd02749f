//! A fight that no viewer is near.

use skirmish::DetailBand;
use skirmish::glam::Vec3;
use skirmish::scenario::Scenario;

/// The hits of 20 seconds of `battle`, and how many of the actors' steps moved them.
fn battle(every: u32) -> (u64, usize) {
    let mut scenario = Scenario::builtin("battle").unwrap();
    scenario.set_enemies(64).unwrap();
    let mut run = scenario.start().unwrap();
    let mut settings = run.sim.settings().clone();
    settings.detail = vec![DetailBand::new(50.0, every)];
    settings.viewpoints = vec![Vec3::X * 1000.0];
    run.sim.set_settings(settings).unwrap();
    let (mut moves, mut before) = (0, Vec::new());
    for _ in 0..600 {
        run.step(1.0 / 30.0, &()).unwrap();
        let now: Vec<_> = run.sim.world().actors().map(|it| it.position()).collect();
        moves += now.iter().zip(&before).filter(|(a, b)| a != b).count();
        before = now;
    }
    (run.sim.world().totals().hits, moves)
}

#[test]
fn distant_actors_move_on_few_steps_and_land_most_of_their_hits() {
    let [(near_hits, near_moves), (far_hits, far_moves)] = [1, 8].map(battle);
    assert!(near_hits > 50, "{near_hits}");
    assert!(10 * far_hits >= 8 * near_hits, "{far_hits} of {near_hits}");
    assert!(3 * far_moves < near_moves, "{far_moves} of {near_moves}");
}
