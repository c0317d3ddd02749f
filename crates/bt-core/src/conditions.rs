//! Conditions of any type, and And, Or and Not over them.

use std::{ops, sync::Arc};

use crate::{AbortMode, AnyDecorator, Call, Condition, Decorator, Host, Watch};

/// A condition of any type. `!` negates it, and [`Node::when`](crate::Node::when) takes it.
pub struct AnyCondition<H: Host>(Arc<dyn Condition<H>>);

impl<H: Host> AnyCondition<H> {
    /// Erases a condition's type.
    pub fn new(condition: impl Condition<H>) -> Self {
        Self(Arc::new(condition))
    }

    /// And: holds when every operand does.
    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Logic::And(operands.into_iter().collect()))
    }

    /// Or: holds when some operand does.
    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Logic::Or(operands.into_iter().collect()))
    }

    /// Sets when it is tested again. A closure that names its signals is no longer polled.
    pub fn watching(self, watch: Watch) -> Self {
        Self::new(Logic::Watching(self, watch))
    }

    /// Makes it a decorator with this abort mode.
    pub fn aborts(self, mode: AbortMode) -> AnyDecorator<H> {
        AnyDecorator::from(self).aborts(mode)
    }
}

impl<H: Host> ops::Not for AnyCondition<H> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(Logic::Not(self))
    }
}

impl<H: Host> Clone for AnyCondition<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

enum Logic<H: Host> {
    And(Vec<AnyCondition<H>>),
    Or(Vec<AnyCondition<H>>),
    Not(AnyCondition<H>),
    Watching(AnyCondition<H>, Watch),
}

impl<H: Host> Logic<H> {
    fn operands(&self) -> &[AnyCondition<H>] {
        match self {
            Self::And(operands) | Self::Or(operands) => operands,
            Self::Not(operand) | Self::Watching(operand, _) => std::slice::from_ref(operand),
        }
    }
}

impl<H: Host> Condition<H> for Logic<H> {
    fn describe(&self) -> String {
        let operands: Vec<String> = self
            .operands()
            .iter()
            .map(|operand| operand.0.describe())
            .collect();
        let operands = operands.join(", ");
        match self {
            Self::And(_) => format!("And({operands})"),
            Self::Or(_) => format!("Or({operands})"),
            Self::Not(_) => format!("Not({operands})"),
            Self::Watching(..) => operands,
        }
    }

    fn test(&self, call: &mut Call<'_, '_, H>) -> bool {
        match self {
            Self::And(operands) => operands.iter().all(|operand| operand.0.test(call)),
            Self::Or(operands) => operands.iter().any(|operand| operand.0.test(call)),
            Self::Not(operand) => !operand.0.test(call),
            Self::Watching(operand, _) => operand.0.test(call),
        }
    }

    fn watch(&self) -> Watch {
        match self {
            Self::Watching(_, watch) => watch.clone(),
            _ => self
                .operands()
                .iter()
                .map(|operand| operand.0.watch())
                .fold(Watch::never(), Watch::and),
        }
    }

    fn check(&self) -> Result<(), String> {
        self.operands()
            .iter()
            .try_for_each(|operand| operand.0.check())
    }
}

/// Adapts a condition to the [`Decorator`] trait.
struct ConditionDecorator<H: Host>(AnyCondition<H>);

impl<H: Host> Decorator<H> for ConditionDecorator<H> {
    type Memory = ();

    fn describe(&self) -> String {
        self.0.0.describe()
    }

    fn test(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> bool {
        self.0.0.test(call)
    }

    fn watch(&self) -> Watch {
        self.0.0.watch()
    }

    fn check(&self) -> Result<(), String> {
        self.0.0.check()
    }
}

impl<H: Host> From<AnyCondition<H>> for AnyDecorator<H> {
    fn from(condition: AnyCondition<H>) -> Self {
        Self::new(ConditionDecorator(condition))
    }
}
