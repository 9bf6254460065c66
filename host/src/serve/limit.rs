//! Keeps count of the connections, on both ports together.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};

/// How long a client may say nothing, or take nothing in.
pub const SILENCE: Duration = Duration::from_secs(5);
pub const MOST_CONNECTIONS: usize = 1024;
const MORE_FOR_EACH_ROOM: usize = 16;
/// So that one machine can't shut the others out. The server's own is exempt.
const MOST_FROM_ONE_ADDRESS: usize = 256;

#[derive(Clone)]
pub struct ConnectionLimit {
    counts: Arc<Mutex<HashMap<IpAddr, usize>>>,
    pub most: usize,
    /// It speaks for many, and so is exempt too.
    proxy: Option<IpAddr>,
}

/// A connection's place in the count.
pub struct Permit {
    limit: ConnectionLimit,
    pub address: IpAddr,
}

impl ConnectionLimit {
    /// For a server where visitors may open so many rooms.
    pub fn new(rooms: usize, proxy: Option<IpAddr>) -> Self {
        Self { counts: Arc::default(), most: MOST_CONNECTIONS + MORE_FOR_EACH_ROOM * rooms, proxy }
    }

    /// The next connection, with a permit if there is room for it.
    pub async fn accept(&self, listener: &TcpListener) -> (TcpStream, Option<Permit>) {
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    // Without this a connection only answers more slowly.
                    let _ = stream.set_nodelay(true);
                    return (stream, self.admit(peer.ip().to_canonical()));
                }
                // Out of files, or the client has gone already.
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    }

    pub fn admit(&self, address: IpAddr) -> Option<Permit> {
        let mut counts = self.counts();
        let is_greedy = !address.is_loopback()
            && Some(address) != self.proxy
            && counts.get(&address) >= Some(&MOST_FROM_ONE_ADDRESS);
        if is_greedy || counts.values().sum::<usize>() >= self.most {
            return None;
        }
        *counts.entry(address).or_default() += 1;
        Some(Permit { limit: self.clone(), address })
    }

    fn counts(&self) -> MutexGuard<'_, HashMap<IpAddr, usize>> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.limit.counts();
        if let Some(count) = counts.remove(&self.address).filter(|&count| count > 1) {
            counts.insert(self.address, count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_machine_cannot_take_every_place() {
        let (limit, [greedy, modest]) =
            (ConnectionLimit::new(0, None), [1, 2].map(|last| IpAddr::from([192, 0, 2, last])));
        let mut permits: Vec<_> = std::iter::from_fn(|| limit.admit(greedy)).collect();
        assert_eq!(permits.len(), MOST_FROM_ONE_ADDRESS);
        assert!(limit.admit(modest).is_some());
        permits.pop();
        assert!(limit.admit(greedy).is_some());
    }
}
