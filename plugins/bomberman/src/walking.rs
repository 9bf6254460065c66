//! A player's step: along a lane, round a corner, or into a bomb.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::{Cell, Direction};

use crate::field::{Bomb, Field, Slide};
use crate::position::{Position, TILE};
use crate::rules::Tick;
use crate::steering::is_across;
use crate::{Bomberman, Event};

/// Before this revision only the newest direction counted, and a player could stick at a corner.
const ROUNDS_CORNERS_FROM: u32 = 2;
/// This far from the middle of a lane, a player's body reaches into the next.
const OVERLAP: i32 = TILE / 10;

impl Bomberman {
    pub(crate) fn walk(&mut self, index: usize, held: Buttons, events: &mut Vec<Event>) {
        let (bomber, field) = (&mut self.bombers[index], &self.field);
        bomber.walking = false;
        let Some(mut direction) = bomber.steering.steer(held) else { return };
        let (from, stride, kicks) = (bomber.position, bomber.speed().0, bomber.kick);
        if self.revision >= ROUNDS_CORNERS_FROM {
            let is_open = |way| {
                let ahead = from.cell.step(way);
                field.is_free(ahead) || (kicks && field.has_bomb(ahead) && field.is_free(ahead.step(way)))
            };
            direction = bomber.steering.take_turn(is_open).unwrap_or(direction);
            if !from.is_centred() && !field.is_free(from.cell.step(direction)) {
                direction = way_round_corner(field, from, direction, self.tick).unwrap_or(direction);
            }
        }
        let to_centre = (-from.past_centre(direction)).max(0);
        let bumps = stride > to_centre && !field.is_free(from.cell.step(direction));

        bomber.facing = direction;
        if !(bumps && from.is_centred()) {
            bomber.position.pull_to_lane(direction, stride);
            bomber.position.advance(direction, if bumps { to_centre } else { stride });
            bomber.walking = bomber.position != from;
        }
        if bumps && kicks {
            self.kick(index, direction, events);
        }
    }

    #[cold]
    fn kick(&mut self, index: usize, direction: Direction, events: &mut Vec<Event>) {
        let kicker = &self.bombers[index];
        let slide = Slide { direction, speed: kicker.speed() };
        if self.field.kick(kicker.cell().step(direction), slide, &self.bombers) {
            events.push(Event::Kick { seat: kicker.seat });
        }
    }
}

/// The step aside that leads into an open lane which the player overlaps. A bomb has no corners,
/// and nobody is led out of shelter.
fn way_round_corner(field: &Field, from: Position, blocked: Direction, now: Tick) -> Option<Direction> {
    let aside =
        Direction::ALL.into_iter().find(|&way| is_across(way, blocked) && from.past_centre(way) > OVERLAP)?;
    let lane = from.cell.step(aside);
    let is_open =
        field.is_free(lane) && field.is_free(lane.step(blocked)) && !field.has_bomb(from.cell.step(blocked));
    (is_open && (is_exposed(field, from.cell, now) || !is_exposed(field, lane, now))).then_some(aside)
}

/// Whether a tile burns, or is in line with a bomb that could reach so far.
fn is_exposed(field: &Field, cell: Cell, now: Tick) -> bool {
    let reaches = |bomb: &Bomb| {
        let (across, down) = (bomb.cell().x.abs_diff(cell.x), bomb.cell().y.abs_diff(cell.y));
        across.min(down) == 0 && across.max(down) <= bomb.power
    };
    field.is_burning(cell, now) || field.bombs.iter().any(reaches)
}
