//! A sentry patrols until an alarm interrupts it, with behaviour trees alone.

use skirmish_bt_core::{
    AbortMode, Brain, BuildError, Call, Host, Signal, Status, Task, Watch, build,
};

const ALARM: Signal = Signal(0);

#[derive(Default)]
struct Sentry {
    position: f32,
    shots: u32,
}

/// What the tree may touch during one update.
struct Turn<'a> {
    sentry: &'a mut Sentry,
    alarm: bool,
}

struct Game;

impl Host for Game {
    type Context<'a> = Turn<'a>;
}

/// Walks along the wall to a post, at 2 m/s.
struct WalkTo(f32);

impl Task<Game> for WalkTo {
    type Memory = ();

    fn describe(&self) -> String {
        format!("WalkTo({})", self.0)
    }

    fn execute(&self, _: &mut Call<'_, '_, Game>, _: &mut ()) -> Status {
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        true
    }

    fn tick(&self, turn: &mut Call<'_, '_, Game>, _: &mut (), dt: f32) -> Status {
        let left = self.0 - turn.sentry.position;
        turn.sentry.position += left.clamp(-2.0 * dt, 2.0 * dt);
        if left.abs() <= 2.0 * dt {
            Status::Succeeded
        } else {
            Status::InProgress
        }
    }
}

fn main() -> Result<(), BuildError> {
    let tree = build::<Game>(|b| {
        let alarmed = b
            .condition("Alarm", |turn| turn.alarm)
            .watching(Watch::signals([ALARM]));
        let shoot = b.action("Shoot", |turn| {
            turn.sentry.shots += 1;
            Status::Succeeded
        });
        b.selector([
            b.sequence([shoot, b.wait(1.0)])
                .named("Fight")
                .when(alarmed.aborts(AbortMode::Both)),
            b.sequence([b.task(WalkTo(10.0)), b.wait(2.0), b.task(WalkTo(0.0))])
                .named("Patrol"),
        ])
    })?;
    print!("{tree}");

    let (mut brain, mut sentry) = (Brain::new(&tree, 1), Sentry::default());
    for tick in 0..40 {
        // The alarm rings from the second second to the fifth.
        if tick == 8 || tick == 20 {
            brain.signal(ALARM);
        }
        let alarm = (8..20).contains(&tick);
        brain.update(
            &mut Turn {
                sentry: &mut sentry,
                alarm,
            },
            0.25,
        );
    }
    println!("{} shots, now at {} m", sentry.shots, sentry.position);
    assert_eq!((sentry.shots, sentry.position), (3, 10.0));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
