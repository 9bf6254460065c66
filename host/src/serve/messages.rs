//! What passes between the connections' tasks and the room's thread.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Image;
use serde::Deserialize;
use tokio::sync::{oneshot, watch};

/// How long a client may say nothing, or take nothing in.
pub const SILENCE: Duration = Duration::from_secs(5);

/// To the room.
pub enum Message {
    Line(LineRequest),
    /// The reply is the seat's token, or none for a spectator.
    Hello {
        hello: Hello,
        feed: Feed,
        reply: oneshot::Sender<Result<Option<String>>>,
    },
    Hold {
        token: String,
        buttons: Vec<String>,
    },
    Leave {
        token: String,
    },
    Stop,
}

/// A browser's first message.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Hello {
    Join { name: String, side: Option<String>, team: Option<u8> },
    Resume { token: String },
    Watch { key: String },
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
    pub picture: Option<Arc<Image>>,
    /// The `table` message, which is the same for all.
    pub table: Arc<str>,
    /// The `you` message.
    pub own: Arc<str>,
    /// Why this browser has to go.
    pub farewell: Option<String>,
}
