//! Montage timelines, root motion and motion warping.
