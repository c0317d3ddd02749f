//! Looks up names in the ability library, with faults that suggest the nearest.

use super::{ActorId, DefinitionError, Fault, Section};
use crate::gas_lite::{Attribute, BuildError, Library, NameKind, Problem, Tag};

pub(crate) type Abilities = crate::gas_lite::System<ActorId>;

/// What a lookup in the ability library `found`, or a fault that suggests the nearest name.
pub(crate) fn found_in<T>(
    library: &Library<ActorId>,
    kind: NameKind,
    name: &str,
    found: Option<T>,
) -> Result<T, Fault> {
    found.ok_or_else(|| Fault::unknown(&kind.to_string(), name, library.names(kind)))
}

pub(crate) fn find_tag(library: &Library<ActorId>, name: &str) -> Result<Tag, Fault> {
    found_in(library, NameKind::Tag, name, library.tag(name))
}

pub(crate) fn find_attribute(library: &Library<ActorId>, name: &str) -> Result<Attribute, Fault> {
    found_in(library, NameKind::Attribute, name, library.attribute(name))
}

pub(crate) fn first_ability_fault(error: BuildError) -> Fault {
    let first = ability_faults(&error).next();
    first.map_or_else(|| Fault::new(&error), |first| first.fault)
}

pub(crate) fn ability_faults(error: &BuildError) -> impl Iterator<Item = DefinitionError> {
    error.mistakes.iter().map(|mistake| {
        let fault = match &mistake.problem {
            Problem::Unknown { kind, name } => {
                Fault::unknown(&kind.to_string(), name, error.valid_names(*kind))
            }
            Problem::Field { field, .. } => Fault::about(field, &mistake.problem),
            problem => match problem.name() {
                Some((_, name)) => Fault::about(name, problem),
                None => Fault::new(problem),
            },
        };
        let fault = fault.caused_by(&mistake.problem);
        DefinitionError::new(Section::Abilities(mistake.kind), &mistake.definition, fault)
    })
}
