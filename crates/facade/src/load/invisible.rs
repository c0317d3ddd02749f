//! Characters that cannot be seen, which come along when text is pasted from a page or a chat.

/// Controls, spaces other than the plain one, and Unicode's formatting characters.
pub(super) fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || (letter.is_whitespace() && letter != ' ')
        || matches!(
            letter,
            '\u{ad}'
                | '\u{61c}'
                | '\u{180e}'
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{feff}'
                | '\u{fffe}'..='\u{ffff}'
        )
}

/// `text` with each invisible character written as an escape.
pub(super) fn revealed(text: &str) -> String {
    let reveal = |letter: char| match is_invisible(letter) {
        true => letter.escape_unicode().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(reveal).collect()
}
