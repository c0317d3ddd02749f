//! Gameplay tags, attributes, effects, abilities and cues.
