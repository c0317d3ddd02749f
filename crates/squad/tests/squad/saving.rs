//! Saves of each part, in the middle of its work.
#![cfg(feature = "serde")]

use skirmish_squad::glam::{Vec3, ivec2};
use skirmish_squad::*;

use crate::level::Level;

const VERSION_1: &[u8] = include_bytes!("state-v1.postcard");

type States = (
    SquadState<u32>,
    FormationState<u32>,
    RolesState<u32, u8>,
    SearchState<u32>,
);

struct Game {
    squad: Squad<u32>,
    formation: Formation<u32>,
    roles: Roles<u32, u8>,
    search: Search<u32>,
}

fn level() -> Level {
    Level::new(ivec2(9, 3), 0.0, |tile| tile.y != 1 || tile.x == 4)
}

fn role_settings() -> RoleSettings<u8> {
    RoleSettings::new([(1, 1), (2, 1)])
}

fn search_settings() -> SearchSettings {
    SearchSettings::default().budget(60)
}

impl Game {
    fn after(ticks: u32) -> Self {
        let mut game = Self {
            squad: crate::knowledge::squad(&[2.5, 1.5, 0.5]),
            formation: Formation::new(FormationSettings::default()).unwrap(),
            roles: Roles::new(role_settings()).unwrap(),
            search: Search::new(Vec3::new(4.5, 0.0, 1.5), 0.0, &level(), search_settings())
                .unwrap(),
        };
        for _ in 0..ticks {
            game.step();
        }
        game
    }

    fn step(&mut self) -> String {
        let level = level();
        if let Some(&leader) = self.squad.members().first() {
            let position = (leader.position() + Vec3::X * 0.13).with_z(0.5);
            self.squad
                .set_pose(leader.id(), position, Vec3::new(1.0, 0.0, 0.3))
                .ok();
            self.squad.report(leader.id(), 99, position).ok();
        }
        let learned = self.squad.update(0.1);
        let members = self.squad.members();
        let orders = self.formation.update(0.1, members, &level);
        let changes = self.roles.update(0.1, members, |member, role| {
            member.position().x + f32::from(role)
        });
        let work = self.search.update(0.1, members, &level, &level);
        format!(
            "{learned:?} {orders:?} {changes:?} {work:?} {:?}",
            self.search.goal(0)
        )
    }

    fn save(&self) -> States {
        (
            self.squad.save(),
            self.formation.save(),
            self.roles.save(),
            self.search.save(),
        )
    }

    fn restore((squad, formation, roles, search): States) -> Result<Self, RestoreError> {
        Ok(Self {
            squad: Squad::restore(squad, SquadSettings::default())?,
            formation: Formation::restore(formation, FormationSettings::default())?,
            roles: Roles::restore(roles, role_settings())?,
            search: Search::restore(search, search_settings())?,
        })
    }
}

#[test]
fn a_restored_game_goes_on_bit_for_bit() {
    for ticks in [0, 3, 12] {
        let mut live = Game::after(ticks);
        let bytes = postcard::to_stdvec(&live.save()).unwrap();
        let mut restored = Game::restore(postcard::from_bytes(&bytes).unwrap()).unwrap();
        for _ in 0..30 {
            assert_eq!(restored.step(), live.step());
        }
        assert_eq!(restored.save(), live.save());
    }
}

#[test]
fn a_version_1_save_opens_whole() {
    let game = Game::restore(postcard::from_bytes(VERSION_1).unwrap()).unwrap();
    assert_eq!(postcard::to_stdvec(&game.save()).unwrap(), VERSION_1);
    assert_eq!(game.squad.sighting(2, 99).unwrap().witness, 0);
    assert!(game.roles.role(0).is_some() && game.search.goal(0).is_some());
}

#[test]
fn a_later_version_is_refused_and_a_damaged_save_is_refused_or_runs() {
    let open = |index: usize, flip: u8| {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= flip;
        postcard::from_bytes(&bytes).ok().map(Game::restore)
    };
    assert_eq!(open(0, 3).unwrap().err(), Some(RestoreError::Version(2)));
    for (index, flip) in (0..VERSION_1.len()).flat_map(|index| [1, 0xc0].map(|flip| (index, flip)))
    {
        if let Some(Ok(mut game)) = open(index, flip) {
            game.step();
            assert!(Game::restore(game.save()).is_ok(), "byte {index}");
        }
    }
}
