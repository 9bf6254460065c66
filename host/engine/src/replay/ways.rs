//! How an explanation looks on the board.

use cabinet_sdk::{Canvas, Color, Point};

use super::Why;

const SAFE: Color = Color::hex(0x5df2a0);
const FATAL: Color = Color::hex(0xff8585);
const EDGE: Color = Color::hex(0x0b0d17);

impl Why {
    /// The way out beside the way that was taken, or the ground that was never searched, on a canvas in the game's coordinates.
    pub fn draw_ways(&self, canvas: &mut Canvas<'_>) {
        let pen = canvas.area().height / 200.0;
        for patch in self.loss.iter().flat_map(|loss| &loss.unsearched).flat_map(|ground| &ground.patches) {
            canvas.rect(patch.inset(patch.width / 12.0), FATAL.faded(0.35));
        }
        draw_way(canvas, &self.way_taken, pen, FATAL);
        draw_way(canvas, &self.way_out, pen, SAFE);
        self.way_out.last().iter().for_each(|&&safety| canvas.ring(safety, 3.0 * pen, pen, SAFE));
        if let Some(&death) = self.way_taken.last() {
            for (width, color) in [(2.0 * pen, EDGE), (pen, FATAL)] {
                for arm in [Point::new(2.5, 2.5) * pen, Point::new(2.5, -2.5) * pen] {
                    canvas.line(death - arm, death + arm, width, color);
                }
            }
        }
    }
}

fn draw_way(canvas: &mut Canvas<'_>, way: &[Point], pen: f32, color: Color) {
    let area = canvas.area();
    // A step across the board's edge is no line across the board.
    let is_step = |pair: &&[Point]| {
        (pair[0].x - pair[1].x).abs() < area.width / 2.0 && (pair[0].y - pair[1].y).abs() < area.height / 2.0
    };
    for (width, color) in [(2.0 * pen, EDGE), (pen, color)] {
        way.windows(2).filter(is_step).for_each(|pair| canvas.line(pair[0], pair[1], width, color));
    }
}
