//! Sharing out the rays of one update.

/// How many rays sight may cast in one update. It is a count, so runs repeat exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum RayBudget {
    /// Twice the number of listeners, and at least 64.
    #[default]
    Auto,
    /// This many; 0 means no limit.
    Max(u32),
    /// Every pair is tested on every update.
    Unlimited,
}

impl RayBudget {
    pub(crate) fn rays(self, listeners: usize) -> usize {
        match self {
            Self::Auto => (2 * listeners).max(64),
            Self::Max(0) | Self::Unlimited => usize::MAX,
            Self::Max(rays) => rays as usize,
        }
    }
}

/// A request for one ray from a listener to a target. The lowest is served first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RayRequest<Id> {
    pub rank: u32,
    pub listener: Id,
    pub target: Id,
}

/// Orders pairs by falling `waited + 4 * nearness`. Non-negative floats sort as their bits do.
#[inline]
pub(crate) fn rank(waited: u32, distance: f32, reach: f32) -> u32 {
    !(waited as f32 + 4.0 * (1.0 - distance / reach).max(0.0)).to_bits()
}

/// Requests are counted in this many bands of priority, so that only one band needs sorting.
const BANDS: usize = 256;

/// The higher the priority, the higher the band. A pair seldom waits long enough to pass the last.
#[inline]
fn band(rank: u32) -> usize {
    const BANDS_PER_UPDATE: f32 = 32.0;
    usize::from((f32::from_bits(!rank) * BANDS_PER_UPDATE) as u8)
}

/// The requests of one batch of listeners.
pub(crate) struct RayRequests<Id> {
    requests: Vec<RayRequest<Id>>,
    /// The band of each request.
    bands: Vec<u8>,
    counts: [u32; BANDS],
}

impl<Id> RayRequests<Id> {
    pub fn new() -> Self {
        Self {
            requests: Vec::new(),
            bands: Vec::new(),
            counts: [0; BANDS],
        }
    }

    pub fn clear(&mut self) {
        self.requests.clear();
        self.bands.clear();
        self.counts.fill(0);
    }

    #[inline]
    pub fn push(&mut self, request: RayRequest<Id>) {
        let band = band(request.rank);
        self.counts[band] += 1;
        self.bands.push(band as u8);
        self.requests.push(request);
    }
}

pub(crate) struct RayAllocator<Id> {
    in_last_band: Vec<RayRequest<Id>>,
}

impl<Id> Default for RayAllocator<Id> {
    fn default() -> Self {
        Self {
            in_last_band: Vec::new(),
        }
    }
}

impl<Id: Copy + Ord> RayAllocator<Id> {
    /// The last request that gets a ray, or `None` if all do. Linear in the number of requests.
    pub fn last_served<'a>(
        &mut self,
        lists: impl Iterator<Item = &'a RayRequests<Id>> + Clone,
        mut rays: usize,
    ) -> Option<RayRequest<Id>>
    where
        Id: 'a,
    {
        if lists.clone().map(|list| list.requests.len()).sum::<usize>() <= rays {
            return None;
        }
        let mut counts = [0; BANDS];
        for list in lists.clone() {
            (counts.iter_mut().zip(&list.counts)).for_each(|(sum, count)| *sum += count);
        }
        let mut last_band = BANDS - 1;
        while (counts[last_band] as usize) < rays {
            rays -= counts[last_band] as usize;
            last_band -= 1;
        }
        self.in_last_band.clear();
        for list in lists.filter(|list| list.counts[last_band] > 0) {
            for (&band, request) in list.bands.iter().zip(&list.requests) {
                if usize::from(band) == last_band {
                    self.in_last_band.push(*request);
                }
            }
        }
        Some(*self.in_last_band.select_nth_unstable(rays - 1).1)
    }
}
