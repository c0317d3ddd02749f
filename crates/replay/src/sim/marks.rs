//! An actor's overlays. The page and the line callback both get them from here.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::Vec3;
use skirmish::perception::Sense;
use skirmish::{ActorView, Channels, Event, EventKind, Game, Probe, Projectile, Sim, World};

use crate::{Color, Cone, Mark, Obstacle, Overlay, Overlays, Shape};

/// The angle between the rays that clip a sight cone to walls, in radians.
const RAY_SPACING: f32 = 0.025;
/// The radius of the ring round a remembered position, in metres.
const RING: f32 = 0.3;
/// Wider, since there is usually a body on a warp target.
const WARP_RING: f32 = 0.6;
/// The radius of the ring round a noticeable thing, and of a full awareness meter's.
const WIDE_RING: f32 = 0.8;
/// A projectile is drawn as the distance that it covers in this many seconds.
const STREAK_SECONDS: f32 = 0.04;
const LOSE_SIGHT: Color = Color([0x8f, 0x86, 0x62]);
const REMEMBERED: Color = Color([0xa8, 0x6c, 0x90]);
const DANGER: Color = Color([0xff, 0x6b, 0x6b]);
const SUSPECTED: Color = Color([0xff, 0xd1, 0x4a]);
const NOTICEABLE: Color = Color([0xff, 0x9f, 0x43]);
const SHADOW: Color = Color([0x7c, 0x83, 0xe8]);
const CAMOUFLAGE: Color = Color([0x74, 0xb8, 0x5c]);

/// All of an actor's marks except its weapons. Unless its avoidance is watched, that is recomputed
/// for a step of `dt`.
pub(crate) fn of<G: Game>(
    sim: &Sim<G>,
    actor: ActorView<'_>,
    dt: f32,
    overlays: Overlays,
) -> Vec<Mark> {
    let (world, id) = (sim.world(), actor.id());
    let Some(agent) = actor.agent() else {
        return Vec::new();
    };
    let mut marks = crate::crowd::marks(world.crowd(), agent, dt, overlays);
    if overlays.contains(Overlays::SIGHT) {
        marks.extend(sight(world, actor).into_iter().flatten());
    }
    if overlays.contains(Overlays::STIMULI) {
        stimuli(world, actor, &mut marks);
    }
    if overlays.contains(Overlays::QUERIES) {
        marks.extend(
            sim.last_query(id)
                .into_iter()
                .flat_map(super::queries::marks),
        );
    }
    if overlays.contains(Overlays::CLAIMS) {
        let claim = sim.claims().of(id);
        let claim = claim.map(|claim| circle(Overlay::Claims, claim.position, claim.radius));
        marks.extend(claim.map(|claim| claim.labeled("The spot that it has claimed")));
    }
    super::tactics::marks(actor, overlays, &mut marks);
    if overlays.contains(Overlays::WARPS) {
        for target in actor.warp_targets() {
            marks.push(Mark::new(Overlay::Warps, Shape::Route(vec![target])));
            marks.push(circle(Overlay::Warps, target, WARP_RING).labeled("Its warp target"));
        }
    }
    marks
}

fn circle(overlay: Overlay, center: Vec3, radius: f32) -> Mark {
    Mark::new(overlay, Shape::Circle { center, radius })
}

/// Its sight cone at eye height, and the radius at which it loses sight.
fn sight(world: World<'_>, actor: ActorView<'_>) -> Option<Vec<Mark>> {
    let view = world.perception().cone(actor.id())?;
    let whole = |radius| Cone {
        behind: view.eye.distance(view.apex),
        ..Cone::new(radius, view.half_angle)
    };
    let mut cone = whole(view.radius);
    // A 360-degree cone would fill the whole level, so it is drawn as a ring.
    if view.half_angle < PI {
        let ignore = [actor.id()];
        let rays = (2.0 * view.half_angle / RAY_SPACING).ceil() as usize + 1;
        let reach = |direction: Vec3| {
            let (rim, probe) = (
                view.apex + direction * view.radius,
                Probe::new(Channels::SIGHT, &ignore),
            );
            // The apex may be inside a wall, so rays start level with the eye.
            let start = (view.apex + direction * cone.behind.min(view.radius)).with_y(view.eye.y);
            let share = world.geometry().ray(start, rim, probe).unwrap_or(1.0);
            start.lerp(rim, share).distance(view.apex)
        };
        cone.reaches = cone.directions(actor.pose().yaw, rays).map(reach).collect();
    }
    let mut marks = vec![Mark::new(Overlay::Sight, Shape::Cone(cone))];
    if view.lose_radius > view.radius {
        let outer = Shape::Cone(whole(view.lose_radius));
        marks.push(Mark::new(Overlay::Sight, outer).colored(LOSE_SIGHT));
    }
    Some(marks)
}

fn stimuli(world: World<'_>, actor: ActorView<'_>, marks: &mut Vec<Mark>) {
    let memory = world.perception().memory(actor.id());
    for (source, stimulus) in memory.filter(|(_, stimulus)| !stimulus.expired) {
        let (place, who) = (stimulus.location, world.show_actor(source));
        let sense = format!("{:?}", stimulus.sense).to_lowercase();
        marks.push(if stimulus.sense == Sense::Sight && stimulus.sensed {
            Mark::new(Overlay::Stimuli, Shape::Route(vec![place])).labeled(format!("It sees {who}"))
        } else {
            let ring = circle(Overlay::Stimuli, place, RING);
            let ring = ring.labeled(format!("Where it last knew of {who}, by {sense}"));
            if stimulus.sensed {
                ring
            } else {
                ring.colored(REMEMBERED)
            }
        });
    }
    let suspicions = world.perception().suspicions(actor.id());
    for glimpse in suspicions.filter(|suspicion| suspicion.level < 1.0) {
        let label = format!("A glimpse, {:.0}% noticed", glimpse.level * 100.0);
        let line = Mark::new(Overlay::Stimuli, Shape::Route(vec![glimpse.location]));
        let meter = circle(
            Overlay::Stimuli,
            glimpse.location,
            glimpse.level * WIDE_RING,
        );
        marks.extend([line, meter].map(|mark| mark.colored(SUSPECTED).labeled(&label)));
    }
}

/// The marks that belong to no actor: slots, visibility volumes, noticeable things and doors.
pub(crate) fn of_level(world: World<'_>, overlays: Overlays) -> Vec<Mark> {
    let mut marks = Vec::new();
    if overlays.contains(Overlays::CLAIMS) {
        marks.extend(super::tactics::slots(world));
    }
    if overlays.contains(Overlays::SIGHT) {
        for (_, volume) in world.visibility_volumes() {
            let mut outline = Obstacle::from(&volume.shape).outline;
            outline.extend(outline.first().copied());
            let lit = |light: f32| format!("{:.0}% light", light * 100.0);
            let (color, label) = match volume.light {
                None => (CAMOUFLAGE, "Camouflage".to_owned()),
                Some(light) if light < 1.0 => (SHADOW, format!("A shadow: {}", lit(light))),
                Some(light) => (Overlay::Sight.color(), format!("A light: {}", lit(light))),
            };
            marks.push(
                Mark::new(Overlay::Sight, Shape::Lines(outline))
                    .colored(color)
                    .labeled(label),
            );
        }
    }
    if overlays.contains(Overlays::STIMULI) {
        for (.., place) in world.perception().noticeables() {
            let ring = circle(Overlay::Stimuli, place, WIDE_RING).colored(NOTICEABLE);
            marks.push(ring.labeled("A body or another thing that can be noticed"));
        }
    }
    if overlays.contains(Overlays::DOORS) {
        marks.extend(super::doors::marks(world));
    }
    marks
}

pub(crate) fn weapons(actor: ActorView<'_>) -> impl Iterator<Item = Mark> {
    let weapons = actor.live_weapons();
    weapons.map(|(ends, radius)| Mark::new(Overlay::Weapons, Shape::Blade { ends, radius }))
}

/// The projectiles in flight, and the areas that are about to go off.
pub(crate) fn attacks(world: World<'_>) -> impl Iterator<Item = Mark> {
    let areas = world.pending_blasts().flat_map(|blast| {
        // The inner ring reaches the outer one as the blast goes off.
        let inner = blast.radius / (1.0 + blast.seconds_left);
        let label = format!("An area that goes off in {:.1} s", blast.seconds_left);
        let ring = |radius| circle(Overlay::Weapons, blast.position, radius).colored(DANGER);
        [ring(blast.radius).labeled(label), ring(inner)]
    });
    world.projectiles().map(projectile).chain(areas)
}

/// A line for each shot that landed in the step in which it was fired.
pub(crate) fn tracers(world: World<'_>, events: &[Event]) -> impl Iterator<Item = Mark> {
    let mut muzzles = BTreeMap::new();
    events.iter().filter_map(move |event| match event.kind {
        EventKind::Fired {
            projectile,
            position,
            ..
        } => {
            muzzles.insert(projectile, position);
            None
        }
        EventKind::Impact {
            projectile,
            position,
            target,
            ..
        } => {
            let line = vec![muzzles.remove(&projectile)?, position];
            let met = target.map_or("nobody".to_owned(), |id| world.show_actor(id));
            let label = format!(
                "A shot by {}, which met {met}",
                world.show_actor(event.actor)
            );
            Some(Mark::new(Overlay::Weapons, Shape::Lines(line)).labeled(label))
        }
        _ => None,
    })
}

fn projectile(projectile: &Projectile) -> Mark {
    let (head, radius) = (projectile.position, projectile.radius);
    let ends = [head - projectile.velocity * STREAK_SECONDS, head];
    Mark::new(Overlay::Weapons, Shape::Blade { ends, radius }).labeled("A projectile")
}
