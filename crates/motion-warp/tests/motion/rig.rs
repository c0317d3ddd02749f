//! A character that goes wherever its player says.

use glam::{Vec3, vec3};
use skirmish_motion_warp::*;

pub const GOAL: &str = "Goal";

pub fn ahead(distance: f32) -> Vec3 {
    Vec3::NEG_Z * distance
}

/// One second, through `middle` to two metres ahead.
pub fn clip_through(middle: Vec3) -> MontageDef {
    let keys = [(0.0, Vec3::ZERO), (0.5, middle), (1.0, ahead(2.0))];
    MontageDef::new(1.0).root(keys.map(|(time, position)| RootKey::new(time, position)))
}

pub fn even_clip() -> MontageDef {
    clip_through(ahead(1.0))
}

pub fn moving() -> WarpWindow {
    WarpWindow::new(0.0, 1.0, GOAL).rotation(Rotation::Off)
}

#[track_caller]
pub fn assert_near(actual: impl AsRef<[f32]>, expected: impl AsRef<[f32]>) {
    let (actual, expected) = (actual.as_ref(), expected.as_ref());
    let near = actual.len() == expected.len()
        && actual
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= 1e-4);
    assert!(near, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_at(actual: Vec3, [x, y, z]: [f32; 3]) {
    assert!(
        actual.abs_diff_eq(vec3(x, y, z), 1e-4),
        "{actual} is not {:?}",
        [x, y, z]
    );
}

#[derive(Clone)]
pub struct Rig {
    pub montage: Montage,
    pub player: Player,
    pub pose: Pose,
    pub events: Vec<Event>,
}

impl Rig {
    pub fn new(definition: MontageDef) -> Self {
        Self::playing(definition, Play::default())
    }

    pub fn playing(definition: MontageDef, play: Play) -> Self {
        let montage = Montage::new(definition).unwrap();
        let mut rig = Self {
            montage,
            player: Player::new(),
            pose: Pose::default(),
            events: Vec::new(),
        };
        rig.play(play);
        rig
    }

    pub fn warping(clip: MontageDef, warp: WarpWindow, target: Vec3) -> Self {
        let mut rig = Self::new(clip.warps([warp]));
        rig.aim(target);
        rig
    }

    pub fn play(&mut self, play: Play) {
        self.player
            .play(&self.montage, play, &mut self.events)
            .unwrap();
    }

    pub fn aim(&mut self, target: Vec3) {
        self.player
            .set_target(GOAL, Target::Location(target))
            .unwrap();
    }

    pub fn step(&mut self, dt: f32) -> Pose {
        self.pose = self
            .player
            .update(dt, self.pose, &mut self.events)
            .unwrap()
            .apply(self.pose);
        self.pose
    }

    pub fn quarters(&mut self) -> [Vec3; 4] {
        [0.25; 4].map(|dt| self.step(dt).position)
    }

    pub fn quarter_yaws(&mut self) -> [f32; 4] {
        [0.25; 4].map(|dt| self.step(dt).yaw.to_degrees())
    }

    pub fn take(&mut self) -> Vec<EventKind> {
        self.events.drain(..).map(|event| event.kind).collect()
    }

    /// The events since the last `take`, without Ticks.
    pub fn after(&mut self, dt: f32) -> Vec<EventKind> {
        self.step(dt);
        self.take()
            .into_iter()
            .filter(|kind| !matches!(kind, EventKind::Tick { .. }))
            .collect()
    }

    /// Distance and angle.
    pub fn left_over(&self) -> [f32; 2] {
        let end = self.events.iter().find_map(|event| match event.kind {
            EventKind::WarpEnd {
                distance_left,
                angle_left,
                ..
            } => Some([distance_left, angle_left]),
            _ => None,
        });
        end.unwrap()
    }
}
