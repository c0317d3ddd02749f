//! Wavefront OBJ. Read here rather than by a library, to report the line of a mistake and to keep
//! material names when the `.mtl` file is missing.

use std::borrow::Cow;
use std::path::Path;
use std::str::SplitWhitespace;

use glam::{DAffine3, Vec3};

use crate::error::check_limit;
use crate::mesh::MeshBuilder;
use crate::{Cause, ImportError, Part, SkipKind, Skipped, limits};

/// Statements that [`Reader::statement`] acts on.
const READ: &[&str] = &["v", "f", "fo", "o", "g", "usemtl", "surf"];

/// Statements that say nothing about the shape of a polygon mesh.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "vc",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "maplib",
    "usemap",
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "shadow_obj",
    "trace_obj",
    "cstype",
    "deg",
    "bmat",
    "step",
    "curv",
    "curv2",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
    "con",
    "ctech",
    "stech",
];

pub(crate) fn read(
    file: &Path,
    bytes: &[u8],
    transform: DAffine3,
) -> Result<MeshBuilder, ImportError> {
    // Old exporters write names and comments in a local code page. That must not fail the import.
    let text = String::from_utf8_lossy(bytes);
    if text.contains('\0') {
        let advice = "this is not UTF-8 text; if it is an OBJ file, save it as UTF-8";
        return Err(Cause::Malformed(advice.to_owned()).in_file(file));
    }
    let mut reader = Reader {
        transform,
        ..Reader::default()
    };
    for (statement, line) in statements(&text) {
        reader
            .statement(&statement, line)
            .map_err(|cause| cause.at_line(file, line))?;
    }
    let (highest, line) = reader.highest_reference;
    let count = reader.mesh.vertex_count();
    if highest > count {
        let cause = format!("the face uses vertex {highest}, but the file has {count}");
        return Err(Cause::Malformed(cause).at_line(file, line));
    }
    if let Some(vertex) = reader.mesh.first_broken_corner()
        && let Some((cause, line)) = vertex_mistake(&text, vertex, transform)
    {
        return Err(cause.at_line(file, line));
    }
    match reader.first_skip {
        // If no face is left, the first skipped statement is the likeliest cause.
        Some((cause, line)) if !reader.mesh.has_faces() => Err(cause.at_line(file, line)),
        _ => Ok(reader.mesh),
    }
}

/// Each statement without its comment, and the line that it ends on.
fn statements(text: &str) -> impl Iterator<Item = (Cow<'_, str>, usize)> {
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    // Files that were joined end to end have a byte order mark at the start of each.
    let lines = lines.map(|line| without_comment(line.trim_start_matches('\u{feff}')).trim_end());
    let mut lines = lines.zip(1..).peekable();
    std::iter::from_fn(move || {
        let (mut last, mut number) = lines.next()?;
        let mut statement = Cow::Borrowed(last.trim_end_matches('\\'));
        // A Windows folder also ends in a backslash, and must not swallow the statement after it.
        while last.ends_with('\\')
            && let Some(next) = lines.next_if(|(line, _)| !starts_with(line, &[READ, IGNORED]))
        {
            (last, number) = next;
            statement
                .to_mut()
                .extend([" ", last.trim_end_matches('\\')]);
        }
        Some((statement, number))
    })
}

fn starts_with(line: &str, keywords: &[&[&str]]) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let mut keywords = keywords.iter().copied().flatten();
    keywords.any(|keyword| keyword.eq_ignore_ascii_case(first))
}

/// 3ds Max names materials like `Material #25`, so a name runs to the end of its line.
fn without_comment(line: &str) -> &str {
    match line.split_whitespace().next() {
        Some("usemtl" | "g" | "o") => line.split_once(" # ").map_or(line, |(name, _)| name),
        _ => line
            .split_once('#')
            .map_or(line, |(statement, _)| statement),
    }
}

#[derive(Default)]
struct Reader {
    mesh: MeshBuilder,
    transform: DAffine3,
    names: Part,
    /// The index of `names`, once a face has used them.
    part: Option<u32>,
    face: Vec<u32>,
    /// The highest vertex number used, and its line: faces may come before their vertices.
    highest_reference: (u32, usize),
    first_skip: Option<(Cause, usize)>,
}

impl Reader {
    fn statement(&mut self, text: &str, line: usize) -> Result<(), Cause> {
        let mut words = text.split_whitespace();
        let Some(keyword) = words.next() else {
            return Ok(());
        };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        let name = if is("v") {
            return self.vertex(words, line);
        } else if is("f") || is("fo") {
            return self.face(words, line);
        } else if is("o") {
            &mut self.names.object
        } else if is("g") {
            &mut self.names.group
        } else if is("usemtl") {
            &mut self.names.material
        } else if IGNORED.iter().any(|name| is(name)) {
            return Ok(());
        } else if is("surf") {
            let advice = "free-form surfaces are not read; export them as polygons";
            let cause = Cause::Unsupported(advice.to_owned());
            self.skip(SkipKind::FreeFormSurface, cause, line);
            return Ok(());
        } else {
            return self.unknown(keyword, line);
        };
        *name = words.collect::<Vec<_>>().join(" ");
        self.part = None;
        Ok(())
    }

    fn unknown(&mut self, keyword: &str, line: usize) -> Result<(), Cause> {
        let cause = format!(
            "`{:.40}` is not an OBJ statement",
            keyword.escape_debug().to_string()
        );
        // Skipping a vertex such as `v0 0 0` would shift the number of every one after it.
        let rest = keyword.strip_prefix(['v', 'V', 'f', 'F']);
        if rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic)) {
            let advice = "put a space between the letter and each number";
            return Err(Cause::Malformed(format!("{cause}; {advice}")));
        }
        self.skip(SkipKind::UnknownStatement, Cause::Malformed(cause), line);
        Ok(())
    }

    fn skip(&mut self, kind: SkipKind, cause: Cause, line: usize) {
        Skipped::count(&mut self.mesh.skipped, kind, line);
        self.first_skip.get_or_insert((cause, line));
    }

    /// A broken vertex keeps its number, and is a mistake only if a face turns out to use it.
    fn vertex(&mut self, words: SplitWhitespace<'_>, line: usize) -> Result<(), Cause> {
        let position = position(words, self.transform).unwrap_or_else(|cause| {
            self.skip(SkipKind::BrokenVertex, cause, line);
            Vec3::NAN
        });
        self.mesh.add_vertex(position)
    }

    fn face(&mut self, words: SplitWhitespace<'_>, line: usize) -> Result<(), Cause> {
        let count = words.clone().take(3).count();
        if count < 3 {
            let cause = format!("a face needs 3 corners, and this one has {count}");
            self.skip(SkipKind::ShortFace, Cause::Malformed(cause), line);
            return Ok(());
        }
        self.face.clear();
        for word in words {
            check_limit(
                "corners in a face",
                self.face.len() as u64 + 1,
                limits::FACE_CORNERS,
            )?;
            let number = vertex_number(word, self.mesh.vertex_count())?;
            if number > self.highest_reference.0 {
                self.highest_reference = (number, line);
            }
            self.face.push(number - 1);
        }
        let part = *self.part.get_or_insert_with(|| self.mesh.part(&self.names));
        self.mesh.add_face(&self.face, part)
    }
}

/// Reads three coordinates. A weight or a colour may follow them.
fn position(mut words: SplitWhitespace<'_>, transform: DAffine3) -> Result<Vec3, Cause> {
    let mut position = Vec3::ZERO;
    for axis in 0..3 {
        let word = words.next().ok_or_else(|| {
            Cause::Malformed(format!(
                "a vertex needs 3 coordinates, and this one has {axis}"
            ))
        })?;
        // Exporters that follow the system's language write decimal commas.
        let number = word
            .parse()
            .or_else(|_| word.replacen(',', ".", 1).parse::<f32>());
        position[axis] = number
            .ok()
            .filter(|number| number.is_finite())
            .ok_or_else(|| {
                Cause::Malformed(format!(
                    "the coordinate `{word:.40}` is not a finite number"
                ))
            })?;
    }
    Some(transform.transform_point3(position.as_dvec3()).as_vec3())
        .filter(|position| position.is_finite())
        .ok_or_else(|| Cause::Malformed("a vertex is not at a finite position".to_owned()))
}

/// Finds the error and the line of a vertex, counted from 0. Parsing it again avoids storing a
/// message for each of possibly millions.
fn vertex_mistake(text: &str, vertex: u32, transform: DAffine3) -> Option<(Cause, usize)> {
    let mut vertices = statements(text).filter(|(text, _)| starts_with(text, &[&["v"]]));
    let (statement, line) = vertices.nth(vertex as usize)?;
    let mut words = statement.split_whitespace();
    words.next();
    Some((position(words, transform).err()?, line))
}

/// The vertex, counted from 1, of a corner such as `7`, `7/2/3` or `-1//4`.
fn vertex_number(corner: &str, so_far: u32) -> Result<u32, Cause> {
    let word = corner.split_once('/').map_or(corner, |(vertex, _)| vertex);
    let cause = match word.parse::<i32>() {
        Ok(number @ 1..) => return Ok(number.unsigned_abs()),
        Ok(0) => "the face uses vertex 0, but OBJ counts from 1".to_owned(),
        Ok(back) if back.unsigned_abs() <= so_far => return Ok(so_far + 1 - back.unsigned_abs()),
        Ok(back) => format!("the face uses vertex {back}, but only {so_far} come before it"),
        Err(_) => format!("the corner `{corner:.40}` is not a vertex number"),
    };
    Err(Cause::Malformed(cause))
}
