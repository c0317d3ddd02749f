//! Compiles the built-in nodes outside the crate, so that one which makes a private call fails here.
#![cfg(feature = "sim")]

#[allow(
    dead_code,
    unused_imports,
    reason = "compiling them is most of the check"
)]
#[path = "../src/nodes/builtin/mod.rs"]
mod outside;

// What `crate::` means to those files.
use skirmish::*;

#[test]
fn the_nodes_play_the_same_fight_when_they_are_a_games_own() {
    let digest = |loader: &load::Loader| {
        let scenario = scenario::Scenario::load(loader, &scenario::builtin_files(), "guardian.ron");
        let mut run = scenario.unwrap().start().unwrap();
        while run.sim.world().totals().hits == 0 {
            run.step(1.0 / 30.0, &()).unwrap();
        }
        run.sim.digest().unwrap()
    };
    let mut own = load::Loader::new();
    own.task::<outside::MoveTo>("MoveTo")
        .task::<outside::ActivateAbility>("ActivateAbility")
        .task::<outside::RunQuery>("RunEQSQuery")
        .decorator::<outside::Token>("Token")
        .service::<outside::SelectTarget>("SelectTarget")
        .service::<outside::UpdateWarpTarget>("UpdateWarpTarget");
    assert_eq!(digest(&own), digest(&load::Loader::new()));
}
