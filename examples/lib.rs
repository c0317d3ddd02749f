//! Short programs that use Skirmish as a game would. Run one with `cargo run --example NAME`.

/// The manual's Rust samples are compiled and run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/data-files.md")]
    mod data_files {}
    #[doc = include_str!("../docs/determinism.md")]
    mod determinism {}
    #[doc = include_str!("../docs/engines.md")]
    mod engines {}
    #[doc = include_str!("../docs/first-enemy.md")]
    mod first_enemy {}
}

#[test]
fn the_data_files_in_the_manual_load() {
    use skirmish::load::{Loader, MemoryFiles};

    let pages = [
        include_str!("../docs/data-files.md"),
        include_str!("../docs/first-enemy.md"),
        include_str!("../docs/guns.md"),
        include_str!("../docs/stealth.md"),
        include_str!("../docs/smart-objects.md"),
        include_str!("../docs/squads.md"),
    ];
    let samples: Vec<_> = pages
        .iter()
        .flat_map(|page| page.split("```ron").skip(1))
        .collect();
    assert!(!samples.is_empty());
    for sample in samples {
        let mut files = MemoryFiles::default();
        files.insert("sample.ron", sample.split("```").next().unwrap().as_bytes());
        Loader::<()>::new().load(&files, "sample.ron").unwrap();
    }
}
