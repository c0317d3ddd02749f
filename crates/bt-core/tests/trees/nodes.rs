//! The nodes and controls that the worked cases leave out.

use skirmish_bt_core::{AbortMode::*, *};

use crate::{
    plan::*,
    rig::{Game, Rig, check, is_set, node, tree},
};

fn leaf(name: &str) -> Node<Game> {
    node(&task(name))
}

/// The share of 4,000 updates whose log starts this way.
fn share(top: &Node<Game>, start: &str) -> f32 {
    let mut rig = Rig::new(top);
    let hits = (0..4000).filter(|_| {
        rig.brain.update(&mut rig.world, 1.0);
        rig.world.take_log().starts_with(start)
    });
    hits.count() as f32 / 4000.0
}

#[test]
fn a_random_selector_draws_by_weight_and_tries_every_child() {
    let top = Node::random_selector([
        leaf("no0").weight(0.0),
        leaf("no1"),
        leaf("no3").weight(3.0),
    ]);
    assert!((share(&top, "+no3 no3:F +no1 no1:F +no0") - 0.75).abs() < 0.03);
    assert!((share(&top, "+no1 no1:F +no3 no3:F +no0") - 0.25).abs() < 0.03);
}

#[test]
fn chance_passes_as_often_as_its_mean() {
    let top = Node::selector([leaf("ok").when(AnyDecorator::new(Chance::between(0.1, 0.5)))]);
    assert!((share(&top, "+ok") - 0.3).abs() < 0.03);
}

#[test]
fn a_utility_selector_keeps_the_order_it_was_entered_with() {
    let score = Input::<Game>::read_with("k", |world| world.keys[K] as f32);
    let top = Node::utility_selector([leaf("A"), leaf("B"), leaf("C").weight(score)]);
    Rig::new(&top).check(&[
        ("", "+A"),
        ("k=5, end A F", "A:F +B"),
        ("end B F", "B:F +C"),
        ("end C F", "C:F +C"),
        ("end C F", "C:F +A"),
    ]);
}

#[test]
fn a_combined_condition_fires_on_its_overall_result() {
    let either = AnyCondition::any([AnyCondition::all([is_set(J), !is_set(2)]), is_set(K)]);
    let top = Node::selector([leaf("A").when(either.aborts(Both)), leaf("B")]);
    Rig::new(&top).check(&[
        ("", "+B"),
        ("j=1", "!B B:X +A"),
        ("j=0, k=1", ""),
        ("k=0", "!A A:X +B"),
    ]);
}

#[test]
fn polled_conditions_need_no_signal() {
    let top = |watch| {
        Node::selector([
            leaf("A").when(is_set(K).watching(watch).aborts(Both)),
            leaf("B"),
        ])
    };
    Rig::new(&top(Watch::every_update())).check(&[("", "+B"), ("k=1", "!B B:X +A")]);
    Rig::new(&top(Watch::every(3.0))).check(&[
        ("", "+B"),
        ("k=1", ""),
        ("", ""),
        ("", "!B B:X +A"),
    ]);
}

#[test]
fn a_tag_cooldown_is_shared_added_to_and_replaced() {
    let gate = AnyDecorator::new(TagCooldown::new("roar", 9.0).passive()).aborts(LowerPriority);
    let add = || SetTagCooldown::new("roar", 2.0).update(CooldownUpdate::Add);
    let set = Node::task(add()).when(AnyDecorator::new(add()));
    let mut rig = Rig::new(&Node::sequence([
        set,
        Node::selector([leaf("A").when(gate), leaf("B")]),
    ]));
    rig.check(&[("", "+B"), ("", "")]);
    assert_eq!(rig.brain.cooldown_left(&"roar".into()), 3.0);
    let mut cut_short = rig.clone();
    rig.check(&[("", ""), ("", ""), ("", "!B B:X +A")]);
    cut_short
        .brain
        .set_cooldown(&"roar".into(), 0.0, CooldownUpdate::Replace);
    cut_short.check(&[("", "!B B:X +A")]);
}

#[test]
fn an_endless_loop_checks_its_timeout_after_each_pass() {
    let top = Node::sequence([
        leaf("no")
            .when(AnyDecorator::new(Loop::with_timeout(2.0)))
            .when(AnyDecorator::new(ForceSuccess)),
        leaf("A"),
    ]);
    Rig::new(&top).check(&[("", "+no no:F"), ("", "+no no:F"), ("", "+no no:F +A")]);
}

#[test]
fn a_fixed_subtree_lifts_its_top_decorators() {
    let library = [("alarm".into(), node(&seq([task("A")]).key(K, Both)))].into();
    let tree = Tree::with_subtrees(
        &Node::selector([Node::run_behavior("alarm"), leaf("B")]),
        &library,
    )
    .unwrap();
    let mut rig = Rig {
        brain: Brain::new(&tree, 1),
        world: Default::default(),
    };
    rig.check(&[("", "+B"), ("k=1", "!B B:X +A"), ("k=0", "!A A:X +B")]);
}

#[test]
fn a_dynamic_subtree_fails_when_empty_and_is_swapped_while_it_runs() {
    let top = Node::selector([Node::dynamic_subtree("job", Option::None), leaf("C")]);
    let mut rig = Rig::new(&top);
    rig.check(&[("", "+C")]);
    let first = sel([task("D").key(K, Both), task("A").leaf(|a| a.latent = true)]);
    rig.brain.set_subtree("job", Some(&tree(&first))).unwrap();
    rig.check(&[("end C S", "C:S +A")]);
    assert_eq!(
        format!(
            "{:?}",
            rig.brain
                .active_subtree_nodes()
                .map(NodeInfo::title)
                .collect::<Vec<_>>()
        ),
        r#"["Selector", "A"]"#
    );
    rig.brain
        .set_subtree("job", Some(&tree(&seq([task("B")]))))
        .unwrap();
    rig.check(&[("", "!A"), ("aborted A", "A:X +B"), ("end B F", "B:F +C")]);
    assert!(
        rig.brain
            .set_subtree("job", Some(&Tree::new(&top).unwrap()))
            .is_err()
    );
}

#[test]
fn a_signal_raised_inside_a_dynamic_subtree_reaches_its_caller() {
    let raises = Chore {
        on_search: true,
        writes: Some((K, 1)),
        ..chore("s", 9.0)
    };
    let inner = sel([task("C").key(J, Both), task("B")]).chore(raises);
    check(
        sel([task("A").key(K, Both), Plan::new(Shape::Dynamic, [inner])]),
        &[("", "s? s~ s+ +B !B B:X s- +A")],
    );
}

#[test]
fn a_forced_stop_does_not_wait_and_only_a_full_restart_forgets_cooldowns() {
    check(
        seq([task("A").leaf(|a| a.latent = true)]),
        &[("", "+A"), ("force", "!A A:X"), ("", "")],
    );
    let plan = sel([task("A").with(Guard::Cooldown(9.0, None)), task("B")]);
    check(
        plan,
        &[
            ("", "+A"),
            ("end A F", "A:F +B"),
            ("reevaluate", "!B B:X +B"),
            ("restart", "!B B:X +A"),
        ],
    );
}

#[test]
fn a_single_run_stops_and_reports() {
    let mut rig = Rig::new(&node(&seq([task("no")]).chore(chore("s", 1.0))));
    rig.brain = rig.brain.single_run();
    rig.check(&[("", "s? s+ s~ +no no:F s-"), ("", "")]);
    assert_eq!(rig.brain.status(), BrainStatus::Finished(Outcome::Failed));
}

#[test]
fn a_stop_from_a_callback_waits_for_the_next_update() {
    let quit = Builder::<Game>::default().action("quit", |call| {
        call.stop_brain(Stop::Safe);
        Status::Succeeded
    });
    Rig::new(&Node::sequence([quit, leaf("A")])).check(&[("", "+A"), ("", "!A A:X")]);
}

#[test]
fn a_stale_finish_does_not_end_the_next_run() {
    let mut rig = Rig::new(&node(&seq([task("A")])));
    rig.check(&[("", "+A"), ("end A S, end A F", "A:S +A")]);
    rig.brain.finish(rig.world.runs[0].1, Outcome::Failed);
    rig.check(&[("", "")]);
}

#[test]
fn the_trace_names_the_decorator_that_aborted() {
    let mut rig = Rig::new(&node(&sel([task("A").key(K, Both), task("B")])));
    rig.check(&[("", "+B"), ("k=1", "!B B:X +A"), ("k=0", "!A A:X +B")]);
    let ([top, a, b], guard) = ([0, 1, 2].map(NodeId), DecoratorId(0));
    use Trace::*;
    let expected = [
        Rejected(a, guard),
        Entered(top),
        Entered(b),
        Preempted(a, guard),
        Left(b, Outcome::Aborted),
        Entered(a),
        AbortedSelf(a, guard),
        Left(a, Outcome::Aborted),
        Entered(b),
    ];
    assert_eq!(rig.world.trace, expected);
}

#[test]
fn observers_and_services_past_the_first_32_work() {
    let filler = (0..70).map(|_| task("X").key(J, Both).chore(chore("x", 1.0)));
    let plan = sel(filler
        .chain([task("A").key(K, Both), task("B").chore(chore("s", 1.0))])
        .collect::<Vec<_>>());
    check(
        plan,
        &[
            ("", "s? s+ s~ +B"),
            ("k=1", "s~ !B B:X s- +A"),
            ("j=1", "x? !A A:X x+ x~ +X"),
            ("k=0", "x~"),
            ("k=1", "x~"),
        ],
    );
}

#[test]
fn bad_time_steps_count_as_none() {
    let mut rig = Rig::new(&node(&seq([wait(1.0)])));
    [f32::NAN, -5.0]
        .into_iter()
        .for_each(|dt| rig.brain.update(&mut rig.world, dt));
    rig.check(&[("", "+Wait Wait:S +Wait")]);
}
