//! One browser's WebSocket.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::extract::ws::{self, WebSocket};
use cabinet_engine::picture::Encoder;
use cabinet_engine::prediction::UpdateEncoder;
use serde_json::json;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, interval, timeout};

use crate::serve::limit::SILENCE;
use cabinet_room::Door;
use cabinet_room::messages::{Arrival, Farewell, Hello, Message, Request, Snapshot};

const MOST_MESSAGES_A_SECOND: u32 = 300;
/// A browser that falls this far behind gets only the newest picture when it catches up.
const MOST_UNSEEN: u32 = 4;
/// Updates are small, and must not wait for a far-away page to answer.
const MOST_UNSEEN_UPDATES: u32 = 20;
const HEARTBEAT: Duration = Duration::from_secs(1);

/// The room's key is marked as seen, as of the request.
pub async fn run(socket: WebSocket, room: Door) {
    let mut connection = Connection {
        socket,
        room,
        token: None,
        sent: Snapshot::default(),
        encoder: Encoder::default(),
        updates: UpdateEncoder::default(),
        unseen: 0,
        heard: Instant::now(),
        messages_this_second: 0,
    };
    if let Err(cause) = connection.converse().await {
        // The browser may well have gone.
        let reason = cause.downcast_ref().map_or("refused", |farewell: &Farewell| farewell.reason);
        let _ = connection
            .say(json!({"type": "refused", "reason": reason, "message": format!("{cause:#}")}).to_string())
            .await;
    }
    let _ = connection.send(ws::Message::Close(None)).await;
}

fn stopped() -> Farewell {
    Farewell::new("stopped", "The server has stopped.")
}

struct Connection {
    socket: WebSocket,
    room: Door,
    token: Option<String>,
    sent: Snapshot,
    encoder: Encoder,
    updates: UpdateEncoder,
    unseen: u32,
    heard: Instant,
    messages_this_second: u32,
}

impl Connection {
    /// An error is told to the browser, which then gives up its token; so a mere drop is `Ok`.
    async fn converse(&mut self) -> Result<()> {
        let Ok(Some(Ok(first))) = timeout(SILENCE, self.socket.recv()).await else { return Ok(()) };
        let hello: Hello = serde_json::from_str(first.to_text()?).context("that is not a greeting")?;
        ensure!(!self.room.key.has_changed().unwrap_or(false), "The host has renewed the link.");
        let ((feed, mut snapshots), (reply, admitted)) =
            (watch::channel(Snapshot::default()), oneshot::channel());
        self.tell(Message::Hello(Arrival { hello, feed, reply }));
        self.token = admitted.await.map_err(|_| stopped())??;
        let mut is_open = self.say(json!({"type": "welcome", "token": self.token}).to_string()).await;
        let mut heartbeat = interval(HEARTBEAT);
        while is_open {
            is_open = tokio::select! {
                changed = snapshots.changed() => {
                    changed.map_err(|_| stopped())?;
                    let snapshot = snapshots.borrow_and_update().clone();
                    self.show(snapshot).await?
                }
                received = self.socket.recv() => match received {
                    Some(Ok(message)) => {
                        if self.is_behind() {
                            snapshots.mark_changed();
                        }
                        self.hear(&message).await?
                    }
                    _ => false,
                },
                _ = heartbeat.tick() => {
                    self.messages_this_second = 0;
                    // A page can't see pings, and needs to know that the line is alive.
                    self.heard.elapsed() < SILENCE
                        && self.send(ws::Message::Ping(Default::default())).await
                        && self.say(json!({"type": "heartbeat"}).to_string()).await
                }
            };
        }
        Ok(())
    }

    fn is_behind(&self) -> bool {
        self.unseen >= if self.sent.update.is_some() { MOST_UNSEEN_UPDATES } else { MOST_UNSEEN }
    }

    /// Says whether the browser is still there.
    async fn hear(&mut self, message: &ws::Message) -> Result<bool> {
        (self.heard, self.messages_this_second) = (Instant::now(), self.messages_this_second + 1);
        ensure!(
            self.messages_this_second <= MOST_MESSAGES_A_SECOND,
            "over the limit of {MOST_MESSAGES_A_SECOND} messages a second"
        );
        let ws::Message::Text(text) = message else { return Ok(true) };
        match (serde_json::from_str(text).context("that message is malformed")?, self.token.clone()) {
            (Request::Seen, _) => self.unseen = self.unseen.saturating_sub(1),
            (Request::Ping { at }, _) => {
                return Ok(self.say(json!({"type": "pong", "at": at}).to_string()).await);
            }
            (request, Some(token)) => self.tell(Message::Request { token, request }),
            (_, None) => {}
        }
        Ok(true)
    }

    /// Sends what is new, and says whether the browser is still there.
    async fn show(&mut self, snapshot: Snapshot) -> Result<bool> {
        snapshot.farewell.clone().map_or(Ok(()), Err)?;
        let before = std::mem::replace(&mut self.sent, snapshot.clone());
        let heard = before.sounds.last().map_or(0, |(number, _)| *number);
        // What sounded before this browser came is long over.
        let is_new = |number: u64| number > heard && !before.texts[0].is_empty();
        let names: Vec<_> =
            snapshot.sounds.iter().filter(|(number, _)| is_new(*number)).map(|(_, name)| name).collect();
        let sounds = (!names.is_empty()).then(|| json!({"type": "sound", "names": names}).to_string());
        let changed = snapshot.texts.iter().zip(&before.texts).filter(|(now, before)| now != before);
        for text in changed.map(|(now, _)| now.to_string()).chain(sounds).collect::<Vec<_>>() {
            if !self.say(text).await {
                return Ok(false);
            }
        }
        let changes = match (snapshot.update, snapshot.picture) {
            _ if self.is_behind() => None,
            (Some((update, seat)), _) => {
                // Both ends let go of the last picture, which is large.
                self.updates.encode(&update, seat).inspect(|_| self.encoder = Encoder::default())
            }
            (None, picture) => picture.map_or(Ok(None), |it| self.encoder.encode(&it))?,
        };
        let Some(changes) = changes else { return Ok(true) };
        self.unseen += 1;
        Ok(self.send(ws::Message::binary(changes)).await)
    }

    fn tell(&self, message: Message) {
        // If the room has closed, so has this connection's feed.
        let _ = self.room.inbox.send(message);
    }

    async fn say(&mut self, text: String) -> bool {
        self.send(ws::Message::text(text)).await
    }

    async fn send(&mut self, message: ws::Message) -> bool {
        matches!(timeout(SILENCE, self.socket.send(message)).await, Ok(Ok(())))
    }
}
