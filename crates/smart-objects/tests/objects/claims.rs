//! Objects, slots and claims, case by case.

use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

pub const SIT: Tag = Tag(1);
pub const ADULT: Tag = Tag(2);

pub fn bench() -> ObjectDefinition<String> {
    let seat = |x: f32| {
        SlotDefinition::new("sit".to_owned())
            .pose(Pose::at(vec3(x, 0.0, 0.0)))
            .entrance(vec3(x, 0.0, -1.0))
            .tag(SIT)
    };
    ObjectDefinition::new([seat(-0.5), seat(0.5).users(ADULT)]).unwrap()
}

fn park() -> (SmartObjects<u32, String>, ObjectId) {
    let mut objects = SmartObjects::new();
    let id = objects.add(&bench(), Pose::default()).unwrap();
    (objects, id)
}

#[test]
fn a_slot_and_its_entrance_move_and_turn_with_the_object_and_the_claim_holds() {
    let (mut objects, id) = park();
    let claim = objects.claim(User::new(1), id.slot(0)).unwrap();
    let pose = Pose::from_yaw_degrees(vec3(100.0, 2.0, 0.0), 90.0);
    objects.set_pose(id, pose).unwrap();
    let slot = objects.claimed(claim).unwrap();
    assert!(
        slot.pose()
            .position
            .abs_diff_eq(vec3(100.0, 2.0, 0.5), 1e-4)
    );
    assert!(slot.pose().facing.abs_diff_eq(Vec3::NEG_X, 1e-4));
    assert!(slot.entrance().abs_diff_eq(vec3(99.0, 2.0, 0.5), 1e-4));
}

#[test]
fn a_slot_goes_from_free_to_claimed_to_occupied_and_says_how_it_is_used() {
    let (mut objects, id) = park();
    let state = |objects: &SmartObjects<u32, String>| objects.slot(id.slot(0)).unwrap().state();
    let claim = objects.claim(User::new(1), id.slot(0)).unwrap();
    assert_eq!(state(&objects), SlotState::Claimed(1));
    assert_eq!(
        objects.claim(User::new(2), id.slot(0)),
        Err(ClaimError::Taken)
    );
    assert_eq!(objects.occupy(claim).unwrap(), "sit");
    assert_eq!(state(&objects), SlotState::Occupied(1));
    assert!(objects.release(claim).unwrap().was_occupied);
    assert_eq!(state(&objects), SlotState::Free);
}

#[test]
fn a_stale_claim_does_not_touch_the_same_users_later_one() {
    let (mut objects, id) = park();
    let first = objects.claim(User::new(1), id.slot(0)).unwrap();
    objects.release(first).unwrap();
    let second = objects.claim(User::new(1), id.slot(0)).unwrap();
    assert!(objects.release(first).is_none() && objects.occupy(first).is_none());
    assert_eq!(objects.claims_of(1), [second]);
}

#[test]
fn a_refused_claim_names_its_cause() {
    let (mut objects, id) = park();
    let (child, adult) = (User::new(1), User::with_tags(2, &[ADULT]));
    assert_eq!(
        objects.claim(child, id.slot(1)),
        Err(ClaimError::NotAdmitted)
    );
    assert_eq!(
        objects.claim(adult, id.slot(2)),
        Err(ClaimError::UnknownSlot)
    );
    objects.disable(id).unwrap();
    assert_eq!(objects.claim(adult, id.slot(1)), Err(ClaimError::Disabled));
    objects.enable(id).unwrap();
    assert!(objects.claim(adult, id.slot(1)).is_ok());
}

#[test]
fn a_filter_needs_all_of_some_tags_one_of_others_and_none_of_the_rest() {
    let filter = TagFilter {
        all: vec![Tag(1), Tag(2)],
        any: vec![Tag(3), Tag(4)],
        none: vec![Tag(5)],
    };
    let passes = |tags: &[u32]| filter.matches(&tags.iter().copied().map(Tag).collect::<Vec<_>>());
    assert!(passes(&[1, 2, 4]));
    assert!(!passes(&[1, 4]) && !passes(&[1, 2]) && !passes(&[1, 2, 3, 5]));
}

#[test]
fn bad_poses_are_refused_and_change_nothing() {
    let (mut objects, id) = park();
    let before = objects.save();
    for pose in [
        Pose::at(Vec3::NAN),
        Pose::at(Vec3::X * 1e9),
        Pose::new(Vec3::ZERO, Vec3::Y),
    ] {
        assert!(objects.add(&bench(), pose).is_err() && objects.set_pose(id, pose).is_err());
        assert!(ObjectDefinition::new([SlotDefinition::new(()).pose(pose)]).is_err());
    }
    assert_eq!(objects.save(), before);
}

#[test]
fn a_search_may_be_endless_and_one_with_nan_finds_nothing() {
    let (objects, _) = park();
    let count = |center, radius| objects.find_all(&Search::near(center, radius)).len();
    assert_eq!(count(Vec3::X * 1e5, f32::INFINITY), 2);
    assert_eq!(
        [
            count(Vec3::NAN, 5.0),
            count(Vec3::ZERO, f32::NAN),
            count(Vec3::ZERO, -1e30)
        ],
        [0; 3]
    );
}

#[test]
fn a_redefined_object_keeps_the_claims_on_the_slots_that_it_still_has() {
    let mut objects = SmartObjects::new();
    let id = objects.add(&bench(), Pose::default()).unwrap();
    let [kept, lost] = [0, 1].map(|index| {
        let user = User::with_tags(index, &[ADULT]);
        objects.claim(user, id.slot(index)).unwrap()
    });
    let place = Vec3::X * 30.0;
    let stool = SlotDefinition::new("perch".to_owned()).pose(Pose::at(place));
    let ended = objects.redefine(id, &ObjectDefinition::new([stool]).unwrap());
    assert_eq!(ended.unwrap()[0].claim, lost);
    assert_eq!(objects.claimed(kept).unwrap().behavior(), "perch");
    assert!(objects.find_all(&Search::near(Vec3::ZERO, 9.0)).is_empty());
    assert_eq!(objects.find_all(&Search::near(place, 1.0)).len(), 1);
}
