fn main() {
    use skirmish_crowd::{AgentSettings, Avoidance, Quality};
    let mut brute = AgentSettings::new(1.2, 3.0, 2.5);
    brute.avoidance = Avoidance::Sampling(Quality::High);
    assert!(brute.validate().is_ok());
}
