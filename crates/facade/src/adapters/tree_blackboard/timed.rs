//! The built-in nodes of `bt_core`, with parameters that may come from keys. Times are in seconds,
//! at least 0.

use skirmish_blackboard::KeyError;
use skirmish_bt_core::{self as tree, AnyDecorator, AnyTask, CooldownUpdate};

use super::{Bind, Binder, BoardHost, Param};

settings! {
    /// A task: see [`tree::Wait`].
    Wait {
        /// The time to wait. Default 5.
        seconds: Param = 5.0,
        /// How much longer or shorter a wait may be. Default 0.
        deviation: Param,
    }
}

settings! {
    /// A decorator: see [`tree::Cooldown`].
    Cooldown {
        /// The cooldown's duration. Default 5.
        seconds: Param = 5.0,
    }
}

settings! {
    /// A decorator: see [`tree::TimeLimit`].
    TimeLimit {
        /// The time limit. Default 5.
        seconds: Param = 5.0,
    }
}

settings! {
    /// A decorator: see [`tree::TagCooldown`].
    TagCooldown {
        /// The cooldown's name, which nodes share.
        tag: String,
        /// The cooldown's duration. Default 5.
        seconds: Param = 5.0,
        /// How it combines with a running cooldown.
        update: CooldownUpdate,
        /// Whether leaving the node sets the cooldown. Default true.
        activates: bool = true,
    }
}

settings! {
    /// A task or a decorator: see [`tree::SetTagCooldown`].
    SetTagCooldown {
        /// The cooldown's name, which nodes share.
        tag: String,
        /// The cooldown's duration. Default 5.
        seconds: Param = 5.0,
        /// How it combines with a running cooldown.
        update: CooldownUpdate,
    }
}

settings! {
    /// A decorator: see [`tree::Loop`].
    Loop {
        /// How many passes, at least 1. Default 3.
        passes: Param<u32> = 3_u32,
        /// Ignores `passes` and loops forever.
        forever: bool,
        /// Ignores `passes`, and loops until a pass ends this long after the first began.
        timeout: Option<Param>,
    }
}

settings! {
    /// A decorator: see [`tree::Chance`].
    Chance {
        /// The lowest probability, from 0 to 1. Default 0.5, or `max` if a data file gives only that.
        min: Param = 0.5,
        /// The highest probability, from `min` to 1. Default 0.5, or `min` if a data file gives only
        /// that.
        max: Param = 0.5,
    }
}

impl Wait {
    /// Waits exactly this long.
    pub fn new(seconds: impl Into<Param>) -> Self {
        Self {
            seconds: seconds.into(),
            ..Self::default()
        }
    }
}

impl Cooldown {
    /// A cooldown this long.
    pub fn new(seconds: impl Into<Param>) -> Self {
        Self {
            seconds: seconds.into(),
        }
    }
}

impl TimeLimit {
    /// A limit this long.
    pub fn new(seconds: impl Into<Param>) -> Self {
        Self {
            seconds: seconds.into(),
        }
    }
}

impl TagCooldown {
    /// Waits for the tag's cooldown, and sets it to this long.
    pub fn new(tag: impl Into<String>, seconds: impl Into<Param>) -> Self {
        Self {
            tag: tag.into(),
            seconds: seconds.into(),
            ..Self::default()
        }
    }
}

impl SetTagCooldown {
    /// Sets the tag's cooldown to this long.
    pub fn new(tag: impl Into<String>, seconds: impl Into<Param>) -> Self {
        Self {
            tag: tag.into(),
            seconds: seconds.into(),
            ..Self::default()
        }
    }

    fn node<H: BoardHost>(&self, keys: &Binder<'_>) -> Result<tree::SetTagCooldown<H>, KeyError> {
        Ok(tree::SetTagCooldown::new(&self.tag, keys.input(&self.seconds)?).update(self.update))
    }
}

impl Loop {
    /// Runs the node this many times.
    pub fn new(passes: impl Into<Param<u32>>) -> Self {
        Self {
            passes: passes.into(),
            ..Self::default()
        }
    }
}

impl Chance {
    /// Passes with this probability.
    pub fn new(probability: impl Into<Param>) -> Self {
        let probability = probability.into();
        Self {
            min: probability.clone(),
            max: probability,
        }
    }
}

impl<H: BoardHost> Bind<H, AnyTask<H>> for Wait {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyTask<H>, KeyError> {
        let wait = tree::Wait::new(keys.input(&self.seconds)?);
        Ok(AnyTask::new(wait.deviation(keys.input(&self.deviation)?)))
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for Cooldown {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        Ok(AnyDecorator::new(tree::Cooldown::new(
            keys.input(&self.seconds)?,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for TimeLimit {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        Ok(AnyDecorator::new(tree::TimeLimit::new(
            keys.input(&self.seconds)?,
        )))
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for TagCooldown {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        let cooldown =
            tree::TagCooldown::new(&self.tag, keys.input(&self.seconds)?).update(self.update);
        Ok(AnyDecorator::new(if self.activates {
            cooldown
        } else {
            cooldown.passive()
        }))
    }
}

impl<H: BoardHost> Bind<H, AnyTask<H>> for SetTagCooldown {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyTask<H>, KeyError> {
        self.node(keys).map(AnyTask::new)
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for SetTagCooldown {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        self.node(keys).map(AnyDecorator::new)
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for Loop {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        let passes = keys.input(&self.passes)?;
        Ok(AnyDecorator::new(match &self.timeout {
            Some(seconds) => tree::Loop::with_timeout(keys.input(seconds)?),
            None if self.forever => tree::Loop::forever(),
            None => tree::Loop::times(passes),
        }))
    }
}

impl<H: BoardHost> Bind<H, AnyDecorator<H>> for Chance {
    fn bind(&self, keys: &Binder<'_>) -> Result<AnyDecorator<H>, KeyError> {
        Ok(AnyDecorator::new(tree::Chance::between(
            keys.input(&self.min)?,
            keys.input(&self.max)?,
        )))
    }
}
