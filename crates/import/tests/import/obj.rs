use glam::Vec3;
use skirmish_import::{Cause, ImportError, ImportSettings, Mesh, SkipKind, Up, limits};

use crate::normals;

const SQUARE: &str = "v 0 0 0\nv 0 0 1.5\nv 2 0 1.5\nv 2 0 0\nf 1 2 3 4\n";

fn read(text: impl AsRef<[u8]>) -> Result<Mesh, ImportError> {
    Mesh::from_bytes("level.obj", text.as_ref(), &ImportSettings::default())
}

#[test]
fn a_face_keeps_its_polygon_and_its_side() {
    let mesh = read(SQUARE).unwrap();
    assert_eq!(mesh.polygons().collect::<Vec<_>>(), [[0, 1, 2, 3]]);
    assert_eq!(normals(&mesh), [Vec3::Y * 1.5; 2]);
}

#[test]
fn a_file_reads_the_same_however_it_was_written() {
    let face = |text| SQUARE.replace("f 1 2 3 4\n", text);
    for text in [
        format!("\u{feff}{}", SQUARE.replace('\n', "\r\n")),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace('\n', " # note\n\n  "),
        SQUARE.replace(' ', "\t ").replace('.', ",").to_uppercase(),
        SQUARE.replace("1.5", "+15e-1 0.2 0.4 0.6"),
        format!("mtllib missing.mtl\nvn 0 1 0\nvt 0 0\ns off\n{SQUARE}l 1 2"),
        face("f -4 -3 -2 -1"),
        face("f 1/1/1 2//1 3/1 4"),
        face("f 1 2\\\r\n3 4 \\"),
        format!("f 1 2 3 4\n{}", face("")),
        format!("mtllib D:\\levels\\\n{SQUARE}"),
        face("vt 0 0\\\nf 1 2 \\\n3 \\\n4"),
        SQUARE.replace("\nv 2 0 0", "\n\u{feff}v 2 0 0"),
        format!("{SQUARE}v 1e30 0 0"),
    ] {
        assert_eq!(read(&text), read(SQUARE), "{text:?}");
    }
    assert_eq!(
        read([b"# caf\xe9\n", SQUARE.as_bytes()].concat()),
        read(SQUARE)
    );
}

#[test]
fn faces_carry_their_names_without_a_material_file() {
    let text = format!(
        "{SQUARE}o Yard\ng east wet\nusemtl Material #25\nf 1 2 3\nusemtl Stone # dry\nf 1 2 3\nusemtl Material #25\nf 1 2 3"
    );
    let mesh = read(text).unwrap();
    assert_eq!(mesh.triangle_parts(), [0, 0, 1, 2, 1]);
    assert_eq!(mesh.polygon_parts().collect::<Vec<_>>(), [0, 1, 2, 1]);
    assert_eq!(mesh.parts()[0].names().count(), 0);
    assert_eq!(
        mesh.parts()[1].names().collect::<Vec<_>>(),
        ["Material #25", "east wet", "east", "wet", "Yard"]
    );
    assert_eq!(mesh.parts()[2].material, "Stone");
}

#[test]
fn a_floor_with_z_up_in_other_units_faces_up_in_metres() {
    let text = b"v 0 0 8\nv 4 0 8\nv 0 2 8\nf 1 2 3";
    let mesh = Mesh::from_bytes("LEVEL.OBJ", text, &ImportSettings::new(Up::Z, 0.5)).unwrap();
    assert_eq!(
        mesh.bounds(),
        (Vec3::new(0.0, 4.0, -1.0), Vec3::new(2.0, 4.0, 0.0))
    );
    assert_eq!(normals(&mesh), [Vec3::Y]);
}

#[test]
fn a_face_with_a_slit_to_a_hole_leaves_the_hole_open() {
    let corners = [
        (0, 0),
        (0, 3),
        (3, 3),
        (3, 0),
        (1, 1),
        (2, 1),
        (2, 2),
        (1, 2),
    ];
    let vertices = corners.map(|(x, z)| format!("v {x} 0 {z}\n")).concat();
    let normals = normals(&read(vertices + "f 1 2 3 4 1 5 6 7 8 5").unwrap());
    assert_eq!(
        normals.iter().map(|normal| normal.length()).sum::<f32>(),
        8.0
    );
}

#[test]
fn a_mistake_is_reported_with_its_line_and_cause() {
    for (line, cause) in [
        (
            "v 1 2\nf 1 2 5",
            "a vertex needs 3 coordinates, and this one has 2",
        ),
        (
            "v 1 nan 2\nf 1 2 5",
            "the coordinate `nan` is not a finite number",
        ),
        (
            "v 1 2 1e99\nf 1 2 5",
            "the coordinate `1e99` is not a finite number",
        ),
        ("f 0 1 2", "the face uses vertex 0, but OBJ counts from 1"),
        ("f 1 2 5", "the face uses vertex 5, but the file has 4"),
        (
            "f 1 2 -5",
            "the face uses vertex -5, but only 4 come before it",
        ),
        ("f 1 2 x/1", "the corner `x/1` is not a vertex number"),
        (
            "v1 2 3",
            "`v1` is not an OBJ statement; put a space between the letter and each number",
        ),
    ] {
        let error = read(format!("{SQUARE}\r\n{line}\nf 1 2 3")).unwrap_err();
        assert_eq!(error.to_string(), format!("level.obj:7: {cause}"));
    }
}

#[test]
fn what_cannot_be_used_is_skipped_and_counted() {
    for (line, kind) in [
        ("f 1 2", SkipKind::ShortFace),
        ("f", SkipKind::ShortFace),
        ("v -nan(ind) inf 0", SkipKind::BrokenVertex),
        ("v 1.#QNAN 0 0", SkipKind::BrokenVertex),
        ("vw 1 0 0.5", SkipKind::UnknownStatement),
        ("The old keep, east wing", SkipKind::UnknownStatement),
        ("surf 0 1 0 1 1 2 3 4", SkipKind::FreeFormSurface),
    ] {
        let square = SQUARE.replace("f 1 2 3 4", "f -4 -3 -2 -1");
        let mesh = read(format!("\n{line}\n{square}{line}")).unwrap();
        let clean = read(SQUARE).unwrap();
        assert_eq!(
            (mesh.vertices(), mesh.triangles()),
            (clean.vertices(), clean.triangles())
        );
        let [skipped] = mesh.skipped() else {
            panic!("{line}: {:?}", mesh.skipped());
        };
        assert_eq!(
            (skipped.kind, skipped.count, skipped.first_line),
            (kind, 2, 2)
        );
    }
}

#[test]
fn a_file_with_nothing_left_is_refused_for_the_first_thing_skipped() {
    for (text, error) in [
        ("<html>\n<body>", "1: `<html>` is not an OBJ statement"),
        (
            "v 0 0 0\nsurf 0 1 0 1 1",
            "2: free-form surfaces are not read; export them as polygons",
        ),
    ] {
        assert_eq!(
            read(text).unwrap_err().to_string(),
            format!("level.obj:{error}")
        );
    }
}

#[test]
fn what_is_not_a_level_is_refused() {
    assert_eq!(read("v 0 0 0").unwrap_err().cause, Cause::NoFaces);
    assert!(read("v\0 \0").unwrap_err().to_string().contains("UTF-8"));
    let error = |name, scale| {
        Mesh::from_bytes(name, SQUARE.as_bytes(), &ImportSettings::new(Up::Y, scale)).unwrap_err()
    };
    assert!(matches!(
        error("level.fbx", 1.0).cause,
        Cause::Unsupported(_)
    ));
    assert_eq!(error("level.obj", 0.0).cause, Cause::BadScale(0.0));
    assert_eq!(error("level.obj", f32::MAX).line, Some(2));
}

#[test]
fn a_file_or_a_face_past_its_limit_is_refused() {
    let face = format!(
        "{SQUARE}f{}",
        " 1".repeat(limits::FACE_CORNERS as usize + 1)
    );
    assert!(matches!(
        read(face).unwrap_err().cause,
        Cause::TooLarge {
            limit: limits::FACE_CORNERS,
            ..
        }
    ));

    let file = tempfile::NamedTempFile::with_suffix(".obj").unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 9).unwrap();
    let cause = Mesh::load(&file, &ImportSettings::default())
        .unwrap_err()
        .cause;
    assert_eq!(
        cause,
        Cause::TooLarge {
            what: "bytes",
            count: limits::FILE_BYTES + 9,
            limit: limits::FILE_BYTES
        }
    );
}
