//! Montages, and those of their defaults that depend on the rest of the montage.

use glam::Vec3;

use super::{Element, Mistake, Span};
use crate::defs::{Clip, Grip, MontageDef, Window};
use crate::motion_warp::Aim;

pub(super) fn montage(value: &Span) -> Result<(Option<Clip>, MontageDef), Vec<Mistake>> {
    let mut element = Element::new(value)?;
    let mut written = element.clone();
    let (clip, mut def): (_, MontageDef) = (element.parse("clip")?, element.take_rest()?);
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
    // Bones point along +Y, so the usual -Z would hold the weapon across the bone.
    for (window, span) in def.windows.iter_mut().zip(written.items("windows")?) {
        if let Window::Weapon(weapon) = &mut window.payload
            && matches!(weapon.grip, Grip::Bone(_))
        {
            let payload = Element::new(&span)?.required("payload")?;
            if !Element::new(&payload)?.has("tip") {
                weapon.tip = Vec3::Y;
            }
        }
    }
    Ok((clip, def))
}
