fn main() -> Result<(), Box<dyn std::error::Error>> {
use skirmish::scenario::Scenario;
use skirmish_replay::{Overlays, Recorder, Settings, draw_sim};

let scenario: Scenario = Scenario::builtin("guardian")?;
let mut run = scenario.start()?;
let mut recorder = Recorder::new(Settings::titled("Arena").last(30.0));
let mut gizmos = Vec::new();
for _ in 0..90 {
    recorder.watch_queries(&mut run.sim);
    let report = run.step(1.0 / 30.0, &())?;
    recorder.record(&run.sim, &report.events);

    gizmos.clear();
    draw_sim(&run.sim, Overlays::SIGHT | Overlays::PATHS, |line| {
        gizmos.push((line.start, line.end, line.color));
    });
}
let page = recorder.to_html(); // Write it to `arena.html`.
assert!(page.starts_with("<!doctype html>") && !gizmos.is_empty());
Ok(())
}
