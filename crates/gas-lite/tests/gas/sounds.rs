use crate::scene::*;
use skirmish_gas_lite::*;

/// For sounds 0.1 s apart: `+` played, `x` rejected, or the index of the one that it stopped.
fn play(options: &str, sounds: [Sound<u32>; 3]) -> String {
    let mut scene = Scene::new(&format!(
        r#"sound_groups: [(name: "G", max_count: 2, {options})]"#
    ));
    let group = scene.system.library().sound_group("G").unwrap();
    let (mut ids, mut text) = (Vec::new(), String::new());
    for sound in sounds {
        let (id, mark) = match scene.system.request_sound(group, sound).unwrap() {
            SoundDecision::Play(id) => (Some(id), "+".into()),
            SoundDecision::Reject => (None, "x".into()),
            SoundDecision::PlayAndStop { play, stop } => (
                Some(play),
                ids.iter()
                    .position(|&id| id == Some(stop))
                    .unwrap()
                    .to_string(),
            ),
        };
        ids.push(id);
        text += &mark;
        scene.system.update(0.1).unwrap();
    }
    text
}

fn at(distances: [f32; 3]) -> [Sound<u32>; 3] {
    distances.map(|distance| Sound::default().distance(distance))
}

#[test]
fn case_14_sound_concurrency() {
    assert_eq!(play("when_full: PreventNew", at([0.0; 3])), "++x");
    assert_eq!(play("when_full: StopOldest", at([0.0; 3])), "++0");
    assert_eq!(play("retrigger_time: 0.15", at([0.0; 3])), "+x+");
    assert_eq!(play("", at([5.0, 20.0, 10.0])), "++1");
}

#[test]
fn the_newcomer_competes_and_ties_follow_the_rule() {
    let base = Sound::default();
    assert_eq!(play("", at([5.0, 10.0, 20.0])), "++x");
    assert_eq!(play("", at([5.0; 3])), "++0");
    assert_eq!(
        play("when_full: StopFarthestThenPreventNew", at([5.0; 3])),
        "++x"
    );
    assert_eq!(
        play(
            "when_full: StopQuietest",
            [0.9, 0.2, 0.5].map(|volume| base.volume(volume))
        ),
        "++1"
    );
    assert_eq!(
        play(
            "when_full: StopLowestPriorityThenPreventNew",
            [2.0, 1.0, 1.0].map(|priority| base.priority(priority))
        ),
        "++1"
    );
    assert_eq!(
        play(
            "limit_to_owner: true",
            [Some(1), Some(1), None].map(|owner| base.owner(owner))
        ),
        "+++"
    );
    assert_eq!(play("", [base.seconds(0.2); 3]), "+++");
}
