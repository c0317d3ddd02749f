//! Wavefront OBJ. Read here rather than by a library, to report the line of a mistake and to keep
//! material names when the `.mtl` file is missing.

use std::path::Path;
use std::str::SplitWhitespace;

use glam::{Affine3A, Vec3};

use crate::error::check_limit;
use crate::mesh::MeshBuilder;
use crate::{Cause, ImportError, Part, limits, source};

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
    transform: Affine3A,
) -> Result<MeshBuilder, ImportError> {
    // Old exporters write names and comments in a local code page, which must not cost the shape.
    let text = String::from_utf8_lossy(source::without_bom(bytes));
    if text.contains('\0') {
        let advice = "this is not UTF-8 text; if it is an OBJ file, save it as UTF-8";
        return Err(Cause::Malformed(advice.to_owned()).in_file(file));
    }
    let mut reader = Reader {
        transform,
        ..Reader::default()
    };
    let mut continued = String::new();
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    // The empty line at the end closes a statement that the last line continues.
    for (line, number) in lines.chain([""]).zip(1..) {
        let line = without_comment(line).trim_end();
        if let Some(start) = line.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        continued.push_str(line);
        reader
            .statement(&continued, number)
            .map_err(|cause| cause.at_line(file, number))?;
        continued.clear();
    }
    let (highest, line) = reader.highest_reference;
    let count = reader.mesh.vertex_count();
    if highest > count {
        let cause = format!("the face uses vertex {highest}, but the file has {count}");
        return Err(Cause::Malformed(cause).at_line(file, line));
    }
    Ok(reader.mesh)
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
    transform: Affine3A,
    names: Part,
    /// The index of `names`, once a face has used them.
    part: Option<u32>,
    face: Vec<u32>,
    /// The highest vertex number used, and its line: faces may come before their vertices.
    highest_reference: (u32, usize),
}

impl Reader {
    fn statement(&mut self, text: &str, line: usize) -> Result<(), Cause> {
        let mut words = text.split_whitespace();
        let Some(keyword) = words.next() else {
            return Ok(());
        };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        let name = if is("v") {
            return self.vertex(words);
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
            return Err(Cause::Unsupported(advice.to_owned()));
        } else {
            return Err(Cause::Malformed(format!(
                "`{keyword:.40}` is not an OBJ statement"
            )));
        };
        *name = words.collect::<Vec<_>>().join(" ");
        self.part = None;
        Ok(())
    }

    /// Reads three coordinates. A weight or a colour may follow them.
    fn vertex(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), Cause> {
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
        self.mesh
            .add_vertex(self.transform.transform_point3(position))
    }

    fn face(&mut self, words: SplitWhitespace<'_>, line: usize) -> Result<(), Cause> {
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
        if self.face.len() < 3 {
            let count = self.face.len();
            return Err(Cause::Malformed(format!(
                "a face needs 3 corners, and this one has {count}"
            )));
        }
        let part = *self.part.get_or_insert_with(|| self.mesh.part(&self.names));
        self.mesh.add_face(&self.face, part)
    }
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
