//! A squad hides from a sniper behind two pillars, using `skirmish-eqs` alone.
//!
//! The game supplies ray casts. The soldiers share a budget, and each claims its spot, so no two
//! end up in the same place.

use std::{error::Error, sync::Arc};

use skirmish_eqs::glam::{Vec2, Vec3, Vec3Swizzles};
use skirmish_eqs::{
    Distance, Geometry, Grid, Item, Onto, Overlap, Probe, Query, QueryOption, Request, Rules,
    Scheduler, Services, Shape, Solid, Trace, Unclaimed,
};

const PILLAR_RADIUS: f32 = 1.0;
const ELBOW_ROOM: f32 = 1.2;
const SNIPER: Vec3 = Vec3::new(0.0, 0.0, -20.0);

/// Tall round pillars on level ground, by their centres.
struct Pillars(Vec<Vec2>);

impl Pillars {
    /// How near the probe's centre can come to a pillar's.
    fn clearance(probe: &Probe<'_, u32>) -> f32 {
        match probe.solid {
            Solid::Point => PILLAR_RADIUS,
            Solid::Box { half_extents } => PILLAR_RADIUS + half_extents.xz().length(),
            Solid::Sphere { radius } | Solid::Capsule { radius, .. } => PILLAR_RADIUS + radius,
        }
    }

    /// The fraction of the way at which a line first comes within `radius` of a pillar's centre.
    fn first_hit(&self, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
        let (heading, length) = (to - from).normalize_and_length();
        let hits = self.0.iter().filter_map(|&pillar| {
            let (along, aside) = (heading.dot(pillar - from), heading.perp_dot(pillar - from));
            let half_chord = (radius * radius - aside * aside).max(0.0).sqrt();
            let crosses =
                half_chord > 0.0 && along + half_chord >= 0.0 && along - half_chord < length;
            crosses.then(|| (along - half_chord).max(0.0) / length)
        });
        hits.reduce(f32::min)
    }
}

impl Geometry<u32> for Pillars {
    fn cast(&self, probe: &Probe<'_, u32>, from: Vec3, to: Vec3) -> Option<f32> {
        self.first_hit(from.xz(), to.xz(), Self::clearance(probe))
    }

    fn overlaps(&self, probe: &Probe<'_, u32>, center: Vec3) -> bool {
        self.0
            .iter()
            .any(|pillar| pillar.distance(center.xz()) < Self::clearance(probe))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let nearest_cover = QueryOption::new(Grid::new().half_size(6.0))
        .projection(Onto::None)
        .test(
            Overlap::new().shape(Shape::sphere(0.4)),
            Rules::require(false),
        )
        .test(Trace::new().to("Threat"), Rules::require(true))
        .test(Unclaimed::new(), Rules::require(true))
        .test(Distance::new(), Rules::score(-1.0));
    let query: Arc<Query> = Arc::new(Query::builder("cover").option(nearest_cover).build()?);

    let mut scheduler = Scheduler::new();
    for soldier in 0..4 {
        let request = Request::new(Item::actor(soldier, Vec3::X * (soldier as f32 - 1.5)))
            .context("Threat", [SNIPER])
            .claim(ELBOW_ROOM);
        scheduler.submit(&query, &request)?;
    }

    let pillars = Pillars(vec![Vec2::new(-3.0, -2.0), Vec2::new(4.0, -1.0)]);
    let mut spots = Vec::new();
    for frame in 1..=10 {
        for finished in scheduler.update(&Services::new().with_geometry(&pillars)) {
            let soldier = finished.querier.ok_or("nobody asked")?;
            let spot = finished.outcome.position().ok_or("no cover")?;
            println!("frame {frame}: soldier {soldier} hides at {spot}");
            spots.push(spot);
        }
    }

    assert_eq!(spots.len(), 4);
    for (index, spot) in spots.iter().enumerate() {
        assert!(
            pillars
                .first_hit(SNIPER.xz(), spot.xz(), PILLAR_RADIUS)
                .is_some()
        );
        assert!(
            spots[..index]
                .iter()
                .all(|other| other.distance(*spot) > ELBOW_ROOM)
        );
    }
    Ok(())
}

#[test]
fn the_squad_hides_apart() {
    main().unwrap();
}
