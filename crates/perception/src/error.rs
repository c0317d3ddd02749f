//! What can be wrong with settings, a call or a save.

/// Why settings were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// A number is NaN or outside its range.
    #[error("`{field}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The path to it, such as `sight.radius`.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The most allowed.
        max: f32,
    },
    /// A source has no sample points, or more than [`MAX_SAMPLE_POINTS`](crate::MAX_SAMPLE_POINTS).
    #[error("there are {0} sample points, but there must be from 1 to {max}", max = crate::MAX_SAMPLE_POINTS)]
    PointCount(usize),
    /// A listener is to notice things, but cannot see.
    #[error("`notices` needs `sight`")]
    NoticesWithoutSight,
}

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<Id> {
    /// No actor has this id.
    #[error("there is no actor {0:?}")]
    UnknownActor(Id),
    /// An actor with this id was already added.
    #[error("actor {0:?} already exists")]
    DuplicateActor(Id),
    /// The actor has no senses.
    #[error("actor {0:?} is not a listener")]
    NotListener(Id),
    /// The listener's settings lack the sense.
    #[error("actor {0:?} has no settings for the sense {1:?}")]
    MissingSense(Id, crate::Sense),
    /// A pose holds NaN or infinity, or has no direction.
    #[error("the pose of actor {0:?} is not finite or has no direction")]
    InvalidPose(Id),
    /// The world was saved with an attitude function, and has not been given it since.
    #[error("the world was saved with an attitude function; call `set_attitude_function` again")]
    MissingAttitudeFunction,
    /// A point of a report holds NaN or infinity.
    #[error("`{0}` is not finite")]
    InvalidPoint(&'static str),
    /// A number is NaN, infinite or negative.
    #[error("`{field}` is {value}, but must be finite and not negative")]
    InvalidNumber {
        /// The argument or field.
        field: &'static str,
        /// What was given.
        value: f32,
    },
    /// A fraction is NaN or outside 0 to 1.
    #[error("`{field}` is {value}, but must be from 0 to 1")]
    InvalidFraction {
        /// The argument.
        field: &'static str,
        /// What was given.
        value: f32,
    },
}

/// Why a [`PerceptionState`](crate::PerceptionState) was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It was saved by a later release.
    #[error("the state has version {0}, but this release reads {known}", known = crate::STATE_VERSION)]
    Version(u32),
    /// It holds invalid settings.
    #[error("the state is damaged: {0}")]
    Settings(#[from] SettingsError),
    /// It holds a value that cannot come about.
    #[error("the state is damaged: its {0} is invalid")]
    Damaged(&'static str),
}

pub(crate) fn is_amount(value: f32) -> bool {
    (0.0..f32::INFINITY).contains(&value)
}

pub(crate) fn check_amount<Id>(field: &'static str, value: f32) -> Result<(), Error<Id>> {
    if is_amount(value) {
        Ok(())
    } else {
        Err(Error::InvalidNumber { field, value })
    }
}

pub(crate) fn check_point<Id>(field: &'static str, point: glam::Vec3) -> Result<(), Error<Id>> {
    if point.is_finite() {
        Ok(())
    } else {
        Err(Error::InvalidPoint(field))
    }
}
