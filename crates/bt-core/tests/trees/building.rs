//! Trees that are refused, and how those that are not look.

use std::collections::BTreeMap;

use skirmish_bt_core::{AbortMode::*, *};

use crate::{
    plan::*,
    rig::{Game, is_set, node, tree},
};

fn refusal(top: Node<Game>) -> String {
    Tree::new(&top).unwrap_err().to_string()
}

#[test]
fn an_error_gives_the_way_to_its_node_and_attachment() {
    let chase = node(&seq([
        task("A"),
        task("B").key(J, None).key(K, LowerPriority),
    ]))
    .named("Chase");
    let error = Tree::new(&Node::selector([Node::task(Idle), chase])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Selector > Chase[1] > B[1], decorator 1: abort mode LowerPriority is not allowed under a Sequence"
    );
    assert_eq!(
        (error.indices, error.attachment),
        (vec![1, 1], Some(Attachment::Decorator(1)))
    );
}

#[test]
fn illegal_trees_are_refused_with_the_cause() {
    let under = |child: Node<Game>| Node::selector([child]);
    let idle = || Node::task(Idle);
    let b = Builder::<Game>::default();
    for (top, cause) in [
        (idle(), "must be a composite"),
        (node(&sel([]).key(K, Both)), "on the top node"),
        (
            node(&par(FinishMode::Delayed, seq([]), task("B"))),
            "must be a task",
        ),
        (
            node(&par(
                FinishMode::Delayed,
                task("A"),
                task("B").key(K, SelfOnly),
            )),
            "under a SimpleParallel",
        ),
        (
            Node::random_selector([idle().when(is_set(K).aborts(Both))]),
            "under a RandomSelector",
        ),
        (
            under(idle().when(b.cooldown(1.0).aborts(SelfOnly))),
            "cannot have abort mode",
        ),
        (
            under(idle().when(b.repeat(2).inverse())),
            "cannot be inverted",
        ),
        (under(idle().when(b.repeat(0))), "at least 1"),
        (under(idle().when(b.chance(1.5))), "within 0 to 1"),
        (under(b.wait(f32::NAN)), "`seconds` is NaN"),
        (
            under(idle().service(b.every(-1.0, "s", |_| {}))),
            "service 0: `interval` is -1",
        ),
        (under(idle().weight(2.0)), "has a weight"),
        (under(Node::run_behavior("patrol")), "no subtree `patrol`"),
        (
            (0..MAX_DEPTH).fold(idle(), |inner, _| under(inner)),
            "128 nodes deep",
        ),
        (Node::selector(vec![idle(); MAX_NODES]), "more than 30000"),
    ] {
        let message = refusal(top);
        assert!(message.contains(cause), "{message}");
    }
    assert!(Tree::new(&(1..MAX_DEPTH).fold(idle(), |inner, _| under(inner))).is_ok());
}

#[test]
fn subtrees_that_run_each_other_are_refused() {
    let runs = |name: &str| Node::<Game>::sequence([Node::run_behavior(name)]);
    let library = BTreeMap::from([("a".into(), runs("b")), ("b".into(), runs("a"))]);
    let error = Tree::with_subtrees(&runs("a"), &library).unwrap_err();
    assert_eq!(error.problem, Problem::Recursion { name: "a".into() });
}

#[test]
fn a_tree_prints_as_text_and_pictures_with_names_kept_as_text() {
    let child = node(&wait(2.0).key(K, Both).chore(chore("s", 1.0))).named("<b>\"x\"");
    let tree = Tree::new(&Node::selector([child])).unwrap();
    assert_eq!(
        tree.to_string(),
        "Selector\n  <b>\"x\": Wait(2) [key 1, aborts Both] <s, every 1 s>\n"
    );
    assert!(
        tree.to_mermaid()
            .contains("n1(\"#60;b#62;#34;x#34;: Wait(2)<br/>[key 1, aborts Both]")
    );
    assert!(tree.to_mermaid().contains("n0 --> n1"));
    assert!(
        tree.to_dot()
            .contains(r#"n1 [label="<b>\"x\": Wait(2)\n[key 1"#)
    );
    let top = tree.node(NodeId(0)).unwrap();
    assert_eq!(
        top.children()
            .map(|child| child.parent().unwrap().id())
            .collect::<Vec<_>>(),
        [top.id()]
    );
}

#[test]
fn the_fingerprint_follows_structure_parameters_and_options() {
    let plans = [
        sel([seq([wait(1.0)]), wait(1.0)]),
        sel([seq([wait(1.0), wait(1.0)])]),
        sel([seq([wait(1.0), wait(2.0)])]),
        sel([seq([wait(1.0), wait(2.0).key(K, None)])]),
        sel([seq([wait(1.0), wait(2.0).key(K, SelfOnly)])]),
    ];
    for (a, first) in plans.iter().enumerate() {
        for (b, second) in plans.iter().enumerate() {
            assert_eq!(
                tree(first).fingerprint() == tree(second).fingerprint(),
                a == b
            );
        }
    }
}
