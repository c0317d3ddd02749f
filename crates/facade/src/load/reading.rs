//! One load: the files that were read, what they hold, and the mistakes so far.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::NamedSource;

use super::files::{normalize, too_large};
use super::mistake::Mistakes;
use super::{Element, Files, LoadError, Mistake, Span, lookalikes, tokens};
use crate::base::nearest;
use crate::import::{ImportError, limits};

/// The largest RON or CSV file, in bytes.
pub const FILE_LIMIT: u64 = 16 << 20;

/// The most files that may include one another in a chain.
pub const INCLUDE_LIMIT: usize = 32;

/// The fields of a file that are maps from names to definitions.
pub(super) const NAMED: &[&str] = &[
    "abilities",
    "archetypes",
    "attributes",
    "conditions",
    "effects",
    "filters",
    "meshes",
    "montages",
    "objects",
    "queries",
    "rigs",
    "schemas",
    "sets",
    "sound_groups",
    "sounds",
    "squads",
    "tag_queries",
    "tasks",
    "trees",
];

/// The fields that are lists, which are joined across files.
const LISTED: [&str; 5] = ["areas", "channels", "curves", "disabling_tags", "tags"];

/// The fields that only one file may have.
const SINGLE: [&str; 3] = ["attitudes", "combat", "jumps"];

/// One definition in a file.
#[derive(Clone)]
pub(super) struct Entry {
    pub name: String,
    pub key: Span,
    pub value: Span,
}

pub(crate) struct Reading<'a> {
    files: &'a dyn Files,
    pub mistakes: Mistakes,
    /// The path of every file that was read, the first file's first.
    pub paths: Vec<PathBuf>,
    /// The `scenario` field of the first file.
    pub scenario: Option<Span>,
    pub(super) documents: Vec<Span>,
    /// A table could not be read, so any curve that seems unknown may be in it.
    pub(super) lacks_curves: bool,
    /// The whole text of each curve table.
    pub(super) curve_tables: Vec<Span>,
    /// The names in those tables that have an invisible character.
    pub(super) unusual_curve_names: Vec<Span>,
    named: BTreeMap<&'static str, Vec<Entry>>,
    /// The place in `named` of each section's names.
    positions: BTreeMap<(&'static str, String), usize>,
    /// The same as `paths`, to look up.
    known_paths: BTreeSet<PathBuf>,
    values: BTreeMap<&'static str, Vec<Span>>,
}

impl<'a> Reading<'a> {
    /// Reads a file and all that it includes, as far as telling their definitions apart.
    pub fn start(files: &'a dyn Files, path: &Path) -> Result<Self, LoadError> {
        let mut reading = Self {
            files,
            mistakes: Mistakes::default(),
            paths: Vec::new(),
            scenario: None,
            documents: Vec::new(),
            lacks_curves: false,
            curve_tables: Vec::new(),
            unusual_curve_names: Vec::new(),
            named: BTreeMap::new(),
            positions: BTreeMap::new(),
            known_paths: BTreeSet::new(),
            values: BTreeMap::new(),
        };
        let path = normalize(path);
        let name = path.to_string_lossy().into_owned();
        let text = reading.text_at(&path, &name, |cause| Mistake::about_file(&name, cause))?;
        let read = reading.document(text, &mut vec![path]);
        reading.mistakes.note(read);
        reading.mistakes.check()?;
        for document in &reading.documents {
            reading.mistakes.add(tokens::repeated_keys(document));
        }
        Ok(reading)
    }

    /// `value`, unless a mistake was found.
    pub fn finish<T>(self, value: Option<T>) -> Result<T, LoadError> {
        // These go alone, since each also shows as an unknown name wherever its twin stands.
        let lookalikes = lookalikes::find(&self.documents, &self.unusual_curve_names);
        if !lookalikes.is_empty() {
            return Err(LoadError::new(lookalikes));
        }
        self.mistakes.check()?;
        Ok(value.ok_or_else(|| {
            Mistake::about_file(&self.paths[0].to_string_lossy(), "it cannot be loaded")
        })?)
    }

    pub(super) fn entries(&self, section: &str) -> &[Entry] {
        self.named.get(section).map_or(&[], Vec::as_slice)
    }

    /// Where the definition of this name is among the [entries](Self::entries) of `section`.
    pub(super) fn position(&self, section: &'static str, name: &str) -> Option<usize> {
        self.positions.get(&(section, name.to_owned())).copied()
    }

    pub(super) fn values(&self, section: &str) -> Vec<Span> {
        self.values.get(section).cloned().unwrap_or_default()
    }

    /// `chain` is the files that led here, ending with this one.
    fn document(&mut self, text: String, chain: &mut Vec<PathBuf>) -> Result<(), Vec<Mistake>> {
        let name = chain[chain.len() - 1].to_string_lossy();
        let span = Span::whole(Arc::new(NamedSource::new(name, text)))?;
        let mut file = Element::new(&span)?;
        for include in file.items("include")? {
            let included = self.include(&include, chain);
            self.mistakes.note(included);
        }
        self.documents.push(span);
        // A scenario may include another for its definitions.
        self.scenario = file.field("scenario");
        for section in LISTED {
            self.values
                .entry(section)
                .or_default()
                .extend(file.items(section)?);
        }
        for section in SINGLE {
            let values = self.values.entry(section).or_default();
            values.extend(file.field(section));
            if let [first, second, ..] = &values[..] {
                return Err(second
                    .mistake(format!("`{section}` is already given in {}", first.file()))
                    .into());
            }
        }
        for &section in NAMED {
            for (key, value) in file
                .field(section)
                .map_or(Ok(Vec::new()), |map| map.entries())?
            {
                let (name, entries) = (
                    key.parse::<String>()?,
                    self.named.entry(section).or_default(),
                );
                let position = self.positions.entry((section, name.clone()));
                match entries.get(*position.or_insert(entries.len())) {
                    Some(first) => self.mistakes.add(key.mistake(format!(
                        "`{name}` is already defined in {}",
                        first.key.file()
                    ))),
                    None => entries.push(Entry { name, key, value }),
                }
            }
        }
        file.finish()
    }

    fn include(&mut self, name: &Span, chain: &mut Vec<PathBuf>) -> Result<(), Vec<Mistake>> {
        let path = path_in(name)?;
        if chain.contains(&path) {
            let names: Vec<_> = chain
                .iter()
                .chain([&path])
                .map(|path| path.to_string_lossy())
                .collect();
            return Err(name
                .mistake(format!(
                    "the files include each other in a cycle: {}",
                    names.join(" > ")
                ))
                .into());
        }
        if chain.len() >= INCLUDE_LIMIT {
            return Err(name
                .mistake(format!(
                    "includes are nested more than {INCLUDE_LIMIT} deep"
                ))
                .into());
        }
        if self.known_paths.contains(&path) {
            return Ok(());
        }
        let text = self.text(name)?;
        chain.push(path);
        let read = self.document(text, chain);
        chain.pop();
        read
    }

    /// The text of the file that a string names.
    pub(super) fn text(&mut self, name: &Span) -> Result<String, Mistake> {
        self.text_at(&path_in(name)?, &name.parse::<String>()?, |cause| {
            name.mistake(cause)
        })
    }

    /// The text with line ends of one kind. `blame` places the mistake if the file cannot be read.
    fn text_at(
        &mut self,
        path: &Path,
        written: &str,
        blame: impl FnOnce(String) -> Mistake,
    ) -> Result<String, Mistake> {
        let bytes = self.bytes_at(path, FILE_LIMIT).map_err(|error| {
            let (cause, suggestion) = self.explain(path, written, &error);
            blame(cause).suggesting(suggestion)
        })?;
        let text = str::from_utf8(&bytes)
            .map_err(|error| Mistake::not_utf8(&path.to_string_lossy(), &bytes, &error))?;
        let text = text.trim_start_matches('\u{feff}');
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    fn bytes_at(&mut self, path: &Path, limit: u64) -> io::Result<Cow<'a, [u8]>> {
        let bytes = self.files.read(path, limit)?;
        if bytes.len() as u64 > limit {
            return Err(too_large(limit));
        }
        if self.known_paths.insert(path.to_owned()) {
            self.paths.push(path.to_owned());
        }
        Ok(bytes)
    }

    /// The cause, and what was `written` for the path with its misspelt file or folder put right.
    fn explain(&self, path: &Path, written: &str, error: &io::Error) -> (String, Option<String>) {
        if error.kind() == io::ErrorKind::IsADirectory || !self.files.names_in(path).is_empty() {
            return (format!("`{written}` is a folder; name a file"), None);
        }
        if error.kind() != io::ErrorKind::NotFound {
            return (format!("cannot read `{}`: {error}", path.display()), None);
        }
        let suggestion = path.ancestors().find_map(|missing| {
            let wrong = missing.file_name()?.to_str()?;
            let right = nearest(wrong, self.files.names_in(missing.parent()?))?;
            let (before, after) = written.rsplit_once(wrong).filter(|_| right != wrong)?;
            Some(format!("{before}{right}{after}"))
        });
        (format!("there is no file `{}`", path.display()), suggestion)
    }

    /// Imports the OBJ or glTF file that a string names, with the buffers that it names in turn.
    pub fn import<T>(
        &mut self,
        name: &Span,
        import: impl FnOnce(
            &Path,
            &[u8],
            &mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
        ) -> Result<T, ImportError>,
    ) -> Result<T, Mistake> {
        let (path, written) = (path_in(name)?, name.parse::<String>()?);
        let bytes = self.bytes_at(&path, limits::FILE_BYTES).map_err(|error| {
            let (cause, suggestion) = self.explain(&path, &written, &error);
            name.mistake(cause).suggesting(suggestion)
        })?;
        let mut buffer = |path: &Path| {
            self.bytes_at(&normalize(path), limits::FILE_BYTES)
                .map(Cow::into_owned)
        };
        import(&path, &bytes, &mut buffer).map_err(|error| name.mistake(error))
    }
}

/// The path that a string names, which is relative to the string's own file.
pub(super) fn path_in(name: &Span) -> Result<PathBuf, Mistake> {
    let folder = Path::new(name.file()).parent().unwrap_or(Path::new(""));
    Ok(normalize(
        &folder.join(name.parse::<String>()?.replace('\\', "/")),
    ))
}
