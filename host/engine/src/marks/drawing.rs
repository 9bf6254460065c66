//! How a mark looks.

use cabinet_sdk::{Canvas, Color, Font, Path, Point, Rect, Stage};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::icons::{INK, Icon};
use super::{Mark, Shape};

const USUAL_COLOR: Color = Color::hex(0xffd24a);

impl Mark {
    /// Draws it in the game's coordinates. With no `color`, an icon has its own.
    pub(crate) fn draw(&self, color: Option<Color>, stage: &Stage, canvas: &mut Canvas<'_>) {
        let (bounds, (shape, icon)) = (self.bounds(stage), self.looks());
        let tint = color.or(icon.map(Icon::color)).unwrap_or(USUAL_COLOR);
        if let Some(shape) = shape {
            let line =
                (bounds.width.min(bounds.height) * 0.08).min(3.5 / stage.unit).max(1.0 / canvas.scale());
            draw_shape(shape, bounds.inset(line / 2.0), line, tint, canvas);
        }
        if let Some(icon) = icon {
            let side = bounds.width.min(bounds.height) * if shape.is_some() { 0.7 } else { 1.0 };
            canvas.sprite((icon, tint), Rect::around(self.center(), side, side), |it| icon.paint(tint, it));
        }
        if let Some(text) = &self.text {
            let font = Font::sized(self.text_size(stage)).centered();
            let drop = if icon.is_some() { bounds.height / 2.0 + font.size() * 0.45 } else { 0.0 };
            draw_text(text, self.center() + (0.0, drop), font, color.unwrap_or(Color::WHITE), canvas);
        }
    }

    /// Text that goes with a shape or an icon is a label, and smaller.
    pub(super) fn text_size(&self, stage: &Stage) -> f32 {
        self.bounds(stage).height * if self.looks() == (None, None) { 1.0 } else { 0.45 }
    }

    /// With no shape or icon given, it is the one that its kind names. With no text either, it is a circle.
    fn looks(&self) -> (Option<Shape>, Option<Icon>) {
        match (self.shape.or_else(|| named(&self.kind)), self.icon.or_else(|| named(&self.kind))) {
            (None, None) if self.text.is_none() => (Some(Shape::Circle), None),
            looks => looks,
        }
    }
}

/// Paints a mod's badge over the unit square: the icon of its name, or else its initial.
pub fn draw_badge(name: &str, canvas: &mut Canvas<'_>) {
    match named::<Icon>(name).or_else(|| named(name.strip_suffix('s')?)) {
        Some(icon) => icon.paint(icon.color(), canvas),
        None => {
            let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
            canvas.circle(Rect::UNIT.center(), 0.5, USUAL_COLOR);
            canvas.text(&initial, Rect::UNIT.center(), Font::sized(0.7).centered(), INK);
        }
    }
}

fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)).ok()
}

/// It is see-through, since it lies over whoever stands there.
fn draw_shape(shape: Shape, bounds: Rect, line: f32, tint: Color, canvas: &mut Canvas<'_>) {
    let outline = match shape {
        Shape::Circle | Shape::Ring => Path::ellipse(bounds),
        Shape::Rect => rounded(bounds, (2.5 * line).min(bounds.width.min(bounds.height) / 2.0)),
    };
    if shape != Shape::Ring {
        canvas.fill(&outline, tint.faded(0.22));
        canvas.stroke(&outline, 3.0 * line, tint.faded(0.2));
    }
    canvas.stroke(&outline, 1.6 * line, INK.faded(0.55));
    canvas.stroke(&outline, line, tint);
}

fn rounded(bounds: Rect, radius: f32) -> Path {
    let (left, top, right, bottom) = (bounds.x, bounds.y, bounds.right(), bounds.bottom());
    Path::start((left + radius, top))
        .line_to((right - radius, top))
        .curve_to((right, top), (right, top + radius))
        .line_to((right, bottom - radius))
        .curve_to((right, bottom), (right - radius, bottom))
        .line_to((left + radius, bottom))
        .curve_to((left, bottom), (left, bottom - radius))
        .line_to((left, top + radius))
        .curve_to((left, top), (left + radius, top))
        .close()
}

/// With a dark edge, so that it can be read on any ground.
fn draw_text(text: &str, center: Point, font: Font, color: Color, canvas: &mut Canvas<'_>) {
    for turn in 0..8u8 {
        let offset = Point::polar(f32::from(turn) * std::f32::consts::FRAC_PI_4, font.size() * 0.07);
        canvas.text(text, center + offset, font, INK);
    }
    canvas.text(text, center, font, color);
}
