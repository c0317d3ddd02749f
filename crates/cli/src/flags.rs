//! Parsers for the numbers in flags, so that a NaN or a negative size is refused as bad usage.

use skirmish::glam::Vec3;

/// Commands step the world this many times a second, unless they are given a rate.
pub const TICK_RATE: u32 = 30;
/// More than any machine has cores, and few enough to start at once.
pub const MAX_THREADS: i64 = 1024;
/// Over eleven days of game time.
const MAX_SECONDS: f64 = 1e6;

pub fn finite(text: &str) -> Result<f32, String> {
    let number = text
        .trim()
        .parse::<f32>()
        .ok()
        .filter(|number| number.is_finite());
    number.ok_or_else(|| "expected a finite number, such as 1.5".to_owned())
}

pub fn positive(text: &str) -> Result<f32, String> {
    Some(finite(text)?)
        .filter(|number| *number > 0.0)
        .ok_or_else(|| "must be above 0".to_owned())
}

pub fn non_negative(text: &str) -> Result<f32, String> {
    Some(finite(text)?)
        .filter(|number| *number >= 0.0)
        .ok_or_else(|| "must be 0 or more".to_owned())
}

/// Steps a second, in the range over which crowds behave alike.
pub fn rate(text: &str) -> Result<u32, String> {
    let rate = text.trim().parse().ok();
    rate.filter(|rate| (5..=240).contains(rate))
        .ok_or_else(|| "expected a whole number of steps a second, from 5 to 240".to_owned())
}

/// A length of time, in seconds.
pub fn duration(text: &str) -> Result<f64, String> {
    let seconds = text
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected seconds from 0 to {MAX_SECONDS}"))
}

/// Seconds, as the nearest whole number of ticks.
pub fn ticks(text: &str) -> Result<u32, String> {
    Ok(ticks_at(TICK_RATE, duration(text)?))
}

/// The nearest whole number of ticks, at `rate` ticks a second.
pub fn ticks_at(rate: u32, seconds: f64) -> u32 {
    (seconds * f64::from(rate)).round() as u32
}

/// Ticks, as seconds to four decimals.
pub fn seconds(ticks: u64) -> f64 {
    (ticks as f64 / f64::from(TICK_RATE) * 1e4).round() / 1e4
}

/// `N` numbers separated by commas.
pub fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?;
    let count = numbers.len();
    numbers
        .try_into()
        .map_err(|_| format!("expected {N} numbers separated by commas, not {count}"))
}

/// Two opposite corners of a box, in either order, as its lowest and highest.
pub fn bounds(text: &str) -> Result<(Vec3, Vec3), String> {
    let [x0, y0, z0, x1, y1, z1] = numbers(text)?;
    let (one, other) = (Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1));
    Ok((one.min(other), one.max(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_numbers_are_refused() {
        for text in ["nan", "inf", "-1", "1e99", "", "1,5"] {
            assert!(
                positive(text).is_err() && non_negative(text).is_err() && ticks(text).is_err(),
                "{text}"
            );
        }
        assert!(positive("0").is_err());
        assert_eq!(non_negative("0"), Ok(0.0));
    }

    #[test]
    fn seconds_round_to_a_tick() {
        assert_eq!(
            ["0", "0.01", "0.02", "120"].map(|text| ticks(text).unwrap()),
            [0, 0, 1, 3600]
        );
    }

    #[test]
    fn bounds_take_their_corners_in_either_order() {
        assert_eq!(
            bounds("4,-1, 0,1,2,3"),
            Ok((Vec3::new(1.0, -1.0, 0.0), Vec3::new(4.0, 2.0, 3.0)))
        );
        assert!(bounds("1,2,3").is_err());
    }
}
