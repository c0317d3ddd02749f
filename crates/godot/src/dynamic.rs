//! Calls by name, for the classes that the bindings leave out.
//!
//! The `godot` crate generates either about thirty classes or all thousand, and all of them take
//! many minutes to compile. A misspelt name shows only when it runs, so add a check to `tests`.

use godot::classes::ClassDb;
use godot::obj::Inherits;
use godot::prelude::*;

pub trait Dynamic {
    fn property<T: FromGodot>(&self, name: &str) -> T;
    fn invoke<T: FromGodot>(&self, method: &str, arguments: &[Variant]) -> T;
}

impl<C: Inherits<Object>> Dynamic for Gd<C> {
    fn property<T: FromGodot>(&self, name: &str) -> T {
        self.clone().upcast::<Object>().get(name).to()
    }

    fn invoke<T: FromGodot>(&self, method: &str, arguments: &[Variant]) -> T {
        let mut object = self.clone().upcast::<Object>();
        object.call(method, arguments).to()
    }
}

/// A new object of a class, with these properties.
pub fn instantiate<T: Inherits<Object>>(class: &str, properties: &[(&str, Variant)]) -> Gd<T> {
    let object: Gd<T> = ClassDb::singleton().instantiate(class).to();
    for (name, value) in properties {
        object.clone().upcast::<Object>().set(*name, value);
    }
    object
}

/// A node and all below it, in the order of the tree.
pub fn subtree(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let (mut found, mut open) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = open.pop() {
        let children: Vec<_> = node.get_children().iter_shared().collect();
        open.extend(children.into_iter().rev());
        found.push(node);
    }
    found
}

/// Whether a node has been neither freed nor taken out of the tree.
pub fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}
