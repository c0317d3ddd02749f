//! The kinds of name that a query can contain.

use std::fmt;

use crate::macros::choice;

choice! {
    /// What a name in a query refers to.
    Category {
        /// A named context, which each request supplies.
        Context,
        /// A parameter, which a request may override.
        Param,
        /// A kind of actor.
        ActorKind,
        /// A navigation filter.
        NavigationFilter,
        /// A collision channel.
        Channel,
        /// A tag or a tag query.
        TagQuery,
        /// A sense.
        Sense,
        /// A kind of volume.
        VolumeKind,
    }
}

impl Category {
    pub(crate) const ALL: [Self; 8] = [
        Self::Context,
        Self::Param,
        Self::ActorKind,
        Self::NavigationFilter,
        Self::Channel,
        Self::TagQuery,
        Self::Sense,
        Self::VolumeKind,
    ];
}

impl fmt::Display for Category {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Context => "context",
            Self::Param => "parameter",
            Self::ActorKind => "actor kind",
            Self::NavigationFilter => "navigation filter",
            Self::Channel => "channel",
            Self::TagQuery => "tag query",
            Self::Sense => "sense",
            Self::VolumeKind => "volume kind",
        })
    }
}
