//! Prints the name and the digest of each built-in scenario, a line each.

fn main() {
    for (index, name) in skirmish::scenario::BUILTIN.iter().enumerate() {
        println!("{name} {:016x}", wasm_fight::skirmish_digest(index));
    }
}
