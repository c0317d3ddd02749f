//! 10,000 agents on one tree of 30 nodes, with a key flipping for 5% of them each tick.
//!
//! The tree is a selector over five guarded branches and a fallback. A branch alternates instant
//! acts with steps that take time, and is interrupted in the tick in which its key drops or a
//! higher one rises. Both sides must perform exactly the same acts.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, RUNNING, UpdateArgs};
use miette::{IntoDiagnostic, Result};
use rand_pcg::{Pcg32, rand_core::Rng};
use skirmish::adapters::tree_blackboard::{Bind, Binder, BoardHost, KeyQuery, drain_keys};
use skirmish::blackboard::{Blackboard, Key, KeyType, Query, Schema, SchemaDef};
use skirmish::bt_core::{AbortMode, Brain, Builder, Call, Host, Node, Signal, Status, Task, Tree};

use super::Row;
use crate::harness::{Bench, Case, Comparison, Run, timed};

pub const ROW: Row = Row {
    key: "tree",
    target: 5.0,
    threads: 1,
    measure,
};

const AGENTS: usize = 10_000;
const TICKS: usize = 160;
const KEYS: usize = 5;
/// A power of two, so that both sides' clocks are exact and their waits end in the same tick.
const DT: f32 = 1.0 / 32.0;
const WALK_TICKS: u32 = 32;

#[derive(Clone, Copy)]
enum Step {
    /// Adds this number to the tally, and succeeds at once.
    Act(u64),
    Wait(f32),
    /// A task that is called on every tick for a second.
    Walk,
}

/// The steps of each branch by falling priority; the last has no key.
fn branches(long_step: Step) -> Vec<Vec<Step>> {
    let guarded = (0..KEYS as u64).map(|at| {
        vec![
            Step::Act(2 * at + 1),
            long_step,
            Step::Act(2 * at + 2),
            Step::Wait(1.5),
        ]
    });
    guarded
        .chain([vec![Step::Act(11), long_step, Step::Wait(2.0)]])
        .collect()
}

/// For each tick, the agents whose key flips, and which key.
type Flips = Vec<Vec<(usize, usize)>>;

fn measure(bench: &Bench) -> Result<Vec<Comparison>> {
    let mut random = Pcg32::new(1, 1);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let flips: Flips = (0..TICKS)
        .map(|_| {
            (0..AGENTS / 20)
                .map(|first| (first * 20 + below(20), below(KEYS)))
                .collect()
        })
        .collect();
    let compare = |(input, long_step)| {
        let branches = branches(long_step);
        bench.compare(
            &Case {
                input,
                work: "in the tally of acts",
                tolerance: 0.0,
            },
            &mut || ours(&branches, &flips),
            vec![("bonsai-bt", &mut || Ok(bonsai(&branches, &flips)))],
        )
    };
    [
        ("waits", Step::Wait(1.0)),
        ("waits and ticking tasks", Step::Walk),
    ]
    .into_iter()
    .map(compare)
    .collect()
}

struct Game;

struct Agent {
    board: Blackboard<u32>,
    tally: u64,
}

impl Host for Game {
    type Context<'a> = Agent;

    #[inline]
    fn drain_signals(agent: &mut Agent, raise: impl FnMut(Signal)) {
        drain_keys(&mut agent.board, raise);
    }
}

impl BoardHost for Game {
    type Entity = u32;

    fn board<'r>(agent: &'r Self::Context<'_>) -> &'r Blackboard<u32> {
        &agent.board
    }

    fn board_mut<'r>(agent: &'r mut Self::Context<'_>) -> &'r mut Blackboard<u32> {
        &mut agent.board
    }
}

struct Walk;

impl Task<Game> for Walk {
    type Memory = u32;

    fn describe(&self) -> String {
        "Walk".into()
    }

    fn execute(&self, _: &mut Call<'_, '_, Game>, _: &mut u32) -> Status {
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, _: &mut Call<'_, '_, Game>, walked: &mut u32, _: f32) -> Status {
        *walked += 1;
        if *walked < WALK_TICKS {
            Status::InProgress
        } else {
            Status::Succeeded
        }
    }
}

fn our_tree(branches: &[Vec<Step>], schema: &Schema) -> Result<Tree<Game>> {
    let b = Builder::<Game>::default();
    let step = |step: &Step| match *step {
        Step::Act(number) => b.action("Act", move |agent| {
            agent.tally += number;
            Status::Succeeded
        }),
        Step::Wait(seconds) => b.wait(seconds),
        Step::Walk => b.task(Walk),
    };
    let mut children = Vec::new();
    for (at, steps) in branches.iter().enumerate() {
        let mut branch = b.sequence(steps.iter().map(step));
        if at < KEYS {
            let guard = KeyQuery::new(at.to_string(), Query::IsSet).bind(&Binder::new(schema));
            branch = branch.when(guard.into_diagnostic()?.aborts(AbortMode::Both));
        }
        children.push(branch);
    }
    Tree::new(&Node::selector(children)).into_diagnostic()
}

fn ours(branches: &[Vec<Step>], flips: &Flips) -> Result<Run> {
    let names = || (0..KEYS).map(|key| key.to_string());
    let schema = names().fold(SchemaDef::new("Agent"), |schema, name| {
        schema.key(name, KeyType::Bool)
    });
    let schema = schema.build().into_diagnostic()?;
    let keys: Vec<Key<bool>> = names()
        .map(|name| schema.key(&name))
        .collect::<Result<_, _>>()
        .into_diagnostic()?;
    let tree = our_tree(branches, &schema)?;
    miette::ensure!(tree.nodes().len() == 30, "the tree must have 30 nodes");
    let spawn = |id| {
        (
            Brain::new(&tree, id),
            Agent {
                board: Blackboard::new(&schema, id as u32),
                tally: 0,
            },
        )
    };
    let mut agents: Vec<_> = (0..AGENTS as u64).map(spawn).collect();
    let ((), time) = timed(|| {
        for flips in flips {
            for &(agent, key) in flips {
                let board = &mut agents[agent].1.board;
                board.set(keys[key], !board.get(keys[key]));
            }
            agents
                .iter_mut()
                .for_each(|(brain, agent)| brain.update(agent, DT));
        }
    });
    Ok(Run {
        time: time.each_of(TICKS * AGENTS),
        work: agents.iter().map(|(_, agent)| agent.tally as f64).sum(),
        crowding: None,
    })
}

#[derive(Clone, Copy)]
enum Action {
    Act(u64),
    StartWalk,
    Walk,
    /// Runs while this branch is the highest whose key is set.
    IsWanted(u32),
}

#[derive(Default)]
struct Board {
    keys: u32,
    walked: u32,
    tally: u64,
}

/// bonsai-bt has no observers. Its memoryless selector would react, but it rebuilds its children
/// on every tick and so restarts their waits. This is the cheap way instead: the running branch
/// alone polls one guard, which sees all keys in one instruction, and the selector moves on when
/// that fails. Only a change to a higher branch resets the tree.
fn bonsai_tree(branches: &[Vec<Step>]) -> Behavior<Action> {
    let step = |step: &Step| match *step {
        Step::Act(number) => vec![Behavior::Action(Action::Act(number))],
        Step::Wait(seconds) => vec![Behavior::Wait(seconds.into())],
        Step::Walk => vec![
            Behavior::Action(Action::StartWalk),
            Behavior::Action(Action::Walk),
        ],
    };
    let branch = |(steps, at): (&Vec<Step>, u32)| {
        Behavior::While(
            Box::new(Behavior::Action(Action::IsWanted(at))),
            steps.iter().flat_map(step).collect(),
        )
    };
    Behavior::Select(branches.iter().zip(0..).map(branch).collect())
}

fn bonsai(branches: &[Vec<Step>], flips: &Flips) -> Run {
    use bonsai_bt::Status::{Failure, Running, Success};
    let tree = bonsai_tree(branches);
    let mut agents: Vec<_> = (0..AGENTS)
        .map(|_| BT::new(tree.clone(), Board::default()))
        .collect();
    let event: Event = UpdateArgs { dt: DT.into() }.into();
    let mut perform = |call: ActionArgs<Event, Action>, board: &mut Board| {
        match *call.action {
            Action::IsWanted(at) if (board.keys | 1 << KEYS).trailing_zeros() == at => {
                return RUNNING;
            }
            Action::IsWanted(_) => return (Failure, call.dt),
            Action::Act(number) => board.tally += number,
            Action::StartWalk => board.walked = 0,
            Action::Walk if board.walked < WALK_TICKS => {
                board.walked += 1;
                return RUNNING;
            }
            Action::Walk => {}
        }
        (Success, 0.0)
    };
    let ((), time) = timed(|| {
        for flips in flips {
            for &(agent, key) in flips {
                agents[agent].blackboard_mut().keys ^= 1 << key;
            }
            for agent in &mut agents {
                if !matches!(agent.tick(&event, &mut perform), Some((Running, _))) {
                    agent.reset_bt();
                    agent.tick(&event, &mut perform);
                }
            }
        }
    });
    Run {
        crowding: None,
        time: time.each_of(TICKS * AGENTS),
        work: agents
            .iter()
            .map(|agent| agent.blackboard().tally as f64)
            .sum(),
    }
}
