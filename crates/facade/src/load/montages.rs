//! Montages, and those of their defaults that depend on the rest of the montage.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Element, Mistake, Span};
use crate::animation::{Clip, MontageDef, Window};
use crate::combat::Grip;
use crate::import::Rig;
use crate::motion_warp::Aim;

pub(super) fn montage(
    value: &Span,
    rigs: &BTreeMap<String, Rig>,
) -> Result<(Option<Clip>, MontageDef), Vec<Mistake>> {
    let mut element = Element::new(value)?;
    let mut written = element.clone();
    let (clip, mut def): (Option<Clip>, MontageDef) =
        (element.parse("clip")?, element.take_rest()?);
    if !written.has("length") {
        def.length = def
            .root
            .last()
            .map_or(def.length, |key| key.time.max(def.length));
    }
    // A target here is a point, which has no yaw to match, or an actor: to match the yaw of one
    // that faces the attacker would turn the attacker's back on it.
    for (warp, span) in def.warps.iter_mut().zip(written.items("warps")?) {
        if !Element::new(&span)?.has("aim") {
            warp.aim = Aim::Facing;
        }
    }
    // Where bones point along +Y, the usual -Z would hold the weapon across the bone.
    let rig = clip.as_ref().and_then(|clip| rigs.get(&clip.rig));
    let points_along_y = |bone: &str| {
        let offset = rig.and_then(|rig| rig.rest_offset(bone));
        offset.is_some_and(|offset| offset.y > offset.x.abs().max(offset.z.abs()))
    };
    for (window, span) in def.windows.iter_mut().zip(written.items("windows")?) {
        if let Window::Weapon(weapon) = &mut window.payload
            && matches!(&weapon.grip, Grip::Bone(bone) if points_along_y(bone))
        {
            let payload = Element::new(&span)?.required("payload")?;
            if !Element::new(&payload)?.has("tip") {
                weapon.tip = Vec3::Y;
            }
        }
    }
    Ok((clip, def))
}
