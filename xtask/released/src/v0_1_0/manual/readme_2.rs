fn main() {
    use skirmish::EventKind;
    use skirmish::scenario::Scenario;

    let mut sim = Scenario::builtin("guardian").unwrap().start().unwrap().sim;
    for _ in 0..600 {
        for event in sim.step(1.0 / 30.0, &()).unwrap().events {
            if let EventKind::Hit { target, damage, .. } = event.kind {
                println!("{} hits {target} for {damage}", event.actor);
            }
        }
    }
}
