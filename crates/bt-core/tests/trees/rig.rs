//! The logging host, and the checker that the worked cases feed.
//!
//! The log reads `+A` execute, `~A` tick, `!A` abort, `A:S` `A:F` `A:X` finished, and for services
//! `s?` search start, `s+` activate, `s~` tick, `s-` deactivate.

use skirmish_bt_core::*;

use crate::plan::{Chore, Guard, J, K, Leaf, Plan, Shape};

#[derive(Clone, Debug, Default)]
pub struct World {
    pub keys: [i32; 3],
    pub changed: [bool; 3],
    pub log: Vec<String>,
    /// Every run that was ever started.
    pub runs: Vec<(String, RunId)>,
    pub trace: Vec<Trace>,
    pub journal: Option<Journal>,
}

impl World {
    pub fn write(&mut self, write: Option<(usize, i32)>) {
        if let Some((key, value)) = write {
            self.changed[key] |= self.keys[key] != value;
            self.keys[key] = value;
        }
    }

    pub fn finished(&mut self, name: &str, outcome: Outcome) {
        self.log
            .push(format!("{name}:{}", ["S", "F", "X"][outcome as usize]));
    }

    pub fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }
}

pub struct Game;
pub type Turn<'r, 'c> = Call<'r, 'c, Game>;

impl Host for Game {
    type Context<'a> = World;

    fn drain_signals(world: &mut World, raise: impl FnMut(Signal)) {
        let changed = std::mem::take(&mut world.changed);
        (0..3)
            .filter(|&key| changed[usize::from(key)])
            .map(Signal)
            .for_each(raise);
    }

    fn trace(world: &mut World, _: &Tree<Self>, event: Trace) {
        world.trace.push(event);
    }

    fn journal<'r>(world: &'r mut Self::Context<'_>) -> Option<&'r mut Journal> {
        world.journal.as_mut()
    }
}

impl Task<Game> for Leaf {
    /// The run, so that memory that is stale, shared or badly restored shows.
    type Memory = Option<RunId>;

    fn describe(&self) -> String {
        self.name.clone()
    }

    fn execute(&self, call: &mut Turn, memory: &mut Self::Memory) -> Status {
        let run = call.run();
        assert_eq!(memory.replace(run), None);
        call.runs.push((self.name.clone(), run));
        call.log.push(format!("+{}", self.name));
        call.write(self.writes);
        self.instant.map_or(Status::InProgress, Status::from)
    }

    fn ticks(&self) -> bool {
        self.ticks
    }

    fn tick(&self, call: &mut Turn, _: &mut Self::Memory, _: f32) -> Status {
        call.log.push(format!("~{}", self.name));
        call.write(self.writes);
        Status::InProgress
    }

    fn abort(&self, call: &mut Turn, _: &mut Self::Memory) -> Abort {
        call.log.push(format!("!{}", self.name));
        if self.latent {
            Abort::InProgress
        } else {
            Abort::Done
        }
    }

    fn finished(&self, call: &mut Turn, memory: &mut Self::Memory, outcome: Outcome) {
        let name = if *memory == Some(call.run()) {
            &self.name
        } else {
            "wrong memory"
        };
        call.finished(name, outcome);
    }
}

/// The real `Wait`, with logging round it.
struct LoggedWait(Wait<Game>);

impl Task<Game> for LoggedWait {
    type Memory = ();

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn execute(&self, call: &mut Turn, memory: &mut ()) -> Status {
        call.log.push("+Wait".into());
        self.0.execute(call, memory)
    }

    fn tick(&self, call: &mut Turn, memory: &mut (), dt: f32) -> Status {
        self.0.tick(call, memory, dt)
    }

    fn abort(&self, call: &mut Turn, memory: &mut ()) -> Abort {
        call.log.push("!Wait".into());
        self.0.abort(call, memory)
    }

    fn finished(&self, call: &mut Turn, _: &mut (), outcome: Outcome) {
        call.finished("Wait", outcome);
    }
}

impl Service<Game> for Chore {
    type Memory = ();

    fn describe(&self) -> String {
        self.name.clone()
    }

    fn search_start(&self, call: &mut Turn, _: &mut ()) {
        call.log.push(format!("{}?", self.name));
    }

    fn activate(&self, call: &mut Turn, _: &mut ()) {
        call.log.push(format!("{}+", self.name));
    }

    fn tick(&self, call: &mut Turn, _: &mut (), _: f32) {
        call.log.push(format!("{}~", self.name));
        call.write(self.writes);
    }

    fn deactivate(&self, call: &mut Turn, _: &mut ()) {
        call.log.push(format!("{}-", self.name));
    }
}

struct While(usize);

impl Decorator<Game> for While {
    type Memory = ();

    fn describe(&self) -> String {
        format!("While({})", self.0)
    }

    fn repeat(&self, call: &mut Turn, _: &mut ()) -> bool {
        call.keys[self.0] != 0
    }

    fn role(&self) -> Role {
        Role::Loop
    }
}

pub fn is_set(key: usize) -> AnyCondition<Game> {
    let test = Builder::<Game>::default()
        .condition(&format!("key {key}"), move |call| call.keys[key] != 0);
    test.watching(Watch::signals([Signal(key as u16)]))
}

fn decorator(guard: Guard) -> AnyDecorator<Game> {
    match guard {
        Guard::Key {
            key,
            mode,
            inverse,
            on_value,
        } => {
            let notify = if on_value {
                Notify::OnValueChange
            } else {
                Notify::OnResultChange
            };
            let decorator = is_set(key).aborts(mode).notify(notify);
            if inverse {
                decorator.inverse()
            } else {
                decorator
            }
        }
        Guard::Cooldown(seconds, mode) => AnyDecorator::new(Cooldown::new(seconds)).aborts(mode),
        Guard::TimeLimit(seconds) => AnyDecorator::new(TimeLimit::new(seconds)),
        Guard::Loop(passes) => AnyDecorator::new(Loop::times(passes)),
        Guard::While(key) => AnyDecorator::new(While(key)),
        Guard::ForceSuccess => AnyDecorator::new(ForceSuccess),
    }
}

fn service(chore: &Chore) -> AnyService<Game> {
    let service = AnyService::new(chore.clone())
        .interval(chore.interval)
        .deviation(0.0);
    let service = if chore.on_search {
        service.tick_on_search_start()
    } else {
        service
    };
    if chore.restarts {
        service.restart_timer_on_activation()
    } else {
        service
    }
}

pub fn node(plan: &Plan) -> Node<Game> {
    let child = |at: usize| node(&plan.children[at]);
    let children = plan.children.iter().map(node);
    let node = match &plan.shape {
        Shape::Selector => Node::selector(children),
        Shape::Sequence => Node::sequence(children),
        Shape::Random => Node::random_selector(children),
        Shape::Parallel(mode) => Node::parallel(*mode, child(0), child(1)),
        Shape::Fixed => Node::subtree(child(0)),
        Shape::Dynamic => Node::dynamic_subtree("slot", Some(Tree::new(&child(0)).unwrap())),
        Shape::Wait(seconds) => Node::task(LoggedWait(Wait::new(*seconds))),
        Shape::Task(leaf) if leaf.ignores_restart => Node::task(leaf.clone()).ignore_restart_self(),
        Shape::Task(leaf) => Node::task(leaf.clone()),
    };
    let node = plan
        .guards
        .iter()
        .copied()
        .map(decorator)
        .fold(node, Node::when);
    let node = plan.chores.iter().map(service).fold(node, Node::service);
    if plan.scope {
        node.decorator_scope()
    } else {
        node
    }
}

pub fn tree(plan: &Plan) -> Tree<Game> {
    Tree::new(&node(plan)).unwrap()
}

#[derive(Clone)]
pub struct Rig {
    pub brain: Brain<Game>,
    pub world: World,
}

impl Rig {
    pub fn new(top: &Node<Game>) -> Self {
        Self {
            brain: Brain::new(&Tree::new(top).unwrap(), 1),
            world: World::default(),
        }
    }

    fn call(&mut self, call: &str) {
        let run = |name| self.world.runs.iter().rfind(|run| run.0 == name).unwrap().1;
        match call.split([' ', '=']).collect::<Vec<_>>()[..] {
            ["j", value] => self.world.write(Some((J, value.parse().unwrap()))),
            ["k", value] => self.world.write(Some((K, value.parse().unwrap()))),
            ["end", name, result] => self.brain.finish(run(name), (result == "S").into()),
            ["aborted", name] => self.brain.finish_abort(run(name)),
            ["pause"] => self.brain.pause(),
            ["resume"] => self.brain.resume(),
            ["stop"] => self.brain.stop(Stop::Safe),
            ["force"] => self.brain.stop(Stop::Forced),
            ["start"] => self.brain.start(),
            ["reevaluate"] => self.brain.restart(Restart::Reevaluate),
            ["restart"] => self.brain.restart(Restart::Full),
            _ => panic!("unknown call `{call}`"),
        }
    }

    /// For each update of one second: the host's calls before it, and its whole log.
    #[track_caller]
    pub fn check(&mut self, updates: &[(&str, &str)]) {
        for (number, (calls, expected)) in updates.iter().enumerate() {
            calls
                .split_terminator(", ")
                .for_each(|call| self.call(call));
            self.brain.update(&mut self.world, 1.0);
            assert_eq!(self.world.take_log(), *expected, "update {}", number + 1);
        }
    }
}

#[track_caller]
pub fn check(plan: Plan, updates: &[(&str, &str)]) {
    Rig::new(&node(&plan)).check(updates);
}
