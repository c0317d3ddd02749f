//! Environment queries for game AI: generate, test and score positions.
