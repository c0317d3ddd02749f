//! Every checked definition that does not depend on the game's own types.

mod archetypes;
mod baking;
mod draft;
mod objects;
mod reloading;
mod renames;
mod squads;

pub(crate) use self::draft::Draft;
pub(crate) use self::renames::{Rename, Renamed, Renames};

use std::sync::Arc;

use crate::animation::{AnimationDefs, MontageHandle, NotifyAction, SoundHandle};
use crate::base::{ActorId, Archetype, Fault, Kind, Table, find_attribute, find_tag, to_bytes};
use crate::blackboard::{self, ClassId, Schema, TagId};
use crate::combat::{CombatRules, ProjectileDef, Weapon};
use crate::declared::{DeclaredCondition, DeclaredDefs, DeclaredTask};
use crate::gas_lite::{self, Attribute, Library, Tag};
use crate::motion_warp::TargetId;
use crate::navmesh::{Area, BakeSettings, NavMesh};
use crate::objects::{ObjectKind, SlotBehavior};
use crate::perception::Attitudes;
use crate::squads::{Role, SquadKind};
use crate::terrain::{
    Channels, Door, FilterId, Ground, Scenery, Terrain, TerrainDefs, TerrainError, agent_of,
    name_meshes, nearest_mesh,
};

/// Looks up what the definitions name. Look a name up once and keep the answer, until the
/// definitions are reloaded.
///
/// Each lookup's error names the nearest valid name.
#[derive(Clone)]
pub struct Catalog {
    pub(crate) library: Arc<Library<ActorId>>,
    /// Every tag, by index.
    pub(crate) tags: Vec<(Tag, Arc<str>)>,
    pub(crate) ability_names: Vec<Arc<str>>,
    pub(crate) tag_queries: Table<gas_lite::Query>,
    pub(crate) combat: CombatRules,
    pub(crate) attitudes: Attitudes,
    pub(crate) terrain: TerrainDefs,
    pub(crate) animation: AnimationDefs,
    pub(crate) declared: DeclaredDefs,
    pub(crate) objects: Table<ObjectKind>,
    /// The most metres between any slot and its entrance.
    pub(crate) entrance_reach: f32,
    pub(crate) squads: Table<SquadKind>,
    pub(crate) schemas: Table<Schema>,
    /// The schema with `SelfActor` alone.
    pub(crate) bare_schema: Schema,
    /// The schema of each tree.
    pub(crate) trees: Table<Schema>,
    /// The archetypes' names alone, which are known before the schemas that may name them.
    pub(crate) classes: Table<()>,
    pub(crate) kinds: Table<Kind>,
    pub(crate) renames: Renames,
    /// Hashes of what has no index or state of its own, such as the attitudes.
    pub(crate) other_fingerprints: Vec<(String, u64)>,
    /// False if a faulty definition was replaced by a stand-in, so that names may be missing.
    pub(crate) is_whole: bool,
}

impl Catalog {
    /// The tags, attributes, effects and abilities.
    pub fn abilities(&self) -> &Arc<Library<ActorId>> {
        &self.library
    }

    /// The tag of this name.
    pub fn tag(&self, name: &str) -> Result<Tag, Fault> {
        find_tag(&self.library, name)
    }

    /// The attribute of this name.
    pub fn attribute(&self, name: &str) -> Result<Attribute, Fault> {
        find_attribute(&self.library, name)
    }

    /// The attribute that stands for health, if there is one.
    pub fn health(&self) -> Option<Attribute> {
        self.combat.health
    }

    /// The archetype of this name.
    pub fn archetype(&self, name: &str) -> Result<&Archetype, Fault> {
        Ok(&self.kinds.named(name)?.def)
    }

    /// The archetype of this name, as a blackboard's `Class` key holds it.
    pub fn class(&self, name: &str) -> Result<ClassId, Fault> {
        self.classes.resolve(name).map(ClassId)
    }

    /// The name of the archetype that a `Class` key holds.
    pub fn class_name(&self, class: ClassId) -> Option<&str> {
        self.classes.names().nth(class.0 as usize)
    }

    /// Whether `class` is `ancestor` or extends it.
    pub fn is_subclass(&self, class: ClassId, ancestor: ClassId) -> bool {
        let parent = |&kind: &u32| self.kinds.get(kind)?.parent;
        std::iter::successors(Some(class.0), parent).any(|kind| kind == ancestor.0)
    }

    /// The tag that a `Tag` key holds.
    pub fn tag_of(&self, id: TagId) -> Option<Tag> {
        self.tags.get(id.0 as usize).map(|(tag, _)| *tag)
    }

    /// The blackboard schema of this name.
    pub fn schema(&self, name: &str) -> Result<&Schema, Fault> {
        self.schemas.named(name)
    }

    /// The montage of this name.
    pub fn montage(&self, name: &str) -> Result<MontageHandle, Fault> {
        self.animation.montages.resolve(name).map(MontageHandle)
    }

    /// The first projectile that a montage fires.
    pub fn projectile(&self, montage: MontageHandle) -> Option<&ProjectileDef> {
        let mut notifies = self.animation.montages.get(montage.0)?.notifies.iter();
        notifies.find_map(|notify| match notify {
            NotifyAction::Projectile(gun) => Some(&gun.def),
            _ => None,
        })
    }

    /// The montage of this name, which must fire a projectile.
    pub fn montage_with_projectile(&self, name: &str) -> Result<MontageHandle, Fault> {
        let montage = self.montage(name)?;
        if self.projectile(montage).is_none() && self.is_whole {
            let cause = format!("the montage `{name}` fires no `Projectile`");
            return Err(Fault::about(name, cause));
        }
        Ok(montage)
    }

    /// The sound of this name.
    pub fn sound(&self, name: &str) -> Result<SoundHandle, Fault> {
        self.animation.sounds.resolve(name).map(SoundHandle)
    }

    /// The warp target of this name, which some montage must warp to.
    pub fn warp_target(&self, name: &str) -> Result<TargetId, Fault> {
        let montages = self.animation.montages.iter();
        let warps = montages.flat_map(|(_, montage)| &montage.timeline.definition().warps);
        let known: Vec<_> = warps.map(|warp| &*warp.target).collect();
        if !known.contains(&name) && self.is_whole {
            return Err(Fault::unknown("warp target", name, known));
        }
        Ok(TargetId::new(name))
    }

    /// The task that the definitions declare under this name.
    pub fn declared_task(&self, name: &str) -> Result<&DeclaredTask, Fault> {
        self.declared.tasks.named(name)
    }

    /// The condition that the definitions declare under this name.
    pub fn declared_condition(&self, name: &str) -> Result<&DeclaredCondition, Fault> {
        self.declared.conditions.named(name)
    }

    /// Each behavior that a slot with all of these tags may have, once, in an order that does not
    /// depend on that of the definitions.
    pub fn slot_behaviors(&self, tags: &[Tag]) -> Vec<&SlotBehavior> {
        let slots = self.objects.iter().flat_map(|(_, kind)| &kind.slots);
        let offered = slots.filter(|slot| slot.offers(tags));
        let mut behaviors: Vec<_> = offered.map(|slot| &slot.behavior).collect();
        behaviors.sort_by_cached_key(to_bytes);
        behaviors.dedup();
        behaviors
    }

    /// The role of this name, which some kind of squad must have.
    pub fn role(&self, name: &str) -> Result<Role, Fault> {
        let known = || self.squads.iter().flat_map(|(_, it)| it.def.roles.keys());
        if known().all(|role| role != name) && self.is_whole {
            return Err(Fault::unknown("role", name, known()));
        }
        Ok(Role::named(name))
    }

    /// Every declared task, with its name.
    pub fn declared_tasks(&self) -> impl Iterator<Item = (&str, &DeclaredTask)> {
        self.declared.tasks.iter()
    }

    /// Every declared condition, with its name.
    pub fn declared_conditions(&self) -> impl Iterator<Item = (&str, &DeclaredCondition)> {
        self.declared.conditions.iter()
    }

    /// The channel of this name: `Sight`, `Weapon`, `Projectile`, `Body` or one of the game's.
    pub fn channel(&self, name: &str) -> Result<Channels, Fault> {
        self.terrain.channels.named(name).copied()
    }

    /// The type of ground of this name. Plain ground is `Ground`.
    pub fn area(&self, name: &str) -> Result<Area, Fault> {
        self.terrain.areas.named(name).copied()
    }

    /// Every type of ground, with its name.
    pub fn areas(&self) -> impl Iterator<Item = (&str, Area)> {
        self.terrain.areas.iter().map(|(name, area)| (name, *area))
    }

    /// The navigation filter of this name. The one that passes everything is `Default`.
    pub fn filter(&self, name: &str) -> Result<FilterId, Fault> {
        Ok(FilterId(self.terrain.filter_names.resolve(name)? as u16))
    }

    /// The name and settings of each navmesh. Definitions that name none get one for each size of
    /// body that Skirmish steers, the smallest first, and at most eight.
    pub fn meshes(&self) -> impl Iterator<Item = (&str, &BakeSettings)> {
        self.terrain.meshes.iter()
    }

    /// What is allowed, but is probably not what was meant.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let gripless = self.animation.montages.iter().filter(|(_, montage)| {
            let mut weapons = (0..montage.windows.len() as u32).filter_map(|at| montage.weapon(at));
            weapons.any(|weapon| weapon.lacks_grip)
        });
        gripless.map(|(name, _)| Weapon::lacks_grip_warning(name))
    }

    /// Checks a door's times, and that its montage and its key exist.
    pub(crate) fn check_door(&self, door: &Door) -> Result<(), Fault> {
        let keys = &self.terrain.keys;
        match &door.key {
            Some(key) if !keys.contains(key) && self.is_whole => Err(Fault::unknown(
                "key of a filter",
                key,
                keys.iter().map(String::as_str),
            )),
            _ => door.check(|name| self.montage(name)),
        }
    }

    /// Checks that a level of pieces leaves room to stand.
    pub(crate) fn check_pieces(&self, terrain: &Terrain) -> Result<(), TerrainError> {
        if terrain
            .meshes()
            .iter()
            .any(|mesh| mesh.polygon_count() == 0)
        {
            // Only a whole bake keeps count of which stage removed the ground.
            let faces = terrain.scenery().flat_map(Scenery::faces).copied();
            Ground::bake(self, faces.collect::<Scenery>())?;
        }
        Ok(())
    }

    /// This catalog with each archetype on the nearest in size of these meshes, if they were baked
    /// for other sizes than it asks for: before a reload, say, or into a file.
    pub(crate) fn adapted_to(&self, meshes: &[NavMesh]) -> Option<Self> {
        let baked = meshes.iter().map(NavMesh::bake_settings);
        let baked: Vec<_> = baked
            .map(|settings| settings.copied().unwrap_or_default())
            .collect();
        let wanted = self.meshes().map(|(_, settings)| agent_of(settings));
        if self.terrain.names_its_meshes || wanted.eq(baked.iter().map(agent_of)) {
            return None;
        }
        let meshes = name_meshes(&baked);
        let kinds = self.kinds.map(|_, kind| {
            let mut kind = kind.clone();
            kind.agent.layer.mesh = nearest_mesh(&meshes, &kind.def);
            kind
        });
        let mut adapted = self.clone();
        (adapted.terrain.meshes, adapted.kinds) = (meshes, kinds);
        Some(adapted)
    }

    /// Whether a tree written for `needed` can run on a blackboard of `schema`.
    pub(crate) fn fits(&self, schema: &Schema, needed: &Schema) -> bool {
        needed.keys().len() == 1 || schema.extends(needed)
    }
}

impl blackboard::Names for Catalog {
    fn class(&self, name: &str) -> Option<ClassId> {
        self.classes.index(name).map(ClassId)
    }

    fn tag(&self, name: &str) -> Option<TagId> {
        self.library.tag(name).map(|tag| TagId(tag.index() as u32))
    }
}
