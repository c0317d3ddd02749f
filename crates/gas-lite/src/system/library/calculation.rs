//! Calculates magnitudes and executions. Nothing here changes any state.

use crate::system::{
    Slot,
    state::{Active, Actor},
};
use crate::{
    compiled::{Amount, Effect, Execution},
    spec::Value,
    *,
};
use smallvec::SmallVec;

/// What a custom magnitude or an execution can read.
#[doc(alias = "ModMagnitudeCalculation")]
#[derive(Debug)]
pub struct Calculation<'a, Id> {
    library: &'a Library<Id>,
    spec: &'a Spec<Id>,
    /// The source's values now, or its last known ones.
    source: &'a [Value],
    target: &'a Actor<Id>,
    stacks: u32,
}

/// The changes that an execution makes to its target's base values, in order.
#[derive(Debug, Default)]
pub struct Changes(pub(crate) SmallVec<[(Attribute, Op, f32); 4]>);

impl Changes {
    /// Adds a change.
    pub fn push(&mut self, attribute: Attribute, op: Op, magnitude: f32) {
        self.0.push((attribute, op, magnitude));
    }
}

pub(crate) fn finite(number: f32) -> Result<f32, Refusal> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(Refusal::BadNumber)
    }
}

impl<Id: ActorId> Calculation<'_, Id> {
    /// The spec being applied.
    pub fn spec(&self) -> &Spec<Id> {
        self.spec
    }

    /// The effect's stack count.
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    /// The target's id.
    pub fn target_id(&self) -> Id {
        self.target.id
    }

    /// The target's tags.
    pub fn target_tags(&self) -> &TagCounts {
        &self.target.tags
    }

    /// The current value of the source's attribute, or its last known one.
    ///
    /// # Errors
    /// The spec has no source.
    pub fn source(&self, attribute: Attribute) -> Result<f32, Refusal> {
        self.read(Side::Source, attribute, Reading::Current)
    }

    /// The current value of the target's attribute.
    ///
    /// # Errors
    /// The attribute is from another library.
    pub fn target(&self, attribute: Attribute) -> Result<f32, Refusal> {
        self.read(Side::Target, attribute, Reading::Current)
    }

    /// Any value of either actor's attribute.
    ///
    /// # Errors
    /// The spec has no source, or the attribute is from another library.
    pub fn read(&self, side: Side, attribute: Attribute, reading: Reading) -> Result<f32, Refusal> {
        let value = match side {
            Side::Source => self.source.get(attribute.index()).ok_or(Refusal::NoSource),
            Side::Target => self
                .target
                .values
                .get(attribute.index())
                .ok_or(Refusal::UnknownHandle),
        };
        Ok(value?.read(reading))
    }

    /// The number that the caller put on the spec.
    ///
    /// # Errors
    /// There is none under this tag.
    pub fn set_by_caller(&self, tag: Tag) -> Result<f32, Refusal> {
        self.spec
            .number(tag)
            .ok_or(Refusal::MissingSetByCaller(tag))
    }

    /// A curve's value at `x`, such as the spec's level.
    ///
    /// # Errors
    /// The curve is from another library.
    pub fn curve(&self, curve: CurveId, x: f32) -> Result<f32, Refusal> {
        self.library
            .curve_at(curve, x)
            .ok_or(Refusal::UnknownHandle)
    }

    pub(crate) fn amount(&self, amount: &Amount) -> Result<f32, Refusal> {
        finite(match *amount {
            Amount::Value(value) => value,
            Amount::Scaled(by, curve) => by * self.curve(curve, self.spec.level)?,
            Amount::SetByCaller(tag) => self.set_by_caller(tag)?,
            Amount::Custom(index) => self
                .library
                .magnitudes
                .get(usize::from(index))
                .ok_or(Refusal::UnknownHandle)?(self)?,
            Amount::Attribute(based) => {
                let x = if based.snapshot && based.of == Side::Source {
                    self.spec
                        .captured(based.attribute)
                        .ok_or(Refusal::NoSource)?
                        .read(based.read)
                } else {
                    self.read(based.of, based.attribute, based.read)?
                };
                let x = based.curve.map_or(Ok(x), |curve| self.curve(curve, x))?;
                based.coefficient * (based.pre + x) + based.post
            }
        })
    }

    pub(crate) fn magnitudes(&self, effect: &Effect) -> Result<SmallVec<[f32; 4]>, Refusal> {
        effect
            .modifiers
            .iter()
            .map(|modifier| self.amount(&modifier.amount))
            .collect()
    }

    /// Finds out whether the executions would refuse.
    pub(crate) fn dry_run(&self, effect: &Effect) -> Result<(), Refusal> {
        effect
            .executions
            .iter()
            .try_for_each(|execution| self.execute(execution).map(|_| ()))
    }

    pub(crate) fn execute(&self, execution: &Execution) -> Result<Changes, Refusal> {
        let mut changes = Changes::default();
        match *execution {
            Execution::Custom(index) => {
                self.library.executions[usize::from(index)](self, &mut changes)?
            }
            Execution::Damage {
                ref base,
                attack,
                defence,
                into,
            } => {
                let attack = attack
                    .and_then(|attack| self.source(attack).ok())
                    .unwrap_or(1.0);
                let defence = defence
                    .and_then(|defence| self.target(defence).ok())
                    .filter(|&value| value > 0.0)
                    .unwrap_or(1.0);
                changes.push(
                    into,
                    Op::AddBase,
                    self.amount(base)? * attack / defence * self.stacks as f32,
                );
            }
        }
        for &(attribute, _, magnitude) in &changes.0 {
            self.target(attribute)?;
            finite(magnitude)?;
        }
        Ok(changes)
    }
}

impl<Id: ActorId> System<Id> {
    /// The calculation for a spec that is being applied.
    pub(crate) fn calculation<'a>(&'a self, slot: Slot, spec: &'a Spec<Id>) -> Calculation<'a, Id> {
        let source = spec.source.and_then(|id| self.slot(id).ok());
        let source = source.map_or(&spec.source_values, |source| &self.actors[source].values);
        Calculation {
            library: &self.library,
            spec,
            source,
            target: &self.actors[slot],
            stacks: 1,
        }
    }

    /// The calculation for an effect that is already on its target.
    pub(crate) fn recalculation<'a>(
        &'a self,
        slot: Slot,
        active: &'a Active<Id>,
    ) -> Calculation<'a, Id> {
        let mut calculation = self.calculation(slot, &active.spec);
        calculation.stacks = active.stacks;
        if let Some(last) = &active.departed {
            calculation.source = last;
        }
        calculation
    }
}
