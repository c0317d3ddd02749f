use bevy::prelude::*;
use skirmish_bevy::prelude::*;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default()))
        .add_plugins(SkirmishPlugin::new("guard.ron"))
        .add_systems(Startup, spawn)
        .add_systems(Update, end_when_caught)
      .add_systems(Update, |time: Res<Time>| assert!(time.elapsed_secs() < 60.0))
        .run();
}

fn spawn(mut commands: Commands) {
    let floor = LevelGeometry::cuboid(Vec3::new(30.0, 1.0, 30.0));
    commands.spawn((floor, Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn((Obstacle::cuboid(Vec3::splat(1.0)), Transform::from_xyz(0.0, 0.2, 2.0)));
    commands.spawn((Actor::new("Player"), Transform::default()));
    commands.spawn((Actor::new("Guard"), Transform::from_xyz(0.0, 0.0, 5.0)));
}

fn end_when_caught(mut messages: MessageReader<ActorMessage>, mut exit: MessageWriter<AppExit>) {
    for message in messages.read() {
        if matches!(&message.kind, EventKind::Branch { name, .. } if &**name == "Caught") {
            println!("{} caught the player", message.entity);
            exit.write(AppExit::Success);
        }
    }
}
