//! A mage burns a troll down with fireballs, which cost mana and have a cooldown.
//!
//! The game's part is small: it presses the button, times the animation and prints.

use skirmish_gas_lite::{
    AbilityDef, ApplyEffect, AttributeDef, Bound, CurveTableDef, Definitions, Duration, EffectDef,
    Event, Library, Magnitude, ModifierDef, MontageOutcome, Op, OutputKind, PlayMontage, Step,
    System, Who,
};
use std::error::Error;

const MAGE: &str = "mage";
const TROLL: &str = "troll";
const DT: f32 = 0.1;
const CAST_TICKS: u32 = 5;

fn effects() -> Vec<EffectDef> {
    vec![
        EffectDef::default()
            .name("ManaCost")
            .modifiers([ModifierDef::new("Mana", Op::AddBase, -30.0)]),
        EffectDef::default()
            .name("Cooldown")
            .duration(Duration::Seconds(3.0))
            .granted_tags(["Cooldown.Fireball"]),
        EffectDef::default()
            .name("Burn")
            .duration(Duration::Seconds(2.0))
            .period(1.0)
            .modifiers([ModifierDef::new(
                "Health",
                Op::AddBase,
                Magnitude::Scaled(-1.0, "Burn".into()),
            )])
            .granted_tags(["Burning"]),
    ]
}

fn definitions() -> Definitions {
    let ignite = ApplyEffect::default().effect("Burn").to(Who::EventTarget);
    let cast = PlayMontage::default()
        .name("Cast")
        .on_completed([Step::ApplyEffect(ignite)]);
    Definitions::default()
        .tags(["Aim"])
        .attributes([
            AttributeDef::new("Mana", 70.0),
            AttributeDef::new("Health", 100.0)
                .min(Bound::Value(0.0))
                .depleted_tag("Dead"),
        ])
        .curve_tables([CurveTableDef::default().csv("Level,1,5\nBurn,10,30")])
        .effects(effects())
        .abilities([AbilityDef::default()
            .name("Fireball")
            .cost("ManaCost")
            .cooldown("Cooldown")
            .steps([Step::PlayMontage(cast)])])
}

fn main() -> Result<(), Box<dyn Error>> {
    let library = Library::new(&definitions())?;
    let fireball = library.ability("Fireball").ok_or("no Fireball")?;
    let aim = library.tag("Aim").ok_or("no Aim")?;
    let dead = library.tag("Dead").ok_or("no Dead")?;
    let mut system = System::new(library.clone());
    system.add_actor(MAGE)?;
    system.add_actor(TROLL)?;
    system.grant(MAGE, fireball, 3.0)?;

    let (mut casts, mut animation, mut last_refusal) = (0, None, None);
    for tick in 0..70 {
        let time = system.time();
        if let Some((play, _)) = animation.take_if(|&mut (_, end)| end == tick) {
            system.report_montage(MAGE, play, MontageOutcome::Completed);
        }
        match system.activate_with(MAGE, fireball, Event::new(aim).on(TROLL)) {
            Ok(_) => casts += 1,
            Err(why) if last_refusal.replace(why) != Some(why) => {
                println!("{time:.1} {MAGE} waits: {why}")
            }
            Err(_) => {}
        }
        for output in system.drain() {
            let actor = output.actor;
            match output.kind {
                OutputKind::PlayMontage { play, .. } => animation = Some((play, tick + CAST_TICKS)),
                OutputKind::AttributeChanged { attribute, new, .. } => println!(
                    "{time:.1} {actor} has {new} {}",
                    library.attribute_name(attribute)
                ),
                OutputKind::TagChanged { tag, present: true } => {
                    println!("{time:.1} {actor} gains {}", library.tag_name(tag))
                }
                _ => {}
            }
        }
        system.update(DT)?;
    }

    assert_eq!(casts, 2);
    assert!(system.has_tag(TROLL, dead));
    Ok(())
}

#[test]
fn the_troll_burns() {
    main().unwrap();
}
