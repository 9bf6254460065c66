//! Where a server listens, and where people find it.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Once;

use anyhow::{Context, Result, ensure};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Uri};
use cabinet_system::stderr::warn;

const NOT_FORWARDED: &str =
    "the proxy gives no address in X-Forwarded-For, so one visitor can take all rooms and connections";

#[derive(Clone, Debug)]
pub struct Reach {
    pub listen: IpAddr,
    pub public: Option<PublicUrl>,
    /// Where a public server's requests come from. With none, this computer.
    pub proxy: Option<IpAddr>,
}

/// An address that people use, which leads here through a proxy.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As browsers write it.
    pub origin: String,
    /// With no slash at its end.
    pub path: String,
}

impl From<IpAddr> for Reach {
    fn from(listen: IpAddr) -> Self {
        Self { listen, public: None, proxy: None }
    }
}

impl Reach {
    pub fn is_proxy(&self, peer: IpAddr) -> bool {
        self.public.is_some() && self.proxy.map_or(peer.is_loopback(), |proxy| proxy.to_canonical() == peer)
    }

    /// Whose request it is, for the limits; unless it is this computer's, or the proxy doesn't say.
    pub fn visitor(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        // Only the last is the proxy's own word.
        let forwarded = || {
            let last = headers
                .get_all("x-forwarded-for")
                .iter()
                .next_back()?
                .to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim();
            last.parse().or_else(|_| last.parse().map(|it: SocketAddr| it.ip())).ok()
        };
        let address: Option<IpAddr> = if self.is_proxy(peer) { forwarded() } else { Some(peer) };
        let Some(address) = address else {
            static TOLD: Once = Once::new();
            TOLD.call_once(|| warn(NOT_FORWARDED));
            return None;
        };
        Some(household(address)).filter(|_| !address.to_canonical().is_loopback())
    }

    /// A browser always says which page is calling. Other programs needn't.
    pub fn is_foreign(&self, headers: &HeaderMap) -> bool {
        let [origin, host] =
            [ORIGIN, HOST].map(|name| headers.get(name).map(|value| value.to_str().unwrap_or_default()));
        origin.is_some_and(|origin| match &self.public {
            Some(public) => !origin.eq_ignore_ascii_case(&public.origin),
            None => origin
                .split_once("://")
                .zip(host)
                .is_none_or(|((_, from), host)| !from.eq_ignore_ascii_case(host)),
        })
    }
}

/// Whoever has one address of IPv6 often has all that start with the same 56 bits.
fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(long) => IpAddr::V6((long.to_bits() & u128::MAX << 72).into()),
        short => short,
    }
}

impl FromStr for PublicUrl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "write it as https://play.example.org or https://example.org/cabinet, in ASCII";
        let url: Uri = text.trim().parse().context(FORM)?;
        let (scheme, host) = url.scheme_str().zip(url.host()).context(FORM)?;
        let is_plain = url.path().chars().all(|it| it.is_ascii_alphanumeric() || "/-_.~".contains(it))
            && !url.path().contains("//");
        ensure!(["http", "https"].contains(&scheme) && is_plain && !text.contains(['?', '#', '@']), FORM);
        let port = url.port_u16().filter(|&port| port != if scheme == "https" { 443 } else { 80 });
        let origin = format!(
            "{scheme}://{}{}",
            host.to_lowercase(),
            port.map(|it| format!(":{it}")).unwrap_or_default()
        );
        Ok(Self { origin, path: url.path().trim_end_matches('/').to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_proxy_is_believed_and_only_its_own_word() {
        let [proxy, stranger, visitor] = [1, 2, 3].map(|last| IpAddr::from([192, 0, 2, last]));
        let public = Some("HTTPS://Example.org:443/cabinet/".to_lowercase().parse().unwrap());
        let reach = Reach { public, proxy: Some(proxy), listen: proxy };
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            "192.0.2.9, 192.0.2.3:5000".parse().unwrap(),
        )]);
        assert_eq!(
            [proxy, stranger].map(|peer| reach.visitor(peer, &headers)),
            [Some(visitor), Some(stranger)]
        );
        assert_eq!(reach.visitor(proxy, &HeaderMap::new()), None);
        assert_eq!(Reach::from(proxy).visitor(proxy, &headers), Some(proxy));
        assert_eq!(reach.public.map(|it| it.origin + &it.path).unwrap(), "https://example.org/cabinet");
    }
}
