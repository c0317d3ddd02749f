fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_import::{ImportSettings, Mesh, Up};

    // A floor in centimetres with Z up. `Mesh::load` reads the same from a path.
    let file = b"
    v 0 0 0
    v 400 0 0
    v 400 300 0
    v 0 300 0
    usemtl Mud
    f 1 2 3 4
    ";
    let mesh = Mesh::from_bytes("yard.obj", file, &ImportSettings::new(Up::Z, 0.01))?;

    assert_eq!(mesh.triangles().len(), 2);
    assert_eq!(mesh.bounds().1.x, 4.0);
    let part = &mesh.parts()[mesh.triangle_parts()[0] as usize];
    assert_eq!(part.material, "Mud");

    let error = Mesh::from_bytes("yard.obj", b"v 0 0 0\nf 1 2 3", &ImportSettings::default());
    assert_eq!(
        error.unwrap_err().to_string(),
        "yard.obj:2: the face uses vertex 3, but the file has 1"
    );
    Ok::<(), skirmish_import::ImportError>(())
}
