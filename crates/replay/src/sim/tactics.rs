//! The marks and the table of smart objects, cover and squads.

use skirmish::motion_warp::forward;
use skirmish::smart_objects::{CoverHeight, SlotState};
use skirmish::{ActorView, HeldCover, World};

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
    world.slots().flat_map(move |slot| {
        let (center, radius) = (slot.pose().position, RING);
        let line = vec![center, center + forward(slot.pose().yaw) * (2.0 * RING)];
        let held = |how, id| {
            (
                Overlay::Claims.color(),
                format!("{how} by {}", world.show_actor(id)),
            )
        };
        let (color, state) = match slot.state() {
            _ if !slot.is_enabled() => (DISABLED, "disabled".to_owned()),
            SlotState::Free => (FREE, "free".to_owned()),
            SlotState::Claimed(id) => held("claimed", id),
            SlotState::Occupied(id) => held("in use", id),
        };
        let label = format!("A slot of {}: {state}", slot.name());
        let mark = |shape| Mark::new(Overlay::Claims, shape).colored(color);
        [
            mark(Shape::Circle { center, radius }).labeled(label),
            mark(Shape::Lines(line)),
        ]
    })
}

/// What an actor has claimed, and the map of its search.
pub(crate) fn marks(actor: ActorView<'_>, overlays: Overlays, marks: &mut Vec<Mark>) {
    if overlays.contains(Overlays::CLAIMS) {
        let claim = |shape| Mark::new(Overlay::Claims, shape);
        let slot = actor.slot().map(|slot| slot.pose().position);
        marks.extend(
            slot.map(|place| {
                claim(Shape::Route(vec![place])).labeled("The slot that it has claimed")
            }),
        );
        if let Some(slot) = actor.formation_slot() {
            let (center, radius) = (slot.position, RING);
            let shapes = [Shape::Circle { center, radius }, Shape::Route(vec![center])];
            marks.extend(shapes.map(|shape| claim(shape).labeled("Its place in the formation")));
        }
        // A bracket that opens away from the wall.
        if let Some(held) = actor.cover() {
            let (cover, label) = (held.cover, format!("Its cover: {}", describe_cover(&held)));
            let corners = [(-1.0, 0.3), (-1.0, -1.0), (1.0, -1.0), (1.0, 0.3)];
            let corners =
                corners.map(|(x, z)| glam::Vec3::new(x, 0.0, z) * cover.body.radius * 1.2);
            let outline = corners.map(|corner| cover.pose.transform_point(corner));
            marks.push(claim(Shape::Lines(outline.into())).labeled(label).colored(
                match cover.height {
                    CoverHeight::Low => LOW_COVER,
                    CoverHeight::High => HIGH_COVER,
                },
            ));
        }
    }
    if let Some(search) = actor
        .search()
        .filter(|_| overlays.contains(Overlays::QUERIES))
    {
        let places = search.places().map(|(place, weight)| (place, Some(weight)));
        let map = Mark::new(Overlay::Queries, Shape::Scores(places.collect()));
        marks.push(map.labeled("How likely the search's target is to be there"));
    }
}

fn describe_cover(held: &HeldCover) -> String {
    let state = match held.peek {
        Some(peek) => format!("peeking {peek:?}"),
        None if held.is_in => "hiding".to_owned(),
        None => "claimed".to_owned(),
    };
    let (height, at) = (held.cover.height, place(held.cover.pose.position));
    format!("{height:?} at {at}, {state}").to_lowercase()
}

/// `None` for an actor that has no squad, slot, cover or search.
pub(crate) fn table(actor: ActorView<'_>) -> Option<Section> {
    let mut rows = Vec::new();
    if let Some(squad) = actor.squad() {
        let size = squad.members().len();
        rows.push((
            "Squad",
            format!("{} {}, of {size}", squad.name(), squad.id()),
        ));
        rows.extend(squad.leader().map(|it| ("Leader", it.to_string())));
    }
    rows.extend(actor.role_name().map(|role| ("Role", role.to_owned())));
    if let Some(slot) = actor.slot() {
        let is_used = matches!(slot.state(), SlotState::Occupied(_));
        let state = if is_used { "in use" } else { "claimed" };
        rows.push(("Slot", format!("{}, {state}", slot.name())));
    }
    rows.extend(actor.cover().map(|held| ("Cover", describe_cover(&held))));
    if let Some(slot) = actor.formation_slot() {
        let (metres, speed) = (slot.position.distance(actor.position()), slot.speed);
        rows.push((
            "Formation",
            format!("{metres:.1} m from its place, at {speed:.1} m/s"),
        ));
    }
    if let Some(search) = actor.search() {
        rows.push((
            "Search",
            match search.is_exhausted() {
                true => "nowhere is left".to_owned(),
                false => format!("{} places are left", search.places().count()),
            },
        ));
        rows.extend(
            search
                .goal(actor.id())
                .map(|goal| ("\u{b7} looks at", place(goal))),
        );
    }
    (!rows.is_empty()).then(|| {
        let mut section = Section::new("Tactics");
        for (name, value) in rows {
            section.row(name, value);
        }
        section
    })
}
