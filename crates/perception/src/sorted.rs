//! Searching short, sorted lists of wide records.

/// As [`slice::partition_point`]. Each step of a binary search waits for the last one's memory, so a
/// short list is quicker to read whole.
#[inline]
pub(crate) fn partition_point<T>(list: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    const SHORT: usize = 12;
    match list.len() <= SHORT {
        true => list.iter().filter(|it| is_before(it)).count(),
        false => list.partition_point(is_before),
    }
}

/// As [`slice::binary_search_by_key`], for a list in which no two keys are equal.
#[inline]
pub(crate) fn search<T, K: Ord>(
    list: &[T],
    wanted: K,
    key: impl Fn(&T) -> K,
) -> Result<usize, usize> {
    let place = partition_point(list, |it| key(it) < wanted);
    match list.get(place).is_some_and(|it| key(it) == wanted) {
        true => Ok(place),
        false => Err(place),
    }
}
