//! Safe wrappers round the C++ of Recast, Detour and DetourCrowd, set up as their own demo does.

mod crowd;
mod detour;
mod polygons;
mod recast;

use std::ptr::NonNull;

pub use crowd::DetourCrowd;
pub use detour::{DetourMesh, DetourQuery};
pub use recast::{Partitioning, Tiling, bake};

/// An object that C++ allocated, with the function that frees it.
struct Owned<T> {
    pointer: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `pointer` must be null or a live object with no other owner, which `free` can release.
    unsafe fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self {
            pointer: NonNull::new(pointer).expect("the peer is out of memory"),
            free,
        }
    }

    fn raw(&self) -> *mut T {
        self.pointer.as_ptr()
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: promised to `new`.
        unsafe { (self.free)(self.raw()) }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::field::Field;

    #[test]
    fn recast_bakes_the_same_ground_however_it_tiles_and_partitions() {
        let field = Field::new(200, 16.0);
        let area = |tiling, partitioning| bake(&field.level, tiling, partitioning).unwrap().area();
        let whole = area(Tiling::Whole, Partitioning::Watershed);
        // 3,200 m², less the rim and the pillars.
        assert!((2800.0..3100.0).contains(&whole), "{whole}");
        for partitioning in Partitioning::ALL {
            assert!((area(Tiling::Cells(32), partitioning) / whole - 1.0).abs() < 0.02);
        }
    }

    #[test]
    fn detour_goes_round_a_corner_of_polygons_of_either_winding() {
        let corners = [
            (0, 0),
            (0, 2),
            (2, 2),
            (2, 0),
            (0, 9),
            (2, 9),
            (9, 2),
            (9, 0),
        ];
        let vertices = corners.map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32));
        let polygons: [&[u32]; 3] = [&[0, 1, 2, 3], &[1, 4, 5, 2], &[7, 6, 2, 3]];
        let mesh = DetourMesh::from_polygons(&vertices, &polygons).unwrap();
        let length = DetourQuery::new(&mesh)
            .unwrap()
            .path_length(Vec3::new(1.0, 0.0, 8.0), Vec3::new(8.0, 0.0, 1.0));
        assert!(
            (length.unwrap() - 2.0 * 37_f32.sqrt()).abs() < 1e-3,
            "{length:?}"
        );
    }

    #[test]
    fn detour_crowd_walks_at_nearly_its_top_speed() {
        let field = Field::new(200, 16.0);
        let run = DetourCrowd::time(&field).unwrap();
        // 200 agents for 4 s at 3.5 m/s would cover 2,800 m.
        assert!((2200.0..2800.0).contains(&run.work), "{}", run.work);
    }
}
