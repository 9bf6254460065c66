//! What passes between the connections' tasks and the room's thread.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::prediction::Update;
use cabinet_sdk::{Image, Seat};
use serde::{Deserialize, Serialize};
use tokio::sync::{oneshot, watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId(pub(crate) u64);

/// From a connection.
pub enum Message {
    Line(LineRequest),
    Hello(Arrival),
    Request { token: String, request: Request },
    Stop,
}

pub struct Arrival {
    pub hello: Hello,
    pub feed: Feed,
    /// The member's token, or none for a spectator.
    pub reply: oneshot::Sender<Result<Option<String>>>,
}

/// A browser's first message.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Hello {
    Join {
        name: String,
        side: Option<String>,
        team: Option<u8>,
    },
    Resume {
        token: String,
        /// Leaves a page that is still connected alone.
        #[serde(default)]
        if_away: bool,
    },
    Watch {
        key: String,
    },
}

/// A browser's later messages.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// From the tick after so many, or else from the next.
    Hold {
        buttons: Vec<String>,
        tick: Option<u64>,
    },
    Seen,
    Ping {
        at: f64,
    },
    /// Whether the page has the engine.
    Updates {
        wanted: bool,
    },
    RenewLink,
    Leave,
    Ready {
        ready: bool,
    },
    Side {
        side: Option<String>,
        team: u8,
    },
    Pictures {
        wanted: bool,
    },
    Pad {
        plugged: bool,
    },
    Choose(Choice),
    End,
    Dismiss {
        id: MemberId,
    },
    HandOver(HandOver),
}

/// Somebody who has lost their token has joined anew, and is to have their old place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandOver {
    pub from: MemberId,
    pub to: MemberId,
}

/// What the host changes. All of it is by name, never by path.
#[derive(Debug, Deserialize)]
pub struct Choice {
    pub game: Option<String>,
    pub arena: Option<String>,
    pub mods: Option<Vec<String>>,
    pub bots: Option<bool>,
    pub teams: Option<u8>,
    #[serde(default)]
    pub options: BTreeMap<String, u16>,
}

pub struct LineRequest {
    pub line: Vec<u8>,
    pub address: IpAddr,
    pub reply: LineReply,
}

/// An error says that the line is malformed, which more of it may yet mend.
pub type LineReply = oneshot::Sender<Result<Vec<u8>>>;

/// To a browser. It holds only the newest snapshot, so a slow browser holds nothing up.
pub type Feed = watch::Sender<Snapshot>;

/// All that a browser is shown at one moment.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// The `game`, `room`, `table` and `you` messages. Each is sent when it changes.
    pub texts: [Arc<str>; 4],
    pub picture: Option<Arc<Image>>,
    /// In its place, with the seat that it is for.
    pub update: Option<(Arc<Update>, Option<Seat>)>,
    /// The latest effects, each with its number.
    pub sounds: Arc<[(u64, String)]>,
    pub farewell: Option<Farewell>,
}

/// Why a browser has to go, or can't come in.
#[derive(Clone, Debug)]
pub struct Farewell {
    /// For the page to act on.
    pub reason: &'static str,
    pub message: String,
}

impl Farewell {
    pub fn new(reason: &'static str, message: &str) -> Self {
        Self { reason, message: message.to_owned() }
    }
}

impl fmt::Display for Farewell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Farewell {}
