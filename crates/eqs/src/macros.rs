//! Macros that declare the structs and enums of settings.

/// Declares plain settings: public fields with defaults, a setter for each, and serde support.
/// The fields of the `optional` block default to `None`.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr,)* }
        $(optional { $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            $($($(#[$optional_doc])* pub $optional: Option<$optional_type>,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default.into(),)* $($($optional: None,)*)? }
            }
        }

        impl $name {
            /// The names of the fields, as written in a data file.
            pub const FIELDS: &'static [&'static str] =
                &[$(stringify!($field),)* $($(stringify!($optional),)*)?];

            /// The default settings.
            pub fn new() -> Self {
                Self::default()
            }

            $crate::setters::setters! {
                $($(#[$doc])* $field: impl Into<$type>,)*
                $($($(#[$optional_doc])* $optional: impl Into<$optional_type> => Some,)*)?
            }
        }
    };
}

/// Declares a setting that is a plain enum. The first variant is the default.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $name:ident { $(#[$first_doc:meta])* $first:ident, $($(#[$doc:meta])* $variant:ident,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$doc])* $variant,)*
        }
    };
}

pub(crate) use {choice, settings};
