//! The arena, its light and the camera. The meshes that are drawn are the ones that are baked.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::common_conditions::input_just_pressed;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;

use crate::player::Player;

/// From the middle to each wall, in metres.
const REACH: f32 = 14.0;
const PILLARS: [(f32, f32); 4] = [(-7.5, -5.0), (-7.0, 7.0), (8.0, 4.0), (-1.0, -9.5)];
const CRATE: Vec3 = Vec3::splat(1.4);
/// From the player to the camera.
const CAMERA: Vec3 = Vec3::new(0.0, 13.0, 13.0);

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(16, 19, 26)))
        .insert_resource(GlobalAmbientLight {
            brightness: 350.0,
            ..default()
        })
        .add_systems(Startup, (build, light))
        .add_systems(Update, follow_player)
        .add_systems(Update, drop_crate.run_if(input_just_pressed(KeyCode::KeyC)));
}

fn build(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let [floor, stone] = [(58, 65, 78), (112, 118, 130)].map(|(red, green, blue)| {
        materials.add(StandardMaterial {
            perceptual_roughness: 1.0,
            ..Color::srgb_u8(red, green, blue).into()
        })
    });
    let mut piece = |mesh: Mesh, material: &Handle<StandardMaterial>, transform: Transform| {
        let looks = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()));
        commands.spawn((LevelGeometry::meshes(), looks, transform));
    };
    let (at, width) = (Transform::from_xyz, REACH * 2.0);
    let block = |x, y, z| Mesh::from(Cuboid::new(x, y, z));

    piece(block(width, 1.0, width), &floor, at(0.0, -0.5, 0.0));
    for side in [-REACH, REACH] {
        piece(block(width + 0.6, 1.6, 0.6), &stone, at(0.0, 0.8, side));
        piece(block(0.6, 1.6, width + 0.6), &stone, at(side, 0.8, 0.0));
    }
    for (x, z) in PILLARS {
        piece(Cylinder::new(0.7, 3.2).into(), &stone, at(x, 1.6, z));
    }
    piece(block(7.0, 1.2, 7.0), &stone, at(10.5, 0.6, -10.5));
    let ramp = Triangle2d::new(Vec2::X * -4.5, Vec2::ZERO, Vec2::Y * 1.2);
    piece(
        Extrusion::new(ramp, 3.5).into(),
        &stone,
        at(7.0, 0.0, -10.0),
    );
}

fn light(mut commands: Commands) {
    commands.spawn((
        DirectionalLight {
            illuminance: 3200.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: 40.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-4.0, 10.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        // The default needs lookup tables, which are another feature to compile.
        Tonemapping::None,
        Transform::from_translation(CAMERA).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn follow_player(
    time: Res<Time<Real>>,
    player: Single<&GlobalTransform, With<Player>>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
) {
    let goal = player.translation() + CAMERA;
    camera
        .translation
        .smooth_nudge(&goal, 4.0, time.delta_secs());
}

fn drop_crate(
    mut commands: Commands,
    player: Single<&Transform, With<Player>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Obstacle::cuboid(CRATE),
        Mesh3d(meshes.add(Cuboid::from_size(CRATE))),
        MeshMaterial3d(materials.add(Color::srgb_u8(150, 108, 62))),
        player.mul_transform(Transform::from_xyz(0.0, CRATE.y / 2.0, -2.5)),
    ));
}
