//! A chainable setter for each field of the definitions, which can so gain fields in any release.

use crate::*;
use std::collections::BTreeMap;

/// Each field is followed by its type, or by what its setter converts from.
macro_rules! setters {
    ($($field:ident: $kind:tt $(<$type:ty>)?,)*) => {$(
        setters!($field $kind $($type)?);
    )*};
    ($field:ident Name) => {
        setter!($field(name: impl Into<String>) = name.into());
    };
    ($field:ident SomeName) => {
        setter!($field(name: impl Into<String>) = Some(name.into()));
    };
    ($field:ident Names) => {
        setter!($field(names: impl IntoIterator<Item: Into<String>>) =
            names.into_iter().map(Into::into).collect());
    };
    ($field:ident List $type:ty) => {
        setter!($field(items: impl IntoIterator<Item = $type>) = items.into_iter().collect());
    };
    ($field:ident Into $type:ty) => {
        setter!($field(value: impl Into<$type>) = value.into());
    };
    ($field:ident $type:ty) => {
        setter!($field(value: $type) = value);
    };
}

macro_rules! setter {
    ($field:ident($argument:ident: $type:ty) = $value:expr) => {
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        #[must_use]
        pub fn $field(mut self, $argument: $type) -> Self {
            self.$field = $value;
            self
        }
    };
}

impl AbilityDef {
    setters! {
        name: Name,
        tags: Names,
        required_tags: Names,
        blocked_tags: Names,
        cancel_tags: Names,
        block_tags: Names,
        owned_tags: Names,
        cost: SomeName,
        cooldown: SomeName,
        auto_commit: bool,
        retrigger: bool,
        activate_on_grant: bool,
        works_while_disabled: bool,
        triggers: List<Trigger>,
        source_requirements: RequirementDef,
        target_requirements: RequirementDef,
        steps: List<Step>,
        ends: Ends,
        custom: SomeName,
    }
}

impl ApplyEffect {
    setters! {
        effect: Name,
        to: Who,
        set_by_caller: Into<BTreeMap<String, Magnitude>>,
        event_magnitude_as: SomeName,
        remove_on_end: bool,
    }
}

impl PlayMontage {
    setters! {
        name: Name,
        rate: f32,
        section: SomeName,
        start_time: f32,
        root_motion_scale: f32,
        stop_when_ability_ends: bool,
        on_blend_out: List<Step>,
        on_completed: List<Step>,
        on_interrupted: List<Step>,
    }
}

impl EffectDef {
    setters! {
        name: Name,
        duration: Duration,
        period: f32,
        execute_on_application: bool,
        on_resume: OnResume,
        modifiers: List<ModifierDef>,
        executions: List<ExecutionDef>,
        asset_tags: Names,
        granted_tags: Names,
        application_requirements: RequirementDef,
        ongoing_requirements: RequirementDef,
        removal_requirements: RequirementDef,
        remove_effects_with_tags: Names,
        immunities: List<ImmunityDef>,
        chance: f32,
        granted_abilities: Names,
        on_removal: OnRemoval,
        stacking: Stacking,
        cues: Names,
        events: Names,
    }
}

impl AttributeBased {
    setters! {
        attribute: Name,
        of: Side,
        read: Reading,
        snapshot: bool,
        curve: SomeName,
        coefficient: f32,
        pre: f32,
        post: f32,
    }
}

impl DamageDef {
    setters! {
        base: Into<Magnitude>,
        attack: SomeName,
        defence: SomeName,
    }
}

impl ImmunityDef {
    setters! {
        source: RequirementDef,
        effect: Into<Option<QueryDef>>,
    }
}

impl Stacking {
    setters! {
        by: StackBy,
        limit: u32,
        duration: StackDuration,
        period: StackPeriod,
        expiry: StackExpiry,
        deny_overflow: bool,
        clear_on_overflow: bool,
        overflow_effects: Names,
    }
}

impl RecipeDef {
    setters! {
        effect: Name,
        set_by_caller: Into<BTreeMap<String, Magnitude>>,
    }
}

impl Definitions {
    setters! {
        tags: Names,
        require_declared_tags: bool,
        disabling_tags: Names,
        attributes: List<AttributeDef>,
        curve_tables: List<CurveTableDef>,
        effects: List<EffectDef>,
        abilities: List<AbilityDef>,
        sets: List<SetDef>,
        sound_groups: List<SoundGroupDef>,
    }
}

impl CurveTableDef {
    setters! {
        name: Name,
        csv: Name,
        interpolation: Interpolation,
    }
}

impl AttributeDef {
    setters! {
        min: Into<Option<Bound>>,
        max: Into<Option<Bound>>,
        meta: bool,
        hooks: List<Hook>,
        depleted_tag: SomeName,
    }
}

impl SetDef {
    setters! {
        name: Name,
        attributes: Into<BTreeMap<String, Magnitude>>,
        tags: Names,
        effects: Names,
        abilities: Names,
    }
}

impl RequirementDef {
    setters! {
        all: Names,
        none: Names,
    }
}

impl SoundGroupDef {
    setters! {
        name: Name,
        max_count: u32,
        limit_to_owner: bool,
        retrigger_time: f32,
        when_full: WhenFull,
    }
}

impl<Id> Sound<Id> {
    setters! {
        owner: Into<Option<Id>>,
        distance: f32,
        volume: f32,
        priority: f32,
        seconds: Into<Option<f32>>,
    }
}
