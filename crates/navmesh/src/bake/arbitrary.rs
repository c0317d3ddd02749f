//! Random heightfields, for tests that compare a fast path with a simple one.

use glam::IVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::heightfield::{Floor, FloorState, Heightfield};
use super::plan::Plan;
use super::settings::BakeSettings;
use crate::tile::Area;

pub(super) fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::with_cases(64)
    }
}

/// Tiles of 14 cells, for an agent that climbs 411 units and needs 1,843 of headroom.
pub(super) fn plan() -> Plan {
    Plan::new(&BakeSettings::default().with_tile_size(2.8)).unwrap()
}

fn column() -> impl Strategy<Value = Vec<Floor>> {
    let plan = plan();
    let floor = (
        prop::sample::select(vec![
            0, 0, 0, 1, 63, 64, 65, 411, 412, 900, 8191, 8192, 8193,
        ]),
        prop_oneof![5 => Just(plan.open_sky()), 1 => plan.height..plan.open_sky()],
        prop::bool::weighted(0.1),
        prop::bool::weighted(0.1),
    );
    let count = prop::sample::select(vec![0, 1, 1, 1, 1, 1, 1, 2, 3]);
    (prop::array::uniform3(floor), count).prop_map(|(floors, count)| {
        let mut ceiling = -500;
        let stacked = floors.map(|(rise, headroom, is_marked, is_blocked)| {
            let height = ceiling + rise;
            ceiling = height + headroom;
            Floor {
                height,
                headroom,
                area: Area(is_marked.into()),
                state: if is_blocked {
                    FloorState::Blocked
                } else {
                    FloorState::Open
                },
                x: 0,
            }
        });
        stacked[..count].to_vec()
    })
}

/// A tile with a margin of one cell, whose floors are not connected yet.
pub(super) fn heightfield() -> impl Strategy<Value = Heightfield> {
    let length = prop_oneof![60 => Just(1), 20 => 2..20_usize, 1 => 120..140_usize];
    prop::collection::vec((column(), length), 1..60).prop_map(|runs| {
        let mut field = Heightfield::default();
        field.reset(IVec2::new(-1, 2), 1, &plan());
        let columns = runs
            .iter()
            .flat_map(|(floors, length)| std::iter::repeat_n(floors, *length));
        for (column, floors) in (0..field.width.pow(2)).zip(columns.cycle()) {
            let x = (column % field.width) as u16;
            field
                .floors
                .extend(floors.iter().map(|&floor| Floor { x, ..floor }));
            field.starts[column + 1] = field.floors.len() as u32;
        }
        field
    })
}
