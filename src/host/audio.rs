//! Sound and MIDI at the edge: decoders and devices.

use std::sync::{Arc, Weak};

/// Left and right.
pub type Frame = [i16; 2];

pub const MAX_SOUND_MINUTES: usize = 30;
/// 330 MiB: all those minutes, at up to 48 kHz.
const MAX_FRAMES: usize = MAX_SOUND_MINUTES * 60 * 48_000;

/// A device stays open for as long as its client lives. None of these waits for it.
pub trait Audio {
    /// May block, so it is for a job.
    fn decode(&self, file: Arc<[u8]>, done: Box<dyn FnOnce(Result<Decoded, String>) + Send>);
    fn open_speakers(&self, client: Weak<dyn SpeakerClient>);
    /// One of those that [`MicrophoneClient::list`] named, or else the system's own choice.
    fn open_microphone(&self, name: Option<String>, client: Weak<dyn MicrophoneClient>);
    /// Every input, also those that are plugged in later.
    fn open_midi(&self, client: Weak<dyn MidiClient>);
}

pub trait DeviceClient: Send + Sync {
    /// The device could not be opened, or has gone.
    fn fail(&self, cause: String);
}

pub trait SpeakerClient: DeviceClient {
    /// The first of these frames will be heard in `delay` seconds.
    fn fill(&self, rate: u32, delay: f64, frames: &mut [[f32; 2]]);
}

pub trait MicrophoneClient: DeviceClient {
    fn hear(&self, rate: u32, frames: &[Frame]);
    /// The inputs that there are to choose from.
    fn list(&self, names: Vec<String>);
}

pub trait MidiClient: DeviceClient {
    fn receive(&self, message: &[u8]);
    /// The inputs that are connected, whenever they change.
    fn list(&self, names: Vec<String>);
}

/// A file's sound, in pieces of a second, so that it never has to be moved as it grows.
pub struct Decoded {
    pub rate: u32,
    pub seconds: Vec<Vec<Frame>>,
}

impl Decoded {
    pub fn new(rate: u32) -> Result<Self, String> {
        match rate {
            1_000..=768_000 => Ok(Self { rate, seconds: Vec::new() }),
            _ => Err(format!("a sample rate of {rate} Hz is not supported")),
        }
    }

    pub fn check_length(&self, frames: u64) -> Result<(), String> {
        let most = (MAX_SOUND_MINUTES * 60).min(MAX_FRAMES / self.rate as usize) as u64;
        match frames <= (most + 1) * u64::from(self.rate) {
            true => Ok(()),
            false => Err(format!("the sound is longer than the limit of {} minutes", most / 60)),
        }
    }

    pub fn extend(&mut self, frames: &[Frame]) -> Result<(), String> {
        let (rate, mut rest) = (self.rate as usize, frames);
        while !rest.is_empty() {
            match self.seconds.last_mut().filter(|second| second.len() < rate) {
                Some(second) => {
                    let fitting;
                    (fitting, rest) = rest.split_at(rest.len().min(rate - second.len()));
                    second.extend_from_slice(fitting);
                }
                None => self.seconds.push(Vec::with_capacity(rate)),
            }
        }
        self.check_length((self.seconds.len() * rate) as u64)
    }
}

/// One sample of each channel, from -1 to 1. Those after the first two, such as a film's centre, go to both sides.
pub fn to_frame(channels: &[f32]) -> Frame {
    let sides = match *channels {
        [] => [0.0; 2],
        [only] => [only; 2],
        [left, right] => [left, right],
        [left, right, ref others @ ..] => [left, right].map(|side| (side + others.iter().sum::<f32>()) / 2.0),
    };
    sides.map(|side| (side * 32_768.0).round() as i16)
}
