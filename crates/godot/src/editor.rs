//! What the add-on does in the editor: it exports the data files, and outlines its nodes.

use std::collections::BTreeSet;

use godot::classes::{
    ClassDb, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin,
    Script,
};
use godot::global::push_warning;
use godot::prelude::*;

use crate::files::Sources;

/// In GDScript, since the bindings leave out the class that it extends.
const GIZMOS: &str = "res://addons/skirmish/gizmos.gd";

/// Godot enables it by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct SkirmishEditorPlugin {
    exporter: Option<Gd<SkirmishExportPlugin>>,
    gizmos: Variant,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for SkirmishEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = SkirmishExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        if let Ok(mut script) = try_load::<Script>(GIZMOS) {
            let gizmos = script.call("new", &[]);
            self.base_mut()
                .call("add_node_3d_gizmo_plugin", vslice![gizmos]);
            self.gizmos = gizmos;
        }
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        let gizmos = std::mem::take(&mut self.gizmos);
        if !gizmos.is_nil() {
            self.base_mut()
                .call("remove_node_3d_gizmo_plugin", &[gizmos]);
        }
    }
}

/// Godot exports only resources, and only in their imported form. This adds each `.ron` file that
/// loads, and the files that it reads, as they are.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct SkirmishExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for SkirmishExportPlugin {
    fn get_name(&self) -> GString {
        "Skirmish".into()
    }

    // The bindings require these three, which Godot calls only for a plugin that asks it to.
    fn customize_resource(&mut self, _it: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _it: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn export_begin(
        &mut self,
        _features: PackedStringArray,
        _is_debug: bool,
        _path: GString,
        _flags: u32,
    ) {
        let (mut exported, mut refused) = (BTreeSet::new(), Vec::new());
        for path in ron_files(&"res://".into()) {
            match Sources::load(&path) {
                (sources, Ok(_)) => exported.extend(sources.into_paths()),
                (_, Err(error)) => refused.push((path, error)),
            }
        }
        // A file that another includes need not load alone.
        for (path, error) in refused.iter().filter(|it| !exported.contains(&it.0)) {
            push_warning(vslice![format!(
                "Skirmish does not export {path}:\n{error}"
            )]);
        }
        for path in &exported {
            let bytes = FileAccess::get_file_as_bytes(path);
            self.base_mut().add_file(path, &bytes, false);
        }
    }
}

fn ron_files(folder: &GString) -> Vec<String> {
    if FileAccess::file_exists(&folder.path_join(".gdignore")) {
        return Vec::new();
    }
    let list = |method| -> Vec<GString> {
        let names = ClassDb::singleton().class_call_static("DirAccess", method, vslice![*folder]);
        let names: PackedStringArray = names.to();
        names
            .as_slice()
            .iter()
            .map(|name| folder.path_join(name))
            .collect()
    };
    let files = list("get_files_at").into_iter();
    let files = files.filter(|path| path.get_extension().to_lower() == "ron");
    let folders = list("get_directories_at");
    let below = folders.iter().flat_map(ron_files);
    files.map(|path| path.to_string()).chain(below).collect()
}
