fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_bt_core::{AbortMode, Brain, Host, Status, build};

    struct Guard { sees_enemy: bool, shots: u32 }

    struct Game;
    impl Host for Game {
        type Context<'a> = Guard; // may also borrow the world for one update
    }

    let tree = build::<Game>(|b| {
        let shoot = b.action("Shoot", |guard| {
            guard.shots += 1;
            Status::Succeeded
        });
        let sees_enemy = b.condition("SeesEnemy", |guard| guard.sees_enemy);
        b.selector([
            b.sequence([shoot, b.wait(1.0)]).when(sees_enemy.aborts(AbortMode::Both)),
            b.idle().named("Rest"),
        ])
    })?;

    let mut guard = Guard { sees_enemy: false, shots: 0 };
    let mut brain = Brain::new(&tree, 42);
    brain.update(&mut guard, 0.1);
    guard.sees_enemy = true;
    brain.update(&mut guard, 0.1); // Rest is aborted
    assert_eq!(guard.shots, 1);
    Ok::<(), skirmish_bt_core::BuildError>(())
}
