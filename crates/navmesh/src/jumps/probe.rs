//! Looks out from a wall of the mesh for ground to land on.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::Body;
use super::corners::find_aims;
use super::frame::Frame;
use super::section::Section;
use super::solids::{Solids, Triangle};
use crate::ids::{Location, PolygonIndex};
use crate::jump::JumpLimits;
use crate::link::LinkKind;
use crate::mesh::{Bounds, Edge, Tiles};

/// One crossing that is within the limits. It may yet be blocked, or save nothing.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// Which probe of its wall found it.
    pub probe: u32,
    pub ends: [Location; 2],
    pub kind: LinkKind,
    pub two_way: bool,
    /// From each end.
    pub sizes: [JumpLimits; 2],
    /// The Y of the highest thing that it passes over, its ends included.
    pub top: f32,
}

/// Crossings side by side, between the same two polygons.
pub(super) struct Run {
    pub frame: Frame,
    pub crossings: Vec<Crossing>,
}

impl Run {
    fn is_continued_by(&self, next: &Crossing, body: &Body) -> bool {
        let (first, last) = (
            &self.crossings[0],
            &self.crossings[self.crossings.len() - 1],
        );
        let key = |it: &Crossing| (it.ends.map(|end| end.polygon), it.kind, it.two_way);
        // A filter judges a link by its hardest crossing, so they must not differ much.
        let (size, other) = (first.sizes[0], next.sizes[0]);
        last.probe + 1 == next.probe
            && key(last) == key(next)
            && size.exceeds_by(other).max(other.exceeds_by(size)) <= body.height / 3.0
    }
}

/// Where a probe passes over a polygon, as distances out from the wall.
#[derive(Clone, Copy)]
struct Span {
    polygon: PolygonIndex,
    near: f32,
    far: f32,
    starts_at_wall: bool,
}

/// A point of the mesh, and its place in the section.
#[derive(Clone, Copy)]
struct Foothold {
    location: Location,
    at: Vec2,
}

/// Probes one wall after another, and keeps its buffers between them.
pub(super) struct Prober<'a> {
    tiles: &'a Tiles,
    solids: &'a Solids,
    body: &'a Body,
    triangles: Vec<Triangle>,
    section: Section,
    /// The polygons near the wall, each with its part of `outlines`.
    polygons: Vec<(PolygonIndex, Range<usize>)>,
    /// Edges seen from above in the wall's frame, and whether each is a wall.
    outlines: Vec<([Vec2; 2], bool)>,
    spans: Vec<Span>,
    landings: Vec<Foothold>,
    aims: Vec<Vec2>,
}

impl<'a> Prober<'a> {
    pub fn new(tiles: &'a Tiles, solids: &'a Solids, body: &'a Body) -> Self {
        Self {
            tiles,
            solids,
            body,
            triangles: Vec::new(),
            section: Section::default(),
            polygons: Vec::new(),
            outlines: Vec::new(),
            spans: Vec::new(),
            landings: Vec::new(),
            aims: Vec::new(),
        }
    }

    /// Adds the runs that start from a wall of `polygon`, and from the corner at its end.
    pub fn probe_wall(&mut self, polygon: PolygonIndex, wall: &Edge, runs: &mut Vec<Run>) {
        let mut aims = std::mem::take(&mut self.aims);
        find_aims(self.tiles, (polygon, wall), self.body, &mut aims);
        for aim in &aims {
            let frame = Frame::new(wall.end, -aim.perp());
            self.probe((polygon, frame), std::iter::once((0, Vec3::ZERO)), runs);
        }
        self.aims = aims;

        let (body, length) = (self.body, wall.start.xz().distance(wall.end.xz()));
        if length < 0.25 * body.cell {
            return;
        }
        let (frame, tiles) = (
            Frame::new(wall.start, (wall.end - wall.start).xz() / length),
            self.tiles,
        );
        let count = (length / body.spacing()).ceil();
        let probes = (0..count as u32).map(|probe| {
            let along = Vec3::X * ((probe as f32 + 0.5) * length / count);
            let edge = tiles.locate(polygon, frame.to_world(along).xz());
            (probe, along.with_y(edge.position.y - wall.start.y))
        });
        self.probe((polygon, frame), probes, runs);
    }

    /// Each probe has its number, and its point on the edge of the mesh.
    fn probe(
        &mut self,
        (polygon, frame): (PolygonIndex, Frame),
        probes: impl Iterator<Item = (u32, Vec3)> + Clone,
        runs: &mut Vec<Run>,
    ) {
        let body = self.body;
        let edges = Bounds::around(probes.clone().map(|(_, edge)| edge));
        // Most walls of a mesh stand before a real wall, which a short look is enough to see.
        let close = edges.grown(
            Vec3::Y * -body.highest_crossed().min(body.height),
            Vec3::new(0.0, body.highest_crossed().max(body.height), body.setback),
        );
        self.solids.gather(frame, close, &mut self.triangles);
        if (probes.clone()).all(|(_, edge)| self.cut_at(edge) <= body.setback) {
            return;
        }
        let within = edges.grown(
            Vec3::new(0.0, body.deepest(), body.inset),
            Vec3::new(0.0, body.highest_crossed(), body.range),
        );
        let overhead = within.grown(Vec3::ZERO, Vec3::Y * body.height);
        self.solids.gather(frame, overhead, &mut self.triangles);
        self.gather_polygons(frame, within);
        let first_run = runs.len();
        for (probe, edge) in probes {
            let Some(start) = self.look_out(polygon, frame, edge) else {
                continue;
            };
            let landings = self.landings.iter();
            for crossing in landings.filter_map(|&end| self.measure(probe, start, end)) {
                let mut own = runs[first_run..].iter_mut().rev();
                match own.find(|run| run.is_continued_by(&crossing, body)) {
                    Some(run) => run.crossings.push(crossing),
                    None => runs.push(Run {
                        frame,
                        crossings: vec![crossing],
                    }),
                }
            }
        }
    }

    /// Cuts the section at a point of the wall, and returns the distance to the first barrier.
    fn cut_at(&mut self, edge: Vec3) -> f32 {
        self.section.cut(&self.triangles, edge.x);
        (self.section).first_barrier(
            edge.y + self.body.highest_crossed(),
            edge.y + self.body.height,
        )
    }

    fn gather_polygons(&mut self, frame: Frame, within: Bounds) {
        let around = frame.bounds_in_world(within);
        let (center, size) = (around.min.midpoint(around.max), around.max - around.min);
        self.polygons.clear();
        self.outlines.clear();
        let radius = 0.5 * size.xz().max_element();
        self.tiles.visit_around(center.xz(), radius, |slot, tile| {
            let wanted = |(): &(), bounds: &Bounds| bounds.overlaps(&around);
            tile.topology.tree.search(&mut (), wanted, |(), polygon| {
                let first = self.outlines.len();
                let edges = tile.edges(polygon).iter().map(|edge| {
                    let ends = [edge.start, edge.end].map(|end| frame.to_local(end).xz());
                    (ends, !edge.beyond.exists())
                });
                self.outlines.extend(edges.filter(|([a, b], _)| {
                    a.x.min(b.x) <= within.max.x && a.x.max(b.x) >= within.min.x
                }));
                let index = PolygonIndex { slot, polygon };
                self.polygons.push((index, first..self.outlines.len()));
            });
        });
    }

    fn find_spans(&mut self, along: f32) {
        self.spans.clear();
        for (polygon, edges) in &self.polygons {
            let mut span = Span {
                polygon: *polygon,
                near: f32::MAX,
                far: f32::MIN,
                starts_at_wall: false,
            };
            for &([a, b], is_wall) in &self.outlines[edges.clone()] {
                if (a.x <= along) != (b.x <= along) {
                    let out = a.y + (b.y - a.y) * ((along - a.x) / (b.x - a.x));
                    if out < span.near {
                        (span.near, span.starts_at_wall) = (out, is_wall);
                    }
                    span.far = span.far.max(out);
                }
            }
            if span.near < span.far {
                self.spans.push(span);
            }
        }
    }

    /// Fills `landings`, nearest first, and returns where to take off.
    fn look_out(&mut self, polygon: PolygonIndex, frame: Frame, edge: Vec3) -> Option<Foothold> {
        let body = self.body;
        let range = body.range.min(self.cut_at(edge) - body.radius);
        if range <= body.radius {
            return None;
        }
        self.find_spans(edge.x);
        let (tiles, spans) = (self.tiles, &self.spans);
        let foothold_in = |polygon: PolygonIndex, out: f32| {
            let point = frame.to_world(Vec3::new(edge.x, 0.0, out));
            let location = tiles.locate(polygon, point.xz());
            let at = Vec2::new(out, location.position.y - point.y);
            Foothold { location, at }
        };
        let foothold = |span: &Span, out: f32| foothold_in(span.polygon, out);
        let footholds = |out: f32| {
            let over = move |span: &&Span| (span.near..=span.far).contains(&out);
            (spans.iter().filter(over)).map(move |span| foothold(span, out))
        };
        // Ground that is too narrow for the inset is stood on in its middle.
        let step_in = |span: &Span, from: f32, to: f32| {
            let height = foothold(span, from).at.y;
            (footholds(to).find(|it| (it.at.y - height).abs() <= body.climb))
                .unwrap_or_else(|| foothold(span, span.near.midpoint(span.far)))
        };
        let own = spans.iter().find(|span| {
            span.far.abs() <= 0.1 * body.cell
                && (foothold(span, 0.0).at.y - edge.y).abs() <= body.climb
        });
        // There may be no ground straight behind a sharp corner, and then its tip will do.
        let start = own.map_or_else(
            || foothold_in(polygon, 0.0),
            |own| step_in(own, 0.0, -body.inset),
        );

        // A fall passes clear of the ledge, and of any parapet on it.
        let below = start.at.y - body.climb;
        let ceiling = edge.y + body.highest_crossed();
        let lip = self.section.overhang(body.setback, below, ceiling);
        let fall =
            (lip <= body.setback + 2.0 * body.radius).then_some(lip + body.radius + body.inset);
        self.landings.clear();
        let under = fall.into_iter().flat_map(footholds);
        self.landings.extend(under.filter(|it| it.at.y < below));
        let beyond = |span: &&Span| span.starts_at_wall && (0.0..range).contains(&span.near);
        for span in spans.iter().filter(beyond) {
            let landing = step_in(span, span.near, span.near + body.inset);
            let is_fallen_on = |it: &Foothold| {
                Some(it.at.x) == fall
                    && it.at.x >= landing.at.x
                    && (it.at.y - landing.at.y).abs() <= body.climb
            };
            if !self.landings.iter().any(is_fallen_on) {
                self.landings.push(landing);
            }
        }
        self.landings
            .sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(b.at.y.total_cmp(&a.at.y)));
        // Nobody jumps over ground to reach other ground that is no higher.
        let mut highest = f32::MIN;
        self.landings.retain(|landing| {
            let is_useful = landing.at.y > highest + body.climb;
            let is_in_range = landing.at.x <= range && landing.at.y <= ceiling;
            if is_in_range {
                highest = highest.max(landing.at.y);
            }
            is_useful && is_in_range
        });
        Some(start)
    }

    /// Measures a crossing against the level's real edges, and tells its kind.
    fn measure(&self, probe: u32, start: Foothold, end: Foothold) -> Option<Crossing> {
        let (body, section, (from, to)) = (self.body, &self.section, (start.at, end.at));
        let (higher, is_level) = (from.y.max(to.y), (to.y - from.y).abs() <= body.climb);
        let top = higher.max(section.highest(to.x, from.y + body.highest_crossed()));
        let has_hurdle = top > higher + body.climb;
        let near_edge = section.floor_end(from, to.x, body.climb);
        if near_edge >= to.x - body.cell && is_level && !has_hurdle {
            // The floor is whole, and only too narrow or not loaded.
            return None;
        }
        let far_edge = section.floor_end(to, to.x - body.inset - body.setback, body.climb);
        let gap = (far_edge - near_edge.min(body.setback)).max(0.0);
        let kind = if has_hurdle && to.x - from.x <= 1.5 * body.height.max(4.0 * body.radius) {
            LinkKind::Vault
        } else if is_level || has_hurdle || gap > 2.0 * body.radius {
            LinkKind::Jump
        } else if to.y < from.y {
            LinkKind::Drop
        } else {
            // The climb is found from above, as the way back from a drop.
            return None;
        };
        let beyond_a_step = |height: f32| if height > body.climb { height } else { 0.0 };
        let over = if has_hurdle { top } else { higher };
        let size = |from: f32, to: f32| {
            JumpLimits::new(gap, beyond_a_step(over - from), beyond_a_step(from - to))
        };
        let mut crossing = Crossing {
            probe,
            ends: [start.location, end.location],
            kind,
            two_way: false,
            sizes: [size(from.y, to.y), size(to.y, from.y)],
            top: start.location.position.y + (top - from.y),
        };
        match crossing.sizes.map(|size| body.limits.allow(size)) {
            [false, false] => return None,
            [true, back] => crossing.two_way = back,
            [false, true] => {
                crossing.ends.reverse();
                crossing.sizes.reverse();
                crossing.kind = kind.reversed();
            }
        }
        Some(crossing)
    }
}
