//! Villagers share a bench and an anvil, then hide from a raider, using `skirmish-smart-objects`
//! alone.
//!
//! The villagers know nothing of benches or walls: each slot says what to do there.

use std::error::Error;

use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::{
    CoverSettings, Edge, ObjectDefinition, Pose, Region, Search, SlotDefinition, SmartObjects, Tag,
    User, find_cover,
};

const PASTIME: Tag = Tag(0);
const COVER: Tag = Tag(1);
const SMITH: Tag = Tag(2);

/// The lowest and highest corner of a garden wall.
const WALL: [Vec3; 2] = [vec3(-3.0, 0.0, -6.4), vec3(3.0, 1.2, -6.0)];
const RAIDERS_EYES: Vec3 = vec3(1.0, 1.6, -25.0);

/// Stands in for the game's physics.
fn raycast(from: Vec3, to: Vec3) -> Option<f32> {
    let [a, b] = WALL.map(|corner| (corner - from) / (to - from));
    let enters = a.min(b).max_element().max(0.0);
    (enters <= a.max(b).min_element().min(1.0)).then_some(enters)
}

/// Stands in for its navmesh: the edges along the two sides of the wall.
fn edges() -> [Edge; 2] {
    [
        Edge::new(vec3(3.0, 0.0, -5.6), vec3(-3.0, 0.0, -5.6)),
        Edge::new(vec3(-3.0, 0.0, -6.8), vec3(3.0, 0.0, -6.8)),
    ]
}

fn village() -> Result<SmartObjects<&'static str, &'static str>, Box<dyn Error>> {
    let seat = |x| {
        SlotDefinition::new("sits")
            .pose(Pose::at(Vec3::X * x))
            .tag(PASTIME)
    };
    let bench = ObjectDefinition::new([seat(-0.5), seat(0.5)])?;
    let anvil = ObjectDefinition::new([SlotDefinition::new("hammers").tag(PASTIME).users(SMITH)])?;

    let mut objects = SmartObjects::new();
    objects.add(&anvil, Pose::at(vec3(-2.0, 0.0, 0.0)))?;
    objects.add(&bench, Pose::from_yaw_degrees(vec3(4.0, 0.0, 1.0), 90.0))?;
    let cover = find_cover(edges(), Region::ALL, &raycast, &CoverSettings::default())?;
    objects.set_cover(Region::ALL, &cover, SlotDefinition::new("hides").tag(COVER))?;
    Ok(objects)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut objects = village()?;
    let villagers = [
        User::new("Ada"),
        User::with_tags("Bram", &[SMITH]),
        User::new("Cleo"),
    ];
    let mut story = Vec::new();

    for tag in [PASTIME, COVER] {
        for villager in villagers {
            for claim in objects.claims_of(villager.id).to_vec() {
                objects.release(claim);
            }
            let slots = objects.find(villager, &Search::near(Vec3::ZERO, 15.0).tags(tag));
            let slot = slots
                .iter()
                .find(|slot| {
                    slot.cover()
                        .is_none_or(|cover| cover.hides_from(&[RAIDERS_EYES], &raycast))
                })
                .ok_or("nothing is free")?;
            let (id, place) = (slot.id(), slot.pose().position);
            let claim = objects.claim(villager, id)?;
            // A game would walk the villager to the slot's entrance first.
            let activity = *objects.occupy(claim).ok_or("the claim has ended")?;
            println!("{} {activity} at {place:.1}", villager.id);
            story.push(activity);
        }
    }

    assert_eq!(
        story,
        ["sits", "hammers", "sits", "hides", "hides", "hides"]
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
