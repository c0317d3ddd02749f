//! Seeded changes to the bytes of a file.

use std::ops::Range;

/// Numbers at and past the ends of types and of stated ranges.
#[rustfmt::skip]
pub const EXTREMES: &[&str] = &[
    "0", "-0.0", "-1", "1e-45", "1e-20", "1e-6", "0.001", "0.01", "100", "255", "1000", "10000",
    "65536", "1000000", "-1000000", "1e7", "-1e7", "1e9", "-1e9", "2147483647", "4294967295",
    "18446744073709551615", "1e20", "3.4e38", "-3.4e38", "1e400", "inf", "-inf", "NaN",
];

/// What ends, opens or separates something in one of the formats, or cannot be seen.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "\"", "'", ",", ";", ":", ".", "..", "-", "/", "\\", "#", "//", "/*",
    "r#\"", "r#", "b\"", "\t", "\n", "\r", "\0", " ", "é", "\u{a0}", "\u{200b}", "\u{feff}", "None",
    "Some(", "()", "[]", "\"\"", "0,5", "\\u{d800}", "#![enable(implicit_some)]",
];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % count.max(1) as u64) as usize
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> Option<T> {
        from.get(self.below(from.len())).cloned()
    }
}

/// Each longest run of bytes that `belongs` accepts.
fn runs(bytes: &[u8], belongs: fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = bytes.split(|byte| !belongs(byte)).map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        range
    });
    runs.filter(|range| !range.is_empty()).collect()
}

fn words(bytes: &[u8]) -> Vec<Range<usize>> {
    runs(bytes, |byte| {
        byte.is_ascii_alphanumeric() || b"_.-".contains(byte)
    })
}

pub fn numbers(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_number =
        |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
    let words = words(bytes).into_iter();
    words
        .filter(|word| is_number(&bytes[word.clone()]))
        .collect()
}

pub fn replaced(bytes: &[u8], range: Range<usize>, with: &[u8]) -> Vec<u8> {
    [&bytes[..range.start], with, &bytes[range.end..]].concat()
}

/// One change. Most keep a file well formed, so that it gets past the parser.
pub fn mutate(bytes: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let at = random.below(bytes.len());
    let lines = || runs(bytes, |byte| *byte != b'\n');
    Some(match random.below(16) {
        0..8 => {
            let number = random.pick(&numbers(bytes))?;
            replaced(bytes, number, random.pick(EXTREMES)?.as_bytes())
        }
        8 | 9 => {
            let words = words(bytes);
            replaced(bytes, random.pick(&words)?, &bytes[random.pick(&words)?])
        }
        10 => replaced(bytes, random.pick(&lines())?, b""),
        11 => {
            let (line, other) = (random.pick(&lines())?, random.pick(&lines())?);
            let copies = [&bytes[other], b"\n"].concat().repeat(1 + random.below(3));
            replaced(bytes, line.start..line.start, &copies)
        }
        12 | 13 => replaced(bytes, at..at, random.pick(PIECES)?.as_bytes()),
        14 => replaced(
            bytes,
            at..(at + 1).min(bytes.len()),
            &[random.below(256) as u8],
        ),
        _ => replaced(
            bytes,
            at..(at + (1 << random.below(12))).min(bytes.len()),
            b"",
        ),
    })
}
