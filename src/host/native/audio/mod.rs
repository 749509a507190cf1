//! Sound files by symphonia; with the feature `devices`, speakers and microphones by cpal and MIDI by midir.

mod decode;
#[cfg(feature = "devices")]
mod midi;
#[cfg(feature = "devices")]
mod streams;

use std::sync::{Arc, Weak};

use super::Native;
use crate::host::audio::{Audio, Decoded, MicrophoneClient, MidiClient, SpeakerClient};

impl Audio for Native {
    fn decode(&self, file: Arc<[u8]>, done: Box<dyn FnOnce(Result<Decoded, String>) + Send>) {
        done(crate::jobs::catch(|| Ok(decode::decode(file))).map_err(|problem| problem.message).flatten());
    }

    fn open_speakers(&self, client: Weak<dyn SpeakerClient>) {
        streams::open_speakers(client);
    }

    fn open_microphone(&self, name: Option<String>, client: Weak<dyn MicrophoneClient>) {
        streams::open_microphone(name, client);
    }

    fn open_midi(&self, client: Weak<dyn MidiClient>) {
        midi::open_midi(client);
    }
}

/// ALSA would print a dozen lines on this thread for each device that it fails to open.
#[cfg(feature = "devices")]
fn silence_alsa() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

#[cfg(not(feature = "devices"))]
use self::{absent as midi, absent as streams};

#[cfg(not(feature = "devices"))]
mod absent {
    use std::sync::Weak;

    use crate::host::audio::DeviceClient;

    pub use self::{refuse as open_midi, refuse as open_speakers};

    pub fn open_microphone(_: Option<String>, client: Weak<impl DeviceClient + ?Sized>) {
        refuse(client);
    }

    pub fn refuse(client: Weak<impl DeviceClient + ?Sized>) {
        if let Some(client) = client.upgrade() {
            client.fail("this build has no sound or MIDI devices; build it with `--features devices`".into());
        }
    }
}
