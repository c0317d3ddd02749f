//! Brains that go on in a tree that has been edited.

use proptest::prelude::*;
use skirmish_bt_core::{
    AbortMode, Brain, FinishMode, NamedTrees, RestoreError, Tree, TreeMigration,
};

use crate::{
    plan::*,
    properties::{config, plans, spare_tree, steps},
    rig::{Game, Rig, node, tree},
};

fn named(main: Tree<Game>) -> NamedTrees<Game> {
    NamedTrees::from_iter([("main", main), ("spare", spare_tree())])
}

/// Moves the brain to the tree of `plan`, and returns the tasks that will start again.
fn edit_renaming(
    rig: &mut Rig,
    plan: &Plan,
    renames: &[(&str, &str)],
) -> Result<Vec<String>, RestoreError> {
    let (old, new) = (named(rig.brain.tree().clone()), named(tree(plan)));
    let (saved, outlines) = (rig.brain.save_lasting(&old).unwrap(), old.outlines());
    let migration = TreeMigration::with_renames(&new, &outlines, renames);
    let (brain, restarted) = Brain::restore_lasting(&saved, &migration)?;
    rig.brain = brain;
    Ok(restarted)
}

fn edit(rig: &mut Rig, plan: Plan) -> Result<Vec<String>, RestoreError> {
    edit_renaming(rig, &plan, &[])
}

/// A brain after its first update.
fn started(plan: Plan) -> Rig {
    let mut rig = Rig::new(&node(&plan));
    rig.brain.update(&mut rig.world, 1.0);
    rig.world.take_log();
    rig
}

#[test]
fn a_task_goes_on_and_is_followed_by_its_new_sibling() {
    let mut rig = started(seq([task("A"), task("B"), task("C")]));
    let edited = seq([task("B"), task("D"), task("A"), task("E"), task("C")]);
    assert_eq!(edit(&mut rig, edited), Ok(vec![]));
    rig.check(&[("", ""), ("end A S", "A:S +E")]);
}

#[test]
fn a_copy_of_a_node_is_not_taken_for_the_one_that_runs() {
    let mut rig = started(seq([wait(1.0), task("okA"), wait(1.0), task("B")]));
    rig.check(&[("", "Wait:S +okA okA:S +Wait")]);
    let edited = seq([wait(1.0), wait(1.0), task("okA"), wait(1.0), task("B")]);
    edit(&mut rig, edited).unwrap();
    rig.check(&[("", "Wait:S +B")]);
}

#[test]
fn a_branch_keeps_its_place_when_it_is_wrapped_unwrapped_or_moved() {
    let branch = || seq([task("A"), task("B")]).with(Guard::Loop(2));
    let shapes = [
        sel([branch()]),
        sel([seq([branch()])]),
        seq([sel([sel([branch()])])]),
        sel([task("Z").key(K, AbortMode::None), sel([branch()])]),
        branch(),
    ];
    for (from, to) in shapes
        .iter()
        .flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        let mut rig = started(from.clone());
        assert_eq!(edit(&mut rig, to.clone()), Ok(vec![]));
        rig.check(&[("end A S", "A:S +B")]);
    }
}

#[test]
fn a_branch_that_gains_priority_interrupts_and_one_that_loses_it_does_not() {
    let urgent = || task("U").key(K, AbortMode::LowerPriority);
    for before in [sel([task("A")]), sel([task("A"), urgent()])] {
        let mut rig = started(before);
        edit(&mut rig, sel([urgent(), task("A")])).unwrap();
        rig.check(&[("", ""), ("k=1", "!A A:X +U")]);
    }
    let mut rig = started(sel([urgent(), task("A")]));
    edit(&mut rig, sel([task("A"), urgent()])).unwrap();
    rig.check(&[("k=1", ""), ("", "")]);
}

#[test]
fn new_services_and_decorators_of_active_nodes_start_even_after_a_second_edit() {
    let mut rig = started(sel([task("A"), task("B")]));
    let limited = || task("A").with(Guard::TimeLimit(2.0));
    let served = |children| sel(children).chore(chore("s", 9.0));
    edit(&mut rig, served(vec![limited(), task("B")])).unwrap();
    edit(&mut rig, served(vec![task("C"), limited(), task("B")])).unwrap();
    rig.check(&[("", "s? s+ s~"), ("", ""), ("", "!A A:X +B")]);
}

#[test]
fn a_running_task_takes_its_new_parameters() {
    let mut rig = started(seq([wait(50.0), task("A")]));
    let restarted = edit(&mut rig, seq([wait(1.0), task("A")])).unwrap();
    assert_eq!(restarted.len(), 1);
    rig.check(&[("", "!Wait Wait:X +Wait"), ("", "Wait:S +A")]);

    let parallel = |seconds| par(FinishMode::Immediate, wait(seconds), seq([task("B")]));
    let mut rig = started(parallel(50.0));
    edit(&mut rig, parallel(9.0)).unwrap();
    rig.check(&[("", "!Wait Wait:X !B B:X +Wait +B")]);
}

#[test]
fn a_renamed_key_changes_no_task() {
    let plan = |key| seq([task(&format!("Go(to: {key}, query: Spot, from: Spotter)"))]);
    let mut rig = started(plan("Spot"));
    let restarted = edit_renaming(&mut rig, &plan("Place"), &[("Spot", "Place")]);
    assert_eq!(restarted, Ok(vec![]));
    rig.check(&[("", "")]);
}

#[test]
fn a_subtree_keeps_its_place_too() {
    let plan = |steps| seq([Plan::new(Shape::Dynamic, [seq(steps)])]);
    let mut rig = started(plan(vec![task("A"), task("B")]));
    let mut edited = plan(vec![task("A").chore(chore("s", 9.0)), task("C")]);
    let other = Plan::new(Shape::Dynamic, [seq([task("Z")])]);
    edited.children.insert(0, other.with(Guard::ForceSuccess));
    edit(&mut rig, edited).unwrap();
    rig.check(&[("", "s? s+ s~"), ("end A S", "A:S s- +C")]);
}

#[test]
fn a_brain_does_not_go_on_without_its_task() {
    let mut rig = started(seq([task("A"), task("B")]));
    let gone = edit(&mut rig, seq([task("B")]));
    assert_eq!(gone, Err(RestoreError::TreeChanged));
}

/// Puts empty selectors, which fail without running anything, among the children of selectors.
fn pad(plan: &mut Plan, places: &mut impl Iterator<Item = usize>) {
    plan.children.iter_mut().for_each(|it| pad(it, places));
    if let (Shape::Selector, Some(place)) = (&plan.shape, places.next()) {
        let padding = sel([]).with(Guard::Cooldown(77.0, AbortMode::None));
        plan.children
            .insert(place % (plan.children.len() + 1), padding);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..config() })]

    #[test]
    fn nodes_that_do_nothing_can_be_added_at_any_moment(
        plan in plans(true), steps in steps(), when in 0..12_usize, places in any::<[usize; 16]>(),
    ) {
        let mut padded = plan.clone();
        pad(&mut padded, &mut places.into_iter());
        let (mut live, mut edited) = (Rig::new(&node(&plan)), Rig::new(&node(&plan)));
        for (number, step) in steps.iter().enumerate() {
            step.call(&mut live);
            step.call(&mut edited);
            if number == when {
                prop_assert_eq!(edit(&mut edited, padded.clone()), Ok(vec![]));
            }
            prop_assert_eq!(step.update(&mut live), step.update(&mut edited));
        }
    }

    #[test]
    fn a_brain_that_fits_an_unrelated_tree_runs_and_stops(
        from in plans(true), to in plans(true), steps in steps(),
    ) {
        let mut rig = Rig::new(&node(&from));
        for (step, plan) in steps.iter().zip([&to, &from].into_iter().cycle()) {
            step.call(&mut rig);
            step.update(&mut rig);
            let _ = edit(&mut rig, plan.clone());
        }
        rig.brain.stop_now(&mut rig.world);
        prop_assert_eq!(rig.brain.active_nodes().count(), 0);
    }
}
