//! A game's `canvas`, and its sprites.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use cabinet_sdk::{Align, Canvas, Color, Font, Image, Path, Point, Rect};
use mlua::{FromLua, FromLuaMulti, Function, Lua, LuaString, Table, Value};

use crate::script::errors::lifted;
use crate::script::meter::Meter;
use crate::sprite::{Pose, Sprites, color_of, number_of};
use crate::wording::{missing_letters, unknown};

const CALL_COST: u64 = 20;
/// For painting the whole stage once. Work goes by the share of it, so a game's limit is the same in any window.
const STAGE_COST: f32 = 30_000.0;
const SPRITE_OPTIONS: [&str; 6] = ["width", "height", "frame", "flip", "angle", "color"];

/// What is being drawn on.
pub struct Surface {
    pub image: Image,
    /// The stage's, before any camera.
    pub area: Rect,
    pub camera: (f32, f32),
    /// The last that it was moved to, and not moved back to.
    pub scrolled: Point,
}

#[derive(Default)]
pub struct Painter {
    /// Only while the game draws.
    pub surface: RefCell<Option<Surface>>,
    pub sprites: RefCell<Sprites>,
    /// Of the letters that the typeface lacks.
    pub warnings: RefCell<Vec<String>>,
}

/// One call's use of the canvas.
struct Brush<'a> {
    surface: &'a mut Surface,
    painter: &'a Painter,
    meter: &'a Meter,
}

struct Paint(Color);

impl FromLua for Paint {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let (kind, number) = (value.type_name(), lua.coerce_integer(value)?);
        let wrong = || mlua::Error::runtime(format!("a colour such as 0xff8800 expected, got {kind}"));
        number.and_then(color_of).map(Self).ok_or_else(wrong)
    }
}

impl Painter {
    /// The table of functions.
    pub fn canvas(self: &Rc<Self>, lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
        let bind = Binder { lua, painter: self, meter };
        let faded = |_: &Lua, (Paint(color), opacity): (Paint, f32)| {
            Ok(number_of(color.faded(opacity.clamp(0.0, 1.0))))
        };
        let mix = |_: &Lua, (Paint(one), Paint(other), share): (Paint, Paint, f32)| {
            Ok(number_of(one.mix(other, share.clamp(0.0, 1.0))))
        };
        let measuring = meter.clone();
        let text_width = move |_: &Lua, (text, size): (LuaString, f32)| {
            measuring.charge(CALL_COST + 2 * text.as_bytes().len() as u64)?;
            Ok(Font::sized(size).width(&text.to_string_lossy()))
        };
        lua.create_table_from([
            ("clear", bind.function(Brush::clear)?),
            ("rect", bind.function(Brush::rect)?),
            ("rounded_rect", bind.function(Brush::rounded_rect)?),
            ("circle", bind.function(Brush::circle)?),
            ("ellipse", bind.function(Brush::ellipse)?),
            ("ring", bind.function(Brush::ring)?),
            ("glow", bind.function(Brush::glow)?),
            ("line", bind.function(Brush::line)?),
            ("fill", bind.function(Brush::fill)?),
            ("stroke", bind.function(Brush::stroke)?),
            ("text", bind.function(Brush::text)?),
            ("sprite", bind.function(Brush::sprite)?),
            ("camera", bind.function(Brush::camera)?),
            ("faded", lua.create_function(faded)?),
            ("mix", lua.create_function(mix)?),
            ("text_width", lua.create_function(text_width)?),
        ])
    }
}

struct Binder<'a> {
    lua: &'a Lua,
    painter: &'a Rc<Painter>,
    meter: &'a Rc<Meter>,
}

impl Binder<'_> {
    fn function<A: FromLuaMulti + 'static>(
        &self,
        body: fn(Brush<'_>, A) -> Result<()>,
    ) -> mlua::Result<Function> {
        let (painter, meter) = (self.painter.clone(), self.meter.clone());
        self.lua.create_function(move |_, arguments| {
            let mut surface = painter.surface.borrow_mut();
            let brush = surface.as_mut().map(|surface| Brush { surface, painter: &painter, meter: &meter });
            let painted =
                brush.context("the canvas is for draw and draw_badge").and_then(|it| body(it, arguments));
            painted.map_err(|error| meter.refusal(error))
        })
    }
}

type Circle = (f32, f32, f32, Paint);
type Boxed = (f32, f32, f32, f32, Paint);

impl<'a> Brush<'a> {
    /// The canvas, once a shape within these bounds is paid for.
    fn within(self, bounds: Rect, more_work: usize) -> Result<Canvas<'a>> {
        let Surface { image, area, camera, .. } = self.surface;
        let area = Rect::new(area.x + camera.0, area.y + camera.1, area.width, area.height);
        let overlap = |from: f32, to: f32, start: f32, end: f32| (to.min(end) - from.max(start)).max(0.0);
        let across = overlap(bounds.x, bounds.right(), area.x, area.right()) / area.width;
        let down = overlap(bounds.y, bounds.bottom(), area.y, area.bottom()) / area.height;
        lifted(self.meter.charge(CALL_COST + more_work as u64 + (STAGE_COST * across * down) as u64))?;
        Ok(image.canvas(area))
    }

    fn around(self, x: f32, y: f32, reach: f32) -> Result<Canvas<'a>> {
        self.within(Rect::around((x, y), 2.0 * reach, 2.0 * reach), 0)
    }
}

impl Brush<'_> {
    fn clear(brush: Brush<'_>, Paint(color): Paint) -> Result<()> {
        brush.around(0.0, 0.0, f32::MAX / 4.0).map(|mut canvas| canvas.clear(color))
    }

    fn camera(brush: Brush<'_>, corner: (Option<f32>, Option<f32>)) -> Result<()> {
        brush.surface.camera = (corner.0.unwrap_or(0.0), corner.1.unwrap_or(0.0));
        if corner != (None, None) {
            brush.surface.scrolled = brush.surface.camera.into();
        }
        Ok(())
    }

    fn rect(brush: Brush<'_>, (x, y, width, height, Paint(color)): Boxed) -> Result<()> {
        let rect = Rect::new(x, y, width, height);
        brush.within(rect, 0).map(|mut canvas| canvas.rect(rect, color))
    }

    fn rounded_rect(
        brush: Brush<'_>,
        (x, y, width, height, radius, Paint(color)): (f32, f32, f32, f32, f32, Paint),
    ) -> Result<()> {
        let rect = Rect::new(x, y, width, height);
        brush.within(rect, 0).map(|mut canvas| canvas.rounded_rect(rect, radius, color))
    }

    fn circle(brush: Brush<'_>, (x, y, radius, Paint(color)): Circle) -> Result<()> {
        brush.around(x, y, radius).map(|mut canvas| canvas.circle((x, y), radius, color))
    }

    fn ellipse(brush: Brush<'_>, (x, y, across, down, Paint(color)): Boxed) -> Result<()> {
        let bounds = Rect::around((x, y), 2.0 * across, 2.0 * down);
        brush.within(bounds, 100).map(|mut canvas| canvas.fill(&Path::ellipse(bounds), color))
    }

    fn ring(brush: Brush<'_>, (x, y, radius, width, Paint(color)): Boxed) -> Result<()> {
        brush.around(x, y, radius + width / 2.0).map(|mut canvas| canvas.ring((x, y), radius, width, color))
    }

    fn glow(brush: Brush<'_>, (x, y, radius, Paint(color)): Circle) -> Result<()> {
        brush.around(x, y, radius).map(|mut canvas| canvas.glow((x, y), radius, color))
    }

    fn line(
        brush: Brush<'_>,
        (x1, y1, x2, y2, width, Paint(color)): (f32, f32, f32, f32, f32, Paint),
    ) -> Result<()> {
        // It is painted row by row, so it costs what an upright band of its length would.
        let length = (x2 - x1).abs() + (y2 - y1).abs() + width;
        let (area, camera) = (brush.surface.area, brush.surface.camera);
        let band = Rect::new(area.x + camera.0, area.y + camera.1, width + area.width / 200.0, length);
        brush.within(band, 0).map(|mut canvas| canvas.line((x1, y1), (x2, y2), width, color))
    }

    fn fill(brush: Brush<'_>, (points, Paint(color)): (Table, Paint)) -> Result<()> {
        let (path, bounds) = path(&points, &brush)?;
        brush.within(bounds, 0).map(|mut canvas| canvas.fill(&path, color))
    }

    fn stroke(brush: Brush<'_>, (points, width, Paint(color)): (Table, f32, Paint)) -> Result<()> {
        let (path, bounds) = path(&points, &brush)?;
        brush.within(bounds.inset(-width / 2.0), 0).map(|mut canvas| canvas.stroke(&path, width, color))
    }

    fn text(
        brush: Brush<'_>,
        (text, x, y, size, Paint(color), align): (LuaString, f32, f32, f32, Paint, Option<String>),
    ) -> Result<()> {
        let font = Font::sized(size).aligned(match align.as_deref().unwrap_or("left") {
            "left" => Align::Left,
            "center" => Align::Center,
            "right" => Align::Right,
            other => return Err(unknown("alignment", other, ["left", "center", "right"])),
        });
        let (text, letters) = (text.to_string_lossy(), text.as_bytes().len());
        brush.painter.warnings.borrow_mut().extend(missing_letters(&text));
        let bounds = Rect::around((x, y), 2.0 * size * letters as f32, size);
        brush.within(bounds, 20 * letters).map(|mut canvas| canvas.text(&text, (x, y), font, color))
    }

    fn sprite(brush: Brush<'_>, (name, x, y, options): (String, f32, f32, Option<Table>)) -> Result<()> {
        let sprites = brush.painter.sprites.borrow();
        let sprite = sprites.get(&name)?;
        let mut pose = Pose::PLAIN;
        let (mut width, mut height) = (None, None);
        for entry in options.iter().flat_map(Table::pairs::<String, Value>) {
            let (key, value) = lifted(entry)?;
            let number =
                || value.as_f64().or(value.as_i64().map(|it| it as f64)).context("it must be a number");
            let mut set = || {
                match key.as_str() {
                    "width" => width = Some(number()? as f32),
                    "height" => height = Some(number()? as f32),
                    "frame" => pose.frame = number()?,
                    "angle" => pose.angle = number()? as f32,
                    "flip" => pose.is_flipped = value != Value::Boolean(false),
                    "color" => pose.color = color_of(number()? as i64).context("it must be 0xRRGGBB")?,
                    _ => bail!("a sprite has no such option; valid: {}", SPRITE_OPTIONS.join(", ")),
                }
                Ok(())
            };
            set().context(key.clone())?;
        }
        let (across, down) = sprite.size();
        let scale = width.map(|it| it / across).or(height.map(|it| it / down)).unwrap_or(1.0);
        let place = Rect::new(x, y, width.unwrap_or(scale * across), height.unwrap_or(scale * down));
        let (area, reach) = (brush.surface.area, place.width.abs() + place.height.abs());
        let shown = Rect::new(
            area.x + brush.surface.camera.0,
            area.y + brush.surface.camera.1,
            area.width,
            area.height,
        );
        if !shown.inset(-reach / 2.0).contains(place.center()) {
            return lifted(brush.meter.charge(CALL_COST));
        }
        // All of it is painted, however little shows.
        let share = (if pose.angle == 0.0 { place.width * place.height } else { reach * reach }
            / (area.width * area.height))
            .abs();
        brush
            .within(place, (STAGE_COST * share).min(1e9) as usize)
            .map(|mut canvas| sprite.draw(place, pose, &mut canvas))
    }
}

/// With its bounds.
fn path(points: &Table, brush: &Brush<'_>) -> Result<(Path, Rect)> {
    const POINT_COST: f32 = 200.0;
    /// For an edge as high as the stage, which is met again in each row.
    const EDGE_COST: f32 = 5000.0;
    const FORM: &str = "a path is a list of points { x, y }, and of curves { control_x, control_y, x, y }";
    let (mut path, mut low, mut high) = (None::<Path>, (f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
    let mut last_y = None;
    for point in points.sequence_values::<Table>() {
        let point = point.ok().context(FORM)?;
        let numbers: mlua::Result<Vec<f32>> = match point.raw_len() {
            0 => ["x", "y"].into_iter().map(|key| point.raw_get(key)).collect(),
            _ => point.sequence_values().take(5).collect(),
        };
        let numbers = numbers.ok().context(FORM)?;
        path = Some(match (path, &numbers[..]) {
            (None, &[x, y]) => Path::start((x, y)),
            (Some(path), &[x, y]) => path.line_to((x, y)),
            (Some(path), &[control_x, control_y, x, y]) => path.curve_to((control_x, control_y), (x, y)),
            _ => bail!(FORM),
        });
        for &[x, y] in numbers.as_chunks().0 {
            let height = ((y - last_y.replace(y).unwrap_or(y)).abs() / brush.surface.area.height).min(1.0);
            lifted(brush.meter.charge((POINT_COST + EDGE_COST * height) as u64))?;
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
    }
    let path = path.unwrap_or_else(|| Path::start((0.0, 0.0)));
    let path = if lifted(points.raw_get("closed"))? { path.close() } else { path };
    Ok((path, Rect::new(low.0, low.1, high.0 - low.0, high.1 - low.1)))
}
