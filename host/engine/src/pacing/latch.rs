use cabinet_sdk::Buttons;

/// One person's buttons between two ticks. It remembers a press, so that a quick tap isn't lost.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputLatch {
    held: Buttons,
    tapped: Buttons,
}

impl InputLatch {
    /// These buttons are down now, and no others.
    pub fn hold(&mut self, buttons: Buttons) {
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
