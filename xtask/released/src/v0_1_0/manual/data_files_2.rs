fn main() {
    use skirmish::load::{Disk, Loader};

    fn reload(sim: &mut skirmish::Sim) -> Result<(), Box<dyn std::error::Error>> {
        let definitions = Loader::new().load(&Disk, "guard.ron")?;
        for loss in sim.reload(&definitions)?.losses {
            println!("{loss}");
        }
        Ok(())
    }
}
