//! Routes, which may start on a platform, ride others and end on one.
//!
//! The fixed mesh has a link for each ride between two stops, so one search finds any route from
//! fixed ground to fixed ground. For an end that is on a platform, each of its stops is tried.

use std::borrow::{Borrow, Cow};

use glam::Vec3;
use skirmish_crowd::{Layer, QueueCost, RouteEnd, RouteSearch, Spot, Waypoint};
use skirmish_navmesh::{Filter, LinkId, LinkKind, Location, NavMesh, Path, Reach, Route};

use super::decks::{Deck, platform_of};
use super::platform::{Ride, entrance_reach};
use super::{NavPlatform, NavSurface, location_of, spot_of};

/// One way between an end of the route and the fixed ground.
struct Access<'a> {
    ground: Location,
    /// For an end on a platform: the stop, and the walk on the deck.
    aboard: Option<(Deck<'a>, u16, Path)>,
    cost: f32,
}

/// A whole route.
struct Itinerary<'b, 'a> {
    start: &'b Access<'a>,
    middle: Path,
    end: Option<&'b Access<'a>>,
    /// How far short of the goal it ends, and then what it costs.
    demerit: (f32, f32),
}

struct Router<'a> {
    mesh: &'a NavMesh,
    mesh_index: usize,
    filter: Cow<'a, Filter>,
    platforms: &'a [NavPlatform],
    costs: &'a [QueueCost],
    work: u32,
}

impl<M: Borrow<NavMesh>> NavSurface<'_, M> {
    pub(super) fn find_route(
        &self,
        layer: Layer,
        [from, to]: [Spot; 2],
        costs: &[QueueCost],
        turns: &mut Vec<Waypoint>,
    ) -> RouteSearch {
        let Some((mesh, filter)) = self.resolve(layer) else {
            let (end, work) = (RouteEnd::Unreachable, 0);
            return RouteSearch { end, work };
        };
        let mut router = Router {
            mesh,
            mesh_index: layer.mesh.into(),
            filter: Cow::Borrowed(filter),
            platforms: self.platforms,
            costs,
            work: 0,
        };
        router.charge_for_queues();
        let decks = [from, to].map(|spot| self.deck_under(layer, spot));
        let end = match decks {
            [None, None] => router.on_fixed_ground(from, to, turns),
            _ => router.with_decks([from, to], decks, turns),
        };
        RouteSearch {
            end: end.unwrap_or(RouteEnd::Unreachable),
            work: router.work,
        }
    }
}

impl<'a> Router<'a> {
    fn charge_for_queues(&mut self) {
        for cost in self.costs {
            let Some(step) = NavPlatform::step_of(cost.link) else {
                (self.filter.to_mut()).set_wait_cost(LinkId::from_bits(cost.link), cost.metres);
                continue;
            };
            let platform = self.platforms.iter().filter(|it| it.id() == step.platform);
            for ride in platform.flat_map(|it| rides(it, self.mesh_index)) {
                if step.is_boarding && ride.stops[0] == step.stop {
                    self.filter.to_mut().set_wait_cost(ride.link, cost.metres);
                }
            }
        }
    }

    /// The path to a location, or else as near to the goal as can be.
    fn search(&mut self, from: Location, to: Option<Location>, goal: Vec3) -> Route {
        let route = match to.map(|to| self.mesh.path(from, to, &self.filter)) {
            None | Some(Route::Absent(_)) => {
                (self.mesh).path_towards(from, goal, Reach::default(), &self.filter)
            }
            Some(found) => found,
        };
        self.work = self.work.saturating_add(route.expansions());
        route
    }

    fn on_fixed_ground(
        &mut self,
        from: Spot,
        to: Spot,
        turns: &mut Vec<Waypoint>,
    ) -> Option<RouteEnd> {
        let route = self.search(location_of(from), Some(location_of(to)), to.position);
        let path = route.path()?;
        self.push_path(path, turns);
        Some(match route {
            Route::Complete(_) => RouteEnd::Goal,
            _ => RouteEnd::Partial(spot_of(path.end())),
        })
    }

    fn with_decks(
        &mut self,
        [from, to]: [Spot; 2],
        decks: [Option<Deck<'a>>; 2],
        turns: &mut Vec<Waypoint>,
    ) -> Option<RouteEnd> {
        // Staying on board is a route too, though perhaps one that ends short.
        let stay = decks[0].and_then(|deck| {
            let (start, goal) = (deck.location(from), deck.local(to.position));
            let route = (deck.mesh).path_towards(start, goal, Reach::default(), deck.filter);
            let path = route.path()?.clone();
            let short_by = path.end().position.distance(goal);
            Some((deck, path, short_by))
        });
        let is_same_deck = platform_of(from) == platform_of(to);
        let starts = match is_same_deck {
            true => Vec::new(),
            false => self.accesses(from, decks[0], false),
        };
        let ends = match starts.is_empty() {
            true => Vec::new(),
            false => self.accesses(to, decks[1], true),
        };
        let best = self.best_itinerary(&starts, &ends, to.position);
        // Getting off must bring it nearer by more than this many metres.
        const WORTH_LEAVING: f32 = 1.0;
        let is_better = |short_by: f32| {
            best.as_ref().is_none_or(|best| {
                best.demerit.0 > 0.0 && short_by < best.demerit.0 + WORTH_LEAVING
            })
        };
        if let Some((deck, path, _)) = stay.filter(|stay| is_better(stay.2)) {
            push_deck_path(deck, &path, turns);
            let end = deck.spot(path.end());
            return Some(match is_same_deck && end.reaches(to.position) {
                true => RouteEnd::Goal,
                false => RouteEnd::Partial(end),
            });
        }
        let best = best?;
        if let Some((deck, stop, path)) = &best.start.aboard {
            push_deck_path(*deck, path, turns);
            let (edge, link) = (deck.spot(path.end()), deck.platform.step_id(*stop, false));
            turns.push(Waypoint::link(edge.position, link));
            turns.push(Waypoint::corner(best.start.ground.position));
        }
        self.push_path(&best.middle, turns);
        let Some(end) = best.end else {
            return Some(RouteEnd::Partial(spot_of(best.middle.end())));
        };
        if let Some((deck, stop, _)) = &end.aboard {
            self.push_boarding(deck.platform, *stop, end.ground.position, turns);
        }
        Some(RouteEnd::Goal)
    }

    fn accesses(&self, spot: Spot, deck: Option<Deck<'a>>, is_goal: bool) -> Vec<Access<'a>> {
        let Some(deck) = deck else {
            let (ground, aboard, cost) = (location_of(spot), None, 0.0);
            return vec![Access {
                ground,
                aboard,
                cost,
            }];
        };
        let platform = deck.platform;
        let may_board = self.filter.passes(platform.flags)
            && self.filter.link_cost(LinkKind::Platform).is_finite();
        let reach = entrance_reach(&deck.mesh.bake_settings().copied().unwrap_or_default());
        let stops = (0..).zip(platform.stops());
        let accesses = stops
            .filter(|_| may_board || !is_goal)
            .filter_map(|(index, stop)| {
                let entrance = platform.entrance(self.mesh_index, index)?;
                let ground = self.mesh.nearest(entrance.ground, reach, &self.filter)?;
                let edge = deck.mesh.nearest(entrance.deck, reach, deck.filter)?;
                let path = (deck.mesh.path(deck.location(spot), edge, deck.filter)).complete()?;
                let link = platform.step_id(index, is_goal);
                let queue = self.costs.iter().find(|cost| cost.link == link);
                let cost = path.cost()
                    + stop.pose.position.distance(platform.pose.position)
                    + queue.map_or(0.0, |cost| cost.metres);
                let aboard = Some((deck, index, path));
                Some(Access {
                    ground,
                    aboard,
                    cost,
                })
            });
        accesses.collect()
    }

    fn best_itinerary<'b>(
        &mut self,
        starts: &'b [Access<'a>],
        ends: &'b [Access<'a>],
        goal: Vec3,
    ) -> Option<Itinerary<'b, 'a>> {
        let mut best: Option<Itinerary<'b, 'a>> = None;
        for start in starts {
            let is_connected =
                |end: &&Access<'_>| self.mesh.connected(start.ground, end.ground, &self.filter);
            let mut reachable: Vec<_> = ends.iter().filter(is_connected).map(Some).collect();
            if reachable.is_empty() {
                reachable.push(None);
            }
            for end in reachable {
                let route = self.search(start.ground, end.map(|end| end.ground), goal);
                let Some(middle) = route.path().cloned() else {
                    continue;
                };
                let demerit = match end {
                    Some(end) => (0.0, start.cost + middle.cost() + end.cost),
                    // To the metre, so that of two ways to one place the cheaper wins.
                    None => (
                        middle.end().position.distance(goal).floor() + 0.5,
                        start.cost + middle.cost(),
                    ),
                };
                // A ride on the platform that it is on, or going to, is that of another stop.
                let rides_it = |access: &Access<'_>| {
                    let platform = access.aboard.as_ref().map(|(deck, ..)| deck.platform.id());
                    let ridden = |link| Some(self.ride_of(link)?.0.id());
                    platform.is_some() && middle.links().any(|link| ridden(link.id) == platform)
                };
                if !rides_it(start)
                    && !end.is_some_and(rides_it)
                    && best.as_ref().is_none_or(|best| demerit < best.demerit)
                {
                    best = Some(Itinerary {
                        start,
                        middle,
                        end,
                        demerit,
                    });
                }
            }
        }
        best
    }

    fn ride_of(&self, link: LinkId) -> Option<(&'a NavPlatform, &'a Ride)> {
        self.platforms.iter().find_map(|platform| {
            let ride = rides(platform, self.mesh_index)
                .iter()
                .find(|it| it.link == link)?;
            Some((platform, ride))
        })
    }

    /// Pushes the turns of a path over the fixed mesh, with each ride as a step on and a step off.
    fn push_path(&self, path: &Path, turns: &mut Vec<Waypoint>) {
        let (waypoints, mut landing) = (path.waypoints(), false);
        for (index, waypoint) in waypoints.iter().enumerate() {
            let ride = waypoint.link.filter(|link| link.kind == LinkKind::Platform);
            if let Some((platform, ride)) = ride.and_then(|link| self.ride_of(link.id)) {
                let [from, to] = ride.stops;
                self.push_boarding(platform, from, waypoint.position, turns);
                let edge = self.edge_at(platform, to);
                turns.push(Waypoint::link(edge, platform.step_id(to, false)));
            } else if let Some(link) = waypoint.link {
                turns.push(Waypoint::link(waypoint.position, link.id.to_bits()));
            } else if landing || (1..waypoints.len() - 1).contains(&index) {
                turns.push(Waypoint::corner(waypoint.position));
            }
            landing = waypoint.link.is_some();
        }
    }

    fn push_boarding(
        &self,
        platform: &NavPlatform,
        stop: u16,
        from: Vec3,
        turns: &mut Vec<Waypoint>,
    ) {
        turns.push(Waypoint::link(from, platform.step_id(stop, true)));
        turns.push(Waypoint::corner(self.edge_at(platform, stop)));
    }

    /// Where the deck's side of an entrance is while the platform stands at its stop.
    fn edge_at(&self, platform: &NavPlatform, stop: u16) -> Vec3 {
        let entrance = platform.entrance(self.mesh_index, stop);
        let pose = platform.stops()[usize::from(stop)].pose;
        pose.to_world(entrance.map_or(Vec3::ZERO, |entrance| entrance.deck))
    }
}

fn rides(platform: &NavPlatform, mesh: usize) -> &[Ride] {
    platform.joints.get(mesh).map_or(&[], |it| &it.rides)
}

fn push_deck_path(deck: Deck<'_>, path: &Path, turns: &mut Vec<Waypoint>) {
    let corners = &path.waypoints()[1..path.waypoints().len() - 1];
    let in_the_world = corners
        .iter()
        .map(|it| deck.platform.pose.to_world(it.position));
    turns.extend(in_the_world.map(Waypoint::corner));
}
