//! The one look: colours, the scale of things, and small pieces that screens share.

use cabinet_sdk::{Canvas, Color, Font, Image, Point, Rect};

use super::keys;
use super::text::{Measure, Write};

pub const BACKGROUND: Color = Color::hex(0x0b0d17);
pub const PANEL: Color = Color::hex(0x161a2c);
pub const RAISED: Color = Color::hex(0x252b47);
pub const TEXT: Color = Color::hex(0xeef1fb);
pub const MUTED: Color = Color::hex(0x98a1c4);
pub const ACCENT: Color = Color::hex(0xffc94d);
pub const TROUBLE: Color = Color::hex(0xff8585);

pub const SMALL: Font = Font::sized(13.0);
pub const BODY: Font = Font::sized(16.0);
pub const HEADING: Font = Font::sized(26.0);

pub const GAP: f32 = 12.0;

/// Every layout has at least this many units to work with, whatever the window's size.
const LEAST: Point = Point::new(880.0, 620.0);

/// A canvas over the whole frame, in layout units.
pub fn canvas(frame: &mut Image) -> Canvas<'_> {
    let (width, height) = frame.size();
    let scale = (width as f32 / LEAST.x).min(height as f32 / LEAST.y);
    frame.canvas(Rect::new(0.0, 0.0, width as f32 / scale, height as f32 / scale))
}

/// Paints the background, a title and a line of hints. Gives the room between them.
pub fn page(canvas: &mut Canvas<'_>, title: &str, hinted: &[(&str, &str)]) -> Rect {
    let whole = canvas.area().inset(2.0 * GAP);
    canvas.clear(BACKGROUND);
    canvas.write(title, (whole.x, whole.y + 14.0), Font::sized(32.0), TEXT);
    let foot = hints(canvas, Rect { height: whole.height + GAP, ..whole }, hinted);
    Rect { y: whole.y + 48.0, height: whole.height - 48.0 - foot, ..whole }
}

/// A way back for the mouse. Gives its place in pixels.
pub fn back_button(canvas: &mut Canvas<'_>) -> Rect {
    corner_button(canvas, "← Back", false)
}

/// A button in a page's corner. Gives its place in pixels.
pub fn corner_button(canvas: &mut Canvas<'_>, label: &str, is_selected: bool) -> Rect {
    let width = BODY.measure(label) + 2.0 * GAP;
    let button = Rect::new(canvas.area().right() - 2.0 * GAP - width, 2.0 * GAP, width, 28.0);
    canvas.rounded_rect(button, 7.0, if is_selected { ACCENT } else { RAISED });
    canvas.write(label, button.center(), BODY.centered(), if is_selected { BACKGROUND } else { TEXT });
    in_pixels(canvas, button)
}

/// Where the mouse finds a rectangle of the layout.
pub fn in_pixels(canvas: &Canvas<'_>, rect: Rect) -> Rect {
    let scale = canvas.scale();
    Rect::new(rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale)
}

/// Paints the background and a titled sidebar. Gives the room for the board, and the sidebar's inside.
pub fn board_and_sidebar(canvas: &mut Canvas<'_>, title: &str) -> (Rect, Rect) {
    const SIDEBAR: f32 = 236.0;
    let whole = canvas.area().inset(GAP);
    let sidebar = Rect { x: whole.right() - SIDEBAR, width: SIDEBAR, ..whole };
    let inside = sidebar.inset(GAP);
    canvas.clear(BACKGROUND);
    canvas.rounded_rect(sidebar, 12.0, PANEL);
    canvas.write(&fitted(title, HEADING, inside.width), (inside.x, inside.y + 14.0), HEADING, TEXT);
    (Rect { width: whole.width - SIDEBAR - GAP, ..whole }, inside)
}

/// The text, ending in an ellipsis if it is too wide.
pub fn fitted(text: &str, font: Font, width: f32) -> String {
    if font.measure(text) <= width {
        return text.to_owned();
    }
    let mut room = width - font.measure("…");
    let fits = |letter: &char| {
        room -= font.measure(letter.encode_utf8(&mut [0; 4]));
        room >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The text broken into lines between words, but not at a no-break space.
pub fn wrapped(text: &str, font: Font, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        match lines.last_mut() {
            Some(line) if font.measure(line) + font.measure(" ") + font.measure(word) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(fitted(word, font, width)),
        }
    }
    lines
}

/// Writes lines downwards from `top`, and gives the height that they took.
pub fn paragraph(canvas: &mut Canvas<'_>, lines: &[String], top: Point, font: Font, color: Color) {
    let leading = font.size() * 1.35;
    for (index, line) in lines.iter().enumerate() {
        canvas.write(line, top + (0.0, (index as f32 + 0.5) * leading), font, color);
    }
}

/// A seat's colour with its number on it, so that colour is never the only cue.
pub fn seat_chip(canvas: &mut Canvas<'_>, center: Point, radius: f32, number: u16, color: Color) {
    canvas.circle(center, radius, color);
    let size = radius * if number < 100 { 1.25 } else { 0.9 };
    canvas.write(&number.to_string(), center, Font::sized(size).centered(), BACKGROUND);
}

pub fn keycap_width(name: &str) -> f32 {
    (SMALL.measure(keys::symbol(name)) + 12.0).max(22.0)
}

/// Draws a key whose left edge is at `at`, and gives its width.
pub fn keycap(canvas: &mut Canvas<'_>, name: &str, at: Point, lit: Option<Color>) -> f32 {
    let cap = Rect::new(at.x, at.y - 11.0, keycap_width(name), 22.0);
    canvas.rounded_rect(Rect { y: cap.y + 2.0, ..cap }, 5.0, Color::BLACK.faded(0.5));
    canvas.rounded_rect(cap, 5.0, lit.unwrap_or(RAISED.mix(TEXT, 0.12)));
    canvas.write(
        keys::symbol(name),
        cap.center(),
        SMALL.centered(),
        if lit.is_some() { BACKGROUND } else { TEXT },
    );
    cap.width
}

/// Keys with what each does, in rows from the bottom of `area` up. Gives the height that they took.
pub fn hints(canvas: &mut Canvas<'_>, area: Rect, hints: &[(&str, &str)]) -> f32 {
    const ROW: f32 = 28.0;
    let mut places = Vec::new();
    let mut pen = Point::default();
    for (key, meaning) in hints {
        let width = keycap_width(key) + 6.0 + SMALL.measure(meaning);
        if pen.x > 0.0 && pen.x + width > area.width {
            pen = Point::new(0.0, pen.y + ROW);
        }
        places.push(pen);
        pen.x += width + GAP;
    }
    for ((key, meaning), place) in hints.iter().zip(places) {
        let at = place + (area.x, area.bottom() - pen.y - ROW / 2.0);
        let width = keycap(canvas, key, at, None);
        canvas.write(meaning, at + (width + 6.0, 0.0), SMALL, MUTED);
    }
    pen.y + ROW
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn eight_seats_differ_without_their_colours() {
        let chip = |number| {
            let mut image = Image::new(16, 16);
            seat_chip(&mut image.canvas(Rect::UNIT), Point::new(0.5, 0.5), 0.5, number, MUTED);
            image.pixels().to_vec()
        };
        assert_eq!((1..=8).map(chip).collect::<HashSet<_>>().len(), 8);
    }
}
