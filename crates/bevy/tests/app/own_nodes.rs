//! A game's own node reads a resource and sends a message.

use bevy::prelude::*;
use serde::Deserialize;
use skirmish::bt_core::{Status, Task};
use skirmish::load::Loader;
use skirmish::nodes::{Bind, Call, Mind, Node, TreeBuilder};
use skirmish::{EventKind, Fault, Game};
use skirmish_bevy::prelude::*;
use skirmish_bevy::{BevyGame, GameCommand, Problem};

use crate::stage::{Stage, floor};

#[derive(Resource)]
struct Password(&'static str);

struct Castle;

impl Game for Castle {
    type View<'w> = &'w Password;
    type Command = String;

    fn shorten<'a, 'w: 'a>(view: &'a &'w Password) -> &'a &'a Password {
        view
    }
}

impl BevyGame for Castle {
    type Param = Res<'static, Password>;

    fn view<'a>(password: &'a Res<'_, Password>) -> &'a Password {
        password
    }
}

#[derive(Clone, Deserialize)]
struct Shout {
    times: usize,
}

impl Bind<Castle, Node<Castle>> for Shout {
    fn bind(&self, _: &mut TreeBuilder<'_, Castle>) -> Result<Node<Castle>, Fault> {
        Ok(Node::task(self.clone()))
    }
}

impl Task<Mind<Castle>> for Shout {
    type Memory = ();

    fn execute(&self, call: &mut Call<'_, '_, Castle>, _: &mut ()) -> Status {
        let words = call.game.0.repeat(self.times);
        call.command(words);
        Status::Succeeded
    }

    fn describe(&self) -> String {
        "Shout".into()
    }
}

#[test]
fn a_node_of_the_game_reads_a_resource_and_its_command_arrives_as_a_message() {
    let mut stage = Stage::bare();
    stage.save(
        "castle.ron",
        r#"(
            archetypes: {"Sentry": (tree: "Watch")},
            trees: {"Watch": (top: Sequence(children: [Shout(times: 2), Idle]))},
        )"#,
    );
    let mut loader = Loader::<Castle>::new();
    loader.task::<Shout>("Shout");
    stage
        .insert_resource(Password("ho"))
        .add_plugins(SkirmishPlugin::with_loader("castle.ron", loader));
    stage.listen::<Problem>().spawn(floor());
    let sentry = stage.actor("Sentry", 0.0, 0.0);
    let sent = |stage: &Stage| -> Vec<_> {
        let messages = stage.world().resource::<Messages<GameCommand<Castle>>>();
        let mut cursor = messages.get_cursor();
        let sent = cursor.read(messages);
        sent.map(|sent| (sent.entity, sent.command.clone()))
            .collect()
    };
    stage.until(|stage| !sent(stage).is_empty());
    assert_eq!(sent(&stage), [(sentry, "hoho".into())]);
}

#[test]
fn a_declared_task_arrives_as_a_message_and_the_game_finishes_it() {
    let stage = Stage::bare();
    stage.save(
        "well.ron",
        r#"(
            tasks: {"Drink": ()},
            archetypes: {"Sentry": (tree: "Watch")},
            trees: {"Watch": (top: Sequence(children: [Drink, Idle(name: "Refreshed")]))},
        )"#,
    );
    let mut stage = stage.loading("well.ron");
    stage.spawn(floor());
    let sentry = stage.actor("Sentry", 0.0, 0.0);
    let started = |stage: &Stage| {
        let mut heard = stage.heard::<ActorMessage>().iter();
        heard.find_map(|message| match message.kind {
            EventKind::TaskStarted { ticket, .. } => Some((message.entity, ticket)),
            _ => None,
        })
    };
    stage.until(|stage| started(stage).is_some());
    let (entity, ticket) = started(&stage).unwrap();
    assert_eq!(entity, sentry);
    assert!(stage.sim_mut().finish_task(ticket, true));
    stage.until(|stage| {
        let mut heard = stage.heard::<ActorMessage>().iter();
        heard.any(|message| matches!(message.kind, EventKind::Branch { .. }))
    });
}
