//! Services that hold something for as long as their branch is active.

use super::patterns::{describe, holding};
use super::settings;
use crate::adapters::tree_blackboard::Param;
use crate::defs::{Fault, Game, check_ranges};
use crate::motion_warp::TargetId;
use crate::nodes::{AnyService, Bind, TreeBuilder};

node! {
    /// A service that turns the actor towards a point or an actor. Of several, the innermost wins.
    OrientToTarget {
        /// A Vector or Object key.
        target: String,
        /// The interpolation speed; 0 turns at once. By default the archetype's, which is 5.
        speed: Option<f32>,
    }
}

/// Unreal's name for [`OrientToTarget`].
pub type DefaultFocus = OrientToTarget;

impl<G: Game> Bind<G, AnyService<G>> for OrientToTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let (target, speed) = (tree.place(&self.target)?, self.speed);
        let description = describe("OrientToTarget", self);
        Ok(holding(
            description,
            move |call| call.place(target),
            move |call, place| call.focus(place, speed),
        ))
    }
}

node! {
    /// A service that makes the actor strafe: it no longer turns to where it walks, and keeps to
    /// its archetype's strafing speed.
    Strafing {
        /// A tag that it has meanwhile.
        tag: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Strafing {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let tag = self
            .tag
            .as_deref()
            .map(|name| tree.catalog().tag(name))
            .transpose()?;
        Ok(holding(
            describe("Strafing", self),
            |_| Some(()),
            move |call, ()| call.strafe(tag),
        ))
    }
}

node! {
    /// A service that claims a spot, so that others' `Unclaimed` tests pass it over.
    Claim {
        /// A Vector or Object key.
        spot: String,
        /// In metres. Default 1.
        radius: Param = 1.0,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Claim {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        check_ranges(self)?;
        let (spot, radius) = (tree.place(&self.spot)?, tree.param(&self.radius)?);
        Ok(holding(
            describe("Claim", self),
            move |call| call.position(spot),
            move |call, point| {
                let radius = radius.read(call.board);
                call.claim(point, radius)
            },
        ))
    }
}

node! {
    /// A service that keeps a warp target on a point or an actor.
    UpdateWarpTarget {
        /// The name that montages know the target by.
        warp: String,
        /// A Vector or Object key.
        target: String,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for UpdateWarpTarget {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let montages = tree.catalog().montages.iter();
        let warps = montages.flat_map(|(_, montage)| &montage.timeline.definition().warps);
        let known: Vec<_> = warps.map(|warp| &warp.target).collect();
        if !known.contains(&&self.warp) && tree.catalog().is_whole {
            return Err(Fault::unknown("warp target", &self.warp, known));
        }
        let (name, target) = (
            TargetId::new(&self.warp),
            tree.place(&self.target)
                .map_err(Fault::in_field("target"))?,
        );
        let description = describe("UpdateWarpTarget", self);
        Ok(holding(
            description,
            move |call| call.place(target),
            move |call, place| call.warp_target(name, place),
        ))
    }
}
