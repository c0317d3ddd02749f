//! Validates a tree of nodes, and flattens it into arrays.

use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use crate::{
    AbortMode, AnyDecorator, AnyService, Attachment, BuildError, Host, MAX_DEPTH, MAX_NODES, Node,
    NodeKind, Problem, Role, Signal, Tree, Watch,
    caption::{caption, decorator_caption, service_caption},
    model::erased::{MemoryType, Slot},
    model::flat::{
        Flat, FlatDecorator, FlatNode, FlatService, Kind, Layout, Listeners, Masks, NO_NODE,
    },
    model::input::check_not_negative,
    node::Body,
    state::{LANE_WORDS, OBSERVER_SETS, TIME_WORDS},
};

/// A service's default deviation, in seconds. It spreads agents' services over several frames.
const DEFAULT_DEVIATION: f32 = 0.1;

impl<H: Host> Tree<H> {
    /// Validates and compiles a tree.
    ///
    /// # Errors
    /// The first [`Problem`] in tree order, with the path to its node.
    pub fn new(top: &Node<H>) -> Result<Self, BuildError> {
        Self::with_subtrees(top, &BTreeMap::new())
    }

    /// As [`new`](Self::new), for a tree whose [`Node::run_behavior`] nodes name entries of
    /// `subtrees`.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_subtrees(
        top: &Node<H>,
        subtrees: &BTreeMap<String, Node<H>>,
    ) -> Result<Self, BuildError> {
        let mut flat = compile(top, subtrees)?;
        flat.fingerprint = crate::print::fingerprint(&flat);
        flat.source_fingerprint = crate::print::source_fingerprint(&flat);
        Ok(Self(Arc::new(flat)))
    }
}

fn compile<H: Host>(
    top: &Node<H>,
    subtrees: &BTreeMap<String, Node<H>>,
) -> Result<Flat<H>, BuildError> {
    let flat = Flat {
        nodes: Vec::new(),
        decorators: Vec::new(),
        services: Vec::new(),
        polled_services: 0,
        observers: Vec::new(),
        masks: Vec::new(),
        listeners: Vec::new(),
        dynamic: Vec::new(),
        memory: Vec::new(),
        layout: Layout::default(),
        captions: Vec::new(),
        decorator_captions: Vec::new(),
        service_captions: Vec::new(),
        service_signatures: Vec::new(),
        fingerprint: 0,
        source_fingerprint: 0,
    };
    let mut compiler = Compiler {
        flat,
        subtrees,
        path: Vec::new(),
        running: Vec::new(),
        shared_memory: Vec::new(),
    };
    compiler.add(top, NO_NODE, 0)?;
    Ok(compiler.finish())
}

struct Compiler<'a, H: Host> {
    flat: Flat<H>,
    subtrees: &'a BTreeMap<String, Node<H>>,
    /// The title and child position of each node from the top to the current one.
    path: Vec<(Arc<str>, usize)>,
    /// The named subtrees on that path.
    running: Vec<&'a str>,

    /// Tasks of one lane never run together, so they share their memory of a type.
    shared_memory: Vec<(TypeId, u8, Slot)>,
}

impl<'a, H: Host> Compiler<'a, H> {
    fn add(&mut self, node: &'a Node<H>, parent: u16, position: usize) -> Result<(), BuildError> {
        let caption = caption(node);
        self.path.push((
            caption
                .name
                .as_ref()
                .unwrap_or(&caption.description)
                .clone(),
            position,
        ));
        let parent_kind = self
            .flat
            .captions
            .get(usize::from(parent))
            .map(|caption| caption.kind);
        self.check_place(node, caption.kind, parent_kind, position)
            .map_err(|problem| self.error(problem))?;

        let index = self.flat.nodes.len() as u16;
        let in_parallel = parent_kind == Some(NodeKind::SimpleParallel);
        let parent_lane = self
            .flat
            .nodes
            .get(usize::from(parent))
            .map_or(0, |parent| parent.lane);
        let lane = parent_lane + u8::from(in_parallel && position == 1);
        self.flat.layout.lane_count = self.flat.layout.lane_count.max(lane + 1);
        // Where children do not run from left to right, an observer must stop when its branch is
        // left.
        let unordered = matches!(
            parent_kind,
            Some(NodeKind::RandomSelector | NodeKind::UtilitySelector)
        );
        let kind = self.kind(node, lane)?;
        self.flat.nodes.push(FlatNode {
            kind,
            parent,
            end: 0,
            lane,
            is_main: in_parallel && position == 0,
            scope: node.scope || in_parallel || unordered || caption.kind == NodeKind::RunBehavior,
            force_success: false,
            ignore_restart_self: node.ignore_restart_self,
            decorators: 0..0,
            services: 0..0,
            observers: 0..0,
            observers_end: 0,
            passes: None,
        });
        self.flat.captions.push(caption);
        self.attach(node, index, parent_kind)?;
        self.add_children(node, index)?;
        let (end, observers_end) = (
            self.flat.nodes.len() as u16,
            self.flat.observers.len() as u16,
        );
        let flat = &mut self.flat.nodes[usize::from(index)];
        (flat.end, flat.observers_end) = (end, observers_end);
        self.path.pop();
        Ok(())
    }

    fn check_place(
        &self,
        node: &Node<H>,
        kind: NodeKind,
        parent: Option<NodeKind>,
        position: usize,
    ) -> Result<(), Problem> {
        use NodeKind::*;
        let is_composite = !matches!(kind, Task | RunBehavior | RunBehaviorDynamic);
        let misplaced = |message: &str| Err(Problem::Parameter(message.into()));
        if self.path.len() > MAX_DEPTH {
            Err(Problem::TooDeep)
        } else if matches!(parent, None | Some(RunBehavior)) && !is_composite {
            Err(Problem::TopIsNotComposite)
        } else if parent == Some(SimpleParallel) && position == 0 && kind != Task {
            Err(Problem::MainIsNotTask)
        } else if node.weight.is_some() && !matches!(parent, Some(RandomSelector | UtilitySelector))
        {
            misplaced("only a child of a random or utility selector has a weight")
        } else if node.scope && !is_composite {
            misplaced("only a composite has a decorator scope")
        } else if node.ignore_restart_self && !matches!(kind, Task | RunBehaviorDynamic) {
            misplaced("only a task can ignore its restart")
        } else if let (Some(weight), Some(RandomSelector)) = (&node.weight, parent) {
            weight
                .check_not_negative("weight")
                .map_err(Problem::Parameter)
        } else {
            Ok(())
        }
    }

    fn kind(&mut self, node: &Node<H>, lane: u8) -> Result<Kind<H>, BuildError> {
        Ok(match &node.body {
            Body::Selector => Kind::Selector,
            Body::Sequence | Body::Subtree | Body::Named(_) => Kind::Sequence,
            Body::Parallel(mode) => Kind::Parallel(*mode),
            Body::Random | Body::Utility => {
                let weight =
                    |child: &Node<H>| (NO_NODE, child.weight.clone().unwrap_or(1.0.into()));
                Kind::Ranked {
                    random: matches!(node.body, Body::Random),
                    children: node.children.iter().map(weight).collect(),
                    scores: self.words(2 * node.children.len()),
                }
            }
            Body::Dynamic(slot, default) => {
                self.flat.dynamic.push((slot.clone(), default.clone()));
                Kind::Dynamic {
                    slot: self.flat.dynamic.len() - 1,
                }
            }
            Body::Task(task) => {
                let metadata = task.0.metadata();
                metadata
                    .check
                    .map_err(|message| self.error(Problem::Parameter(message)))?;
                let memory = match metadata.memory {
                    Some(kind) if !task.0.keeps_memory() => self.shared_slot(kind, lane),
                    kind => self.slot(kind),
                };
                Kind::Task {
                    task: task.clone(),
                    memory,
                    ticking: task.0.ticking(),
                }
            }
        })
    }

    /// The top node of the fixed subtree that this node runs.
    fn subtree(&self, node: &'a Node<H>) -> Result<Option<&'a Node<H>>, BuildError> {
        match &node.body {
            Body::Subtree => Ok(node.children.first()),
            Body::Named(name) if self.running.contains(&name.as_str()) => {
                Err(self.error(Problem::Recursion { name: name.clone() }))
            }
            Body::Named(name) => match self.subtrees.get(name) {
                None => Err(self.error(Problem::UnknownSubtree { name: name.clone() })),
                found => Ok(found),
            },
            _ => Ok(None),
        }
    }

    fn add_children(&mut self, node: &'a Node<H>, index: u16) -> Result<(), BuildError> {
        if let (Body::Named(name), Some(top)) = (&node.body, self.subtree(node)?) {
            self.running.push(name);
            self.add(top, index, 0)?;
            self.running.pop();
        }
        for (position, child) in node.children.iter().enumerate() {
            let child_index = self.flat.nodes.len() as u16;
            if let Kind::Ranked { children, .. } = &mut self.flat.nodes[usize::from(index)].kind {
                children[position].0 = child_index;
            }
            self.add(child, index, position)?;
        }
        Ok(())
    }

    fn attach(
        &mut self,
        node: &'a Node<H>,
        index: u16,
        parent: Option<NodeKind>,
    ) -> Result<(), BuildError> {
        let own = if parent == Some(NodeKind::RunBehavior) {
            &[][..]
        } else {
            &node.decorators
        };
        let subtree = self.subtree(node)?;
        let lifted = subtree.map_or(&[][..], |top| &top.decorators);
        let counts = |flat: &Flat<H>| {
            [
                flat.decorators.len(),
                flat.services.len(),
                flat.observers.len(),
            ]
        };
        let before = counts(&self.flat);
        if self.flat.nodes.len()
            + before[0]
            + before[1]
            + own.len()
            + lifted.len()
            + node.services.len()
            > MAX_NODES
        {
            return Err(self.error(Problem::TooLarge));
        }
        for (at, decorator) in own.iter().enumerate() {
            let added = self.add_decorator(decorator, index, parent);
            added.map_err(|problem| self.error_in(Attachment::Decorator(at), problem))?;
        }
        for (at, decorator) in lifted.iter().enumerate() {
            if let Err(problem) = self.add_decorator(decorator, index, parent) {
                // The author wrote it on the subtree's top node, so point there.
                self.path
                    .extend(subtree.map(|top| (caption(top).description, 0)));
                return Err(self.error_in(Attachment::Decorator(at), problem));
            }
        }
        for (at, service) in node.services.iter().enumerate() {
            let added = self.add_service(service, index);
            added.map_err(|message| {
                self.error_in(Attachment::Service(at), Problem::Parameter(message))
            })?;
        }
        let after = counts(&self.flat);
        let flat = &mut self.flat.nodes[usize::from(index)];
        [flat.decorators, flat.services, flat.observers] =
            [0, 1, 2].map(|at| before[at] as u16..after[at] as u16);
        Ok(())
    }

    fn add_decorator(
        &mut self,
        any: &AnyDecorator<H>,
        node: u16,
        parent: Option<NodeKind>,
    ) -> Result<(), Problem> {
        let (metadata, role, watch) = any.inner.metadata();
        let mut any = any.clone();
        metadata.check.map_err(Problem::Parameter)?;
        check_not_negative("interval", watch.interval.unwrap_or(0.0))
            .map_err(Problem::Parameter)?;
        if !role.allows(any.aborts) {
            return Err(Problem::AbortMode {
                decorator: metadata.description,
                mode: any.aborts,
            });
        }
        if any.inverse && !role.can_invert() {
            return Err(Problem::Inverse {
                decorator: metadata.description,
            });
        }
        if role == Role::Limit {
            any.aborts = AbortMode::SelfOnly;
        }
        let allowed = match parent {
            Some(NodeKind::Selector) => true,
            Some(NodeKind::SimpleParallel) => any.aborts == AbortMode::None,
            _ => !any.aborts.aborts_lower(),
        };
        if !allowed {
            return Err(Problem::AbortModeHere {
                mode: any.aborts,
                parent,
            });
        }
        if role == Role::Loop && self.flat.node(node).passes.is_none() {
            self.flat.nodes[usize::from(node)].passes = Some(self.words(1) as u32);
        }
        self.flat.nodes[usize::from(node)].force_success |= role == Role::ForceSuccess;
        let observer = (any.aborts != AbortMode::None).then(|| self.add_observer(&watch));
        let interval = observer.and(watch.interval).unwrap_or(0.0);
        let timer = (watch.timer || interval > 0.0).then(|| self.words(TIME_WORDS) as u32);
        let memory = self.slot(metadata.memory);
        self.flat
            .decorator_captions
            .push(decorator_caption(&any, metadata.description, interval).into());
        self.flat.decorators.push(FlatDecorator {
            any,
            role,
            index: self.flat.decorators.len() as u16,
            node,
            memory,
            observer,
            timer,
            interval,
        });
        Ok(())
    }

    fn add_observer(&mut self, watch: &Watch) -> u16 {
        let observer = self.flat.observers.len();
        self.flat.observers.push(self.flat.decorators.len() as u16);
        self.flat.masks.resize(observer / 32 + 1, Masks::default());
        let (masks, bit) = (&mut self.flat.masks[observer / 32], 1 << (observer % 32));
        if watch.interval == Some(0.0) {
            masks.polled |= bit;
        }
        if watch.timer || watch.interval.is_some_and(|interval| interval > 0.0) {
            masks.timed |= bit;
        }
        let group = (observer / 32) as u16;
        for &signal in &watch.signals {
            let observers = &mut self.listeners(signal).observers;
            match observers.last_mut() {
                Some((last, bits)) if *last == group => *bits |= bit,
                _ => observers.push((group, bit)),
            }
        }
        observer as u16
    }

    fn listeners(&mut self, signal: Signal) -> &mut Listeners {
        let (listeners, at) = (&mut self.flat.listeners, usize::from(signal.0));
        listeners.resize(listeners.len().max(at + 1), Listeners::default());
        &mut listeners[at]
    }

    fn add_service(&mut self, any: &AnyService<H>, node: u16) -> Result<(), String> {
        let metadata = any.inner.metadata();
        metadata.check?;
        check_not_negative("interval", any.interval)?;
        let nominal = any.deviation.unwrap_or(DEFAULT_DEVIATION);
        check_not_negative("deviation", nominal)?;
        let deviation = match any.deviation {
            _ if any.interval == 0.0 => 0.0,
            Some(given) => given,
            None => DEFAULT_DEVIATION.min(any.interval / 5.0),
        };
        let (memory, times) = (self.slot(metadata.memory), self.words(2 * TIME_WORDS));
        let caption = |deviation| service_caption(any, metadata.description.clone(), deviation);
        self.flat.service_captions.push(caption(deviation));
        // Saves carry the fingerprint, so it does not depend on how the default is scaled.
        self.flat.service_signatures.push(caption(nominal));
        let wakes_on = any.wakes_on.as_deref().filter(|_| any.interval == 0.0);
        let index = self.flat.services.len() as u16;
        for &signal in wakes_on.unwrap_or_default() {
            self.listeners(signal).services.push(index);
        }
        if any.interval == 0.0 && wakes_on.is_none() {
            self.flat.polled_services |= 1_u32.unbounded_shl(index.into());
        }
        self.flat.services.push(FlatService {
            any: any.clone(),
            deviation,
            sleeps: wakes_on.is_some(),
            node,
            memory,
            times,
        });
        Ok(())
    }

    fn words(&mut self, count: usize) -> usize {
        self.flat.layout.words += count;
        self.flat.layout.words - count
    }

    fn slot(&mut self, kind: Option<MemoryType>) -> Slot {
        let Some(kind) = kind else {
            return Slot::default();
        };
        let cells = &mut self.flat.memory;
        let cell = cells
            .iter()
            .position(|(held, _)| held.id == kind.id)
            .unwrap_or_else(|| {
                cells.push((kind, 0));
                cells.len() - 1
            });
        cells[cell].1 += 1;
        Slot {
            cell: cell as u16,
            index: cells[cell].1 as u16 - 1,
        }
    }

    fn shared_slot(&mut self, kind: MemoryType, lane: u8) -> Slot {
        if let Some((.., slot)) = self
            .shared_memory
            .iter()
            .find(|shared| (shared.0, shared.1) == (kind.id, lane))
        {
            return *slot;
        }
        let slot = self.slot(Some(kind));
        self.shared_memory.push((kind.id, lane, slot));
        slot
    }

    fn finish(mut self) -> Flat<H> {
        self.flat.layout.lanes = self.words(LANE_WORDS * usize::from(self.flat.layout.lane_count));
        self.flat.layout.observers = self.words(OBSERVER_SETS * self.flat.masks.len());
        self.flat.layout.active_services = self.words(self.flat.services.len().div_ceil(32));

        self.flat
    }

    fn error(&self, problem: Problem) -> BuildError {
        let below = &self.path[1..];
        let steps: String = below
            .iter()
            .map(|(title, position)| format!(" > {title}[{position}]"))
            .collect();
        let indices = below.iter().map(|step| step.1).collect();
        BuildError {
            path: format!("{}{steps}", self.path[0].0),
            indices,
            attachment: None,
            problem,
        }
    }

    fn error_in(&self, attachment: Attachment, problem: Problem) -> BuildError {
        BuildError {
            attachment: Some(attachment),
            ..self.error(problem)
        }
    }
}
