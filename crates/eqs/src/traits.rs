//! The traits that generators and tests implement, built in or the game's own.

use crate::{Checker, Host, Item, Items, Problem, Reading, Scope, TestKind};

/// The name of a type without its path or generic arguments.
fn short_name<T: ?Sized>() -> &'static str {
    let name = std::any::type_name::<T>();
    let path = name.split_once('<').map_or(name, |(path, _)| path);
    path.rsplit_once("::").map_or(path, |(_, last)| last)
}

/// Generates the candidate items of a query.
#[doc(alias = "EnvQueryGenerator")]
pub trait Generator<H: Host>: Send + Sync + 'static {
    /// Its name in reports and in the fingerprint. The default is the name of the type.
    fn name(&self) -> &str {
        short_name::<Self>()
    }

    /// Passes every setting to the checker. It is called once, when the query is built.
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem>;

    /// Adds the candidates to `items`.
    fn generate(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem>;

    /// Whether [`Onto::Auto`](crate::Onto::Auto) projects its points. Actors are never projected.
    fn needs_ground(&self) -> bool {
        true
    }

    /// Removes candidates after they have been projected.
    fn refine(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut Items<'_, H::Id>,
    ) -> Result<(), Problem> {
        let _ = (scope, items);
        Ok(())
    }
}

/// Measures candidate items. Its [`Rules`](crate::Rules) then filter and score them by the
/// readings.
#[doc(alias = "EnvQueryTest")]
pub trait Test<H: Host>: Send + Sync + 'static {
    /// Its name in reports and in the fingerprint. The default is the name of the type.
    fn name(&self) -> &str {
        short_name::<Self>()
    }

    /// Passes every setting to the checker, and returns what kind of test this is. It is called
    /// once, when the query is built.
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem>;

    /// Records a value for each context member in the reading with the same index as the item. The
    /// budget decides how many items come in one call, so an item's result must not depend on the
    /// others in the slice.
    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem>;
}
