//! Tests against the game's colliders.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{EYE_HEIGHT, WAIST_HEIGHT};
use crate::{
    Category, Checker, Context, Domain, Flag, Heading, Host, Item, Name, Number, Problem, Reading,
    Scope, Solid, Test, TestKind, macros::settings,
};

/// The actors at the two ends of a trace, for it to ignore.
pub(super) fn ignored<Id>(actors: [Option<Id>; 2]) -> ArrayVec<Id, 2> {
    actors.into_iter().flatten().collect()
}

/// What a test casts or overlaps. Sizes are from 0 to 10,000 metres. Boxes are world-aligned and
/// capsules upright.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Shape {
    /// A ray. Only for traces.
    Line,
    /// A box.
    Box {
        /// Half its size along X, Y and Z.
        half_extents: [Number; 3],
    },
    /// A sphere.
    Sphere {
        /// Its radius.
        radius: Number,
    },
    /// A capsule.
    Capsule {
        /// Its radius.
        radius: Number,
        /// Half its height, caps included. Less than `radius` gives a sphere.
        half_height: Number,
    },
}

impl Shape {
    /// A box with these half extents.
    pub fn cuboid(half_extents: Vec3) -> Self {
        Self::Box {
            half_extents: half_extents.to_array().map(Number::Constant),
        }
    }

    /// A sphere.
    pub fn sphere(radius: impl Into<Number>) -> Self {
        Self::Sphere {
            radius: radius.into(),
        }
    }

    /// An upright capsule. The half height includes the caps.
    pub fn capsule(radius: impl Into<Number>, half_height: impl Into<Number>) -> Self {
        Self::Capsule {
            radius: radius.into(),
            half_height: half_height.into(),
        }
    }

    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        let mut size = |field, number| checker.number(field, number, Domain::Size).map(drop);
        match self {
            Self::Line => Ok(()),
            Self::Box { half_extents } => half_extents
                .iter_mut()
                .try_for_each(|half| size("half_extents", half)),
            Self::Sphere { radius } => size("radius", radius),
            Self::Capsule {
                radius,
                half_height,
            } => {
                size("radius", radius)?;
                size("half_height", half_height)
            }
        }
    }

    fn solid<H: Host>(&self, scope: &Scope<'_, '_, H>) -> Solid {
        match self {
            Self::Line => Solid::Point,
            Self::Box { half_extents } => Solid::Box {
                half_extents: half_extents
                    .each_ref()
                    .map(|half| scope.number(half))
                    .into(),
            },
            Self::Sphere { radius } => Solid::Sphere {
                radius: scope.number(radius),
            },
            Self::Capsule {
                radius,
                half_height,
            } => {
                let radius = scope.number(radius);
                Solid::Capsule {
                    radius,
                    half_height: scope.number(half_height).max(radius),
                }
            }
        }
    }
}

settings! {
    /// True if the trace between the item and a context is blocked, so by default it keeps hidden
    /// spots. The item's and the context's own actors do not block it. By default it runs from
    /// waist height at the item to eye height at the context.
    #[doc(alias = "line_of_sight")]
    Trace {
        /// The context. Default: the querier.
        to: Context = Context::Querier,
        /// The direction of the trace. Default: from the item.
        heading: Heading = Heading::ToContext,
        /// What is cast. Default: a line.
        shape: Shape = Shape::Line,
        /// Metres above the item, up to 1e7 either way. Default: 0.9.
        item_height: Number = WAIST_HEIGHT,
        /// Metres above the context, up to 1e7 either way. Default: 1.6.
        context_height: Number = EYE_HEIGHT,
    }
    optional {
        /// The collision channel. Default: the game's default channel.
        channel: Name,
    }
}

impl<H: Host> Test<H> for Trace {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        checker.note(self.heading);
        checker.context("to", &mut self.to)?;
        checker.number("item_height", &mut self.item_height, Domain::Coordinate)?;
        checker.number(
            "context_height",
            &mut self.context_height,
            Domain::Coordinate,
        )?;
        checker.names(Category::Channel, &mut self.channel);
        self.shape.check(checker)?;
        Ok(TestKind::BOOLEAN.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let geometry = scope.geometry()?;
        let probe = scope.probe(self.shape.solid(scope), self.channel.as_ref());
        let item_lift = Vec3::Y * scope.number(&self.item_height);
        for member in scope.members(&self.to).iter() {
            let end = member.position + Vec3::Y * scope.number(&self.context_height);
            for (item, reading) in items.iter().zip(&mut *readings) {
                let ignore = &ignored([item.actor, member.actor]);
                let (from, to) = self.heading.ends(end, item.position + item_lift);
                reading.boolean(geometry.blocked(&crate::Probe { ignore, ..probe }, from, to));
            }
        }
        Ok(())
    }
}

settings! {
    /// True if a shape at the item touches anything.
    Overlap {
        /// The shape. Default: a box of half extent 0.1.
        shape: Shape = Shape::cuboid(Vec3::splat(0.1)),
        /// From the item to the shape's centre, in metres, up to 1e7 along each axis. Default:
        /// 0.9 up, clear of the ground.
        offset: Vec3 = Vec3::Y * WAIST_HEIGHT,
        /// Whether the querier's own body is ignored. Default: true.
        ignore_querier: Flag = true,
    }
    optional {
        /// The collision channel. Default: the game's default channel.
        channel: Name,
    }
}

impl<H: Host> Test<H> for Overlap {
    fn check(&mut self, checker: &mut Checker) -> Result<TestKind, Problem> {
        if self.shape == Shape::Line {
            return Err(Problem::setting(
                "shape",
                "must be a box, a sphere or a capsule",
            ));
        }
        checker.vector("offset", self.offset, Domain::Coordinate)?;
        checker.flag(&mut self.ignore_querier)?;
        checker.names(Category::Channel, &mut self.channel);
        self.shape.check(checker)?;
        Ok(TestKind::BOOLEAN.costly())
    }

    fn measure(
        &self,
        scope: &Scope<'_, '_, H>,
        items: &mut [Item<H::Id>],
        readings: &mut [Reading],
    ) -> Result<(), Problem> {
        let geometry = scope.geometry()?;
        let mut probe = scope.probe(self.shape.solid(scope), self.channel.as_ref());
        if !scope.flag(&self.ignore_querier) {
            probe.ignore = &[];
        }
        for (item, reading) in items.iter().zip(readings) {
            reading.boolean(geometry.overlaps(&probe, item.position + self.offset));
        }
        Ok(())
    }
}
