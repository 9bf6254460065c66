//! Shares out real time among bots, so that a slow one thinks less often and nobody waits for it.

use std::time::Duration;

/// The part of real time that all the bots together may take.
const SHARE: f64 = 0.4;
/// A bot may be this far ahead of its share, so that one long think costs it nothing.
const GRACE: Duration = Duration::from_millis(50);

/// The processor time that one bot takes.
#[derive(Debug, Default)]
pub struct Load {
    /// Whether it skips the think that is due.
    pub skips: bool,
    /// What it has taken, less what it has been given.
    debt: Duration,
    last_think: Duration,
    has_skipped: bool,
}

impl Load {
    pub fn add(&mut self, think: Duration) {
        (self.debt, self.last_think) = (self.debt + think, think);
    }
}

/// Lets the time between two thinks pass, and decides who skips the next.
///
/// The bots are given equal shares, and what a quick one doesn't need goes to the rest.
pub fn share_out(period: Duration, loads: &mut [&mut Load]) {
    loads.sort_by_key(|load| load.debt);
    let mut left = period.mul_f64(SHARE);
    for (waiting, load) in (1..=loads.len() as u32).rev().zip(loads.iter_mut()) {
        let paid = load.debt.min(left / waiting);
        (load.debt, left) = (load.debt - paid, left - paid);
    }
    // Slow bots take turns, since together they would make one long stall.
    let mut booked = Duration::ZERO;
    for load in loads {
        load.skips = load.debt > GRACE || (load.has_skipped && booked > period.mul_f64(SHARE));
        load.has_skipped |= load.skips;
        if load.has_skipped && !load.skips {
            booked += load.last_think;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(30);

    /// How often each bot thinks in 1,000 periods, and how long the latest of those thinks take together.
    fn play(costs: &[u64]) -> (Vec<u64>, Duration) {
        let mut loads: Vec<Load> = costs.iter().map(|_| Load::default()).collect();
        let (mut thinks, mut longest) = (vec![0; costs.len()], Duration::ZERO);
        for period in 0..1000 {
            share_out(PERIOD, &mut loads.iter_mut().collect::<Vec<_>>());
            let mut stall = Duration::ZERO;
            for (index, load) in loads.iter_mut().enumerate().filter(|(_, load)| !load.skips) {
                load.add(Duration::from_millis(costs[index]));
                (thinks[index], stall) = (thinks[index] + 1, stall + load.last_think);
            }
            longest = longest.max(if period > 10 { stall } else { Duration::ZERO });
        }
        (thinks, longest)
    }

    #[test]
    fn bots_that_fit_never_skip_however_unevenly_they_share() {
        assert_eq!(play(&[9, 1, 1, 0, 0, 0, 0, 0]).0, [1000; 8]);
    }

    #[test]
    fn a_slow_bot_gets_what_the_quick_leave() {
        let (thinks, _) = play(&[1, 100, 1]);
        assert_eq!((thinks[0], thinks[2]), (1000, 1000));
        assert!((99..=102).contains(&thinks[1]), "{thinks:?}");
    }

    #[test]
    fn slow_bots_take_equal_turns_and_never_think_together() {
        let (thinks, longest) = play(&[60; 4]);
        assert!(thinks.iter().all(|count| (49..=52).contains(count)), "{thinks:?}");
        assert_eq!(longest, Duration::from_millis(60));
    }
}
