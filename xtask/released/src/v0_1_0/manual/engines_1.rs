fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish::{EventKind, scenario::Scenario};

    let mut sim = Scenario::builtin("guardian")?.start()?.sim;
    for event in sim.step(1.0 / 30.0, &())?.events {
        if let EventKind::Sound { name, .. } = event.kind {
            println!("play {name} at actor {}", event.actor);
        }
    }
    Ok::<(), Box<dyn std::error::Error>>(())
}
