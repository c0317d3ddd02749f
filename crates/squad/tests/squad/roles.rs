//! Roles, case by case and against trying every choice.

use proptest::prelude::*;
use skirmish_squad::*;

use crate::member;

fn members(count: usize) -> Vec<Member<u32>> {
    (0..count as u32).map(|id| member(id, 0.0, 0.0)).collect()
}

/// Who has the one role after an update with these scores.
fn flanker(roles: &mut Roles<u32, &str>, dt: f32, scores: &[f32]) -> Option<u32> {
    roles
        .update(dt, &members(scores.len()), |member, _| {
            scores[member.id() as usize]
        })
        .unwrap();
    (0..2).find(|&id| roles.role(id).is_some())
}

fn one_role() -> Roles<u32, &'static str> {
    Roles::new(RoleSettings::new([("flank", 1)])).unwrap()
}

#[test]
fn a_role_changes_hands_only_after_its_least_time_and_for_a_clearly_better_score() {
    let mut roles = one_role();
    assert_eq!(flanker(&mut roles, 0.1, &[1.0, 0.9]), Some(0));
    assert_eq!(flanker(&mut roles, 1.0, &[1.0, 9.0]), Some(0));
    assert_eq!(flanker(&mut roles, 5.0, &[1.0, 1.2]), Some(0));
    assert_eq!(flanker(&mut roles, 0.1, &[1.0, 1.3]), Some(1));
}

#[test]
fn a_member_who_is_unfit_or_gone_loses_its_role_at_once() {
    let mut roles = one_role();
    assert_eq!(flanker(&mut roles, 0.1, &[1.0, 0.5]), Some(0));
    assert_eq!(flanker(&mut roles, 0.1, &[f32::NAN, 0.5]), Some(1));
    let changes = roles.update(0.1, &members(1), |_, _| 1.0).unwrap();
    let changes: Vec<_> = changes
        .iter()
        .map(|change| (change.member, change.from, change.to))
        .collect();
    assert_eq!(
        changes,
        [(0, None, Some("flank")), (1, Some("flank"), None)]
    );
    assert_eq!(flanker(&mut roles, 0.1, &[0.0, -1.0]), None);
}

#[test]
fn a_role_cannot_be_listed_twice() {
    let error = Roles::<u32, _>::new(RoleSettings::new([("flank", 1), ("flank", 2)]));
    assert_eq!(error.unwrap_err(), Error::DuplicateRole);
}

fn best_total(scores: &[[i32; 3]], limits: [u32; 3]) -> i32 {
    let Some((first, rest)) = scores.split_first() else {
        return 0;
    };
    let with_role = (0..3).filter(|&role| limits[role] > 0).map(|role| {
        let mut limits = limits;
        limits[role] -= 1;
        first[role] + best_total(rest, limits)
    });
    with_role.fold(best_total(rest, limits), i32::max)
}

proptest! {
    #![proptest_config(crate::config(256))]

    #[test]
    fn roles_have_the_best_total_within_the_limits_in_any_order_and_then_stay(
        scores in prop::collection::vec(prop::array::uniform3(-3..12), 0..7),
        limits in prop::array::uniform3(0..4_u32),
    ) {
        let score = |member: &Member<u32>, role: usize| scores[member.id() as usize][role] as f32;
        let mut roles = Roles::new(RoleSettings::new([0, 1, 2].map(|role| (role, limits[role])))).unwrap();
        let (mut members, mut other) = (members(scores.len()), roles.clone());
        let changes = roles.update(0.1, &members, score).unwrap();
        let total: f32 = members.iter().filter_map(|member| Some(score(member, roles.role(member.id())?))).sum();
        prop_assert_eq!(total, best_total(&scores, limits) as f32);
        for (role, limit) in limits.into_iter().enumerate() {
            prop_assert!(changes.iter().filter(|change| change.to == Some(role)).count() <= limit as usize);
        }
        members.reverse();
        prop_assert_eq!(other.update(0.1, &members, score).unwrap(), changes);
        prop_assert!(roles.update(10.0, &members, score).unwrap().is_empty());
    }
}
