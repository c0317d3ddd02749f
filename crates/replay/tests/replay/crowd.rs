//! A crowd with nothing else of Skirmish.

use skirmish_crowd::{AgentId, AgentSettings, Crowd, OpenGround};
use skirmish_replay::glam::Vec3;
use skirmish_replay::{Overlays, Recorder, Settings, draw_agent};

use crate::reader::Page;

const DT: f32 = 1.0 / 30.0;

/// Two agents that swap places.
fn meeting() -> (Crowd, [AgentId; 2]) {
    let mut crowd = Crowd::default();
    let ids = [-4.0, 4.0].map(|x| {
        let id = crowd
            .add(Vec3::X * x, AgentSettings::new(0.4, 1.8, 2.0))
            .unwrap();
        crowd.move_to(id, Vec3::X * -x).unwrap();
        id
    });
    (crowd, ids)
}

#[test]
fn a_walk_is_recorded_to_its_arrival_even_when_agents_take_turns_at_details() {
    let ((mut crowd, _), mut settings) = (meeting(), Settings::default());
    settings.details_per_frame = 1;
    let mut recorder = Recorder::new(settings);
    for _ in 0..240 {
        crowd.step(&OpenGround, DT);
        recorder.record_crowd(&crowd, DT);
    }
    let page = Page::of(&recorder);
    for (id, agent) in (0..).zip(crowd.agents()) {
        let (early, last) = (&page.frames[30][&id], &page.frames[239][&id]);
        assert_eq!((&*early.label, &*last.label), ("Moving", "Arrived"));
        assert_eq!(
            last.position[0],
            (agent.position().x * 100.0).round() as i64
        );
        assert!(last.rows.contains_key("Movement/Arrived"));
        assert!(
            page.notes
                .iter()
                .any(|(_, actor, kind)| *actor == id && kind == "arrived")
        );
    }
}

#[test]
fn a_route_is_drawn_to_the_goal_and_a_stale_id_draws_nothing() {
    let (mut crowd, [id, _]) = meeting();
    crowd.step(&OpenGround, DT);
    let mut ends = Vec::new();
    draw_agent(&crowd, id, Overlays::PATHS, |line| ends.push(line.end));
    assert_eq!(ends, [Vec3::X * 4.0]);
    crowd.remove(id);
    draw_agent(&crowd, id, Overlays::all(), |line| panic!("{line:?}"));
}
