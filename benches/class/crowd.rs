//! Followers that take what a page takes, each on a socket of its own. One thread reads them all.

use std::net::TcpStream;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use sward::protocol::{Kind, Reply};
use tokio::runtime::Runtime;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

const WATCH: &str = r#"{"watch": "video"}"#;

#[derive(Default)]
pub struct Tally {
    pub bytes: usize,
    /// For each frame of video, the seconds since it was drawn.
    pub lags: Vec<f64>,
    /// When the expected section of the state came.
    pub heard: Option<Instant>,
    expected: Option<String>,
}

/// They leave when it is dropped.
pub struct Crowd {
    tallies: Vec<Arc<Mutex<Tally>>>,
    _runtime: Runtime,
}

impl Crowd {
    pub fn watching(link: &str, count: usize) -> Self {
        Self::new(link, count, &[WATCH])
    }

    pub fn trying(link: &str, count: usize) -> Self {
        Self::new(link, count, &[r#"{"own": "start"}"#, r#"{"own": {"play": true}}"#, WATCH])
    }

    fn new(link: &str, count: usize, requests: &[&str]) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_io().build().unwrap();
        Self { tallies: (0..count).map(|_| follow(connect(link, requests), &runtime)).collect(), _runtime: runtime }
    }

    pub fn expect(&self, section: &str) {
        self.tallies.iter().for_each(|tally| tally.lock().expected = Some(format!("\"{section}\":")));
    }

    /// What each has got since the last time.
    pub fn take(&self) -> Vec<Tally> {
        self.tallies.iter().map(|tally| std::mem::take(&mut *tally.lock())).collect()
    }
}

/// Asks for the video, and never reads.
pub fn stalled(link: &str) -> WebSocket<TcpStream> {
    let socket = connect(link, &[WATCH]);
    socket2::SockRef::from(socket.get_ref()).set_recv_buffer_size(4096).unwrap();
    socket
}

fn connect(link: &str, requests: &[&str]) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(link.split('/').nth(2).unwrap()).unwrap();
    let (url, config) =
        (link.replacen("http", "ws", 1) + "/stream", WebSocketConfig::default().read_buffer_size(16 << 10));
    let (mut socket, _) = tungstenite::client::client_with_config(url, stream, Some(config)).unwrap();
    requests.iter().for_each(|request| socket.send((*request).into()).unwrap());
    socket
}

fn follow(mut socket: WebSocket<TcpStream>, runtime: &Runtime) -> Arc<Mutex<Tally>> {
    let Ok(Reply::Hello { now, .. }) = serde_json::from_slice(&socket.read().unwrap().into_data()) else {
        panic!("no hello")
    };
    let (greeted, stream, tally) =
        (Instant::now(), socket.get_ref().try_clone().unwrap(), Arc::<Mutex<Tally>>::default());
    let own = tally.clone();
    stream.set_nonblocking(true).unwrap();
    socket.get_ref().set_nonblocking(true).unwrap();
    runtime.spawn(async move {
        let readiness = tokio::net::TcpStream::from_std(stream).unwrap();
        let mut read = || match socket.read() {
            Err(tungstenite::Error::Io(error)) => Err(error),
            other => other.map_err(std::io::Error::other),
        };
        while let Ok(message) = readiness.async_io(tokio::io::Interest::READABLE, &mut read).await {
            let tally = &mut *own.lock();
            tally.bytes += message.len();
            match &message {
                Message::Binary(bytes) => {
                    let video = Kind::unpack(bytes).filter(|(kind, ..)| matches!(kind, Kind::Key | Kind::Delta));
                    tally.lags.extend(video.map(|(_, drawn, _)| now + greeted.elapsed().as_secs_f64() - drawn));
                }
                Message::Text(text) if tally.expected.take_if(|section| text.contains(&*section)).is_some() => {
                    tally.heard = Some(Instant::now());
                }
                _ => {}
            }
        }
    });
    tally
}
