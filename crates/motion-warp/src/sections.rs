//! Sections, with their successors resolved.

use crate::{MontageError, Next, PlayError, Section, error::check};

/// Bounds how often one update can go round a loop.
const MIN_SECTION: f32 = 0.001;

/// What follows a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Link {
    To(u32),
    End,
}

#[derive(Debug)]
pub(crate) struct Part {
    /// `None` for the unnamed span before the first section.
    pub index: Option<usize>,
    pub name: String,
    pub start: f32,
    pub end: f32,
    pub link: Link,
}

/// Parts that cover the whole clip, in time order. Never empty.
#[derive(Debug)]
pub(crate) struct Sections {
    pub parts: Vec<Part>,
}

impl Sections {
    pub fn new(sections: &[Section], length: f32) -> Result<Self, MontageError> {
        let end_of = |index: usize| sections.get(index).map_or(length, |next| next.start);
        let mut parts = Vec::new();
        if end_of(0) > 0.0 {
            let name = String::new();
            parts.push(Part {
                index: None,
                name,
                start: 0.0,
                end: end_of(0),
                link: Link::End,
            });
        }
        let lead_in = parts.len();
        let mut earliest = 0.0;
        for (index, Section { name, start, .. }) in sections.iter().enumerate() {
            check(
                format_args!("sections[{index}].start"),
                *start,
                earliest,
                length - MIN_SECTION,
            )?;
            if sections[..index]
                .iter()
                .any(|earlier| earlier.name == *name)
            {
                return Err(MontageError::DuplicateSection { name: name.clone() });
            }
            earliest = start + MIN_SECTION;
            let (name, end) = (name.clone(), end_of(index + 1));
            parts.push(Part {
                index: Some(index),
                name,
                start: *start,
                end,
                link: Link::End,
            });
        }
        let mut resolved = Self { parts };
        for part in 0..resolved.parts.len() {
            let next = part
                .checked_sub(lead_in)
                .map_or(&Next::Following, |at| &sections[at].next);
            resolved.parts[part].link =
                resolved
                    .link(part, next)
                    .map_err(|name| MontageError::UnknownSection {
                        name: name.to_owned(),
                        known: resolved.names(),
                    })?;
        }
        Ok(resolved)
    }

    /// Resolves what follows `part`, or gives the unknown name.
    pub fn link<'a>(&self, part: usize, next: &'a Next) -> Result<Link, &'a str> {
        match next {
            Next::Following if part + 1 < self.parts.len() => Ok(Link::To(part as u32 + 1)),
            Next::Following | Next::End => Ok(Link::End),
            Next::Section(name) => self.find(name).map(|to| Link::To(to as u32)).ok_or(name),
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.parts
            .iter()
            .position(|part| part.index.is_some() && part.name == name)
    }

    pub fn unknown(&self, name: &str) -> PlayError {
        PlayError::UnknownSection {
            name: name.to_owned(),
            known: self.names(),
        }
    }

    pub fn start_of(&self, name: &str) -> Result<f32, PlayError> {
        self.find(name)
            .map(|part| self.parts[part].start)
            .ok_or_else(|| self.unknown(name))
    }

    fn names(&self) -> Vec<String> {
        let named = self.parts.iter().filter(|part| part.index.is_some());
        named.map(|part| part.name.clone()).collect()
    }

    /// The part that plays at `time`; a boundary belongs to the later one.
    pub fn at(&self, time: f32) -> usize {
        self.parts
            .partition_point(|part| part.start <= time)
            .saturating_sub(1)
    }

    /// The time at which playback that has reached `time` first ends or jumps.
    pub fn end_of_run(&self, time: f32) -> f32 {
        let mut part = self.parts.partition_point(|part| part.end < time);
        while self.parts[part].link == Link::To(part as u32 + 1) {
            part += 1;
        }
        self.parts[part].end
    }
}
