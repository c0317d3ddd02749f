//! Checks on the words, strings and punctuation of a RON file, which need no knowledge of its types.

use std::collections::BTreeSet;

use super::span::{skip_blank, split_value};
use super::{Mistake, Span};

/// Each string, word and other character of well-formed `text`, without blanks and comments.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        if !text.starts_with(|letter: char| letter.is_ascii() && letter != '/') {
            text = skip_blank(text);
        }
        let first = text.chars().next()?;
        let raw = text.trim_start_matches('b').strip_prefix('r');
        let is_quoted = "\"'".contains(first)
            || raw.is_some_and(|raw| raw.trim_start_matches('#').starts_with('"'));
        let length = if is_quoted {
            split_value(text)?.0.len()
        } else {
            let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
            end.unwrap_or(text.len()).max(first.len_utf8())
        };
        let (token, rest) = text.split_at(length);
        text = rest;
        Some(token.trim_end())
    })
}

/// A mistake for each field or key that its brackets already have, at any depth.
pub(super) fn repeated_keys(file: &Span) -> Vec<Mistake> {
    let (mut open, mut previous, mut mistakes) = (Vec::new(), "", Vec::new());
    for token in tokens(file.text()) {
        match token {
            "(" | "[" | "{" => open.push(BTreeSet::new()),
            ")" | "]" | "}" => drop(open.pop()),
            ":" => {
                let key = file.of(previous);
                let (what, name) = match previous.contains('"') {
                    true => ("key", key.parse().unwrap_or_else(|_| previous.to_owned())),
                    false => ("field", previous.to_owned()),
                };
                if open
                    .last_mut()
                    .is_some_and(|seen| !seen.insert(name.clone()))
                {
                    mistakes.push(key.mistake(format!("{what} `{name}` is given twice")));
                }
            }
            _ => {}
        }
        previous = token;
    }
    mistakes
}
