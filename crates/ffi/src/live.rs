//! The debugger's page, following a running game.

use std::ffi::c_char;

use skirmish_replay::{self as replay, Settings};

use crate::arguments::text;
use crate::handles::{Live, Object, Sim};
use crate::results::{List, Out};
use crate::sim::SimData;
use crate::status::{Status, call};

impl Object for replay::Live {
    const KIND: &str = "live";
}

/// Starts the server and its threads on a port of 127.0.0.1, or with 0 on a free one. Nothing is
/// recorded while no page is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_live_start(
    title: *const c_char,
    port: u16,
    live: *mut Live,
) -> Status {
    call(|| {
        let (out, settings) = (
            Out::new(live, "live")?,
            Settings::titled(text(title, "title")?),
        );
        let refusal =
            |error| Status::Invalid.because(format_args!("cannot serve on port {port}: {error}"));
        out.set(
            replay::Live::start_on(port, settings)
                .map_err(refusal)?
                .into_handle(),
        )
    })
}

/// The address to open in a browser. It holds a secret, so show it only to the user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_live_url(
    live: Live,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Status {
    call(|| {
        replay::Live::read(live, |live| {
            List::new(text, capacity, count)?.fill_text(live.url())
        })
    })
}

/// Whether to take the next step: false while the page has paused the game. Ask once for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_live_should_step(live: Live, should_step: *mut bool) -> Status {
    call(|| {
        replay::Live::change(live, |live| {
            Out::new(should_step, "should_step")?.set(live.should_step())
        })
    })
}

/// Shows the page a simulation that has just taken a step. It never changes the run.
#[unsafe(no_mangle)]
pub extern "C" fn skirmish_live_record(live: Live, sim: Sim) -> Status {
    call(|| {
        replay::Live::change(live, |live| {
            SimData::change(sim, |data| {
                live.record(&mut data.run.sim, &data.events);
                Ok(())
            })
        })
    })
}

/// Adds a button to the page, if it has none with this label, and says whether it was pressed
/// since the last call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skirmish_live_button(
    live: Live,
    label: *const c_char,
    was_pressed: *mut bool,
) -> Status {
    call(|| {
        let (label, out) = (text(label, "label")?, Out::new(was_pressed, "was_pressed")?);
        replay::Live::change(live, |live| out.set(live.button(label)))
    })
}
