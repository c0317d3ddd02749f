//! Nodes that read the senses and feed them.

use glam::Vec3;

use super::explain;
use super::patterns::{describe, optional_key};
use crate::adapters::tree_blackboard::{BoundParam, Param};
use crate::blackboard::{Key, Object};
use crate::bt_core::{Service, Status, Task, Watch};
use crate::nodes::{AnyCondition, AnyService, Bind, Call, Mind, Node, TreeBuilder, check_ranges};
use crate::perception::{Broadcast, Noise, Sense, Tag};
use crate::{ActorId, Fault, Game};

node! {
    /// A service that writes where one sense last reported something. It writes each report once,
    /// so a tree may clear the key when it has dealt with it.
    Stimulus {
        /// The sense. Default `Hearing`.
        sense: Sense = Sense::Hearing,
        /// A Vector key.
        into: String,
        /// An Object key that takes who it was.
        actor_into: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for Stimulus {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let service = StimulusService {
            description: describe("Stimulus", self),
            sense: self.sense,
            into: tree.key(&self.into).map_err(Fault::in_field("into"))?,
            actor_into: optional_key(tree, "actor_into", &self.actor_into)?,
        };
        Ok(AnyService::new(service).interval(0.0))
    }
}

struct StimulusService {
    description: String,
    sense: Sense,
    into: Key<Vec3>,
    actor_into: Option<Key<Object>>,
}

impl<G: Game> Service<Mind<G>> for StimulusService {
    /// The time of the last report that it wrote.
    type Memory = Option<f64>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    // A service starts only once a task below it does, and every one of those may need the key.
    fn search_start(&self, call: &mut Call<'_, '_, G>, written: &mut Option<f64>) {
        if !call.is_active() {
            self.tick(call, written, 0.0);
        }
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, written: &mut Option<f64>, _: f32) {
        let Some((actor, stimulus)) = call.world.perception().latest(call.me.id(), self.sense)
        else {
            return;
        };
        let reported = call.world.time() - f64::from(stimulus.age);
        // An age is rounded, the more so the greater it is.
        let rounding = 1e-6 * (1.0 + f64::from(stimulus.age));
        if written.is_none_or(|written| reported > written + rounding) {
            *written = Some(reported);
            call.board.set(self.into, stimulus.location);
            if let Some(key) = self.actor_into {
                call.board.set(key, actor);
            }
        }
    }
}

node! {
    /// A condition that the actor senses another now, or did so a short while ago.
    IsSensed {
        /// An Object key.
        target: String,
        /// Also passes for this many seconds afterwards. Default 0.
        within: Param,
        /// Counts only this sense, for as long as that remembers. By default any, and a glimpse.
        sense: Option<Sense>,
    }
}

impl<G: Game> Bind<G, AnyCondition<G>> for IsSensed {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyCondition<G>, Fault> {
        check_ranges(self)?;
        let target = tree.key::<Object>(&self.target);
        let target = target.map_err(Fault::in_field("target"))?;
        let (within, sense) = (tree.param(&self.within)?, self.sense);
        let test = tree.test(&describe("IsSensed", self), move |call| {
            call.explain(|call| explain::belief(call, target));
            let latest = call.board.get(target).and_then(|other| match sense {
                None => (call.me.belief(other)).map(|it| (it.is_sensed, it.age)),
                Some(sense) => (call.world.perception().stimulus(call.me.id(), other, sense))
                    .map(|it| (it.sensed && it.age == 0.0, it.age)),
            });
            latest.is_some_and(|(is_sensed, age)| is_sensed || age < within.read(call.board))
        });
        Ok(test.watching(Watch::every_update()))
    }
}

node! {
    /// A service that writes what the actor believes of another, on every think.
    LastKnown {
        /// An Object key.
        target: String,
        /// A Vector key for its position. It keeps its value while `target` is unset.
        into: Option<String>,
        /// A Float key for the seconds since it was sensed: 0 while it is, and the largest float
        /// if it never was or `target` is unset.
        age_into: Option<String>,
    }
}

impl<G: Game> Bind<G, AnyService<G>> for LastKnown {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<AnyService<G>, Fault> {
        let target = tree.key::<Object>(&self.target);
        let target = target.map_err(Fault::in_field("target"))?;
        let into = optional_key::<Vec3, G>(tree, "into", &self.into)?;
        let age_into = optional_key::<f32, G>(tree, "age_into", &self.age_into)?;
        let writing = tree.every(0.0, &describe("LastKnown", self), move |call| {
            let belief = call.belief(target);
            if let Some((key, belief)) = into.zip(belief) {
                call.board.set(key, belief.position);
            }
            if let Some(key) = age_into {
                let age = belief.map_or(f32::MAX, |belief| belief.age.min(f32::MAX));
                call.board.set(key, age);
            }
        });
        Ok(writing.tick_on_search_start())
    }
}

node! {
    /// A task that makes a noise at the actor's feet, and succeeds.
    MakeNoise {
        /// Multiplies the range at which it is heard. Default 1.
        loudness: Param = 1.0,
        /// How far it carries at loudness 1, in metres. Default 0, for no limit of its own.
        max_range: f32,
        /// A label, such as `Gunshot`.
        tag: String,
    }
}

impl<G: Game> Bind<G, Node<G>> for MakeNoise {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        let (loudness, tag) = (tree.param(&self.loudness)?, Tag::new(&self.tag));
        let max_range = self.max_range;
        Ok(tree.action(&describe("MakeNoise", self), move |call| {
            let noise = Noise::by(call.me.id()).loudness(loudness.read(call.board));
            call.make_noise(noise.max_range(max_range).tag(tag));
            Status::Succeeded
        }))
    }
}

node! {
    /// A task that tells teammates where the actor last knew an enemy to be. It fails if it knows
    /// of no such place.
    TellTeam {
        /// An Object key.
        target: String,
        /// How far the word carries, in metres. Default 20.
        range: Param = 20.0,
    }
}

impl<G: Game> Bind<G, Node<G>> for TellTeam {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        let (target, range) = (tree.key::<Object>(&self.target)?, tree.param(&self.range)?);
        Ok(tree.action(&describe("TellTeam", self), move |call| {
            let (me, range) = (call.me.id(), range.read(call.board));
            let broadcast = call.board.get(target).and_then(|enemy| {
                // An old report must not override what a teammate has sensed since.
                let last = call.world.perception().last_known(me, enemy)?;
                Some(Broadcast::new(me, enemy, last.position, range).age(last.age))
            });
            broadcast
                .map(|broadcast| call.tell_team(broadcast))
                .is_some()
                .into()
        }))
    }
}

node! {
    /// A task that asks where an actor will be if it goes on from its last known position at its
    /// last known velocity, and waits a step for the answer. It fails without the prediction
    /// sense, or if the key is unset.
    RequestPrediction {
        /// An Object key.
        target: String,
        /// How far ahead. Default 1.
        seconds: Param = 1.0,
        /// A Vector key that takes the answer, which is also a stimulus.
        into: Option<String>,
    }
}

impl<G: Game> Bind<G, Node<G>> for RequestPrediction {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        Ok(Node::task(PredictionTask {
            description: describe("RequestPrediction", self),
            target: tree.key(&self.target).map_err(Fault::in_field("target"))?,
            seconds: tree.param(&self.seconds)?,
            into: optional_key(tree, "into", &self.into)?,
        }))
    }
}

struct PredictionTask {
    description: String,
    target: Key<Object>,
    seconds: BoundParam,
    into: Option<Key<Vec3>>,
}

impl<G: Game> Task<Mind<G>> for PredictionTask {
    /// Whom it asked about.
    type Memory = Option<ActorId>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn execute(&self, call: &mut Call<'_, '_, G>, asked: &mut Self::Memory) -> Status {
        let can_predict = call
            .world
            .perception()
            .is_enabled(call.me.id(), Sense::Prediction);
        *asked = call.board.get(self.target).filter(|_| can_predict);
        let (Some(target), seconds) = (*asked, self.seconds.read(call.board)) else {
            return Status::Failed;
        };
        call.request_prediction(target, seconds);
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, asked: &mut Self::Memory, _: f32) -> Status {
        let answer = asked.and_then(|target| {
            call.world
                .perception()
                .stimulus(call.me.id(), target, Sense::Prediction)
        });
        answer
            .is_some_and(|answer| {
                self.into
                    .is_none_or(|key| call.board.set(key, answer.location))
            })
            .into()
    }
}
