//! Trees as plain data, which both the real builder and the reference interpreter read.

use skirmish_bt_core::{AbortMode, FinishMode};

pub const J: usize = 0;
pub const K: usize = 1;

#[derive(Clone, Debug, Default)]
pub struct Leaf {
    pub name: String,
    /// Ends in `execute` with this result.
    pub instant: Option<bool>,
    pub ticks: bool,
    pub latent: bool,
    pub ignores_restart: bool,
    pub writes: Option<(usize, i32)>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Selector,
    Sequence,
    Parallel(FinishMode),
    Task(Leaf),
    Wait(f32),
    // The reference interpreter does not know the rest.
    Random,
    Fixed,
    /// Its only child is the slot's default.
    Dynamic,
}

#[derive(Clone, Copy, Debug)]
pub enum Guard {
    Key {
        key: usize,
        mode: AbortMode,
        inverse: bool,
        on_value: bool,
    },
    Cooldown(f32, AbortMode),
    TimeLimit(f32),
    Loop(u32),
    While(usize),
    ForceSuccess,
}

#[derive(Clone, Debug, Default)]
pub struct Chore {
    pub name: String,
    pub interval: f32,
    pub on_search: bool,
    pub restarts: bool,
    pub writes: Option<(usize, i32)>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub shape: Shape,
    pub guards: Vec<Guard>,
    pub chores: Vec<Chore>,
    pub scope: bool,
    pub children: Vec<Plan>,
}

impl Plan {
    pub fn new(shape: Shape, children: impl Into<Vec<Plan>>) -> Self {
        Self {
            shape,
            guards: vec![],
            chores: vec![],
            scope: false,
            children: children.into(),
        }
    }

    pub fn with(mut self, guard: Guard) -> Self {
        self.guards.push(guard);
        self
    }

    pub fn key(self, key: usize, mode: AbortMode) -> Self {
        self.with(Guard::Key {
            key,
            mode,
            inverse: false,
            on_value: false,
        })
    }

    pub fn chore(mut self, chore: Chore) -> Self {
        self.chores.push(chore);
        self
    }

    pub fn leaf(mut self, change: impl FnOnce(&mut Leaf)) -> Self {
        if let Shape::Task(leaf) = &mut self.shape {
            change(leaf);
        }
        self
    }
}

pub fn sel(children: impl Into<Vec<Plan>>) -> Plan {
    Plan::new(Shape::Selector, children)
}

pub fn seq(children: impl Into<Vec<Plan>>) -> Plan {
    Plan::new(Shape::Sequence, children)
}

pub fn par(mode: FinishMode, main: Plan, background: Plan) -> Plan {
    Plan::new(Shape::Parallel(mode), [main, background])
}

pub fn wait(seconds: f32) -> Plan {
    Plan::new(Shape::Wait(seconds), [])
}

/// `ok…` and `no…` succeed and fail at once; any other runs until the host ends it.
pub fn task(name: &str) -> Plan {
    let instant = [("ok", true), ("no", false)]
        .into_iter()
        .find(|kind| name.starts_with(kind.0))
        .map(|kind| kind.1);
    Plan::new(
        Shape::Task(Leaf {
            name: name.into(),
            instant,
            ..Leaf::default()
        }),
        [],
    )
}

pub fn chore(name: &str, interval: f32) -> Chore {
    Chore {
        name: name.into(),
        interval,
        ..Chore::default()
    }
}
