//! What a bot draws over the board for its writer.

use cabinet_sdk::{Canvas, Color, Font, Point};

/// Part of a bot's overlay, in the game's coordinates. With no colour it takes the seat's.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    Line { from: Point, to: Point, color: Option<Color> },
    Circle { center: Point, radius: f32, color: Option<Color> },
    Text { at: Point, text: String, color: Option<Color> },
}

/// `canvas` is in the game's coordinates; pens and text keep their size on screen.
pub fn draw_overlay(canvas: &mut Canvas<'_>, shapes: &[Shape], usual: Color) {
    let pen = canvas.area().height / 320.0;
    for shape in shapes {
        match shape {
            Shape::Line { from, to, color } => canvas.line(*from, *to, pen, color.unwrap_or(usual)),
            Shape::Circle { center, radius, color } => {
                canvas.ring(*center, *radius, pen, color.unwrap_or(usual))
            }
            Shape::Text { at, text, color } => {
                let font = Font::sized(8.0 * pen).centered();
                canvas.text(text, *at + (pen / 2.0, pen / 2.0), font, Color::BLACK);
                canvas.text(text, *at, font, color.unwrap_or(usual));
            }
        }
    }
}
