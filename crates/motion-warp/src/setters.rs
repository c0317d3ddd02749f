//! A chainable setter for each field of the definitions, which can so gain fields in any release.

use crate::*;

macro_rules! setters {
    (lists of $($field:ident: $item:ty,)*) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(mut self, items: impl IntoIterator<Item = $item>) -> Self {
            self.$field = items.into_iter().collect();
            self
        }
    )*};
    ($($field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(mut self, value: $type) -> Self {
            self.$field = value.into();
            self
        }
    )*};
}

impl<N, W> MontageDef<N, W> {
    setters! {
        length: f32,
        blend_in: f32,
        blend_out: f32,
    }
    setters! {
        lists of
        sections: Section,
        root: RootKey,
        notifies: Notify<N>,
        windows: NotifyWindow<W>,
        warps: WarpWindow,
    }
}

impl RootKey {
    setters! {
        yaw_degrees: f32,
    }
}

impl WarpWindow {
    setters! {
        start: f32,
        end: f32,
        target: impl Into<String>,
        translation: Translation,
        rotation: Rotation,
        aim: Aim,
        ignore_vertical: bool,
        land_at_clip_end: bool,
        easing: Easing,
        stop_distance: f32,
        max_distance: f32,
        max_speed_ratio: f32,
        time_multiplier: f32,
        max_rate_degrees: f32,
    }
}

impl FacingSettings {
    setters! {
        turn_rate_degrees: f32,
        orient_speed: f32,
        interpolation: Interpolation,
        precision_degrees: f32,
        strafe_speed: impl Into<Option<f32>>,
    }
}

impl Axis {
    setters! {
        smoothing: f32,
    }
}

impl BlendSpaceDef {
    setters! {
        x: Axis,
        y: Axis,
    }
    setters! {
        lists of
        clips: Vec<String>,
    }
}
