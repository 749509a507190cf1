//! One picture, encoded once for all who watch it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use tokio::sync::{broadcast, watch};

use super::Wakeup;
use super::h264::{Format, Stream};
use crate::diagnostic::Diagnostic;
use crate::export::encode_jpeg;
use crate::gpu::Texels;
use crate::protocol::{Kind, Medium};

/// All viewers read from one ring of this many frames; one that falls off its end waits for a key frame.
const RING_FRAMES: usize = 16;
/// Key frames are dear, so those who need one share it.
const KEY_GAP: Duration = Duration::from_secs(1);
const SHORTEST_JPEG_GAP: Duration = Duration::from_millis(125);
const MOVING_JPEG_QUALITY: u8 = 55;
const STILL_QUALITY: u8 = 88;

pub struct Channel {
    video: broadcast::Sender<Bytes>,
    jpeg: broadcast::Sender<Bytes>,
    /// None while the picture moves.
    still: watch::Sender<Option<Bytes>>,
    wants_key: AtomicBool,
    frames_encoded: AtomicU64,
    wakeup: Arc<Wakeup>,
}

impl Channel {
    pub fn new(wakeup: Arc<Wakeup>) -> Self {
        Self {
            video: broadcast::Sender::new(RING_FRAMES),
            jpeg: broadcast::Sender::new(1),
            still: watch::Sender::new(None),
            wants_key: AtomicBool::new(false),
            frames_encoded: AtomicU64::new(0),
            wakeup,
        }
    }

    /// The frames from now on, and the still, starting with the present one.
    pub fn subscribe(&self, medium: Medium) -> (broadcast::Receiver<Bytes>, watch::Receiver<Option<Bytes>>) {
        let frames = if medium == Medium::Video { &self.video } else { &self.jpeg }.subscribe();
        let mut still = self.still.subscribe();
        still.mark_changed();
        self.wakeup.notify();
        (frames, still)
    }

    pub fn ask_for_key(&self) {
        self.wants_key.store(true, Relaxed);
    }

    pub fn is_watched(&self) -> bool {
        self.still.receiver_count() > 0
    }

    pub fn has_still(&self) -> bool {
        self.still.borrow().is_some()
    }

    pub fn frames_encoded(&self) -> u64 {
        self.frames_encoded.load(Relaxed)
    }
}

/// The encoding end of a channel.
pub struct Feeder {
    channel: Arc<Channel>,
    frames_per_second: f64,
    stream: Option<Stream>,
    /// The last frame that differed from the one before, and when it came.
    last: Option<(Texels, Instant)>,
    next_key: Instant,
    next_jpeg: Instant,
}

impl Feeder {
    pub fn new(channel: Arc<Channel>, frames_per_second: f64) -> Self {
        let now = Instant::now();
        Self { channel, frames_per_second, stream: None, last: None, next_key: now, next_jpeg: now }
    }

    /// How long the picture has stayed the same.
    pub fn unchanged_for(&self) -> Duration {
        self.last.as_ref().map_or(Duration::MAX, |(_, at)| at.elapsed())
    }

    /// For when the picture changes with nobody watching.
    pub fn forget(&mut self) {
        self.last = None;
        self.channel.still.send_if_modified(|still| still.take().is_some());
    }

    /// Sends a frame that was drawn at `date`, unless it equals the last. Returns whether it did.
    pub fn send_frame(&mut self, texels: Texels, date: f64, bits_per_second: u32) -> Result<bool, Diagnostic> {
        if self.last.as_ref().is_some_and(|(last, _)| *last == texels) {
            return Ok(false);
        }
        let (now, gap) = (Instant::now(), self.unchanged_for());
        self.forget();
        if self.channel.video.receiver_count() > 0 {
            let size = [texels.width, texels.height];
            let format = Format { size, bits_per_second, frames_per_second: self.frames_per_second };
            // A frame lasts as long as the one before it took to come, which keeps the stream in step with time.
            let seconds = if gap < super::REST { gap.as_secs_f64() } else { 1.0 / self.frames_per_second };
            self.send_video(&texels, format, seconds, date).map_err(|error| {
                self.stream = None;
                Diagnostic::error(format!("cannot encode the picture: {error}"))
            })?;
        }
        if self.channel.jpeg.receiver_count() > 0 && now >= self.next_jpeg {
            let packet = Kind::Jpeg.pack(date, &jpeg(texels.clone(), MOVING_JPEG_QUALITY)?);
            let affordable = Duration::from_secs_f64(packet.len() as f64 * 8.0 / f64::from(bits_per_second));
            self.next_jpeg = now + affordable.max(SHORTEST_JPEG_GAP);
            _ = self.channel.jpeg.send(packet.into());
        }
        self.last = Some((texels, now));
        Ok(true)
    }

    pub fn send_still(&mut self, texels: Texels, date: f64) -> Result<(), Diagnostic> {
        self.channel.still.send_replace(Some(Kind::Still.pack(date, &jpeg(texels, STILL_QUALITY)?).into()));
        Ok(())
    }

    fn send_video(&mut self, texels: &Texels, format: Format, seconds: f64, date: f64) -> Result<(), openh264::Error> {
        // A new bit rate costs a key frame too.
        let must_wait = Instant::now() < self.next_key;
        let still_serves =
            |stream: &Stream| stream.format == format || (must_wait && stream.format.size == format.size);
        let stream = match self.stream.take().filter(still_serves) {
            Some(stream) => self.stream.insert(stream),
            None => self.stream.insert(Stream::new(format)?),
        };
        if self.channel.wants_key.load(Relaxed) && !must_wait {
            stream.make_next_a_key();
        }
        let Some((kind, bytes)) = stream.encode(texels, ((seconds * 1000.0).round() as u32).max(1))? else {
            return Ok(());
        };
        if kind == Kind::Key {
            self.channel.wants_key.store(false, Relaxed);
            self.next_key = Instant::now() + KEY_GAP;
        }
        self.channel.frames_encoded.fetch_add(1, Relaxed);
        _ = self.channel.video.send(kind.pack(date, &bytes).into());
        Ok(())
    }
}

fn jpeg(texels: Texels, quality: u8) -> Result<Vec<u8>, Diagnostic> {
    let image = texels.into_image().ok_or_else(|| Diagnostic::error("the picture has an unknown format"))?;
    encode_jpeg(&image, quality).map_err(|error| Diagnostic::error(format!("cannot encode the picture: {error}")))
}
