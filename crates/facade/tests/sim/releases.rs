//! What must stay as it is from one release to the next.

use std::path::Path;

use skirmish::load::{Disk, Loader};
use skirmish::scenario::Scenario;

use crate::stage::{guardian, play};

/// The folder is as a user left it: data files, and a snapshot made with them. Never edit it.
#[test]
fn data_files_and_a_snapshot_of_version_1_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sim/version_1");
    let scenario: Scenario =
        Scenario::load(&Loader::new(), &Disk, folder.join("scenario.ron")).unwrap();
    let mut sim = scenario.start().unwrap().sim;
    sim.restore(&std::fs::read(folder.join("arrow_in_flight.sav")).unwrap())
        .unwrap();
    let (world, hits) = (sim.world(), 27);
    assert_eq!(
        (world.tick(), world.actors().count(), world.totals().hits),
        (585, 11, hits)
    );
    assert!(world.projectiles().count() > 0);
    play(&mut sim, 10.0);
    assert!(sim.world().totals().hits > hits);
}

/// A commit that changes this digest says why the fight now goes differently.
#[test]
fn the_guardian_fight_reaches_its_pinned_digest() {
    let mut sim = guardian(0).sim;
    play(&mut sim, 10.0);
    assert_eq!(sim.digest(), Ok(0xdf2f_0b95_3224_8876));
}
