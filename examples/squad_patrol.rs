//! A patrol marches in a wedge, hears of an intruder, shares out roles and searches for him, using
//! `skirmish-squad` alone.
//!
//! The crate says where each soldier should go, and the game moves them. This one has open ground
//! and thick fog.

use std::error::Error;

use skirmish_squad::glam::{Vec3, vec3};
use skirmish_squad::{
    Formation, FormationSettings, Member, OpenGround, RoleSettings, Roles, Search, SearchSettings,
    Shape, Squad, SquadSettings, View,
};

const DT: f32 = 0.1;
const INTRUDER: u32 = 99;

/// Stands in for the game's movement.
fn walk(
    squad: &mut Squad<u32>,
    member: Member<u32>,
    goal: Vec3,
    speed: f32,
) -> Result<(), Box<dyn Error>> {
    let position = member.position().move_towards(goal, speed * DT);
    let facing = (position - member.position()).normalize_or(member.facing());
    Ok(squad.set_pose(member.id(), position, facing)?)
}

fn march(squad: &mut Squad<u32>, goal: Vec3) -> Result<(), Box<dyn Error>> {
    let mut wedge = Formation::new(FormationSettings::new(Shape::Wedge))?;
    while squad.members()[0].position() != goal {
        let members = squad.members().to_vec();
        let orders = wedge.update(DT, &members, &OpenGround)?;
        walk(squad, members[0], goal, 2.0 * orders.leader_pace)?;
        for order in orders.followers {
            walk(squad, members[order.member as usize], order.position, 3.0)?;
        }
    }
    for member in squad.members() {
        println!("{} halts at {:.1}", member.id(), member.position());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut squad = Squad::new(SquadSettings::default())?;
    for id in 0..4 {
        squad.add(Member::new(id, Vec3::X * id as f32, Vec3::NEG_Z)?)?;
    }
    march(&mut squad, vec3(0.0, 0.0, -20.0))?;

    squad.report(3, INTRUDER, vec3(6.0, 0.0, -26.0))?;
    for learned in squad.update(0.5)? {
        println!(
            "{} hears of him from {}",
            learned.member, learned.sighting.witness
        );
    }
    let last_known = squad
        .sighting(0, INTRUDER)
        .ok_or("the leader was not told")?
        .position;

    let mut roles = Roles::new(RoleSettings::new([("search", 3), ("guard", 1)]))?;
    let score = |member: &Member<u32>, role| match role {
        "search" => 1.0 / member.position().distance(last_known),
        _ => 1.0,
    };
    for change in roles.update(DT, squad.members(), score)? {
        println!("{} is to {}", change.member, change.to.unwrap_or("wait"));
    }

    let (fog, hiding_place) = (View::default().range(6.0), vec3(15.0, 0.0, -33.0));
    let settings = SearchSettings::default().view(fog).range(20.0);
    let mut search = Search::new(last_known, 3.0, &OpenGround, settings)?;
    while !search.is_exhausted() {
        let mut searchers = squad.members().to_vec();
        searchers.retain(|member| roles.role(member.id()) == Some("search"));
        squad.update(DT)?;
        search.update(DT, &searchers, &OpenGround, &OpenGround)?;
        for searcher in searchers {
            if fog.sees(&searcher, hiding_place, &OpenGround) {
                println!("{} finds him after {:.1} s", searcher.id(), squad.time());
                return Ok(());
            }
            if let Some(goal) = search.goal(searcher.id()) {
                walk(&mut squad, searcher, goal, 3.0)?;
            }
        }
    }
    Err("he got away".into())
}

#[test]
fn runs() {
    main().unwrap();
}
