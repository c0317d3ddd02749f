//! A game's own tests, and the names and fingerprint of a checked query.

use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

struct Game;

struct View<'w> {
    /// By channel key, then by X.
    heat: &'w [&'w [f32]],
}

impl World<u32> for View<'_> {}

impl Host for Game {
    type Id = u32;
    type World<'w> = View<'w>;
}

struct Heat {
    channel: Name,
    /// Left unchecked, as a careless author might.
    scale: Number,
}

impl Test<Game> for Heat {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.names(Category::Channel, [&mut self.channel]);
        Ok(TestKind::NUMBER)
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, Game>,
        items: &mut [Item<u32>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let heat = scope.world().heat[scope.symbol(Category::Channel, &self.channel).key as usize];
        for (item, reading) in items.iter().zip(readings) {
            reading.number(heat[item.position.x as usize] * scope.number(&self.scale));
        }
        Ok(())
    }
}

fn coolest(scale: Number, fire: &[f32]) -> Outcome<u32> {
    let option = QueryOption::new(Listed(vec![at(0.0, 0.0), at(1.0, 0.0), at(2.0, 0.0)]))
        .projection(Onto::None)
        .test(
            Heat {
                channel: "Fire".into(),
                scale,
            },
            Rules::score(-1),
        );
    let query = Query::<Game>::builder("cool")
        .param("Scale", 1)
        .option(option)
        .build()
        .unwrap();
    let query = query.bind(|_, name| (name == "Fire").then_some(1)).unwrap();
    query.run(&View { heat: &[&[], fire] }, &me())
}

#[test]
fn a_games_test_reads_borrowed_data_by_a_bound_key() {
    assert_eq!(
        coolest(1.into(), &[9.0, 2.0, 5.0]).position(),
        Some(Vec3::X)
    );
}

#[test]
fn a_faulty_test_ends_the_run_with_an_error() {
    let problem = |outcome: Outcome<u32>| match outcome.status {
        Status::Error(error) => error.problem.to_string(),
        status => panic!("{status:?}"),
    };
    assert_eq!(
        problem(coolest(1.into(), &[1.0, f32::NAN, 1.0])),
        "the value for item 1 is not finite"
    );
    assert_eq!(
        problem(coolest(Param("Scale").into(), &[1.0; 3])),
        "`Scale` was not shown to the checker"
    );
}

#[test]
fn a_query_lists_its_names_and_where_they_are_first_used() {
    let query = query(
        QueryOption::new(
            PerceivedActors::new()
                .listener("Scout")
                .kind("Orc")
                .sense("Sight"),
        )
        .test(Trace::new().to("Foe").channel("Arrow"), Rules::new())
        .test(
            Pathfinding::new().to("Scout").navigation_filter("Dry"),
            Rules::new(),
        )
        .test(Tags::matching("Angry"), Rules::new()),
    );
    assert_eq!(query.names(Category::Context), ["Scout", "Foe"]);
    assert_eq!(query.names(Category::ActorKind), ["Orc"]);
    assert_eq!(query.names(Category::Sense), ["Sight"]);
    assert_eq!(query.names(Category::Channel), ["Arrow"]);
    assert_eq!(query.names(Category::TagQuery), ["Angry"]);
    assert_eq!(query.first_uses(Category::Context)[1].test, Some(0));
    let error = query
        .bind(|_, name| (name != "Dry").then_some(0))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "query `test`, option 1, test 2: unknown navigation filter `Dry`"
    );
}

#[test]
fn the_fingerprint_follows_every_change() {
    let base = || QueryOption::new(Circle::new());
    let distance = |test: Distance, rules| base().test(test, rules);
    let options = [
        base(),
        base().projection(Onto::None),
        QueryOption::new(Circle::new().radius(9)),
        QueryOption::new(Circle::new().count(2)),
        QueryOption::new(Circle::new().spacing(2)),
        QueryOption::new(Circle::new().around("A")),
        QueryOption::new(Circle::new().around("B")),
        base().test(Tags::new().all(["A".into()]), Rules::new()),
        base().test(Tags::new().none(["A".into()]), Rules::new()),
        distance(Distance::new(), Rules::new()),
        distance(Distance::new().mode(DistanceMode::Flat), Rules::new()),
        distance(Distance::new(), Rules::at_least(1)),
        distance(Distance::new(), Rules::at_most(1)),
        distance(Distance::new(), Rules::new().lower_bound(1)),
        distance(Distance::new(), Rules::new().upper_bound(1)),
    ];
    let prints = options.map(|option| query(option).fingerprint());
    assert_eq!(std::collections::BTreeSet::from(prints).len(), prints.len());
    assert_eq!(prints[0], query(base()).fingerprint());
}

/// Replaces each item with a new one, rather than moving it.
struct Shift(Vec3);

impl Test<Plain> for Shift {
    fn check(&mut self, _: &mut Checker) -> Result<TestKind, Problem> {
        Ok(TestKind::BOOLEAN.moves_items())
    }

    fn measure(
        &self,
        _: &Scope<'_, '_, Plain>,
        items: &mut [Item<u32>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        for (item, reading) in items.iter_mut().zip(readings) {
            *item = Item::point(item.position + self.0);
            reading.boolean(item.position.x > 2.5);
        }
        Ok(())
    }
}

#[test]
fn a_test_may_replace_items_but_not_lose_them_in_space() {
    let shifted = |by| along_x(&[1.0, 2.0, 3.0]).test(Shift(by), Rules::new());
    assert_eq!(
        Scene::default().points(shifted(Vec3::X)),
        [at(3.0, 0.0), at(4.0, 0.0)]
    );
    let outcome = query(shifted(Vec3::INFINITY)).run(&Services::new(), &me());
    assert!(matches!(outcome.status, Status::Error(_)), "{outcome:?}");
}
