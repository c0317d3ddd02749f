//! What release 0.1.0 showed its users. `cargo xtask arena` checks the folder `arena`.

mod examples {
    mod fireball;
    mod import_level;
    mod market_square;
    mod navmesh_routes;
    mod new_enemy;
    #[cfg(feature = "engines")]
    mod own_physics;
    mod rollback;
    mod sentry_tree;
    mod squad_blackboard;
    mod stealth_guard;
    mod take_cover;
    mod warped_lunge;
}

mod manual {
    #[cfg(feature = "engines")]
    mod bevy_readme;
    mod blackboard_readme;
    mod bt_core_readme;
    mod crowd_readme;
    mod crowd_settings;
    mod data_files_1;
    mod data_files_2;
    mod determinism;
    mod engines_1;
    mod engines_2;
    mod engines_3;
    mod engines_4;
    mod engines_5;
    mod engines_6;
    mod eqs_readme_1;
    mod eqs_readme_2;
    mod facade_adapters_crowd_navmesh;
    mod facade_adapters_eqs_blackboard;
    mod facade_adapters_eqs_navmesh;
    mod facade_adapters_tree_blackboard;
    mod facade_load;
    mod facade_readme;
    mod facade_scenario;
    mod first_enemy;
    mod gas_lite_readme;
    mod import_readme_1;
    mod import_readme_2;
    mod motion_warp_readme;
    mod navmesh_bake_level;
    mod navmesh_bake_settings;
    mod navmesh_readme;
    mod perception_readme;
    mod readme_1;
    mod readme_2;
    mod replay_readme;
}
