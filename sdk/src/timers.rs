use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// A round's own future: things that fall due after a number of ticks.
///
/// ```
/// let mut timers = cabinet_sdk::Timers::default();
/// timers.after(2, "boom");
/// timers.tick();
/// assert_eq!(timers.pop_due(), None);
/// timers.tick();
/// assert_eq!(timers.pop_due(), Some("boom"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timers<T> {
    now: u64,
    /// Soonest first; those due together stay in the order they were set.
    pending: VecDeque<(u64, T)>,
}

impl<T> Default for Timers<T> {
    fn default() -> Self {
        Self { now: 0, pending: VecDeque::new() }
    }
}

impl<T> Timers<T> {
    /// Makes `item` fall due once this many ticks have passed.
    pub fn after(&mut self, ticks: u64, item: T) {
        let due = self.now.saturating_add(ticks);
        let position = self.pending.partition_point(|(other, _)| *other <= due);
        self.pending.insert(position, (due, item));
    }

    /// Lets one tick pass.
    pub fn tick(&mut self) {
        self.now += 1;
    }

    /// Takes the next item that is due.
    pub fn pop_due(&mut self) -> Option<T> {
        let now = self.now;
        self.pending.pop_front_if(|(due, _)| *due <= now).map(|(_, item)| item)
    }

    /// Drops the items that match.
    pub fn cancel(&mut self, mut matches: impl FnMut(&T) -> bool) {
        self.pending.retain(|(_, item)| !matches(item));
    }

    /// Each waiting item with the ticks that it has left, soonest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.pending.iter().map(|(due, item)| (due.saturating_sub(self.now), item))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_fall_due_by_time_and_then_in_the_order_set() {
        let mut timers = Timers::default();
        for (ticks, item) in [(2, 'c'), (1, 'a'), (1, 'x'), (1, 'b')] {
            timers.after(ticks, item);
        }
        timers.cancel(|item| *item == 'x');
        timers.tick();
        assert_eq!(std::iter::from_fn(|| timers.pop_due()).collect::<String>(), "ab");
        assert_eq!(timers.iter().collect::<Vec<_>>(), [(1, &'c')]);
    }
}
