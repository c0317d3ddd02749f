#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Define a montage | [`MontageDef`], [`Montage`], [`Section`], [`RootKey`], [`Notify`] |
//! | Define its windows | [`NotifyWindow`], [`WarpWindow`], [`Translation`], [`Rotation`], [`Aim`] |
//! | Play it | [`Player`], [`Play`], [`Target`], [`Pose`] |
//! | Read the result | [`Motion`], [`Event`], [`Layer`] |
//! | Turn a character | [`Facing`], [`FacingSettings`], [`rotate_to_face`], [`interp_to`] |
//! | Drive locomotion | [`Locomotion`], [`BlendSpaceDef`], [`BlendSpace`] |
//! | Save and restore | [`PlayerState`], [`LastingState`] |
#![forbid(unsafe_code)]

mod blend_space;
mod definition;
mod error;
mod event;
mod facing;
mod hash;
mod locomotion;
mod montage;
mod playback;
mod player;
mod pose;
mod root;
mod sections;
mod setters;
mod target;
mod track;
mod warp;

pub use blend_space::{Axis, BlendSpace, BlendSpaceDef, BlendSpaceError, BlendWeights};
pub use definition::{
    Aim, Easing, MAX_ITEMS, MAX_LENGTH, MontageDef, Next, Notify, NotifyWindow, RootKey, Rotation,
    Section, Translation, WarpWindow,
};
pub use error::{MontageError, PlayError};
pub use event::{Event, EventKind};
pub use facing::{
    Facing, FacingSettings, Interpolation, Turn, interp_exp, interp_to, orient_to_movement,
    orient_to_target, rotate_to_face, turn_towards,
};
pub use glam;
pub use locomotion::{Locomotion, calculate_direction, ground_speed, has_acceleration};
pub use montage::Montage;
pub use player::{
    LastingState, Layer, Motion, Play, Player, PlayerState, RestoreError, STATE_VERSION,
};
pub use pose::{Pose, forward, look_at_yaw, right, rotate, wrap};
pub use target::{Target, TargetId};
pub use track::{Lerp, Track, TrackError};
