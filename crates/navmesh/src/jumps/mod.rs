//! Generated links: jumps, drops, vaults and climbs.
//!
//! A tile's links depend only on its triangles and obstacles, and on the polygons around it. So
//! they are made again whenever those change, and neither threads nor history can affect them.
//!
//! Each wall of the mesh is probed at short intervals (`probe`) and at its `corners`, by a vertical
//! section through the level (`section`). Neighboring probes that agree form a run. A run becomes a
//! link (`select`) if it saves a walk (`walk`), and the body clears the level over its whole width
//! (`sweep`, `gjk`).

mod body;
mod corners;
mod frame;
mod gjk;
mod probe;
mod refresh;
mod section;
mod select;
mod solids;
mod sweep;
mod walk;
