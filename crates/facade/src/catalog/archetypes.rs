//! Resolves the names in an archetype.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Catalog;
use crate::base::{Archetype, Body, Fault, Kind, LinkMontages, fingerprint, found_in};
use crate::blackboard::Schema;
use crate::crowd::{AgentSettings, Control, Groups, Layer, LinkTraversal};
use crate::gas_lite::NameKind;
use crate::motion_warp::{BlendSpace, BlendSpaceDef};
use crate::navmesh::LinkKind;
use crate::perception::{ListenerSettings, Senses, SettingsError, Source, SourceSettings};
use crate::terrain::{DEFAULT_MESH, FilterId, nearest_mesh};
use crate::traversal::check_link_montage;

impl Archetype {
    pub(super) fn check(&self, parent: Option<u32>, catalog: &Catalog) -> Result<Kind, Fault> {
        let library = catalog.abilities();
        let set = |name: &String| found_in(library, NameKind::Set, name, library.set(name));
        let value = |(name, value): (&String, &f32)| Ok((catalog.attribute(name)?, *value));
        let blend_space = |field, def: &Option<BlendSpaceDef>| {
            let space = def.clone().map(BlendSpace::new).transpose();
            space.map_err(|error| Fault::about(field, error))
        };
        let tree = self
            .tree
            .as_deref()
            .map(|name| catalog.trees.resolve(name))
            .transpose()?;
        let mesh = match self.mesh.as_deref() {
            Some(name) if catalog.terrain.names_its_meshes || name != DEFAULT_MESH => {
                catalog.terrain.meshes.resolve(name)? as u16
            }
            _ => nearest_mesh(&catalog.terrain.meshes, self),
        };
        let filter = self
            .filter
            .as_deref()
            .map(|name| catalog.filter(name))
            .transpose()?;
        if self.crouched_height() > self.height {
            let cause = format!("it crouches to more than its `height` of {}", self.height);
            return Err(Fault::about("crouch", cause));
        }
        Ok(Kind {
            def: self.clone(),
            parent,
            agent: self.check_agent(mesh, filter.unwrap_or_default())?,
            senses: self
                .senses_to_fit()
                .map(Senses::new)
                .transpose()
                .map_err(sense_fault)?,
            source: self.check_source()?,
            schema: self.check_schema(tree, catalog)?,
            tree,
            sets: self.sets.iter().map(set).collect::<Result<_, _>>()?,
            attributes: self
                .attributes
                .iter()
                .map(value)
                .collect::<Result<_, Fault>>()?,
            blend_spaces: [
                blend_space("blend_space", &self.blend_space)?,
                blend_space("strafe_blend_space", &self.strafe_blend_space)?,
            ],
            link_montages: self.check_link_montages(catalog)?,
            fingerprint: fingerprint(self),
        })
    }

    fn check_link_montages(
        &self,
        catalog: &Catalog,
    ) -> Result<BTreeMap<LinkKind, LinkMontages>, Fault> {
        let montages = &catalog.animation.montages;
        let resolve = |name: &Option<String>| {
            let index = |name: &str| {
                check_link_montage(name, montages.named(name)?).and(montages.resolve(name))
            };
            name.as_deref().map(index).transpose()
        };
        let mut checked = BTreeMap::new();
        for (&kind, crossing) in &self.links {
            let (usual, down) = (
                resolve(&crossing.montage)?,
                resolve(&crossing.montage_down)?,
            );
            let has_root_motion =
                (usual.iter().chain(&down)).any(|&it| montages[it].timeline.has_root_motion());
            checked.insert(
                kind,
                LinkMontages {
                    usual,
                    down,
                    has_root_motion,
                },
            );
        }
        Ok(checked)
    }

    fn check_agent(&self, mesh: u16, filter: FilterId) -> Result<AgentSettings, Fault> {
        let mut agent = AgentSettings::new(self.radius, self.height, self.speed);
        agent.acceleration = self.acceleration;
        // The lowest is kept for a move that yields.
        agent.priority = self.priority.saturating_add(1);
        agent.groups = Groups::from_bits_retain(self.groups);
        agent.avoids = Groups::from_bits_retain(self.avoids);
        agent.query_range = self.avoidance_range;
        agent.avoidance = self.avoidance;
        agent.layer = Layer {
            mesh,
            filter: filter.0,
        };
        agent.control = match self.body {
            Body::Simulated => Control::Crowd,
            Body::Steered => Control::Steered,
            Body::External => Control::Game,
        };
        if self.game_crosses_links {
            agent.link_traversal = LinkTraversal::Game;
        }
        agent.validate().map_err(Fault::new)?;
        Ok(agent)
    }

    fn check_source(&self) -> Result<Source, Fault> {
        let middle = || vec![Vec3::Y * (self.height / 2.0)];
        let points = self.seen_at.clone().unwrap_or_else(middle);
        let lowered = || points.iter().map(|point| self.lowered(*point)).collect();
        let crouched = self.crouch.seen_at.clone().unwrap_or_else(lowered);
        let standing = SourceSettings::default().points(points);
        Source::new(standing.clone()).map_err(|error| Fault::about("seen_at", error))?;
        Source::new(standing.crouched_points(crouched))
            .map_err(|error| Fault::about("crouch", error))
    }

    /// Where a point of the standing body is while it crouches.
    fn lowered(&self, point: Vec3) -> Vec3 {
        point.with_y(point.y * self.crouched_height() / self.height)
    }

    /// The usual eye is a person's. Where that is above this body or in its lower half, the eye
    /// goes to the same fraction of its height.
    fn senses_to_fit(&self) -> Option<ListenerSettings> {
        let mut senses = self.senses.clone()?;
        let usual = ListenerSettings::default().eye_offset;
        let fits = (self.height / 2.0..=self.height).contains(&usual.y);
        if senses.eye_offset == usual && !fits {
            senses.eye_offset.y *= self.height / Self::default().height;
        }
        let lowered = self.lowered(senses.eye_offset);
        senses.crouched_eye_offset.get_or_insert(lowered);
        Some(senses)
    }

    fn check_schema(&self, tree: Option<u32>, catalog: &Catalog) -> Result<Schema, Fault> {
        let needed = tree.map(|tree| &catalog.trees[tree]);
        let Some(name) = &self.schema else {
            return Ok(needed.unwrap_or(&catalog.bare_schema).clone());
        };
        let schema = catalog.schemas.named(name)?;
        match needed {
            Some(needed) if !catalog.fits(schema, needed) => {
                let cause = format!(
                    "`{name}` does not extend the tree's schema `{}`",
                    needed.name()
                );
                Err(Fault::about(name, cause))
            }
            _ => Ok(schema.clone()),
        }
    }
}

fn sense_fault(error: SettingsError) -> Fault {
    match error {
        SettingsError::OutOfRange { field, .. } => {
            Fault::about(field.split('.').next().unwrap_or(field), error)
        }
        _ => Fault::about("senses", error),
    }
}
