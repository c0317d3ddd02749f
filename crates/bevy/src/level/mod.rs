//! The entities that the navmeshes are baked from.

#[cfg(feature = "mesh")]
mod meshes;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::prelude::*;
use skirmish::{Catalog, Channels, Scenery, Surface, glam};

use crate::convert::placement_of;
use crate::{Problem, Status, ToSkirmish};

/// A fixed piece of the level, which is walked on and blocks sight and weapons.
///
/// The whole level is baked again when a piece is added, replaced or removed. Moving a piece does
/// not do that: use an [`Obstacle`](crate::Obstacle) for what moves.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct LevelGeometry {
    source: Source,
    /// `None` where nobody may stand.
    area: Option<String>,
    blocks: Channels,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Triangles(Vec<[Vec3; 3]>),
    #[cfg(feature = "mesh")]
    Meshes,
}

impl LevelGeometry {
    fn new(source: Source) -> Self {
        Self {
            source,
            area: Some("Ground".into()),
            blocks: Channels::all(),
        }
    }

    /// The `Mesh3d` of this entity and of all below it, such as those of a glTF scene.
    #[cfg(feature = "mesh")]
    pub fn meshes() -> Self {
        Self::new(Source::Meshes)
    }

    /// Triangles in the entity's own space, anticlockwise seen from outside.
    pub fn triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        Self::new(Source::Triangles(triangles.into_iter().collect()))
    }

    /// A box of this size, centred on the entity.
    pub fn cuboid(size: Vec3) -> Self {
        let face = |(axis, sign): (usize, f32)| {
            let half = |turn: usize| Vec3::AXES[(axis + turn) % 3] * size.abs() / 2.0;
            let (out, across, up) = (half(0) * sign, half(1) * sign, half(2));
            let corners = [-across - up, across - up, across + up, up - across];
            let [a, b, c, d] = corners.map(|corner| out + corner);
            [[a, b, c], [a, c, d]]
        };
        let sides = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
        Self::triangles(sides.flat_map(face))
    }

    /// Gives it one of the `areas` of the data files, in place of plain ground.
    pub fn area(self, name: impl Into<String>) -> Self {
        let area = Some(name.into());
        Self { area, ..self }
    }

    /// Keeps everyone from standing on it.
    pub fn unwalkable(self) -> Self {
        Self { area: None, ..self }
    }

    /// Sets the channels that it blocks, in place of all.
    pub fn blocking(self, blocks: Channels) -> Self {
        Self { blocks, ..self }
    }
}

#[derive(SystemParam)]
pub(crate) struct Level<'w, 's> {
    pieces: Query<'w, 's, (Entity, Ref<'static, LevelGeometry>)>,
    transforms: TransformHelper<'w, 's>,
    /// As of the last step.
    count: Local<'s, usize>,
    #[cfg(feature = "mesh")]
    meshes: meshes::Meshes<'w, 's>,
}

impl Level<'_, '_> {
    /// Whether a piece came, went or was replaced since the last step.
    pub fn has_changed(&mut self) -> bool {
        let count = self.pieces.iter().len();
        let has_changed = std::mem::replace(&mut *self.count, count) != count
            || self.pieces.iter().any(|(_, piece)| piece.is_changed());
        #[cfg(feature = "mesh")]
        let has_changed = has_changed | self.meshes.have_changed();
        has_changed
    }

    /// The whole level, or `None` while some of it has yet to arrive.
    pub fn scenery(
        &mut self,
        catalog: &Catalog,
        status: Status,
    ) -> Result<Option<Scenery>, Problem> {
        let mut pieces: Vec<_> = self.pieces.iter().collect();
        pieces.sort_by_key(|(entity, _)| entity.index());
        let mut faces = Vec::new();
        for (entity, piece) in pieces {
            let area = piece.area.as_ref().map(|name| catalog.area(name));
            let area = area.transpose();
            let area = area.map_err(|fault| Problem::new(Some(entity), fault))?;
            let surface = Surface::new(area, piece.blocks);
            let mut add = |holder, triangles: &[[Vec3; 3]]| {
                let placement = placement_of(&self.transforms, holder)
                    .map_err(|cause| Problem::new(Some(holder), cause))?;
                faces.extend(
                    triangles
                        .iter()
                        .map(|face| (place(placement, *face), surface)),
                );
                Ok::<_, Problem>(())
            };
            match &piece.source {
                Source::Triangles(triangles) => add(entity, triangles)?,
                #[cfg(feature = "mesh")]
                Source::Meshes => {
                    let holders = self.meshes.holders(entity);
                    // A scene spawns its meshes some frames after its root.
                    if holders.is_empty() && status != Status::Running {
                        return Ok(None);
                    }
                    for holder in holders {
                        match self.meshes.triangles(holder)? {
                            Some(triangles) => add(holder, &triangles)?,
                            None => return Ok(None),
                        }
                    }
                }
            }
        }
        let is_ready = !faces.is_empty() || status == Status::Running;
        Ok(is_ready.then(|| faces.into_iter().collect()))
    }
}

fn place(placement: Affine3A, corners: [Vec3; 3]) -> [glam::Vec3; 3] {
    let [a, b, c] = corners.map(|corner| placement.transform_point3(corner).to_skirmish());
    let is_mirrored = placement.matrix3.determinant() < 0.0;
    if is_mirrored { [a, c, b] } else { [a, b, c] }
}
