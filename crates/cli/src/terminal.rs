//! Results on standard output; warnings and errors on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use miette::{IntoDiagnostic, MietteHandlerOpts, Result, WrapErr};
use serde::Serialize;

/// Writes results. A reader that has had enough, such as `head`, is no error, so that the command
/// still finishes its files.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome
            .into_diagnostic()
            .wrap_err("cannot write to standard output"),
    }
}

/// Writes a result as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string(value).into_diagnostic()?;
    print(|out| writeln!(out, "{text}"))
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Keeps each message on one line, where editors and `grep` can find its `file:line`.
pub fn set_error_style() {
    let style = |_: &_| Box::new(MietteHandlerOpts::new().wrap_lines(false).build()) as _;
    // This fails only if a style is already set.
    let _ = miette::set_hook(Box::new(style));
}
