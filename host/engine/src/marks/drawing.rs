//! How a mark looks.

use cabinet_sdk::{Canvas, Color, Font, Path, Point, Rect, Stage};

use super::icons::{INK, Icon, named};
use super::{Facing, Mark, Shape};
use crate::sprite::{Pose, Sprite};

const USUAL_COLOR: Color = Color::hex(0xffd24a);

/// Where and how a mark is shown at one moment.
pub struct Placing<'a> {
    pub center: Point,
    /// The way that its piece faces, in degrees.
    pub facing: f32,
    /// With none, an icon has its own.
    pub color: Option<Color>,
    pub sprite: Option<&'a Sprite>,
    /// Since the round began.
    pub seconds: f64,
}

impl Mark {
    /// Draws it in the game's coordinates.
    pub(crate) fn draw(&self, placing: &Placing<'_>, stage: &Stage, canvas: &mut Canvas<'_>) {
        let (center, Rect { width, height, .. }) =
            (placing.center + self.offset.unwrap_or_default(), self.bounds(stage));
        let (bounds, (shape, icon)) = (Rect::around(center, width, height), self.looks());
        let tint = placing.color.or(icon.map(Icon::color)).unwrap_or(USUAL_COLOR);
        if let Some(shape) = shape {
            let line = (width.min(height) * 0.08).min(3.5 / stage.unit).max(1.0 / canvas.scale());
            draw_shape(shape, bounds.inset(line / 2.0), line, tint, canvas);
        }
        if let Some(sprite) = placing.sprite {
            // It keeps its proportions within the mark's bounds, unless it is given both sides.
            let (across, down) = sprite.size();
            let scale = (width / across).min(height / down);
            let is_stretched = self.width.is_some() && self.height.is_some();
            let place =
                if is_stretched { bounds } else { Rect::around(center, across * scale, down * scale) };
            sprite.draw(place, Pose { color: tint, ..self.pose(placing) }, canvas);
        }
        if let Some(icon) = icon {
            let side = width.min(height) * if shape.is_some() { 0.7 } else { 1.0 };
            icon.draw(Rect::around(center, side, side), tint, canvas);
        }
        if let Some(text) = &self.text {
            let font = Font::sized(self.text_size(stage)).centered();
            let drop =
                if icon.is_some() || self.sprite.is_some() { height / 2.0 + font.size() * 0.45 } else { 0.0 };
            draw_text(text, center + (0.0, drop), font, placing.color.unwrap_or(Color::WHITE), canvas);
        }
    }

    fn pose(&self, &Placing { facing, seconds, .. }: &Placing<'_>) -> Pose {
        let looks_left = self.face.is_some() && (90.5..269.5).contains(&facing.rem_euclid(360.0));
        let turn = match self.face {
            Some(Facing::Turn) if looks_left => facing - 180.0,
            Some(Facing::Turn) => facing,
            _ => 0.0,
        };
        Pose {
            frame: self.frame.unwrap_or(1.0) + self.fps.unwrap_or(0.0) * seconds,
            is_flipped: self.flip != looks_left,
            angle: self.angle.unwrap_or(0.0) + turn,
            ..Pose::PLAIN
        }
    }

    /// Text that goes with a shape or an icon is a label, and smaller.
    pub(super) fn text_size(&self, stage: &Stage) -> f32 {
        self.bounds(stage).height
            * if self.looks() == (None, None) && self.sprite.is_none() { 1.0 } else { 0.45 }
    }

    /// With no shape, icon or sprite given, it is the one that its kind names. With no text either, it is a circle.
    fn looks(&self) -> (Option<Shape>, Option<Icon>) {
        if self.sprite.is_some() {
            return (self.shape, self.icon);
        }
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
