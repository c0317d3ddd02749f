//! Files and saves.
#![cfg(feature = "serde")]

use skirmish_smart_objects::glam::{Vec3, vec3};
use skirmish_smart_objects::*;

use crate::claims::{ADULT, bench};

type World = SmartObjects<u32, String>;

const VERSION_1: &[u8] = include_bytes!("state-v1.postcard");

/// Benches that are in use, disabled and removed, and a place in cover.
fn busy_world() -> World {
    let (mut objects, bench) = (World::new(), bench());
    let ids = [0.0, 5.0, 10.0].map(|x| {
        objects
            .add(&bench, Pose::new(Vec3::X * x, Vec3::X))
            .unwrap()
    });
    let cover = Cover {
        pose: Pose::at(vec3(0.0, 0.0, 9.0)),
        height: CoverHeight::Low,
        peeks: Peeks {
            over: true,
            left: false,
            right: true,
        },
        body: Body::default(),
    };
    objects
        .set_cover(Region::ALL, &[cover], SlotDefinition::new("hide".into()))
        .unwrap();
    let claim = objects
        .claim(User::with_tags(7, &[ADULT]), ids[0].slot(1))
        .unwrap();
    objects.occupy(claim).unwrap();
    objects.claim(User::new(8), ids[0].slot(0)).unwrap();
    objects.disable(ids[1]).unwrap();
    objects.remove(ids[2]).unwrap();
    objects
}

#[test]
fn a_version_1_save_opens_and_goes_on() {
    let mut live = busy_world();
    let mut restored = World::restore(postcard::from_bytes(VERSION_1).unwrap()).unwrap();
    assert_eq!(restored.save(), live.save());
    assert!(
        restored
            .slots()
            .map(Slot::cover)
            .eq(live.slots().map(Slot::cover))
    );
    assert_eq!(
        restored.add(&bench(), Pose::default()),
        live.add(&bench(), Pose::default())
    );
    assert!(restored.release(live.claims_of(7)[0]).unwrap().was_occupied);
}

#[test]
fn a_later_version_is_refused_and_a_damaged_save_is_refused_or_runs() {
    let open = |index: usize, flip: u8| {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= flip;
        postcard::from_bytes(&bytes).ok().map(World::restore)
    };
    assert_eq!(open(0, 3).unwrap().unwrap_err(), RestoreError::Version(2));
    for (index, flip) in
        (0..VERSION_1.len()).flat_map(|index| [1, 2, 0x40, 0xff].map(|flip| (index, flip)))
    {
        if let Some(Ok(mut objects)) = open(index, flip) {
            let before = objects.slots().count();
            objects.add(&bench(), Pose::default()).unwrap();
            objects.remove_user(7);
            assert_eq!(
                objects
                    .find_all(&Search::near(Vec3::ZERO, f32::INFINITY))
                    .len(),
                before + 2
            );
        }
    }
}

#[test]
fn a_slot_in_a_file_needs_only_its_behavior() {
    let slot: SlotDefinition<String> = ron::from_str(r#"(behavior: "sit")"#).unwrap();
    assert_eq!(slot, SlotDefinition::new("sit".to_owned()));
    assert!(ron::from_str::<SlotDefinition<String>>(r#"(behavior: "sit", tag: [1])"#).is_err());
}
