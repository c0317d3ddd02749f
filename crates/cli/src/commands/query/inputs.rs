//! Builds a query's request from the flags: the querier, its pose, the contexts and the parameters.

use std::fmt;

use miette::{Report, Result, bail, miette};
use skirmish::blackboard::Value as KeyValue;
use skirmish::eqs::{Category, Item, Query, Request, Value};
use skirmish::glam::Vec3;
use skirmish::motion_warp::forward;
use skirmish::nodes::Queries;
use skirmish::{ActorId, ActorView, Fault, Sim};

use crate::flags::{finite, numbers};
use crate::image::Marker;

#[derive(clap::Args)]
#[group(skip)]
pub struct InputFlags {
    /// Who asks: an actor's number, or an archetype for its first actor [default: the first enemy]
    #[arg(long, value_name = "ACTOR")]
    querier: Option<String>,
    /// Where the querier stands [default: where it is]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    at: Option<Vec3>,
    /// The way it faces: 0 is -Z and 90 is -X [default: as it does]
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_hyphen_values = true)]
    yaw: Option<f32>,
    /// Gives a context a point or an actor; repeat it for several [default: the querier's
    /// blackboard key of that name or, if that is unset, the nearest actor of another team]
    #[arg(long = "context", value_name = "NAME=X,Y,Z|ACTOR", value_parser = context)]
    contexts: Vec<(String, Member)>,
    /// Overrides a parameter with a number, true or false
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = param)]
    params: Vec<(String, Value)>,
}

#[derive(Clone)]
enum Member {
    Point(Vec3),
    Actor(String),
}

fn point(text: &str) -> Result<Vec3, String> {
    numbers(text).map(Vec3::from)
}

fn assignment(text: &str) -> Result<(String, &str), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim()))
}

fn context(text: &str) -> Result<(String, Member), String> {
    let (name, value) = assignment(text)?;
    if value.contains(',') {
        return Ok((name, Member::Point(point(value)?)));
    }
    Ok((name, Member::Actor(value.to_owned())))
}

fn param(text: &str) -> Result<(String, Value), String> {
    let (name, value) = assignment(text)?;
    let flag = value.to_lowercase().parse().map(Value::Flag);
    let value = flag.or_else(|_| finite(value).map(Value::Number));
    Ok((name, value.or(Err("expected a number, true or false"))?))
}

/// A request and its inputs. It displays as one line for the querier and one for each context.
pub struct Inputs<'a> {
    pub request: Request<ActorId>,
    pub querier: ActorView<'a>,
    sim: &'a Sim,
    /// The querier, with the position and yaw from the flags.
    posed: Item<ActorId>,
    contexts: Vec<Context>,
}

struct Context {
    name: String,
    members: Vec<Item<ActorId>>,
    /// Where the members came from, as text to append to the context's line.
    origin: &'static str,
}

impl<'a> Inputs<'a> {
    pub fn new(sim: &'a Sim, query: &Query<Queries>, flags: &InputFlags) -> Result<Self> {
        let contexts = flags.contexts.iter().map(|(name, _)| name);
        check_names(query, Category::Context, contexts)?;
        let params = flags.params.iter().map(|(name, _)| name);
        check_names(query, Category::Param, params)?;
        let querier = match &flags.querier {
            Some(name) => find_actor(sim, name)?,
            None => first_enemy(sim)?,
        };
        let yaw = flags.yaw.map_or(querier.pose().yaw, f32::to_radians);
        let position = flags.at.unwrap_or(querier.position());
        let posed = Item::actor(querier.id(), position).facing(forward(yaw));
        let mut request = Request::new(posed).random_key(sim.settings().seed);
        let mut inputs = Self {
            request: Request::default(),
            querier,
            sim,
            posed,
            contexts: Vec::new(),
        };
        for name in query.names(Category::Context) {
            let context = inputs.context(name, flags)?;
            request = request.context(name.as_str(), context.members.iter().copied());
            inputs.contexts.push(context);
        }
        for (name, value) in &flags.params {
            request = request.param(name.as_str(), *value);
        }
        inputs.request = request.explain();
        Ok(inputs)
    }

    /// The querier, then the members of the contexts.
    pub fn markers(&self) -> impl Iterator<Item = Marker<'_>> {
        let members = self.contexts.iter().flat_map(|context| {
            (context.members.iter()).map(|member| (context.name.as_str(), member))
        });
        let all = [("Querier", &self.posed)].into_iter().chain(members);
        all.map(|(label, item)| Marker {
            label,
            position: item.position,
            facing: item.facing,
        })
    }

    fn context(&self, name: &str, flags: &InputFlags) -> Result<Context> {
        let given = flags.contexts.iter().filter(|(given, _)| given == name);
        let given = given.map(|(_, member)| match member {
            Member::Point(point) => Ok(Item::point(*point)),
            Member::Actor(actor) => find_actor(self.sim, actor).map(|actor| self.item_of(actor)),
        });
        let given = given.collect::<Result<Vec<_>>>()?;
        let (members, origin) = if !given.is_empty() {
            (given, "")
        } else if let Some(held) = self.key(name) {
            (vec![held], ", from the blackboard")
        } else if let Some(opponent) = self.nearest_opponent() {
            (vec![opponent], ", a stand-in; set it with --context")
        } else {
            bail!("nothing can stand in for context `{name}`; give it with --context {name}=X,Y,Z");
        };
        Ok(Context {
            name: name.to_owned(),
            members,
            origin,
        })
    }

    fn key(&self, name: &str) -> Option<Item<ActorId>> {
        let board = self.sim.controller_of(self.querier.id())?.board;
        match *board.value_by_name(name).ok()? {
            KeyValue::Object(actor) => Some(self.item_of(self.sim.actor(actor)?)),
            KeyValue::Vector(point) => Some(Item::point(point)),
            _ => None,
        }
    }

    fn nearest_opponent(&self) -> Option<Item<ActorId>> {
        let distance = |actor: &ActorView| actor.position().distance(self.posed.position);
        (self.sim.world().actors())
            .filter(|actor| actor.is_alive() && actor.team() != self.querier.team())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map(|actor| self.item_of(actor))
    }

    fn item_of(&self, actor: ActorView<'_>) -> Item<ActorId> {
        if actor.id() == self.querier.id() {
            return self.posed;
        }
        let belief = self.querier.belief(actor.id());
        let pose = belief.map_or(actor.pose(), |belief| belief.pose());
        Item::actor(actor.id(), pose.position).facing(forward(pose.yaw))
    }

    fn describe(&self, item: &Item<ActorId>) -> String {
        let place = format_position(item.position);
        match item.actor.and_then(|id| self.sim.actor(id)) {
            Some(actor) => {
                let (id, archetype) = (actor.id(), actor.archetype_name());
                format!("actor {id} ({archetype}) at {place}")
            }
            None => place,
        }
    }
}

impl fmt::Display for Inputs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "Querier: {}", self.describe(&self.posed))?;
        self.contexts.iter().try_for_each(|context| {
            let members = context.members.iter().map(|member| self.describe(member));
            let members = members.collect::<Vec<_>>().join(" and ");
            writeln!(formatter, "{}: {members}{}", context.name, context.origin)
        })
    }
}

/// Formats a position to the centimetre.
pub fn format_position(position: Vec3) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = ((position * 100.0).round() / 100.0 + 0.0).to_array();
    format!("({x:.2}, {y:.2}, {z:.2})")
}

fn check_names<'a>(
    query: &Query<Queries>,
    category: Category,
    mut given: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let known = query.names(category);
    let Some(name) = given.find(|name| !known.contains(name)) else {
        return Ok(());
    };
    Err(unknown(&category.to_string(), name, known))
}

fn unknown(kind: &str, name: &str, known: &[String]) -> Report {
    let help = match known {
        [] => "there are none".to_owned(),
        _ => format!("there are: {}", known.join(", ")),
    };
    miette!(help = help, "{}", Fault::unknown(kind, name, known))
}

fn find_actor<'a>(sim: &'a Sim, name: &str) -> Result<ActorView<'a>> {
    let actors = || sim.world().actors();
    let number = name.parse().ok();
    let found = actors()
        .find(|actor| Some(actor.id().number()) == number || actor.archetype_name() == name);
    found.ok_or_else(|| {
        let mut known: Vec<_> = (actors().map(|actor| actor.archetype_name().to_owned())).collect();
        known.sort();
        known.dedup();
        let numbers = || actors().map(|actor| actor.id().number());
        let range = numbers().min().zip(numbers().max());
        known.extend(range.map(|(first, last)| format!("numbers {first} to {last}")));
        unknown("actor", name, &known)
    })
}

/// The first actor that is not on the hero's team, or else the hero.
fn first_enemy(sim: &Sim) -> Result<ActorView<'_>> {
    let mut actors = sim.world().actors();
    let Some(hero) = actors.next() else {
        bail!("the scenario has no actor to ask the query");
    };
    let enemy = actors.find(|actor| actor.is_alive() && actor.team() != hero.team());
    Ok(enemy.unwrap_or(hero))
}
