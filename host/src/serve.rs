//! The server. Connections talk by messages to the one thread that owns the room.

mod address;
mod limit;
mod line;
mod web;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};

use self::limit::ConnectionLimit;
use cabinet_room::Room;
use cabinet_room::messages::Message;

pub const WEB_PORT: u16 = 8080;

/// The open ports. They close when this is dropped.
pub struct Server {
    pub web: SocketAddr,
    pub line: Option<SocketAddr>,
    room: Sender<Message>,
    _runtime: Runtime,
}

impl Server {
    pub fn open(room: &Room, listen: IpAddr, web_port: u16, line_port: Option<u16>) -> Result<Self> {
        // Many systems allow a process fewer files than the limit allows connections.
        rlimit::increase_nofile_limit(4 * limit::MOST_CONNECTIONS as u64)?;
        let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let entered = runtime.enter();
        let (sender, limit) = (room.sender(), ConnectionLimit::default());
        let line = line_port.map(|port| bind((listen, port).into(), "--port")).transpose()?;
        let web = bind((listen, web_port).into(), "--web-port")?;
        let addresses = (web.local_addr()?, line.as_ref().map(|line| line.local_addr()).transpose()?);

        runtime.spawn(web::serve(web, limit.clone(), web::router(room.follow_game(), sender.clone())));
        line.map(|line| runtime.spawn(line::serve(line, limit, sender.clone())));
        let stop = sender.clone();
        runtime.spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                let _ = stop.send(Message::Stop);
            }
        });
        drop(entered);
        Ok(Self { web: addresses.0, line: addresses.1, room: sender, _runtime: runtime })
    }

    pub fn stop(&self) {
        // If the room isn't listening, it has stopped already.
        let _ = self.room.send(Message::Stop);
    }

    /// The addresses to type into a browser, the best for other devices first.
    pub fn links(&self) -> Vec<String> {
        let hosts = if self.web.ip().is_unspecified() { address::own() } else { vec![self.web.ip()] };
        hosts.into_iter().map(|host| format!("http://{}/", SocketAddr::new(host, self.web.port()))).collect()
    }

    /// The best of them.
    pub fn link(&self) -> Result<String> {
        self.links().into_iter().next().context("this computer has no IPv4 address")
    }

    /// How to come in, for the console.
    pub fn directions(&self, room: &Room) -> Result<String> {
        let mut text = format!("  Play in a browser:  {}", self.links().join("  "));
        text.extend(self.line.map(|address| format!("\n  Socket clients:     {address}")));
        text += &format!("\n  Watch everything:   {}#watch={}", self.link()?, room.watch_key);
        if self.web.ip().is_loopback() {
            text += "\nOnly this computer can connect. Add --listen 0.0.0.0 to open it to the local network.";
        }
        Ok(text)
    }
}

/// Serves files as any web host would, until the program is stopped.
pub fn site(
    address: SocketAddr,
    files: BTreeMap<PathBuf, Vec<u8>>,
    tell: impl FnOnce(SocketAddr) -> Result<()>,
) -> Result<()> {
    Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = bind(address, "--port")?;
        tell(listener.local_addr()?)?;
        web::serve(listener, ConnectionLimit::default(), web::site(files)).await;
        Ok(())
    })
}

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port; elsewhere it allows a quick restart.
    socket.set_reuseaddr(cfg!(unix))?;
    let listener = socket.bind(address).and_then(|()| socket.listen(limit::MOST_CONNECTIONS as u32));
    listener.with_context(|| format!("cannot listen on {address} (choose another port with {flag})"))
}
