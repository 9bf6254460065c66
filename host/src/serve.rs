//! The server. Connections talk by messages to the one thread that owns their room.

mod address;
mod limit;
mod line;
mod reach;
mod rooms;
mod web;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};

use self::limit::ConnectionLimit;
pub use self::reach::{PublicUrl, Reach};
pub use self::rooms::Rooms;
use cabinet_room::Room;
use cabinet_room::messages::Message;

pub const WEB_PORT: u16 = 8080;

/// The open ports. They close when this is dropped.
pub struct Server {
    pub web: SocketAddr,
    pub line: Option<SocketAddr>,
    reach: Reach,
    rooms: Rooms,
    runtime: Runtime,
}

impl Server {
    /// Socket clients go to the first room.
    pub fn open(rooms: Rooms, reach: &Reach, web_port: u16, line_port: Option<u16>) -> Result<Self> {
        let limit = ConnectionLimit::new(rooms.most(), reach.proxy);
        // Many systems allow a process fewer files than the limit allows connections.
        rlimit::increase_nofile_limit(4 * limit.most as u64)?;
        let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let entered = runtime.enter();
        let line = line_port.map(|port| bind((reach.listen, port).into(), "--port")).transpose()?;
        let web = bind((reach.listen, web_port).into(), "--web-port")?;
        let addresses = (web.local_addr()?, line.as_ref().map(|line| line.local_addr()).transpose()?);

        runtime.spawn(web::serve(web, limit.clone(), web::router(rooms.clone(), reach.clone())));
        line.zip(rooms.doors().pop()).map(|(line, door)| runtime.spawn(line::serve(line, limit, door.inbox)));
        let to_stop = rooms.clone();
        runtime.spawn(async move { tokio::signal::ctrl_c().await.map(|()| stop(&to_stop)) });
        drop(entered);
        Ok(Self { web: addresses.0, line: addresses.1, reach: reach.clone(), rooms, runtime })
    }

    pub fn stop(&self) {
        stop(&self.rooms);
    }

    /// For a server whose rooms all have threads of their own.
    pub fn wait_for_ctrl_c(&self) -> Result<()> {
        Ok(self.runtime.block_on(tokio::signal::ctrl_c())?)
    }

    /// The addresses to type into a browser, the best for other devices first. With no room, those of its front page.
    pub fn links(&self, room: Option<&Room>) -> Vec<String> {
        let key = room.and_then(Room::key).map(|key| key + "/").unwrap_or_default();
        if let Some(PublicUrl { origin, path }) = &self.reach.public {
            return vec![format!("{origin}{path}/{key}")];
        }
        let hosts = if self.web.ip().is_unspecified() { address::own() } else { vec![self.web.ip()] };
        hosts
            .into_iter()
            .map(|host| format!("http://{}/{key}", SocketAddr::new(host, self.web.port())))
            .collect()
    }

    /// The best of them.
    pub fn link(&self, room: &Room) -> Result<String> {
        self.links(Some(room)).into_iter().next().context("this computer has no IPv4 address")
    }

    /// How to come in, for the console.
    pub fn directions(&self, room: Option<&Room>) -> Result<String> {
        let mut text = format!("  Play in a browser:  {}", self.links(room).join("  "));
        let caution = if self.rooms.are_secret { "  (these need no link)" } else { "" };
        text.extend(self.line.map(|address| format!("\n  Socket clients:     {address}{caution}")));
        if let Some(room) = room {
            text += &format!("\n  Watch everything:   {}#watch={}", self.link(room)?, room.watch_key);
        }
        if self.reach.public.is_some() {
            text += &format!(
                "\nHave your proxy send that address to http://{}/, which --listen and --web-port set.",
                self.web
            );
        } else if self.web.ip().is_loopback() {
            text += "\nOnly this computer can connect. Add --listen 0.0.0.0 to open it to the local network.";
        }
        Ok(text)
    }
}

fn stop(rooms: &Rooms) {
    // A room that isn't listening has stopped already.
    rooms.doors().iter().for_each(|door| _ = door.inbox.send(Message::Stop));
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
        web::serve(listener, ConnectionLimit::new(0, None), web::site(files)).await;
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
