//! The plugin in a headless `App`.

mod disabled;
mod fight;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolation;
mod level;
mod level_changes;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "mesh")]
mod meshes;
mod motion;
mod own_nodes;
mod props;
mod reload;
mod saves;
mod stage;
mod transforms;

#[test]
fn the_readme_shows_the_file_that_its_program_loads() {
    assert!(include_str!("../../README.md").contains(include_str!("../../assets/guard.ron")));
}
