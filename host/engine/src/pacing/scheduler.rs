use std::time::Duration;

/// After a stall, at most this much real time is made up for; the rest is let go.
const MOST_CATCH_UP: Duration = Duration::from_millis(250);
/// The speed is two to the power of a number in this range.
const SPEED_POWERS: std::ops::RangeInclusive<i32> = -4..=4;

/// Turns real time into a number of fixed ticks, whatever the display does.
#[derive(Clone, Debug, Default)]
pub struct Scheduler {
    /// Game time that has passed and has yet to be ticked.
    owed: Duration,
    paused: bool,
    steps: u32,
    speed_power: i32,
}

impl Scheduler {
    /// How many ticks of this length fall due after this much more real time.
    pub fn advance(&mut self, elapsed: Duration, tick: Duration) -> u32 {
        if self.paused {
            return std::mem::take(&mut self.steps);
        }
        self.owed += elapsed.min(MOST_CATCH_UP.max(tick)).mul_f64(self.speed());
        let due = (self.owed.as_nanos() / tick.as_nanos()) as u32;
        self.owed -= tick * due;
        due
    }

    /// How far the clock is into the next tick, from 0 to 1. A pause shows the last move complete.
    pub fn progress(&self, tick: Duration) -> f32 {
        if self.paused { 1.0 } else { self.owed.div_duration_f32(tick).min(1.0) }
    }

    /// The real time until the next tick.
    pub fn until_due(&self, tick: Duration) -> Duration {
        tick.saturating_sub(self.owed).div_f64(self.speed())
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or starts the clock.
    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.steps) = (paused, 0);
    }

    /// Pauses, with one more tick due.
    pub fn step(&mut self) {
        (self.paused, self.steps) = (true, self.steps + 1);
    }

    /// How many times faster than real time the game goes.
    pub fn speed(&self) -> f64 {
        2f64.powi(self.speed_power)
    }

    /// Doubles the speed this many times; a negative number halves it.
    pub fn change_speed(&mut self, doublings: i32) {
        self.speed_power = (self.speed_power + doublings).clamp(*SPEED_POWERS.start(), *SPEED_POWERS.end());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(10);
    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn every_frame_rate_gives_the_same_ticks() {
        for rate in [30, 60, 144] {
            let mut scheduler = Scheduler::default();
            let frames = (0..rate * 3).map(|frame| SECOND * (frame + 1) / rate - SECOND * frame / rate);
            assert_eq!(frames.map(|elapsed| scheduler.advance(elapsed, TICK)).sum::<u32>(), 300, "{rate}");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        assert_eq!(Scheduler::default().advance(SECOND * 60, TICK), 25);
    }

    #[test]
    fn a_pause_allows_only_single_steps() {
        let mut scheduler = Scheduler::default();
        scheduler.step();
        assert_eq!([SECOND; 2].map(|elapsed| scheduler.advance(elapsed, TICK)), [1, 0]);
    }

    #[test]
    fn speed_doubles_and_halves_within_bounds() {
        let mut scheduler = Scheduler::default();
        scheduler.change_speed(1);
        assert_eq!(scheduler.advance(TICK * 10, TICK), 20);
        scheduler.change_speed(-99);
        assert_eq!(scheduler.advance(TICK * 16, TICK), 1);
    }
}
