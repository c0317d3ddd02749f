//! Tests of an item's gameplay tags, and of the volumes that it is in.

use crate::{
    Category, Checker, Context, Flag, Host, Item, Name, Precision, Problem, Reading, Scope, Test,
    TestKind, VolumeSet, macros::settings,
};

settings! {
    /// True if the item's actor has the right tags; false for points and untagged actors. Each
    /// name is a tag or a tag query of the game's.
    #[doc(alias = "GameplayTags")]
    Tags {
        /// The actor must match every one of these.
        all: Vec<Name> = [],
        /// It must match one of these, if there are any.
        any: Vec<Name> = [],
        /// It must match none of these.
        none: Vec<Name> = [],
    }
}

impl Tags {
    /// Requires one tag or tag query.
    pub fn matching(query: impl Into<Name>) -> Self {
        Self::new().all([query.into()])
    }
}

impl<H: Host> Test<H> for Tags {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        let lists = [&mut self.all, &mut self.any, &mut self.none];
        if lists.iter().all(|list| list.is_empty()) {
            return Err(Problem::setting(
                "all",
                "or `any` or `none` must name a tag",
            ));
        }
        for list in lists {
            checker.names(Category::TagQuery, list);
        }
        Ok(TestKind::BOOLEAN)
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (actors, querier) = (scope.actors()?, scope.querier().actor);
        for (item, reading) in items.iter().zip(readings) {
            reading.boolean(item.actor.is_some_and(|actor| {
                let matches = |name| {
                    actors.matches_tags(querier, actor, scope.symbol(Category::TagQuery, name))
                };
                self.all.iter().all(|name| matches(name) == Some(true))
                    && self.none.iter().all(|name| matches(name) == Some(false))
                    && (self.any.is_empty()
                        || self.any.iter().any(|name| matches(name) == Some(true)))
            }));
        }
        Ok(())
    }
}

settings! {
    /// True if the item is in any of the volumes of a context or of a kind.
    Volume {
        /// Whether a volume's bounding box (the default) or its own shape is tested.
        precision: Precision = Precision::BoundingBox,
        /// Whether items pass, rather than fail, when there are no volumes. Default: false.
        skip_if_none: Flag = false,
    }
    optional {
        /// A context whose actors are the volumes.
        context: Context,
        /// A kind of volume.
        kind: Name,
    }
}

impl<H: Host> Test<H> for Volume {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        match &mut self.context {
            Some(context) => checker.context("context", context)?,
            None if self.kind.is_none() => {
                return Err(Problem::setting("context", "or `kind` must be given"));
            }
            None => {}
        }
        checker.note(self.precision);
        checker.flag(&mut self.skip_if_none)?;
        checker.names(Category::VolumeKind, &mut self.kind);
        Ok(TestKind::BOOLEAN.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (volumes, querier) = (scope.volumes()?, scope.querier().actor);
        let members = self.context.as_ref().map(|context| scope.members(context));
        let kind = self
            .kind
            .as_ref()
            .map(|kind| scope.symbol(Category::VolumeKind, kind));
        let sets = (members.as_deref().unwrap_or_default().iter())
            .filter_map(|member| member.actor.map(VolumeSet::Actor))
            .chain(kind.map(VolumeSet::Kind));
        for (item, reading) in items.iter().zip(readings) {
            let inside = (sets.clone())
                .filter_map(|set| volumes.contains(querier, set, item.position, self.precision))
                .max();
            match inside {
                Some(inside) => reading.boolean(inside),
                None if scope.flag(&self.skip_if_none) => reading.excuse(),
                None => {}
            }
        }
        Ok(())
    }
}
