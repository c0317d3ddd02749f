//! The live server, asked as its page asks it.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use skirmish::scenario::{Run, Scenario};
use skirmish::{Event, EventKind};
use skirmish_replay::{Live, Note, Settings};

use crate::reader::{list, unpack};

const DT: f32 = 1.0 / 30.0;

struct Game {
    run: Run,
    live: Live,
    host: String,
    query: String,
    viewer: Value,
}

impl Game {
    fn start(scenario: &str, settings: Settings) -> Self {
        let live = Live::start(settings).unwrap();
        let address = live.url().strip_prefix("http://").unwrap();
        let (host, query) = address.split_once('/').unwrap();
        Self {
            run: Scenario::builtin(scenario).unwrap().start().unwrap(),
            host: host.to_owned(),
            query: query.to_owned(),
            viewer: json!({"id": 1, "agent": null, "breakpoints": []}),
            live,
        }
    }

    /// The events of the step, if it was allowed.
    fn step(&mut self) -> Option<Vec<Event>> {
        let run = &mut self.run;
        let report = (self.live.should_step()).then(|| run.step(DT, &()).unwrap())?;
        self.live.record(&mut run.sim, &report.events);
        Some(report.events)
    }

    /// How many of that many steps were allowed.
    fn play(&mut self, steps: usize) -> usize {
        (0..steps).filter_map(|_| self.step()).count()
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request =
            format!("{start} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn post(&self, key: &str, value: Value) -> TcpStream {
        let body = json!({"viewer": self.viewer, key: value}).to_string();
        let (start, host) = (format!("POST /ask{}", self.query), &self.host);
        self.send(&start, &format!("Host: {host}\r\n"), &body)
    }

    fn order(&self, order: &str) {
        assert_eq!(
            answer(self.post("order", order.into())),
            (200, "null".into())
        );
    }

    fn ask_for_all(&self) -> TcpStream {
        self.post("known", json!({"frames": 0, "trees": 0, "terrain": 0}))
    }

    /// The news, once the frames that were recorded have been stored.
    fn news(&self, frames: usize) -> Value {
        let all = (0..3000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            serde_json::from_str::<Value>(&answer(self.ask_for_all()).1).unwrap()
        });
        let count = |news: &Value| {
            let header = unpack(&news["excerpt"]["header"]).remove(0);
            list(&header["times"]).iter().flat_map(list).count()
        };
        let news = { all }.find(|news| count(news) >= frames).unwrap();
        assert_eq!(count(&news), frames);
        news
    }
}

fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), body.to_owned())
}

/// For each body of the first chunk, in how many frames its detail is fresh.
fn fresh_details(news: &Value) -> Vec<usize> {
    let lines = unpack(&news["excerpt"]["frames"][0]);
    let fresh = |detail: &Value| list(&detail[0]).iter().filter(|age| **age == 0).count();
    lines[1..].iter().map(fresh).collect()
}

#[test]
fn watching_pausing_and_stepping_leave_the_digest_and_the_save_alone() {
    let mut game = Game::start("ambush", Settings::default());
    let mut unwatched = Scenario::builtin("ambush").unwrap().start().unwrap();
    game.play(20);
    game.viewer["agent"] = 2.into();
    let orders = ["choose", "pause", "step", "resume", "leave", "choose"];
    let taken = orders.map(|order| {
        game.order(order);
        game.play(40)
    });
    assert_eq!(taken, [40, 1, 1, 40, 40, 40]);
    game.news(122);
    for _ in 0..182 {
        unwatched.step(DT, &()).unwrap();
    }
    assert_eq!(game.run.sim.digest(), unwatched.sim.digest());
    assert_eq!(game.run.sim.save(), unwatched.sim.save());
}

#[test]
fn the_chosen_agent_has_detail_in_every_frame_and_everyone_at_a_pause() {
    let mut settings = Settings::default();
    settings.details_per_frame = 0;
    let mut game = Game::start("guardian", settings);
    game.viewer["agent"] = 3.into();
    game.order("choose");
    game.play(10);
    assert_eq!(fresh_details(&game.news(10)), [0, 0, 0, 10, 0]);
    game.order("pause");
    game.play(10);
    assert_eq!(fresh_details(&game.news(11)), [1, 1, 1, 11, 1]);
}

/// Checks that a breakpoint on the last of `titles` is hit when the branch that they start with is
/// first entered.
fn check_breakpoint(titles: &[&str]) {
    let mut game = Game::start("guardian", Settings::default());
    let path = ["Selector", "RunBehavior", "Selector"].iter().chain(titles);
    let path: Vec<_> = path.map(|title| (title, 0)).collect();
    game.viewer["breakpoints"] = json!([{"name": "Guardian", "agent": null, "path": path}]);
    game.order("choose");
    let is_entry = |event: &&Event| matches!(&event.kind, EventKind::Branch { name, .. } if &**name == titles[0]);
    let steps: Vec<_> = std::iter::from_fn(|| game.step()).take(900).collect();
    let (last, earlier) = steps.split_last().unwrap();
    assert_eq!(earlier.iter().flatten().find(is_entry), None);
    let agent = last.iter().find(is_entry).unwrap().actor.number();
    let stop = json!({"frame": earlier.len(), "agent": agent, "node": titles.last()});
    assert_eq!(game.news(steps.len())["status"]["stop"], stop);
    game.order("resume");
    assert_eq!(game.play(2), 2);
}

#[test]
fn a_breakpoint_stops_the_game_in_the_step_that_enters_its_node() {
    check_breakpoint(&["Melee"]);
}

#[test]
fn a_breakpoint_catches_a_task_with_no_name_that_ends_at_once() {
    check_breakpoint(&["Strafe", "ClearKey(StrafeSpot)"]);
}

#[test]
fn pages_that_never_read_stall_neither_the_game_nor_another_page() {
    let mut game = Game::start("guardian", Settings::default());
    // Each answer is then larger than what the system buffers for a socket.
    game.live
        .show([skirmish_replay::Message::info("x".repeat(12 << 20))]);
    game.order("choose");
    let stall = |game: &Game| {
        let stream = game.ask_for_all();
        stream.peek(&mut [0]).unwrap();
        stream
    };
    let mut stalled = vec![stall(&game), stall(&game)];
    stalled.push(TcpStream::connect(&game.host).unwrap());
    game.live.show([]);
    game.order("choose");
    assert_eq!(game.play(130), 130);
    game.news(130);
    drop(stalled);
}

#[test]
fn nothing_is_recorded_with_no_page_unless_the_game_asks() {
    let mut game = Game::start("guardian", Settings::default());
    game.live.record_with(&mut game.run.sim, &[], |_| panic!());
    game.live = game.live.record_always();
    let note = Note::new(0, "flag", "");
    (game.live).record_with(&mut game.run.sim, &[], |frame| frame.notes.push(note));
    assert!(!game.live.is_watched());
    assert_eq!(
        unpack(&game.news(1)["excerpt"]["notes"][0])[0][0][2],
        "flag"
    );
}

#[test]
fn only_the_token_with_the_servers_own_host_and_origin_gets_in() {
    let game = Game::start("guardian", Settings::default());
    let (host, token) = (game.host.as_str(), game.query.as_str());
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let status = |query: &str, headers: &str| {
        let body = json!({"viewer": game.viewer, "order": "choose"}).to_string();
        let [page, ask] = ["GET /", "POST /ask"]
            .map(|start| answer(game.send(&format!("{start}{query}"), headers, &body)).0);
        assert_eq!(page, ask, "{query} {headers}");
        page
    };
    let own = format!("Host: {host}\r\n");
    let other = Live::start(Settings::default()).unwrap();
    let others = &other.url()[other.url().find('?').unwrap()..];
    for query in ["", "?token=", &token[..token.len() - 1], others] {
        assert_eq!(status(query, &own), 403, "{query}");
    }
    for headers in [
        String::new(),
        format!("Host: game.example:{port}\r\n"),
        format!("Host: localhost.example:{port}\r\n"),
        format!("{own}Host: game.example\r\n"),
        format!("{own}Origin: null\r\n"),
        format!("{own}Origin: http://game.example:{port}\r\n"),
        format!("{own}Origin: http://{host}0\r\n"),
    ] {
        assert_eq!(status(token, &headers), 403, "{headers}");
    }
    assert!(!game.live.is_watched());
    assert_eq!(
        status(token, &format!("{own}Origin: http://{host}\r\n")),
        200
    );
    assert_eq!(status(token, &format!("Host: localhost:{port}\r\n")), 200);
    assert_eq!(answer(game.post("order", "explode".into())).0, 400);
}
