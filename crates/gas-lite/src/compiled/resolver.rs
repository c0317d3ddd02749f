//! Resolves names to handles, and collects mistakes.

use super::{Amount, AttributeAmount};
use crate::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// How deeply queries and steps may nest.
pub(crate) const MAX_NESTING: usize = 64;

/// The names of one kind, in the order of their indices.
#[derive(Clone, Debug, Default)]
struct NameList {
    names: Vec<String>,
    indices: BTreeMap<String, u16>,
}

/// Every name of a library.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub tags: TagTable,
    lists: BTreeMap<NameKind, NameList>,
    /// The first cell of each curve table's header.
    table_labels: BTreeSet<String>,
}

impl Names {
    pub fn list(&self, kind: NameKind) -> &[String] {
        match kind {
            NameKind::Tag => &self.tags.names,
            _ => self.lists.get(&kind).map_or(&[], |list| &list.names),
        }
    }

    pub fn find(&self, kind: NameKind, name: &str) -> Option<u16> {
        match kind {
            NameKind::Tag => self.tags.find(name).map(|tag| tag.0),
            _ => self.lists.get(&kind)?.indices.get(name).copied(),
        }
    }
}

/// Resolves names while a library is built. An unknown name is recorded as a mistake and fails the
/// build, so the handle returned for it is never used.
#[derive(Debug)]
pub struct Resolver {
    /// Shared with a finished library, whose names are only read.
    pub(crate) names: Arc<Names>,
    pub(crate) declared_tags_only: bool,
    /// The curves that the current definition reads; they are part of its fingerprint.
    pub(crate) curves_used: Vec<CurveId>,
    /// Whether the current definition reads a source's attributes.
    pub(crate) reads_source: bool,
    /// The set-by-caller tags that the current definition reads.
    pub(crate) numbers_read: Vec<Tag>,
    pub(crate) mistakes: Vec<Mistake>,
    place: (NameKind, String),
}

impl Resolver {
    /// The tag with this name.
    pub fn tag(&mut self, name: &str) -> Tag {
        if !TagTable::is_well_formed(name) {
            self.unsuitable(
                NameKind::Tag,
                name,
                "must be 1 to 32 segments joined by dots, none empty and with no white space",
            );
            return Tag(0);
        }
        if self.declared_tags_only {
            return Tag(self.index(NameKind::Tag, name));
        }
        let tags = &mut Arc::make_mut(&mut self.names).tags;
        tags.intern(name).unwrap_or_else(|| {
            self.unsuitable(NameKind::Tag, name, "is past the limit of 65,536");
            Tag(0)
        })
    }

    /// The attribute with this name.
    pub fn attribute(&mut self, name: &str) -> Attribute {
        Attribute(self.index(NameKind::Attribute, name))
    }

    /// The effect with this name.
    pub fn effect(&mut self, name: &str) -> EffectId {
        EffectId(self.index(NameKind::Effect, name))
    }

    /// The ability with this name.
    pub fn ability(&mut self, name: &str) -> AbilityId {
        AbilityId(self.index(NameKind::Ability, name))
    }

    /// The curve with this name.
    pub fn curve(&mut self, name: &str) -> CurveId {
        if self.names.table_labels.contains(name)
            && self.names.find(NameKind::Curve, name).is_none()
        {
            let reason = "stands where its table's header should: \
                put a label and the levels above it, as in `Level,1,5,10`";
            self.unsuitable(NameKind::Curve, name, reason);
            return CurveId(0);
        }
        let curve = CurveId(self.index(NameKind::Curve, name));
        self.curves_used.push(curve);
        curve
    }

    /// The montage with this name. A new name is added to the library's list of montages.
    pub fn montage(&mut self, name: &str) -> MontageId {
        let known = self.names.find(NameKind::Montage, name);
        MontageId(
            known
                .or_else(|| self.declare(NameKind::Montage, name))
                .unwrap_or(0),
        )
    }

    pub(crate) fn new(names: Arc<Names>) -> Self {
        Self {
            names,
            declared_tags_only: false,
            curves_used: Vec::new(),
            reads_source: false,
            numbers_read: Vec::new(),
            mistakes: Vec::new(),
            place: (NameKind::Tag, String::new()),
        }
    }

    /// Records a table's header label. In a table with no header, that is really its first curve's
    /// name.
    pub(crate) fn note_table_label(&mut self, label: String) {
        Arc::make_mut(&mut self.names).table_labels.insert(label);
    }

    /// Starts a definition. Later mistakes are reported under its name.
    pub(crate) fn enter(&mut self, kind: NameKind, name: &str) {
        self.place = (kind, name.to_owned());
        self.curves_used.clear();
        self.numbers_read.clear();
        self.reads_source = false;
    }

    pub(crate) fn finish(self) -> Result<Arc<Names>, BuildError> {
        if self.mistakes.is_empty() {
            return Ok(self.names);
        }
        let names = Arc::unwrap_or_clone(self.names);
        let mut valid: BTreeMap<_, _> = names
            .lists
            .into_iter()
            .map(|(kind, list)| (kind, list.names))
            .collect();
        valid.insert(NameKind::Tag, names.tags.names);
        Err(BuildError {
            mistakes: self.mistakes,
            valid,
        })
    }

    pub(crate) fn report(&mut self, problem: Problem) {
        let mistake = Mistake {
            kind: self.place.0,
            definition: self.place.1.clone(),
            problem,
        };
        if self.mistakes.last() != Some(&mistake) {
            self.mistakes.push(mistake);
        }
    }

    pub(crate) fn unsuitable(&mut self, kind: NameKind, name: &str, reason: &'static str) {
        self.report(Problem::Unsuitable {
            kind,
            name: name.to_owned(),
            reason,
        });
    }

    pub(crate) fn require(&mut self, holds: bool, field: &'static str, reason: &str) {
        if !holds {
            self.report(Problem::Field {
                field,
                reason: reason.to_owned(),
            });
        }
    }

    pub(crate) fn finite(&mut self, field: &'static str, value: f32) -> f32 {
        self.require(
            value.is_finite(),
            field,
            &format!("must be finite, not {value}"),
        );
        value
    }

    pub(crate) fn at_least(&mut self, field: &'static str, value: f32, least: f32) -> f32 {
        let reason = format!("must be finite and at least {least}, not {value}");
        self.require(value.is_finite() && value >= least, field, &reason);
        value
    }

    pub(crate) fn declare(&mut self, kind: NameKind, name: &str) -> Option<u16> {
        if name.trim().is_empty() {
            self.unsuitable(kind, name, "needs a name");
        } else if self.names.find(kind, name).is_some() {
            self.report(Problem::Duplicate {
                kind,
                name: name.to_owned(),
            });
        }
        // Even an invalid name takes an index, so that indices match the order of the definitions.
        let lists = &mut Arc::make_mut(&mut self.names).lists;
        let list = lists.entry(kind).or_default();
        let Ok(index) = u16::try_from(list.names.len()) else {
            self.unsuitable(kind, name, "is past the limit of 65,536");
            return None;
        };
        list.names.push(name.to_owned());
        list.indices.entry(name.to_owned()).or_insert(index);
        Some(index)
    }

    pub(crate) fn index(&mut self, kind: NameKind, name: &str) -> u16 {
        self.names.find(kind, name).unwrap_or_else(|| {
            self.report(Problem::Unknown {
                kind,
                name: name.to_owned(),
            });
            0
        })
    }

    pub(crate) fn tags(&mut self, names: &[String]) -> Vec<Tag> {
        names.iter().map(|name| self.tag(name)).collect()
    }

    pub(crate) fn cue(&mut self, name: &str) -> Tag {
        if !name
            .split('.')
            .next()
            .is_some_and(|root| root.eq_ignore_ascii_case("GameplayCue"))
        {
            self.unsuitable(
                NameKind::Tag,
                name,
                "is a cue, so it must be under `GameplayCue`",
            );
            return Tag(0);
        }
        self.tag(name)
    }

    pub(crate) fn requirement(&mut self, def: &RequirementDef) -> Requirement {
        Requirement {
            all: self.tags(&def.all),
            none: self.tags(&def.none),
        }
    }

    pub(crate) fn query(&mut self, def: &QueryDef, depth: usize) -> Query {
        if depth > MAX_NESTING {
            self.require(false, "query", "nests more than 64 deep");
            return Query::Any(Vec::new());
        }
        let mut each = |parts: &[QueryDef]| {
            parts
                .iter()
                .map(|part| self.query(part, depth + 1))
                .collect()
        };
        match def {
            QueryDef::All(parts) => Query::All(each(parts)),
            QueryDef::Any(parts) => Query::Any(each(parts)),
            QueryDef::None(parts) => Query::None(each(parts)),
            QueryDef::Tag(name) => Query::Tag(self.tag(name)),
            QueryDef::Exact(name) => Query::Exact(self.tag(name)),
        }
    }

    pub(crate) fn amount(&mut self, def: &Magnitude) -> Amount {
        match def {
            Magnitude::Value(value) => Amount::Value(self.finite("magnitude", *value)),
            Magnitude::Curve(name) => Amount::Scaled(1.0, self.curve(name)),
            Magnitude::Scaled(by, name) => {
                Amount::Scaled(self.finite("magnitude", *by), self.curve(name))
            }
            Magnitude::SetByCaller(name) => {
                let known = self.mistakes.len();
                let tag = self.tag(name);
                if self.mistakes.len() == known {
                    self.numbers_read.push(tag);
                }
                Amount::SetByCaller(tag)
            }
            Magnitude::Custom(name) => {
                self.reads_source = true;
                Amount::Custom(self.index(NameKind::Magnitude, name))
            }
            Magnitude::Attribute(def) => {
                self.reads_source |= def.of == Side::Source;
                Amount::Attribute(AttributeAmount {
                    attribute: self.attribute(&def.attribute),
                    of: def.of,
                    read: def.read,
                    snapshot: def.snapshot,
                    curve: def.curve.as_ref().map(|name| self.curve(name)),
                    coefficient: self.finite("coefficient", def.coefficient),
                    pre: self.finite("pre", def.pre),
                    post: self.finite("post", def.post),
                })
            }
        }
    }

    /// Compiles a magnitude that is outside any effect, and so cannot be `SetByCaller`.
    pub(crate) fn standalone_amount(&mut self, def: &Magnitude) -> Amount {
        if let Magnitude::SetByCaller(name) = def {
            self.unsuitable(
                NameKind::Tag,
                name,
                "can be read as `SetByCaller` only inside an effect",
            );
        }
        self.amount(def)
    }

    pub(crate) fn recipe(&mut self, effect: &str, numbers: &BTreeMap<String, Magnitude>) -> Recipe {
        let effect = self.effect(effect);
        let numbers = numbers
            .iter()
            .map(|(tag, def)| (self.tag(tag), self.standalone_amount(def)))
            .collect();
        Recipe { effect, numbers }
    }
}
