//! Followers that take what a page takes, each on a socket of its own. One thread reads them all.

use std::net::TcpStream;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::json;
use sward::protocol::{Kind, Reply};
use sward::wall::thumbnail;
use tokio::runtime::Runtime;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

const WATCH: &str = r#"{"watch": "video"}"#;

/// Noise, which takes about all that a thumbnail may.
static THUMBNAIL: LazyLock<String> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(160, 90, |_, _| image::Rgb([20, random.u8(60..200), 20]));
    json!({"wall": {"thumbnail": thumbnail::encode(&noise.into(), thumbnail::SMALL).unwrap()}}).to_string()
});

#[derive(Default)]
pub struct Tally {
    pub bytes: usize,
    pub sent_bytes: usize,
    /// Those that a student was asked for, or that the wall got.
    pub thumbnails: usize,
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
        Self::new(link, count, |_| vec![WATCH.into()])
    }

    /// As the app does, which draws for itself.
    pub fn working(link: &str, count: usize, watches: bool) -> Self {
        Self::new(link, count, |number| {
            let status = ["working", "passed", "stuck"][number % 3];
            let report = json!({"name": format!("Student {number}"), "scene": "blades", "step": 0, "status": status});
            let report = json!({"wall": {"report": {"student": format!("student-{number}"), "report": report}}});
            [report.to_string()].into_iter().chain(watches.then(|| WATCH.into())).collect()
        })
    }

    /// The remote, with the wall open.
    pub fn wall(link: &str) -> Self {
        Self::new(link, 1, |_| vec![json!({"wall": {"open": true}}).to_string()])
    }

    fn new(link: &str, count: usize, requests: impl Fn(usize) -> Vec<String>) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_io().build().unwrap();
        let tallies = (0..count).map(|number| follow(connect(link, &requests(number)), &runtime)).collect();
        Self { tallies, _runtime: runtime }
    }

    pub fn expect(&self, section: &str) {
        self.tallies.iter().for_each(|tally| tally.lock().expected = Some(format!("\"{section}\":")));
    }

    /// What each has got since the last time.
    pub fn take(&self) -> Vec<Tally> {
        self.tallies.iter().map(|tally| std::mem::take(&mut *tally.lock())).collect()
    }
}

/// The fewest frames of video that any has got.
pub fn slowest(tallies: &[Tally]) -> f64 {
    tallies.iter().map(|tally| tally.lags.len()).min().unwrap_or(0) as f64
}

/// Asks for the video, and never reads.
pub fn stalled(link: &str) -> WebSocket<TcpStream> {
    let socket = connect(link, &[WATCH.into()]);
    socket2::SockRef::from(socket.get_ref()).set_recv_buffer_size(4096).unwrap();
    socket
}

fn connect(link: &str, requests: &[String]) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(link.split('/').nth(2).unwrap()).unwrap();
    let (url, config) =
        (link.replacen("http", "ws", 1) + "/stream", WebSocketConfig::default().read_buffer_size(16 << 10));
    let (mut socket, _) = tungstenite::client::client_with_config(url, stream, Some(config)).unwrap();
    requests.iter().for_each(|request| socket.send(request.as_str().into()).unwrap());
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
        let read = |socket: &mut WebSocket<_>| match socket.read() {
            Err(tungstenite::Error::Io(error)) => Err(error),
            other => other.map_err(std::io::Error::other),
        };
        while let Ok(message) = readiness.async_io(tokio::io::Interest::READABLE, || read(&mut socket)).await {
            let tally = &mut *own.lock();
            tally.bytes += message.len();
            match &message {
                Message::Binary(bytes) => {
                    let video = Kind::unpack(bytes).filter(|(kind, ..)| matches!(kind, Kind::Key | Kind::Delta));
                    tally.lags.extend(video.map(|(_, drawn, _)| now + greeted.elapsed().as_secs_f64() - drawn));
                }
                Message::Text(text) if text.starts_with(r#"{"wall":{"thumbnail""#) => tally.thumbnails += 1,
                Message::Text(text) if text.starts_with(r#"{"wall":{"wants_thumbnail""#) => {
                    (tally.thumbnails, tally.sent_bytes) = (tally.thumbnails + 1, tally.sent_bytes + THUMBNAIL.len());
                    socket.send(THUMBNAIL.as_str().into()).unwrap();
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
