use skirmish::scenario::Scenario;

fn main() -> Result<(), Box<dyn std::error::Error>> {
let mut run = Scenario::builtin("guardian")?.start()?;
while run.sim.world().totals().hits == 0 {
    run.step(1.0 / 30.0, &())?;
}
Ok(())
}
