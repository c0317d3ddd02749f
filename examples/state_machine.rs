//! An enemy with no behaviour tree: a sentry that is a plain Rust state machine. It chases whoever
//! it sees, waits its turn to strike, and walks home once they are gone.

use serde::{Deserialize, Serialize};
use skirmish::glam::{Vec2, Vec3};
use skirmish::navmesh::Level;
use skirmish::nodes::{Call, DecisionMaker};
use skirmish::perception::SightSettings;
use skirmish::{ActorId, Blueprint, EventKind, Ground, MontageDef, MontageHandle, Move};
use skirmish::{Settings, Sim, Spawn, TargetRules, Ticket, TokenPool};

/// What all sentries share.
struct Sentry {
    post: Vec3,
    swing: MontageHandle,
    turns: TokenPool,
}

/// What each sentry keeps. It is saved with the simulation.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum State {
    #[default]
    Watching,
    Chasing {
        enemy: ActorId,
        walk: Ticket,
    },
    Waiting {
        enemy: ActorId,
    },
    Striking {
        turn: Ticket,
        swing: Ticket,
    },
    Returning {
        walk: Ticket,
    },
}

impl DecisionMaker for Sentry {
    type State = State;

    fn think(&self, call: &mut Call<'_, '_>, state: &mut State, _: f32) {
        let me = call.me;
        let mut known = call.world.perception().known(me.id(), None);
        let seen = known.find(|other| me.can_target(*other, &TargetRules::default()));
        *state = match (*state, seen) {
            (State::Watching, Some(enemy)) => {
                let walk = call.move_to(Move::to(enemy).within(0.5));
                State::Chasing { enemy, walk }
            }
            (State::Watching, None) if !me.has_reached(&Move::to(self.post).within(1.0)) => {
                let walk = call.move_to(Move::to(self.post));
                State::Returning { walk }
            }
            (State::Chasing { enemy, walk }, Some(_)) if call.outcome(walk).is_some() => {
                call.release(walk);
                State::Waiting { enemy }
            }
            (State::Waiting { enemy }, Some(_)) if me.has_token(&self.turns, enemy) => {
                let turn = call.take_token(&self.turns, enemy);
                let swing = call.play_montage(self.swing, false);
                State::Striking { turn, swing }
            }
            (State::Waiting { enemy }, Some(_)) => return call.ask_for_token(&self.turns, enemy),
            (State::Waiting { .. }, None) => State::Watching,
            (State::Striking { turn, swing }, _) if call.outcome(swing).is_some() => {
                call.release(swing);
                call.release(turn);
                State::Watching
            }
            (State::Chasing { walk, .. }, None) | (State::Returning { walk }, Some(_)) => {
                call.release(walk);
                State::Watching
            }
            (State::Returning { walk }, None) if call.outcome(walk).is_some() => {
                call.release(walk);
                State::Watching
            }
            (unchanged, _) => unchanged,
        };
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let post = Vec3::new(5.0, 0.0, 15.0);
    let mut blueprint = Blueprint::new();
    blueprint
        .montage("Swing", MontageDef::default().length(1.0), None)
        .decision_maker("Sentry", None, move |tree| {
            let (swing, turns) = (tree.catalog().montage("Swing")?, TokenPool::new("Melee", 1));
            Ok(Sentry { post, swing, turns })
        })
        .archetype("Thief", |thief| thief.team = 0)
        .archetype("Sentry", |sentry| {
            (sentry.team, sentry.tree) = (1, Some("Sentry".into()));
            sentry.senses.get_or_insert_default().sight = Some(SightSettings::default());
        });
    let definitions = blueprint.build()?;
    let floor = Level::floor(Vec2::ZERO, Vec2::splat(20.0), 0.0);
    let ground = Ground::bake(&definitions, floor)?;
    let mut sim = Sim::new(&definitions, &ground, Settings::default())?;
    let sentry = sim.spawn(Spawn::new("Sentry", post))?;
    let thief = sim.spawn(Spawn::new("Thief", Vec3::new(5.0, 0.0, 5.0)))?;

    let mut swings = 0;
    for tick in 0..360 {
        if tick == 180 {
            sim.despawn(thief);
        }
        for event in sim.step(1.0 / 30.0, &())?.events {
            if let EventKind::Montage { name, .. } = event.kind {
                println!("{:.1} s: {name}", event.t);
                swings += 1;
            }
        }
    }
    let position = sim.actor(sentry).ok_or("the sentry is gone")?.position();
    println!("the sentry is back at {position:.1}");
    assert!(swings >= 2 && position.distance(post) < 1.0);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
