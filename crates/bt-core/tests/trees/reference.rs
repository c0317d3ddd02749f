//! A slow, plain interpreter of the same rules. It has no lanes, bit sets or sleep: it keeps flags
//! on every node, scans all of them at every step, and tests every observer every time.

mod resolve;

use std::collections::VecDeque;

use skirmish_bt_core::{AbortMode, FinishMode, Outcome};

use crate::{
    plan::{Guard, Plan, Shape},
    rig::World,
};

#[derive(Clone, Default)]
struct Observer {
    watching: bool,
    passed: bool,
    changed: bool,
    fired: u32,
    deadline: f32,
}

#[derive(Clone, Default)]
struct Timer {
    active: bool,
    left: f32,
}

struct Node {
    plan: Plan,
    parent: Option<usize>,
    children: Vec<usize>,
    end: usize,
    active: bool,
    aborting: bool,
    /// The update in which its last pass began.
    began: u32,
    passes: u32,
    deadline: f32,
    /// For a parallel, its main task's result.
    held: Option<bool>,
    observers: Vec<Observer>,
    timers: Vec<Timer>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pending {
    Result { succeeded: bool, may_loop: bool },
    Loop(u32),
    Rerun(u32),
}

#[derive(Clone, Copy)]
enum Then {
    Fail,
    Seek,
    Join,
}

#[derive(Default)]
pub struct Reference {
    pub world: World,
    nodes: Vec<Node>,
    now: f32,
    update: u32,
    pending: VecDeque<(usize, Pending)>,
    after_abort: Option<(usize, Then)>,
    visited: Vec<(usize, usize)>,
}

fn mode(guard: Guard) -> (bool, bool) {
    match guard {
        Guard::Key { mode, .. } | Guard::Cooldown(_, mode) => (
            matches!(mode, AbortMode::SelfOnly | AbortMode::Both),
            matches!(mode, AbortMode::LowerPriority | AbortMode::Both),
        ),
        Guard::TimeLimit(_) => (true, false),
        _ => (false, false),
    }
}

impl Reference {
    pub fn new(plan: &Plan) -> Self {
        let mut reference = Self::default();
        reference.add(plan, None);
        reference.pending.push_back((0, Pending::Rerun(0)));
        reference
    }

    fn add(&mut self, plan: &Plan, parent: Option<usize>) -> usize {
        let n = self.nodes.len();
        self.nodes.push(Node {
            plan: plan.clone(),
            parent,
            children: vec![],
            end: 0,
            active: false,
            aborting: false,
            began: 0,
            passes: 0,
            deadline: 0.0,
            held: None,
            observers: vec![Observer::default(); plan.guards.len()],
            timers: vec![Timer::default(); plan.chores.len()],
        });
        self.nodes[n].children = plan
            .children
            .iter()
            .map(|child| self.add(child, Some(n)))
            .collect();
        self.nodes[n].end = self.nodes.len();
        n
    }

    /// `ends` are the host's calls: the tasks to finish, by name.
    pub fn update(&mut self, dt: f32, ends: &[(String, Outcome)]) {
        (self.now, self.update) = (self.now + dt, self.update + 1);
        self.hear();
        self.nodes
            .iter_mut()
            .flat_map(|node| &mut node.timers)
            .filter(|timer| timer.active)
            .for_each(|timer| timer.left -= dt);
        for (name, outcome) in ends {
            let n = (0..self.nodes.len())
                .find(|&n| self.name(n) == Some(name))
                .unwrap();
            if name != "Wait"
                && self.nodes[n].active
                && self.nodes[n].aborting == (*outcome == Outcome::Aborted)
            {
                self.finish(n, *outcome);
            }
        }
        for n in 0..self.nodes.len() {
            for s in 0..self.nodes[n].timers.len() {
                if self.nodes[n].timers[s].active && self.nodes[n].timers[s].left <= 0.0 {
                    self.tick_service(n, s);
                }
            }
        }
        self.resolve();
        for n in 0..self.nodes.len() {
            let node = &self.nodes[n];
            match &node.plan.shape {
                _ if !node.active || node.began == self.update => {}
                Shape::Task(leaf) if leaf.ticks => {
                    self.world.log.push(format!("~{}", leaf.name));
                    self.world.write(leaf.writes);
                    self.hear();
                }
                Shape::Wait(_) if self.now >= node.deadline => self.finish(n, Outcome::Succeeded),
                _ => {}
            }
        }
        self.resolve();
    }

    fn name(&self, n: usize) -> Option<&str> {
        match &self.nodes[n].plan.shape {
            Shape::Task(leaf) => Some(&leaf.name),
            Shape::Wait(_) => Some("Wait"),
            _ => None,
        }
    }

    fn parallel_above(&self, n: usize) -> Option<(usize, FinishMode)> {
        let parent = self.nodes[n].parent?;
        if let Shape::Parallel(mode) = self.nodes[parent].plan.shape {
            Some((parent, mode))
        } else {
            None
        }
    }

    fn is_scope(&self, n: usize) -> bool {
        self.nodes[n].plan.scope || self.parallel_above(n).is_some()
    }

    fn forces(&self, n: usize) -> bool {
        self.nodes[n]
            .plan
            .guards
            .iter()
            .any(|guard| matches!(guard, Guard::ForceSuccess))
    }

    fn hear(&mut self) {
        let changed = std::mem::take(&mut self.world.changed);
        for node in &mut self.nodes {
            for (guard, observer) in node.plan.guards.iter().zip(&mut node.observers) {
                observer.changed |=
                    matches!(*guard, Guard::Key { key, on_value: true, .. } if changed[key]);
            }
        }
    }

    fn unwatch(&mut self, nodes: std::ops::Range<usize>) {
        self.nodes[nodes]
            .iter_mut()
            .flat_map(|node| &mut node.observers)
            .for_each(|observer| observer.watching = false);
    }

    fn watch_visited(&mut self) {
        for (n, g) in std::mem::take(&mut self.visited) {
            self.nodes[n].observers[g].watching = true;
        }
    }

    fn test(&self, n: usize, g: usize) -> bool {
        let (node, deadline) = (&self.nodes[n], self.nodes[n].observers[g].deadline);
        match node.plan.guards[g] {
            Guard::Key { key, inverse, .. } => (self.world.keys[key] != 0) != inverse,
            Guard::Cooldown(..) => self.now >= deadline,
            Guard::TimeLimit(_) => !node.active || self.now < deadline,
            _ => true,
        }
    }

    fn record(&mut self, n: usize, g: usize, passed: bool) {
        let observer = &mut self.nodes[n].observers[g];
        (observer.passed, observer.changed) = (passed, false);
    }

    fn tick_service(&mut self, n: usize, s: usize) {
        let chore = self.nodes[n].plan.chores[s].clone();
        self.nodes[n].timers[s].left = chore.interval;
        self.world.log.push(format!("{}~", chore.name));
        self.world.write(chore.writes);
        self.hear();
    }

    fn admit(&mut self, n: usize) -> bool {
        let mut admitted = true;
        for (g, guard) in self.nodes[n].plan.guards.clone().into_iter().enumerate() {
            let passed = self.test(n, g);
            admitted &= passed;
            if !self.nodes[n].active {
                self.record(n, g, passed);
            }
            self.visited.extend(mode(guard).1.then_some((n, g)));
        }
        for (s, chore) in self.nodes[n]
            .plan
            .chores
            .clone()
            .iter()
            .enumerate()
            .filter(|_| admitted)
        {
            self.world.log.push(format!("{}?", chore.name));
            if chore.on_search {
                self.tick_service(n, s);
            }
        }
        admitted
    }

    /// The task found, or the result of a branch that has none to run.
    fn search(&mut self, n: usize) -> Result<usize, bool> {
        let found = match self.admit(n) {
            false => Err(false),
            true if self.name(n).is_some() => Ok(n),
            true => self.search_children(n, 0, false),
        };
        if found.is_err() && self.is_scope(n) {
            let below = n + 1..self.nodes[n].end;
            self.visited.retain(|visit| !below.contains(&visit.0));
        }
        found.map_err(|succeeded| succeeded || self.forces(n))
    }

    fn search_children(&mut self, n: usize, from: usize, mut last: bool) -> Result<usize, bool> {
        for (at, child) in self.nodes[n]
            .children
            .clone()
            .into_iter()
            .enumerate()
            .skip(from)
        {
            if at > 0
                && !matches!(
                    (&self.nodes[n].plan.shape, last),
                    (Shape::Selector, false) | (Shape::Sequence, true)
                )
            {
                break;
            }
            match self.search(child) {
                Err(succeeded) => last = succeeded,
                found => return found,
            }
        }
        Err(last)
    }

    /// The highest inactive ancestor of `n`, down to `n` itself.
    fn way_to(&self, n: usize) -> Vec<usize> {
        let inactive_parent = |&n: &usize| {
            self.nodes[n]
                .parent
                .filter(|&parent| !self.nodes[parent].active)
        };
        let mut way: Vec<usize> = std::iter::successors(Some(n), inactive_parent).collect();
        way.reverse();
        way
    }

    fn trial(&mut self, n: usize) -> Option<usize> {
        let open = self
            .way_to(n)
            .into_iter()
            .all(|step| step == n || self.admit(step));
        open.then(|| self.search(n).ok()).flatten()
    }

    fn enter(&mut self, n: usize) {
        let node = &mut self.nodes[n];
        (node.active, node.began, node.held) = (true, self.update, None);
        for (guard, observer) in node.plan.guards.iter().zip(&mut node.observers) {
            observer.watching = false;
            if let Guard::TimeLimit(seconds) = guard {
                observer.deadline = self.now + seconds;
            }
        }
        self.activate_services(n);
    }

    fn activate_services(&mut self, n: usize) {
        for (s, chore) in self.nodes[n].plan.chores.clone().iter().enumerate() {
            if !std::mem::replace(&mut self.nodes[n].timers[s].active, true) {
                self.world.log.push(format!("{}+", chore.name));
                if chore.restarts {
                    self.nodes[n].timers[s].left = chore.interval;
                } else if self.nodes[n].timers[s].left <= 0.0 {
                    self.tick_service(n, s);
                }
            }
        }
    }

    fn leave(&mut self, n: usize, aborted: bool) {
        let node = &mut self.nodes[n];
        (node.active, node.aborting) = (false, false);
        node.passes *= u32::from(!aborted);
        for (chore, timer) in node
            .plan
            .chores
            .iter()
            .zip(&mut node.timers)
            .rev()
            .filter(|_| n > 0 || aborted)
        {
            timer.active = false;
            self.world.log.push(format!("{}-", chore.name));
        }
        for (guard, observer) in node.plan.guards.iter().zip(&mut node.observers) {
            (observer.watching, observer.changed) = (mode(*guard).1, false);
            if let Guard::Cooldown(seconds, _) = guard {
                observer.deadline = self.now + seconds;
            }
        }
        if self.is_scope(n) {
            self.unwatch(n + 1..self.nodes[n].end);
        }
    }

    fn run(&mut self, n: usize) {
        self.watch_visited();
        self.way_to(n).into_iter().for_each(|step| self.enter(step));
        self.world.log.push(format!("+{}", self.name(n).unwrap()));
        match self.nodes[n].plan.shape.clone() {
            Shape::Task(leaf) => {
                self.world.write(leaf.writes);
                self.hear();
                leaf.instant
                    .into_iter()
                    .for_each(|succeeded| self.finish(n, succeeded.into()));
            }
            Shape::Wait(seconds) => self.nodes[n].deadline = self.now + seconds,
            _ => unreachable!(),
        }
        if self.parallel_above(n).is_some_and(|(p, mode)| {
            n == p + 1 && (mode == FinishMode::Delayed || self.nodes[n].active)
        }) {
            self.ensure_background(n + 1);
        }
    }

    fn is_busy(&self, n: usize) -> bool {
        self.nodes[n].active || self.pending.iter().any(|item| item.0 == n)
    }

    fn ensure_background(&mut self, n: usize) {
        if !self.is_busy(n) {
            self.start(n);
        }
    }

    fn finish(&mut self, n: usize, outcome: Outcome) {
        let name = self.name(n).unwrap().to_owned();
        self.world.finished(&name, outcome);
        self.leave(n, outcome == Outcome::Aborted);
        if outcome != Outcome::Aborted {
            self.post(n, outcome == Outcome::Succeeded, true);
        }
    }

    fn post(&mut self, n: usize, succeeded: bool, may_loop: bool) {
        self.watch_visited();
        self.pending.push_back((
            n,
            Pending::Result {
                succeeded,
                may_loop,
            },
        ));
    }

    fn start(&mut self, n: usize) {
        self.nodes[n].began = self.update;
        match self.search(n) {
            Ok(task) => self.run(task),
            Err(succeeded) => self.post(n, succeeded, false),
        }
    }
}
