//! The declarations, as written and as checked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Arguments, DefinitionErrors, Fault, Section, Table, Ticket, fingerprint};
use crate::blackboard::{KeyDef, KeyInfo, Names, Schema, SchemaDef};

/// A task of the game's. Unless Rust code is registered under its name, each run is handed to the
/// game as an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TaskDef {
    /// Its parameters, written as a schema's keys are.
    pub params: Vec<KeyDef>,
    /// How long it takes to succeed under `skirmish run`, where no game finishes it. Default 0.
    pub seconds: f32,
}

/// A condition of the game's. Unless Rust code is registered under its name, it reads a value that
/// the game sets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConditionDef {
    /// Its parameters, written as a schema's keys are.
    pub params: Vec<KeyDef>,
    /// Its value until the game sets one. Default false.
    pub default: bool,
}

/// A checked [`TaskDef`].
#[derive(Clone, Debug)]
pub struct DeclaredTask {
    name: Arc<str>,
    params: Arc<[KeyInfo]>,
    seconds: f32,
}

/// A checked [`ConditionDef`].
#[derive(Clone, Debug)]
pub struct DeclaredCondition {
    /// Of its name.
    pub(super) hash: u64,
    params: Arc<[KeyInfo]>,
    pub(super) default: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TaskRequest {
    pub(super) ticket: Ticket,
    pub(super) name: Arc<str>,
    pub(super) arguments: Arguments,
}

impl DeclaredTask {
    /// Its parameters.
    pub fn params(&self) -> &[KeyInfo] {
        &self.params
    }

    /// How long it is declared to take where no game finishes it.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    pub(crate) fn start(&self, ticket: Ticket, arguments: Arguments) -> TaskRequest {
        let name = self.name.clone();
        TaskRequest {
            ticket,
            name,
            arguments,
        }
    }
}

impl DeclaredCondition {
    /// Its value until the game sets one.
    pub fn default_value(&self) -> bool {
        self.default
    }

    /// Its parameters.
    pub fn params(&self) -> &[KeyInfo] {
        &self.params
    }
}

#[derive(Clone)]
pub(crate) struct Declarations<Task, Condition> {
    pub tasks: Table<Task>,
    pub conditions: Table<Condition>,
}

pub(crate) type DeclaredDraft = Declarations<TaskDef, ConditionDef>;
pub(crate) type DeclaredDefs = Declarations<DeclaredTask, DeclaredCondition>;

impl<Task, Condition> Default for Declarations<Task, Condition> {
    fn default() -> Self {
        Self {
            tasks: Table::new("declared task"),
            conditions: Table::new("declared condition"),
        }
    }
}

impl DeclaredDraft {
    /// Leaves out each faulty parameter.
    pub fn check(&self, names: &dyn Names, errors: &mut DefinitionErrors) -> DeclaredDefs {
        let mut check = |section, name: &str, params: &[KeyDef]| -> Arc<[KeyInfo]> {
            let checked = params.iter().enumerate().filter_map(|(index, param)| {
                errors.attempt(section, name, || {
                    check_param(name, param, &params[..index], names)
                })
            });
            checked.collect()
        };
        DeclaredDefs {
            tasks: self.tasks.map(|name, def| DeclaredTask {
                name: name.into(),
                params: check(Section::Task, name, &def.params),
                seconds: def.seconds,
            }),
            conditions: self.conditions.map(|name, def| DeclaredCondition {
                hash: fingerprint(&name),
                params: check(Section::Condition, name, &def.params),
                default: def.default,
            }),
        }
    }
}

fn check_param(
    node: &str,
    param: &KeyDef,
    earlier: &[KeyDef],
    names: &dyn Names,
) -> Result<KeyInfo, Fault> {
    let name = &param.name;
    if earlier.iter().any(|other| other.name == *name) {
        return Err(Fault::about(
            name,
            format!("the parameter `{name}` is declared twice"),
        ));
    }
    if param.synced {
        return Err(Fault::about("synced", "a parameter cannot be `synced`"));
    }
    let schemas = Schema::build_all(&[SchemaDef::new(node).with(param.clone())], names);
    let schemas = schemas.map_err(|error| Fault::about(error.name(), &error))?;
    schemas[0].find(name).cloned().map_err(Fault::new)
}
