//! Reads the uses of declared tasks and conditions.

use serde::Deserialize;

use super::{Element, Mistake, Span};
use crate::adapters::tree_blackboard::Param;
use crate::base::check_ranges;
use crate::blackboard::{KeyDef, KeyInfo, KeyType, Literal};
use crate::brain::{Bind, Game, TreeBuilder};
use crate::nodes::Declared;

/// Reads an element whose kind is declared with these parameters.
pub(super) fn read<G: Game, Part>(
    element: &mut Element,
    params: &[KeyInfo],
    tree: &mut TreeBuilder<'_, G>,
) -> Result<Part, Vec<Mistake>>
where
    Declared: Bind<G, Part>,
{
    let (written, mut node) = (element.clone(), Declared::new(element.span.kind().text()));
    let given: Vec<_> = (params.iter())
        .filter_map(|param| Some((param, element.field(param.name().to_owned())?)))
        .collect();
    element.finish()?;
    for (param, value) in given {
        node = node.with(param.name(), argument(param, &value)?);
    }
    Ok(node.bind(tree).map_err(|fault| written.blame(&fault))?)
}

#[derive(Deserialize)]
enum Reference {
    Key(String),
}

/// `Key("Name")`, or a constant written bare, as the built-in nodes take them.
fn argument(param: &KeyInfo, value: &Span) -> Result<Param<Literal>, Mistake> {
    if value.kind().text() == "Key" {
        return value.parse().map(|Reference::Key(name)| Param::Key(name));
    }
    let literal = match param.kind() {
        KeyType::Bool => Literal::Bool(value.parse()?),
        KeyType::Int => Literal::Int(value.parse()?),
        KeyType::Float => Literal::Float(value.parse()?),
        KeyType::Enum if value.kind().text() == value.text() => Literal::Enum(value.text().into()),
        KeyType::Enum => Literal::Enum(value.parse()?),
        KeyType::Name => Literal::Name(value.parse()?),
        KeyType::String => Literal::String(value.parse()?),
        KeyType::Class => Literal::Class(value.parse()?),
        KeyType::Tag => Literal::Tag(value.parse()?),
        KeyType::Struct => Literal::Struct(value.parse()?),
        KeyType::Vector => value.parse().map(|(x, y, z)| Literal::Vector(x, y, z))?,
        KeyType::Rotator => value.parse()?,
        kind => {
            let name = param.name();
            return Err(value.mistake(format!("`{name}` is an {kind}, so write `Key(\"Name\")`")));
        }
    };
    // A constant has the range of a key's default.
    if check_ranges(&KeyDef::new("", param.kind()).with_default(literal.clone())).is_err() {
        return Err(value.mistake(format!("`{}` must be finite", param.name())));
    }
    Ok(literal.into())
}
