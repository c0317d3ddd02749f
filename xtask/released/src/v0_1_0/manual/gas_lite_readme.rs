fn main() -> Result<(), impl std::fmt::Debug> {
    use skirmish_gas_lite::*;

    let haste = EffectDef::default()
        .name("Haste")
        .duration(Duration::Seconds(3.0))
        .modifiers([ModifierDef::new("Speed", Op::Multiply, 1.5)])
        .granted_tags(["Status.Hasted"]);
    let definitions = Definitions::default()
        .attributes([AttributeDef::new("Speed", 4.0)])
        .effects([haste])
        // The buff is its own cooldown: Sprint is unavailable while its tag is held.
        .abilities([AbilityDef::default().name("Sprint").cooldown("Haste")]);
    let library = Library::new(&definitions)?;
    let speed = library.attribute("Speed").unwrap();
    let sprint = library.ability("Sprint").unwrap();

    let hero = 1_u32;
    let mut system = System::new(library);
    system.add_actor(hero)?;
    system.grant(hero, sprint, 1.0)?;
    system.activate(hero, sprint)?;
    system.update(1.0)?;

    let view = system.actor(hero).unwrap();
    assert_eq!(view.value(speed), Some(6.0));
    assert_eq!(view.can_activate(sprint), Err(CannotActivate::OnCooldown));
    assert_eq!(view.cooldown_left(sprint), 2.0);

    for output in system.drain() {
        println!("{output:?}");
    }
    Ok::<(), Box<dyn std::error::Error>>(())
}
