//! Finding and using the slots of smart objects.

use serde::{Deserialize, Serialize};

use super::explain;
use super::patterns::{describe, release};
use super::{ActivateAbility, PlayAnimation, RunBehavior};
use crate::adapters::tree_blackboard::Wait;
use crate::blackboard::TagId;
use crate::bt_core::{AbortMode, Decorator, Outcome, Status, Task};
use crate::eqs::{self, Category, Checker, Context, Domain, Item, Items, Name, Number, Problem};
use crate::gas_lite::Tag;
use crate::motion_warp::forward;
use crate::nodes::{
    AnyDecorator, Bind, Call, Mind, Node, PlaceKey, Queries, TreeBuilder, check_ranges,
};
use crate::smart_objects::SlotState;
use crate::{ActorId, ActorView, Fault, Game, Move, SlotBehavior, SlotView, Ticket};

/// How near to a slot's entrance a walk ends, in metres besides the walker's radius.
const ENTRANCE_RADIUS: f32 = 0.05;

node! {
    /// A task that claims a slot of a smart object, walks to it, warps onto its pose and does what
    /// the object says. It ends as that does, and fails if no slot is free, there is no way to it
    /// or its object goes. However it ends, the actor steps back to where it entered from.
    UseSlot {
        /// The slot must offer all of these tags, or descendants of them. Default: any slot.
        tags: Vec<String>,
        /// A key that holds the item which a query of `Slots` picked. By default it takes the
        /// nearest slot that it can walk to.
        at: Option<String>,
        /// How far it looks when there is no `at`, in metres. Default 30.
        radius: f32 = 30.0,
        /// The top speed on the way, in metres a second. By default the archetype's.
        speed: Option<f32>,
    }
}

impl<G: Game> Bind<G, Node<G>> for UseSlot {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        check_ranges(self)?;
        let catalog = tree.catalog();
        let tags = self.tags.iter().map(|name| catalog.tag(name));
        let tags: Vec<_> = tags.collect::<Result<_, _>>()?;
        let behaviors = catalog.slot_behaviors(&tags).into_iter();
        let behaviors = behaviors.map(|behavior| bind_behavior(behavior, tree));
        let behaviors: Vec<_> = behaviors.collect::<Result<_, _>>()?;
        let claiming = Claiming {
            description: describe("UseSlot", self),
            tags,
            at: self.at.as_deref().map(|key| tree.place(key)).transpose()?,
            radius: self.radius,
        };
        let approach = Node::task(Approach { speed: self.speed });
        let steps = Node::sequence([approach, Node::selector(behaviors)]);
        let claimed = steps.when(AnyDecorator::new(claiming).aborts(AbortMode::SelfOnly));
        // The file's decorators go on the outer node, so they are tested before a slot is sought.
        Ok(Node::sequence([claimed]))
    }
}

/// The node that does one behavior, if it is that of the actor's slot.
fn bind_behavior<G: Game>(
    behavior: &SlotBehavior,
    tree: &mut TreeBuilder<'_, G>,
) -> Result<Node<G>, Fault> {
    let (node, text): (Node<G>, _) = match behavior {
        SlotBehavior::Wait(seconds) => (Wait::new(*seconds).bind(tree)?, seconds.to_string()),
        SlotBehavior::Montage(name) => {
            let task = PlayAnimation::default().montage(name);
            (task.bind(tree)?, name.clone())
        }
        SlotBehavior::Ability(tag) => {
            (ActivateAbility::default().tag(tag).bind(tree)?, tag.clone())
        }
        SlotBehavior::Tree(name) => (RunBehavior::default().tree(name).bind(tree)?, name.clone()),
        #[allow(unreachable_patterns, reason = "a game's nodes must allow for more")]
        _ => return Err(Fault::new("this node does not know an object's behavior")),
    };
    let behavior = behavior.clone();
    let is_wanted = tree.test(&format!("SlotBehavior({text})"), move |call| {
        call.explain(|call| explain::slot(call.me));
        (call.me.slot()).is_some_and(|slot| *slot.behavior() == behavior)
    });
    Ok(node.when(is_wanted))
}

fn can_reach(me: ActorView<'_>, slot: SlotView<'_>) -> bool {
    let (mesh, filter) = (me.mesh(), me.filter(None));
    // One who has just stood up is still on its last slot, off the mesh.
    let reach = crate::navmesh::Reach::new(2.0 * me.reach().horizontal, me.reach().vertical);
    let locate = |point| mesh.nearest(point, reach, filter);
    let ends = locate(me.position()).zip(me.entrance_of(slot).and_then(locate));
    ends.is_some_and(|(from, to)| mesh.connected(from, to, filter))
}

/// Holds a slot for as long as its node runs, and ends the node if the claim is lost.
struct Claiming {
    description: String,
    tags: Vec<Tag>,
    at: Option<PlaceKey>,
    radius: f32,
}

impl Claiming {
    fn nearby<'a, G: Game>(&self, call: &Call<'_, 'a, G>) -> Vec<SlotView<'a>> {
        let me = call.me;
        match self.at.map(|key| call.position(key)) {
            Some(Some(point)) => me.slots_entered_from(point).collect(),
            Some(None) => Vec::new(),
            None => call.world.slots_near(me.position(), self.radius).collect(),
        }
    }

    /// What keeps the actor from each slot that offers the tags.
    fn explain_candidates<G: Game>(&self, call: &Call<'_, '_, G>) -> String {
        let slots = self.nearby(call).into_iter();
        let states = slots.filter(|slot| slot.offers(&self.tags)).map(|slot| {
            let state = match slot.state() {
                _ if !slot.is_enabled() => "disabled".to_owned(),
                SlotState::Claimed(id) | SlotState::Occupied(id) if id != call.me.id() => {
                    format!("held by {}", call.world.show_actor(id))
                }
                _ if !call.me.can_use(slot) => "not for it".to_owned(),
                _ if !can_reach(call.me, slot) => "out of its reach".to_owned(),
                _ => "free".to_owned(),
            };
            format!("{} is {state}", slot.name())
        });
        explain::list(states, "no slot with those tags is near")
    }

    fn candidates<'a, G: Game>(
        &self,
        call: &Call<'_, 'a, G>,
    ) -> impl Iterator<Item = SlotView<'a>> {
        let (me, slots) = (call.me, self.nearby(call));
        let is_fit = move |slot: &SlotView<'a>| {
            slot.offers(&self.tags) && me.can_use(*slot) && can_reach(me, *slot)
        };
        slots.into_iter().filter(is_fit)
    }
}

impl<G: Game> Decorator<Mind<G>> for Claiming {
    type Memory = Option<Ticket>;

    fn describe(&self) -> String {
        self.description.clone()
    }

    fn test(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) -> bool {
        call.explain(|call| match ticket {
            Some(_) => explain::slot(call.me),
            None => self.explain_candidates(call),
        });
        match *ticket {
            Some(ticket) => call.outcome(ticket).is_none(),
            None => call.me.is_alive() && self.candidates(call).next().is_some(),
        }
    }

    fn enter(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>) {
        let slots: Vec<_> = self.candidates(call).map(SlotView::id).collect();
        *ticket = Some(call.claim_slot(slots));
    }

    fn leave(&self, call: &mut Call<'_, '_, G>, ticket: &mut Option<Ticket>, _: Outcome) {
        release(call, ticket);
    }
}

/// Walks to the claimed slot and warps onto it.
struct Approach {
    speed: Option<f32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    walk: Option<Ticket>,
    is_entering: bool,
}

impl<G: Game> Task<Mind<G>> for Approach {
    type Memory = Progress;

    fn describe(&self) -> String {
        "EnterSlot".into()
    }

    // Which slot it has is known in the next think.
    fn execute(&self, _: &mut Call<'_, '_, G>, _: &mut Progress) -> Status {
        Status::InProgress
    }

    fn tick(&self, call: &mut Call<'_, '_, G>, progress: &mut Progress, _: f32) -> Status {
        let Some(slot) = call.me.slot() else {
            return Status::Failed;
        };
        if progress.is_entering {
            return match slot.state() {
                SlotState::Occupied(_) => Status::Succeeded,
                _ => Status::InProgress,
            };
        }
        let Some(entrance) = call.me.entrance_of(slot) else {
            return Status::Failed;
        };
        let mut walk = Move::to(entrance).within(ENTRANCE_RADIUS);
        (walk.partial, walk.speed) = (false, self.speed);
        let outcome = progress.walk.and_then(|ticket| call.outcome(ticket));
        if outcome.is_some_and(crate::Outcome::is_success) || call.me.has_reached(&walk) {
            release(call, &mut progress.walk);
            call.occupy_slot();
            progress.is_entering = true;
        } else if outcome.is_some() {
            return Status::Failed;
        } else if let Some(ticket) = progress.walk {
            call.adjust_move(ticket, entrance, self.speed);
        } else {
            progress.walk = Some(call.move_to(walk));
        }
        Status::InProgress
    }

    fn finished(&self, call: &mut Call<'_, '_, G>, progress: &mut Progress, _: Outcome) {
        release(call, &mut progress.walk);
    }
}

/// The querier of a query, which the parts that need its body cannot do without.
pub(super) fn querier<'w, G: Game>(
    scope: &eqs::Scope<'_, 'w, Queries<G>>,
) -> Result<ActorView<'w>, Problem> {
    let me = (scope.querier().actor).and_then(|id| scope.world().world.actor(id));
    me.ok_or_else(|| Problem::Other("slots and cover need an actor as the querier".into()))
}

node! {
    /// A generator of the slots of smart objects that the querier could use now. Each item is at
    /// its slot's entrance, and faces as the user will. Give the winner to `UseSlot` as `at`.
    Slots {
        /// The slots must offer all of these tags, or descendants of them. Default: any slot.
        tags: Vec<Name>,
        /// The centres. Default: the querier.
        around: Context,
        /// In metres. Default 30.
        radius: Number = 30.0,
    }
}

impl<G: Game> eqs::Generator<Queries<G>> for Slots {
    fn check(&mut self, checker: &mut Checker) -> Result<(), Problem> {
        checker.names(Category::TagQuery, &mut self.tags);
        checker.number("radius", &mut self.radius, Domain::Length)?;
        checker.context("around", &mut self.around)
    }

    fn generate(
        &self,
        scope: &eqs::Scope<'_, '_, Queries<G>>,
        items: &mut Items<'_, ActorId>,
    ) -> Result<(), Problem> {
        let (me, world) = (querier(scope)?, scope.world().world);
        let tags = self.tags.iter().map(|name| {
            let key = u32::try_from(scope.symbol(Category::TagQuery, name).key).ok();
            let tag = key.and_then(|key| world.catalog().tag_of(TagId(key)));
            tag.ok_or_else(|| Problem::setting("tags", "takes tags, and not tag queries"))
        });
        let tags: Vec<_> = tags.collect::<Result<_, _>>()?;
        let (centers, radius) = (scope.members(&self.around), scope.number(&self.radius));
        let near = centers
            .iter()
            .map(|it| world.slots_near(it.position, radius));
        let mut slots: Vec<_> = near.flatten().collect();
        slots.retain(|slot| slot.offers(&tags) && me.can_use(*slot));
        slots.sort_by_key(|slot| slot.id());
        slots.dedup_by_key(|slot| slot.id());
        for slot in slots {
            if let Some(entrance) = me.entrance_of(slot) {
                items.push(Item::point(entrance).facing(forward(slot.pose().yaw)))?;
            }
        }
        Ok(())
    }

    fn needs_ground(&self) -> bool {
        false
    }
}
