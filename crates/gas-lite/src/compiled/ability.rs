//! Compiled abilities.

use super::{Amount, Effect, MIN_PERIOD, Resolver, resolver::MAX_NESTING};
use crate::*;

/// An index into an ability's blocks of actions. Block 0 runs on activation.
pub(crate) type Block = u32;

pub(crate) enum Action {
    /// `then` holds the blocks for blend-out, completion and interruption.
    PlayMontage {
        request: MontageRequest,
        then: [Block; 3],
    },
    ApplyEffect {
        recipe: Recipe,
        to: Who,
        event_magnitude_as: Option<Tag>,
        remove_on_end: bool,
    },
    RemoveEffects {
        tags: Vec<Tag>,
        from: Who,
    },
    SendEvent {
        tag: Tag,
        to: Who,
        magnitude: Amount,
    },
    Cue {
        tag: Tag,
        on: Who,
    },
    Wait {
        wait: Wait<Who>,
        once: bool,
        then: Block,
    },
    Summon(std::sync::Arc<Summon>),
    Commit(Commit),
    End {
        cancelled: bool,
    },
}

pub(crate) struct Ability {
    pub tags: TagSet,
    /// The owner's tag requirements. Its `none` includes the disabling tags.
    pub owner: Requirement,
    pub cancels: Vec<Tag>,
    pub blocks: Vec<Tag>,
    pub owned_tags: Vec<Tag>,
    pub cost: Option<EffectId>,
    pub cooldown: Option<EffectId>,
    pub auto_commit: bool,
    pub retrigger: bool,
    pub activate_on_grant: bool,
    pub works_while_disabled: bool,
    pub event_triggers: Vec<Tag>,
    pub added_triggers: Vec<Tag>,
    pub while_triggers: Vec<Tag>,
    pub source: Requirement,
    pub target: Requirement,
    pub script: Vec<Vec<Action>>,
    pub ends: Ends,
    pub custom: Option<u16>,
}

impl Ability {
    pub(crate) fn compile(
        def: &AbilityDef,
        effects: &[Effect],
        disabling: &[Tag],
        names: &mut Resolver,
    ) -> Self {
        check_effects(def, effects, names);
        let tags = names.tags(&def.tags);
        let mut ability = Self {
            tags: names.names.tags.set(tags),
            owner: Requirement {
                all: names.tags(&def.required_tags),
                none: names.tags(&def.blocked_tags),
            },
            cancels: names.tags(&def.cancel_tags),
            blocks: names.tags(&def.block_tags),
            owned_tags: names.tags(&def.owned_tags),
            cost: def
                .cost
                .as_ref()
                .map(|name| names.effect_with_numbers(name, effects, &[])),
            cooldown: def
                .cooldown
                .as_ref()
                .map(|name| names.effect_with_numbers(name, effects, &[])),
            auto_commit: def.auto_commit,
            retrigger: def.retrigger,
            activate_on_grant: def.activate_on_grant,
            works_while_disabled: def.works_while_disabled,
            event_triggers: Vec::new(),
            added_triggers: Vec::new(),
            while_triggers: Vec::new(),
            source: names.requirement(&def.source_requirements),
            target: names.requirement(&def.target_requirements),
            script: Vec::new(),
            ends: def.ends,
            custom: def
                .custom
                .as_ref()
                .map(|name| names.index(NameKind::CustomAbility, name)),
        };
        if !def.works_while_disabled {
            ability.owner.none.extend(disabling);
        }
        for trigger in &def.triggers {
            match trigger {
                Trigger::Event(name) => ability.event_triggers.push(names.tag(name)),
                Trigger::TagAdded(name) => ability.added_triggers.push(names.tag(name)),
                Trigger::WhileTag(name) => ability.while_triggers.push(names.tag(name)),
            }
        }
        let mut compiler = Compiler {
            names,
            effects,
            script: &mut ability.script,
            auto_commit: def.auto_commit,
            depth: 0,
        };
        compiler.block(&def.steps);
        ability
    }
}

fn check_effects(def: &AbilityDef, effects: &[Effect], names: &mut Resolver) {
    let find = |names: &Resolver, name| {
        effects.get(usize::from(names.names.find(NameKind::Effect, name)?))
    };
    if let Some(name) = &def.cost
        && find(names, name).is_some_and(|cost| cost.lasting)
    {
        names.unsuitable(NameKind::Effect, name, "is a cost, so it must be instant");
    }
    if let Some(name) = &def.cooldown
        && find(names, name).is_some_and(|cooldown| cooldown.granted_tags.is_empty())
    {
        names.unsuitable(
            NameKind::Effect,
            name,
            "is a cooldown, so it must last and grant a tag",
        );
    }
}

struct Compiler<'a> {
    names: &'a mut Resolver,
    effects: &'a [Effect],
    script: &'a mut Vec<Vec<Action>>,
    auto_commit: bool,
    depth: usize,
}

impl Compiler<'_> {
    fn block(&mut self, steps: &[Step]) -> Block {
        let index = self.script.len();
        self.script.push(Vec::new());
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.names.require(false, "steps", "nest more than 64 deep");
        } else {
            self.script[index] = steps.iter().map(|step| self.action(step)).collect();
        }
        self.depth -= 1;
        index as Block
    }

    fn action(&mut self, step: &Step) -> Action {
        let names = &mut *self.names;
        let (wait, once, then) = match step {
            Step::PlayMontage(def) => return self.montage(def),
            Step::ApplyEffect(def) => return self.apply(def),
            Step::RemoveEffects { tags, from } => {
                return Action::RemoveEffects {
                    tags: names.tags(tags),
                    from: *from,
                };
            }
            Step::SendEvent { tag, to, magnitude } => {
                return Action::SendEvent {
                    tag: names.tag(tag),
                    to: *to,
                    magnitude: names.standalone_amount(magnitude),
                };
            }
            Step::Cue { tag, on } => {
                return Action::Cue {
                    tag: names.cue(tag),
                    on: *on,
                };
            }
            Step::Summon(summon) => return Action::Summon(summon.clone().into()),
            Step::Commit => return self.commit(Commit::Both),
            Step::CommitCost => return self.commit(Commit::Cost),
            Step::CommitCooldown => return self.commit(Commit::Cooldown),
            Step::End => return Action::End { cancelled: false },
            Step::Cancel => return Action::End { cancelled: true },
            Step::OnEvent {
                tag,
                on,
                once,
                include_children,
                then,
            } => {
                let (tag, include_children) = (names.tag(tag), *include_children);
                (
                    Wait::Event {
                        tag,
                        on: *on,
                        include_children,
                    },
                    *once,
                    then,
                )
            }
            Step::After { seconds, then } => (
                Wait::Delay(names.at_least("seconds", *seconds, 0.0)),
                true,
                then,
            ),
            Step::Every { seconds, then } => (
                Wait::Delay(names.at_least("seconds", *seconds, MIN_PERIOD)),
                false,
                then,
            ),
            Step::OnTagAdded { tag, once, then } => (Wait::TagAdded(names.tag(tag)), *once, then),
            Step::OnTagRemoved { tag, once, then } => {
                (Wait::TagRemoved(names.tag(tag)), *once, then)
            }
            Step::OnAttribute {
                attribute,
                at_most,
                at_least,
                once,
                then,
            } => {
                let attribute = names.attribute(attribute);
                let at_least = at_least.map(|value| names.finite("at_least", value));
                let at_most = at_most.map(|value| names.finite("at_most", value));
                (
                    Wait::Attribute {
                        attribute,
                        at_least,
                        at_most,
                    },
                    *once,
                    then,
                )
            }
        };
        Action::Wait {
            wait,
            once,
            then: self.block(then),
        }
    }

    fn commit(&mut self, what: Commit) -> Action {
        // Paying the cost again is how a channelled spell works. Starting the cooldown again can
        // only fail.
        let allowed = !self.auto_commit || what == Commit::Cost;
        self.names.require(
            allowed,
            "auto_commit",
            "must be false for a step to commit the cooldown",
        );
        Action::Commit(what)
    }

    fn apply(&mut self, def: &ApplyEffect) -> Action {
        let known = self.names.mistakes.len();
        let recipe = self.names.recipe(&def.effect, &def.set_by_caller);
        let event_magnitude_as = def
            .event_magnitude_as
            .as_ref()
            .map(|name| self.names.tag(name));
        // A misspelt tag would otherwise be reported a second time, as a missing number.
        if self.names.mistakes.len() == known {
            let given: Vec<Tag> = recipe
                .numbers
                .iter()
                .map(|entry| entry.0)
                .chain(event_magnitude_as)
                .collect();
            self.names
                .effect_with_numbers(&def.effect, self.effects, &given);
        }
        Action::ApplyEffect {
            recipe,
            to: def.to,
            event_magnitude_as,
            remove_on_end: def.remove_on_end,
        }
    }

    fn montage(&mut self, def: &PlayMontage) -> Action {
        let request = MontageRequest {
            montage: self.names.montage(&def.name),
            rate: self.names.at_least("rate", def.rate, 0.0),
            section: def.section.as_deref().map(Into::into),
            start_time: self.names.at_least("start_time", def.start_time, 0.0),
            root_motion_scale: self
                .names
                .finite("root_motion_scale", def.root_motion_scale),
            stop_when_ability_ends: def.stop_when_ability_ends,
        };
        let then = [&def.on_blend_out, &def.on_completed, &def.on_interrupted]
            .map(|steps| self.block(steps));
        Action::PlayMontage { request, then }
    }
}
