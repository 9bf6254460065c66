//! Somebody in the room.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Instant;

use cabinet_engine::pacing::InputLatch;
use cabinet_sdk::Player;
use serde::Serialize;

use super::messages::{Farewell, Feed, Snapshot};
use crate::controls::pad::PadButton;
use crate::gamepad::PadId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct MemberId(pub(super) u64);

pub struct Member {
    pub id: MemberId,
    /// With a side that suits the game that is on.
    pub player: Player,
    pub link: Link,
    pub input: InputLatch,
    pub is_ready: bool,
    /// False for a phone that is only a controller.
    pub wants_pictures: bool,
    pub last_steered: Instant,
    /// When their gamepad was unplugged, until it is back.
    pub unplugged: Option<Instant>,
}

pub enum Link {
    /// The player's name is the client's id, and obeys only this address.
    Socket(IpAddr),
    Browser {
        token: String,
        address: IpAddr,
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
    pub(super) fn new(id: MemberId, player: Player, link: Link) -> Self {
        let (input, last_steered) = (InputLatch::default(), Instant::now());
        Self { id, player, link, input, is_ready: false, wants_pictures: true, last_steered, unplugged: None }
    }

    pub fn has_token(&self, wanted: &str) -> bool {
        matches!(&self.link, Link::Browser { token, .. } if token == wanted)
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.link, Link::Socket(_))
    }

    pub fn is_pad(&self) -> bool {
        matches!(self.link, Link::Pad { .. })
    }

    /// Whether their browser has gone, or their pad. They keep their place for when it is back.
    pub fn is_away(&self) -> bool {
        match &self.link {
            Link::Socket(_) => false,
            Link::Browser { feed, .. } => feed.is_closed(),
            Link::Pad { .. } => self.unplugged.is_some(),
        }
    }

    /// The way to a browser that is connected.
    pub fn feed(&self) -> Option<&Feed> {
        match &self.link {
            Link::Browser { feed, .. } if !feed.is_closed() => Some(feed),
            _ => None,
        }
    }

    pub(super) fn bid_farewell(&self, farewell: Farewell) {
        if let Some(feed) = self.feed() {
            feed.send_replace(Snapshot { farewell: Some(farewell), ..Snapshot::default() });
        }
    }
}

/// Something that can't be guessed.
pub fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
