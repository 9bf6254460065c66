//! A match in real time: the countdown, the play and the result, for every front end that has people.

mod latch;
mod scheduler;

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

pub use latch::InputLatch;
pub use scheduler::Scheduler;

use crate::matches::{Match, Phase};
use crate::state::MatchState;

/// How long people have to find their pieces.
pub const COUNTDOWN: Duration = Duration::from_secs(3);
/// How long the end of a round stays on show.
pub const RESULT_TIME: Duration = Duration::from_secs(3);

/// How long a mod's announcement does.
pub const BANNER_TIME: Duration = Duration::from_millis(2500);

/// What real time is doing to a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Nothing, until the front end starts a round.
    #[default]
    Idle,
    /// The round starts when this much time has passed.
    Countdown(Duration),
    /// Ticks fall due.
    Play,
    /// The round's end stays on show for this much longer.
    Result(Duration),
}

/// Takes each round through its countdown, its ticks and its result.
#[derive(Debug, Default)]
pub struct Pacer {
    /// The pause and the speed.
    pub scheduler: Scheduler,
    pace: Pace,
    banner_serial: u64,
    banner_age: Duration,
}

impl Pacer {
    /// Where the round has got to.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Takes up a round that has just started.
    pub fn open_round(&mut self, countdown: Duration) {
        self.pace = if countdown.is_zero() { Pace::Play } else { Pace::Countdown(countdown) };
    }

    /// Lets go of a round that has been put away.
    pub fn stop(&mut self) {
        self.pace = Pace::Idle;
    }

    /// Takes up another match, whose banners count from the start again.
    pub fn forget_banner(&mut self) {
        self.banner_serial = 0;
    }

    /// Cuts the countdown or the result short.
    pub fn skip(&mut self) {
        self.pace = match self.pace {
            Pace::Countdown(_) | Pace::Play => Pace::Play,
            Pace::Result(_) | Pace::Idle => Pace::Idle,
        };
    }

    /// Lets real time pass, and says whether any tick was played. Each takes its buttons from
    /// `inputs`, of which a seat may have several, and is then shown to `after_tick`.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        match_: &mut Match,
        inputs: &mut [(Seat, &mut InputLatch)],
        mut after_tick: impl FnMut(&Match),
    ) -> Result<bool> {
        let passed = if self.scheduler.is_paused() { Duration::ZERO } else { elapsed };
        let (waited, mut has_ticked) = (passed.mul_f64(self.scheduler.speed().max(1.0)), false);
        if self.pace != Pace::Play {
            inputs.iter_mut().for_each(|(_, input)| input.forget_taps());
        }
        match &mut self.pace {
            Pace::Idle => {}
            Pace::Countdown(left) | Pace::Result(left) if *left > waited => *left -= waited,
            Pace::Countdown(_) | Pace::Result(_) => self.skip(),
            Pace::Play => {
                inputs.sort_by_key(|(seat, _)| *seat);
                let one_shot = match_.plan().plugin.info.one_shot;
                for _ in 0..self.scheduler.advance(elapsed, match_.state().stage()?.tick) {
                    if match_.phase() == Phase::Playing {
                        inputs
                            .iter_mut()
                            .for_each(|(_, input)| input.catch_up(match_.state().ticks(), one_shot));
                        for shared in inputs.chunk_by_mut(|one, next| one.0 == next.0) {
                            let held = shared.iter_mut().map(|(_, input)| input.take(one_shot)).collect();
                            match_.hold(shared[0].0, held)?;
                        }
                        match_.tick()?;
                        after_tick(match_);
                        has_ticked = true;
                    }
                }
            }
        }
        self.notice_end(match_);
        let serial = match_.state().banner().map_or(0, |banner| banner.serial);
        let is_new = std::mem::replace(&mut self.banner_serial, serial) != serial;
        self.banner_age = if is_new { Duration::ZERO } else { self.banner_age + passed };
        Ok(has_ticked)
    }

    /// Goes on to the result if the round is over, as a command or a departure may have made it.
    pub fn notice_end(&mut self, match_: &Match) {
        if matches!(self.pace, Pace::Countdown(_) | Pace::Play) && match_.phase() != Phase::Playing {
            self.pace = Pace::Result(RESULT_TIME);
        }
    }

    /// The real time until [`advance`](Self::advance) has something to do, unless it is idle.
    pub fn until_due(&self, state: &MatchState) -> Option<Duration> {
        match self.pace {
            Pace::Idle => None,
            Pace::Countdown(left) | Pace::Result(left) => Some(left),
            Pace::Play => Some(self.scheduler.until_due(state.stage().ok()?.tick)),
        }
    }

    /// How far the clock is into the next tick, from 0 to 1, for drawing.
    pub fn progress(&self, state: &MatchState) -> f32 {
        let stage = state.stage().ok().filter(|_| self.pace == Pace::Play);
        stage.map_or(1.0, |stage| self.scheduler.progress(stage.tick))
    }

    /// The round's time in ticks, which is below 0 during the countdown; and how many pass in a second.
    pub fn clock(&self, state: &MatchState) -> Result<(f64, f64)> {
        let (tick, ticks) = (state.stage()?.tick, state.ticks() as f64);
        let rate = if self.scheduler.is_paused() { 0.0 } else { self.scheduler.speed() / tick.as_secs_f64() };
        Ok(match self.pace {
            Pace::Countdown(left) => (-left.div_duration_f64(tick), rate),
            Pace::Play if rate > 0.0 => (ticks + f64::from(self.scheduler.progress(tick)), rate),
            _ => (ticks, 0.0),
        })
    }

    /// How long the latest banner has been on show.
    pub fn banner_age(&self) -> Duration {
        self.banner_age
    }
}
