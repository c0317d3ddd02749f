//! The marks and the table of smart objects, cover and squads.

use skirmish::motion_warp::forward;
use skirmish::smart_objects::{CoverHeight, SlotState};
use skirmish::{ActorView, World};

use super::name;
use crate::crowd::place;
use crate::{Color, Mark, Overlay, Overlays, Section, Shape};

/// The radius of the ring round a slot or a place in a formation, in metres.
const RING: f32 = 0.25;
const FREE: Color = Color([0x7c, 0x74, 0xa8]);
const DISABLED: Color = Color([0x55, 0x58, 0x66]);
const LOW_COVER: Color = Color([0xff, 0xd2, 0x4a]);
const HIGH_COVER: Color = Color([0xff, 0x7a, 0x9c]);

/// A ring round each slot, with a line the way that its user faces.
pub(crate) fn slots(world: World<'_>) -> impl Iterator<Item = Mark> {
    world.slots().flat_map(|slot| {
        let (center, radius) = (slot.pose().position, RING);
        let line = vec![center, center + forward(slot.pose().yaw) * (2.0 * RING)];
        let color = match slot.state() {
            _ if !slot.is_enabled() => DISABLED,
            SlotState::Free => FREE,
            _ => Overlay::Claims.color(),
        };
        [Shape::Circle { center, radius }, Shape::Lines(line)]
            .map(|shape| Mark::new(Overlay::Claims, shape).colored(color))
    })
}

/// What an actor has claimed, and the map of its search.
pub(crate) fn marks(actor: ActorView<'_>, overlays: Overlays, marks: &mut Vec<Mark>) {
    if overlays.contains(Overlays::CLAIMS) {
        let claim = |shape| Mark::new(Overlay::Claims, shape);
        let slot = actor.slot().map(|slot| slot.pose().position);
        marks.extend(slot.map(|place| claim(Shape::Route(vec![place]))));
        if let Some(slot) = actor.formation_slot() {
            let (center, radius) = (slot.position, RING);
            marks.push(claim(Shape::Circle { center, radius }));
        }
        // A bracket that opens away from the wall.
        if let Some(cover) = actor.cover().map(|held| held.cover) {
            let corners = [(-1.0, 0.3), (-1.0, -1.0), (1.0, -1.0), (1.0, 0.3)];
            let corners =
                corners.map(|(x, z)| glam::Vec3::new(x, 0.0, z) * cover.body.radius * 1.2);
            let outline = corners.map(|corner| cover.pose.transform_point(corner));
            marks.push(
                claim(Shape::Lines(outline.into())).colored(match cover.height {
                    CoverHeight::Low => LOW_COVER,
                    CoverHeight::High => HIGH_COVER,
                }),
            );
        }
    }
    if let Some(search) = actor
        .search()
        .filter(|_| overlays.contains(Overlays::QUERIES))
    {
        let places = search.places().map(|(place, weight)| (place, Some(weight)));
        marks.push(Mark::new(Overlay::Queries, Shape::Scores(places.collect())));
    }
}

/// `None` for an actor that has no squad, slot or cover.
pub(crate) fn table(world: World<'_>, actor: ActorView<'_>) -> Option<Section> {
    let mut rows = Vec::new();
    if let Some(squad) = actor.squad() {
        let size = squad.members().len();
        rows.push((
            "Squad",
            format!("{} {}, of {size}", squad.name(), squad.id()),
        ));
        rows.extend(squad.leader().map(|it| ("Leader", name(world, it.id()))));
    }
    rows.extend(actor.role_name().map(|role| ("Role", role.to_owned())));
    if let Some(slot) = actor.slot() {
        let is_used = matches!(slot.state(), SlotState::Occupied(_));
        let state = if is_used { "in use" } else { "claimed" };
        rows.push(("Slot", format!("{}, {state}", slot.name())));
    }
    if let Some(held) = actor.cover() {
        let state = match held.peek {
            Some(peek) => format!("peeking {peek:?}"),
            None if held.is_in => "hiding".to_owned(),
            None => "claimed".to_owned(),
        };
        let (height, at) = (held.cover.height, place(held.cover.pose.position));
        rows.push((
            "Cover",
            format!("{height:?} at {at}, {state}").to_lowercase(),
        ));
    }
    (!rows.is_empty()).then(|| {
        let mut section = Section::new("Tactics");
        for (name, value) in rows {
            section.row(name, value);
        }
        section
    })
}
