//! The live debugger, ordered about as its page does.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy::prelude::*;
use skirmish_bevy::LiveDebugger;
use skirmish_bevy::prelude::*;

use crate::stage::{EXTRAS, Stage, floor};

fn live_stage() -> Stage {
    let mut stage = Stage::bare().with(SkirmishPlugin::new("cast.ron").live());
    stage.spawn(floor());
    stage.start();
    stage
}

fn ask(stage: &Stage, breakpoints: &str, wish: &str) -> String {
    let url = stage.world().resource::<LiveDebugger>().live.url();
    let (host, query) = url["http://".len()..].split_once('/').unwrap();
    let body = format!(r#"{{"viewer": {{"id": 1, "breakpoints": [{breakpoints}]}}, {wish}}}"#);
    let (mut stream, length) = (TcpStream::connect(host).unwrap(), body.len());
    let head = format!("POST /ask{query} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}");
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
    answer
}

/// How many steps five updates take after an order.
fn steps_after(stage: &mut Stage, order: &str) -> u64 {
    let before = stage.sim().world().tick();
    ask(stage, "", &format!(r#""order": "{order}""#));
    (0..5).for_each(|_| stage.update());
    stage.sim().world().tick() - before
}

#[test]
fn the_page_pauses_steps_and_resumes_the_game() {
    let mut stage = live_stage();
    let orders = [
        "choose", "pause", "step", "choose", "resume", "pause", "leave",
    ];
    let steps = orders.map(|order| steps_after(&mut stage, order));
    assert_eq!(steps, [5, 1, 1, 0, 5, 1, 5]);
}

#[test]
fn a_game_may_forbid_pauses() {
    let mut stage = Stage::bare().with(SkirmishPlugin::new("cast.ron").live());
    stage.world_mut().resource_mut::<LiveDebugger>().may_pause = false;
    stage.spawn(floor());
    stage.start();
    assert_eq!(steps_after(&mut stage, "pause"), 5);
}

#[test]
fn a_breakpoint_cuts_a_frame_of_several_steps_short() {
    let mut stage = live_stage();
    let top = r#"{"name": "Guardian", "path": [["Selector", 0]]}"#;
    ask(&stage, top, r#""order": "choose""#);
    stage.actor("Guardian", 0.0, 0.0);
    let before = stage.sim().world().tick();
    stage.frame(5.5);
    stage.frame(5.5);
    assert_eq!(stage.sim().world().tick(), before + 1);
}

#[test]
fn a_mistake_in_a_file_reaches_the_page() {
    let mut stage = live_stage();
    stage.save("extras.ron", &EXTRAS.replace("speed", "sped"));
    stage.until(|stage| !stage.heard::<skirmish_bevy::Problem>().is_empty());
    stage.update();
    let everything = r#""known": {"frames": 0, "trees": 0, "terrain": 0}"#;
    assert!(ask(&stage, "", everything).contains("extras.ron:5:"));
}
