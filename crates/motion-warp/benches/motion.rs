//! The cost of one character's update.

use divan::{AllocProfiler, Bencher, black_box};
use glam::{Vec3, vec3};
use skirmish_motion_warp::*;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const DT: f32 = 1.0 / 30.0;

fn main() {
    divan::main();
}

/// A looping second with a notify, a weapon window and a root key on every frame.
fn attack(warps: Vec<WarpWindow>) -> MontageDef {
    let key = |frame: u8| RootKey::new(f32::from(frame) * DT, Vec3::NEG_Z * f32::from(frame) * 0.1);
    MontageDef::new(1.0)
        .sections([Section::new("All", 0.0).then(Next::Section("All".into()))])
        .root((0..=30).map(key))
        .notifies([Notify::new(0.3, "Whoosh".into())])
        .windows([NotifyWindow::new(0.4, 0.6, "Sword".into())])
        .warps(warps)
}

fn bench_updates(bencher: Bencher, definition: Option<MontageDef>) {
    let (mut player, mut events) = (Player::new(), Vec::with_capacity(16));
    player
        .set_target("Hero", Target::Location(vec3(3.0, 0.0, -5.0)))
        .unwrap();
    if let Some(definition) = definition {
        player
            .play(
                &Montage::new(definition).unwrap(),
                Play::default(),
                &mut events,
            )
            .unwrap();
    }
    bencher.bench_local(|| {
        events.clear();
        player.update(
            black_box(DT),
            black_box(Pose::new(Vec3::ZERO, 1.0)),
            &mut events,
        )
    });
}

#[divan::bench]
fn idle(bencher: Bencher) {
    bench_updates(bencher, None);
}

#[divan::bench]
fn root_motion(bencher: Bencher) {
    bench_updates(bencher, Some(attack(Vec::new())));
}

#[divan::bench]
fn warping_translation_and_rotation(bencher: Bencher) {
    bench_updates(
        bencher,
        Some(attack(vec![
            WarpWindow::new(0.0, 1.0, "Hero").aim(Aim::Facing),
        ])),
    );
}

#[divan::bench]
fn blend_space_weights(bencher: Bencher) {
    let rows = [["Idle"; 4], ["Left", "Forward", "Right", "Back"]];
    let space = BlendSpace::new(
        BlendSpaceDef::default()
            .x(Axis::wrapping([-90.0, 0.0, 90.0, 180.0], 360.0))
            .y(Axis::clamped([0.0, 2.0]))
            .clips(rows.map(|row| row.map(String::from).into())),
    )
    .unwrap();
    bencher.bench_local(|| space.weights(black_box(30.0), black_box(1.5)));
}
