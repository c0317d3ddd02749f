//! Frames that a game builds itself.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish_replay::glam::Vec3;
use skirmish_replay::{Body, Detail, Frame, Note, Obstacle, Recorder, Section, Settings, Terrain};

use crate::reader::{Page, Seen, list};

/// A body's x in centimetres, its label, and the value in its table if it has a detail.
type Sketch = (i32, &'static str, Option<Option<u8>>);

fn body(id: u32, &(x, label, detail): &Sketch) -> Body {
    let mut body = Body::new(id, Vec3::X * x as f32 / 100.0, 0.5);
    body.label = label.to_owned();
    body.detail = detail.map(|value| {
        let (mut detail, mut section) = (Detail::default(), Section::new("Table"));
        section
            .rows
            .extend(value.map(|value| ("Row".to_owned(), value.to_string())));
        detail.sections.push(section);
        detail
    });
    body
}

fn walk(settings: Settings, frames: u32) -> Recorder {
    let mut recorder = Recorder::new(settings);
    for tick in 0..frames {
        let mut frame = Frame::new(f64::from(tick) / 30.0);
        frame
            .bodies
            .extend((0..3).map(|id| body(id, &(tick as i32, "", None))));
        recorder.push(&frame);
    }
    recorder
}

fn sketches() -> impl Strategy<Value = Vec<BTreeMap<u32, Sketch>>> {
    let label = prop::sample::select(&["", "Chase", "\"\n\\</script>"][..]);
    let detail = prop::option::weighted(0.2, prop::option::of(0..3_u8));
    vec(
        btree_map(0..3_u32, (-90_000..90_000, label, detail), 1..4),
        0..200,
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn bodies_that_come_and_go_read_back_with_their_latest_detail(sketches in sketches()) {
        let (mut recorder, mut expected) = (Recorder::default(), Vec::<BTreeMap<i64, Seen>>::new());
        for (tick, bodies) in sketches.iter().enumerate() {
            let mut frame = Frame::new(tick as f64);
            frame.bodies.extend(bodies.iter().map(|(id, sketch)| body(*id, sketch)));
            recorder.push(&frame);
            let seen = bodies.iter().map(|(&id, &(x, label, detail))| {
                let before = expected.last().and_then(|frame| frame.get(&id.into()));
                let rows = match detail {
                    Some(value) => value.iter().map(|value| ("Table/Row".into(), value.to_string())).collect(),
                    None => before.map(|seen| seen.rows.clone()).unwrap_or_default(),
                };
                (id.into(), Seen { position: [x.into(), 0, 0], label: label.into(), rows })
            });
            expected.push(seen.collect());
        }
        prop_assert_eq!(Page::of(&recorder).frames, expected);
    }

    #[test]
    fn the_last_seconds_are_kept_and_little_more(frames in 1..700_u32, seconds in 0..12_u32) {
        let page = Page::of(&walk(Settings::default().last(seconds.into()), frames));
        let (kept, wanted) = (page.frames.len() as u32, (seconds * 30 + 1).min(frames));
        prop_assert!((wanted..=wanted + 120).contains(&kept), "{kept} for {wanted}");
        prop_assert_eq!(&page.header["dropped"], frames - kept);
        prop_assert_eq!(page.frames[0][&0].position[0], i64::from(frames - kept));
    }
}

#[test]
fn only_the_chosen_agents_are_kept_with_what_they_do_and_suffer() {
    let mut recorder = walk(Settings::default().only([1]), 1);
    let mut frame = Frame::new(1.0);
    frame.notes = vec![
        Note::new(0, "idle", ""),
        Note::new(1, "shout", ""),
        Note::new(2, "hit", ""),
    ];
    frame.notes[2].target = Some(1);
    recorder.push(&frame);
    let page = Page::of(&recorder);
    assert!(page.frames[0].keys().eq(&[1]));
    assert_eq!(page.notes, [(1, 1, "shout".into()), (1, 2, "hit".into())]);
}

#[test]
fn no_text_of_the_game_reaches_the_html() {
    let name = "</script><!-- recording -->";
    let mut recorder = Recorder::new(Settings::titled(name));
    let mut frame = Frame::new(0.0);
    frame.bodies.push(body(0, &(0, name, None)));
    frame.notes.push(Note::new(0, name, name));
    recorder.push(&frame);
    let closings = |recorder: &Recorder| recorder.to_html().matches("</script>").count();
    assert_eq!(closings(&recorder), closings(&Recorder::default()));
    assert_eq!(Page::of(&recorder).header["title"], name);
}

#[test]
fn a_body_that_is_not_finite_spoils_no_other() {
    let (mut recorder, mut frame) = (Recorder::default(), Frame::new(f64::NAN));
    frame.bodies = vec![
        Body::new(0, Vec3::NAN, f32::INFINITY),
        Body::new(1, Vec3::ONE, 0.5),
    ];
    recorder.push(&frame);
    frame.bodies[0].position = Vec3::NEG_INFINITY;
    recorder.push(&frame);
    assert_eq!(Page::of(&recorder).frames[1][&1].position, [100; 3]);
}

#[test]
fn a_door_that_shuts_does_not_store_the_level_again() {
    let (mut recorder, mut terrain) = (Recorder::default(), Terrain::default());
    terrain.triangles.push([Vec3::ZERO, Vec3::Z, Vec3::X]);
    recorder.set_terrain(&terrain);
    recorder.push(&Frame::new(0.0));
    terrain
        .obstacles
        .push(Obstacle::new(vec![Vec3::ZERO, Vec3::Z, Vec3::X]));
    recorder.set_terrain(&terrain);
    recorder.push(&Frame::new(1.0));
    let page = Page::of(&recorder);
    let pieces = list(&page.terrain)
        .iter()
        .map(|piece| format!("{} from {}", piece[2][0], piece[0]));
    assert_eq!(
        pieces.collect::<Vec<_>>(),
        ["\"obstacles\" from 1", "\"triangles\" from 0"]
    );
}
