//! The plugin in a headless `App`.

mod fight;
#[cfg(feature = "gizmos")]
mod gizmos;
mod level;
#[cfg(feature = "mesh")]
mod meshes;
mod own_nodes;
mod reload;
mod stage;
mod transforms;

#[test]
fn the_readme_shows_the_file_that_its_program_loads() {
    assert!(include_str!("../../README.md").contains(include_str!("../../assets/guard.ron")));
}
