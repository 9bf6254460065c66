//! Simple shapes, antialiased from each pixel's distance to the edge.

use std::ops::Range;

use super::color::{over, scaled};
use super::{Canvas, Color, Point, Rect, clip};

impl Canvas<'_> {
    /// Fills a circle.
    pub fn circle(&mut self, center: impl Into<Point>, radius: f32, color: Color) {
        let (center, radius) = (self.to_pixels(center), radius * self.scale());
        for y in clip(center.y - radius - 1.0, center.y + radius + 1.0, self.height) {
            let down = (y as f32 + 0.5 - center.y).abs();
            let reach = ((radius + 1.0).powi(2) - down * down).max(0.0).sqrt();
            let columns = clip(center.x - reach, center.x + reach, self.width);
            self.shade_solid(y, columns, color, |point| radius - (point - center).length() + 0.5);
        }
    }

    /// Outlines a circle with a line of this width.
    pub fn ring(&mut self, center: impl Into<Point>, radius: f32, width: f32, color: Color) {
        let (center, radius, half) =
            (self.to_pixels(center), radius * self.scale(), width * self.scale() / 2.0);
        self.shade_around(center, radius + half, color, |distance| half - (distance - radius).abs() + 0.5);
    }

    /// A soft light that fades from its centre to nothing at `radius`.
    pub fn glow(&mut self, center: impl Into<Point>, radius: f32, color: Color) {
        let (center, radius) = (self.to_pixels(center), radius * self.scale());
        self.shade_around(center, radius, color, |distance| (1.0 - distance / radius).max(0.0).powi(2));
    }

    /// Draws a line with round ends.
    pub fn line(&mut self, from: impl Into<Point>, to: impl Into<Point>, width: f32, color: Color) {
        let (from, to, half) = (self.to_pixels(from), self.to_pixels(to), width * self.scale() / 2.0);
        let (along, reach) = (to - from, half + 1.0);
        let length_squared = along.dot(along).max(f32::EPSILON);
        for y in clip(from.y.min(to.y) - reach, from.y.max(to.y) + reach, self.height) {
            // Only the stretch of the line that comes within reach of this row can touch it.
            let x_at = |y: f32, level: f32| {
                if along.y == 0.0 {
                    level
                } else {
                    from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0)
                }
            };
            let (a, b) = (x_at(y as f32 - reach, from.x), x_at(y as f32 + 1.0 + reach, to.x));
            self.shade_solid(y, clip(a.min(b) - reach, a.max(b) + reach, self.width), color, |point| {
                let share = ((point - from).dot(along) / length_squared).clamp(0.0, 1.0);
                half - (point - from - along * share).length() + 0.5
            });
        }
    }

    /// Fills a rectangle with round corners.
    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, color: Color) {
        let rect = self.snap(rect);
        let radius = (radius * self.scale()).min(rect.width.min(rect.height) / 2.0).max(0.5);
        let core = rect.inset(radius);
        let coverage = |point: Point| {
            let nearest =
                Point::new(point.x.max(core.x).min(core.right()), point.y.max(core.y).min(core.bottom()));
            radius - (point - nearest).length() + 0.5
        };
        let whole = clip(rect.x, rect.right(), self.width);
        let middle = clip(core.x.ceil(), core.right().floor(), self.width);
        let start = middle.start.clamp(whole.start, whole.end);
        let end = middle.end.clamp(start, whole.end);
        for y in clip(rect.y, rect.bottom(), self.height) {
            self.shade(y, whole.start..start, color, coverage);
            self.fill_span(y, start..end, color);
            self.shade(y, end..whole.end, color, coverage);
        }
    }

    fn shade_around(&mut self, center: Point, radius: f32, color: Color, coverage: impl Fn(f32) -> f32) {
        let reach = radius + 1.0;
        let columns = clip(center.x - reach, center.x + reach, self.width);
        for y in clip(center.y - reach, center.y + reach, self.height) {
            self.shade(y, columns.clone(), color, |point| coverage((point - center).length()));
        }
    }

    /// Paints part of a row, each pixel by the coverage at its centre; 1 or more is full.
    /// The same for a convex shape, which is solid between any two pixels that are.
    fn shade_solid(
        &mut self,
        y: usize,
        columns: Range<usize>,
        color: Color,
        coverage: impl Fn(Point) -> f32,
    ) {
        let is_solid = |x: &usize| coverage(Point::new(*x as f32 + 0.5, y as f32 + 0.5)) >= 1.0;
        let start = columns.clone().find(is_solid).unwrap_or(columns.end);
        let end = (start..columns.end).rfind(is_solid).map_or(start, |last| last + 1);
        self.shade(y, columns.start..start, color, &coverage);
        self.fill_span(y, start..end, color);
        self.shade(y, end..columns.end, color, &coverage);
    }

    fn shade(&mut self, y: usize, columns: Range<usize>, color: Color, coverage: impl Fn(Point) -> f32) {
        let paint = color.premultiplied();
        for (x, pixel) in columns.clone().zip(&mut self.row(y)[columns]) {
            let share = (coverage(Point::new(x as f32 + 0.5, y as f32 + 0.5)) * 255.0) as u8;
            if share > 0 {
                *pixel = over(scaled(paint, share), *pixel);
            }
        }
    }
}
