//! Marks as lines for an engine.

use std::f32::consts::FRAC_PI_2;

use skirmish_replay::glam::Vec3;
use skirmish_replay::{Color, Cone, Line, Mark, Overlay, Shape};

const FEET: Vec3 = Vec3::new(10.0, 2.0, 0.0);

fn lines(mark: &Mark, yaw: f32) -> Vec<Line> {
    let mut lines = Vec::new();
    mark.draw(FEET, yaw, |line| lines.push(line));
    lines
}

#[test]
fn a_cone_turns_with_its_owner_and_stops_at_walls() {
    let mut cone = Cone::new(5.0, FRAC_PI_2);
    (cone.behind, cone.reaches) = (1.0, vec![2.0, 5.0, 3.0]);
    // A quarter turn to the left faces -X, with -Z on the right.
    let drawn = lines(&Mark::new(Overlay::Sight, Shape::Cone(cone)), FRAC_PI_2);
    let corners = [
        Vec3::NEG_Z * 2.0,
        Vec3::NEG_X * 5.0,
        Vec3::Z * 3.0,
        Vec3::ZERO,
    ];
    assert_eq!(drawn.len(), corners.len());
    for (line, corner) in drawn.iter().zip(corners) {
        assert!(
            line.end.abs_diff_eq(FEET + Vec3::X + corner, 1e-4),
            "{line:?}"
        );
    }
}

#[test]
fn an_attached_circle_closes_round_its_owner() {
    let circle = Shape::Circle {
        center: Vec3::ZERO,
        radius: 2.0,
    };
    let drawn = lines(&Mark::new(Overlay::Custom, circle).attached(), 1.0);
    assert!(
        drawn
            .iter()
            .all(|line| (line.end.distance(FEET) - 2.0).abs() < 1e-4)
    );
    assert!(drawn[0].start.abs_diff_eq(drawn[drawn.len() - 1].end, 1e-4));
}

#[test]
fn items_take_the_colour_of_their_score() {
    let scores = [None, Some(0.0), Some(1.0)];
    let items = Shape::Scores(scores.map(|score| (Vec3::ZERO, score)).into());
    let mut colors: Vec<_> = lines(&Mark::new(Overlay::Queries, items), 0.0)
        .iter()
        .map(|line| line.color)
        .collect();
    colors.dedup();
    assert_eq!(colors, scores.map(Color::of_score));
}
