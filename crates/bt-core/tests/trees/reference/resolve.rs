//! The reference's observers, aborts and results.

use super::*;

impl Reference {
    pub(super) fn resolve(&mut self) {
        while !self.nodes.iter().any(|node| node.aborting) {
            if let Some((n, then)) = self.after_abort.take() {
                self.carry_on(n, then);
            } else if !(0..self.nodes.len())
                .any(|n| (0..self.nodes[n].observers.len()).any(|g| self.observe(n, g)))
            {
                let is_ready = |item: &(usize, Pending)| !matches!(item.1, Pending::Loop(since) | Pending::Rerun(since) if since == self.update);
                let Some(at) = self.pending.iter().position(is_ready) else {
                    return;
                };
                match self.pending.remove(at).unwrap() {
                    (
                        n,
                        Pending::Result {
                            succeeded,
                            may_loop,
                        },
                    ) => self.deliver(n, succeeded, may_loop),
                    (n, Pending::Rerun(_)) if n > 0 => self.rerun_background(n),
                    (n, _) => self.start(n),
                }
            }
        }
    }

    fn observe(&mut self, n: usize, g: usize) -> bool {
        let (node, observer) = (&self.nodes[n], self.nodes[n].observers[g].clone());
        let is_to_the_right = (node.end..self.nodes.len()).any(|other| self.is_busy(other));
        let active = node.active;
        if !(if active {
            mode(node.plan.guards[g]).0
        } else {
            observer.watching && is_to_the_right
        }) {
            return false;
        }
        let passed = self.test(n, g);
        let fires = if active {
            !passed || observer.changed
        } else {
            passed && (!observer.passed || observer.changed)
        };
        if fires && observer.fired == self.update {
            return false;
        }
        self.record(n, g, passed);
        if fires {
            self.nodes[n].observers[g].fired = self.update;
            if passed {
                self.preempt(n)
            } else {
                self.abort_then(n, n, Then::Fail)
            }
        }
        fires
    }

    fn preempt(&mut self, n: usize) {
        let runs_on = |node: &Node| {
            node.active && matches!(&node.plan.shape, Shape::Task(leaf) if leaf.ignores_restart)
        };
        match self.trial(n).filter(|&task| !runs_on(&self.nodes[task])) {
            None if self.nodes[n].active => self.visited.clear(),
            None => self.watch_visited(),
            Some(task) => {
                let visited = std::mem::take(&mut self.visited);
                if self.abort(self.way_to(n)[0]) {
                    self.leave_from(self.way_to(n)[0]);
                    self.unwatch(n..self.nodes.len());
                    self.visited = visited;
                    self.run(task);
                } else {
                    self.after_abort = Some((n, Then::Seek));
                }
            }
        }
    }

    /// Aborts all that runs from this node rightwards, and says whether that is over.
    fn abort(&mut self, from: usize) -> bool {
        for (n, _) in self.pending.iter().filter(|item| item.0 >= from) {
            self.nodes[*n].passes = 0;
        }
        self.pending.retain(|item| item.0 < from);
        for n in from..self.nodes.len() {
            if let Some(name) = self.name(n).filter(|_| self.nodes[n].active) {
                self.world.log.push(format!("!{name}"));
                self.nodes[n].aborting = true;
                if !matches!(&self.nodes[n].plan.shape, Shape::Task(leaf) if leaf.latent) {
                    self.finish(n, Outcome::Aborted);
                }
            }
        }
        !self.nodes.iter().any(|node| node.aborting)
    }

    fn leave_from(&mut self, from: usize) {
        for n in (from..self.nodes.len()).rev() {
            if self.nodes[n].active {
                self.leave(n, true);
            }
        }
    }

    fn abort_then(&mut self, from: usize, n: usize, then: Then) {
        if self.abort(from) {
            self.carry_on(n, then)
        } else {
            self.after_abort = Some((n, then))
        }
    }

    fn carry_on(&mut self, n: usize, then: Then) {
        match then {
            Then::Fail => {
                self.leave_from(n);
                self.post(n, false, false);
            }
            Then::Join => {
                self.leave_from(n + 1);
                self.leave(n, false);
                self.post(n, self.nodes[n].held.unwrap(), true);
            }
            Then::Seek => {
                let branch = self.way_to(n)[0];
                self.leave_from(branch);
                self.unwatch(n..self.nodes.len());
                match self.trial(n) {
                    Some(task) => self.run(task),
                    None => self.post(branch, false, false),
                }
            }
        }
    }

    fn loops(&mut self, n: usize) -> bool {
        self.nodes[n].passes += 1;
        let node = &self.nodes[n];
        let again = node.plan.guards.iter().any(|guard| match *guard {
            Guard::Loop(passes) => node.passes < passes,
            Guard::While(key) => self.world.keys[key] != 0,
            _ => false,
        });
        if again {
            self.unwatch(n..self.nodes[n].end);
            if self.nodes[n].began < self.update {
                self.start(n);
            } else {
                self.pending.push_back((n, Pending::Loop(self.update)));
                if self.parallel_above(n).is_some_and(|(p, _)| n == p + 1) {
                    self.ensure_background(n + 1);
                }
            }
        }
        again
    }

    fn deliver(&mut self, n: usize, succeeded: bool, may_loop: bool) {
        if may_loop && self.loops(n) {
            return;
        }
        self.nodes[n].passes = 0;
        let succeeded = succeeded || self.forces(n);
        let Some(parent) = self.nodes[n].parent else {
            self.unwatch(0..self.nodes.len());
            self.activate_services(0);
            return self.rerun(0, false);
        };
        match self.parallel_above(n) {
            Some((_, mode)) if n == parent + 1 => {
                self.nodes[parent].held = Some(succeeded);
                let between_passes = self
                    .pending
                    .iter()
                    .any(|item| matches!(*item, (node, Pending::Rerun(_)) if node == n + 1));
                if mode == FinishMode::Immediate || between_passes || !self.is_busy(n + 1) {
                    self.abort_then(n + 1, parent, Then::Join);
                }
            }
            Some(_) => self.rerun_background(n),
            None => {
                let next = self.nodes[parent]
                    .children
                    .iter()
                    .position(|&child| child == n)
                    .unwrap()
                    + 1;
                match self.search_children(parent, next, succeeded) {
                    Ok(task) => self.run(task),
                    Err(succeeded) => {
                        self.watch_visited();
                        self.leave(parent, false);
                        self.deliver(parent, succeeded, true);
                    }
                }
            }
        }
    }

    fn rerun_background(&mut self, n: usize) {
        if self.nodes[n - 2].held.is_some() {
            return self.carry_on(n - 2, Then::Join);
        }
        let main_has_ended = self
            .pending
            .iter()
            .any(|item| matches!(*item, (node, Pending::Result { .. }) if node == n - 1));
        self.rerun(n, main_has_ended);
    }

    fn rerun(&mut self, n: usize, later: bool) {
        if later || self.nodes[n].began == self.update {
            self.pending.push_back((n, Pending::Rerun(self.update)));
        } else {
            self.start(n);
        }
    }
}
