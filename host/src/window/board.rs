//! The game's own picture, fitted into the window.

use anyhow::Result;
use cabinet_engine::plots::Chart;
use cabinet_engine::state::MatchState;
use cabinet_sdk::{Canvas, Image, Look, Point, Rect, Stage};

use super::theme::GAP;

#[derive(Default)]
pub struct Board {
    picture: Image,
    /// Where the stage was last drawn, in layout units.
    place: Rect,
    stage: Rect,
}

impl Board {
    /// Draws a chart, if there is one, at the bottom of `room`, and gives what is left for the board.
    pub fn room_above(chart: Option<Chart<'_>>, canvas: &mut Canvas<'_>, room: Rect) -> Rect {
        let Some(chart) = chart else { return room };
        chart.draw(canvas, Rect { y: room.bottom() - Chart::HEIGHT, height: Chart::HEIGHT, ..room });
        Rect { height: room.height - Chart::HEIGHT - GAP, ..room }
    }

    /// Has the game draw at the largest size that fits `room`. `annotate` then draws over it, in
    /// the game's coordinates.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        room: Rect,
        state: &MatchState,
        look: Look<'_>,
        annotate: impl FnOnce(&mut Canvas<'_>),
    ) -> Result<()> {
        self.stage = state.stage()?.area;
        let (scale, zoom) =
            (canvas.scale(), (room.width / self.stage.width).min(room.height / self.stage.height));
        let [width, height] =
            [self.stage.width, self.stage.height].map(|side| (side * zoom * scale).floor().max(1.0));
        let corner = canvas.to_pixels(room.center()) - Point::new(width, height) * 0.5;
        self.place =
            Rect::new(corner.x.round() / scale, corner.y.round() / scale, width / scale, height / scale);
        let size = ((width as u32).min(Stage::MAX_SIDE), (height as u32).min(Stage::MAX_SIDE));
        if self.picture.size() != size {
            self.picture = Image::new(size.0, size.1);
        }
        state.draw(look, &mut self.picture)?;
        annotate(&mut self.picture.canvas(self.stage));
        canvas.image(&self.picture, self.place);
        Ok(())
    }

    pub fn place(&self) -> Rect {
        self.place
    }

    /// Where a point of the game lies in the layout.
    pub fn locate(&self, point: Point) -> Point {
        (point - Point::new(self.stage.x, self.stage.y)) * (self.place.width / self.stage.width)
            + (self.place.x, self.place.y)
    }
}
