//! Socket clients: one line in, one line out.

use std::io::Write;
use std::sync::mpsc::Sender;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::limit::{ConnectionLimit, Permit, SILENCE};
use cabinet_room::messages::{LineRequest, Message};

const LONGEST_LINE: usize = 256;
/// After this long, a line with no ending is tried as it stands.
const PAUSE: Duration = Duration::from_millis(200);
/// The most that a client may take over a line, however it trickles in.
const PATIENCE: Duration = Duration::from_secs(30);
/// Closing on unread input would reset the connection, and could lose the reply.
const LINGER: Duration = Duration::from_secs(1);
const MOST_IGNORED_BYTES: u64 = 1 << 20;

pub async fn serve(listener: TcpListener, limit: ConnectionLimit, room: Sender<Message>) {
    loop {
        match limit.accept(&listener).await {
            (stream, Some(permit)) => _ = tokio::spawn(converse(stream, permit, room.clone())),
            (stream, None) => {
                _ = stream.into_std().and_then(|mut stream| stream.write(b"error: too many connections\n"))
            }
        }
    }
}

/// An error here is the client's loss alone, and ends its connection.
async fn converse(mut stream: TcpStream, permit: Permit, room: Sender<Message>) -> Result<()> {
    let answer = timeout(PATIENCE, answer(&mut stream, &permit, &room)).await?;
    let mut answer = answer.unwrap_or_else(|cause| format!("error: {cause:#}").into_bytes());
    answer.push(b'\n');
    timeout(SILENCE, stream.write_all(&answer)).await??;
    stream.shutdown().await?;
    timeout(LINGER, tokio::io::copy(&mut stream.take(MOST_IGNORED_BYTES), &mut tokio::io::sink())).await??;
    Ok(())
}

async fn answer(stream: &mut TcpStream, permit: &Permit, room: &Sender<Message>) -> Result<Vec<u8>> {
    let (mut received, mut chunk, mut has_paused) = (Vec::new(), [0; LONGEST_LINE + 2], false);
    loop {
        let is_whole =
            match timeout(if has_paused { SILENCE - PAUSE } else { PAUSE }, stream.read(&mut chunk)).await {
                Ok(count) => {
                    let new = &chunk[..count?];
                    received.extend(new);
                    has_paused = false;
                    new.is_empty() || new.contains(&b'\n')
                }
                Err(_) if has_paused && received.is_empty() => bail!("no request came in five seconds"),
                Err(_) => std::mem::replace(&mut has_paused, true),
            };
        let line = received.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        ensure!(line.len() <= LONGEST_LINE, "a request is at most {LONGEST_LINE} bytes");
        if is_whole || (has_paused && !line.is_empty()) {
            let (reply, replied) = oneshot::channel();
            // If the room has closed, the reply below says so.
            let _ =
                room.send(Message::Line(LineRequest { line: line.to_vec(), address: permit.address, reply }));
            match replied.await {
                Ok(Err(malformed)) if is_whole => return Err(malformed),
                Ok(Err(_)) => {}
                Ok(Ok(answer)) => return Ok(answer),
                Err(_) => bail!("the server is stopping"),
            }
        }
    }
}
