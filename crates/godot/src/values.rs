//! Between variants and the values of keys and parameters.

use godot::prelude::*;
use skirmish::blackboard::{KeyInfo, KeyType, Literal, Rotator, Value};
use skirmish::gas_lite::NameKind;
use skirmish::{ActorId, Place};

use crate::convert::{to_vec3, to_vector};
use crate::report::Cause;
use crate::session::Session;

/// `variants` names the values of an `Enum`.
pub fn to_variant(session: &Session, value: &Value<ActorId>, variants: &[String]) -> Variant {
    let catalog = session.sim.definitions();
    let text = |name: Option<&str>| name.map_or(Variant::nil(), |name| name.to_variant());
    match value {
        Value::Bool(flag) => flag.to_variant(),
        Value::Int(number) => number.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::Enum(index) => text(variants.get(*index as usize).map(String::as_str)),
        Value::Name(name) | Value::String(name) => text(Some(name)),
        Value::Vector(vector) => to_vector(*vector).to_variant(),
        Value::Rotator(it) => Vector3::new(it.pitch, it.yaw, it.roll).to_variant(),
        Value::Object(id) => session.nodes.agent(*id).to_variant(),
        Value::Class(class) => text(catalog.class_name(*class)),
        Value::Tag(id) => {
            let tags = catalog.abilities().names(NameKind::Tag);
            text(catalog.tag_of(*id).map(|tag| &*tags[tag.index()]))
        }
        Value::Struct(bytes) => PackedByteArray::from(&**bytes).to_variant(),
        _ => Variant::nil(),
    }
}

fn read<T: FromGodot>(key: &KeyInfo, variant: &Variant) -> Result<T, String> {
    let (name, kind) = (key.name(), key.kind());
    (variant.try_to_relaxed())
        .map_err(|_| format!("`{name}` is of the kind {kind}, and {variant:?} is not"))
}

/// A value for a key. `null` clears it.
pub fn to_value(
    session: &Session,
    key: &KeyInfo,
    variant: &Variant,
) -> Result<Value<ActorId>, Cause> {
    let literal = match key.kind() {
        kind if variant.is_nil() => return Ok(kind.cleared()),
        KeyType::Object => return Ok(Value::Object(session.nodes.actor(variant)?)),
        KeyType::Vector => return Ok(Value::Vector(to_vec3(read(key, variant)?))),
        KeyType::Rotator => {
            let [pitch, yaw, roll] = read::<Vector3>(key, variant)?.to_array();
            return Ok(Value::Rotator(Rotator { yaw, pitch, roll }));
        }
        KeyType::Bool => Literal::Bool(read(key, variant)?),
        KeyType::Int => Literal::Int(read(key, variant)?),
        KeyType::Float => Literal::Float(read(key, variant)?),
        KeyType::Enum => Literal::Enum(read(key, variant)?),
        KeyType::Name => Literal::Name(read(key, variant)?),
        KeyType::String => Literal::String(read(key, variant)?),
        KeyType::Class => Literal::Class(read(key, variant)?),
        KeyType::Tag => Literal::Tag(read(key, variant)?),
        _ => Literal::Struct(read::<PackedByteArray>(key, variant)?.to_vec()),
    };
    Ok(key.resolve(&literal, &**session.sim.definitions())?)
}

/// A `Vector3`, an agent or its body.
pub fn to_place(session: &Session, variant: &Variant) -> Result<Place, Cause> {
    match variant.try_to() {
        Ok(point) => Ok(Place::Point(to_vec3(point))),
        Err(_) => session.nodes.actor(variant).map(Place::Actor),
    }
}

/// Sets a declared condition for one actor or for all.
pub fn set_condition(
    session: &mut Session,
    actor: Option<ActorId>,
    name: &str,
    arguments: &VarDictionary,
    value: bool,
) -> Result<(), Cause> {
    let condition = session.sim.definitions().declared_condition(name)?.clone();
    let mut values = Vec::new();
    for (given, variant) in arguments.iter_shared() {
        let given = given.to_string();
        let param = condition.params().iter().find(|it| it.name() == given);
        let param = param.ok_or_else(|| format!("`{name}` has no parameter `{given}`"))?;
        let checked = to_value(session, param, &variant)?;
        let value = match checked {
            Value::Enum(_) | Value::Class(_) | Value::Tag(_) if !variant.is_nil() => {
                Value::Name(variant.to_string().into())
            }
            value => value,
        };
        values.push((param.name(), value));
    }
    Ok(session.sim.set_condition(actor, name, &values, value)?)
}
