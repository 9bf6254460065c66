//! Somebody in the room. All times are the room's.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Duration;

use cabinet_engine::pacing::InputLatch;
use cabinet_sdk::Player;

use crate::messages::{Farewell, Feed, MemberId, Snapshot};
use crate::pad::{PadButton, PadId};

/// Time enough to reload a page.
pub(crate) const GRACE: Duration = Duration::from_secs(10);

pub struct Member {
    pub id: MemberId,
    /// With a side that suits the game that is on.
    pub player: Player,
    pub link: Link,
    pub input: InputLatch,
    pub is_ready: bool,
    /// False for a phone that is only a controller.
    pub(crate) wants_pictures: bool,
    pub(crate) wants_updates: bool,
    pub(crate) joined: Duration,
    pub(crate) last_steered: Duration,
    /// When their gamepad was unplugged, until it is back.
    pub(crate) unplugged: Option<Duration>,
    /// How long their browser has been away.
    pub(crate) absence: Option<Duration>,
}

pub enum Link {
    /// The player's name is the client's id, and obeys only this address.
    Socket(IpAddr),
    Browser {
        token: String,
        feed: Feed,
    },
    /// A gamepad on this computer. `model` outlasts unplugging, and `id` doesn't.
    Pad {
        id: PadId,
        model: u64,
        down: BTreeSet<PadButton>,
    },
}

impl Member {
    pub(crate) fn new(id: MemberId, player: Player, link: Link, now: Duration) -> Self {
        Self {
            id,
            player,
            link,
            input: InputLatch::default(),
            is_ready: false,
            wants_pictures: true,
            wants_updates: false,
            joined: now,
            last_steered: now,
            unplugged: None,
            absence: None,
        }
    }

    pub(crate) fn has_token(&self, wanted: &str) -> bool {
        matches!(&self.link, Link::Browser { token, .. } if token == wanted)
    }

    pub fn is_browser(&self) -> bool {
        matches!(self.link, Link::Browser { .. })
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.link, Link::Socket(_))
    }

    pub fn is_pad(&self) -> bool {
        matches!(self.link, Link::Pad { .. })
    }

    /// Whether their browser is cut off, or their pad. They keep their place for when it is back.
    pub fn is_away(&self) -> bool {
        match &self.link {
            Link::Socket(_) => false,
            Link::Browser { feed, .. } => feed.is_closed(),
            Link::Pad { .. } => self.unplugged.is_some(),
        }
    }

    /// Whether they are away for longer than a reload takes, so that nobody waits for them.
    pub fn is_gone(&self) -> bool {
        self.is_away() && (self.is_pad() || self.absence > Some(GRACE))
    }

    /// The way to a browser that is connected.
    pub(crate) fn feed(&self) -> Option<&Feed> {
        match &self.link {
            Link::Browser { feed, .. } if !feed.is_closed() => Some(feed),
            _ => None,
        }
    }

    pub(crate) fn bid_farewell(&self, farewell: Farewell) {
        if let Some(feed) = self.feed() {
            feed.send_replace(Snapshot { farewell: Some(farewell), ..Snapshot::default() });
        }
    }
}
