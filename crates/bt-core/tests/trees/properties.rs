//! What holds for any tree and any calls of the host.

use std::collections::BTreeSet;

use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use skirmish_bt_core::{
    AbortMode, BrainStatus, FinishMode, Journal, Outcome, Restart, Stop, Trace, Tree, WhyNot,
};

use crate::{
    plan::*,
    reference::Reference,
    rig::{Game, Rig, node, tree},
};

pub fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        cases: 1500,
        ..ProptestConfig::default()
    }
}

fn write() -> impl Strategy<Value = (usize, i32)> {
    (0..3_usize, 0..3)
}

fn seconds() -> impl Strategy<Value = f32> {
    select(&[1.0, 2.0, 3.5][..])
}

fn dressed(bare: impl Strategy<Value = Plan>) -> impl Strategy<Value = Plan> {
    use AbortMode::*;
    let modes = select(&[None, SelfOnly, LowerPriority, Both][..]);
    let guard = prop_oneof![
        8 => (0..3_usize, modes, any::<[bool; 2]>()).prop_map(|(key, mode, [inverse, on_value])| Guard::Key { key, mode, inverse, on_value }),
        1 => (seconds(), select(&[None, LowerPriority][..])).prop_map(|(seconds, mode)| Guard::Cooldown(seconds, mode)),
        1 => seconds().prop_map(Guard::TimeLimit),
        1 => (1..4_u32).prop_map(Guard::Loop),
        1 => (0..3_usize).prop_map(Guard::While),
        1 => Just(Guard::ForceSuccess),
    ];
    let chore = (0..3_u8, any::<[bool; 2]>(), option::weighted(0.3, write())).prop_map(
        |(interval, [on_search, restarts], writes)| Chore {
            on_search,
            restarts,
            writes,
            ..chore("", interval.into())
        },
    );
    (bare, vec(guard, 0..3), vec(chore, 0..2)).prop_map(|(plan, guards, chores)| Plan {
        guards,
        chores,
        ..plan
    })
}

/// Legal trees; with `every_shape`, also of the shapes that the reference does not know.
pub fn plans(every_shape: bool) -> impl Strategy<Value = Plan> {
    let task = (
        option::weighted(0.4, any::<bool>()),
        any::<[bool; 3]>(),
        option::weighted(0.3, write()),
    )
        .prop_map(|(instant, [ticks, latent, ignores_restart], writes)| {
            Shape::Task(Leaf {
                name: String::new(),
                instant,
                ticks,
                latent,
                ignores_restart,
                writes,
            })
        });
    let leaf = dressed(
        prop_oneof![4 => task, 1 => seconds().prop_map(Shape::Wait)]
            .prop_map(|shape| Plan::new(shape, [])),
    )
    .boxed();
    let main = leaf.clone();
    let composite = move |inner: BoxedStrategy<Plan>| {
        let kinds = 0..if every_shape { 11 } else { 7 };
        dressed(
            (
                kinds,
                vec(inner, 1..4),
                main.clone(),
                prop::bool::weighted(0.2),
            )
                .prop_map(|(kind, mut children, main, scope)| match kind {
                    0..3 => Plan {
                        scope,
                        ..sel(children)
                    },
                    3..5 => Plan {
                        scope,
                        ..seq(children)
                    },
                    5 => par(FinishMode::Immediate, main, children.remove(0)),
                    6 => par(FinishMode::Delayed, main, children.remove(0)),
                    7 => Plan::new(Shape::Random, children),
                    8 => Plan::new(Shape::Fixed, [sel(children)]),
                    _ => Plan::new(Shape::Dynamic, [sel(children)]),
                }),
        )
    };
    dressed(
        (
            vec(leaf.prop_recursive(3, 24, 3, composite), 1..5),
            any::<bool>(),
        )
            .prop_map(|(children, is_selector)| {
                if is_selector {
                    sel(children)
                } else {
                    seq(children)
                }
            }),
    )
    .prop_map(|mut plan| {
        make_legal(&mut plan, &Shape::Sequence, &mut 0);
        plan
    })
}

/// Gives everything a name of its own, and weakens the abort modes that a parent forbids.
fn make_legal(plan: &mut Plan, parent: &Shape, count: &mut u32) {
    *count += 1;
    if let Shape::Task(leaf) = &mut plan.shape {
        leaf.name = format!("T{count}");
    }
    plan.chores
        .iter_mut()
        .for_each(|chore| chore.name = format!("s{count}"));
    for guard in &mut plan.guards {
        match (&mut *guard, parent) {
            (_, Shape::Selector) => {}
            (Guard::TimeLimit(_), Shape::Parallel(_)) => *guard = Guard::Loop(2),
            (Guard::Key { mode, .. }, Shape::Parallel(_)) | (Guard::Cooldown(_, mode), _) => {
                *mode = AbortMode::None
            }
            (Guard::Key { mode, .. }, _) if *mode != AbortMode::None => *mode = AbortMode::SelfOnly,
            _ => {}
        }
    }
    plan.children
        .iter_mut()
        .for_each(|child| make_legal(child, &plan.shape, count));
}

#[derive(Clone, Debug)]
pub struct Step {
    writes: Vec<(usize, i32)>,
    /// Which of the running tasks to end, and how.
    ends: Vec<(usize, Outcome)>,
    control: u8,
    dt: f32,
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let end = (
        0..6_usize,
        select(&[Outcome::Succeeded, Outcome::Failed, Outcome::Aborted][..]),
    );
    let step = (
        vec(write(), 0..3),
        vec(end, 0..3),
        0..40_u8,
        select(&[0.0, 0.5, 1.0, 1.0, 4.0][..]),
    );
    vec(
        step.prop_map(|(writes, ends, control, dt)| Step {
            writes,
            ends,
            control,
            dt,
        }),
        1..40,
    )
}

pub fn spare_tree() -> Tree<Game> {
    tree(
        &sel([
            task("U").key(J, AbortMode::Both),
            task("V").leaf(|v| v.latent = true),
        ])
        .chore(chore("u", 1.0)),
    )
}

impl Step {
    /// Makes the writes and ends, and returns the ends by name.
    fn act(&self, rig: &mut Rig) -> Vec<(String, Outcome)> {
        self.writes
            .iter()
            .for_each(|write| rig.world.write(Some(*write)));
        let running = rig
            .brain
            .running_tasks()
            .filter(|(task, _)| !task.description().starts_with("Wait"));
        let running: Vec<_> = running
            .map(|(task, run)| {
                (
                    task.description().split(',').next().unwrap().to_owned(),
                    run,
                )
            })
            .collect();
        let ends = self
            .ends
            .iter()
            .filter_map(|&(at, outcome)| Some((running.get(at % running.len().max(1))?, outcome)));
        ends.map(|((name, run), outcome)| {
            rig.brain.finish(*run, outcome);
            (name.clone(), outcome)
        })
        .collect()
    }

    pub fn call(&self, rig: &mut Rig) {
        self.act(rig);
        match self.control {
            0 => rig.brain.stop(Stop::Safe),
            1 => rig.brain.stop(Stop::Forced),
            2 => rig.brain.restart(Restart::Full),
            3 | 4 => rig.brain.restart(Restart::Reevaluate),
            5 => rig.brain.pause(),
            6 | 7 => rig.brain.set_subtree("slot", Some(&spare_tree())).unwrap(),
            8 => rig.brain.set_subtree("slot", None).unwrap(),
            9..16 => rig.brain.start(),
            16..30 => rig.brain.resume(),
            _ => {}
        }
    }

    pub fn update(&self, rig: &mut Rig) -> String {
        rig.brain.update(&mut rig.world, self.dt);
        rig.world.take_log()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn brains_agree_with_the_plain_interpreter(plan in plans(false), steps in steps()) {
        let (mut rig, mut reference) = (Rig::new(&node(&plan)), Reference::new(&plan));
        for (number, step) in steps.iter().enumerate() {
            let ends = step.act(&mut rig);
            step.writes.iter().for_each(|write| reference.world.write(Some(*write)));
            reference.update(step.dt, &ends);
            prop_assert_eq!(step.update(&mut rig), reference.world.take_log(), "update {} of\n{}", number, rig.brain.tree());
        }
    }

    #[test]
    fn a_journal_changes_nothing_and_blames_only_a_nodes_own_failed_tests(plan in plans(true), steps in steps()) {
        let (mut plain, mut watched) = (Rig::new(&node(&plan)), Rig::new(&node(&plan)));
        watched.world.journal = Some(Journal::default());
        for step in &steps {
            step.call(&mut plain);
            step.call(&mut watched);
            prop_assert_eq!(step.update(&mut plain), step.update(&mut watched));
            let reasons = watched.world.journal.as_ref().unwrap().why_not(&watched.brain);
            let running = reasons.iter().filter(|(_, why)| why.is_none()).map(|(node, _)| node.id());
            let active = plain.brain.active_nodes().chain(plain.brain.active_subtree_nodes());
            prop_assert!(running.eq(active.map(|node| node.id())));
            for (node, why) in reasons {
                if let Some(WhyNot::Blocked(test)) = why {
                    prop_assert!(!test.passed && node.decorators().any(|(id, _)| id == test.decorator));
                }
            }
        }
    }

    #[test]
    fn updates_end_and_callbacks_come_in_pairs(plan in plans(true), steps in steps()) {
        let mut rig = Rig::new(&node(&plan));
        let mut log = Vec::new();
        for step in &steps {
            step.call(&mut rig);
            log.push(step.update(&mut rig));
        }
        rig.brain.stop_now(&mut rig.world);
        log.push(rig.world.take_log());
        prop_assert_eq!(rig.brain.status(), BrainStatus::Stopped);

        let (mut open, mut aborting) = (BTreeSet::new(), BTreeSet::new());
        let log = log.join(" ");
        for entry in log.split_whitespace().filter(|entry| !entry.contains("Wait")) {
            let name = entry.split(':').next().unwrap().trim_matches(['+', '-', '~', '!', '?']);
            let is_fine = match (&entry[..1], &entry[entry.len() - 1..]) {
                ("+", _) => aborting.is_empty() && open.insert(name),
                (_, "+") => open.insert(name),
                ("!", _) => open.contains(name) && aborting.insert(name),
                ("~", _) => open.contains(name),
                (_, "X") => aborting.remove(name) && open.remove(name),
                (_, "S" | "F" | "-") => !aborting.contains(name) && open.remove(name),
                (_, last) => matches!(last, "~" | "?"),
            };
            prop_assert!(is_fine, "`{}` in {} of\n{}", entry, log, rig.brain.tree());
        }
        prop_assert!(open.is_empty(), "{:?} never ended", open);
        let count = |wanted: fn(&&Trace) -> bool| rig.world.trace.iter().filter(wanted).count();
        prop_assert_eq!(count(|event| matches!(event, Trace::Entered(_))), count(|event| matches!(event, Trace::Left(..))));
    }
}
