//! Draws a game's pieces a little way from their places, although only the game knows how they look.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::{Figure, Image, Look, Point, Seat, Stage};

use crate::plugin::Round;

/// How far each is to be drawn from its place.
pub type Shifts = BTreeMap<Seat, Point>;

/// A piece is whatever differs, near its place, between a picture with it and one without.
pub fn draw_pieces(
    round: &dyn Round,
    stage: &Stage,
    look: Look<'_>,
    shifts: &Shifts,
    image: &mut Image,
) -> Result<()> {
    let (mut with, mut left_out) = (image.clone(), look.skinned.to_vec());
    left_out.extend(shifts.keys());
    let mut without = look;
    without.skinned = &left_out;
    round.draw(look, &mut with)?;
    round.draw(without, image)?;

    let ((width, height), scale) = (image.size(), image.canvas(stage.area).scale());
    let (reach, mut moved) = (scale * 1f32.max(16.0 / stage.unit), Vec::new());
    for Figure { seat, position, .. } in round.figures_of(shifts.keys().copied(), look)? {
        let Some(&shift) = shifts.get(&seat) else { continue };
        let center = image.canvas(stage.area).to_pixels(position - round.camera());
        let span = |middle: f32, end: u32| (middle - reach) as u32..((middle + reach) as u32).min(end);
        for (x, y) in span(center.y, height).flat_map(|y| span(center.x, width).map(move |x| (x, y))) {
            let (from, to) =
                ((y * width + x) as usize, Point::new(x as f32 + 0.5, y as f32 + 0.5) + shift * scale);
            let is_inside = (0.0..width as f32).contains(&to.x) && (0.0..height as f32).contains(&to.y);
            if is_inside && with.pixels()[from] != image.pixels()[from] {
                moved.push(((to.y as u32 * width + to.x as u32) as usize, with.pixels()[from]));
                // So that a neighbour doesn't take it along too.
                with.pixels_mut()[from] = image.pixels()[from];
            }
        }
    }
    moved.into_iter().for_each(|(to, pixel)| image.pixels_mut()[to] = pixel);
    Ok(())
}
