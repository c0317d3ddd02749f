//! Any run of calls, against a plain list.

use proptest::prelude::*;
use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

use crate::claims::{ADULT, SIT, bench};

#[derive(Clone, Debug)]
enum Call {
    Add(Pose),
    Move(usize, Pose),
    Disable(usize),
    Enable(usize),
    Remove(usize),
    Claim(u32, usize, u32),
    Release(usize),
    RemoveUser(u32),
    Find(u32, Vec3, f32),
    Restore,
}

fn call() -> impl Strategy<Value = Call> {
    let point =
        || (-20..20, -2..2, -20..20).prop_map(|(x, y, z)| vec3(x as f32, y as f32, z as f32));
    let pose = || (point(), 0.0..360_f32).prop_map(|(at, yaw)| Pose::from_yaw_degrees(at, yaw));
    prop_oneof![
        5 => pose().prop_map(Call::Add),
        2 => (0..99_usize, pose()).prop_map(|(object, pose)| Call::Move(object, pose)),
        1 => (0..99_usize).prop_map(Call::Disable),
        1 => (0..99_usize).prop_map(Call::Enable),
        1 => (0..99_usize).prop_map(Call::Remove),
        6 => (0..4_u32, 0..99_usize, 0..2_u32).prop_map(|(user, object, slot)| Call::Claim(user, object, slot)),
        1 => (0..99_usize).prop_map(Call::Release),
        1 => (0..4_u32).prop_map(Call::RemoveUser),
        5 => (0..4_u32, point(), 0.0..25_f32).prop_map(|(user, at, radius)| Call::Find(user, at, radius)),
        1 => Just(Call::Restore),
    ]
}

/// Users with even ids are adults.
fn user(id: u32) -> User<'static, u32> {
    User::with_tags(id, if id.is_multiple_of(2) { &[ADULT] } else { &[] })
}

#[derive(Default)]
struct Reference {
    /// Those that exist, with whether each is enabled.
    objects: Vec<(ObjectId, Pose, bool)>,
    held: Vec<(Claim, u32)>,
}

impl Reference {
    fn object(&mut self, id: ObjectId) -> Option<&mut (ObjectId, Pose, bool)> {
        self.objects.iter_mut().find(|object| object.0 == id)
    }

    fn may_claim(&self, user: u32, slot: SlotId) -> bool {
        self.objects
            .iter()
            .any(|object| object.0 == slot.object && object.2)
            && (slot.index == 0 || user.is_multiple_of(2))
            && self.held.iter().all(|held| held.0.slot() != slot)
    }

    fn find(&self, user: u32, center: Vec3, radius: f32) -> Vec<SlotId> {
        let mut found = Vec::new();
        for (id, pose, _) in &self.objects {
            for (index, x) in [(0, -0.5), (1, 0.5)] {
                found.push((
                    pose.transform_point(Vec3::X * x).distance(center),
                    id.slot(index),
                ));
            }
        }
        found.retain(|&(distance, slot)| distance <= radius && self.may_claim(user, slot));
        found.sort_by(|a, b| a.partial_cmp(b).unwrap());
        found.into_iter().map(|found| found.1).collect()
    }

    /// Checks that exactly the claims that `ends` picks were reported, with this reason.
    fn expect(
        &mut self,
        ended: Vec<EndedClaim<u32>>,
        reason: EndReason,
        ends: impl Fn(Claim, u32) -> bool,
    ) {
        assert!(ended.iter().all(|ended| ended.reason == reason));
        let mut reported: Vec<_> = ended
            .iter()
            .map(|ended| (ended.claim, ended.user))
            .collect();
        let mut expected: Vec<_> = self
            .held
            .extract_if(.., |held| ends(held.0, held.1))
            .collect();
        reported.sort();
        expected.sort();
        assert_eq!(reported, expected);
    }
}

proptest! {
    #![proptest_config(crate::config(96))]

    #[test]
    fn searches_claims_and_reports_match_a_plain_list(calls in prop::collection::vec(call(), 1..150)) {
        let (mut objects, mut reference, bench) = (SmartObjects::new(), Reference::default(), bench());
        // Stale ids and claims stay in these, and go on being used.
        let (mut ids, mut claims) = (Vec::<ObjectId>::new(), Vec::new());
        for call in [Call::Add(Pose::default())].into_iter().chain(calls) {
            let pick = |index: usize| ids[index % ids.len()];
            match call {
                Call::Add(pose) => {
                    let id = objects.add(&bench, pose).unwrap();
                    prop_assert!(!ids.contains(&id));
                    ids.push(id);
                    reference.objects.push((id, pose, true));
                }
                Call::Move(index, pose) => {
                    let moved = reference.object(pick(index)).map(|object| object.1 = pose);
                    prop_assert_eq!(objects.set_pose(pick(index), pose).ok(), moved);
                }
                Call::Enable(index) => {
                    let enabled = reference.object(pick(index)).map(|object| object.2 = true);
                    prop_assert_eq!(objects.enable(pick(index)).ok(), enabled);
                }
                Call::Disable(index) => {
                    let id = pick(index);
                    reference.object(id).into_iter().for_each(|object| object.2 = false);
                    let ended = objects.disable(id).unwrap_or_default();
                    reference.expect(ended, EndReason::ObjectDisabled, |claim, _| claim.slot().object == id);
                }
                Call::Remove(index) => {
                    let id = pick(index);
                    reference.objects.retain(|object| object.0 != id);
                    let ended = objects.remove(id).unwrap_or_default();
                    reference.expect(ended, EndReason::ObjectRemoved, |claim, _| claim.slot().object == id);
                }
                Call::Claim(id, index, slot) => {
                    let slot = pick(index).slot(slot);
                    let claim = objects.claim(user(id), slot).ok();
                    prop_assert_eq!(claim.is_some(), reference.may_claim(id, slot));
                    claims.extend(claim);
                    reference.held.extend(claim.map(|claim| (claim, id)));
                }
                Call::Release(index) => {
                    if let Some(&claim) = claims.get(index % claims.len().max(1)) {
                        let ended = objects.release(claim).into_iter().collect();
                        reference.expect(ended, EndReason::Released, |held, _| held == claim);
                    }
                }
                Call::RemoveUser(id) => {
                    reference.expect(objects.remove_user(id), EndReason::UserRemoved, |_, user| user == id);
                }
                Call::Find(id, center, radius) => {
                    let search = Search::near(center, radius);
                    let found = objects.find(user(id), &search.clone().tags(SIT));
                    let found: Vec<_> = found.iter().map(|slot| slot.id()).collect();
                    prop_assert_eq!(found, reference.find(id, center, radius));
                    prop_assert!(objects.find(user(id), &search.tags(ADULT)).is_empty());
                }
                Call::Restore => {
                    let mut restored = SmartObjects::restore(objects.save()).unwrap();
                    prop_assert_eq!(restored.save(), objects.save());
                    std::mem::swap(&mut objects, &mut restored);
                }
            }
            for id in 0..4 {
                let held = reference.held.iter().filter(|held| held.1 == id);
                prop_assert!(held.map(|held| &held.0).eq(objects.claims_of(id)));
            }
        }
    }
}
