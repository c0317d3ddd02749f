//! Queues and riders, on surfaces of a game's own.

use skirmish_crowd::glam::{Vec3, vec3};
use skirmish_crowd::{
    AgentSettings, Crossing, Crowd, Layer, LinkRules, LinkStyle, PlatformPose, RouteEnd,
    RouteSearch, Spot, Status, Surface, Wall, Waypoint,
};

const DT: f32 = 1.0 / 30.0;
const LADDER: [Vec3; 2] = [vec3(0.0, 0.0, 0.6), vec3(0.0, 4.0, -0.6)];

/// Two endless floors and a ladder. If there is a `pose`, the upper floor is a platform.
struct Floors {
    pose: Option<PlatformPose>,
}

impl Surface for Floors {
    fn locate(&self, _: Layer, point: Vec3, _: f32) -> Option<Spot> {
        Some(Spot::at(point.with_y(if point.y < 2.0 {
            0.0
        } else {
            4.0
        })))
    }

    fn slide(&self, _: Layer, from: Spot, to: Vec3) -> Spot {
        Spot::at(to.with_y(from.position.y))
    }

    fn cast(&self, layer: Layer, from: Spot, to: Vec3) -> Spot {
        self.slide(layer, from, to)
    }

    fn walls(&self, _: Layer, _: Spot, _: f32, _: &mut dyn FnMut(Wall)) {}

    fn route(&self, _: Layer, from: Spot, to: Spot, turns: &mut Vec<Waypoint>) -> RouteSearch {
        if from.position.y != to.position.y {
            let side = usize::from(from.position.y > 0.0);
            turns.extend([
                Waypoint::link(LADDER[side], 7),
                Waypoint::corner(LADDER[1 - side]),
            ]);
        }
        RouteSearch {
            end: RouteEnd::Goal,
            work: 1,
        }
    }

    fn link_rules(&self, _: Layer, _: Crossing, _: Option<u64>) -> LinkRules {
        LinkRules::new(LinkStyle::Ladder)
    }

    fn has_platforms(&self) -> bool {
        self.pose.is_some()
    }

    fn platform_of(&self, spot: Spot) -> Option<u32> {
        (spot.position.y > 2.0).then_some(0)
    }

    fn platform_pose(&self, _: u32) -> Option<PlatformPose> {
        self.pose
    }
}

fn send(crowd: &mut Crowd, from: Vec3, to: Vec3) {
    let id = crowd.add(from, AgentSettings::new(0.4, 1.8, 3.5)).unwrap();
    crowd.move_to(id, to).unwrap();
}

/// Swaps the crowd for a copy that has been saved, where that can be done.
fn saved(crowd: &Crowd) -> Crowd {
    #[cfg(feature = "serde")]
    return postcard::from_bytes(&postcard::to_stdvec(crowd).unwrap()).unwrap();
    #[cfg(not(feature = "serde"))]
    crowd.clone()
}

fn positions(crowd: &Crowd) -> Vec<Vec3> {
    crowd.agents().map(|agent| agent.position()).collect()
}

#[test]
fn l1_a_ladder_is_taken_one_way_at_a_time_and_a_saved_queue_goes_on_exactly() {
    let (mut crowd, floors) = (Crowd::default(), Floors { pose: None });
    for x in [-2.0, 0.0, 2.0] {
        let [low, high] = [vec3(x, 0.0, 6.0), vec3(x, 4.0, -6.0)];
        send(&mut crowd, low, high.with_z(-9.0));
        send(&mut crowd, high, low.with_z(9.0));
    }
    let mut copy = crowd.clone();
    for _ in 0..750 {
        crowd.step(&floors, DT);
        copy.step(&floors, DT);
        copy = saved(&copy);
        assert_eq!(positions(&crowd), positions(&copy));
        let mut ends = crowd.agents().filter_map(|it| Some(it.crossing()?.end.y));
        let first = ends.next();
        assert!(ends.all(|end| Some(end) == first));
    }
    assert!(crowd.agents().all(|it| it.status() == Status::Arrived));
}

#[test]
fn p2_two_riders_pass_each_other_as_they_would_on_fixed_ground() {
    let ends = [vec3(-4.0, 4.0, 0.1), vec3(4.0, 4.0, 0.0)];
    let (mut fixed, mut pose) = (Crowd::default(), PlatformPose::default());
    send(&mut fixed, ends[0], ends[1]);
    send(&mut fixed, ends[1], ends[0]);
    let mut riding = fixed.clone();
    for _ in 0..180 {
        fixed.step(&Floors { pose: None }, DT);
        riding.step(&Floors { pose: Some(pose) }, DT);
        riding = saved(&riding);
        for (rider, walker) in positions(&riding).into_iter().zip(positions(&fixed)) {
            assert!(pose.to_local(rider).distance(walker) < 0.05);
        }
        pose = PlatformPose::new(pose.position + Vec3::X * 0.3, pose.yaw + 0.02);
    }
    assert!(riding.agents().all(|it| it.status() == Status::Arrived));
}
