//! Finds the paths that Rust source names. Tokens, unlike text, leave out comments and strings.

use miette::{Result, miette};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// A path such as `std::fs::read`. That of a macro ends in `!`, and a glob in `*`.
pub struct NamedPath {
    pub segments: Vec<String>,
    pub line: usize,
    /// How many `mod name { .. }` blocks it is inside.
    pub inline_modules: usize,
}

pub fn parse(source: &str) -> Result<Vec<TokenTree>> {
    let stream: TokenStream = source
        .parse()
        .map_err(|error| miette!("not Rust: {error}"))?;
    Ok(stream.into_iter().collect())
}

pub fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// Whether the token is this word or mark.
pub fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

/// Every path outside `#[cfg(test)]` items, with `a::{b, c}` given as `a::b` and `a::c`.
pub fn paths(source: &str) -> Result<Vec<NamedPath>> {
    Ok(paths_in(parse(source)?.into_iter().collect()))
}

/// As [`paths`], for source that is already tokens.
pub fn paths_in(stream: TokenStream) -> Vec<NamedPath> {
    let mut found = Vec::new();
    walk(&Vec::from_iter(stream), &[], 0, &mut found);
    found
}

fn walk(
    mut rest: &[TokenTree],
    prefix: &[String],
    inline_modules: usize,
    found: &mut Vec<NamedPath>,
) {
    loop {
        rest = match rest {
            [] => return,
            [mark, TokenTree::Group(attribute), item @ ..]
                if is(mark, "#") && is_test_only(&attribute.stream()) =>
            {
                after_item(item)
            }
            [keyword, _, TokenTree::Group(body), rest @ ..] if is(keyword, "mod") => {
                walk(&inside(body), &[], inline_modules + 1, found);
                rest
            }
            [TokenTree::Group(group), rest @ ..] => {
                walk(&inside(group), &[], inline_modules, found);
                rest
            }
            [TokenTree::Ident(_), ..] => path(rest, prefix.to_vec(), inline_modules, found),
            [_, rest @ ..] => rest,
        };
    }
}

/// Takes one path from the front of `rest`, and returns what follows it.
fn path<'a>(
    mut rest: &'a [TokenTree],
    mut segments: Vec<String>,
    inline_modules: usize,
    found: &mut Vec<NamedPath>,
) -> &'a [TokenTree] {
    let line = rest[0].span().start().line;
    while let [first, after @ ..] = rest {
        if let TokenTree::Group(group) = first {
            walk(&inside(group), &segments, inline_modules, found);
            return after;
        }
        segments.push(first.to_string());
        rest = after;
        match rest {
            [one, two, after @ ..] if is(one, ":") && is(two, ":") => rest = after,
            [mark, TokenTree::Group(_), ..] if is(mark, "!") => {
                segments.push("!".to_owned());
                break;
            }
            _ => break,
        }
    }
    found.push(NamedPath {
        segments,
        line,
        inline_modules,
    });
    rest
}

/// Whether an attribute, given without its `#[]`, keeps an item for tests.
pub fn is_test_only(attribute: &TokenStream) -> bool {
    let text = attribute.to_string().replace(' ', "");
    text == "cfg(test)" || text.starts_with("cfg(all(test,")
}

fn after_item(item: &[TokenTree]) -> &[TokenTree] {
    let is_end = |token: &TokenTree| {
        is(token, ";")
            || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
    };
    item.iter()
        .position(is_end)
        .map_or(&[], |end| &item[end + 1..])
}
