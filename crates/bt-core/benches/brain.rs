//! What a brain costs: its bytes, an idle update as the tree grows, and a busy one.

use divan::{AllocProfiler, Bencher, black_box};
use skirmish_bt_core::{AbortMode, Brain, Host, Signal, Status, Tree, Watch, build};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

struct Game;

impl Host for Game {
    /// The branch that should run.
    type Context<'a> = u16;
}

/// Five nodes for each branch, with an observer on each, and a cooldown and two services in all.
fn tree(nodes: u16) -> Tree<Game> {
    build::<Game>(|b| {
        let act = || b.action("Act", |_| Status::Succeeded);
        let branch = |at: u16| {
            let wanted = b.condition("Wanted", move |wanted| **wanted == at);
            let guard = wanted
                .watching(Watch::signals([Signal(0)]))
                .aborts(AbortMode::Both);
            b.sequence([act(), b.wait(1.0), act(), b.wait(2.0)])
                .when(guard)
        };
        let rest = b.sequence([act(), b.wait(1.0).when(b.cooldown(1.0)), b.idle()]);
        let children =
            (0..nodes / 5 - 1)
                .map(branch)
                .chain([rest.service(b.every(0.5, "Look", |_| {}))]);
        b.selector(children).service(b.every(0.5, "Listen", |_| {}))
    })
    .expect("the tree is legal")
}

fn started(nodes: u16) -> Brain<Game> {
    let mut brain = Brain::new(&tree(nodes), 1);
    brain.update(&mut { u16::MAX }, 0.0);
    brain
}

/// The brain is boxed, so that the bytes allocated are all that it takes.
#[divan::bench]
fn clone_of_30_nodes(bencher: Bencher) {
    let brain = started(30);
    bencher.bench_local(|| Box::new(brain.clone()));
}

/// Every branch is being watched, and no timer is due.
#[divan::bench(args = [30, 300, 3000])]
fn idle_update(bencher: Bencher, nodes: u16) {
    let (mut brain, mut wanted) = (started(nodes), u16::MAX);
    bencher.bench_local(|| black_box(&mut brain).update(&mut wanted, black_box(0.0)));
}

/// Each update aborts a branch, searches and starts another.
#[divan::bench]
fn update_with_an_abort(bencher: Bencher) {
    let (mut brain, mut wanted) = (started(30), 0);
    bencher.bench_local(|| {
        wanted = (wanted + 5) % 6;
        brain.signal(Signal(0));
        brain.update(&mut wanted, 0.1);
    });
}

fn main() {
    divan::main();
}
