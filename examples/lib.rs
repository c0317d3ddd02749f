//! Short programs that use Skirmish as a game would. Run one with `cargo run --example NAME`.
