use std::fmt;

/// The skipped statements of one kind. It displays as a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// What they were.
    pub kind: SkipKind,
    /// How many there were.
    pub count: usize,
    /// The line of the first, from 1.
    pub first_line: usize,
}

/// The kinds of OBJ statement that can be skipped without changing the other faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkipKind {
    /// A face with fewer than three corners.
    ShortFace,
    /// A vertex that is not three finite numbers, and that no face uses.
    BrokenVertex,
    /// A statement that is not part of the format, such as an exporter's own.
    UnknownStatement,
    /// A NURBS or other free-form surface.
    FreeFormSurface,
}

impl Skipped {
    /// Adds one to the entry for `kind`.
    pub(crate) fn count(list: &mut Vec<Self>, kind: SkipKind, line: usize) {
        match list.iter_mut().find(|skipped| skipped.kind == kind) {
            Some(skipped) => skipped.count += 1,
            None => list.push(Self {
                kind,
                count: 1,
                first_line: line,
            }),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            SkipKind::ShortFace => "faces with fewer than 3 corners",
            SkipKind::BrokenVertex => "unused vertices that are not 3 finite numbers",
            SkipKind::UnknownStatement => "unknown statements",
            SkipKind::FreeFormSurface => "free-form surfaces",
        };
        let (count, line) = (self.count, self.first_line);
        write!(f, "{what} were skipped: {count}, the first on line {line}")
    }
}
