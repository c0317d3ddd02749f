use crate::scene::*;
use skirmish_gas_lite::*;

/// Counts seconds until its second montage is over, then stores the count in `X`.
struct Charge {
    x: Attribute,
    montage: MontageId,
}

impl CustomAbility<u32> for Charge {
    fn can_activate(&self, system: &System<u32>, owner: u32) -> bool {
        system.value(owner, self.x) == Some(100.0)
    }

    fn start(&self, system: &mut System<u32>, run: Run<u32>, _: Option<&Event<u32>>) {
        assert_eq!(
            (system.update(1.0), system.remove_actor(FOE)),
            (Err(Refusal::Busy), Err(Refusal::Busy))
        );
        system.memory(run).unwrap().numbers = vec![0.0, 0.0];
        system.wait_repeatedly(run, Wait::Delay(1.0)).unwrap();
        for _ in 0..2 {
            system
                .play_montage(run, MontageRequest::new(self.montage))
                .unwrap();
        }
    }

    fn wake(&self, system: &mut System<u32>, run: Run<u32>, wake: Wake<'_, u32>) {
        system.memory(run).unwrap().numbers[usize::from(matches!(wake, Wake::Montage(..)))] += 1.0;
    }

    fn ended(&self, system: &mut System<u32>, run: Run<u32>, memory: &Memory<u32>, _: bool) {
        assert_eq!(memory.numbers[1], 2.0, "one outcome for each montage");
        system
            .set_base(run.owner, self.x, memory.numbers[0] as f32)
            .unwrap();
    }
}

fn scene() -> Scene {
    let mut registry = Registry::new();
    registry
        .ability("Charge", |names| Charge {
            x: names.attribute("X"),
            montage: names.montage("Charge"),
        })
        .magnitude("Level", |_| {
            |calculation| Ok(calculation.spec().level * 10.0)
        })
        .execution("Halve", |names| {
            let (x, damage) = (names.attribute("X"), names.attribute("Damage"));
            move |calculation, changes| {
                changes.push(damage, Op::AddBase, calculation.target(x)? / 2.0);
                Ok(())
            }
        })
        .hook("Bleed", |names| {
            let scratch = names.effect("Scratch");
            move |system, executed| {
                if executed.value > 20.0 {
                    system.apply_to_self(executed.target, scratch, 1.0).unwrap();
                }
            }
        });
    let defs = parse(
        r#"attributes: [(name: "X", default: 100), (name: "Damage", meta: true, hooks: [Custom("Bleed"), SubtractFrom("X")])],
        effects: [
            (name: "Smite", modifiers: [(attribute: "X", magnitude: Custom("Level"))], executions: [Custom("Halve")]),
            (name: "Scratch", modifiers: [(attribute: "Damage", magnitude: Value(1))]),
        ],
        abilities: [(name: "Charge", custom: "Charge")]"#,
    );
    Scene::of(Library::with_registry(&defs, &registry).unwrap())
}

#[test]
fn executions_follow_modifiers_and_damage_inside_a_hook_counts_once() {
    let mut scene = scene();
    scene.apply("Smite");
    assert_eq!(
        (scene.value("X"), scene.value("Damage")),
        (110.0 - 55.0 - 1.0, 0.0)
    );
}

#[test]
fn a_custom_ability_keeps_its_memory_through_a_save() {
    let mut scene = scene();
    scene.grant(&["Charge"]);
    scene.activate("Charge").unwrap();
    scene.until(2.5);
    let state = postcard::from_bytes(&postcard::to_stdvec(&scene.system.save()).unwrap()).unwrap();
    scene.system = System::restore(scene.system.library().clone(), &state).unwrap();
    scene.until(4.0);
    let (play, _) = scene.me().montage().unwrap();
    scene
        .system
        .report_montage(ME, play, MontageOutcome::Completed);
    assert_eq!(
        (scene.value("X"), scene.activate("Charge")),
        (4.0, Err(CannotActivate::Custom))
    );
}
