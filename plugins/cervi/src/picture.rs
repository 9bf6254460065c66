//! The floor, the walls and the trails, painted once and then only where they change.

use std::cell::RefCell;
use std::ops::Range;

use cabinet_sdk::{Canvas, Color, Image, Layer, Point, Rect, Seat};

use crate::Cervi;
use crate::arena::{Arena, Wall};
use crate::trail::Dot;

const FLOOR_CENTER: Color = Color::hex(0x131a2e);
const FLOOR_CORNER: Color = Color::hex(0x070912);
const GRID: Color = Color::hex(0x8fa8ff).faded(0.045);
const GRID_SPACING: usize = 40;
const RIM: Color = Color::hex(0x6678ad);
const WALL: Color = Color::hex(0x293353);
const TRAIL_RADIUS: f32 = 2.0;
const HALO_RADIUS: f32 = 6.0;
/// A server draws at one size for browsers and at another for its own window, and a mod may part each in two.
const SHEETS_KEPT: usize = 4;

thread_local! {
    /// The latest first. They outlast a round, whose copies mostly differ only in where their trails end.
    static SHEETS: RefCell<Vec<Sheet>> = RefCell::default();
}

/// Shows all of it, the floor alone, or what stands on that.
pub fn show(game: &Cervi, layer: Option<Layer>, canvas: &mut Canvas<'_>) {
    SHEETS.with_borrow_mut(|sheets| {
        let fitting = sheets
            .iter()
            .position(|it| it.image.size() == canvas.size() && it.area == canvas.area() && it.layer == layer);
        let mut sheet = match fitting.map(|index| sheets.remove(index)) {
            Some(sheet) if layer == Some(Layer::Floor) || sheet.suits(game) => sheet,
            _ => Sheet::new(game, layer, canvas),
        };
        if layer != Some(Layer::Floor) {
            sheet.take_back_dots(game);
            sheet.add_new_dots(game);
            sheet.add_new_walls(&game.arena.walls);
        }
        let pixels = sheet.image.pixels();
        match layer {
            Some(Layer::Pieces) => canvas.image(&sheet.image, sheet.area),
            _ => canvas.pixels()[..pixels.len()].copy_from_slice(pixels),
        }
        sheets.insert(0, sheet);
        sheets.truncate(SHEETS_KEPT);
    });
}

struct Sheet {
    image: Image,
    area: Rect,
    layer: Option<Layer>,
    /// What is on it.
    trails: Vec<(Color, Vec<Dot>)>,
    walls: Vec<Wall>,
    /// The same with no trails.
    bare: Image,
}

impl Sheet {
    fn new(game: &Cervi, layer: Option<Layer>, canvas: &Canvas<'_>) -> Self {
        let (mut image, area) = (Image::new(canvas.size().0, canvas.size().1), canvas.area());
        if layer != Some(Layer::Pieces) {
            image = floor(canvas.size());
            paint_grid_and_rim(&game.arena, &mut image.canvas(area));
        }
        let trails = Seat::all().take(game.trails.len()).map(|seat| (game.teams.color(seat), Vec::new()));
        Self { bare: image.clone(), image, area, layer, trails: trails.collect(), walls: Vec::new() }
    }

    fn suits(&self, game: &Cervi) -> bool {
        let colors = Seat::all().take(game.trails.len()).map(|seat| game.teams.color(seat));
        game.arena.walls.starts_with(&self.walls) && colors.eq(self.trails.iter().map(|(color, _)| *color))
    }

    /// Wipes out the dots that this round doesn't have, and paints their neighbours again.
    fn take_back_dots(&mut self, game: &Cervi) {
        let (mut canvas, mut wiped) = (self.image.canvas(self.area), Vec::new());
        for (trail, (_, painted)) in game.trails.iter().zip(&mut self.trails) {
            let kept = painted.iter().zip(trail.dots()).take_while(|(then, now)| then == now).count();
            let stretches = stretches(painted, kept).map(|it| reach_of(it, &canvas));
            wiped.extend(stretches.reduce(|one, other| {
                [0, 1].map(|axis| one[axis].start.min(other[axis].start)..one[axis].end.max(other[axis].end))
            }));
            painted.truncate(kept);
        }
        let width = canvas.size().0 as usize;
        for [columns, rows] in wiped.iter().filter(|[columns, _]| !columns.is_empty()) {
            for row in rows.clone().map(|y| y * width + columns.start..y * width + columns.end) {
                canvas.pixels()[row.clone()].copy_from_slice(&self.bare.pixels()[row]);
            }
        }
        for (color, painted) in self.trails.iter().filter(|_| !wiped.is_empty()) {
            for stretch in stretches(painted, 0) {
                let reach = reach_of(stretch, &canvas);
                let meets =
                    |it: &Reach| it.iter().zip(&reach).all(|(a, b)| a.start < b.end && b.start < a.end);
                if wiped.iter().any(meets) {
                    brighten(&mut canvas, stretch, *color);
                }
            }
        }
    }

    /// Paints every wall again, all the outlines first, so that overlapping walls read as one.
    fn add_new_walls(&mut self, walls: &[Wall]) {
        if self.walls.len() < walls.len() {
            for mut canvas in [self.image.canvas(self.area), self.bare.canvas(self.area)] {
                for (inset, color) in [(0.0, RIM), (rim_width(&canvas), WALL)] {
                    walls.iter().for_each(|wall| paint_wall(*wall, inset, color, &mut canvas));
                }
            }
            walls.clone_into(&mut self.walls);
        }
    }

    fn add_new_dots(&mut self, game: &Cervi) {
        let mut canvas = self.image.canvas(self.area);
        for (trail, (color, painted)) in game.trails.iter().zip(&mut self.trails) {
            stretches(trail.dots(), painted.len()).for_each(|it| brighten(&mut canvas, it, *color));
            painted.extend(&trail.dots()[painted.len()..]);
        }
    }
}

/// Columns and rows of pixels.
type Reach = [Range<usize>; 2];

/// Each dot from the first on, after the one that leads to it.
fn stretches(dots: &[Dot], first: usize) -> impl Iterator<Item = [Dot; 2]> {
    (first..dots.len()).map(|index| {
        let (before, dot) = (dots[index.saturating_sub(1)], dots[index]);
        [if before.adjoins(dot) { before } else { dot }, dot]
    })
}

fn halo_of(canvas: &Canvas<'_>) -> f32 {
    (HALO_RADIUS * canvas.scale()).max(1.5)
}

fn reach_of(stretch: [Dot; 2], canvas: &Canvas<'_>) -> Reach {
    let ([from, to], halo) = (stretch.map(|it| canvas.to_pixels(it.to_point())), halo_of(canvas));
    [(from.x, to.x, canvas.size().0), (from.y, to.y, canvas.size().1)]
        .map(|(a, b, len)| (a.min(b) - halo) as usize..((a.max(b) + halo + 1.0) as usize).min(len as usize))
}

fn floor((width, height): (u32, u32)) -> Image {
    let shades: [Color; 64] = std::array::from_fn(|step| FLOOR_CENTER.mix(FLOOR_CORNER, step as f32 / 63.0));
    let squared = |at: u32, extent: u32| (at as f32 / extent as f32 - 0.5).powi(2);
    Image::from_fn(width, height, |x, y| shades[((squared(x, width) + squared(y, height)) * 126.0) as usize])
}

fn paint_grid_and_rim(arena: &Arena, canvas: &mut Canvas<'_>) {
    let (width, height, hair) = (arena.width as f32, arena.height as f32, 1.0 / canvas.scale());
    let grid = |extent: i32| (extent / 2 % GRID_SPACING as i32..extent).step_by(GRID_SPACING);
    grid(arena.width).for_each(|x| canvas.rect(Rect::new(x as f32, -0.5, hair, height), GRID));
    grid(arena.height).for_each(|y| canvas.rect(Rect::new(-0.5, y as f32, width, hair), GRID));

    for (depth, color) in [(6.0, RIM.faded(0.08)), (3.5, RIM.faded(0.14)), (rim_width(canvas), RIM)] {
        canvas.rect(Rect::new(-0.5, -0.5, width, depth), color);
        canvas.rect(Rect::new(-0.5, height - 0.5 - depth, width, depth), color);
        canvas.rect(Rect::new(-0.5, -0.5, depth, height), color);
        canvas.rect(Rect::new(width - 0.5 - depth, -0.5, depth, height), color);
    }
}

fn rim_width(canvas: &Canvas<'_>) -> f32 {
    canvas.scale().recip().max(1.5)
}

fn paint_wall(wall: Wall, inset: f32, color: Color, canvas: &mut Canvas<'_>) {
    match wall {
        Wall::Rectangle { x, y, width, height } => {
            let outline = Rect::new(x as f32 - 0.5, y as f32 - 0.5, width as f32, height as f32);
            if outline.width.min(outline.height) > 2.0 * inset {
                canvas.rect(outline.inset(inset), color);
            }
        }
        Wall::Circle { x, y, radius } => {
            canvas.circle((x as f32, y as f32), radius as f32 + 0.5 - inset, color)
        }
    }
}

/// Paints a stretch of trail. The brighter value wins, so the order of painting doesn't matter.
fn brighten(canvas: &mut Canvas<'_>, stretch: [Dot; 2], color: Color) {
    let ([from, to], [columns, rows]) =
        (stretch.map(|it| canvas.to_pixels(it.to_point())), reach_of(stretch, canvas));
    let (along, halo, width) = (to - from, halo_of(canvas), canvas.size().0);
    let (radius, length_squared) =
        ((TRAIL_RADIUS * canvas.scale()).max(0.9), along.dot(along).max(f32::EPSILON));
    let pixels = canvas.pixels();
    for y in rows {
        for x in columns.clone() {
            let offset = Point::new(x as f32 + 0.5, y as f32 + 0.5) - from;
            let distance = (offset - along * (offset.dot(along) / length_squared).clamp(0.0, 1.0)).length();
            let body =
                (radius - distance + 0.25).min(1.0) * (1.0 - 0.25 * (distance / radius).min(1.0).powi(2));
            let light = body.max(0.42 * (1.0 - distance / halo));
            let pixel = &mut pixels[y * width as usize + x];
            for (channel, full) in pixel.iter_mut().zip([color.r, color.g, color.b, u8::MAX]) {
                *channel = (*channel).max((f32::from(full) * light) as u8);
            }
        }
    }
}
