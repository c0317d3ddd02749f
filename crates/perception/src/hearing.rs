//! Whether a listener hears a noise, how loud, and from where.

use crate::actor::{Actor, Actors};
use crate::config::ListenerConfig;
use crate::{Acoustics, ActorId, OcclusionSettings, Sense, SoundRay, Tag, Verdict};
use glam::Vec3;

/// A noise with its location worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sound<Id> {
    pub instigator: Option<Id>,
    pub location: Vec3,
    pub loudness: f32,
    pub max_range: f32,
    pub tag: Tag,
    /// How far above `location` the line to a listener starts.
    pub height: f32,
}

/// One way by which a noise arrives.
#[derive(Clone, Copy)]
struct Arrival {
    /// How far away it would be on open ground, to be as hard to hear.
    distance: f32,
    /// The fraction of its loudness that the walls let through.
    transmitted: f32,
    location: Vec3,
}

impl<Id: ActorId> Sound<Id> {
    /// How far it carries for a listener with this range.
    pub fn reach(&self, range: f32) -> f32 {
        self.loudness
            * if self.max_range > 0.0 {
                range.min(self.max_range)
            } else {
                range
            }
    }

    /// Its strength for a listener and where it seems to come from, or why it is not heard.
    pub fn heard_by(
        &self,
        actors: &Actors<Id>,
        me: &Actor<Id>,
        config: &ListenerConfig<Id>,
        acoustics: &dyn Acoustics<Id>,
    ) -> Result<(f32, Vec3), Verdict> {
        let profile = &*config.senses.0;
        if self.instigator == Some(me.id) {
            return Err(Verdict::Itself);
        }
        let hearing = profile
            .settings
            .hearing
            .as_ref()
            .filter(|_| config.has(Sense::Hearing));
        let hearing = hearing.ok_or(Verdict::Disabled)?;
        if !hearing
            .detects
            .accepts(config.attitude_to_id(actors, me, self.instigator))
        {
            return Err(Verdict::Affiliation);
        }
        if profile
            .heard_tags
            .as_ref()
            .is_some_and(|tags| !tags.contains(&self.tag))
        {
            return Err(Verdict::Tag);
        }
        let (ear, reach) = (me.eye(profile), self.reach(hearing.range));
        let mut arrival = Arrival {
            distance: self.location.distance(ear),
            transmitted: 1.0,
            location: self.location,
        };
        if self.loudness == 0.0 || arrival.distance > reach || arrival.distance.is_infinite() {
            return Err(Verdict::Range);
        }
        if let Some(occlusion) = hearing.occlusion {
            let ray = SoundRay {
                from: self.location + Vec3::Y * self.height,
                to: ear,
                listener: me.id,
                instigator: self.instigator,
                reach,
            };
            arrival = past_walls(arrival, ray, occlusion, acoustics).ok_or(Verdict::Occluded)?;
        }
        let fades = hearing.falloff && arrival.distance > 0.0;
        let falloff = if fades {
            1.0 - arrival.distance / reach
        } else {
            1.0
        };
        Ok((
            self.loudness * arrival.transmitted * falloff,
            arrival.location,
        ))
    }
}

/// The better of the way through the walls and the way round them, if either is within reach.
fn past_walls<Id: Copy>(
    open: Arrival,
    ray: SoundRay<Id>,
    occlusion: OcclusionSettings,
    acoustics: &dyn Acoustics<Id>,
) -> Option<Arrival> {
    let walls = acoustics.walls(&ray);
    if walls == 0 {
        return Some(open);
    }
    let transmitted = libm::powf(occlusion.through_walls, walls as f32);
    let through = Some(Arrival {
        distance: open.distance / transmitted,
        transmitted,
        ..open
    })
    .filter(|through| through.distance.is_finite() && through.distance <= ray.reach);
    if !occlusion.around_corners {
        return through;
    }
    let reach = through.map_or(ray.reach, |through| through.distance);
    let path = acoustics.path(&SoundRay { reach, ..ray });
    let around = path
        .filter(|path| path.length.is_finite() && path.length <= reach)
        .map(|path| Arrival {
            // A path runs along the floor, and can so be a little shorter than the line to the ear.
            distance: path.length.max(open.distance),
            transmitted: 1.0,
            location: path.last_corner.unwrap_or(open.location),
        });
    around.or(through)
}
