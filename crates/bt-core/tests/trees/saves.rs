//! Saving and restoring brains.

use proptest::prelude::*;
use skirmish_bt_core::{
    AbortMode, Brain, FinishMode, NamedTrees, RestoreError, SavedBrain, TreeMigration,
};

use crate::{
    plan::*,
    properties::{config, plans, spare_tree, steps},
    rig::{Rig, node, tree},
};

fn bytes(rig: &Rig) -> Vec<u8> {
    postcard::to_stdvec(&rig.brain.save().unwrap()).unwrap()
}

fn restored(rig: &Rig, bytes: &[u8]) -> Option<Rig> {
    let brain = Brain::restore(
        rig.brain.tree(),
        &[spare_tree()],
        &postcard::from_bytes(bytes).ok()?,
    );
    Some(Rig {
        brain: brain.ok()?,
        world: rig.world.clone(),
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_brain_restored_at_every_update_goes_on_identically(plan in plans(true), steps in steps()) {
        let mut live = Rig::new(&node(&plan));
        let mut copy = live.clone();
        for step in &steps {
            step.call(&mut live);
            step.call(&mut copy);
            copy = restored(&copy, &bytes(&copy)).expect("a true save is accepted").clone();
            prop_assert_eq!(step.update(&mut live), step.update(&mut copy));
            prop_assert_eq!(bytes(&live), bytes(&copy));
        }
    }

    #[test]
    fn a_damaged_save_is_refused_or_runs_without_panic(plan in plans(true), steps in steps(), damage in any::<[(usize, u8); 12]>()) {
        let mut live = Rig::new(&node(&plan));
        for step in &steps[..steps.len() / 2] {
            step.call(&mut live);
            step.update(&mut live);
        }
        for (at, bit) in damage {
            let mut bytes = bytes(&live);
            let at = at % bytes.len();
            bytes[at] ^= 1 << (bit % 7);
            let Some(mut damaged) = restored(&live, &bytes) else { continue };
            for step in &steps {
                step.call(&mut damaged);
                step.update(&mut damaged);
            }
            damaged.brain.stop_now(&mut damaged.world);
            prop_assert_eq!(damaged.brain.active_nodes().count(), 0);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, ..config() })]

    #[test]
    fn a_brain_restored_from_its_lasting_form_goes_on_identically(plan in plans(true), steps in steps()) {
        let mut live = Rig::new(&node(&plan));
        let mut copy = live.clone();
        let trees = NamedTrees::from_iter([("main", live.brain.tree().clone()), ("spare", spare_tree())]);
        let outlines = trees.outlines();
        let migration = TreeMigration::new(&trees, &outlines);
        for step in &steps {
            step.call(&mut live);
            step.call(&mut copy);
            let saved = copy.brain.save_lasting(&trees).unwrap();
            copy.brain = Brain::restore_lasting(&saved, &migration).unwrap().0;
            prop_assert_eq!(step.update(&mut live), step.update(&mut copy));
        }
    }
}

fn stored_plan() -> Plan {
    let background = Plan::new(Shape::Dynamic, [seq([wait(3.0), task("C")])]);
    sel([
        task("A").key(K, AbortMode::Both),
        par(FinishMode::Immediate, task("B"), background),
    ])
    .chore(chore("s", 9.0))
}

#[test]
fn a_save_of_format_1_still_opens() {
    let mut live = Rig::new(&node(&stored_plan()));
    live.check(&[("", "s? s+ s~ +B +Wait"), ("", "")]);
    let mut old = restored(&live, include_bytes!("brain-1.bin")).unwrap();
    old.check(&[("", ""), ("", "Wait:S +C"), ("k=1", "!B B:X !C C:X +A")]);
}

#[test]
fn a_changed_or_missing_tree_is_named() {
    let mut live = Rig::new(&node(&stored_plan()));
    live.brain.set_subtree("slot", Some(&spare_tree())).unwrap();
    let saved: SavedBrain = live.brain.save().unwrap();
    let error = |tree| Brain::restore(tree, &[], &saved).unwrap_err();
    assert_eq!(
        error(live.brain.tree()),
        RestoreError::MissingSubtree(spare_tree().fingerprint())
    );
    assert_eq!(error(&tree(&sel([wait(1.0)]))), RestoreError::TreeChanged);
}
