//! Tests that need nothing from the world.

use glam::Vec3;

use crate::{
    Checker, Context, Direction, Flag, Host, Item, Problem, Reading, Scope, Test, TestKind,
    macros::{choice, settings},
};

choice! {
    /// Which distance is measured.
    DistanceMode {
        /// In three dimensions.
        Full,
        /// Horizontal only.
        Flat,
        /// The item's height above the context; negative below it.
        Vertical,
        /// The difference in height, either way.
        AbsoluteVertical,
    }
}

settings! {
    /// The distance between the item and a context, in metres.
    Distance {
        /// The context. Default: the querier.
        to: Context = Context::Querier,
        /// Which distance. Default: in three dimensions.
        mode: DistanceMode = DistanceMode::Full,
    }
}

impl<H: Host> Test<H> for Distance {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.note(self.mode);
        checker.context("to", &mut self.to)?;
        Ok(TestKind::NUMBER)
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        for member in scope.members(&self.to).iter() {
            for (item, reading) in items.iter().zip(&mut *readings) {
                let offset = item.position - member.position;
                reading.number(match self.mode {
                    DistanceMode::Full => offset.length(),
                    DistanceMode::Flat => offset.with_y(0.0).length(),
                    DistanceMode::Vertical => offset.y,
                    DistanceMode::AbsoluteVertical => offset.y.abs(),
                });
            }
        }
        Ok(())
    }
}

choice! {
    /// How directions are compared.
    DotMode {
        /// In three dimensions.
        Full,
        /// Horizontal only.
        Flat,
    }
}

settings! {
    /// The dot product of two unit directions: 1 if parallel, 0 if perpendicular and -1 if
    /// opposite. A direction of zero length gives 0.
    Dot {
        /// The first direction. Default: the way the querier faces.
        a: Direction = Direction::Facing(Context::Querier),
        /// The second. Default: the line from the querier to the item.
        b: Direction = Direction::line(Context::Querier, Context::Item),
        /// Whether height counts. Default: it does.
        mode: DotMode = DotMode::Full,
        /// Whether to drop the sign, so that ahead and behind both give 1. Default: false.
        absolute: Flag = false,
    }
}

impl<H: Host> Test<H> for Dot {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.note(self.mode);
        checker.flag(&mut self.absolute)?;
        checker.direction("a", &mut self.a)?;
        checker.direction("b", &mut self.b)?;
        Ok(TestKind::NUMBER)
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (firsts, seconds) = (scope.directions(&self.a), scope.directions(&self.b));
        let absolute = scope.flag(&self.absolute);
        let axes = match self.mode {
            DotMode::Full => Vec3::ONE,
            DotMode::Flat => Vec3::new(1.0, 0.0, 1.0),
        };
        for (item, reading) in items.iter().zip(readings) {
            firsts.for_each(item, |first| {
                seconds.for_each(item, |second| {
                    let dot = cosine(first * axes, second * axes);
                    reading.number(if absolute { dot.abs() } else { dot });
                });
            });
        }
        Ok(())
    }
}

#[inline]
fn cosine(a: Vec3, b: Vec3) -> f32 {
    let cosine = a.dot(b) / (a.length() * b.length());
    if cosine.is_finite() {
        cosine.clamp(-1.0, 1.0)
    } else {
        0.0
    }
}

settings! {
    /// A random number from 0 up to 1. It depends only on the request's random key, the test's
    /// index in its option, and the item's index.
    Random {}
}

impl<H: Host> Test<H> for Random {
    fn check(&mut self, _: &mut Checker) -> Result<TestKind, Problem> {
        Ok(TestKind::NUMBER)
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        for (item, reading) in items.iter().zip(readings) {
            reading.number(scope.random(item));
        }
        Ok(())
    }
}

settings! {
    /// True if the item is outside every claim but the querier's own.
    Unclaimed {}
}

impl<H: Host> Test<H> for Unclaimed {
    fn check(&mut self, _: &mut Checker) -> Result<TestKind, Problem> {
        Ok(TestKind::BOOLEAN.costly().reads_claims())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let (claims, querier) = (scope.claims(), scope.querier().actor);
        for (item, reading) in items.iter().zip(readings) {
            reading.boolean(!claims.is_claimed(item.position, querier));
        }
        Ok(())
    }
}
