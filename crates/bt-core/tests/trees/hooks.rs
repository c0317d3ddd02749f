//! Writing a hook is enough for it to be called.

use skirmish_bt_core::*;

use crate::{
    plan::*,
    rig::{Game, Rig, Turn, check, is_set, node},
};

type Hook = fn(&mut Turn);

/// A task with `tick` and no `ticks`, which calls one function as it starts and another as it ticks.
struct Plain(Hook, Hook);

impl Task<Game> for Plain {
    type Memory = ();

    fn describe(&self) -> String {
        "Plain".into()
    }

    fn execute(&self, call: &mut Turn, _: &mut ()) -> Status {
        self.0(call);
        Status::InProgress
    }

    fn tick(&self, call: &mut Turn, _: &mut (), dt: f32) -> Status {
        call.log.push(format!("~{dt}"));
        self.1(call);
        Status::InProgress
    }
}

/// Checks the log of each update, of a brain that runs on and of one that is restored before each.
#[track_caller]
fn check_logs(child: Node<Game>, logs: &[&str]) {
    let mut live = Rig::new(&Node::sequence([child]));
    #[cfg(feature = "serde")]
    {
        let mut rig = live.clone();
        for log in logs {
            rig.brain = Brain::restore(rig.brain.tree(), &[], &rig.brain.save().unwrap()).unwrap();
            rig.check(&[("", log)]);
        }
    }
    live.check(&logs.iter().map(|log| ("", *log)).collect::<Vec<_>>());
}

#[test]
fn a_task_with_tick_alone_is_ticked_on_every_update() {
    check_logs(Node::task(Plain(|_| {}, |_| {})), &["", "~1", "~1", "~1"]);
}

#[test]
fn a_task_that_started_a_timer_is_ticked_only_when_it_runs_out() {
    let (start, stop): (Hook, Hook) = (|call| call.start_timer(2.0), |call| call.stop_timer());
    let run = |task, logs: [&str; 5]| check_logs(Node::task(task), &logs);
    run(Plain(start, |_| {}), ["", "", "~1", "", ""]);
    run(Plain(start, start), ["", "", "~1", "", "~1"]);
    run(Plain(|_| {}, start), ["", "~1", "", "~1", ""]);
    run(Plain(start, stop), ["", "", "~1", "~1", "~1"]);
}

/// Logs its ticks and passes them on. `Some` is its answer to `ticks`.
struct Wrapper<T>(T, Option<bool>);

impl<T: Task<Game>> Task<Game> for Wrapper<T> {
    type Memory = T::Memory;

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn execute(&self, call: &mut Turn, memory: &mut T::Memory) -> Status {
        self.0.execute(call, memory)
    }

    fn ticks(&self) -> bool {
        self.1.unwrap_or_else(|| self.0.ticks())
    }

    fn tick(&self, call: &mut Turn, memory: &mut T::Memory, dt: f32) -> Status {
        call.log.push("outer".into());
        self.0.tick(call, memory, dt)
    }
}

#[test]
fn an_answer_to_ticks_overrides_the_default_either_way() {
    let timed = Plain(|call| call.start_timer(9.0), |_| {});
    check_logs(Node::task(Wrapper(timed, Some(true))), &["", "outer ~1"]);
    let untimed = Plain(|_| {}, |_| {});
    check_logs(Node::task(Wrapper(untimed, Some(false))), &["", "", ""]);
}

/// Has no `tick`, and takes one update to stop.
struct Waiting;

impl<H: Host> Task<H> for Waiting {
    type Memory = ();

    fn describe(&self) -> String {
        "Waiting".into()
    }

    fn execute(&self, _: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        Status::InProgress
    }

    fn abort(&self, _: &mut Call<'_, '_, H>, _: &mut ()) -> Abort {
        Abort::InProgress
    }

    fn tick_abort(&self, call: &mut Call<'_, '_, H>, _: &mut (), _: f32) -> Abort {
        if call.now() >= 5.0 {
            Abort::Done
        } else {
            Abort::InProgress
        }
    }
}

#[test]
fn a_wrapper_is_ticked_though_the_task_inside_it_has_no_tick() {
    let wrapper = Node::task(Wrapper(Waiting, None));
    check_logs(wrapper, &["", "outer", "outer", "outer"]);
}

#[test]
fn a_task_with_tick_abort_alone_ends_its_latent_abort() {
    let alarm = node(&task("A").key(K, AbortMode::Both));
    let mut rig = Rig::new(&Node::selector([alarm, Node::task(Waiting)]));
    rig.check(&[("", ""), ("", ""), ("", ""), ("k=1", ""), ("", "+A")]);
}

#[test]
fn a_task_with_no_tick_leaves_the_brain_idle() {
    /// An idle update asks for signals once, and any other more often.
    struct Counting;
    impl Host for Counting {
        type Context<'a> = u32;

        fn drain_signals(count: &mut u32, _: impl FnMut(Signal)) {
            *count += 1;
        }
    }
    let tree = build::<Counting>(|b| b.sequence([b.task(Waiting)])).unwrap();
    let mut brain = Brain::new(&tree, 1);
    let counts = [(); 5].map(|()| {
        let mut count = 0;
        brain.update(&mut count, 1.0);
        count
    });
    assert_eq!(counts[2..], [1, 1, 1]);
}

#[test]
fn a_closure_action_gets_the_time_step_and_cleans_up_only_on_an_abort() {
    let walk = Builder::<Game>::default().action("Walk", |call| {
        let dt = call.dt();
        call.log.push(format!("~{dt}"));
        if call.keys[J] == 0 {
            Status::InProgress
        } else {
            Status::Failed
        }
    });
    let walk = walk.on_abort(|call| call.log.push("halt".into()));
    let walk = walk.when((!is_set(K)).aborts(AbortMode::Both));
    let mut rig = Rig::new(&Node::selector([walk, node(&task("B"))]));
    rig.brain.update(&mut rig.world, 0.25);
    rig.check(&[
        ("", "~0.25 ~1"),
        ("k=1", "halt +B"),
        ("k=0", "!B B:X ~1"),
        ("j=1", "~1 +B"),
    ]);
}

/// Has `repeat` and no `role`.
struct Thrice;

impl Decorator<Game> for Thrice {
    type Memory = ();

    fn describe(&self) -> String {
        "Thrice".into()
    }

    fn repeat(&self, call: &mut Turn, _: &mut ()) -> bool {
        call.passes() < 3
    }
}

#[test]
fn a_decorator_with_repeat_alone_loops() {
    let looping = node(&task("ok")).when(AnyDecorator::new(Thrice));
    // After the third pass the tree fails and starts over at once.
    let (pass, last) = ("+ok ok:S", "+ok ok:S +no no:F +ok ok:S");
    check_logs(
        Node::sequence([looping, node(&task("no"))]),
        &[pass, pass, last, pass, last],
    );
}

/// Starts a timer, and has no `watch`.
struct Rest;

impl Decorator<Game> for Rest {
    type Memory = ();

    fn describe(&self) -> String {
        "Rest".into()
    }

    fn test(&self, call: &mut Turn, _: &mut ()) -> bool {
        !call.is_timer_running()
    }

    fn leave(&self, call: &mut Turn, _: &mut (), _: Outcome) {
        call.start_timer(3.0);
    }
}

#[test]
fn a_decorator_has_a_timer_without_asking_for_one() {
    let rest = AnyDecorator::new(Rest).aborts(AbortMode::LowerPriority);
    check_logs(
        Node::selector([node(&task("no")).when(rest), node(&task("B"))]),
        &["+no no:F +B", "", "", "!B B:X +no no:F +B"],
    );
}

#[test]
fn a_timer_sets_the_next_tick_of_a_service() {
    let look = Builder::<Game>::default().every(1.0, "Look", |call| {
        call.log.push("~".into());
        if call.now() < 2.0 {
            call.start_timer(3.0);
        }
    });
    check_logs(Node::task(Idle).service(look), &["~", "", "", "~", "~"]);
}

#[test]
fn the_top_services_start_though_the_first_search_finds_no_task() {
    let opens = || Chore {
        writes: Some((K, 1)),
        ..chore("s", 9.0)
    };
    check(
        sel([task("A").key(K, AbortMode::None)]).chore(opens()),
        &[("", "s? s+ s~"), ("", "s? +A"), ("stop", "!A A:X s-")],
    );
    check(
        sel([task("A")]).key(K, AbortMode::None).chore(opens()),
        &[("", "s+ s~"), ("", "s? +A")],
    );
}

#[test]
fn the_default_deviation_shrinks_with_a_short_interval() {
    let top = |service| Node::sequence([Node::task(Idle)]).service(service);
    let service = || AnyService::new(chore("s", 0.0)).interval(0.05);
    let mut rig = Rig::new(&top(service()));
    let ticked = (0..2000).filter(|_| {
        rig.brain.update(&mut rig.world, 0.001);
        rig.world.take_log().ends_with("s~")
    });
    let ticked: Vec<i32> = ticked.collect();
    assert!(ticked.len() > 30);
    assert!(
        ticked
            .windows(2)
            .all(|pair| (40..=61).contains(&(pair[1] - pair[0])))
    );
    // Saves made while the default was always 0.1 must still fit.
    let as_released = Tree::new(&top(service().deviation(0.1))).unwrap();
    assert_eq!(rig.brain.tree().fingerprint(), as_released.fingerprint());
}

#[test]
fn a_task_that_was_stopped_at_once_ticks_no_more() {
    let task = Node::task(Plain(|_| {}, |_| {}));
    let mut rig = Rig::new(&Node::sequence([task]));
    for _ in 0..3 {
        rig.brain.update(&mut rig.world, 1.0);
    }
    assert_eq!(rig.world.take_log(), "~1 ~1");
    rig.brain.stop_now(&mut rig.world);
    rig.brain.update(&mut rig.world, 1.0);
    assert_eq!(rig.world.take_log(), "");
}
