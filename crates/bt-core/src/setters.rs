//! Chainable setters, which let a struct gain fields in any release.

/// Declares a setter for each `field: ArgumentType`, which stores its argument with `into`.
///
/// With `=> Some` after the type it fills an `Option`, and with `=> Vec` it collects an iterator.
macro_rules! setters {
    (@store $value:ident) => { $value.into() };
    (@store $value:ident Some) => { Some($value.into()) };
    (@store $value:ident Vec) => { $value.into_iter().map(Into::into).collect() };
    ($($(#[$doc:meta])* $field:ident: $type:ty $(=> $store:ident)?),* $(,)?) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        $(#[$doc])*
        #[must_use]
        pub fn $field(mut self, value: $type) -> Self {
            self.$field = $crate::setters::setters!(@store value $($store)?);
            self
        }
    )*};
}

pub(crate) use setters;
