//! A system of two actors, driven by names.

use ron::extensions::Extensions;
use skirmish_gas_lite::*;
use std::sync::Arc;

pub const ME: u32 = 0;
pub const FOE: u32 = 1;

pub fn parse(fields: &str) -> Definitions {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default()
        .with_default_extension(extensions)
        .from_str(&format!("({fields})"))
        .unwrap()
}

pub fn library(fields: &str) -> Arc<Library<u32>> {
    Library::new(&parse(fields)).unwrap()
}

pub struct Scene {
    pub system: System<u32>,
}

impl Scene {
    pub fn new(fields: &str) -> Self {
        Self::of(library(fields))
    }

    /// Effects on an attribute `X` that starts at 100.
    pub fn effects(list: &str) -> Self {
        Self::new(&format!(
            r#"attributes: [(name: "X", default: 100)], effects: [{list}]"#
        ))
    }

    pub fn of(library: Arc<Library<u32>>) -> Self {
        let mut system = System::new(library);
        system.add_actor(ME).unwrap();
        system.add_actor(FOE).unwrap();
        Self { system }
    }

    pub fn me(&self) -> ActorView<'_, u32> {
        self.system.actor(ME).unwrap()
    }

    pub fn tag(&self, name: &str) -> Tag {
        self.system.library().tag(name).unwrap()
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        self.system.library().attribute(name).unwrap()
    }

    pub fn ability(&self, name: &str) -> AbilityId {
        self.system.library().ability(name).unwrap()
    }

    pub fn value(&self, name: &str) -> f32 {
        self.me().value(self.attribute(name)).unwrap()
    }

    pub fn set(&mut self, actor: u32, name: &str, value: f32) {
        self.system
            .set_base(actor, self.attribute(name), value)
            .unwrap();
    }

    pub fn count(&self, name: &str) -> u32 {
        self.me().tags().count(self.tag(name))
    }

    pub fn add(&mut self, name: &str) {
        self.system.add_tag(ME, self.tag(name)).unwrap();
    }

    pub fn remove(&mut self, name: &str) -> bool {
        self.system.remove_tag(ME, self.tag(name))
    }

    pub fn spec(&self, source: u32, name: &str) -> Spec<u32> {
        self.system
            .spec(self.system.library().effect(name).unwrap(), source, 1.0)
            .unwrap()
    }

    pub fn try_apply(&mut self, source: u32, name: &str) -> Result<Applied, Refusal> {
        self.system.apply(ME, &self.spec(source, name))
    }

    pub fn apply(&mut self, name: &str) -> Option<ActiveEffectId> {
        self.try_apply(ME, name).unwrap().active()
    }

    pub fn grant(&mut self, names: &[&str]) {
        for name in names {
            self.system.grant(ME, self.ability(name), 1.0).unwrap();
        }
    }

    pub fn activate(&mut self, name: &str) -> Result<RunId, CannotActivate> {
        self.system.activate(ME, self.ability(name))
    }

    pub fn send(&mut self, to: u32, name: &str) -> Result<(), Refusal> {
        self.system
            .send_event(to, Event::new(self.tag(name)).by(FOE).on(to))
    }

    pub fn running(&self) -> Vec<&str> {
        self.me()
            .runs()
            .map(|run| self.system.library().ability_name(run.ability))
            .collect()
    }

    pub fn until(&mut self, time: f64) {
        self.system
            .update((time - self.system.time()) as f32)
            .unwrap();
    }

    pub fn drain(&mut self) -> Vec<OutputKind<u32>> {
        self.system.drain().map(|output| output.kind).collect()
    }

    /// The presence changes of a tag since the last drain.
    pub fn presence(&mut self, name: &str) -> Vec<bool> {
        let wanted = self.tag(name);
        let change = |kind| match kind {
            OutputKind::TagChanged { tag, present } if tag == wanted => Some(present),
            _ => None,
        };
        self.drain().into_iter().filter_map(change).collect()
    }

    /// Whether each ability that ended since the last drain was cancelled.
    pub fn endings(&mut self) -> Vec<bool> {
        let ending = |kind| match kind {
            OutputKind::AbilityEnded { cancelled, .. } => Some(cancelled),
            _ => None,
        };
        self.drain().into_iter().filter_map(ending).collect()
    }
}
