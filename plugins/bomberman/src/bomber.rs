//! A player's character, and what bonuses do to it.

use cabinet_sdk::grid::{Cell, Direction};
use cabinet_sdk::{Color, Seat, Status};
use serde::{Deserialize, Serialize};

use crate::position::{Position, Speed};
use crate::rules::Tick;
use crate::steering::{Steering, opposite};
use crate::{Bonus, Rules};

const TOO_FAST: Speed = Speed::whole(30);

/// A player's character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bomber {
    pub seat: Seat,
    /// Its team's.
    pub color: Color,
    pub start: Cell,
    pub position: Position,
    pub facing: Direction,
    /// How it moved in the last tick.
    pub gait: Gait,
    pub steering: Steering,
    pub died_at: Option<Tick>,
    pub has_left: bool,
    /// The most bombs at a time.
    pub bombs: u32,
    /// Its bombs that have yet to explode.
    pub bombs_out: u32,
    pub power: u32,
    /// Its speed when it isn't slowed.
    pub full_speed: Speed,
    pub kick: bool,
    pub throw: bool,
    pub shields: u32,
    /// The first tick in which the shield last spent no longer protects it.
    pub shielded_until: Tick,
    pub curse: Option<Bonus>,
    /// The last tick of the curse.
    pub curse_ends: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    Standing,
    Walking,
    /// On ice, with no direction held.
    Skidding,
    /// Down a hole, and dead.
    Falling,
}

impl Bomber {
    pub fn new(seat: Seat, color: Color, start: Cell, rules: &Rules) -> Self {
        Self {
            seat,
            color,
            start,
            position: Position::centre_of(start),
            facing: Direction::Down,
            gait: Gait::Standing,
            steering: Steering::IDLE,
            died_at: None,
            has_left: false,
            bombs: rules.bombs,
            bombs_out: 0,
            power: rules.power,
            full_speed: Speed::new(rules.speed),
            kick: false,
            throw: false,
            shields: 0,
            shielded_until: 0,
            curse: None,
            curse_ends: 0,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.died_at.is_none()
    }

    /// The tile under its centre.
    pub fn cell(&self) -> Cell {
        self.position.cell
    }

    pub fn stands_on(&self, cell: Cell) -> bool {
        self.is_alive() && self.cell() == cell
    }

    pub fn speed(&self) -> Speed {
        match self.curse {
            Some(Bonus::Slow) => self.full_speed.min(Speed::ONE_TILE_A_SECOND),
            Some(Bonus::TooFast) => TOO_FAST,
            _ => self.full_speed,
        }
    }

    /// Where a button takes it, and so also which button takes it that way.
    pub fn mirrored(&self, direction: Direction) -> Direction {
        if self.curse == Some(Bonus::Mirror) { opposite(direction) } else { direction }
    }

    pub fn tries_to_drop(&self, pressed: bool) -> bool {
        let wants = match self.curse {
            Some(Bonus::Hyperactive) => true,
            Some(Bonus::Wet) => false,
            _ => pressed,
        };
        wants && self.bombs_out < self.bombs
    }

    pub fn receive(&mut self, bonus: Bonus, now: Tick, rules: &Rules) {
        self.curse.take_if(|_| rules.bonuses_cure);
        match bonus {
            Bonus::Bomb => self.bombs += u32::from(self.bombs < rules.max_bombs),
            Bonus::Power => self.power += u32::from(self.power < rules.max_power),
            Bonus::Speed => {
                let faster = self.full_speed.plus(Speed::ONE_TILE_A_SECOND);
                self.full_speed = faster.min(Speed::new(rules.max_speed.into())).max(self.full_speed);
            }
            Bonus::Kick => self.kick = true,
            Bonus::Throw => self.throw = true,
            Bonus::Shield => {
                self.shields = if rules.shields_add_up { self.shields.saturating_add(1) } else { 1 }
            }
            Bonus::Slow | Bonus::Hyperactive | Bonus::Wet | Bonus::Mirror | Bonus::TooFast => {
                self.curse = Some(bonus);
                self.curse_ends = now + rules.curse_ticks();
            }
            Bonus::Resurrect | Bonus::Disguised => {}
        }
    }

    pub fn lose(&mut self, bonus: Bonus, rules: &Rules) {
        match bonus {
            Bonus::Bomb => self.bombs -= u32::from(self.bombs > rules.bombs),
            Bonus::Power => self.power -= u32::from(self.power > rules.power),
            Bonus::Speed => {
                let slower = Speed(self.full_speed.0 - Speed::ONE_TILE_A_SECOND.0);
                self.full_speed = slower.max(Speed::new(rules.speed)).min(self.full_speed);
            }
            Bonus::Kick => self.kick = false,
            Bonus::Throw => self.throw = false,
            Bonus::Shield => self.shields = self.shields.saturating_sub(1),
            _ => _ = self.curse.take_if(|curse| *curse == bonus),
        }
    }

    pub fn die(&mut self, now: Tick) {
        self.died_at.get_or_insert(now);
        self.gait = Gait::Standing;
    }

    pub fn put(&mut self, cell: Cell) {
        (self.position, self.gait) = (Position::centre_of(cell), Gait::Standing);
    }

    /// It keeps its bonuses, and loses any curse.
    pub fn revive(&mut self, cell: Cell) {
        self.put(cell);
        (self.died_at, self.curse, self.facing, self.steering) =
            (None, None, Direction::Down, Steering::IDLE);
    }

    /// It has only what it started with, though its bombs are still its own.
    pub fn resurrect(&mut self, cell: Cell, rules: &Rules) {
        *self = Self { bombs_out: self.bombs_out, ..Self::new(self.seat, self.color, self.start, rules) };
        self.put(cell);
    }

    /// Its badges count what it has gained since the start.
    pub fn status(&self, rules: &Rules) -> Status {
        let speed_gained = (self.full_speed.0 - Speed::new(rules.speed).0).max(0).unsigned_abs();
        let counts = [
            (Bonus::Bomb, self.bombs - rules.bombs),
            (Bonus::Power, self.power - rules.power),
            (Bonus::Speed, speed_gained.div_ceil(Speed::ONE_TILE_A_SECOND.0.unsigned_abs())),
            (Bonus::Kick, self.kick.into()),
            (Bonus::Throw, self.throw.into()),
            (Bonus::Shield, self.shields),
        ];
        let badges = counts.into_iter().chain(self.curse.map(|curse| (curse, 1)));
        let status = Status::new(self.is_alive(), self.color).at(self.position);
        badges.fold(status, |status, (bonus, count)| status.with_badge(bonus.name(), count))
    }
}
