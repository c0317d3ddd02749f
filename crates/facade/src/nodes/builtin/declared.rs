//! The tasks and conditions that the definitions declare and the game carries out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::explain;
use super::patterns::requesting;
use crate::adapters::tree_blackboard::Param;
use crate::blackboard::{KeyId, KeyInfo, Literal, Value};
use crate::nodes::{AnyCondition, Bind, Node, Think, TreeBuilder};
use crate::{ActorId, Arguments, Fault, Game};

/// A use of a [declared task](crate::Blueprint::declare_task) or
/// [condition](crate::Blueprint::declare_condition). Files write it under the declared name.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    name: String,
    arguments: BTreeMap<String, Param<Literal>>,
}

impl Declared {
    /// The task or condition of this name, with every parameter at its default.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, arguments) = (name.into(), BTreeMap::new());
        Self { name, arguments }
    }

    /// Gives a parameter a constant, or a key to read.
    pub fn with(mut self, param: &str, argument: impl Into<Param<Literal>>) -> Self {
        self.arguments.insert(param.into(), argument.into());
        self
    }

    fn description(&self) -> String {
        let written = self
            .arguments
            .iter()
            .map(|(name, argument)| match argument {
                Param::Constant(literal) => format!("{name}: {literal:?}"),
                Param::Key(key) => format!("{name}: Key({key})"),
            });
        format!("{}({})", self.name, written.collect::<Vec<_>>().join(", "))
    }

    fn resolve<G: Game>(
        &self,
        params: &[KeyInfo],
        tree: &TreeBuilder<'_, G>,
    ) -> Result<Vec<BoundArgument>, Fault> {
        let names = || params.iter().map(KeyInfo::name);
        if let Some(unknown) = self
            .arguments
            .keys()
            .find(|it| names().all(|name| name != *it))
        {
            return Err(Fault::unknown("parameter", unknown, names()));
        }
        let bind = |param: &KeyInfo| {
            let (source, info) = tree.with_keys(|keys| {
                Ok(match self.arguments.get(param.name()) {
                    None => (Source::Constant(param.default_value()), param),
                    Some(Param::Constant(literal)) => (
                        Source::Constant(param.resolve(literal, keys.names())?),
                        param,
                    ),
                    Some(Param::Key(name)) => {
                        let key = keys.schema().find(name)?.expect(&[param.kind()])?;
                        (Source::Key(key.id()), key)
                    }
                })
            })?;
            if let Some(unknown) = info.variants().iter().find(|it| param.variant(it).is_err()) {
                let cause = format!("`{}` has no variant `{unknown}`", param.name());
                return Err(Fault::about(info.name(), cause));
            }
            let (name, variants) = (param.name().into(), info.variants().iter());
            let variants = variants.map(|variant| variant.as_str().into()).collect();
            Ok(BoundArgument {
                name,
                source,
                variants,
            })
        };
        params.iter().map(bind).collect()
    }
}

enum Source {
    Constant(Value<ActorId>),
    Key(KeyId),
}

struct BoundArgument {
    name: Arc<str>,
    source: Source,
    variants: Vec<Arc<str>>,
}

/// An index would mean nothing to the game, and another thing after a reload, so each is named.
fn read<G: Game>(arguments: &[BoundArgument], think: &Think<'_, G>) -> Arguments {
    let catalog = think.world.catalog();
    let read = |argument: &BoundArgument| {
        let value = match &argument.source {
            Source::Constant(value) => value,
            Source::Key(key) => think.board.value(*key),
        };
        let name = match *value {
            Value::Enum(index) => argument.variants.get(index as usize).cloned(),
            Value::Class(class) => catalog.class_name(class).map(Arc::from),
            Value::Tag(tag) => {
                (catalog.tag_of(tag)).map(|tag| catalog.abilities().tag_name(tag).into())
            }
            _ => return (argument.name.clone(), value.clone()),
        };
        (
            argument.name.clone(),
            name.map_or(Value::Unset, Value::Name),
        )
    };
    arguments.iter().map(read).collect()
}

impl<G: Game> Bind<G, Node<G>> for Declared {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let task = tree.catalog().declared_task(&self.name)?.clone();
        let arguments = self.resolve(task.params(), tree)?;
        Ok(requesting(self.description(), move |call| {
            let arguments = read(&arguments, call);
            Ok(call.start_task(&task, arguments))
        }))
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for Declared {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        let condition = tree.catalog().declared_condition(&self.name)?.clone();
        let arguments = self.resolve(condition.params(), tree)?;
        Ok(tree.test(&self.description(), move |call| {
            let arguments = read(&arguments, call);
            let holds = call.me.condition(&condition, &arguments);
            call.explain(|call| explain::declared(call.world, &arguments, holds));
            holds
        }))
    }
}
