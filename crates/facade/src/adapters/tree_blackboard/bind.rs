//! Resolves a node's key names against a schema.

use skirmish_blackboard::{Key, KeyError, KeyId, KeyKind, KeyType, Names, Schema};
use skirmish_bt_core::Input;

use super::{BoardHost, BoundParam, Param, ParamValue};

/// Settings that become a node once their key names are resolved.
pub trait Bind<H: BoardHost, Node> {
    /// Makes the task, decorator or condition.
    ///
    /// # Errors
    /// If a key is unknown or has the wrong type. [`KeyError::name`] gives the name at fault.
    fn bind(&self, keys: &Binder<'_>) -> Result<Node, KeyError>;
}

/// Resolves the names of keys, classes and tags.
#[derive(Clone, Copy)]
pub struct Binder<'a> {
    schema: &'a Schema,
    names: &'a dyn Names,
}

impl<'a> Binder<'a> {
    /// Binds to a schema. The nodes also run on boards of its descendants.
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, names: &() }
    }

    /// Sets the lookup for the classes and tags that literals name.
    pub fn with_names(self, names: &'a dyn Names) -> Self {
        Self { names, ..self }
    }

    /// The schema.
    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// The classes and tags.
    pub fn names(&self) -> &'a dyn Names {
        self.names
    }

    /// A key of one type.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn key<T: KeyKind>(&self, name: &str) -> Result<Key<T>, KeyError> {
        self.schema.key(name)
    }

    /// A key of any of these types, such as a goal that is a Vector or an Object.
    ///
    /// # Errors
    /// If it is unknown or has another type.
    pub fn key_of(&self, name: &str, types: &[KeyType]) -> Result<KeyId, KeyError> {
        Ok(self.schema.find(name)?.expect(types)?.id())
    }

    /// A parameter for a built-in node, or for [`Node::weight`](skirmish_bt_core::Node::weight).
    ///
    /// # Errors
    /// As [`Param::bind`].
    pub fn input<H: BoardHost, T: ParamValue>(
        &self,
        param: &Param<T>,
    ) -> Result<Input<H, T>, KeyError> {
        let bound = param.bind(self)?;
        Ok(match param {
            Param::Constant(value) => (*value).into(),
            Param::Key(_) => Input::read_with(&param.to_string(), move |context| {
                bound.read(H::board(context))
            }),
        })
    }
}

impl<T: ParamValue> Param<T> {
    /// Resolves the key, if it is one.
    ///
    /// # Errors
    /// If the key is unknown or cannot supply a `T`.
    pub fn bind(&self, keys: &Binder<'_>) -> Result<BoundParam<T>, KeyError> {
        Ok(match self {
            Self::Constant(value) => BoundParam::Constant(*value),
            Self::Key(name) => BoundParam::Key(keys.key_of(name, T::KEY_TYPES)?),
        })
    }
}
