//! Somebody who plays over the network.

use std::net::IpAddr;
use std::time::Instant;

use cabinet_engine::pacing::InputLatch;
use cabinet_sdk::{Player, Seat};

use super::messages::{Feed, Snapshot};

pub struct Client {
    pub player: Player,
    /// With none, the client waits for the next round.
    pub seat: Option<Seat>,
    pub link: Link,
    pub input: InputLatch,
    pub last_steered: Instant,
}

pub enum Link {
    /// The player's name is the client's id, and obeys only this address.
    Socket(IpAddr),
    Browser {
        token: String,
        feed: Feed,
    },
}

impl Client {
    pub fn new(player: Player, seat: Option<Seat>, link: Link) -> Self {
        Self { player, seat, link, input: InputLatch::default(), last_steered: Instant::now() }
    }

    pub fn has_token(&self, wanted: &str) -> bool {
        matches!(&self.link, Link::Browser { token, .. } if token == wanted)
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.link, Link::Socket(_))
    }

    /// The way to a browser that is connected.
    pub fn feed(&self) -> Option<&Feed> {
        match &self.link {
            Link::Browser { feed, .. } if !feed.is_closed() => Some(feed),
            _ => None,
        }
    }

    pub fn bid_farewell(&self, cause: &str) {
        if let Some(feed) = self.feed() {
            feed.send_replace(Snapshot { farewell: Some(cause.to_owned()), ..Snapshot::default() });
        }
    }
}

/// Something that can't be guessed.
pub fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
