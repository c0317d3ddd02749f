//! Crowd steering that neither jams nor overlaps.
