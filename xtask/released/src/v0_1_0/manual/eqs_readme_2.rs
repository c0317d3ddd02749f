fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_eqs::{glam::Vec3, *};

    struct Game;
    struct View<'w> {
        fires: &'w [Vec3],
    }
    impl World<u32> for View<'_> {}
    impl Host for Game {
        type Id = u32;
        type World<'w> = View<'w>;
    }

    struct NearFire {
        within: Number,
    }

    impl Test<Game> for NearFire {
        fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
            checker.number("within", &mut self.within, Domain::Positive)?;
            Ok(TestKind::BOOLEAN)
        }

        fn measure(
            &self,
            scope: &Scope<'_, '_, Game>,
            items: &mut [Item<u32>],
            readings: &mut [Reading],
        ) -> Result<(), Problem> {
            let (fires, within) = (scope.world().fires, scope.number(&self.within));
            for (item, reading) in items.iter().zip(readings) {
                reading.boolean(fires.iter().any(|fire| fire.distance(item.position) < within));
            }
            Ok(())
        }
    }

    let option = QueryOption::new(Grid::new())
        .projection(Onto::None)
        .test(NearFire { within: 3.0.into() }, Rules::require(false))
        .test(Distance::new(), Rules::score(-1.0));
    let escape = Query::<Game>::builder("escape").option(option).build()?;
    let outcome = escape.run(&View { fires: &[Vec3::X] }, &Request::new(Vec3::ZERO));
    assert_eq!(outcome.position(), Some(Vec3::X * -2.0));
    Ok::<(), Error>(())
}
