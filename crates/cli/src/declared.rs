//! Stands in for the game, where a file declares tasks and conditions of the game's.

use skirmish::{Catalog, Sim};

use crate::terminal;

/// Says what will become of each.
pub fn announce(catalog: &Catalog) {
    for (name, task) in catalog.declared_tasks() {
        let seconds = task.seconds();
        terminal::warn(format_args!(
            "`{name}` is a task of the game's; here it succeeds after {seconds} s"
        ));
    }
    for (name, condition) in catalog.declared_conditions() {
        let value = condition.default_value();
        terminal::warn(format_args!(
            "`{name}` is a condition of the game's; here it is always {value}"
        ));
    }
}

/// Lets each task succeed once its declared time has passed.
pub fn finish_due_tasks(sim: &mut Sim) {
    let world = sim.world();
    let due = world.running_tasks().filter(|running| {
        let declared = world.catalog().declared_task(&running.name);
        let seconds = declared.map_or(0.0, |task| task.seconds());
        (world.time() - running.started) as f32 >= seconds
    });
    for ticket in due.map(|task| task.ticket).collect::<Vec<_>>() {
        sim.finish_task(ticket, true);
    }
}
