//! A new enemy, built in Rust: a wolf that hunts by night and goes home by day.
//! Its one node of its own, `IsNight`, reads the game's clock.

use skirmish::adapters::tree_blackboard::KeyQuery;
use skirmish::blackboard::{KeyType, Query, SchemaDef, Value};
use skirmish::bt_core::AbortMode;
use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::Level;
use skirmish::nodes::{Idle, MoveTo, Node, SelectTarget, TreeBuilder};
use skirmish::perception::SightSettings;
use skirmish::{Blueprint, GameData, Ground, Settings, Sim, Spawn};

/// The game's own data, which it passes to each step.
struct Clock {
    hour: f32,
}

impl GameData for Clock {
    type Command = ();
}

fn wolf(tree: &mut TreeBuilder<'_, Clock>) -> Node<Clock> {
    let is_night = tree.test("IsNight", |call| call.game.hour >= 20.0);
    let has_prey = tree.condition(KeyQuery::new("Prey", Query::IsSet));
    let hunt = Node::sequence([
        tree.task(MoveTo::default().goal("Prey")),
        tree.task(Idle::default()),
    ]);
    let rest = Node::sequence([
        tree.task(MoveTo::default().goal("Den")),
        tree.task(Idle::default()),
    ]);
    Node::selector([
        hunt.named("Hunt")
            .when(is_night.aborts(AbortMode::Both))
            .when(has_prey.aborts(AbortMode::Both)),
        rest.named("Rest"),
    ])
    .service(tree.service(SelectTarget::default().into("Prey")))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut blueprint = Blueprint::<Clock>::new();
    blueprint
        .schema(
            SchemaDef::new("Wolf")
                .key("Prey", KeyType::Object)
                .key("Den", KeyType::Vector),
        )
        .tree("Wolf", "Wolf", wolf)
        .archetype("Deer", |deer| deer.team = 0)
        .archetype("Wolf", |wolf| {
            (wolf.team, wolf.speed) = (1, 6.0);
            wolf.tree = Some("Wolf".into());
            wolf.senses.get_or_insert_default().sight = Some(
                SightSettings::default()
                    .radius(30.0)
                    .half_angle_degrees(180.0),
            );
        });
    let definitions = blueprint.build()?;
    let ground = Ground::bake(
        &definitions,
        Level::floor(Vec2::ZERO, Vec2::splat(30.0), 0.0),
    )?;
    let mut sim = Sim::new(&definitions, &ground, Settings::default())?;

    let (den, meadow) = (Vec3::new(5.0, 0.0, 5.0), Vec3::new(20.0, 0.0, 20.0));
    let wolf = sim.spawn(Spawn::new("Wolf", den))?;
    sim.set_key(wolf, "Den", Value::Vector(den))?;
    sim.spawn(Spawn::new("Deer", meadow))?;
    for (hour, expected) in [(12.0, den), (23.0, meadow), (6.0, den)] {
        for _ in 0..180 {
            sim.step(1.0 / 30.0, &Clock { hour })?;
        }
        let position = sim.actor(wolf).ok_or("the wolf is gone")?.position();
        println!("at {hour:2} o'clock the wolf is at {position:.1}");
        assert!(position.distance(expected) < 1.5);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
