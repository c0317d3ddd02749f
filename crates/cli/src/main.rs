//! The `skirmish` command.

fn main() {}
