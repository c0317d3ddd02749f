//! The overlay of the platforms.

use glam::Vec3;
use skirmish::PlatformView;

use crate::{Color, Mark, Overlay, Shape};

const OPEN: Color = Color([0x6e, 0xe7, 0xa0]);
const CLOSED: Color = Color([0x7c, 0x8a, 0xa5]);
/// The radius of the ring where agents step off, in metres.
const RING: f32 = 0.25;

/// The box round a platform, and a ring at each stop for the smallest agents that fit on it.
pub(crate) fn marks(platform: PlatformView<'_>) -> impl Iterator<Item = Mark> {
    let (navigation, faces) = (platform.navigation(), platform.definition().scenery.faces());
    let corners = faces.iter().flat_map(|(corners, _)| *corners);
    let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), corner| {
        (low.min(corner), high.max(corner))
    });
    let outline = [(low, low), (low, high), (high, high), (high, low)]
        .map(|(x, z)| navigation.pose.to_world(Vec3::new(x.x, 0.0, z.z)));
    let number = platform.id().number();
    let rings = (0..navigation.stops().len() as u16).filter_map(move |stop| {
        let mut meshes = (0..).take_while(|&mesh| navigation.deck(mesh).is_some());
        let center = meshes
            .find_map(|mesh| navigation.entrance(mesh, stop))?
            .ground;
        let ring = Mark::new(
            Overlay::Platforms,
            Shape::Circle {
                center,
                radius: RING,
            },
        );
        let (color, state) = match platform.open_stop() == Some(stop) {
            true => (OPEN, "open"),
            false => (CLOSED, "closed"),
        };
        let calls = platform.calls().filter(|call| call.stop == stop).count();
        let label =
            format!("Stop {stop} of platform {number}: {state}; {calls} want to get on or off");
        Some(ring.colored(color).labeled(label))
    });
    let label = match platform.open_stop() {
        Some(stop) => format!("Platform {number}: open at stop {stop}"),
        None => format!("Platform {number}: not open at any stop"),
    };
    [Mark::new(Overlay::Platforms, Shape::Polygon(outline.into())).labeled(label)]
        .into_iter()
        .chain(rings)
}
