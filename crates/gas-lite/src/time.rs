//! Time is counted in whole nanoseconds, so that sums do not depend on how they are split.

/// A moment or a length of time, in nanoseconds.
pub(crate) type Nanos = u64;

const PER_SECOND: f64 = 1e9;

/// The decimal value that was probably meant: 0.1 is 100 ms, not the nearest `f32`.
fn typed(seconds: f32) -> Option<Nanos> {
    [1e3, 1e6].into_iter().find_map(|unit: f64| {
        let whole = libm::round(f64::from(seconds) * unit);
        ((whole / unit) as f32 == seconds).then_some((whole * (PER_SECOND / unit)) as Nanos)
    })
}

/// A step of the clock. It is rounded up, so that 144 steps of 1/144 reach one second.
pub(crate) fn step(seconds: f32) -> Nanos {
    typed(seconds).unwrap_or_else(|| libm::ceil(f64::from(seconds.next_up()) * PER_SECOND) as Nanos)
}

/// A duration or period. It is rounded down, so that three periods of 1/3 fit in one second.
pub(crate) fn span(seconds: f32) -> Nanos {
    let nanos = typed(seconds).unwrap_or((f64::from(seconds.next_down()) * PER_SECOND) as Nanos);
    nanos.max(1)
}

pub(crate) fn seconds(nanos: Nanos) -> f64 {
    nanos as f64 / PER_SECOND
}
