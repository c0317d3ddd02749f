//! What a game or a scenario says of a platform.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::adapters::crowd_navmesh::{NavPlatform, PlatformRoute, Service};
use crate::base::{Fault, check_ranges};
use crate::navmesh::{Flags, Level};
use crate::terrain::Scenery;

/// Ground with a pose of its own: a lift, a ferry or a ship. It is baked once, in its own frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Platform {
    /// Its triangles, in its own frame. They stop rays wherever it goes.
    pub scenery: Arc<Scenery>,
    /// Where it goes, and where it stops.
    pub route: PlatformRoute,
    /// Nobody boards while it has this many on it. By default as many as have room.
    pub capacity: Option<u16>,
    /// What filters see of it, as of a link. By default [`Flags::LINK`].
    pub flags: Flags,
}

impl Platform {
    /// A platform of any shape.
    pub fn new(scenery: impl Into<Scenery>, route: PlatformRoute) -> Self {
        Self {
            scenery: Arc::new(scenery.into()),
            route,
            capacity: None,
            flags: Flags::LINK,
        }
    }

    /// A plain floor of this width and depth, with the middle of its top at the origin.
    pub fn slab(size: Vec2, route: PlatformRoute) -> Self {
        /// In metres.
        const THICKNESS: f32 = 0.2;
        let corner = Vec3::new(size.x, 0.0, size.y) / 2.0;
        Self::new(Level::cuboid(-corner - Vec3::Y * THICKNESS, corner), route)
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let route = &self.route;
        check_ranges(route)?;
        Fault::unless_positive("speed", route.speed)?;
        Fault::unless_positive("turn_rate_degrees", route.turn_rate_degrees)?;
        let (stops, limit) = (route.stops().len(), NavPlatform::MAX_STOPS);
        let (field, cause): (_, String) = if route.waypoints.is_empty() {
            (
                "waypoints",
                "a platform needs at least one of `waypoints`, where it starts".into(),
            )
        } else if stops > limit {
            (
                "waypoints",
                format!("a platform has at most {limit} stops, but this has {stops}"),
            )
        } else if route.service == Service::OnCall && route.waypoints.len() > 1 && stops < 2 {
            let cause = "a platform that runs `OnCall` needs two stops, or it would never move; \
                give it another `service`, such as `Loop`";
            ("waypoints", cause.into())
        } else if self.capacity == Some(0) {
            ("capacity", "`capacity` is 0, but must be at least 1".into())
        } else {
            return Ok(());
        };
        Err(Fault::about(field, cause))
    }
}
