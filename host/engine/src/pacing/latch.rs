use std::collections::VecDeque;
use std::ops::RangeInclusive;

use cabinet_sdk::Buttons;

const MOST_PLANNED: usize = 128;

/// One person's buttons between two ticks. It remembers a press, so that a quick tap isn't lost.
#[derive(Clone, Debug, Default)]
pub struct InputLatch {
    held: Buttons,
    tapped: Buttons,
    /// Each waits while the ticks that have been played are in its range.
    planned: VecDeque<(RangeInclusive<u64>, Buttons)>,
}

impl InputLatch {
    /// These buttons are down now, and no others.
    pub fn hold(&mut self, buttons: Buttons) {
        // What was planned is overtaken, but no press is lost.
        for (_, buttons) in std::mem::take(&mut self.planned).into_iter().chain([(0..=0, buttons)]) {
            self.change(buttons);
        }
    }

    /// The same once the round has played `until` ticks, of which it has played `now`. The past can't be changed.
    pub fn plan(&mut self, buttons: Buttons, now: u64, until: u64) {
        match until.checked_sub(1).filter(|_| self.planned.len() < MOST_PLANNED) {
            Some(last) => self.planned.push_back((now..=last, buttons)),
            None => self.hold(buttons),
        }
    }

    /// Takes up what was planned for the tick after so many, or for an earlier round.
    pub fn catch_up(&mut self, ticks: u64, one_shot: Buttons) {
        while let Some((_, buttons)) = self.planned.pop_front_if(|(waits, _)| !waits.contains(&ticks)) {
            self.change(buttons);
            self.tap(buttons & one_shot);
        }
    }

    fn change(&mut self, buttons: Buttons) {
        self.tap(buttons & !self.held);
        self.held = buttons;
    }

    /// Has the next tick see these buttons.
    pub fn tap(&mut self, buttons: Buttons) {
        self.tapped |= buttons;
    }

    /// Whether a press is waiting for the next tick.
    pub fn has_taps(&self) -> bool {
        self.tapped != Buttons::NONE
    }

    /// Drops the presses that no tick has seen.
    pub fn forget_taps(&mut self) {
        self.tapped = Buttons::NONE;
    }

    /// What the next tick sees, which uses up the taps. A one-shot button counts only as it goes down.
    pub fn take(&mut self, one_shot: Buttons) -> Buttons {
        (self.held & !one_shot) | std::mem::take(&mut self.tapped)
    }
}
