//! The tick that a button, pressed now, would reach the server in time for.

use std::collections::VecDeque;

/// The seconds for which an update counts.
const MEMORY: f64 = 1.0;
/// It goes no further than this many seconds past the latest update.
const FURTHEST: f64 = 1.0;
/// If it is out by more seconds than this, it jumps. Otherwise it runs a little faster or slower.
const LONGEST_DRIFT: f64 = 0.25;
const FASTEST_DRIFT: f64 = 0.1;

/// All times are in seconds of the player's computer, and the round's in ticks.
#[derive(Default)]
pub struct Clock {
    /// When each update came, and the round's time in it.
    heard: VecDeque<(f64, f64)>,
    /// Ticks in a second.
    rate: f64,
    /// When it was last asked, and what it said.
    told: Option<(f64, f64)>,
}

impl Clock {
    /// Takes the server's clock, as an update has brought it.
    pub fn hear(&mut self, now: f64, (time, rate): (f64, f64)) {
        if rate != self.rate || self.heard.back().is_some_and(|(_, before)| time < *before) {
            *self = Self { rate, ..Self::default() };
        }
        self.heard.retain(|(when, _)| now - when < MEMORY);
        self.heard.push_back((now, time));
    }

    /// Whether the round's time passes.
    pub fn is_running(&self) -> bool {
        self.rate > 0.0
    }

    /// `lead` is the time there and back, with some to spare.
    pub fn time(&mut self, now: f64, lead: f64) -> f64 {
        let latest = self.heard.back().map_or(0.0, |(_, time)| *time);
        if !self.is_running() {
            // The last move is complete.
            return latest + 0.999;
        }
        // The update that was quickest on its way tells best.
        let aim = self
            .heard
            .iter()
            .map(|(when, time)| time + (now - when + lead) * self.rate)
            .fold(f64::MIN, f64::max);
        let (then, before) = self.told.unwrap_or((now, aim));
        let passed = (now - then).max(0.0) * self.rate;
        let (error, most) = (aim - before - passed, FASTEST_DRIFT * passed);
        let time = if error.abs() > LONGEST_DRIFT * self.rate {
            aim
        } else {
            before + passed + error.clamp(-most, most)
        };
        self.told = Some((now, time));
        time.min(latest + (FURTHEST * self.rate).max(2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_or_slow_computer_keeps_its_lead_for_an_hour_and_never_jumps() {
        for speed in [0.995, 1.005] {
            let (mut clock, mut before) = (Clock::default(), None);
            for frame in 0..3600 * 60 {
                let real = f64::from(frame) / 60.0;
                if frame % 4 == 0 {
                    let jitter = f64::from(frame * 7 % 5) / 200.0;
                    clock.hear(real * speed, (100.0 * (real - 0.075 - jitter), 100.0));
                }
                let time = clock.time(real * speed, 0.15);
                assert!((time - 100.0 * (real + 0.075)).abs() < 1.5, "{time} at {real}");
                assert!(before.replace(time).is_none_or(|it| (1.4..1.9).contains(&(time - it))));
            }
        }
    }

    #[test]
    fn it_waits_in_a_stall_and_then_skips_to_the_present() {
        let mut clock = Clock::default();
        clock.hear(0.0, (0.0, 100.0));
        assert_eq!([0.0, 5.0].map(|now| clock.time(now, 0.0)), [0.0, 100.0]);
        (1..=60).for_each(|second| clock.hear(60.0, (100.0 * f64::from(second), 100.0)));
        assert_eq!(clock.time(60.0, 0.0), 6000.0);
    }
}
