//! The framebuffer: antialiased shapes, sprites and text, in the game's own coordinates.

mod color;
mod geometry;
mod image;
mod path;
mod shapes;
mod text;

use std::ops::Range;

pub use color::{Color, Pixel};
pub use geometry::{Point, Rect};
pub use image::Image;
pub use path::Path;
pub use text::{Align, Font};

/// Pixels to draw on. Every position and size is in the units of [`Canvas::area`], so a picture
/// is crisp at whatever size the host asks for. Whatever falls outside is clipped.
#[derive(Debug)]
pub struct Canvas<'a> {
    pixels: &'a mut [Pixel],
    width: usize,
    height: usize,
    area: Rect,
    scale: Point,
}

impl<'a> Canvas<'a> {
    /// A canvas that shows `area` on these pixels, which are rows of `width`.
    pub fn new(pixels: &'a mut [Pixel], width: u32, area: Rect) -> Self {
        let width = width as usize;
        let height = pixels.len().checked_div(width).unwrap_or(0);
        let scale = Point::new(width as f32 / area.width, height as f32 / area.height);
        Self { pixels, width, height, area, scale }
    }

    /// What the canvas shows.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// Pixels for each unit.
    pub fn scale(&self) -> f32 {
        self.scale.x.min(self.scale.y)
    }

    /// The raw pixels, row after row.
    pub fn pixels(&mut self) -> &mut [Pixel] {
        self.pixels
    }

    /// Where a point lies, in pixels from the top left corner.
    pub fn to_pixels(&self, point: impl Into<Point>) -> Point {
        let point = point.into();
        Point::new((point.x - self.area.x) * self.scale.x, (point.y - self.area.y) * self.scale.y)
    }

    /// Replaces every pixel.
    pub fn clear(&mut self, color: Color) {
        self.pixels.fill(color.premultiplied());
    }

    /// Fills a rectangle, snapped to whole pixels so that neighbours meet without a seam.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        let snapped = self.snap(rect);
        for y in clip(snapped.y, snapped.bottom(), self.height) {
            self.fill_span(y, clip(snapped.x, snapped.right(), self.width), color);
        }
    }

    /// A rectangle's place in whole pixels.
    fn snap(&self, rect: Rect) -> Rect {
        let (from, to) = (self.to_pixels((rect.x, rect.y)), self.to_pixels((rect.right(), rect.bottom())));
        Rect::new(
            from.x.round(),
            from.y.round(),
            to.x.round() - from.x.round(),
            to.y.round() - from.y.round(),
        )
    }

    fn row(&mut self, y: usize) -> &mut [Pixel] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    fn fill_span(&mut self, y: usize, columns: Range<usize>, color: Color) {
        let (span, paint) = (&mut self.row(y)[columns], color.premultiplied());
        if color.a == u8::MAX {
            span.fill(paint);
        } else {
            span.iter_mut().for_each(|pixel| *pixel = color::over(paint, *pixel));
        }
    }
}

/// The pixels of `0..len` that the stretch touches.
fn clip(from: f32, to: f32, len: usize) -> Range<usize> {
    let end = (to.ceil() as usize).min(len);
    (from as usize).min(end)..end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ink(draw: impl FnOnce(&mut Canvas<'_>)) -> f32 {
        let mut image = Image::new(100, 100);
        draw(&mut image.canvas(Rect::new(0.0, 0.0, 10.0, 10.0)));
        image.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>() / 100.0
    }

    #[test]
    fn shapes_cover_their_true_area() {
        use std::f32::consts::PI;
        let (white, square) = (Color::WHITE, Rect::new(1.0, 1.0, 4.0, 4.0));
        for (found, expected) in [
            (ink(|canvas| canvas.rect(square, white)), 16.0),
            (ink(|canvas| canvas.circle((5.03, 5.0), 2.0, white)), 4.0 * PI),
            (ink(|canvas| canvas.circle((0.0, 0.0), 2.0, white)), PI),
            (ink(|canvas| canvas.ring((5.0, 5.0), 2.0, 0.5, white)), 2.0 * PI),
            (ink(|canvas| canvas.rounded_rect(square, 1.0, white)), 12.0 + PI),
            (ink(|canvas| canvas.line((1.0, 1.0), (4.0, 5.0), 1.0, white)), 5.0 + PI / 4.0),
            (ink(|canvas| canvas.fill(&Path::polygon([(0.0, 0.0), (4.0, 0.0), (0.0, 4.0)]), white)), 8.0),
            (ink(|canvas| canvas.sprite("all", square, |sprite| sprite.clear(white))), 16.0),
        ] {
            assert!((found - expected).abs() < 0.1, "{found} is not {expected}");
        }
    }

    #[test]
    fn absurd_positions_and_sizes_draw_nothing() {
        for bad in [f32::NAN, f32::INFINITY, -1e30, 1e30] {
            let drawn = ink(|canvas| {
                canvas.circle((bad, 1.0), 1.0, Color::WHITE);
                canvas.line((bad, bad), (bad, bad), 1.0, Color::WHITE);
                canvas.text("x", (bad, 1.0), Font::sized(2.0), Color::WHITE);
                canvas.text("x", (1.0, 1.0), Font::sized(bad), Color::WHITE);
                canvas.sprite(0, Rect::new(bad, 0.0, 1.0, 1.0), |sprite| sprite.clear(Color::WHITE));
            });
            assert_eq!(drawn, 0.0, "{bad}");
        }
    }

    #[test]
    fn accented_letters_have_their_marks() {
        let letter =
            |text| ink(|canvas| canvas.text(text, (5.0, 5.0), Font::sized(6.0).centered(), Color::WHITE));
        assert!(letter("ř") > letter("r") && letter("r") > 1.0);
    }
}
