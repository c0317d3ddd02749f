//! Names that differ only by invisible characters.

use std::collections::BTreeSet;

use super::invisible::is_invisible;
use super::tokens::tokens;
use super::{Mistake, Span};

/// What a reader takes `name` for.
fn appearance(name: &str) -> String {
    let seen = name.chars().filter_map(|letter| match letter {
        _ if letter.is_whitespace() => Some(' '),
        _ => (!is_invisible(letter)).then_some(letter),
    });
    seen.collect::<String>().trim().to_owned()
}

/// A mistake for each name that differs from a string of the `documents` by invisible characters
/// alone. A name that has them everywhere it stands is none: some scripts and emoji need them.
pub(super) fn find(documents: &[Span], curve_names: &[Span]) -> Vec<Mistake> {
    let strings = || {
        documents.iter().flat_map(|file| {
            let strings = tokens(file.text()).filter(|token| token.ends_with('"'));
            strings.map(|token| file.of(token.trim_matches('"')))
        })
    };
    let is_unusual = |letter| is_invisible(letter) && letter != '\n';
    let may_have_any = |file: &Span| file.text().contains(is_unusual);
    if !documents.iter().chain(curve_names).any(may_have_any) {
        return Vec::new();
    }
    let (suspects, plain): (Vec<_>, Vec<_>) = strings()
        .chain(curve_names.iter().cloned())
        .partition(may_have_any);
    let plain: BTreeSet<_> = plain.iter().map(Span::text).collect();
    let mistake = |name: &Span| {
        let twin = plain.get(&*appearance(name.text()))?;
        let text = name.text();
        let cause = format!("`{text}` has an invisible character, so it is not `{twin}`");
        Some(name.mistake(cause))
    };
    suspects.iter().filter_map(mistake).collect()
}
