//! The lawn, the walls and the bricks, lit from the top left.

use std::f32::consts::FRAC_PI_2;

use cabinet_sdk::{Canvas, Color, Path, Point, Rect};

use super::{INK, SHADOW, darker, lighter, pill};

pub const LAWN: Color = Color::hex(0x35804f);
pub const STONE: Color = Color::hex(0x7f8ba6);
pub const BRICK: Color = Color::hex(0xcf7a48);
const MORTAR: Color = Color::hex(0x63342a);

/// Where a block's top ends and its front begins.
const BROW: f32 = 0.78;
/// Each brick of a tile; the last row is the front.
const BRICKS: [Rect; 10] = [
    Rect::new(0.03, 0.03, 0.45, 0.22),
    Rect::new(0.52, 0.03, 0.45, 0.22),
    Rect::new(0.03, 0.29, 0.22, 0.22),
    Rect::new(0.29, 0.29, 0.42, 0.22),
    Rect::new(0.75, 0.29, 0.22, 0.22),
    Rect::new(0.03, 0.55, 0.45, 0.22),
    Rect::new(0.52, 0.55, 0.45, 0.22),
    Rect::new(0.03, 0.80, 0.22, 0.16),
    Rect::new(0.29, 0.80, 0.42, 0.16),
    Rect::new(0.75, 0.80, 0.22, 0.16),
];

/// How many looks a tile of lawn or bricks has.
pub const VARIANTS: u8 = 4;

/// A tile of lawn, and which of its neighbours cast shadows on it.
#[derive(Clone, Copy, Hash)]
pub struct Lawn {
    pub variant: u8,
    pub pale: bool,
    pub shaded_from_above: bool,
    pub shaded_from_left: bool,
}

impl Lawn {
    pub fn paint(self, canvas: &mut Canvas<'_>) {
        const TUFTS: [&[(f32, f32)]; VARIANTS as usize] =
            [&[(0.3, 0.72)], &[(0.72, 0.45), (0.4, 0.85)], &[], &[(0.68, 0.8)]];
        let color = if self.pale { LAWN.mix(Color::hex(0xb8f080), 0.08) } else { LAWN };
        canvas.clear(color);
        for &root in TUFTS[usize::from(self.variant)] {
            for blade in [(-0.06, -0.06), (0.0, -0.09), (0.06, -0.06)] {
                let root = Point::from(root) + (blade.0 / 2.0, 0.0);
                canvas.line(root, root + (blade.0 / 2.0, blade.1), 0.022, lighter(color, 0.13));
            }
        }
        for depth in [0.14, 0.2] {
            let top = if self.shaded_from_above { depth } else { 0.0 };
            canvas.rect(Rect::new(0.0, 0.0, 1.0, top), SHADOW.faded(0.55));
            if self.shaded_from_left {
                canvas.rect(Rect::new(0.0, top, depth * 0.6, 1.0), SHADOW.faded(0.55));
            }
        }
    }
}

/// A block of stone. Its front is hidden when another stands below it.
pub fn paint_wall(shows_front: bool, canvas: &mut Canvas<'_>) {
    canvas.clear(darker(STONE, 0.72));
    canvas.rounded_rect(Rect::new(0.02, 0.3, 0.96, 0.67), 0.06, darker(STONE, 0.48));
    let top = Rect::new(0.02, 0.02, 0.96, if shows_front { BROW - 0.02 } else { 0.95 });
    canvas.rounded_rect(top, 0.07, lighter(STONE, 0.35));
    canvas.rounded_rect(Rect::new(0.05, 0.06, 0.93, top.height - 0.04), 0.06, STONE);
    let panel = top.inset(0.17);
    canvas.rounded_rect(panel, 0.05, darker(STONE, 0.25));
    let floor = Rect::new(panel.x + 0.03, panel.y + 0.04, panel.width - 0.03, panel.height - 0.04);
    canvas.rounded_rect(floor, 0.04, darker(STONE, 0.09));
}

pub fn paint_bricks(variant: u8, canvas: &mut Canvas<'_>) {
    // The dark rim lets players count tiles in a mass of bricks.
    canvas.clear(darker(MORTAR, 0.7));
    canvas.rect(Rect::new(0.05, 0.05, 0.9, BROW - 0.05), MORTAR.mix(BRICK, 0.2));
    for (index, &brick) in BRICKS.iter().enumerate() {
        let tint = [0.0, 0.14, 0.05, 0.24, 0.0][(index * 2 + usize::from(variant)) % 5];
        let color = BRICK.mix(Color::hex(0xa8432f), tint * 1.8);
        if brick.y > BROW {
            canvas.rounded_rect(brick, 0.025, darker(color, 0.42));
        } else {
            canvas.rounded_rect(brick, 0.035, lighter(color, 0.28));
            let face = Rect::new(brick.x, brick.y + 0.04, brick.width, brick.height - 0.04);
            canvas.rounded_rect(face, 0.035, color);
        }
    }
}

/// Bricks flying apart, `progress` of the way to dust. They start in the middle two thirds.
pub fn paint_rubble(progress: f32, canvas: &mut Canvas<'_>) {
    let middle = Point::new(0.5, 0.5);
    for (index, brick) in BRICKS.iter().enumerate() {
        let spin = [1.6, -2.2, 2.8, -1.2][index % 4] * progress;
        let center = middle + (brick.center() - middle) * (0.66 + 0.42 * progress);
        let size = 0.33 * (1.0 - 0.75 * progress * progress);
        let along = Point::polar(spin, brick.width * size * (1.0 - 0.3 * progress));
        let across = Point::polar(spin + FRAC_PI_2, brick.height * size);
        let corners = [along + across, along - across, (along + across) * -1.0, across - along];
        let chunk = Path::polygon(corners.map(|corner| center + corner));
        canvas.stroke(&chunk, 0.025, MORTAR);
        canvas.fill(&chunk, BRICK.mix(INK, 0.15 * (index % 3) as f32 * progress));
    }
}

/// What stays where a player fell.
pub fn paint_scorch(color: Color, canvas: &mut Canvas<'_>) {
    canvas.glow((0.5, 0.5), 0.5, INK.faded(0.8));
    canvas.fill(&pill(Rect::around((0.5, 0.5), 0.56, 0.34), 0.15), INK.faded(0.35));
    for x in [0.38, 0.62] {
        let cross = color.mix(darker(LAWN, 0.4), 0.3);
        canvas.line((x - 0.055, 0.445), (x + 0.055, 0.555), 0.04, cross);
        canvas.line((x - 0.055, 0.555), (x + 0.055, 0.445), 0.04, cross);
    }
}
