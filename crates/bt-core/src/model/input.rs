//! Parameters that are constant or read from the context.

use std::{fmt, sync::Arc};

use crate::Host;

type Read<H, T> = Arc<dyn Fn(&<H as Host>::Context<'_>) -> T + Send + Sync>;

enum Source<H: Host, T> {
    Constant(T),
    Read(Arc<str>, Read<H, T>),
}

/// A parameter of a built-in node: a constant, made with `into`, or a value read from the context.
pub struct Input<H: Host, T = f32>(Source<H, T>);

impl<H: Host, T: Copy> Input<H, T> {
    /// A value read each time the node needs it. `name` describes it.
    pub fn read_with(
        name: &str,
        read: impl Fn(&H::Context<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self(Source::Read(name.into(), Arc::new(read)))
    }

    /// The value now.
    #[inline]
    pub fn read(&self, context: &H::Context<'_>) -> T {
        match &self.0 {
            Source::Constant(value) => *value,
            Source::Read(_, read) => read(context),
        }
    }

    /// The value, if it is a constant.
    pub fn constant(&self) -> Option<T> {
        match self.0 {
            Source::Constant(value) => Some(value),
            Source::Read(..) => None,
        }
    }
}

impl<H: Host> Input<H> {
    pub(crate) fn check_not_negative(&self, name: &str) -> Result<(), String> {
        self.constant()
            .map_or(Ok(()), |value| check_not_negative(name, value))
    }
}

pub(crate) fn check_not_negative(name: &str, value: f32) -> Result<(), String> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(format!(
        "`{name}` is {value}; it must be finite and at least 0"
    ))
}

impl<H: Host, T> From<T> for Input<H, T> {
    fn from(value: T) -> Self {
        Self(Source::Constant(value))
    }
}

impl<H: Host, T: Copy> Clone for Input<H, T> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Source::Constant(value) => Source::Constant(*value),
            Source::Read(name, read) => Source::Read(name.clone(), read.clone()),
        })
    }
}

impl<H: Host, T: fmt::Display> fmt::Display for Input<H, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Constant(value) => value.fmt(f),
            Source::Read(name, _) => f.write_str(name),
        }
    }
}
