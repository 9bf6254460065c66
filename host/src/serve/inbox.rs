use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::room::messages::Message;
use crate::room::{Room, Session};

/// The longest sleep, after which idle and absent members are looked for.
const REST: Duration = Duration::from_millis(500);
/// Messages that have piled up go before any more drawing, within reason.
const LONGEST_BATCH: Duration = Duration::from_millis(7);

/// What the connections have to say to the room.
pub struct Inbox(pub(super) Receiver<Message>);

impl Inbox {
    /// Waits at most this long for a message, and gives it with those behind it.
    pub fn take(&self, wait: Duration) -> impl Iterator<Item = Message> {
        let first = match self.0.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => Some(Message::Stop),
            message => message.ok(),
        };
        let deadline = Instant::now() + LONGEST_BATCH;
        first
            .into_iter()
            .chain(std::iter::from_fn(move || (Instant::now() < deadline).then(|| self.0.try_recv().ok())?))
    }
}

/// How long a server may sleep. `running` is its match, if the clock is going.
pub fn time_to_spare(room: &Room, running: Option<&Session>) -> Duration {
    let until_due = running.and_then(|session| session.pacer.until_due(session.match_.state()));
    let until_frame = (room.is_watched() || room.has_screen).then(|| room.until_next_frame());
    [until_due, until_frame].into_iter().flatten().fold(REST, Duration::min)
}
