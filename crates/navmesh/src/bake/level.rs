//! The triangles that a mesh is baked from.

use glam::{Vec2, Vec3};

use super::error::BakeError;
use crate::tile::Area;

/// Triangles, anticlockwise seen from outside, each with an area type. A bake checks them.
///
/// Give a two-sided face as two triangles, one of each winding.
///
/// ```
/// # use skirmish_navmesh::glam::{Vec2, Vec3};
/// # use skirmish_navmesh::{Area, Level};
/// let level = Level::floor(Vec2::splat(-10.0), Vec2::splat(10.0), 0.0)
///     .and(Level::floor(Vec2::ZERO, Vec2::splat(4.0), 0.01).with_area(Area(1)))
///     .and(Level::cuboid(Vec3::new(-3.0, 0.0, -3.0), Vec3::new(-1.0, 2.0, -1.0)));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("InputGeometry", "TriangleMesh"))]
pub struct Level {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    areas: Vec<Option<Area>>,
    two_sided: Vec<bool>,
    /// Recorded on construction, since joining levels could bring a bad index into range.
    bad_index: Option<(usize, u32, usize)>,
}

impl Level {
    /// Indexed triangles, all of the default area.
    #[must_use]
    pub fn new(vertices: impl Into<Vec<Vec3>>, triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        let (vertices, triangles) = (vertices.into(), triangles.into());
        let bad_index = triangles
            .iter()
            .enumerate()
            .find_map(|(triangle, corners)| {
                let index = corners
                    .iter()
                    .find(|&&index| index as usize >= vertices.len())?;
                Some((triangle, *index, vertices.len()))
            });
        let areas = vec![Some(Area::default()); triangles.len()];
        Self {
            two_sided: vec![false; triangles.len()],
            vertices,
            triangles,
            areas,
            bad_index,
        }
    }

    /// Loose triangles, all of the default area.
    #[must_use]
    pub fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let vertices: Vec<Vec3> = triangles.into_iter().flatten().collect();
        let triangles: Vec<_> = (0..vertices.len() as u32)
            .step_by(3)
            .map(|first| [first, first + 1, first + 2])
            .collect();
        Self::new(vertices, triangles)
    }

    /// A level rectangle that faces up, between two opposite corners in X and Z.
    #[must_use]
    pub fn floor(corner: Vec2, opposite: Vec2, height: f32) -> Self {
        let (min, max) = (corner.min(opposite), corner.max(opposite));
        let corners = [
            (min.x, min.y),
            (min.x, max.y),
            (max.x, max.y),
            (max.x, min.y),
        ];
        Self::new(
            corners.map(|(x, z)| Vec3::new(x, height, z)),
            [[0, 1, 2], [0, 2, 3]],
        )
    }

    /// A closed box between two opposite corners.
    #[must_use]
    pub fn cuboid(corner: Vec3, opposite: Vec3) -> Self {
        const FACES: [[u32; 4]; 6] = [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ];
        let ends = [corner.min(opposite), corner.max(opposite)];
        let vertices: [Vec3; 8] = std::array::from_fn(|bits| {
            Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z)
        });
        Self::new(
            vertices,
            FACES
                .map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
                .as_flattened(),
        )
    }

    /// Gives every triangle this area type.
    #[must_use]
    pub fn with_area(self, area: Area) -> Self {
        self.with_areas(|_| Some(area))
    }

    /// Gives each triangle, by its index, an area type. One with `None` blocks but is not walked on.
    #[must_use]
    pub fn with_areas(mut self, area_of: impl FnMut(usize) -> Option<Area>) -> Self {
        self.areas = (0..self.triangles.len()).map(area_of).collect();
        self
    }

    /// Makes every triangle ground from behind too, for a source that does not say which faces are
    /// drawn from both sides. The winding still tells a closed solid from a room.
    #[must_use]
    pub fn two_sided(mut self) -> Self {
        self.two_sided.fill(true);
        self
    }

    pub(super) fn is_two_sided(&self, triangle: usize) -> bool {
        self.two_sided[triangle]
    }

    /// Moves every vertex, for example by a transform that does not mirror.
    #[must_use]
    pub fn map_vertices(mut self, mut moved: impl FnMut(Vec3) -> Vec3) -> Self {
        self.vertices
            .iter_mut()
            .for_each(|vertex| *vertex = moved(*vertex));
        self
    }

    /// This level and another together.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        let others_fault = other
            .bad_index
            .map(|(triangle, index, count)| (self.triangles.len() + triangle, index, count));
        self.bad_index = self.bad_index.or(others_fault);
        let offset = self.vertices.len() as u32;
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|corners| corners.map(|index| index.saturating_add(offset))),
        );
        self.vertices.extend(other.vertices);
        self.areas.extend(other.areas);
        self.two_sided.extend(other.two_sided);
        self
    }

    /// The vertices.
    #[must_use]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles, as indices into [`Self::vertices`].
    #[must_use]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The area type of each triangle.
    #[must_use]
    pub fn areas(&self) -> &[Option<Area>] {
        &self.areas
    }

    /// Checks the indices, and that no vertex is further than `reach` from the origin on any axis.
    pub(super) fn check(&self, reach: Vec3) -> Result<(), BakeError> {
        if let Some((triangle, index, vertices)) = self.bad_index {
            return Err(BakeError::BadIndex {
                triangle,
                index,
                vertices,
            });
        }
        for (index, &position) in self.vertices.iter().enumerate() {
            if !position.is_finite() {
                return Err(BakeError::NonFiniteVertex { index, position });
            }
            if let Some(axis) = (0..3).find(|&axis| position[axis].abs() > reach[axis]) {
                return Err(BakeError::TooFar {
                    index,
                    position,
                    limit: reach[axis].floor(),
                });
            }
        }
        Ok(())
    }
}

impl FromIterator<Self> for Level {
    fn from_iter<I: IntoIterator<Item = Self>>(levels: I) -> Self {
        levels.into_iter().fold(Self::default(), Self::and)
    }
}
