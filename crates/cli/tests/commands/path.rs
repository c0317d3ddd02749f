use crate::folder::Folder;

/// Over open ground, round the wall, across the gap, and from thin air.
const PAIRS: &str = "\
sx,sy,sz,ex,ey,ez
1.5,0,1,4.5,0,5
5,0,3,15,0,3
15,0,3,27,0,3
5,9,3,15,0,3
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("pairs.csv", PAIRS);
    folder
}

#[test]
fn each_pair_gets_a_row_with_its_status_and_length() {
    let table = folder().output("path yard.obj pairs.csv --agent-radius 0.5");
    let rows: Vec<&str> = table.lines().collect();
    assert_eq!(rows[..2], ["status,length", "complete,5.0000"]);
    assert_eq!(rows[3..], ["partial,4.5000", "off-mesh,"]);
    // Two tangents of 12.99 m, and an arc of 1.21 m round the wall's end.
    let round: f32 = rows[2].strip_prefix("complete,").unwrap().parse().unwrap();
    assert!((round - 27.2).abs() < 0.4, "{round}");
}

#[test]
fn a_baked_file_and_a_spreadsheets_table_give_the_same_answers() {
    let folder = folder();
    let expected = folder.output("path yard.obj pairs.csv");
    folder.output("bake yard.obj -o yard.nav");
    let table = PAIRS.to_uppercase().replace(',', ";").replace('.', ",");
    let saved = format!("\u{feff}Patrols\n\n{table};;;;;\n").replace('\n', "\r\n");
    folder.write("saved.csv", saved);
    assert_eq!(folder.output("path yard.nav saved.csv"), expected);
}

#[test]
fn a_ready_made_mesh_is_walked_to_its_very_edge() {
    let folder = folder();
    folder.write(
        "floor.obj",
        "v 0 0 0\nv 0 0 9\nv 16 0 9\nv 16 0 0\nf 1 2 3 4\n",
    );
    folder.write("pairs.csv", "ex,ey,ez,sx,sy,sz\n0,0,0,12,0,9\n");
    let table = folder.output("path floor.obj pairs.csv --prebuilt");
    assert_eq!(table, "status,length\ncomplete,15.0000\n");
}

#[test]
fn a_mistake_in_the_table_is_named_and_pairs_that_all_miss_get_a_warning() {
    let folder = folder();
    folder.write("pairs.csv", PAIRS.replace("27", "far"));
    folder.refuses("path yard.obj pairs.csv", 1, "pairs.csv:4: column 4");
    folder.refuses("path yard.obj", 2, "PAIRS.csv");
    folder.write("pairs.csv", "sx,sy,sz,ex,ey,ez\n500,0,500,900,0,900\n");
    let [table, warning] = folder.run("path yard.obj pairs.csv", 0);
    assert_eq!(table, "status,length\noff-mesh,\n");
    assert!(warning.contains("every pair is off the mesh"), "{warning}");
}
