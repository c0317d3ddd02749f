//! New definitions on ground that was baked for earlier ones.

use super::Catalog;
use crate::base::{Body, Kind, Table};
use crate::navmesh::BakeSettings;
use crate::terrain::{Scenery, Surface, Terrain, are_near_in_size};

impl Catalog {
    /// This catalog with its meshes in the order of `former`'s, if it names the same ones in
    /// another order.
    pub(crate) fn in_mesh_order_of(&self, former: &Self) -> Option<Self> {
        let (own, order) = (&self.terrain.meshes, &former.terrain.meshes);
        if !self.terrain.names_its_meshes || own.names().eq(order.names()) {
            return None;
        }
        let indices = own.names().map(|name| order.index(name));
        let indices: Vec<_> = indices.collect::<Option<_>>()?;
        let mut reordered = self.clone();
        reordered.terrain.meshes = order.map(|name, baked| *own.named(name).unwrap_or(baked));
        reordered.kinds = self.kinds.map(|_, kind| {
            let mut kind = kind.clone();
            kind.agent.layer.mesh = indices[usize::from(kind.agent.layer.mesh)] as u16;
            kind
        });
        Some(reordered)
    }

    /// The changes since `former` that will not take effect until the ground is baked again.
    /// `wanted` is this catalog before it was fitted to the ground.
    pub(crate) fn unbaked_changes(
        &self,
        wanted: &Self,
        former: &Self,
        terrain: &Terrain,
    ) -> Vec<String> {
        let mut changes = match self.terrain.names_its_meshes {
            true => self.changed_meshes(former),
            false => self.changed_sizes(wanted, former),
        };
        let mut surfaces: Vec<Surface> = Vec::new();
        for (_, surface) in terrain.scenery().flat_map(Scenery::faces) {
            if !surfaces.contains(surface) {
                surfaces.push(*surface);
            }
        }
        let (old, new) = (&former.terrain, &self.terrain);
        for (name, before, after) in renumbered(&old.areas, &new.areas) {
            if (surfaces.iter()).any(|it| it.area == Some(before) || it.area == Some(after)) {
                changes.push(format!(
                    "the level has another number for the area `{name}`"
                ));
            }
        }
        for (name, before, after) in renumbered(&old.channels, &new.channels) {
            if (surfaces.iter()).any(|it| it.blocks.contains(before) != it.blocks.contains(after)) {
                changes.push(format!(
                    "the level has another number for the channel `{name}`"
                ));
            }
        }
        changes
    }

    fn changed_meshes(&self, former: &Self) -> Vec<String> {
        let pairs = self.meshes().zip(former.meshes());
        pairs
            .filter(|((_, new), (_, old))| new != old)
            .map(|((name, _), _)| format!("the mesh `{name}` has its old settings"))
            .collect()
    }

    fn changed_sizes(&self, wanted: &Self, former: &Self) -> Vec<String> {
        let size = |kind: &Kind| (kind.def.radius, kind.def.height);
        let pairs = self.kinds.iter().zip(wanted.kinds.iter());
        let misfits = pairs.filter_map(|((name, kind), (_, unfitted))| {
            let old = former.kinds.index(name).map(|index| &former.kinds[index]);
            let (has, needs) = (self.mesh_of(kind), wanted.mesh_of(unfitted));
            let is_misfit = kind.def.body != Body::External
                && old.map(size) != Some(size(kind))
                && !are_near_in_size(has, needs);
            is_misfit.then(|| {
                format!(
                    "the archetype `{name}` walks on a mesh for radius {} and height {}",
                    has.agent_radius, has.agent_height
                )
            })
        });
        misfits.collect()
    }

    fn mesh_of(&self, kind: &Kind) -> &BakeSettings {
        &self.terrain.meshes[u32::from(kind.agent.layer.mesh)]
    }
}

/// Each name that is in both tables with different values, with the old value and the new.
fn renumbered<'a, T: Copy + PartialEq>(
    old: &'a Table<T>,
    new: &'a Table<T>,
) -> impl Iterator<Item = (&'a str, T, T)> {
    let both =
        (old.iter()).filter_map(|(name, before)| Some((name, *before, new[new.index(name)?])));
    both.filter(|(_, before, after)| before != after)
}
