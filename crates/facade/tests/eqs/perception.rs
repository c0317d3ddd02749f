use skirmish::adapters::eqs_perception::{Perceived, sense_key};
use skirmish::eqs::{Item, PerceivedActors, Query, QueryOption, Request, RunMode, Services};
use skirmish::glam::Vec3;
use skirmish::perception::*;

const SEEN: Vec3 = Vec3::new(0.0, 0.0, -5.0);
const SLIPPED_AWAY: Vec3 = Vec3::new(1.0, 0.0, -8.0);
const HEARD: Vec3 = Vec3::new(0.0, 0.0, 3.0);

/// Actor 0 sees 1, saw 2 before it went behind its back, and hears 3.
fn world() -> Perception<u32> {
    let senses = Senses::new(
        ListenerSettings::default()
            .sight(SightSettings::default())
            .hearing(HearingSettings::default()),
    );
    let source = Source::new(SourceSettings::default()).unwrap();
    let mut world = Perception::new();
    world.add(0, 0, Pose::new(Vec3::ZERO, 0.0)).unwrap();
    world.set_listener(0, &senses.unwrap()).unwrap();
    for (id, position) in [(1, SEEN), (2, SLIPPED_AWAY), (3, HEARD)] {
        world.add(id, 1, Pose::new(position, 0.0)).unwrap();
        world.set_source(id, &source).unwrap();
    }
    world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
    world.set_pose(2, Pose::new(Vec3::Z * 9.0, 0.0)).unwrap();
    world.report_noise(Noise::by(3)).unwrap();
    world.update(0.1, &OpenGround, &mut Vec::new()).unwrap();
    world
}

fn query(generator: PerceivedActors) -> Query {
    Query::builder("known")
        .option(QueryOption::new(generator))
        .mode(RunMode::All)
        .build()
        .unwrap()
}

fn found(query: Query) -> Vec<(u32, Vec3)> {
    let world = world();
    let request = Request::new(Item::actor(0, Vec3::ZERO));
    let outcome = query.run(
        &Services::new().with_perception(&Perceived(&world)),
        &request,
    );
    outcome
        .all
        .iter()
        .map(|item| (item.actor.unwrap(), item.position))
        .collect()
}

#[test]
fn a_remembered_actor_stands_where_it_was_last_seen() {
    assert_eq!(
        found(query(PerceivedActors::new())),
        [(1, SEEN), (2, SLIPPED_AWAY), (3, HEARD)]
    );
    assert_eq!(
        found(query(PerceivedActors::new().remembered(false))),
        [(1, SEEN), (3, HEARD)]
    );
}

#[test]
fn a_sense_is_found_whether_or_not_the_query_is_bound() {
    let by = |sense: &str| query(PerceivedActors::new().sense(sense));
    let bind = |query: Query| query.bind(|_, name| sense_key(name));
    assert_eq!(found(by("Hearing")), [(3, HEARD)]);
    assert_eq!(found(bind(by("Hearing")).unwrap()), [(3, HEARD)]);
    assert_eq!(found(by("Smell")), []);
    assert!(
        bind(by("Smell"))
            .unwrap_err()
            .to_string()
            .ends_with("unknown sense `Smell`")
    );
}
