//! The class server, and the connection that `sward join` makes to one.
//!
//! A front end owns a [`Class`] beside its playground and calls [`Class::exchange`] after every update and picture.
//! That only hands things over: files, video and sockets each have a thread of their own.

mod codes;
mod dispatcher;
mod headless;
mod hub;
mod join;
pub mod limits;
pub mod network;
mod position;
mod private_file;
mod save;
mod server;
mod share;
pub mod video;
mod wall;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use self::codes::Codes;
use self::dispatcher::Dispatcher;
pub use self::headless::Headless;
pub use self::hub::Attendance;
use self::hub::Hub;
pub use self::join::join;
pub use self::position::{Position, PositionWriter, Start};
pub use self::server::CertificateFiles;
use self::server::{Certificate, Server};
pub use self::wall::{OpenWall, default_folder as default_hand_in_folder};
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
pub use crate::protocol::Order;
use crate::protocol::wall::Projected;
use crate::runtime::Runtime;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Where students reach the server. It always listens on loopback too.
    pub address: IpAddr,
    /// 0 picks a free one.
    pub port: u16,
    /// Host names that the server answers to, besides `localhost` and addresses.
    pub host_names: Vec<String>,
    /// For https; without them the server makes its own.
    pub certificate: Option<CertificateFiles>,
    /// For the whole class, in Mbit/s.
    pub bandwidth: f64,
    /// Where the links' codes are kept; without one they last only as long as the class.
    pub state_folder: Option<PathBuf>,
    /// Makes new codes, so that every earlier link stops working.
    pub new_codes: bool,
    /// The folder for them; without one they are refused.
    pub hand_ins: Option<PathBuf>,
    pub sends_solutions: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            address: Ipv4Addr::LOCALHOST.into(),
            port: 4747,
            host_names: Vec::new(),
            certificate: None,
            bandwidth: 60.0,
            state_folder: None,
            new_codes: false,
            hand_ins: None,
            sends_solutions: false,
        }
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Links {
    pub url: String,
    pub student: String,
    pub teacher: String,
    /// The teacher's.
    pub token: String,
}

/// A running class, which ends when this is dropped.
pub struct Class {
    links: Links,
    hub: Arc<Hub>,
    dispatcher: Dispatcher,
    _server: Server,
}

impl Class {
    /// `wake` is called when [`Self::exchange`] has something to do, and when the attendance changes.
    pub fn start(options: &Options, wake: Wake) -> Result<Self, Diagnostic> {
        let certificate = Certificate::load(options)?;
        let (listeners, port) = network::listen(options.address, options.port)?;
        let codes = Codes::load(options.state_folder.as_deref(), options.new_codes)?;
        let url = format!("http://{}", SocketAddr::new(options.address, port));
        let origin = certificate.trusted_name.map_or_else(|| url.clone(), |name| format!("https://{name}:{port}"));
        let link = |code: &str| format!("{origin}/class/{code}");
        let links =
            Links { student: link(&codes.student), teacher: link(&codes.teacher), token: codes.teacher.clone(), url };
        let (hub, requests) = Hub::new(options, wake);
        hub.wall.send_solutions(options.sends_solutions);
        let server = Server::start(listeners, certificate.acceptor, hub.clone(), codes, options)
            .map_err(|error| Diagnostic::error(format!("cannot start the class server: {error}")))?;
        Ok(Self { links, dispatcher: Dispatcher::new(hub.clone(), requests), hub, _server: server })
    }

    /// Carries out what the remote control and the API ask, and passes on what has changed.
    pub fn exchange(&mut self, runtime: &mut Runtime) {
        if runtime.keep_to_saved_text(&self.hub) {
            self.dispatcher.exchange(runtime);
        }
    }

    /// Does what the teacher's link could ask for. Returns the name that a kept preset got.
    pub fn carry_out(&mut self, order: Order, runtime: &mut Runtime) -> Result<Option<String>, Diagnostic> {
        self.dispatcher.carry_out(order, runtime)
    }

    /// From now on, each change is written before it is answered.
    pub fn keep_position(&mut self, writer: PositionWriter) {
        self.dispatcher.position = Some(writer);
    }

    pub fn links(&self) -> &Links {
        &self.links
    }

    pub fn attendance(&self) -> Attendance {
        *self.hub.attendance.borrow()
    }

    /// Students send thumbnails for as long as it lives.
    pub fn open_wall(&self) -> OpenWall {
        OpenWall::new(self.hub.wall.clone(), false)
    }

    /// How many hand-ins have not been dismissed.
    pub fn hand_ins(&self) -> usize {
        self.hub.wall.hand_ins.list.borrow().iter().filter(|hand_in| !hand_in.is_dismissed).count()
    }

    /// The student's work that is being shown, with its picture.
    pub fn projected(&self) -> Option<(Arc<Projected>, Option<wgpu::TextureView>)> {
        let picture = self.dispatcher.wall.frame()?.picture.map(|picture| picture.view);
        Some((self.hub.wall.announcements.borrow().projected.clone()?, picture))
    }

    pub fn sends_solutions(&self) -> bool {
        self.hub.wall.sends_solutions()
    }

    /// Whether anyone is waiting for pictures, or for the clock that they advance.
    pub fn has_audience(&self) -> bool {
        self.attendance().connections > 0 || self.dispatcher.is_waiting()
    }

    /// How many frames of the teacher's picture have been encoded as video.
    pub fn frames_encoded(&self) -> u64 {
        self.hub.channel.frames_encoded()
    }
}
