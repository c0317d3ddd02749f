//! Sight, hearing and memory for game AI.
