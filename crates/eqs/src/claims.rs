//! Spots that actors have reserved, in a spatial hash.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::{ActorId, Domain, Problem};

/// The side of a cell in metres: a claim the size of a body touches about two.
const CELL: f32 = 4.0;
/// A claim wider than this many cells goes in a list that every lookup checks.
const MAX_SPAN: i32 = 8;
const END: u32 = u32::MAX;

/// A sphere that one actor has reserved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Claim<Id> {
    /// Who holds it.
    pub owner: Id,
    /// Its centre.
    pub position: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
struct Node<Id> {
    claim: Claim<Id>,
    next: u32,
}

/// All claims, at most one for each actor. A lookup takes constant time.
#[doc(alias = "reservation")]
#[derive(Clone, Debug)]
pub struct Claims<Id> {
    /// Unlike a tree, it allocates nothing as claims come and go. No answer depends on its order.
    claims: HashMap<Id, Claim<Id>, BuildHasherDefault<DefaultHasher>>,
    /// The first node of each bucket of hashed cells. One more at the end lists the wide claims.
    heads: Vec<u32>,
    /// A copy of each claim for each cell that it touches.
    nodes: Vec<Node<Id>>,
    free: u32,
}

impl<Id> Default for Claims<Id> {
    fn default() -> Self {
        Self {
            claims: HashMap::default(),
            heads: Vec::new(),
            nodes: Vec::new(),
            free: END,
        }
    }
}

impl<Id: ActorId> Claims<Id> {
    /// No claims.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every claim, in order of owner.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Claim<Id>> {
        let mut claims: Vec<_> = self.claims.values().collect();
        claims.sort_unstable_by_key(|claim| claim.owner);
        claims.into_iter()
    }

    /// The claim that `owner` holds.
    pub fn of(&self, owner: Id) -> Option<&Claim<Id>> {
        self.claims.get(&owner)
    }

    /// Makes a claim, or moves the one that `owner` holds. Claims may overlap.
    ///
    /// # Errors
    /// If the position is not finite or the radius is negative or not finite. Nothing changes.
    pub fn claim(&mut self, owner: Id, position: Vec3, radius: f32) -> Result<(), Problem> {
        Domain::NotNegative.check("radius", radius)?;
        if !position.is_finite() {
            return Err(Problem::not_finite("the position of a claim"));
        }
        let claim = Claim {
            owner,
            position,
            radius,
        };
        match self.claims.insert(owner, claim) {
            Some(old) if old == claim => return Ok(()),
            Some(old) => self.unlink(old),
            None => {}
        }
        if self.claims.len() * 2 < self.heads.len() {
            self.link(claim);
        } else {
            self.rebuild();
        }
        Ok(())
    }

    /// Releases the claim that `owner` holds, and returns it.
    pub fn release(&mut self, owner: Id) -> Option<Claim<Id>> {
        let claim = self.claims.remove(&owner)?;
        self.unlink(claim);
        Some(claim)
    }

    /// Whether `point` is in or on the claim of anyone but `except`.
    #[inline]
    pub fn is_claimed(&self, point: Vec3, except: Option<Id>) -> bool {
        if self.claims.is_empty() {
            return false;
        }
        let wide = self.heads.len() - 1;
        [bucket(cell(point), wide), wide].into_iter().any(|bucket| {
            let mut at = self.heads[bucket];
            while let Some(Node { claim, next }) = self.nodes.get(at as usize) {
                let inside = claim.position.distance_squared(point) <= claim.radius * claim.radius;
                if inside && Some(claim.owner) != except {
                    return true;
                }
                at = *next;
            }
            false
        })
    }

    fn rebuild(&mut self) {
        self.heads.clear();
        self.heads
            .resize((self.claims.len() * 4).next_power_of_two() + 1, END);
        self.nodes.clear();
        self.free = END;
        let claims = std::mem::take(&mut self.claims);
        claims.values().for_each(|claim| self.link(*claim));
        self.claims = claims;
    }

    fn link(&mut self, claim: Claim<Id>) {
        for_each_bucket(&claim, self.heads.len() - 1, |bucket| {
            let node = Node {
                claim,
                next: self.heads[bucket],
            };
            if let Some(spare) = self.nodes.get_mut(self.free as usize) {
                self.heads[bucket] = self.free;
                self.free = std::mem::replace(spare, node).next;
            } else {
                self.heads[bucket] = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        });
    }

    fn unlink(&mut self, claim: Claim<Id>) {
        for_each_bucket(&claim, self.heads.len() - 1, |bucket| {
            let (mut before, mut at) = (END, self.heads[bucket]);
            while self.nodes[at as usize].claim.owner != claim.owner {
                (before, at) = (at, self.nodes[at as usize].next);
            }
            let next = std::mem::replace(&mut self.nodes[at as usize].next, self.free);
            self.free = at;
            match self.nodes.get_mut(before as usize) {
                Some(node) => node.next = next,
                None => self.heads[bucket] = next,
            }
        });
    }
}

#[inline]
fn cell(point: Vec3) -> IVec2 {
    // Truncation makes the cells along the axes twice as wide, which is harmless and saves a floor.
    (point.xz() / CELL).as_ivec2()
}

/// `count` is a power of two.
#[inline]
fn bucket(cell: IVec2, count: usize) -> usize {
    let packed = u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
    // Fibonacci hashing: the top bits of the product depend on every bit of the cell.
    (packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - count.trailing_zeros())) as usize
}

fn for_each_bucket<Id>(claim: &Claim<Id>, count: usize, mut visit: impl FnMut(usize)) {
    // The margin covers points that rounding puts on the sphere.
    let reach = claim.radius * 1.001;
    let (low, high) = (cell(claim.position - reach), cell(claim.position + reach));
    if high.saturating_sub(low).max_element() >= MAX_SPAN {
        return visit(count);
    }
    for x in low.x..=high.x {
        for z in low.y..=high.y {
            visit(bucket(IVec2::new(x, z), count));
        }
    }
}
