//! Skirmish as an add-on for Godot 4. `docs/godot.md` is its manual.
//!
//! The doc comments of the classes, properties, methods and signals become Godot's own help.

#![deny(unsafe_code)]

mod convert;
mod dynamic;
mod editor;
mod files;
mod level;
mod nodes;
mod overlays;
mod physics;
mod report;
mod runtime;
mod session;
mod threads;
mod values;
mod world;

#[expect(unsafe_code, reason = "Godot's entry point is an unsafe trait")]
mod entry {
    use godot::prelude::*;

    use crate::threads;

    struct Skirmish;

    // SAFETY: Godot's objects are used on the main thread alone; see `threads`.
    #[gdextension]
    unsafe impl ExtensionLibrary for Skirmish {
        fn on_stage_init(_stage: InitStage) {
            threads::claim_main_thread();
        }

        fn on_stage_deinit(_stage: InitStage) {
            threads::stop_workers();
        }
    }
}
