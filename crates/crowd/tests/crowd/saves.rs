use skirmish_crowd::{Crowd, Status};

use crate::properties::{MAZE, in_maze};
use crate::scene::{DT, at};

/// Three agents, a second into their routes through the maze.
const VERSION_1: &[u8] = include_bytes!("version-1.postcard");

#[test]
fn a_crowd_saved_as_version_1_opens_and_finishes_its_walk() {
    let mut crowd: Crowd = postcard::from_bytes(VERSION_1).unwrap();
    (0..600).for_each(|_| _ = crowd.step(&MAZE, DT));
    assert_eq!(
        crowd
            .agents()
            .map(|agent| agent.status())
            .collect::<Vec<_>>(),
        [Status::Arrived; 3]
    );
}

#[test]
fn nothing_of_version_1_is_lost() {
    let crowd: Crowd = postcard::from_bytes(VERSION_1).unwrap();
    // Version 2 has another number in front, and more at the end.
    let saved = postcard::to_stdvec(&crowd).unwrap();
    assert_eq!(saved[1..VERSION_1.len()], VERSION_1[1..]);
}

#[test]
fn version_1_is_read_in_line_among_other_fields() {
    let bytes = [&[7], VERSION_1, &[9]].concat();
    let (before, crowd, after): (u8, Crowd, u8) = postcard::from_bytes(&bytes).unwrap();
    assert_eq!((before, crowd.len(), after), (7, 3, 9));
}

#[test]
fn a_save_with_named_fields_opens_in_any_order() {
    let crowd: Crowd = postcard::from_bytes(VERSION_1).unwrap();
    // A `Value` sorts its keys, which puts the version last.
    let mut value = serde_json::to_value(&crowd).unwrap();
    let restored: Crowd = serde_json::from_value(value.clone()).unwrap();
    assert_eq!(postcard::to_stdvec(&restored), postcard::to_stdvec(&crowd));
    value["version"] = 99.into();
    let error = serde_json::from_value::<Crowd>(value).unwrap_err();
    assert!(error.to_string().contains("version is unknown"));
}

#[test]
fn a_damaged_save_is_refused_or_runs_without_a_panic() {
    let mut refused = 0;
    for (place, flip) in (0..VERSION_1.len()).flat_map(|place| [(place, 0x01), (place, 0x7F)]) {
        let mut bytes = VERSION_1.to_vec();
        bytes[place] ^= flip;
        match postcard::from_bytes::<Crowd>(&bytes) {
            Ok(mut crowd) => (0..10).for_each(|_| _ = crowd.step(&skirmish_crowd::OpenGround, DT)),
            Err(_) => {
                refused += 1;
                continue;
            }
        }
        assert!(place > 0, "another version was accepted");
    }
    assert!(refused > 50);
}

#[test]
fn a_restored_crowd_hands_out_the_same_ids() {
    let mut scene = in_maze(&[
        (0, 110, 0.4, 3.0, 0),
        (14, 90, 0.5, 2.0, 4),
        (100, 3, 0.3, 3.5, 1),
    ]);
    scene.run(1.0);
    let ids: Vec<_> = scene.crowd.agents().map(|agent| agent.id()).collect();
    scene.crowd.remove(ids[2]);
    scene.crowd.remove(ids[0]);
    let mut restored: Crowd =
        postcard::from_bytes(&postcard::to_stdvec(&scene.crowd).unwrap()).unwrap();
    for _ in 0..3 {
        assert_eq!(
            restored.add(at(1.0, 1.0), scene.settings),
            Ok(scene.idler(at(1.0, 1.0)))
        );
    }
}
