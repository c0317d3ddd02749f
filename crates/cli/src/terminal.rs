//! Results on standard output; warnings and errors on standard error.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};

use miette::{IntoDiagnostic, MietteHandlerOpts, Report, ReportHandler, Result, WrapErr};
use serde::Serialize;

/// Writes results. A closed pipe, as with `head`, is not an error, so that the command still
/// finishes its files.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let (mut bytes, mut out) = (Vec::new(), io::stdout().lock());
    let printed = write(&mut bytes).and_then(|()| {
        out.write_all(printable(&String::from_utf8_lossy(&bytes)).as_bytes())?;
        out.flush()
    });
    match printed {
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
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Writes an error, with each message on one line, where editors and `grep` can find its
/// `file:line`.
pub fn report(error: &Report) {
    let render = |options: MietteHandlerOpts| {
        let handler = options.wrap_lines(false).build();
        let text = fmt::from_fn(|formatter| handler.debug(error.as_ref(), formatter));
        text.to_string().trim_end().to_owned()
    };
    // Colours are control characters too, so they are kept only where the user's text has none.
    let plain = render(MietteHandlerOpts::new().color(false).terminal_links(false));
    if plain.contains(is_unprintable) {
        note(plain);
    } else {
        let _ = writeln!(io::stderr(), "{}", render(MietteHandlerOpts::new()));
    }
}

/// Escapes the characters that could control a terminal or break XML. The escapes are JSON's, so
/// JSON stays valid.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}

fn is_unprintable(character: char) -> bool {
    let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_layout = matches!(character, '\n' | '\t');
    character.is_control() && !is_layout
        || reorders_text
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}
