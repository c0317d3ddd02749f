//! Compiled magnitudes.

use crate::{Attribute, CurveId, EffectId, Reading, Side, Tag};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Value(f32),
    Scaled(f32, CurveId),
    Attribute(AttributeAmount),
    SetByCaller(Tag),
    Custom(u16),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct AttributeAmount {
    pub attribute: Attribute,
    pub of: Side,
    pub read: Reading,
    pub snapshot: bool,
    pub curve: Option<CurveId>,
    pub coefficient: f32,
    pub pre: f32,
    pub post: f32,
}

impl Amount {
    /// The attribute that it tracks, unless it is a snapshot or reads no attribute.
    pub fn live(&self) -> Option<&AttributeAmount> {
        match self {
            Self::Attribute(amount) if !amount.snapshot => Some(amount),
            _ => None,
        }
    }
}

/// A [`RecipeDef`](crate::RecipeDef) with its names resolved, for
/// [`System::spec_from`](crate::System::spec_from).
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) effect: EffectId,
    pub(crate) numbers: Vec<(Tag, Amount)>,
}
