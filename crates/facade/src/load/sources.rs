//! The file and line at which each node of a tree was written, for the debugger.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Reading, Span};

/// For each file, the name to show and the offset of each line end.
pub(super) struct Sources(BTreeMap<String, (String, Vec<usize>)>);

impl Sources {
    /// Files are named from the first one's folder, so that a recording which is passed on does
    /// not give away the folders above it.
    pub fn of(reading: &Reading<'_>) -> Self {
        let folder = reading.paths[0].parent().unwrap_or(Path::new(""));
        let files = reading.documents.iter().map(|document| {
            let name = relative(Path::new(document.file()), folder);
            let name = name.to_string_lossy().replace('\\', "/");
            let ends = document.file_text().match_indices('\n').map(|(at, _)| at);
            (document.file().to_owned(), (name, ends.collect()))
        });
        Self(files.collect())
    }

    /// Where a span starts, as `file:line`.
    pub fn locate(&self, span: &Span) -> Option<String> {
        let (name, ends) = self.0.get(span.file())?;
        let line = ends.partition_point(|end| *end < span.start()) + 1;
        Some(format!("{name}:{line}"))
    }
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let mut bases = folder.ancestors().enumerate();
    let below = bases.find_map(|(depth, base)| Some((depth, path.strip_prefix(base).ok()?)));
    let (depth, rest) = below.unwrap_or((0, path));
    Path::new(&"../".repeat(depth)).join(rest)
}
