//! The server. One thread, the hall, owns the match; connections talk to it by messages.

mod delta;
mod gate;
mod guests;
mod hall;
mod line;
mod web;

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};

use self::gate::Gate;
use self::hall::Message;
pub use self::hall::{Hall, OwnScreen};
use crate::controls::Controls;
use crate::plugin::Plugin;

/// How long a client may say nothing, or take nothing in.
const SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether a socket client's move waits for the next tick.
    pub fair: bool,
    /// How long a piece may go unsteered before it gives up its place.
    pub idle: Duration,
    /// Whether the game's default bots take the chairs that people leave empty.
    pub stand_ins: bool,
    /// The secret in the link for watching through the fog.
    pub watch_key: String,
}

/// The open ports. They close when this is dropped.
pub struct Server {
    pub web: SocketAddr,
    pub line: Option<SocketAddr>,
    hall: Sender<Message>,
    _runtime: Runtime,
}

/// What the connections have to say to the hall.
pub struct Inbox(Receiver<Message>);

impl Server {
    pub fn open(
        plugin: &Plugin,
        controls: &Controls,
        listen: IpAddr,
        web_port: u16,
        line_port: Option<u16>,
    ) -> Result<(Self, Inbox)> {
        // Many systems allow a process fewer files than the gate allows connections.
        rlimit::increase_nofile_limit(4 * gate::MOST_CONNECTIONS as u64)?;
        let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let entered = runtime.enter();
        let ((hall, inbox), gate) = (mpsc::channel(), Gate::default());
        let line = line_port.map(|port| bind((listen, port).into(), "--port")).transpose()?;
        let web = bind((listen, web_port).into(), "--web-port")?;
        let addresses = (web.local_addr()?, line.as_ref().map(|line| line.local_addr()).transpose()?);

        runtime.spawn(web::serve(web, gate.clone(), web::router(plugin, controls, hall.clone())));
        line.map(|line| runtime.spawn(line::serve(line, gate, hall.clone())));
        let stop = hall.clone();
        runtime.spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                let _ = stop.send(Message::Stop);
            }
        });
        drop(entered);
        Ok((Self { web: addresses.0, line: addresses.1, hall, _runtime: runtime }, Inbox(inbox)))
    }

    pub fn stop(&self) {
        // If the hall isn't listening, it has stopped already.
        let _ = self.hall.send(Message::Stop);
    }

    /// The addresses to type into a browser, the best for other devices first.
    pub fn links(&self) -> Vec<String> {
        let mut hosts = vec![self.web.ip()];
        if self.web.ip().is_unspecified() {
            hosts = if_addrs::get_if_addrs().into_iter().flatten().map(|interface| interface.ip()).collect();
            hosts.retain(IpAddr::is_ipv4);
            hosts.sort_by_key(IpAddr::is_loopback);
        }
        hosts.into_iter().map(|host| format!("http://{}/", SocketAddr::new(host, self.web.port()))).collect()
    }
}

/// Something that can't be guessed.
pub fn secret() -> Result<String> {
    let half = || getrandom::u64().map_err(anyhow::Error::msg);
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port; elsewhere it allows a quick restart.
    socket.set_reuseaddr(cfg!(unix))?;
    let listener = socket.bind(address).and_then(|()| socket.listen(gate::MOST_CONNECTIONS as u32));
    listener.with_context(|| format!("cannot listen on {address} (choose another port with {flag})"))
}
