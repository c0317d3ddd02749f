//! Reads definitions from RON and CSV files, and finds every mistake in them with its place.
//!
//! ```
//! use skirmish::load::{Loader, MemoryFiles};
//!
//! let mut files = MemoryFiles::default();
//! files.insert("guard.ron", r#"(trees: {"Guard": (top: Selector(children: [Wiat]))})"#.as_bytes());
//! let error = Loader::<()>::new().load(&files, "guard.ron").err().unwrap();
//! assert_eq!(error.to_string(), "guard.ron:1:45: unknown task `Wiat`; did you mean `Wait`?");
//! ```

mod archetypes;
mod declared;
mod element;
mod fields;
mod files;
mod invisible;
mod locate;
mod lookalikes;
mod mistake;
mod montages;
mod queries;
mod reading;
mod registry;
mod sections;
mod sources;
mod span;
mod tokens;
mod trees;

use std::path::Path;

pub(crate) use element::Element;
pub use files::{Disk, Files, MemoryFiles};
pub use mistake::{LoadError, Mistake};
pub(crate) use reading::Reading;
pub use reading::{FILE_LIMIT, INCLUDE_LIMIT};
pub use registry::{Loader, Term};
pub use span::NESTING_LIMIT;
pub(crate) use span::Span;

use crate::brain::{Blueprint, Definitions, Game};
use crate::gas_lite::{NameKind, Problem};

impl<G: Game> Loader<G> {
    /// Reads the file at `path` and those that it names, which are relative to it.
    ///
    /// # Errors
    /// Every mistake that could be found. A file that cannot be read or parsed hides the others.
    pub fn load(
        &self,
        files: &dyn Files,
        path: impl AsRef<Path>,
    ) -> Result<Definitions<G>, LoadError> {
        let mut reading = Reading::start(files, path.as_ref())?;
        let definitions = self.read(&mut reading);
        reading.finish(definitions)
    }

    /// Where there are mistakes, the definitions are only good for finding more.
    pub(crate) fn read(&self, reading: &mut Reading<'_>) -> Option<Definitions<G>> {
        let mut blueprint = Blueprint::new();
        sections::read(reading, &mut blueprint);
        archetypes::read(reading, &mut blueprint);
        queries::read(self, reading, &mut blueprint);
        trees::read(self, reading, &mut blueprint);
        self.amend(&mut blueprint);
        let (definitions, errors) = blueprint.check();
        for error in errors.errors() {
            let is_unknown_curve = matches!(
                error.fault.problem(),
                Some(Problem::Unknown {
                    kind: NameKind::Curve,
                    ..
                })
            );
            if !(reading.lacks_curves && is_unknown_curve) {
                reading.mistakes.add(locate::locate(reading, error));
            }
        }
        definitions
    }
}
