//! Adding, removing and looking up off-mesh links.

use std::sync::Arc;

use super::link_store::LinkSlot;
use super::navmesh::NavMesh;
use crate::ids::LinkId;
use crate::link::{Link, LinkError, LinkStatus};

impl NavMesh {
    /// Adds an off-mesh link. Use [`Self::link`] to see whether its ends are attached to the mesh.
    /// They are attached again whenever a tile near them changes.
    ///
    /// # Errors
    /// If an end is not finite, or the cost or reach is out of range.
    #[doc(alias("off_mesh_link"))]
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, LinkError> {
        link.check()?;
        self.invalidate_derived();
        let links = Arc::make_mut(&mut self.links);
        let slot = links.free.pop_first().unwrap_or_else(|| {
            links.slots.push(LinkSlot::default());
            links.slots.len() as u32 - 1
        });
        Ok(links.attach(slot, link, &self.tiles))
    }

    /// Removes a link and returns it, or `None` if the id is stale or the link is generated.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        self.link(id).filter(|_| !id.is_generated())?;
        self.invalidate_derived();
        let links = Arc::make_mut(&mut self.links);
        links.slots[id.slot as usize].generation = id.generation.wrapping_add(1);
        links.free.insert(id.slot);
        links.detach(id.slot, &self.tiles)
    }

    /// Switches a link on or off, which rebuilds nothing. Returns whether it was on, or `None`
    /// if the id is stale or the link is generated.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Option<bool> {
        let was_enabled = self.link(id).filter(|_| !id.is_generated())?.link.enabled;
        if was_enabled != enabled {
            let slot = &mut Arc::make_mut(&mut self.links).slots[id.slot as usize];
            slot.status.as_mut()?.link.enabled = enabled;
            self.bump_revision();
        }
        Some(was_enabled)
    }

    /// A link and where it is attached, or `None` if the id is stale.
    pub fn link(&self, id: LinkId) -> Option<&LinkStatus> {
        self.links.get(id)
    }

    /// Every link: those that were added, attached or not, and then the generated ones.
    pub fn links(&self) -> impl Iterator<Item = &LinkStatus> {
        self.links.iter()
    }
}
