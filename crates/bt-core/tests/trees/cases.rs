//! The worked cases: a tree, the host's calls before each update, and the whole log of each.

use skirmish_bt_core::{AbortMode::*, FinishMode::*};

use crate::{plan::*, rig::check};

const RESTARTS: Guard = Guard::Key {
    key: K,
    mode: SelfOnly,
    inverse: false,
    on_value: true,
};

#[test]
fn case_01_instant_tasks_chain_with_one_root_pass_per_update() {
    let plan = sel([seq([task("ok1"), task("no2"), task("ok3")]), task("ok4")]);
    check(
        plan,
        &[
            ("", "+ok1 ok1:S +no2 no2:F +ok4 ok4:S"),
            ("", "+ok1 ok1:S +no2 no2:F +ok4 ok4:S"),
        ],
    );
}

#[test]
fn case_02_empty_composites_fail() {
    let plan = sel([seq([]), sel([]), task("A")]);
    check(plan, &[("", "+A")]);
}

#[test]
fn case_03_tasks_tick_and_the_root_restarts() {
    let plan = seq([task("A").leaf(|a| a.ticks = true), wait(2.0)]);
    check(
        plan,
        &[
            ("", "+A"),
            ("", "~A"),
            ("end A S", "A:S +Wait"),
            ("", ""),
            ("", "Wait:S +A"),
        ],
    );
}

#[test]
fn case_04_mode_none_never_interrupts() {
    let plan = sel([task("A").key(K, None), task("B")]);
    check(
        plan,
        &[("", "+B"), ("k=1", ""), ("end B S", "B:S +A"), ("k=0", "")],
    );
}

#[test]
fn case_05_self_fires_on_pass_to_fail_only() {
    let plan = sel([task("A").key(K, SelfOnly), task("B")]);
    check(plan, &[("k=1", "+A"), ("k=0", "!A A:X +B"), ("k=1", "")]);
}

#[test]
fn case_06_self_abort_fails_a_sequence() {
    let plan = sel([seq([task("A").key(K, SelfOnly), task("B")]), task("C")]);
    check(plan, &[("k=1", "+A"), ("k=0", "!A A:X +C")]);
}

#[test]
fn case_07_lower_priority_fires_on_fail_to_pass_only() {
    let plan = sel([task("A").key(K, LowerPriority), task("B")]);
    check(plan, &[("", "+B"), ("k=1", "!B B:X +A"), ("k=0", "")]);
}

#[test]
fn case_08_a_change_undone_within_an_update_is_not_seen() {
    let plan = sel([
        task("A").with(Guard::Key {
            key: K,
            mode: Both,
            inverse: true,
            on_value: false,
        }),
        task("B"),
    ]);
    check(
        plan,
        &[
            ("", "+A"),
            ("k=1, k=0", ""),
            ("k=1", "!A A:X +B"),
            ("k=0", "!B B:X +A"),
        ],
    );
}

#[test]
fn case_09_leftmost_request_wins() {
    let plan = sel([
        task("A").key(J, LowerPriority),
        task("B").key(K, LowerPriority),
        task("C"),
    ]);
    check(plan, &[("", "+C"), ("k=1, j=1", "!C C:X +A")]);
}

#[test]
fn case_10_a_trial_that_finds_no_task_changes_nothing() {
    let plan = sel([
        seq([task("A").key(K, None)]).key(J, LowerPriority),
        task("B"),
    ]);
    check(plan, &[("", "+B"), ("j=1", ""), ("k=1", "")]);
}

#[test]
fn case_11_on_value_change_restarts() {
    let plan = sel([task("A").with(RESTARTS), task("B")]);
    check(plan, &[("k=1", "+A"), ("k=2", "!A A:X +A"), ("k=2", "")]);
    let silent = [("k=1", "+A"), ("k=2", "")];
    check(
        sel([
            task("A").leaf(|a| a.ignores_restart = true).with(RESTARTS),
            task("B"),
        ]),
        &silent,
    );
    check(sel([task("A").key(K, SelfOnly), task("B")]), &silent);
}

#[test]
fn case_12_a_watcher_outlives_its_parent() {
    let plan = seq([sel([task("A").key(K, LowerPriority), task("B")]), task("C")]);
    check(
        plan,
        &[("", "+B"), ("end B S", "B:S +C"), ("k=1", "!C C:X +A")],
    );
    let scoped = Plan {
        scope: true,
        ..sel([task("A").key(K, LowerPriority), task("B")])
    };
    check(
        seq([scoped, task("C")]),
        &[("", "+B"), ("end B S", "B:S +C"), ("k=1", "")],
    );
}

#[test]
fn case_13_latent_abort_blocks_then_searches_again() {
    let plan = sel([
        task("A").key(J, LowerPriority),
        task("B").leaf(|b| (b.latent, b.ticks) = (true, true)),
    ]);
    check(
        plan,
        &[
            ("", "+B"),
            ("j=1", "!B ~B"),
            ("end B S, j=0", "~B"),
            ("aborted B", "B:X +B"),
        ],
    );
}

#[test]
fn case_14_force_success_covers_rejection_and_self_abort() {
    let plan = seq([
        task("A").key(J, None).with(Guard::ForceSuccess),
        task("B").key(K, SelfOnly).with(Guard::ForceSuccess),
        task("C"),
    ]);
    check(plan, &[("k=1", "+B"), ("k=0", "!B B:X +C")]);
}

#[test]
fn case_15_cooldown_runs_from_leaving() {
    let plan = sel([
        task("A").with(Guard::Cooldown(2.0, LowerPriority)),
        task("B"),
    ]);
    check(
        plan,
        &[
            ("", "+A"),
            ("end A F", "A:F +B"),
            ("", ""),
            ("", "!B B:X +A"),
        ],
    );
}

#[test]
fn case_16_time_limit_aborts() {
    let plan = sel([task("A").with(Guard::TimeLimit(2.0)), task("B")]);
    check(plan, &[("", "+A"), ("", ""), ("", "!A A:X +B")]);
}

#[test]
fn case_17_loops_survive_failure_and_run_at_least_once() {
    let plan = sel([
        task("no1").with(Guard::Loop(2)),
        seq([task("ok2").with(Guard::While(K)), task("A")]),
    ]);
    check(
        plan,
        &[("", "+no1 no1:F"), ("", "+no1 no1:F +ok2 ok2:S +A")],
    );
}

#[test]
fn case_18_immediate_parallel_repeats_then_aborts_its_background() {
    let plan = seq([par(Immediate, task("A"), seq([task("B")])), task("C")]);
    check(
        plan,
        &[
            ("", "+A +B"),
            ("end B F", "B:F +B"),
            ("end A S", "A:S !B B:X +C"),
        ],
    );
}

#[test]
fn case_19_delayed_parallel_waits_and_reports_the_main_result() {
    let plan = sel([par(Delayed, task("A"), seq([task("B")])), task("C")]);
    check(
        plan,
        &[("", "+A +B"), ("end A F", "A:F"), ("end B S", "B:S +C")],
    );
}

#[test]
fn case_20_services_keep_their_order_around_preemption() {
    let plan = sel([
        task("A").key(K, LowerPriority).chore(chore("s", 2.0)),
        seq([task("B")]).chore(chore("t", 2.0)),
    ]);
    check(
        plan,
        &[
            ("", "t? t+ t~ +B"),
            ("", ""),
            ("", "t~"),
            ("k=1", "s? !B B:X t- s+ s~ +A"),
        ],
    );
}

#[test]
fn case_21_tick_on_search_start_feeds_a_condition_below() {
    let plan = sel([
        seq([task("A").key(K, None)]).chore(Chore {
            on_search: true,
            writes: Some((K, 1)),
            ..chore("s", 9.0)
        }),
        task("B"),
    ]);
    check(plan, &[("", "s? s~ s+ +A")]);
}

#[test]
fn case_22_root_services_survive_a_restart() {
    let plan = seq([task("A").chore(Chore {
        restarts: true,
        ..chore("t", 1.0)
    })])
    .chore(chore("s", 9.0));
    check(
        plan,
        &[
            ("", "s? t? s+ s~ t+ +A"),
            ("", "t~"),
            ("end A S", "A:S t- s? t? t+ +A"),
        ],
    );
}

#[test]
fn case_23_a_task_may_clear_its_own_guard() {
    let plan = sel([
        seq([
            task("ok1")
                .leaf(|task| task.writes = Some((K, 0)))
                .key(K, SelfOnly),
            task("A"),
        ]),
        task("B"),
    ]);
    check(plan, &[("k=1", "+ok1 ok1:S +A")]);
}

#[test]
fn case_24_pause_freezes_time_and_holds_notifications() {
    let plan = sel([task("A").key(K, LowerPriority), wait(2.0)]);
    check(
        plan,
        &[
            ("", "+Wait"),
            ("pause", ""),
            ("k=1", ""),
            ("resume", "!Wait Wait:X +A"),
        ],
    );
}

#[test]
fn case_25_safe_stop_waits_for_a_latent_abort() {
    let plan = seq([task("A").leaf(|a| a.latent = true)]).chore(chore("s", 9.0));
    check(
        plan,
        &[
            ("", "s? s+ s~ +A"),
            ("stop", "!A"),
            ("aborted A", "A:X s-"),
            ("start", "s? s+ s~ +A"),
        ],
    );
}
