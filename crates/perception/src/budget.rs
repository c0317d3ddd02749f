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

pub(crate) struct RayAllocator<Id> {
    ranks: Vec<u32>,
    tied: Vec<RayRequest<Id>>,
}

impl<Id> Default for RayAllocator<Id> {
    fn default() -> Self {
        Self {
            ranks: Vec::new(),
            tied: Vec::new(),
        }
    }
}

impl<Id: Copy + Ord> RayAllocator<Id> {
    /// The last request that gets a ray, or `None` if all do. Linear in the number of requests.
    pub fn last_served<'a>(
        &mut self,
        lists: impl Iterator<Item = &'a [RayRequest<Id>]> + Clone,
        rays: usize,
    ) -> Option<RayRequest<Id>>
    where
        Id: 'a,
    {
        if lists.clone().map(<[_]>::len).sum::<usize>() <= rays {
            return None;
        }
        // Selecting among bare ranks first is several times quicker than among whole requests.
        self.ranks.clear();
        lists
            .clone()
            .for_each(|list| self.ranks.extend(list.iter().map(|request| request.rank)));
        let (before, &mut last_rank, _) = self.ranks.select_nth_unstable(rays - 1);
        let tied_before = before.iter().filter(|&&rank| rank == last_rank).count();
        self.tied.clear();
        lists.for_each(|list| {
            self.tied
                .extend(list.iter().filter(|request| request.rank == last_rank))
        });
        Some(*self.tied.select_nth_unstable(tied_before).1)
    }
}
