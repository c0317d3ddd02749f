//! Cover, case by case.

use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

use crate::level::{Block, Level};

const MIDDLE: Vec3 = vec3(8.0, 0.0, 8.0);

/// One wall, from x = 4 to 12.
fn wall(height: f32) -> Level {
    Level(vec![Block::wall(MIDDLE, 8.0, height)])
}

/// The places that face -Z, from left to right.
fn south_side(level: &Level) -> Vec<Cover> {
    let mut cover = level.cover();
    cover.retain(|cover| cover.pose.facing.z < -0.9);
    cover.sort_by(|a, b| a.pose.position.x.total_cmp(&b.pose.position.x));
    cover
}

#[test]
fn low_cover_begins_at_one_metre_and_high_cover_at_the_bodys_height() {
    let (low, high) = (Some(CoverHeight::Low), Some(CoverHeight::High));
    for (metres, expected) in [
        (0.15, None),
        (0.98, None),
        (1.0, low),
        (1.78, low),
        (1.8, high),
    ] {
        let cover = wall(metres).cover();
        assert_eq!(
            cover.first().map(|cover| cover.height),
            expected,
            "{metres}"
        );
        assert!(cover.iter().all(|cover| Some(cover.height) == expected));
    }
}

#[test]
fn a_ledge_a_post_a_rail_and_a_fence_are_no_cover() {
    let edge = [Edge::new(vec3(12.0, 0.0, 8.6), vec3(4.0, 0.0, 8.6))];
    let count = |level: Level| {
        find_cover(edge, Region::ALL, &level, &CoverSettings::default())
            .unwrap()
            .len()
    };
    assert!(count(wall(2.0)) > 0);
    assert_eq!(count(Level(vec![])), 0);
    assert_eq!(count(Level(vec![Block::wall(MIDDLE, 0.5, 3.0)])), 0);
    assert_eq!(
        count(Level(vec![Block::wall(MIDDLE.with_y(0.5), 8.0, 1.0)])),
        0
    );
    let posts =
        (0..16).map(|index| Block::wall(MIDDLE.with_x(4.0 + index as f32 * 0.5), 0.25, 2.0));
    assert_eq!(count(Level(posts.collect())), 0);
}

#[test]
fn height_is_measured_from_the_floor_and_not_from_a_navmesh_that_floats() {
    let edge = [Edge::new(vec3(12.0, 0.2, 8.6), vec3(4.0, 0.2, 8.6))];
    let cover = find_cover(edge, Region::ALL, &wall(1.05), &CoverSettings::default()).unwrap();
    assert!(cover[0].pose.position.y.abs() < 1e-4);
}

#[test]
fn a_high_wall_is_fired_from_at_its_ends_and_a_low_one_over_the_top() {
    let peeks = |cover: &Cover| cover.peeks.iter().collect::<Vec<_>>();
    let high = south_side(&wall(2.5));
    let [left, middle @ .., right] = &high[..] else {
        panic!()
    };
    assert_eq!(
        (peeks(left), peeks(right)),
        (vec![Peek::Left], vec![Peek::Right])
    );
    assert!(!middle.is_empty() && middle.iter().all(|cover| peeks(cover).is_empty()));
    assert_eq!(left.stance(), Stance::Standing);

    let low = south_side(&wall(1.2));
    assert_eq!(peeks(&low[1]), [Peek::Over]);
    assert_eq!(low[1].stance(), Stance::Crouched);
    assert_eq!(low[1].peek_position(Peek::Over).1, Stance::Standing);
    assert!(!south_side(&wall(1.7))[1].peeks.over);
}

#[test]
fn nobody_peeks_by_stepping_into_a_wall_or_off_a_drop() {
    let mut level = wall(2.5);
    let floor_ends =
        |from: Vec3, to: Vec3| level.cast(from, to).filter(|_| to.y >= 0.0 || from.x > 4.0);
    let cover = find_cover(
        level.edges(0.4),
        Region::ALL,
        &floor_ends,
        &CoverSettings::default(),
    )
    .unwrap();
    let mut sideways = cover
        .iter()
        .filter(|cover| cover.peeks.left || cover.peeks.right);
    assert!(sideways.clone().count() == 2 && sideways.all(|cover| cover.pose.position.x > 8.0));

    level.0.push(Block::wall(vec3(3.5, 0.0, 8.6), 0.3, 2.5));
    assert!(!south_side(&level)[0].peeks.left);
}

#[test]
fn a_threat_that_walks_round_the_wall_flanks_it() {
    let level = wall(1.2);
    let cover = south_side(&level)[2];
    let (ahead, beside, above) = (
        vec3(8.0, 1.6, -5.0),
        vec3(20.0, 1.6, 9.0),
        vec3(8.0, 30.0, 5.0),
    );
    assert!(cover.hides_from(&[ahead], &level));
    assert_eq!(
        cover.protection(&[ahead, beside], &level),
        Protection::Flanked
    );
    assert_eq!(cover.protection(&[above], &level), Protection::Flanked);
    let on_a_roof = cover.pose.position + vec3(0.0, 10.0, -8.0);
    assert_eq!(cover.protection(&[on_a_roof], &level), Protection::Partial);
}

#[test]
fn a_line_of_fire_needs_a_peek_on_the_targets_side() {
    let level = wall(2.5);
    let (cover, target) = (south_side(&level), vec3(3.0, 1.2, -5.0));
    let lines: Vec<_> = cover
        .iter()
        .map(|cover| cover.line_of_fire(target, &level))
        .collect();
    assert_eq!(lines[0], Some(Peek::Left));
    assert!(lines[1..].iter().all(Option::is_none));
    assert!(cover[0].hides_from(&[target], &level));
}

#[test]
fn a_route_is_exposed_but_for_the_walls_shadow() {
    let (level, threat) = (wall(1.2), [vec3(8.0, 1.6, -1000.0)]);
    let route = [
        vec3(-2.0, 0.0, 9.0),
        vec3(9.0, 0.0, 9.0),
        vec3(18.0, 0.0, 9.0),
    ];
    let exposed = |stance| {
        Body::default()
            .exposed_length(&route, stance, &threat, &level)
            .unwrap()
    };
    assert!((exposed(Stance::Crouched) - 12.0).abs() < 0.8);
    assert!((exposed(Stance::Standing) - 20.0).abs() < 1e-3);
}

#[test]
fn cover_follows_the_level_and_only_claims_on_lost_cover_end() {
    let mut level = wall(2.5);
    level.0.push(Block::wall(vec3(8.0, 0.0, 13.0), 2.0, 1.2));
    let (mut objects, settings) = (SmartObjects::new(), CoverSettings::default());
    let statue = ObjectDefinition::new([SlotDefinition::new("admire")]).unwrap();
    let statue = objects.add(&statue, Pose::at(vec3(1.0, 0.0, 1.0))).unwrap();
    let hide = || SlotDefinition::new("hide");
    objects
        .set_cover(Region::ALL, &level.cover(), hide())
        .unwrap();
    let [at_wall, at_crate] = [(1, 7.0), (2, 14.0)].map(|(id, z)| {
        let slot = objects.find(User::new(id), &Search::near(vec3(8.0, 0.0, z), 3.0))[0].id();
        objects.claim(User::new(id), slot).unwrap()
    });

    level.0.pop();
    let region = settings.region_affected_by(vec3(7.0, 0.0, 12.8), vec3(9.0, 1.2, 13.2));
    let ended = objects
        .set_cover(region, &level.cover_in(region, &settings), hide())
        .unwrap();
    assert_eq!(
        ended.iter().map(|ended| ended.claim).collect::<Vec<_>>(),
        [at_crate]
    );
    assert!(objects.claimed(at_wall).is_some() && objects.pose(statue).is_some());
    assert_eq!(
        objects.slots().filter_map(Slot::cover).count(),
        level.cover().len()
    );
}

#[test]
fn two_users_never_hold_cover_that_overlaps() {
    let place = south_side(&wall(2.5))[1];
    let beside = |x: f32| Cover {
        pose: Pose::at(MIDDLE + Vec3::X * x),
        ..place
    };
    let mut objects = SmartObjects::new();
    objects
        .set_cover(
            Region::ALL,
            &[0.0, 0.5, 1.0].map(beside),
            SlotDefinition::new(()),
        )
        .unwrap();
    let slots: Vec<_> = objects.slots().map(Slot::id).collect();
    objects.claim(User::new(1), slots[0]).unwrap();
    assert_eq!(
        objects.check_claim(User::new(2), slots[1]),
        Err(ClaimError::Overlapped)
    );
    assert_eq!(objects.check_claim(User::new(2), slots[2]), Ok(()));
    assert_eq!(objects.check_claim(User::new(1), slots[1]), Ok(()));
}

#[test]
fn bad_settings_edges_and_regions_are_named() {
    let (level, settings) = (wall(2.0), CoverSettings::default());
    let error = find_cover([], Region::ALL, &level, &settings.spacing(0.0)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`spacing` is 0, but must be from 0.1 to 1000"
    );
    let error = find_cover(
        [Edge::new(Vec3::ZERO, Vec3::NAN)],
        Region::ALL,
        &level,
        &settings,
    );
    assert!(matches!(
        error,
        Err(Error::InvalidPoint { field: "end", .. })
    ));
    let far = Region::covering(Vec3::X * 100.0, Vec3::X * 120.0);
    let error =
        SmartObjects::<u32, ()>::new().set_cover(far, &level.cover(), SlotDefinition::new(()));
    assert!(matches!(error, Err(Error::OutsideRegion(_))));
}
