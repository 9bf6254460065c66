//! From a pad's switches and axes to buttons going down and up.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use cabinet_room::pad::{PadButton, PadEvent, PadId, PadInput};

/// An axis presses beyond the first and lets go below the second, so that a trembling thumb does neither.
const THRESHOLDS: (f32, f32) = (0.5, 0.35);

static PADS: AtomicU32 = AtomicU32::new(0);

pub enum PadNews {
    Input(PadInput),
    /// What its player is to do, while a pad is being learnt.
    Question(PadId, Option<String>),
}

pub type Report = Arc<dyn Fn(PadNews) + Send + Sync>;

/// One pad, from being plugged in until it is dropped.
pub struct Pad {
    id: PadId,
    model: u64,
    /// Each button that is down, with the back end's number for what holds it there.
    down: BTreeSet<(PadButton, u32)>,
    report: Report,
}

impl Pad {
    pub fn plug_in(identity: impl Hash, report: Report) -> Self {
        let model = BuildHasherDefault::<DefaultHasher>::default().hash_one(identity);
        let pad =
            Self { id: PadId(PADS.fetch_add(1, Ordering::Relaxed)), model, down: BTreeSet::new(), report };
        pad.tell(PadEvent::Plugged);
        pad
    }

    /// A switch or a trigger is pushed this far, from 0 to 1.
    pub fn push(&mut self, source: u32, button: PadButton, depth: f32) {
        let was_down = self.is_down(button);
        let is_holding = self.down.remove(&(button, source));
        if depth > if is_holding { THRESHOLDS.1 } else { THRESHOLDS.0 } {
            self.down.insert((button, source));
        }
        match (was_down, self.is_down(button)) {
            (false, true) => self.tell(PadEvent::Pressed(button)),
            (true, false) => self.tell(PadEvent::Released(button)),
            _ => {}
        }
    }

    pub fn ask(&self, question: Option<String>) {
        (self.report)(PadNews::Question(self.id, question));
    }

    fn is_down(&self, wanted: PadButton) -> bool {
        self.down.iter().any(|(button, _)| *button == wanted)
    }

    fn tell(&self, event: PadEvent) {
        (self.report)(PadNews::Input(PadInput { id: self.id, model: self.model, event }));
    }
}

impl Drop for Pad {
    fn drop(&mut self) {
        self.ask(None);
        self.tell(PadEvent::Unplugged);
    }
}
