//! Where the server listens, and the QR code that leads there.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, TcpListener};

use crate::diagnostic::Diagnostic;

/// How the names of bridges, virtual machines' networks and tunnels begin. Students are rarely on those.
const VIRTUAL_NAMES: [&str; 20] = [
    "docker",
    "podman",
    "cni",
    "lx",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "virtualbox",
    "vbox",
    "vnic",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
    "zt",
    "zerotier",
];
/// How their hardware addresses begin on the host: VirtualBox's, VMware's, Hyper-V's and Docker's. Windows calls most
/// of them just `Ethernet 2`.
const VIRTUAL_HARDWARE: [&[u8]; 4] =
    [&[0x0a, 0x00, 0x27], &[0x00, 0x50, 0x56, 0xc0], &[0x00, 0x15, 0x5d], &[0x02, 0x42]];

#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    pub name: String,
    pub address: Ipv4Addr,
}

impl Interface {
    /// Those that others could reach, the likeliest classroom network first.
    pub fn all() -> Vec<Self> {
        let mut usable = if_addrs::get_if_addrs().unwrap_or_default();
        usable.retain(|interface| !interface.is_loopback());
        usable.sort_by_cached_key(unlikeliness);
        let plain = |interface: if_addrs::Interface| match interface.ip() {
            IpAddr::V4(address) => Some(Self { name: interface.name, address }),
            IpAddr::V6(_) => None,
        };
        usable.into_iter().filter_map(plain).collect()
    }

    /// The one with this name or address, or else the likeliest.
    pub fn find(wanted: Option<&str>) -> Result<Self, Diagnostic> {
        let all = Self::all();
        let is_wanted = |one: &&Self| {
            wanted.is_none_or(|name| one.name.eq_ignore_ascii_case(name) || one.address.to_string() == name)
        };
        all.iter().find(is_wanted).cloned().ok_or_else(|| match wanted {
            Some(name) => Diagnostic::error(format!("there is no network interface `{name}`"))
                .suggest(name, all.iter().map(|interface| &interface.name)),
            None => Diagnostic::error("this computer is on no network"),
        })
    }
}

/// Signs against its being the classroom's network, the strongest first.
fn unlikeliness(interface: &if_addrs::Interface) -> Option<[bool; 5]> {
    let IpAddr::V4(address) = interface.ip() else { return None };
    let (name, hardware) = (interface.name.to_lowercase(), interface.mac_addr().unwrap_or([0; 6].into()).octets());
    let is_virtual = interface.is_p2p()
        || VIRTUAL_NAMES.iter().any(|prefix| name.starts_with(prefix))
        || VIRTUAL_HARDWARE.iter().any(|prefix| hardware.starts_with(prefix))
        // VirtualBox's own, whatever its adapter looks like.
        || address == Ipv4Addr::new(192, 168, 56, 1);
    // A router keeps the first address for itself, so a computer that has it made the network.
    let is_first = address.octets()[3] == 1;
    Some([!interface.is_oper_up(), address.is_link_local(), is_virtual, !address.is_private(), is_first])
}

impl std::fmt::Display for Interface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.address, self.name)
    }
}

/// Listens on the address and on loopback. Returns the port too.
pub(super) fn listen(address: IpAddr, port: u16) -> Result<(Vec<TcpListener>, u16), Diagnostic> {
    let bind = || {
        let mut listeners = vec![TcpListener::bind((address, port))?];
        let port = listeners[0].local_addr()?.port();
        if !address.is_loopback() {
            listeners.push(TcpListener::bind((Ipv4Addr::LOCALHOST, port))?);
        }
        Ok((listeners, port))
    };
    bind().map_err(|error: std::io::Error| {
        let problem = Diagnostic::error(format!("cannot listen on {address}, port {port}: {error}"));
        if error.kind() == ErrorKind::AddrInUse { problem.hint("choose another port") } else { problem }
    })
}

/// The rows of a link's QR code with its margin; true is dark.
pub fn qr_code(link: &str) -> Vec<Vec<bool>> {
    const MARGIN: usize = 4;
    let Ok(code) = qrcode::QrCode::new(link) else { return Vec::new() };
    let side = code.width();
    let inside = |at: usize| at.checked_sub(MARGIN).filter(|&at| at < side);
    let is_dark = |x, y| inside(x).zip(inside(y)).is_some_and(|at| code[at] == qrcode::Color::Dark);
    (0..side + 2 * MARGIN).map(|y| (0..side + 2 * MARGIN).map(|x| is_dark(x, y)).collect()).collect()
}
