fn main() -> Result<(), impl std::fmt::Debug> {
    let mut sim = skirmish::scenario::Scenario::builtin("guardian")?.start()?.sim;
    let kept = sim.clone();
    sim.step(1.0 / 30.0, &())?;
    let digest = sim.digest()?;

    sim = kept;
    sim.step(1.0 / 30.0, &())?;
    assert_eq!(sim.digest()?, digest);
    Ok::<(), Box<dyn std::error::Error>>(())
}
