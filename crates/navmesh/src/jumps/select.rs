//! Makes a tile's links from its runs: the widest first, and only those that add something.

use glam::{Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::xxh3_64;

use super::body::Body;
use super::frame::Frame;
use super::probe::{Crossing, Prober, Run};
use super::solids::Solids;
use super::sweep::Sweeper;
use super::walk::Walker;
use crate::bytes::Writer;
use crate::ids::{LinkId, Location, PolygonIndex};
use crate::jump::Generated;
use crate::link::{Link, LinkStatus};
use crate::mesh::Tiles;

/// The links that start from the walls of the tile in `slot`.
pub(super) fn generate(
    tiles: &Tiles,
    slot: u32,
    body: &Body,
    solids: impl FnOnce() -> Solids,
) -> Vec<LinkStatus> {
    let tile = tiles.tile(slot);
    let mut walls = (0..tile.polygon_count())
        .flat_map(|polygon| tile.edges(polygon).iter().map(move |edge| (polygon, edge)))
        .filter(|(_, edge)| !edge.beyond.exists())
        .peekable();
    if walls.peek().is_none() {
        return Vec::new();
    }
    let (solids, mut runs) = (solids(), Vec::new());
    let mut prober = Prober::new(tiles, &solids, body);
    for (polygon, wall) in walls {
        prober.probe_wall(PolygonIndex { slot, polygon }, wall, &mut runs);
    }
    runs.sort_by_cached_key(|run| u64::MAX - run.crossings.len() as u64);
    let mut selector = Selector {
        tiles,
        body,
        sweeper: Sweeper::new(&solids, body),
        walker: Walker::default(),
        links: Vec::new(),
    };
    runs.iter().for_each(|run| selector.add_run(run));
    selector.links
}

struct Selector<'a> {
    tiles: &'a Tiles,
    body: &'a Body,
    sweeper: Sweeper<'a>,
    walker: Walker,
    links: Vec<LinkStatus>,
}

impl Selector<'_> {
    fn add_run(&mut self, Run { frame, crossings }: &Run) {
        if self.are_served(crossings) {
            return;
        }
        // A way round is nearest at the ends of a run, so the middle needs no search.
        let Some(first) = crossings.iter().position(|it| self.saves_a_walk(it)) else {
            return;
        };
        let later = &crossings[first + 1..];
        let more = later.iter().rposition(|it| self.saves_a_walk(it));
        let crossings = &crossings[first..=more.map_or(first, |more| first + 1 + more)];
        self.sweeper.prepare(*frame, crossings);
        if self.try_link(*frame, crossings) || crossings.len() == 1 {
            return;
        }
        let is_blocked = |it: &Crossing| self.sweeper.find_rise(*frame, &[*it]).is_none();
        let parts: Vec<&[Crossing]> = crossings.split(is_blocked).collect();
        for part in parts {
            self.add_in_halves(*frame, part);
        }
    }

    fn add_in_halves(&mut self, frame: Frame, crossings: &[Crossing]) {
        if !self.are_served(crossings) && !self.try_link(frame, crossings) && crossings.len() > 1 {
            let (first, second) = crossings.split_at(crossings.len() / 2);
            self.add_in_halves(frame, first);
            self.add_in_halves(frame, second);
        }
    }

    fn saves_a_walk(&mut self, crossing: &Crossing) -> bool {
        let [start, end] = crossing.ends.map(|end| end.position);
        // A long fall counts only in part, so that the search stays near.
        let length = (start.distance(end)).min(start.xz().distance(end.xz()) + self.body.height);
        let limit = length + self.body.least_saving();
        self.walker.walk(self.tiles, crossing.ends, limit).is_none()
    }

    /// Whether the links so far serve for all these crossings, after a few steps aside.
    fn are_served(&mut self, crossings: &[Crossing]) -> bool {
        crossings.iter().all(|crossing| {
            let mut ways = (0..self.links.len()).flat_map(|link| [(link, 0), (link, 1)]);
            ways.any(|(link, side)| self.serves(link, side, crossing))
        })
    }

    fn serves(&mut self, link: usize, side: usize, crossing: &Crossing) -> bool {
        let (status, limit) = (&self.links[link], self.body.least_saving());
        let needs_both_ways = side == 1 || crossing.two_way;
        if status.kind_at(side) != crossing.kind || needs_both_ways && !status.link.two_way {
            return false;
        }
        let (Some(generated), Some(ends)) = (&status.generated, status.ends()) else {
            return false;
        };
        let [from, to] = crossing.ends;
        let points = generated.crossing_at(status.fraction_near(side, from.position));
        let [entrance, exit] = [side, 1 - side].map(|end| Location {
            position: points[end],
            ..ends[end]
        });
        generated.sizes[side].exceeds_by(crossing.sizes[0]) <= self.body.height / 3.0
            && (self.walker.walk(self.tiles, [from, entrance], limit))
                .and_then(|walked| self.walker.walk(self.tiles, [exit, to], limit - walked))
                .is_some()
    }

    /// Adds one link for all these crossings, if they lie in a row and the way is clear.
    fn try_link(&mut self, frame: Frame, crossings: &[Crossing]) -> bool {
        let (first, last) = (crossings[0], crossings[crossings.len() - 1]);
        let [starts, ends] = [0, 1].map(|end| [first, last].map(|it| it.ends[end].position));
        let sizes = [0, 1].map(|side| {
            let sizes = crossings.iter().map(|it| it.sizes[side]);
            sizes.fold(first.sizes[side], |most, size| most.max(size))
        });
        let mut generated = Generated {
            starts,
            ends,
            sizes,
            rise: 0.0,
            effort: self.body.height,
        };
        let tolerance = Vec3::splat(2.0 * self.body.cell).with_y(0.5 * self.body.climb);
        let is_in_row = |(index, crossing): (usize, &Crossing)| {
            let points = generated.crossing_at(index as f32 / (crossings.len() - 1).max(1) as f32);
            let offsets = [0, 1].map(|end| (points[end] - crossing.ends[end].position).abs());
            offsets.iter().all(|offset| offset.cmple(tolerance).all())
        };
        if !crossings.iter().enumerate().all(is_in_row) {
            return false;
        }
        let Some(rise) = self.sweeper.find_rise(frame, crossings) else {
            return false;
        };
        generated.rise = rise;
        let middle = generated.crossing_at(0.5);
        let [start, end] = [0, 1].map(|end| {
            let position = middle[end];
            Some(Location {
                position,
                ..first.ends[end]
            })
        });
        let mut link = Link::one_way(middle[0], middle[1]).with_kind(first.kind);
        link.two_way = first.two_way;
        self.links.push(LinkStatus {
            id: id_of(&link, &generated),
            link,
            start,
            end,
            generated: Some(generated),
        });
        true
    }
}

/// A hash of the link's shape, so that a link keeps its id through a rebuild that leaves it alone.
fn id_of(link: &Link, generated: &Generated) -> LinkId {
    let mut writer = Writer::default();
    for point in [generated.starts, generated.ends].concat() {
        writer.point(point);
    }
    writer.float(generated.rise);
    writer.byte(link.two_way.into());
    LinkId::generated(xxh3_64(&writer.0))
}
