//! Keeps a `SkirmishTask` for each declared task that is running.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::prelude::*;
use skirmish::Ticket;

use crate::nodes::SkirmishTask;
use crate::session::{Emission, Shared};
use crate::{report, values};

#[derive(Default)]
pub struct Tasks {
    running: BTreeMap<Ticket, Gd<SkirmishTask>>,
}

impl Tasks {
    /// Goes by the list of running tasks and not by events, which a restore does not send again.
    pub fn update(&mut self, shared: &Shared, signals: &mut Vec<Emission>) {
        let session = shared.borrow();
        let tasks = || session.sim.world().running_tasks();
        self.abort_all_but(&tasks().map(|task| task.ticket).collect(), signals);
        for task in tasks() {
            let agent = session.nodes.agent(task.actor);
            let Some(agent) = agent.filter(|_| !self.running.contains_key(&task.ticket)) else {
                continue;
            };
            if !agent.has_connections("task_started") {
                let name = &task.name;
                report::warning(
                    &agent,
                    format!("`{name}` waits, as nothing is connected to `task_started`"),
                );
            }
            let mut arguments = VarDictionary::new();
            for (name, value) in &task.arguments {
                arguments.set(&**name, &values::to_variant(&session, value, &[]));
            }
            let object =
                SkirmishTask::start(Rc::downgrade(shared), task.ticket, &task.name, arguments);
            signals.push(Emission::new(
                agent.instance_id(),
                "task_started",
                vslice![object],
            ));
            self.running.insert(task.ticket, object);
        }
    }

    pub fn abort_all_but(&mut self, kept: &BTreeSet<Ticket>, signals: &mut Vec<Emission>) {
        for (_, mut task) in self
            .running
            .extract_if(.., |ticket, _| !kept.contains(ticket))
        {
            if task.bind_mut().abort() {
                signals.push(Emission::of_counted(task.upcast(), "aborted"));
            }
        }
    }
}
