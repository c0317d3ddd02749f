fn main() {
    use skirmish::scenario::Scenario;

    let scenario = Scenario::builtin("guardian").unwrap();
    let (mut first, mut second) = (scenario.start().unwrap().sim, scenario.start().unwrap().sim);
    for _ in 0..200 {
        first.step(1.0 / 30.0, &()).unwrap();
    }
    second.restore(&first.save().unwrap()).unwrap();
    assert_eq!(first.step(1.0 / 30.0, &()).unwrap().events, second.step(1.0 / 30.0, &()).unwrap().events);
}
