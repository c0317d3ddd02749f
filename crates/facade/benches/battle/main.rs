//! What the `battle` scenario costs, and how well it is fought. Name rows to run only those:
//! `cargo bench -p skirmish --bench battle -- threads spikes`.
//!
//! It needs the time of every single tick of a long run, so it keeps its own clock.

mod cost;
mod quality;
mod stage;

/// Memory comes first, while the process has freed nothing that it could use again.
const ROWS: [(&str, fn()); 5] = [
    ("memory", cost::memory),
    ("threads", cost::threads),
    ("spikes", cost::spikes),
    ("detail", cost::detail),
    ("quality", quality::compare),
];

fn main() {
    // Cargo passes `--bench`.
    let names = std::env::args().skip(1);
    let names: Vec<_> = names.filter(|name| !name.starts_with('-')).collect();
    let known = ROWS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("there is no row `{name}`; the rows are {known:?}");
        std::process::exit(2);
    }
    for (name, measure) in ROWS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            stage::pool(1).install(measure);
        }
    }
}
