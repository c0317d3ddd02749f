//! Montages, with their root motion, warp targets, notifies and sounds.

mod animator;
mod layers;
mod montage;
mod notifies;
pub(crate) mod saved;
mod sound;
mod system;

pub(crate) use self::animator::{
    Animator, Animators, PlayRequest, Playback, Requester, SparePlaybacks,
};
pub use self::layers::{Animation, MontageLayer};
pub(crate) use self::montage::{AnimationDefs, Montage, MontageNames, NotifyAction, WindowAction};
pub use self::montage::{Clip, MontageDef, Notify, Window};
pub(crate) use self::notifies::NotifySystem;
pub(crate) use self::sound::Sound;
pub use self::sound::SoundDef;
pub(crate) use self::system::{AnimationRequest, AnimationSystem, advance_montages};
pub use self::system::{MontageHandle, SoundHandle};
