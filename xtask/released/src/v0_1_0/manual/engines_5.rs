fn main() {
    use skirmish::{Definitions, Ground, Scenery, Sim, SimError, glam::Vec3};

    fn visit(sim: &mut Sim, definitions: &Definitions, scenery: Scenery) -> Result<(), SimError> {
        let bounds = [Vec3::new(0.0, -10.0, 0.0), Vec3::new(64.0, 30.0, 64.0)];
        // Baking needs no `Sim`, so it can run on another thread.
        let ground = Ground::bake_with(definitions, scenery, Some(bounds), |_| {})?;
        let chunk = sim.load_chunk(&ground)?;
        sim.unload_chunk(chunk);
        Ok(())
    }
}
