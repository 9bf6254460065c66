//! Bombs on the ground, in a mortar and in the air.

use cabinet_sdk::{Canvas, Point, Rect};

use super::{Frame, steady, wave};
use crate::Bomberman;
use crate::art::{bomb, icon, terrain, tile};
use crate::bomb::{Bomb, Motion};
use crate::rules::Tick;
use crate::transport::LAUNCHES;

/// A bomb heats up for its last ticks.
const HEAT_TICKS: Tick = 250;
const SMOKE_TICKS: Tick = 40;
/// In tiles a tick. A shot is out of any ordinary picture before it comes down.
const CLIMB: f32 = 0.35;

pub fn draw(game: &Bomberman, bomb: &Bomb, canvas: &mut Canvas<'_>) {
    let (at, left) = (Point::from(bomb.position), bomb.explodes_at.saturating_sub(game.tick));
    let (height, size) = match bomb.motion {
        Motion::Resting | Motion::Sliding(..) | Motion::Landed => (0.07, 1.12),
        Motion::Loaded => (0.14, 0.7),
        Motion::Thrown(hop) => {
            canvas.sprite((), Rect::around(at, 1.0, 1.0), icon::paint_shadow);
            let to_go = hop.lands_at.saturating_sub(game.tick) as f32 / hop.ticks as f32;
            (0.07 + hop.ticks as f32 / 16.0 * to_go * (1.0 - to_go), 1.12)
        }
        Motion::Launched => {
            let flown = LAUNCHES.saturating_sub(left);
            if let Some(frame) = Frame::during(flown, SMOKE_TICKS) {
                canvas.sprite(frame, steady(at, 1.5, canvas), |it| terrain::paint_smoke(frame.share(), it));
            }
            (0.14 + CLIMB * flown as f32, 1.12)
        }
    };
    let heat = 1.0 - (left as f32 / HEAT_TICKS as f32).min(1.0);
    // A steady beat, and on top of it one that gathers pace with the heat.
    let beats = (left % 80) as f32 / 80.0 - 4.0 * heat.powi(3);
    let (swell, heat) = (Frame::at(0.5 + 0.5 * wave(beats), 4), Frame::at(heat, 6));
    let (band, is_down) = (bomb.owner.map_or(tile::STONE, |owner| game.teams.color(owner)), bomb.is_live());
    canvas.sprite((band, swell, heat, is_down), steady(at + (0.0, -height), size, canvas), |sprite| {
        if is_down {
            bomb::paint_ring(swell.share(), heat.share(), sprite);
        }
        bomb::paint(band, swell.share(), heat.share(), sprite);
    });
}
