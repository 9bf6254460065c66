//! The settings of a round, and its units of time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A tick's number, or a number of ticks.
pub type Tick = u32;

pub const TICK_MS: u32 = 10;
pub const TICKS_PER_SECOND: u32 = 1000 / TICK_MS;

/// In tiles a second.
pub const MAX_SPEED: u32 = 20;
pub const MAX_BOMBS: u32 = 99;
/// Enough to cross the largest arena.
pub const MAX_POWER: u32 = 128;
pub const MAX_FUSE_MS: u32 = 60_000;

/// The settings of a round.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Everyone's walking speed at the start, in tiles a second.
    #[schemars(title = "Walking speed", range(min = 0.5, max = MAX_SPEED))]
    pub speed: f64,
    /// How many bombs at a time everyone starts with.
    #[schemars(title = "Bombs at a time", range(min = 0, max = MAX_BOMBS))]
    pub bombs: u32,
    /// How many tiles everyone's flames reach at the start.
    #[schemars(title = "Flame length", range(min = 1, max = MAX_POWER))]
    pub power: u32,
    /// The time limit of a round.
    #[schemars(title = "Time limit (s)", range(min = 1, max = 86_400))]
    pub round_seconds: u32,
    /// The time from a bomb's drop to its blast.
    #[schemars(title = "Fuse (ms)", range(min = TICK_MS, max = MAX_FUSE_MS))]
    pub fuse_ms: u32,
    /// How long a flame burns, and a spent shield protects.
    #[schemars(title = "Flames last (ms)", range(min = TICK_MS, max = 60_000))]
    pub flame_ms: u32,
    /// How long a bad bonus lasts.
    #[schemars(title = "Curses last (ms)", range(min = TICK_MS, max = 3_600_000))]
    pub curse_ms: u32,
    /// The share of bricks without a bonus of their own that hide a random one.
    #[schemars(title = "Bonuses in bricks", range(min = 0, max = 1))]
    pub brick_bonus_chance: f64,
    /// Whether the players' starts are dealt out anew for each round, so that no seat has the best.
    pub shuffle_starts: bool,
    /// Whether a team-mate's flames hurt. One's own always do.
    pub friendly_fire: bool,
    /// Whether only the time limit or a mod ends a round, however few are left.
    pub open_ended: bool,
    /// How long play goes on past the time limit, for a mod to bring the round to an end.
    #[schemars(range(min = 0, max = 86_400))]
    pub overtime_seconds: u32,
    /// How much longer the last player has to live to win.
    #[schemars(range(min = 0, max = 60_000))]
    pub outlive_ms: u32,
    /// The time from a flame's touching a bomb to its blast.
    #[schemars(range(min = 0, max = MAX_FUSE_MS))]
    pub chain_ms: u32,
    /// The speed of a kicked bomb, in tiles a second; 0 for the kicker's own.
    #[schemars(range(min = 0, max = MAX_SPEED))]
    pub kick_speed: u32,
    /// Bonuses make nobody faster than this.
    #[schemars(range(min = 1, max = MAX_SPEED))]
    pub max_speed: u32,
    /// Bonuses give nobody more bombs than this.
    #[schemars(range(min = 0, max = MAX_BOMBS))]
    pub max_bombs: u32,
    /// Bonuses give nobody longer flames than this.
    #[schemars(range(min = 1, max = MAX_POWER))]
    pub max_power: u32,
    /// Whether a player can have more than one shield.
    pub shields_add_up: bool,
    /// Whether an open bonus stops the flame that destroys it.
    pub bonuses_stop_flames: bool,
    /// Whether any bonus ends a curse.
    pub bonuses_cure: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            speed: 4.0,
            bombs: 1,
            power: 1,
            round_seconds: 120,
            fuse_ms: 2500,
            flame_ms: 300,
            curse_ms: 15_000,
            brick_bonus_chance: 0.0,
            shuffle_starts: false,
            friendly_fire: true,
            open_ended: false,
            overtime_seconds: 0,
            outlive_ms: 0,
            chain_ms: 0,
            kick_speed: 0,
            max_speed: MAX_SPEED,
            max_bombs: MAX_BOMBS,
            max_power: MAX_POWER,
            shields_add_up: true,
            bonuses_stop_flames: true,
            bonuses_cure: false,
        }
    }
}

impl Rules {
    pub(crate) fn round_ticks(&self) -> Tick {
        self.round_seconds * TICKS_PER_SECOND
    }

    pub(crate) fn last_tick(&self) -> Tick {
        (self.round_seconds + self.overtime_seconds) * TICKS_PER_SECOND
    }

    pub(crate) fn fuse_ticks(&self) -> Tick {
        ticks(self.fuse_ms)
    }

    pub(crate) fn flame_ticks(&self) -> Tick {
        ticks(self.flame_ms)
    }

    pub(crate) fn curse_ticks(&self) -> Tick {
        ticks(self.curse_ms)
    }
}

/// Rounds up to whole ticks.
pub fn ticks(milliseconds: u32) -> Tick {
    milliseconds.div_ceil(TICK_MS)
}
