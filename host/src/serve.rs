//! The server. One thread, the room, owns the match; connections talk to it by messages.

mod client;
mod delta;
mod limit;
mod line;
mod messages;
mod room;
mod roster;
mod web;

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use cabinet_engine::plugin::Plugin;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};

pub use self::client::secret;
use self::limit::ConnectionLimit;
use self::messages::Message;
pub use self::room::{Inbox, OwnScreen, Room, Settings};
use crate::controls::Controls;

/// The open ports. They close when this is dropped.
pub struct Server {
    pub web: SocketAddr,
    pub line: Option<SocketAddr>,
    room: Sender<Message>,
    _runtime: Runtime,
}

impl Server {
    pub fn open(
        plugin: &Plugin,
        controls: &Controls,
        listen: IpAddr,
        web_port: u16,
        line_port: Option<u16>,
    ) -> Result<(Self, Inbox)> {
        // Many systems allow a process fewer files than the limit allows connections.
        rlimit::increase_nofile_limit(4 * limit::MOST_CONNECTIONS as u64)?;
        let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let entered = runtime.enter();
        let ((room, inbox), limit) = (mpsc::channel(), ConnectionLimit::default());
        let line = line_port.map(|port| bind((listen, port).into(), "--port")).transpose()?;
        let web = bind((listen, web_port).into(), "--web-port")?;
        let addresses = (web.local_addr()?, line.as_ref().map(|line| line.local_addr()).transpose()?);

        runtime.spawn(web::serve(web, limit.clone(), web::router(plugin, controls, room.clone())));
        line.map(|line| runtime.spawn(line::serve(line, limit, room.clone())));
        let stop = room.clone();
        runtime.spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                let _ = stop.send(Message::Stop);
            }
        });
        drop(entered);
        Ok((Self { web: addresses.0, line: addresses.1, room, _runtime: runtime }, Inbox(inbox)))
    }

    pub fn stop(&self) {
        // If the room isn't listening, it has stopped already.
        let _ = self.room.send(Message::Stop);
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

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port; elsewhere it allows a quick restart.
    socket.set_reuseaddr(cfg!(unix))?;
    let listener = socket.bind(address).and_then(|()| socket.listen(limit::MOST_CONNECTIONS as u32));
    listener.with_context(|| format!("cannot listen on {address} (choose another port with {flag})"))
}
