//! How bombs get about: kicks, throws, arrows and mortars.

use cabinet_sdk::Rng;
use cabinet_sdk::grid::{Cell, Direction};

use crate::bomb::{Bomb, Hop, Motion};
use crate::bomber::Bomber;
use crate::field::Field;
use crate::position::{Position, Speed, TILE};
use crate::rules::Tick;
use crate::surface::Surface;

const ARROW_SPEED: Speed = Speed::whole(5);

/// Tiles, and the ticks that they take.
const THROW: (i32, Tick) = (2, 80);
const BOUNCE: (i32, Tick) = (1, 20);
const THROWN_FUSE: Tick = 200;

/// A mortar's timetable, in ticks before the blast.
const LOADS: Tick = 150 + LAUNCHES;
pub const LAUNCHES: Tick = 80 + LANDS;
const LANDS: Tick = 4;

/// What happens to a bomb on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incident {
    Deflect,
    Load,
    Launch,
    Land,
    /// It is gone for good.
    Sink,
}

impl Field {
    /// Sends off the bomb that rests on a tile, if there is one and it has room to go.
    pub fn kick(&mut self, cell: Cell, direction: Direction, speed: Speed, bombers: &[Bomber]) -> bool {
        let has_room = self.lets_bomb_in(cell.step(direction), bombers);
        let resting =
            self.bombs.iter_mut().find(|bomb| bomb.cell() == cell && bomb.motion == Motion::Resting);
        resting.filter(|_| has_room).map(|bomb| bomb.motion = Motion::Sliding(direction, speed)).is_some()
    }

    /// Throws the bomb that lies on a tile, if there is one.
    pub fn throw(&mut self, cell: Cell, direction: Direction, now: Tick) -> bool {
        let lies_here = |bomb: &&mut Bomb| bomb.cell() == cell && bomb.takes_room() && bomb.is_live();
        let Some(bomb) = self.bombs.iter_mut().find(lies_here) else { return false };
        bomb.mark(&mut self.squares, false);
        bomb.stop();
        (bomb.motion, bomb.explodes_at) = (hop(direction, THROW, now), now + THROWN_FUSE);
        true
    }

    /// Moves the bombs on by one tick. `aim` picks the tile that a mortar hits; without one the bomb is forgotten.
    pub fn move_bombs(
        &mut self,
        now: Tick,
        bombers: &[Bomber],
        mut aim: impl FnMut(&Self) -> Option<Cell>,
        mut report: impl FnMut(Incident, &Bomb),
    ) {
        let mut bombs = std::mem::take(&mut self.bombs);
        bombs.retain_mut(|bomb| {
            if !self.is_moving(bomb) {
                return true;
            }
            bomb.mark(&mut self.squares, false);
            let incident = self.move_bomb(bomb, now, bombers, &mut aim);
            incident.into_iter().for_each(|incident| report(incident, bomb));
            let stays = incident != Some(Incident::Sink);
            if stays {
                bomb.mark(&mut self.squares, true);
            }
            stays
        });
        self.bombs = bombs;
    }

    pub fn is_moving(&self, bomb: &Bomb) -> bool {
        bomb.motion != Motion::Resting || (self.has_terrain && self.surface(bomb.cell()).moves_bombs())
    }

    /// Any tile but a wall.
    pub fn random_target(&self, rng: &mut Rng) -> Option<Cell> {
        let targets: Vec<_> = self.squares.cells().filter(|&it| self.surface(it) != Surface::Wall).collect();
        rng.pick(&targets).copied()
    }

    fn move_bomb(
        &self,
        bomb: &mut Bomb,
        now: Tick,
        bombers: &[Bomber],
        aim: impl FnOnce(&Self) -> Option<Cell>,
    ) -> Option<Incident> {
        let (cell, fuse) = (bomb.cell(), bomb.explodes_at.saturating_sub(now));
        match (bomb.motion, self.surface(cell)) {
            (Motion::Thrown(hop), _) => self.fly(bomb, hop, now),
            (Motion::Launched, _) if fuse > LANDS => None,
            (Motion::Launched, _) => {
                let Some(target) = aim(self) else { return Some(Incident::Sink) };
                (bomb.position, bomb.motion) = (Position::centre_of(target), Motion::Landed);
                Some(if self.surface(target) == Surface::Hole { Incident::Sink } else { Incident::Land })
            }
            (_, Surface::Hole) => Some(Incident::Sink),
            (Motion::Sliding(direction, speed), _) => self.slide(bomb, direction, speed, bombers),
            (Motion::Resting, Surface::Arrow(direction))
                if self.lets_bomb_in(cell.step(direction), bombers) =>
            {
                bomb.motion = Motion::Sliding(direction, ARROW_SPEED);
                self.slide(bomb, direction, ARROW_SPEED, bombers).or(Some(Incident::Deflect))
            }
            (Motion::Resting, Surface::Mortar) => {
                (bomb.motion, bomb.explodes_at) = (Motion::Loaded, now + LOADS);
                Some(Incident::Load)
            }
            (Motion::Loaded, _) if fuse <= LAUNCHES => {
                bomb.motion = Motion::Launched;
                Some(Incident::Launch)
            }
            (Motion::Resting | Motion::Loaded | Motion::Landed, _) => None,
        }
    }

    fn slide(
        &self,
        bomb: &mut Bomb,
        direction: Direction,
        speed: Speed,
        bombers: &[Bomber],
    ) -> Option<Incident> {
        let (cell, before) = (bomb.cell(), bomb.position.past_centre(direction));
        let is_taken_over = before < 0 && before + speed.0 >= 0 && self.surface(cell).moves_bombs();
        if is_taken_over || (before + speed.0 > 0 && !self.lets_bomb_in(cell.step(direction), bombers)) {
            bomb.stop();
        } else {
            bomb.position.advance(direction, speed.0);
        }
        (self.surface(bomb.cell()) == Surface::Hole).then_some(Incident::Sink)
    }

    /// A thrown bomb bounces on until it finds room.
    fn fly(&self, bomb: &mut Bomb, flight: Hop, now: Tick) -> Option<Incident> {
        bomb.position.advance(flight.direction, flight.speed.0);
        let cell = bomb.cell();
        if !self.squares.contains(cell) {
            return Some(Incident::Sink);
        }
        if now < flight.lands_at {
            return None;
        }
        bomb.stop();
        bomb.explodes_at = bomb.explodes_at.max(now);
        if self.blocks(cell) {
            bomb.motion = hop(flight.direction, BOUNCE, now + 1);
        }
        Some(if self.surface(cell) == Surface::Hole { Incident::Sink } else { Incident::Land })
    }

    fn lets_bomb_in(&self, cell: Cell, bombers: &[Bomber]) -> bool {
        !self.blocks(cell) && !bombers.iter().any(|bomber| bomber.stands_on(cell))
    }
}

fn hop(direction: Direction, (tiles, ticks): (i32, Tick), first_tick: Tick) -> Motion {
    let speed = Speed(tiles * TILE / ticks as i32);
    Motion::Thrown(Hop { direction, speed, ticks, lands_at: first_tick + ticks - 1 })
}
