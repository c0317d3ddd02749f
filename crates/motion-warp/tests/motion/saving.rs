//! Files and saves.

use crate::rig::*;
use skirmish_motion_warp::*;

const VERSION_1: &[u8] = include_bytes!("state-v1.bin");

const LUNGE: &str = r#"(
    length: 1.0,
    sections: [(name: "Lunge", next: End), (name: "Recover", start: 0.8)],
    root: [(time: 0.0), (time: 1.0, position: (0, 0, -2))],
    notifies: [(time: 0.3, payload: "Whoosh")],
    windows: [(start: 0.4, end: 0.6, payload: "Sword")],
    warps: [(start: 0.0, end: 0.8, target: "Goal", aim: Facing, stop_distance: 1.0)],
)"#;

fn mid_lunge() -> Rig {
    let mut rig = Rig::new(ron::from_str(LUNGE).unwrap());
    rig.aim(ahead(5.0));
    rig.step(0.125);
    rig.play(Play::default().key(3).from_time(0.375));
    rig.player.set_next_section("Recover", &Next::End).unwrap();
    rig.step(0.125);
    rig
}

#[test]
fn a_version_1_save_opens_and_goes_on() {
    let mut rig = mid_lunge();
    let state: PlayerState = postcard::from_bytes(VERSION_1).unwrap();
    assert_eq!((state.playing_key(), &state), (Some(3), &rig.player.save()));
    rig.player = Player::restore(state, Some(&rig.montage)).unwrap();
    assert_at(rig.step(1.0).position, [0.0, 0.0, -4.0]);
}

#[test]
fn a_save_needs_the_montage_it_was_made_with() {
    let state = mid_lunge().player.save();
    let changed: Montage =
        Montage::new(ron::from_str(&LUNGE.replace("0.6", "0.7")).unwrap()).unwrap();
    assert_eq!(
        Player::restore(state.clone(), Some(&changed)).unwrap_err(),
        RestoreError::ChangedMontage(3)
    );
    assert_eq!(
        Player::restore(state.clone(), None::<&Montage>).unwrap_err(),
        RestoreError::MissingMontage(3)
    );
    let migrated = Player::restore(state.without_montage(), None::<&Montage>).unwrap();
    assert!(migrated.is_idle() && migrated.target(GOAL).is_some());
}

#[test]
fn a_damaged_save_is_refused_or_runs() {
    let (mut rig, mut refused) = (mid_lunge(), 0);
    for (index, flip) in
        (0..VERSION_1.len()).flat_map(|index| [1, 2, 0x40, 0xff].map(|flip| (index, flip)))
    {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= flip;
        match postcard::from_bytes(&bytes)
            .map(|state| Player::<u64>::restore(state, Some(&rig.montage)))
        {
            Ok(Ok(mut player)) => {
                _ = player
                    .update(0.5, Pose::default(), &mut rig.events)
                    .unwrap()
            }
            Ok(Err(_)) => refused += 1,
            Err(_) => {}
        }
    }
    assert!(refused > 50);
}

#[test]
fn unknown_fields_and_bad_tracks_are_refused() {
    assert!(ron::from_str::<MontageDef>(&LUNGE.replace("aim", "aims")).is_err());
    assert!(ron::from_str::<Track<f32>>("[(0.0, 1.0), (1.0, 2.0)]").is_ok());
    assert!(ron::from_str::<Track<f32>>("[(1.0, 1.0), (0.0, 2.0)]").is_err());
}

#[test]
fn a_lasting_state_goes_on_in_a_changed_montage_that_still_has_its_place() {
    let mut rig = mid_lunge();
    let saved = LastingState::from(rig.player.save());
    let restore = |from, to| {
        let changed: Montage =
            Montage::new(ron::from_str(&LUNGE.replace(from, to)).unwrap()).unwrap();
        Player::restore_lasting(&saved, Some(&changed))
    };
    assert_eq!(restore("", "").unwrap().save(), rig.player.save());
    assert!(restore("end: 0.8", "end: 0.4").is_err());
    rig.player = restore("0.6", "0.7").unwrap();
    assert_at(rig.step(1.0).position, [0.0, 0.0, -4.0]);
}
