use glam::Vec3;
use skirmish_crowd::{AgentSettings, CrowdError, Drive, EventKind, OpenGround, Status};

use crate::scene::{Scene, at};

#[test]
fn a_position_that_is_not_a_number_sidelines_only_that_agent() {
    let mut scene = Scene::on(OpenGround);
    let (bad, good) = (
        scene.walker(at(2.0, 0.0), at(2.0, 5.0)),
        scene.walker(Vec3::ZERO, at(4.0, 0.0)),
    );
    let refusal = scene.crowd.set_pose(bad, Vec3::NAN, Vec3::ZERO);
    assert!(matches!(
        refusal,
        Err(CrowdError::BadVector {
            name: "position",
            ..
        })
    ));
    assert_eq!(scene.swerve_of(good, 3.0), 0.0);
    assert_eq!(
        (scene.status(bad), scene.events_of(bad)),
        (Status::Sidelined, vec![EventKind::Sidelined])
    );
    scene.crowd.teleport(bad, at(2.0, 3.0)).unwrap();
    scene.run(2.0);
    assert_eq!(
        [scene.status(bad), scene.status(good)],
        [Status::Arrived; 2]
    );
}

#[test]
fn a_stale_id_never_reaches_the_agent_that_took_its_place() {
    let mut scene = Scene::on(OpenGround);
    let old = scene.idler(Vec3::ZERO);
    assert!(scene.crowd.remove(old).is_some());
    let new = scene.idler(Vec3::ZERO);
    assert_eq!(new.index(), old.index());
    assert!(scene.crowd.remove(old).is_none() && scene.crowd.agent(old).is_none());
    assert_eq!(
        scene.crowd.move_to(old, Vec3::X),
        Err(CrowdError::StaleAgent(old))
    );
    assert_eq!(
        scene.crowd.drive(old, Drive::Free(Vec3::X)),
        Err(CrowdError::StaleAgent(old))
    );
    assert_eq!(scene.status(new), Status::Idle);
}

#[test]
fn a_refused_order_names_its_fault_and_changes_nothing() {
    let mut scene = Scene::on(OpenGround);
    let refusal = scene
        .crowd
        .add(Vec3::ZERO, AgentSettings::new(-1.0, 2.0, 3.0))
        .unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "`radius` is -1, but must be from 0.01 to 100"
    );
    let (walker, statue) = (
        scene.walker(Vec3::ZERO, Vec3::X),
        scene.statue(at(9.0, 9.0)),
    );
    assert!(scene.crowd.move_to(walker, Vec3::INFINITY).is_err());
    assert!(scene.crowd.update_goal(walker, Vec3::NAN).is_err());
    assert!(scene.crowd.set_max_speed(walker, f32::NAN).is_err());
    assert_eq!(
        scene.crowd.finish_link(walker),
        Err(CrowdError::NotOnLink(walker))
    );
    assert_eq!(
        scene.crowd.move_to(statue, Vec3::X),
        Err(CrowdError::NotSteered(statue))
    );
    for dt in [0.0, -1.0, f32::NAN] {
        scene.crowd.step(&OpenGround, dt);
        assert_eq!(scene.position(walker), Vec3::ZERO);
    }
    scene.run(2.0);
    scene.assert_all_arrived();
}
