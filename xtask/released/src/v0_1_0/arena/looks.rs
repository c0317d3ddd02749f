//! Capsules with swords, posed from what the simulation says that they are doing.

use std::f32::consts::FRAC_PI_2;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::skirmish::ActorView;

use crate::player::Player;

pub const HERO: Color = Color::srgb_u8(72, 160, 255);
pub const GUARDIAN: Color = Color::srgb_u8(196, 84, 76);
const WIND_UP: Color = Color::srgb_u8(255, 196, 48);
const FALLEN: Color = Color::srgb_u8(70, 70, 76);

const BLADE_LENGTH: f32 = 1.2;
/// The disc of a wind-up grows to this radius as the blow comes, in metres.
const WARNING_RADIUS: f32 = 2.0;
const FLASH_SECONDS: f32 = 0.25;

/// The parts of one fighter, which are children of its entity.
#[derive(Component)]
struct Looks {
    torso: Entity,
    blade: Entity,
    shield: Entity,
    warning: Entity,
    color: Color,
    material: Handle<StandardMaterial>,
    /// From 1 as it is hit down to 0.
    flash: f32,
}

/// Has joined the simulation, and has no parts yet.
type Bare = (With<ActorState>, Without<Looks>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress, flash, paint, pose).chain());
}

fn dress(
    mut commands: Commands,
    bare: Query<(Entity, Has<Player>), Bare>,
    skirmish: Res<Skirmish>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, is_player) in &bare {
        let Some(actor) = skirmish.actor(entity) else {
            continue;
        };
        let (radius, height) = (actor.radius(), actor.archetype().height);
        let color = if is_player { HERO } else { GUARDIAN };
        let [material, steel, dark] =
            [color, Color::WHITE, Color::BLACK].map(|color| materials.add(color));
        let glow = materials.add(StandardMaterial {
            unlit: true,
            ..WIND_UP.with_alpha(0.3).into()
        });
        let mut part = |parent, mesh: Mesh, material: &Handle<StandardMaterial>| {
            let looks = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()));
            commands
                .spawn((looks, Visibility::Inherited, ChildOf(parent)))
                .id()
        };
        let block = |size: [f32; 3], centre: [f32; 3]| {
            Mesh::from(Cuboid::from_size(size.into())).translated_by(centre.into())
        };
        let capsule = Mesh::from(Capsule3d::new(radius, (height - radius * 2.0).max(0.0)));
        let torso = part(
            entity,
            capsule.translated_by(Vec3::Y * height / 2.0),
            &material,
        );
        let visor = block([radius, 0.16, radius], [0.0, height * 0.76, radius * -0.55]);
        part(torso, visor, &dark);
        let blade = block([0.09, 0.09, BLADE_LENGTH], [0.0, 0.0, BLADE_LENGTH / -2.0]);
        let shield = block([1.0, 1.1, 0.08], [0.0, 1.0, -0.2 - radius]);
        let disc = Mesh::from(Circle::new(WARNING_RADIUS));
        let looks = Looks {
            torso,
            blade: part(entity, blade, &steel),
            shield: part(entity, shield, &steel),
            warning: part(
                entity,
                disc.rotated_by(Quat::from_rotation_x(-FRAC_PI_2)),
                &glow,
            ),
            color,
            material,
            flash: 0.0,
        };
        commands.entity(looks.warning).insert(NotShadowCaster);
        commands.entity(entity).insert(looks);
    }
}

fn flash(time: Res<Time>, mut hits: MessageReader<Hit>, mut fighters: Query<&mut Looks>) {
    for mut looks in &mut fighters {
        looks.flash = (looks.flash - time.delta_secs() / FLASH_SECONDS).max(0.0);
    }
    for hit in hits.read() {
        if let Ok(mut looks) = fighters.get_mut(hit.victim) {
            looks.flash = 1.0;
        }
    }
}

fn paint(
    skirmish: Res<Skirmish>,
    fighters: Query<(Entity, &Looks)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, looks) in &fighters {
        let material = materials.get_mut(&looks.material);
        if let (Some(actor), Some(mut material)) = (skirmish.actor(entity), material) {
            let own = if actor.is_alive() {
                looks.color
            } else {
                FALLEN
            };
            let wound_up = own.mix(&WIND_UP, actor.wind_up().unwrap_or(0.0));
            material.base_color = wound_up.mix(&Color::WHITE, looks.flash);
        }
    }
}

fn pose(
    time: Res<Time>,
    skirmish: Res<Skirmish>,
    fighters: Query<(Entity, &Looks, &Transform)>,
    mut parts: Query<(&mut Transform, &mut Visibility), Without<Looks>>,
) -> Result {
    for (entity, looks, root) in &fighters {
        let Some(actor) = skirmish.actor(entity) else {
            continue;
        };
        let wind_up = actor.wind_up().unwrap_or(0.0);
        let warning =
            Transform::from_xyz(0.0, 0.03, 0.0).with_scale(Vec3::splat(wind_up.max(0.01)));
        for (part, goal, is_shown) in [
            (looks.torso, torso(actor), true),
            (looks.blade, blade(actor, root), actor.is_alive()),
            (looks.shield, Transform::IDENTITY, actor.is_blocking()),
            (looks.warning, warning, wind_up > 0.0),
        ] {
            let (mut transform, mut visibility) = parts.get_mut(part)?;
            let share = 1.0 - (-30.0 * time.delta_secs()).exp();
            transform.translation = transform.translation.lerp(goal.translation, share);
            transform.rotation = transform.rotation.slerp(goal.rotation, share);
            transform.scale = goal.scale;
            visibility.set_if_neq(match is_shown {
                true => Visibility::Inherited,
                false => Visibility::Hidden,
            });
        }
    }
    Ok(())
}

/// It leans back through a wind-up, and lies down when dead.
fn torso(actor: ActorView<'_>) -> Transform {
    let (lift, lean) = match actor.is_alive() {
        true => (0.0, actor.wind_up().unwrap_or(0.0) * 0.2),
        false => (actor.radius() / 2.0, FRAC_PI_2),
    };
    Transform::from_xyz(0.0, lift, 0.0).with_rotation(Quat::from_rotation_x(lean))
}

/// While it can hit, the blade is where the simulation sweeps it. Before that it is drawn back.
fn blade(actor: ActorView<'_>, root: &Transform) -> Transform {
    if let Some((ends, _)) = actor.live_weapons().next() {
        let to_own = root.compute_affine().inverse();
        let [hilt, tip] = ends.map(|end| to_own.transform_point3(end.to_bevy()));
        return Transform::from_translation(hilt).looking_at(tip, Vec3::Y);
    }
    let (wind_up, montage) = (actor.wind_up().unwrap_or(0.0), actor.animation().montage);
    let side = actor.radius() + 0.1;
    let (hilt, drawn) = match montage {
        Some(montage) if montage.name == "Smash" => (
            Vec3::new(0.2, actor.archetype().height + 0.2, 0.0),
            Quat::from_rotation_x(2.2),
        ),
        _ => (Vec3::new(side, 1.3, 0.1), Quat::from_rotation_y(-2.0)),
    };
    Transform::from_translation(Vec3::new(side, 0.9, 0.0).lerp(hilt, wind_up))
        .with_rotation(Quat::from_rotation_x(0.4).slerp(drawn, wind_up))
}
