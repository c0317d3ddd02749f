//! Services that skip the updates in which their inputs have not changed.

use skirmish_bt_core::*;

use crate::rig::{Game, Rig, Turn, is_set};

/// A service of interval 0 that logs its name and calls `tick`.
fn service(name: &'static str, tick: fn(&mut Turn)) -> AnyService<Game> {
    Builder::default().every(0.0, name, move |call: &mut Turn| {
        call.log.push(name.into());
        tick(call);
    })
}

/// For each update: the keys written before it, and its log. Checks a brain that runs on, and one
/// that is restored before each update.
#[track_caller]
fn check(top: Node<Game>, updates: &[(Option<(usize, i32)>, &str)]) {
    for restores in [false, true] {
        let mut rig = Rig::new(&top);
        for &(write, log) in updates {
            #[cfg(feature = "serde")]
            if restores {
                let saved = rig.brain.save().unwrap();
                rig.brain = Brain::restore(rig.brain.tree(), &[], &saved).unwrap();
            }
            rig.world.write(write);
            rig.brain.update(&mut rig.world, 1.0);
            assert_eq!(rig.world.take_log(), log, "restored: {restores}");
        }
    }
}

fn idle_with(services: impl IntoIterator<Item = AnyService<Game>>) -> Node<Game> {
    (services.into_iter()).fold(Node::sequence([Node::task(Idle)]), Node::service)
}

#[test]
fn it_ticks_on_activation_and_after_its_own_signals() {
    let top = idle_with([service("s", |_| {}).wakes_on([Signal(0)])]);
    let (own, other) = (Some((0, 1)), Some((1, 1)));
    check(
        top,
        &[(None, "s"), (None, ""), (other, ""), (own, "s"), (None, "")],
    );
}

#[test]
fn it_sees_what_an_earlier_service_wrote_in_the_same_update() {
    let copy = |call: &mut Turn| {
        let value = call.keys[0];
        call.write(Some((1, value)));
    };
    let top = idle_with([
        service("a", copy),
        service("b", |_| {}).wakes_on([Signal(1)]),
    ]);
    check(
        top,
        &[
            (None, "a b"),
            (None, "a"),
            (Some((0, 1)), "a b"),
            (None, "a"),
        ],
    );
}

#[test]
fn it_wakes_at_the_time_that_it_asks_for() {
    let later = |call: &mut Turn| call.wake_at(call.now() + 3.0);
    let top = idle_with([service("s", later).wakes_on([])]);
    check(top, &["s", "", "", "s", ""].map(|log| (None, log)));
}

#[test]
fn it_ticks_on_each_activation() {
    let guarded = idle_with([service("s", |_| {}).wakes_on([])]);
    let guarded = guarded.when(is_set(0).aborts(AbortMode::Both));
    let (on, off) = (Some((0, 1)), Some((0, 0)));
    check(
        Node::selector([guarded, Node::task(Idle)]),
        &[(on, "s"), (None, ""), (off, ""), (on, "s")],
    );
}

#[test]
fn one_with_an_interval_keeps_to_that() {
    let periodic = service("s", |call| call.wake_at(0.0)).wakes_on([Signal(0)]);
    let top = idle_with([periodic.interval(2.0).deviation(0.0)]);
    check(
        top,
        &[(None, "s"), (Some((0, 1)), ""), (None, "s"), (None, "")],
    );
}

#[test]
fn one_between_two_that_do_not_sleep_keeps_its_turn() {
    // Nothing outside the tree changes, so only the first service's write can wake the second.
    let count = |call: &mut Turn| {
        let is_late = call.now() > 2.5;
        call.write(Some((1, is_late.into())));
    };
    let top = idle_with([
        service("a", count),
        service("b", |_| {}).wakes_on([Signal(1)]),
        service("c", |_| {}),
    ]);
    check(
        top,
        &["a b c", "a c", "a b c", "a c"].map(|log| (None, log)),
    );
}

#[test]
fn one_that_does_not_sleep_waits_out_its_timer() {
    let pauses = |call: &mut Turn| {
        if call.now() == 3.0 {
            call.start_timer(2.0);
        }
    };
    let top = idle_with([service("s", pauses)]);
    check(top, &["s", "s", "s", "", "s", "s"].map(|log| (None, log)));
}
