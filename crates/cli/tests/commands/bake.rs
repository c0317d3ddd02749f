use serde_json::Value;

use crate::folder::{Folder, YARD};

fn figures(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.output(&format!("bake {arguments} --json"))).unwrap()
}

#[test]
fn the_figures_are_those_of_the_floor_less_the_radius() {
    let figures = figures(&Folder::new(), "yard.obj --agent-radius 0.5");
    let expected = 19.0 * 19.0 - 15.0 + 5.0 * 5.0;
    assert!((figures["area"].as_f64().unwrap() - expected).abs() < 2.0);
    assert_eq!(figures["islands"], 2);
    assert!(figures["polygons"].as_u64().unwrap() >= 4);
    assert_eq!(figures["digest"].as_str().unwrap().len(), 16);
}

#[test]
fn any_number_of_threads_saves_the_same_file_which_gives_the_same_figures() {
    let folder = Folder::new();
    let baked = figures(&folder, "yard.obj -o one.nav --threads 1");
    figures(&folder, "yard.obj -o three.nav --threads 3");
    assert_eq!(folder.read("one.nav"), folder.read("three.nav"));
    assert_eq!(figures(&folder, "one.nav"), baked);
}

#[test]
fn the_summary_and_the_image_name_the_islands() {
    let folder = Folder::new();
    let summary = folder.output("bake yard.obj --agent-radius 0.5 --image yard.svg");
    assert!(summary.contains("and 2 islands\nRadius 0.5 m"), "{summary}");
    assert!(folder.text("yard.svg").contains("Island of 25 m²"));
}

#[test]
fn a_failed_bake_says_what_to_change_and_loses_nothing() {
    let folder = Folder::new();
    folder.output("bake yard.obj -o yard.nav");
    let saved = folder.read("yard.nav");
    for (flags, code, words) in [
        ("--agent-radius 11", 1, "lower --agent-radius"),
        ("--bounds=50,0,50,60,1,60", 1, "widen --bounds"),
        ("--scale 2000", 1, "past the limit"),
        ("--image absent/yard.svg", 1, "cannot write"),
        ("--image ./yard.obj", 1, "different files"),
        ("--cell-size nan", 2, "finite"),
    ] {
        folder.refuses(&format!("bake yard.obj -o yard.nav {flags}"), code, words);
        assert_eq!(folder.read("yard.nav"), saved);
    }
    folder.refuses("bake yard.obj -o yard.obj", 1, "different files");
    assert_eq!(folder.text("yard.obj"), YARD);
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn ground_that_faces_down_is_a_warning_with_its_area_and_a_place() {
    let folder = Folder::new();
    let vertices = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nv 12 0 0\nv 12 0 8\n";
    folder.write("half.obj", format!("{vertices}f 1 2 3 4\nf 4 5 6 3\n"));
    folder.write(
        "a.ron",
        r#"(archetypes: {"A": ()}, scenario: (level: File(path: "half.obj")))"#,
    );
    let expected = "32.0 m² of ground faces down and was left out, as at [8.1, 0.0, 4.1]";
    for line in ["bake half.obj", "check a.ron", "run a.ron --seconds 1"] {
        let [_, warnings] = folder.run(line, 0);
        assert!(warnings.contains(expected), "{line}: {warnings}");
    }
}

#[test]
fn what_a_level_was_read_without_is_a_warning_in_every_command() {
    let folder = Folder::new();
    folder.write("yard.obj", format!("f 1 2\n{YARD}f 3"));
    folder.write(
        "a.ron",
        r#"(archetypes: {"A": ()}, scenario: (level: File(path: "yard.obj")))"#,
    );
    let warning = "yard.obj: faces with fewer than 3 corners were skipped: 2, the first on line 1";
    for line in ["bake yard.obj", "check a.ron", "run a.ron --seconds 1"] {
        let [_, error] = folder.run(line, 0);
        assert_eq!(error.matches(warning).count(), 1, "{line}: {error}");
    }
}

#[test]
fn a_cut_or_damaged_mesh_is_refused() {
    let folder = Folder::new();
    folder.output("bake yard.obj -o yard.nav");
    let mut bytes = folder.read("yard.nav");
    let middle = bytes.len() / 2;
    folder.write("cut.nav", &bytes[..middle]);
    bytes[middle] ^= 1;
    folder.write("flipped.nav", bytes);
    for name in ["cut.nav", "flipped.nav", "absent.nav"] {
        folder.refuses(&format!("bake {name}"), 1, name);
    }
}

#[test]
fn the_jump_flags_join_two_floors_for_the_figures_the_image_the_file_and_paths() {
    let folder = Folder::new();
    let floor = |x: u8| {
        format!(
            "v {x} 0 0\nv {x} 0 9\nv {0} 0 9\nv {0} 0 0\nf -4 -3 -2 -1\n",
            x + 4
        )
    };
    folder.write("gap.obj", floor(0) + &floor(6));
    folder.write("pairs.csv", "sx,sy,sz,ex,ey,ez\n1,0,4,9,0,4\n");
    assert_eq!(figures(&folder, "gap.obj")["links"], 0);
    assert_eq!(figures(&folder, "gap.obj --jump-distance 1.9")["links"], 0);
    let baked = figures(
        &folder,
        "gap.obj --jump-up 0 -o one.nav --image gap.svg --threads 1",
    );
    assert_eq!(baked["links"], 1);
    assert!(folder.text("gap.svg").contains("Jumps: 1"));
    assert_eq!(figures(&folder, "gap.obj --jump-up 0 --threads 3"), baked);
    assert_eq!(figures(&folder, "one.nav"), baked);
    assert!(
        folder
            .output("path gap.obj pairs.csv --jump-distance 2")
            .contains("complete,8.0")
    );
}

#[test]
fn cover_lies_along_both_sides_of_the_wall_and_not_along_the_drops() {
    let folder = Folder::new();
    folder.output("bake yard.obj --cover cover.csv --image yard.svg");
    let text = folder.text("cover.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    assert_eq!(header, "x,y,z,facing_x,facing_z,height");
    for row in rows.lines() {
        let cells: Vec<_> = row.split(',').collect();
        let [x, facing_x] = [0, 3].map(|index| cells[index].parse::<f32>().unwrap());
        assert!(
            (x + 0.6 * facing_x - 10.0).abs() < 0.4 && cells[5] == "high",
            "{row}"
        );
    }
    let count = rows.lines().count();
    assert!((16..=24).contains(&count), "{count}");
    assert!(
        folder
            .text("yard.svg")
            .contains(&format!("High cover: {count}"))
    );

    folder.output("bake yard.obj -o yard.nav");
    folder.refuses("bake yard.nav --cover cover.csv", 1, "give the OBJ");
    folder.refuses("bake yard.obj --cover yard.obj", 1, "different files");
    assert_eq!(folder.text("cover.csv"), text);
}
