//! Over each fighter's head: its health, and the branch or the ability that it is in.

use bevy::prelude::*;
use skirmish_bevy::prelude::*;
use skirmish_bevy::skirmish::ActorView;

use crate::looks::{GUARDIAN, HERO};
use crate::player::Player;

/// In pixels.
const SIZE: Vec2 = Vec2::new(64.0, 28.0);

#[derive(Component)]
struct Tag {
    owner: Entity,
    label: Entity,
    bar: Entity,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (add, label, follow).chain());
}

fn add(mut commands: Commands, new: Query<(Entity, Has<Player>), Added<Actor>>) {
    for (owner, is_player) in &new {
        let label = (Text::default(), TextFont::from_font_size(14.0));
        let label = commands.spawn(label).id();
        let color = BackgroundColor(if is_player { HERO } else { GUARDIAN });
        let bar = commands.spawn((Node::default(), color)).id();
        let frame = Node {
            width: percent(100),
            height: px(8),
            padding: px(1).all(),
            ..default()
        };
        let mut frame = commands.spawn((frame, BackgroundColor(Color::BLACK)));
        let frame = frame.add_child(bar).id();
        let column = Node {
            position_type: PositionType::Absolute,
            width: px(SIZE.x),
            height: px(SIZE.y),
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::End,
            align_items: AlignItems::Center,
            ..default()
        };
        let mut tag = commands.spawn((column, Tag { owner, label, bar }));
        tag.add_children(&[label, frame]);
    }
}

fn label(
    mut messages: MessageReader<ActorMessage>,
    tags: Query<&Tag>,
    players: Query<(), With<Player>>,
    mut texts: Query<&mut Text>,
) -> Result {
    for message in messages.read().filter(|one| !players.contains(one.entity)) {
        if let EventKind::Branch { name, .. } | EventKind::Ability { name, .. } = &message.kind
            && let Some(tag) = tags.iter().find(|tag| tag.owner == message.entity)
        {
            texts.get_mut(tag.label)?.0 = name.to_string();
        }
    }
    Ok(())
}

fn follow(
    mut commands: Commands,
    skirmish: Res<Skirmish>,
    camera: Single<(&Camera, &GlobalTransform)>,
    owners: Query<(), With<Actor>>,
    tags: Query<(Entity, &Tag)>,
    mut nodes: Query<&mut Node>,
) -> Result {
    let (camera, eye) = *camera;
    for (entity, tag) in &tags {
        if !owners.contains(tag.owner) {
            commands.entity(entity).despawn();
            continue;
        }
        let living = skirmish.actor(tag.owner).filter(|actor| actor.is_alive());
        let shown = living.and_then(|actor| {
            let head = actor.position().to_bevy() + Vec3::Y * (actor.archetype().height + 0.5);
            let spot = camera.world_to_viewport(eye, head).ok()?;
            Some((spot, share_of_health(&skirmish, actor)?))
        });
        let [mut node, mut bar] = nodes.get_many_mut([entity, tag.bar])?;
        node.display = shown.map_or(Display::None, |_| Display::Flex);
        if let Some((spot, health)) = shown {
            (node.left, node.top) = (px(spot.x - SIZE.x / 2.0), px(spot.y - SIZE.y));
            bar.width = percent(health * 100.0);
        }
    }
    Ok(())
}

fn share_of_health(skirmish: &Skirmish, actor: ActorView<'_>) -> Option<f32> {
    let most = skirmish.sim()?.definitions().attribute("MaxHealth").ok()?;
    Some(actor.health()? / actor.attribute(most)?)
}
