//! Members, succession, and how word spreads.

use proptest::prelude::*;
use skirmish_squad::glam::Vec3;
use skirmish_squad::*;

use crate::member;

const THIEF: u32 = 99;

/// Members 0, 1 and so on, along X.
pub fn squad(places: &[f32]) -> Squad<u32> {
    let mut squad = Squad::new(SquadSettings::default()).unwrap();
    for (&x, id) in places.iter().zip(0..) {
        squad.add(member(id, x, 0.0)).unwrap();
    }
    squad
}

fn told(squad: &mut Squad<u32>, dt: f32) -> Vec<u32> {
    squad
        .update(dt)
        .unwrap()
        .iter()
        .map(|learned| learned.member)
        .collect()
}

#[test]
fn the_next_in_rank_takes_over_from_a_dead_leader() {
    let mut squad = squad(&[0.0; 4]);
    squad.promote(2).unwrap();
    assert_eq!(squad.remove(1), Some(Removal::Follower));
    assert_eq!(squad.remove(2), Some(Removal::NewLeader(0)));
    assert_eq!(squad.remove(2), None);
    assert_eq!(squad.remove(0), Some(Removal::NewLeader(3)));
    assert_eq!(squad.remove(3), Some(Removal::Empty));
}

#[test]
fn those_in_range_are_told_once_after_the_delay_and_others_when_they_come_near() {
    let mut squad = squad(&[0.0, 25.0, 50.0]);
    squad.report(0, THIEF, Vec3::Z).unwrap();
    assert!(told(&mut squad, 0.4).is_empty());
    assert_eq!(told(&mut squad, 0.1), [1]);
    assert!(told(&mut squad, 5.0).is_empty());
    squad.set_pose(2, Vec3::X * 29.0, Vec3::X).unwrap();
    assert_eq!(told(&mut squad, 0.1), [2]);
    let sighting = squad.sighting(2, THIEF).unwrap();
    assert_eq!(
        (sighting.position, sighting.witness, sighting.time),
        (Vec3::Z, 0, 0.0)
    );
}

#[test]
fn a_witness_killed_within_the_delay_tells_nobody() {
    let mut squad = squad(&[0.0, 5.0]);
    squad.report(0, THIEF, Vec3::Z).unwrap();
    squad.update(0.3).unwrap();
    squad.remove(0);
    assert!(told(&mut squad, 1.0).is_empty());
}

#[test]
fn sightings_are_forgotten_with_age_or_on_request() {
    let mut squad = squad(&[0.0, 5.0]);
    for target in [THIEF, 98] {
        squad.report(0, target, Vec3::Z).unwrap();
    }
    squad.forget(98);
    assert_eq!(told(&mut squad, 59.0), [1]);
    squad.update(2.0).unwrap();
    assert_eq!(squad.sightings(0).chain(squad.sightings(1)).count(), 0);
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let mut squad = squad(&[0.0; MAX_MEMBERS]);
    let before = squad.save();
    assert!(matches!(
        squad.add(member(100, 0.0, 0.0)),
        Err(Error::TooManyMembers { .. })
    ));
    assert_eq!(
        squad.report(100, THIEF, Vec3::ZERO),
        Err(Error::UnknownMember)
    );
    assert!(squad.set_pose(0, Vec3::NAN, Vec3::X).is_err());
    assert_eq!(
        squad.set_pose(0, Vec3::ZERO, Vec3::Y),
        Err(Error::InvalidFacing(Vec3::Y))
    );
    assert!(squad.update(-1.0).is_err());
    assert_eq!(squad.save(), before);
    squad.remove(5);
    assert_eq!(squad.add(member(0, 0.0, 0.0)), Err(Error::DuplicateMember));
}

proptest! {
    #![proptest_config(crate::config(64))]

    #[test]
    fn each_knows_the_latest_report_that_was_its_own_or_had_time_to_reach_it(
        places in prop::array::uniform4(0.0..70_f32),
        reports in prop::collection::vec(prop::option::of((0..4_u32, 10..13_u32)), 1..40),
    ) {
        let mut squad = squad(&places);
        for (now, report) in reports.iter().enumerate() {
            if let Some((witness, target)) = *report {
                squad.report(witness, target, Vec3::X * now as f32).unwrap();
            }
            squad.update(0.1).unwrap();
            for (id, target) in (0..12).map(|pair| (pair % 4, 10 + pair / 4)) {
                let expected = (0..=now).rfind(|&then| reports[then].is_some_and(|(witness, about)| {
                    let is_near = (places[witness as usize] - places[id as usize]).abs() <= 30.0;
                    about == target && (witness == id || (is_near && now + 1 - then >= 5))
                }));
                prop_assert_eq!(squad.sighting(id, target).map(|known| known.position.x as usize), expected);
            }
        }
    }
}
