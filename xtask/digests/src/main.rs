//! Prints the digest and the name of each case, a line each.

fn main() {
    for (index, (name, _)) in digests::CASES.iter().enumerate() {
        println!("{:016x} {name}", digests::skirmish_digest(index));
    }
}
