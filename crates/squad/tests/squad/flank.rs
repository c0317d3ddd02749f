//! Routes that keep out of view.

use skirmish_squad::glam::{Vec3, ivec2};
use skirmish_squad::*;

use crate::level::Level;

/// A yard with a wall along x = 10, from z = 4 to 20, and a sealed strip beyond x = 27.
fn yard() -> Level {
    Level::new(ivec2(30, 24), 31.0, |tile| {
        tile.x != 27 && (tile.x != 10 || !(4..20).contains(&tile.y))
    })
}

#[test]
fn a_flanker_goes_behind_the_wall_where_a_bold_one_crosses_the_yard() {
    let level = yard();
    let enemy = Member::new(9, level.world(14.0, 4.0), level.world(0.0, 1.0)).unwrap();
    let is_seen = |feet| {
        View::default()
            .range(30.0)
            .half_angle_degrees(90.0)
            .sees(&enemy, feet, &level)
    };
    let (from, to) = (level.world(13.0, 22.0), level.world(14.0, 1.5));
    let route = |settings| {
        flank_route(from, to, &level, is_seen, &settings)
            .unwrap()
            .unwrap()
    };

    let hidden = route(FlankSettings::default());
    assert!(
        hidden.points[0].distance(from) < 0.01 && hidden.points.last().unwrap().distance(to) < 0.01
    );
    assert!(
        hidden
            .points
            .windows(2)
            .all(|pair| level.cast(pair[0], pair[1]).distance(pair[1]) < 0.02)
    );
    assert!(hidden.exposed_length < 4.5, "{hidden:?}");
    assert!(
        hidden
            .points
            .iter()
            .all(|&point| level.local(point).y > 19.0 || !is_seen(point))
    );
    assert!(route(FlankSettings::default().exposure_cost(1.0)).exposed_length > 15.0);
    assert!(route(FlankSettings::default().max_length(23.0)).length <= 23.5);
}

#[test]
fn a_goal_that_is_cut_off_has_no_route_and_one_off_the_ground_is_an_error() {
    let level = yard();
    let route = |to: Vec3| {
        flank_route(
            level.world(5.0, 5.0),
            to,
            &level,
            |_| false,
            &FlankSettings::default(),
        )
    };
    assert_eq!(route(level.world(28.5, 5.0)), Ok(None));
    assert!(matches!(
        route(level.world(60.0, 5.0)),
        Err(Error::OffGround(_))
    ));
}

#[test]
fn a_search_keeps_to_its_budget_and_finds_the_same_route_through_saves() {
    let level = yard();
    let (from, to) = (level.world(13.0, 22.0), level.world(14.0, 1.5));
    let is_seen = |feet| level.local(feet).x > 10.0 && level.local(feet).y > 4.0;
    for max_length in [80.0, 23.0] {
        let settings = FlankSettings::default().max_length(max_length);
        let whole = flank_route(from, to, &level, is_seen, &settings).unwrap();
        let mut search = FlankSearch::new(from, to, &level, settings).unwrap();
        let mut updates = 1;
        while search.update(40, &level, is_seen) == FlankProgress::Searching {
            search = FlankSearch::restore(search.save()).unwrap();
            updates += 1;
        }
        let whole = whole.unwrap();
        assert!(updates >= whole.work / 65 && updates > 3, "{updates}");
        assert_eq!(
            search.update(1, &level, is_seen),
            FlankProgress::Found(whole)
        );
    }
}
