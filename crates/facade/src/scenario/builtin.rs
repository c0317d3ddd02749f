//! The scenarios that come with the crate. They are ordinary data files.

use crate::load::MemoryFiles;

/// The names of the built-in scenarios.
pub const BUILTIN: &[&str] = &[
    "guardian",
    "stealth",
    "ambush",
    "battle",
    "keep",
    "firefight",
    "village",
];

/// The files of all built-in scenarios. Each starts from `NAME.ron`.
pub fn builtin_files() -> MemoryFiles {
    let mut files = MemoryFiles::default();
    macro_rules! embed {
        ($($path:literal,)*) => {
            $(files.insert($path, &include_bytes!(concat!("../../scenarios/", $path))[..]);)*
        };
    }
    embed![
        "actors/archer.ron",
        "actors/brawler.ron",
        "actors/brute.ron",
        "actors/champion.ron",
        "actors/grenadier.ron",
        "actors/guard.ron",
        "actors/guardian.ron",
        "actors/hero.ron",
        "actors/intruder.ron",
        "actors/raider.ron",
        "actors/rifleman.ron",
        "actors/shaman.ron",
        "actors/villager.ron",
        "ambush.ron",
        "battle.ron",
        "firefight.ron",
        "guardian.ron",
        "levels/arena.obj",
        "levels/compound.obj",
        "keep.ron",
        "levels/keep.obj",
        "levels/depot.obj",
        "levels/ruin.obj",
        "levels/village.obj",
        "rules/combat.ron",
        "rules/damage.csv",
        "rules/rifle.ron",
        "rules/sizes.ron",
        "stealth.ron",
        "village.ron",
    ];
    files
}
