//! A player's step: along a lane, round a corner, over ice, into a bomb or down a hole.

use cabinet_sdk::Buttons;
use cabinet_sdk::grid::{Cell, Direction};

use crate::bomb::Bomb;
use crate::bomber::{Bomber, Gait};
use crate::field::Field;
use crate::position::{Position, Speed, TILE};
use crate::rules::Tick;
use crate::steering::{Steering, is_across};
use crate::surface::Surface;
use crate::{Bomberman, Event};

/// Before this revision only the newest direction counted, and a player could stick at a corner.
const ROUNDS_CORNERS_FROM: u32 = 2;
/// This far from the middle of a lane, a player's body reaches into the next.
const OVERLAP: i32 = TILE / 10;
/// What ice adds to a walk, and so the speed of a skid.
const ICE_SPEED: Speed = Speed::whole(2);

impl Bomberman {
    /// `IS_PLAIN` says that there is no terrain and no curse, which spares most ticks the look for them.
    pub(crate) fn walk<const IS_PLAIN: bool>(
        &mut self,
        index: usize,
        held: Buttons,
        events: &mut Vec<Event>,
    ) {
        let (bomber, field) = (&mut self.bombers[index], &self.field);
        let Some(mut direction) = bomber.steering.steer(held) else {
            if !IS_PLAIN && field.will_skid(bomber) {
                return self.skid(index, events);
            }
            bomber.gait = Gait::Standing;
            return;
        };
        let (from, mut speed) = (bomber.position, bomber.full_speed);
        if !IS_PLAIN {
            (direction, speed) = (bomber.mirrored(direction), field.speed_on(from.cell, bomber));
        }
        if self.revision >= ROUNDS_CORNERS_FROM {
            direction = choose_turn(bomber, field).unwrap_or(direction);
            if from.off_lane(direction) > OVERLAP && !field.is_free(from.cell.step(direction)) {
                direction = way_round_corner(field, from, direction, self.tick).unwrap_or(direction);
            }
        }
        bomber.facing = direction;
        if stride(bomber, field, speed, Gait::Walking) && bomber.kick {
            self.kick(index, direction, events);
        }
    }

    #[cold]
    fn skid(&mut self, index: usize, events: &mut Vec<Event>) {
        let bomber = &mut self.bombers[index];
        let was_walking = bomber.gait == Gait::Walking;
        stride(bomber, &self.field, ICE_SPEED, Gait::Skidding);
        if was_walking && bomber.gait == Gait::Skidding {
            events.push(Event::Skid { seat: bomber.seat });
        }
    }

    #[cold]
    fn kick(&mut self, index: usize, direction: Direction, events: &mut Vec<Event>) {
        let kicker = &self.bombers[index];
        let speed =
            if self.rules.kick_speed > 0 { Speed::new(self.rules.kick_speed.into()) } else { kicker.speed() };
        if self.field.kick(kicker.cell().step(direction), direction, speed, &self.bombers) {
            events.push(Event::Kick { seat: kicker.seat });
        }
    }

    pub(crate) fn fall_if_over_hole(&mut self, index: usize, events: &mut Vec<Event>) {
        let bomber = &mut self.bombers[index];
        if self.field.surface(bomber.cell()) == Surface::Hole {
            bomber.die(self.tick);
            bomber.gait = Gait::Falling;
            events.extend([Event::Fall { seat: bomber.seat }, Event::Death { seat: bomber.seat, by: None }]);
        }
    }
}

impl Field {
    pub fn speed_on(&self, cell: Cell, bomber: &Bomber) -> Speed {
        if self.is_icy(cell) { bomber.speed().plus(ICE_SPEED) } else { bomber.speed() }
    }

    /// Whether a player who holds no direction goes on all the same.
    pub fn will_skid(&self, bomber: &Bomber) -> bool {
        self.is_icy(bomber.cell()) && matches!(bomber.gait, Gait::Walking | Gait::Skidding)
    }
}

/// Moves a player the way that they face, and says whether they ran into something.
#[inline(always)]
fn stride(bomber: &mut Bomber, field: &Field, Speed(length): Speed, gait: Gait) -> bool {
    let (from, direction) = (bomber.position, bomber.facing);
    let to_centre = (-from.past_centre(direction)).max(0);
    let bumps = length > to_centre && field.blocks(from.cell.step(direction));
    let is_stuck = bumps && to_centre == 0 && from.off_lane(direction) == 0;
    if !is_stuck {
        bomber.position.pull_to_lane(direction, length);
        bomber.position.advance(direction, if bumps { to_centre } else { length });
    }
    bomber.gait = if is_stuck { Gait::Standing } else { gait };
    bumps
}

/// Which of two held directions to take. A hole is no opening.
#[inline]
fn choose_turn(bomber: &mut Bomber, field: &Field) -> Option<Direction> {
    let mut steering = Some(bomber.steering).filter(Steering::has_turn)?;
    let turn = steering.take_turn(|button| {
        let (way, cell) = (bomber.mirrored(button), bomber.cell());
        let ahead = cell.step(way);
        field.is_free(ahead) || (bomber.kick && field.has_bomb(ahead) && !field.blocks(ahead.step(way)))
    })?;
    bomber.steering = steering;
    Some(bomber.mirrored(turn))
}

/// The step aside that leads into an open lane which the player overlaps. A bomb has no corners,
/// and nobody is led out of shelter.
#[cold]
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
