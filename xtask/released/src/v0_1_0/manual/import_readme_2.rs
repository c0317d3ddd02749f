fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_import::{ImportSettings, Rig, RootSettings};

    let rig = Rig::load("knight.glb", &ImportSettings::default())?;
    let root = RootSettings::hips("pelvis");
    let travel = rig.root_track("lunge", &root)?;
    let swing = rig.bone_track("lunge", "hand.r", &root)?;
    Ok::<(), skirmish_import::ImportError>(())
}
