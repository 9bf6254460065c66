//! Text in any script. What the bundled typeface lacks is shaped and drawn with the system's fonts.

use std::cell::RefCell;

use cabinet_sdk::{Align, Canvas, Color, Font, Image, Point, Rect};
use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap, fontdb};

/// Of the font's size, with room for marks above and below.
const LINE_HEIGHT: f32 = 2.0;
/// How far the baseline lies below the middle of the capitals, in the same measure.
const BASELINE: f32 = 0.36;
/// A text stays shaped until so many others have been asked for.
const SHAPES_KEPT: u64 = 256;

thread_local! {
    /// Finding the system's fonts takes a moment, so that waits until one is needed.
    static FONTS: RefCell<(FontSystem, SwashCache)> = {
        let bundled = fontdb::Source::Binary(std::sync::Arc::new(Font::FILE));
        RefCell::new((FontSystem::new_with_fonts([bundled]), SwashCache::new()))
    };
}

pub trait Measure {
    /// Like [`Font::width`].
    fn measure(self, text: &str) -> f32;
}

impl Measure for Font {
    fn measure(self, text: &str) -> f32 {
        if Self::covers(text) {
            return self.width(text);
        }
        FONTS.with_borrow_mut(|(fonts, _)| width_and_baseline(&shaped(fonts, text, self.size())).0)
    }
}

pub trait Write {
    /// Like [`Canvas::text`].
    fn write(&mut self, text: &str, anchor: impl Into<Point>, font: Font, color: Color);
}

impl Write for Canvas<'_> {
    fn write(&mut self, text: &str, anchor: impl Into<Point>, font: Font, color: Color) {
        let (anchor, scale) = (anchor.into(), self.scale());
        if Font::covers(text) || !(1.0..=400.0).contains(&(font.size() * scale)) {
            return self.text(text, anchor, font, color);
        }
        let (image, baseline) = render(text, font.size() * scale, color);
        let (width, height) = (image.size().0 as f32 / scale, image.size().1 as f32 / scale);
        let share = [Align::Left, Align::Center].iter().position(|&it| font.aligned(it) == font).unwrap_or(2);
        let top = anchor.y + font.size() * BASELINE - baseline / scale;
        self.image(&image, Rect::new(anchor.x - width * share as f32 / 2.0, top, width, height));
    }
}

/// One line, and how far down its baseline is.
fn render(text: &str, size: f32, color: Color) -> (Image, f32) {
    FONTS.with_borrow_mut(|(fonts, glyphs)| {
        let mut line = shaped(fonts, text, size);
        let (width, baseline) = width_and_baseline(&line);
        let (width, height) = (width.ceil() as u32, (size * LINE_HEIGHT).ceil() as u32);
        let mut image = Image::new(width, height);
        line.draw(fonts, glyphs, cosmic_text::Color::rgb(color.r, color.g, color.b), |x, y, _, _, ink| {
            if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
                let pixel = &mut image.pixels_mut()[y as usize * width as usize + x as usize];
                let a = (u16::from(ink.a()) * u16::from(color.a) / 255) as u8;
                if a > pixel[3] {
                    *pixel = Color { r: ink.r(), g: ink.g(), b: ink.b(), a }.premultiplied();
                }
            }
        });
        (image, baseline)
    })
}

fn shaped(fonts: &mut FontSystem, text: &str, size: f32) -> Buffer {
    let mut line = Buffer::new_empty(Metrics::new(size, size * LINE_HEIGHT));
    line.set_wrap(Wrap::None);
    let style = Attrs::new().family(Family::Name("Inter")).weight(Weight::SEMIBOLD);
    line.set_text(text, &style, Shaping::Advanced, Some(cosmic_text::Align::Left));
    line.shape_until_scroll(fonts, false);
    fonts.shape_run_cache.trim(SHAPES_KEPT);
    line
}

fn width_and_baseline(line: &Buffer) -> (f32, f32) {
    line.layout_runs().next().map_or((0.0, 0.0), |run| (run.line_w, run.line_y))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    #[ignore = "needs fonts for Chinese, Japanese, Korean and Arabic"]
    fn names_in_other_scripts_have_their_own_shapes() {
        let drawn = |name: &str| {
            let mut image = Image::new(120, 40);
            image.canvas(Rect::new(0.0, 0.0, 120.0, 40.0)).write(
                name,
                (5.0, 20.0),
                Font::sized(20.0),
                Color::WHITE,
            );
            image.pixels().to_vec()
        };
        let names = ["", "???", "さくら", "ゆうき", "김민준", "이서연", "王小明", "李小龙", "علي", "نور"];
        assert_eq!(names.map(drawn).into_iter().collect::<HashSet<_>>().len(), names.len());
    }
}
