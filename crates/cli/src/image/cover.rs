//! Draws places in cover.

use skirmish::smart_objects::{Cover, CoverHeight, Peek};

use super::{PAPER, Picture};

const KINDS: [(CoverHeight, &str, &str); 2] = [
    (CoverHeight::Low, "Low cover", "#ffd24a"),
    (CoverHeight::High, "High cover", "#ff7a9c"),
];

/// A triangle that points at the wall, with a line to where each step aside ends.
pub fn draw_cover(picture: &mut Picture, cover: &[Cover]) {
    for (height, label, colour) in KINDS {
        let (mut places, mut steps, mut count) = (String::new(), String::new(), 0);
        for place in cover.iter().filter(|place| place.height == height) {
            let (feet, radius) = (place.pose.position, place.body.radius);
            let (ahead, right) = (place.pose.forward() * radius, place.pose.right() * radius);
            let back = feet - ahead * 0.6;
            places += &picture.line([feet + ahead, back + right * 0.7, back - right * 0.7]);
            places += "Z";
            for peek in place.peeks.iter().filter(|peek| *peek != Peek::Over) {
                steps += &picture.line([feet, place.peek_position(peek).0]);
            }
            count += 1;
        }
        picture.add(format_args!(
            r#"<path d="{steps}" stroke="{colour}" stroke-width="1.5"/><path d="{places}" fill="{colour}" stroke="{PAPER}" stroke-width="0.5"/>"#
        ));
        picture.add_legend(
            format_args!(r#"<path d="M7 0L13 14H1Z" fill="{colour}"/>"#),
            &format!("{label}: {count}"),
        );
    }
}
