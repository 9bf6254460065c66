//! One browser's WebSocket.

use std::sync::mpsc::Sender;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::extract::ws::{self, WebSocket};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, interval, timeout};

use crate::serve::delta::Encoder;
use crate::serve::messages::{Hello, Message, SILENCE, Snapshot};

const MOST_MESSAGES_A_SECOND: u32 = 300;
/// A browser that falls this far behind gets only the newest picture when it catches up.
const MOST_UNSEEN: u32 = 4;
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Said {
    Hold { buttons: Vec<String> },
    Seen,
    Leave,
}

pub async fn run(socket: WebSocket, room: Sender<Message>) {
    let mut session = Session {
        socket,
        room,
        token: None,
        sent: Snapshot::default(),
        encoder: Encoder::default(),
        unseen: 0,
        heard: Instant::now(),
        messages_this_second: 0,
    };
    if let Err(cause) = session.converse().await {
        // The browser may well have gone.
        let _ = session.say(json!({"type": "refused", "message": format!("{cause:#}")}).to_string()).await;
    }
    let _ = session.send(ws::Message::Close(None)).await;
}

struct Session {
    socket: WebSocket,
    room: Sender<Message>,
    token: Option<String>,
    sent: Snapshot,
    encoder: Encoder,
    unseen: u32,
    heard: Instant,
    messages_this_second: u32,
}

impl Session {
    /// An error is told to the browser, which then gives up its token; so a mere drop is `Ok`.
    async fn converse(&mut self) -> Result<()> {
        let Ok(Some(Ok(first))) = timeout(SILENCE, self.socket.recv()).await else { return Ok(()) };
        let hello: Hello = serde_json::from_str(first.to_text()?).context("that is not a greeting")?;
        let ((feed, mut snapshots), (reply, admitted)) =
            (watch::channel(Snapshot::default()), oneshot::channel());
        self.tell(Message::Hello { hello, feed, reply });
        self.token = admitted.await.context("the server is stopping")??;
        let mut is_open = self.say(json!({"type": "welcome", "token": self.token}).to_string()).await;
        let mut heartbeat = interval(HEARTBEAT);
        while is_open {
            is_open = tokio::select! {
                changed = snapshots.changed() => {
                    changed.context("the server has stopped")?;
                    let snapshot = snapshots.borrow_and_update().clone();
                    self.show(snapshot).await?
                }
                received = self.socket.recv() => match received {
                    Some(Ok(message)) => {
                        let was_behind = self.unseen == MOST_UNSEEN;
                        self.hear(&message)?;
                        if was_behind {
                            snapshots.mark_changed();
                        }
                        true
                    }
                    _ => false,
                },
                _ = heartbeat.tick() => {
                    self.messages_this_second = 0;
                    self.heard.elapsed() < SILENCE && self.send(ws::Message::Ping(Default::default())).await
                }
            };
        }
        Ok(())
    }

    fn hear(&mut self, message: &ws::Message) -> Result<()> {
        (self.heard, self.messages_this_second) = (Instant::now(), self.messages_this_second + 1);
        ensure!(
            self.messages_this_second <= MOST_MESSAGES_A_SECOND,
            "over the limit of {MOST_MESSAGES_A_SECOND} messages a second"
        );
        let ws::Message::Text(text) = message else { return Ok(()) };
        match (serde_json::from_str(text).context("that message is malformed")?, self.token.clone()) {
            (Said::Seen, _) => self.unseen = self.unseen.saturating_sub(1),
            (Said::Hold { buttons }, Some(token)) => self.tell(Message::Hold { token, buttons }),
            (Said::Leave, Some(token)) => self.tell(Message::Leave { token }),
            (Said::Hold { .. } | Said::Leave, None) => {}
        }
        Ok(())
    }

    /// Sends what is new, and says whether the browser is still there.
    async fn show(&mut self, snapshot: Snapshot) -> Result<bool> {
        if let Some(cause) = &snapshot.farewell {
            bail!("{cause}");
        }
        let before = std::mem::replace(&mut self.sent, snapshot.clone());
        for (now, before) in [(snapshot.table, before.table), (snapshot.own, before.own)] {
            if now != before && !self.say(now.to_string()).await {
                return Ok(false);
            }
        }
        let Some(picture) = snapshot.picture.filter(|_| self.unseen < MOST_UNSEEN) else { return Ok(true) };
        let Some(changes) = self.encoder.encode(&picture)? else { return Ok(true) };
        self.unseen += 1;
        Ok(self.send(ws::Message::binary(changes)).await)
    }

    fn tell(&self, message: Message) {
        // If the room has closed, so has this session's feed.
        let _ = self.room.send(message);
    }

    async fn say(&mut self, text: String) -> bool {
        self.send(ws::Message::text(text)).await
    }

    async fn send(&mut self, message: ws::Message) -> bool {
        matches!(timeout(SILENCE, self.socket.send(message)).await, Ok(Ok(())))
    }
}
