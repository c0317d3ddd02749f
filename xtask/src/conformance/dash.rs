//! A real clip's root motion: read from its file, then warped onto a target.

use glam::Vec3;
use miette::{IntoDiagnostic, Result, miette};
use skirmish_import::{ImportSettings, Rig, RootSettings};
use skirmish_motion_warp::{Montage, MontageDef, Play, Player, Pose, RootKey, Target, WarpWindow};

use super::{Context, Table};

/// The file's other nine clips play in place.
const DASH: &str = "dash_root.001";
/// Six metres away, and off to one side so that the dash must also bend.
const TARGET: Vec3 = Vec3::new(3.6, 0.0, -4.8);

pub fn rows(context: &Context, table: &mut Table) -> Result<()> {
    let rig = Rig::load(
        context.data("gltf/mannequiny.glb"),
        &ImportSettings::default(),
    )
    .into_diagnostic()?;
    let root_track = |clip| {
        rig.root_track(clip, &RootSettings::default())
            .into_diagnostic()
    };
    let mut moving = Vec::new();
    for clip in rig.clips() {
        if root_track(clip)?
            .iter()
            .any(|key| key.position != Vec3::ZERO || key.yaw != 0.0)
        {
            moving.push(clip);
        }
    }
    table.equal("clips with root motion", moving.join(", ").as_str(), DASH);
    let track = root_track(DASH)?;
    let end = track
        .last()
        .ok_or_else(|| miette!("the dash has no keys"))?;
    table.near("travel, m", end.position.length().into(), 3.53, 0.005);
    table.near(
        "travel straight ahead, m",
        (-end.position.z).into(),
        3.53,
        0.005,
    );
    table.near("length, s", end.time.into(), 0.66, 0.005);

    let mut definition = MontageDef::new(end.time);
    definition.root = track
        .iter()
        .map(|key| RootKey::new(key.time, key.position))
        .collect();
    definition
        .warps
        .push(WarpWindow::new(0.0, end.time, "Target"));
    let montage = Montage::new(definition).into_diagnostic()?;
    for rate in [20, 60, 144] {
        let miss = play(&montage, rate)?.distance(TARGET) * 1000.0;
        table.at_most(
            format!("miss of a target 6 m away at {rate} Hz, mm"),
            miss.into(),
            1.0,
        );
    }
    Ok(())
}

/// Where the actor stands after a second, by when the dash is over.
fn play(montage: &Montage, rate: u16) -> Result<Vec3> {
    let mut player: Player = Player::new();
    let mut events = Vec::new();
    let mut pose = Pose::new(Vec3::ZERO, 0.0);
    player
        .set_target("Target", Target::Location(TARGET))
        .into_diagnostic()?;
    player
        .play(montage, Play::default(), &mut events)
        .into_diagnostic()?;
    for _ in 0..rate {
        pose = player
            .update(1.0 / f32::from(rate), pose, &mut events)
            .into_diagnostic()?
            .apply(pose);
    }
    Ok(pose.position)
}
