//! The follower's WebSocket.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::protocol::WebSocketConfig;
use tungstenite::{HandshakeError, Message, WebSocket};
use url::Url;

use crate::class::limits::PATIENCE;
use crate::diagnostic::Diagnostic;
use crate::protocol::Request;

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// How long a read waits, so that the caller can do its other work.
const TICK: Duration = Duration::from_millis(100);
const MAX_MESSAGE_BYTES: usize = 8 << 20;

pub struct Address(Url);

impl Address {
    /// From the link that a browser would open.
    pub fn parse(link: &str) -> Result<Self, Diagnostic> {
        let link = link.trim();
        let url = Url::parse(&if link.contains("://") { link.to_owned() } else { format!("http://{link}") }).ok();
        let socket_url = url.filter(|url| url.scheme() == "http").and_then(|url| {
            let code = url.path().strip_prefix("/class/")?.trim_end_matches('/');
            let (host, port) = (url.host_str()?, url.port_or_known_default()?);
            Url::parse(&format!("ws://{host}:{port}/class/{code}/mirror")).ok()
        });
        socket_url.map(Self).ok_or_else(|| {
            Diagnostic::error("this is not the link of a class")
                .hint("it looks like http://192.168.0.7:4747/class/CODE")
        })
    }

    pub fn connect(&self) -> Result<Socket, Diagnostic> {
        let unreachable = |cause: &dyn std::fmt::Display| {
            Diagnostic::error(format!("cannot reach the class at {}: {cause}", self.0.authority()))
        };
        let open = || {
            let mut tries =
                self.0.socket_addrs(|| None)?.into_iter().map(|to| TcpStream::connect_timeout(&to, CONNECT_TIME));
            let first = tries.next().ok_or(ErrorKind::NotFound)?;
            let stream = first.or_else(|error| tries.find_map(Result::ok).ok_or(error))?;
            stream.set_nodelay(true)?;
            stream.set_write_timeout(Some(PATIENCE))?;
            stream.set_read_timeout(Some(CONNECT_TIME)).map(|()| stream)
        };
        let stream = open().map_err(|error: std::io::Error| unreachable(&error))?;
        let config = WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES));
        let socket = match tungstenite::client::client_with_config(self.0.as_str(), stream, Some(config)) {
            Ok((socket, _)) => socket,
            Err(HandshakeError::Failure(tungstenite::Error::Http(answer))) if answer.status() == 401 => {
                return Err(Diagnostic::error("the link's code is wrong, or the teacher has made new links"));
            }
            Err(error) => return Err(unreachable(&error)),
        };
        socket.get_ref().set_read_timeout(Some(TICK)).map_err(|error| unreachable(&error))?;
        Ok(Socket { websocket: socket, heard: Instant::now(), has_pinged: false })
    }
}

pub struct Socket {
    websocket: WebSocket<TcpStream>,
    heard: Instant,
    has_pinged: bool,
}

impl Socket {
    pub fn send(&mut self, request: String) -> Result<(), Diagnostic> {
        self.websocket.send(request.into()).map_err(lost)
    }

    /// None if nothing comes for a moment.
    pub fn read(&mut self) -> Result<Option<Message>, Diagnostic> {
        match self.websocket.read() {
            Ok(message) => {
                (self.heard, self.has_pinged) = (Instant::now(), false);
                Ok(Some(message))
            }
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
            {
                if self.heard.elapsed() > PATIENCE / 2 && !std::mem::replace(&mut self.has_pinged, true) {
                    self.send(serde_json::json!(Request::Ping).to_string())?;
                }
                if self.heard.elapsed() > PATIENCE { Err(lost("it does not answer")) } else { Ok(None) }
            }
            Err(error) => Err(lost(error)),
        }
    }
}

fn lost(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the connection to the class was lost: {cause}"))
}
