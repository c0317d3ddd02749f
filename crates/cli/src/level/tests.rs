use clap::Parser;
use skirmish::glam::Vec3;

use super::*;

/// Ten metres square, in centimetres with Z up.
const FLOOR: &str = "v 0 0 0\nv 1000 0 0\nv 1000 1000 0\nv 0 1000 0\nf 1 2 3 4\n";

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    level: LevelArgs,
}

fn parse(level: &Path, flags: &str) -> LevelArgs {
    let start = ["skirmish", level.to_str().unwrap()];
    Command::parse_from(start.into_iter().chain(flags.split_whitespace())).level
}

fn load(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Result<NavMesh, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    parse(&path, flags)
        .load()
        .map_err(|error| error.to_string())
}

#[test]
fn a_level_is_baked_taken_as_it_is_or_read_back() {
    let baked = load(
        "floor.obj",
        FLOOR,
        "--up Z --scale 0.01 --agent-radius 1 --cell-size 0.1",
    )
    .unwrap();
    assert!(
        (baked.square_metres() - 64.0).abs() < 4.0,
        "{}",
        baked.square_metres()
    );
    assert_eq!(
        load("floor.NAV", baked.to_bytes(), "").unwrap().digest(),
        baked.digest()
    );
    assert_eq!(
        load("floor.obj", FLOOR, "--up z --scale 0.01 --prebuilt")
            .unwrap()
            .square_metres(),
        100.0
    );
}

#[test]
fn flags_replace_only_the_settings_that_they_name() {
    let own = BakeSettings::for_agent(0.9, 3.0)
        .with_cell_size(0.25)
        .with_max_climb(1.0);
    let mut settings = own;
    parse(Path::new("a.obj"), "--max-slope 30 --bounds -1,-2,-3,4,5,6")
        .flags
        .apply(&mut settings);
    let bounded = own.with_bounds(Vec3::new(-1.0, -2.0, -3.0), Vec3::new(4.0, 5.0, 6.0));
    assert_eq!(settings, bounded.with_max_slope_degrees(30.0));
}

#[test]
fn a_small_agent_gets_a_small_climb() {
    let flags = parse(Path::new("a.obj"), "--agent-height 0.3").flags;
    assert_eq!(flags.for_agent(0.1, 1.8), BakeSettings::for_agent(0.1, 0.3));
}

#[test]
fn an_error_names_the_file_and_the_flag_to_try() {
    let error = load("floor.obj", FLOOR, "--scale 0.01").err().unwrap();
    assert!(
        error.contains("floor.obj: nothing is walkable") && error.contains("--up"),
        "{error}"
    );
    assert!(
        load("floor.nav", FLOOR, "")
            .err()
            .unwrap()
            .ends_with("floor.nav: this is not a .nav file")
    );
    assert!(
        load("floor.fbx", FLOOR, "")
            .err()
            .unwrap()
            .ends_with(".glb or .nav")
    );
}
