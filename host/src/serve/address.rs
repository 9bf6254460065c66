//! Which of this computer's addresses a phone in the same house can reach.

use std::net::{IpAddr, Ipv4Addr};

/// How the names of tunnels and of bridges to containers start, on any system.
const VIRTUAL: [&str; 19] = [
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "lxc",
    "lxd",
    "cni",
    "podman",
    "bridge",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
    "zt",
];

/// The best first.
pub fn own() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().into_iter().flatten();
    let mut ranked: Vec<_> = interfaces
        .filter_map(|it| match it.ip() {
            IpAddr::V4(address) => Some((rank(&it.name, address, it.is_oper_up(), it.is_p2p()), it.ip())),
            IpAddr::V6(_) => None,
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, address)| address).collect()
}

/// Lower is better.
fn rank(name: &str, address: Ipv4Addr, is_up: bool, is_tunnel: bool) -> (bool, bool, bool, usize) {
    let is_virtual = is_tunnel || VIRTUAL.iter().any(|start| name.to_lowercase().starts_with(start));
    // Homes use 192.168, offices and VPNs 10, and containers 172.16.
    let range = [192, 10, 172].iter().position(|&first| address.is_private() && address.octets()[0] == first);
    (address.is_loopback(), is_virtual || address.is_link_local(), !is_up, range.unwrap_or(usize::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_local_network_comes_before_tunnels_bridges_and_what_is_down() {
        let best = rank("wlp3s0", Ipv4Addr::new(10, 0, 0, 7), true, false);
        for (name, address, is_up, is_tunnel) in [
            ("docker0", [172, 17, 0, 1], true, false),
            ("virbr0", [192, 168, 122, 1], true, false),
            ("vEthernet (WSL)", [192, 168, 48, 1], true, false),
            ("office", [192, 168, 9, 2], true, true),
            ("eth0", [192, 168, 1, 5], false, false),
            ("eth1", [169, 254, 3, 3], true, false),
            ("lo", [127, 0, 0, 1], true, false),
        ] {
            assert!(best < rank(name, address.into(), is_up, is_tunnel), "{name}");
        }
    }
}
