use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, PixmapMut, Stroke, Transform};

use super::{Canvas, Color, Point, Rect};

/// An outline of lines and curves. Paths are slower than the simple shapes, so put detailed art
/// in a [`Canvas::sprite`].
#[derive(Clone, Debug)]
pub struct Path(PathBuilder);

impl Path {
    /// A path that starts here.
    pub fn start(at: impl Into<Point>) -> Self {
        let (at, mut builder) = (at.into(), PathBuilder::new());
        builder.move_to(at.x, at.y);
        Self(builder)
    }

    /// A closed path through the corners.
    pub fn polygon<P: Into<Point>>(corners: impl IntoIterator<Item = P>) -> Self {
        let mut corners = corners.into_iter();
        let start = Self::start(corners.next().map(Into::into).unwrap_or_default());
        corners.fold(start, Self::line_to).close()
    }

    /// The ellipse that fills a rectangle.
    pub fn ellipse(bounds: Rect) -> Self {
        let mut builder = PathBuilder::new();
        if let Some(oval) = tiny_skia::Rect::from_xywh(bounds.x, bounds.y, bounds.width, bounds.height) {
            builder.push_oval(oval);
        }
        Self(builder)
    }

    /// Goes on in a straight line.
    pub fn line_to(mut self, to: impl Into<Point>) -> Self {
        let to = to.into();
        self.0.line_to(to.x, to.y);
        self
    }

    /// Goes on in a curve that is pulled towards `control`.
    pub fn curve_to(mut self, control: impl Into<Point>, to: impl Into<Point>) -> Self {
        let (control, to) = (control.into(), to.into());
        self.0.quad_to(control.x, control.y, to.x, to.y);
        self
    }

    /// Goes back to the start.
    pub fn close(mut self) -> Self {
        self.0.close();
        self
    }
}

impl Canvas<'_> {
    /// Fills the inside of a path.
    pub fn fill(&mut self, path: &Path, color: Color) {
        self.with_skia(path, color, |pixmap, path, paint| {
            pixmap.fill_path(path, paint, FillRule::Winding, Transform::identity(), None);
        });
    }

    /// Follows a path with a round pen of this width.
    pub fn stroke(&mut self, path: &Path, width: f32, color: Color) {
        let width = width * self.scale();
        let pen = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        self.with_skia(path, color, |pixmap, path, paint| {
            pixmap.stroke_path(path, paint, &pen, Transform::identity(), None);
        });
    }

    fn with_skia(
        &mut self,
        path: &Path,
        color: Color,
        draw: impl FnOnce(&mut PixmapMut, &tiny_skia::Path, &Paint),
    ) {
        let to_pixels =
            Transform::from_scale(self.scale.x, self.scale.y).pre_translate(-self.area.x, -self.area.y);
        let path = path.0.clone().finish().and_then(|path| path.transform(to_pixels));
        let (width, height) = self.size();
        let pixmap = PixmapMut::from_bytes(self.pixels.as_flattened_mut(), width, height);
        if let (Some(path), Some(mut pixmap)) = (path, pixmap) {
            let mut paint = Paint::default();
            paint.set_color_rgba8(color.r, color.g, color.b, color.a);
            draw(&mut pixmap, &path, &paint);
        }
    }
}
