//! What a journal says of the nodes that are not running.

use skirmish_bt_core::{AbortMode::*, *};

use crate::plan::*;
use crate::rig::{Game, Rig, Turn, node};

fn watched(top: &Node<Game>) -> Rig {
    let mut rig = Rig::new(top);
    rig.world.journal = Some(Journal::default());
    rig
}

/// A line for each node, in tree order.
fn reasons(rig: &Rig) -> Vec<String> {
    let reasons = rig.world.journal.as_ref().unwrap().why_not(&rig.brain);
    let text = |why| match why {
        Option::None => "runs".to_owned(),
        Some(WhyNot::Blocked(test)) => format!("blocked {} {}", test.decorator.0, test.values),
        Some(WhyNot::Ended {
            outcome, details, ..
        }) => format!("{outcome:?} {details}"),
        Some(WhyNot::Child(node)) => format!("child {}", node.0),
        Some(WhyNot::Sibling(node)) => format!("sibling {}", node.0),
        Some(WhyNot::Ancestor(node)) => format!("ancestor {}", node.0),
        Some(WhyNot::Outscored {
            by, winning, score, ..
        }) => format!("{} won by {winning} to {score}", by.0),
        Some(other) => format!("{other:?}"),
    };
    let lines = reasons.into_iter().map(|(_, why)| text(why));
    lines.map(|line| line.trim().to_owned()).collect()
}

fn is_set(key: usize) -> AnyCondition<Game> {
    Builder::default().condition("IsSet", move |call: &mut Turn| {
        call.explain(|call| format!("key {key} is {}", call.keys[key]));
        call.keys[key] > 0
    })
}

#[test]
fn the_first_condition_that_fails_gives_its_latest_values() {
    let guarded = node(&seq([task("A")])).when(is_set(J));
    let guarded = guarded.when(is_set(K).aborts(Both));
    let mut rig = watched(&Node::selector([
        guarded,
        node(&task("B")),
        node(&task("C")),
    ]));
    rig.check(&[("j=1", "+B"), ("k=-4", "")]);
    let expected = [
        "runs",
        "blocked 1 key 1 is -4",
        "ancestor 1",
        "runs",
        "sibling 3",
    ];
    assert_eq!(reasons(&rig), expected);
    // Nothing observes this key, so the brain has not seen the change.
    rig.check(&[("j=0", "")]);
    assert_eq!(reasons(&rig), expected);
    rig.check(&[("k=1", "")]);
    assert_eq!(reasons(&rig)[1], "blocked 0 key 0 is 0");
}

#[test]
fn a_branch_with_nothing_to_start_points_to_the_child_at_fault() {
    let branch = seq([task("A").key(K, None), task("B")]);
    let mut rig = watched(&node(&sel([branch, task("C")])));
    rig.check(&[("", "+C")]);
    assert_eq!(
        reasons(&rig),
        ["runs", "child 2", "blocked 0", "sibling 2", "runs"]
    );
}

#[test]
fn a_task_says_why_it_failed() {
    let fails = Builder::default().action("Open", |call: &mut Turn| {
        call.explain(|_| "it is locked".into());
        Status::Failed
    });
    let branch = Node::sequence([node(&task("A")), fails, node(&task("B"))]);
    let mut rig = watched(&Node::selector([branch, node(&task("C"))]));
    rig.check(&[("", "+A"), ("end A S", "A:S +C")]);
    let expected = [
        "runs",
        "child 3",
        "Succeeded",
        "Failed it is locked",
        "sibling 3",
        "runs",
    ];
    assert_eq!(reasons(&rig), expected);
}

#[test]
fn a_utility_selector_gives_both_scores() {
    let children = [("A", 0.25), ("B", 0.5), ("C", 0.75)];
    let [a, b, c] = children.map(|(name, score)| node(&task(name)).weight(score));
    let mut rig = watched(&Node::utility_selector([a, b, c.when(is_set(K))]));
    rig.check(&[("", "+B")]);
    let expected = [
        "runs",
        "2 won by 0.5 to 0.25",
        "runs",
        "blocked 0 key 1 is 0",
    ];
    assert_eq!(reasons(&rig), expected);
}

#[test]
fn an_interruption_tells_what_stopped_what_started_and_which_way_the_test_went() {
    let guarded = Node::sequence([node(&task("A")).when(is_set(J))]).named("Attack");
    let patrol = node(&seq([task("B")])).named("Patrol");
    let mut rig = watched(&Node::selector([
        guarded.when(is_set(K).aborts(Both)),
        patrol,
    ]));
    rig.check(&[("j=1", "+B"), ("k=2", "!B B:X +A"), ("k=0", "!A A:X +B")]);
    let told = rig.world.journal.as_ref().unwrap().interruptions().iter();
    let told: Vec<_> = told
        .map(|it| {
            (
                &*it.stopped,
                it.started.as_deref(),
                it.test.passed,
                &*it.test.values,
            )
        })
        .collect();
    let expected = [
        ("Patrol", Some("Attack"), true, "key 1 is 2"),
        ("Attack", Some("Patrol"), false, "key 1 is 0"),
    ];
    assert_eq!(told, expected);
    assert_eq!(
        reasons(&rig)[1..3],
        ["blocked 0 key 1 is 0", "Aborted Attack"]
    );
}

#[test]
fn an_unwatched_brain_never_asks_for_an_explanation() {
    let silent = Builder::default().condition("Silent", |call: &mut Turn| {
        call.explain(|_| unreachable!());
        true
    });
    let top = Node::selector([node(&task("A")).when(silent)]);
    Rig::new(&top).check(&[("", "+A")]);
}
