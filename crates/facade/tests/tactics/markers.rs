//! Objects, spawn points and patrol routes from the empty nodes of a glTF level.

use skirmish::glam::{Vec3, vec3};
use skirmish::load::{LoadError, Loader, MemoryFiles};
use skirmish::scenario::Scenario;

/// A floor 20 m square. The second bench is the child of a node that is moved and turned.
const LEVEL: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0, 1, 2, 4, 5, 6, 7, 8, 9]}],
    "nodes": [
        {"name": "Bench", "mesh": 0},
        {"name": "Bench.001", "translation": [1, 0, 2]},
        {"name": "Corner", "translation": [5, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [3]},
        {"name": "bench (2)", "translation": [0, 0, -1]},
        {"name": "Post", "translation": [-3, 0, 0], "rotation": [0, 1, 0, 0]},
        {"name": "Post.001", "translation": [-6, 0, 0]},
        {"name": "Round_10", "translation": [0, 0, 8]},
        {"name": "Round_9", "translation": [0, 0, 4]},
        {"name": "Benchmark"},
        {}
    ],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "floor.bin", "byteLength": 72}]
}"#;

fn load(placement: &str) -> Result<Scenario, LoadError> {
    let corners = [(-1, -1), (-1, 1), (1, 1), (-1, -1), (1, 1), (1, -1)];
    let numbers = corners.map(|(x, z)| [10.0 * x as f32, 0.0, 10.0 * z as f32]);
    let bytes = numbers
        .as_flattened()
        .iter()
        .flat_map(|it| it.to_le_bytes());
    let text = format!(
        r#"(objects: {{"Bench": ()}}, archetypes: {{"Guard": ()}},
            scenario: (level: File(path: "level.gltf"), enemies: [(archetype: "Guard", {placement})]))"#
    );
    let mut files = MemoryFiles::default();
    files.insert("floor.bin", bytes.collect::<Vec<_>>());
    files.insert("level.gltf", LEVEL.as_bytes());
    files.insert("test.ron", text.into_bytes());
    Scenario::load(&Loader::new(), &files, "test.ron")
}

#[test]
fn empties_place_objects_actors_and_waypoints() {
    let scenario = load(r#"at: "Post", route: "Round""#).unwrap();
    let sim = scenario.start().unwrap().sim;
    let round = |pose: skirmish::motion_warp::Pose| {
        (pose.position.round(), pose.yaw.to_degrees().round().abs())
    };
    let objects: Vec<_> = sim.world().objects().map(|it| round(it.pose)).collect();
    assert_eq!(
        objects,
        [(vec3(1.0, 0.0, 2.0), 0.0), (vec3(4.0, 0.0, 0.0), 90.0)]
    );
    let actors: Vec<_> = sim.world().actors().map(|it| round(it.pose())).collect();
    assert_eq!(actors, [(Vec3::X * -3.0, 180.0), (Vec3::X * -6.0, 0.0)]);
    assert!(
        sim.world()
            .actors()
            .all(|it| it.patrol() == [Vec3::Z * 4.0, Vec3::Z * 8.0])
    );
}

#[test]
fn an_unknown_empty_and_a_place_given_twice_are_mistakes() {
    for (placement, words) in [
        (r#"at: "Pots""#, "Post"),
        (r#"at: "Post", position: (1, 0, 1)"#, "not both"),
    ] {
        let message = load(placement).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}
