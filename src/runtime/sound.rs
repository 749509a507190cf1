//! Decodes the playground's sound, and connects it with the devices of a window.

use std::time::Duration;

use super::{Message, Runtime};
use crate::host::Wake;
use crate::jobs::{self, Priority, Turn};
use crate::playground::{SoundRequest, SoundSource};
use crate::sound::{Cue, Microphone, Sound, SoundFile};

impl Runtime {
    /// Has the front end update, from any thread.
    pub fn waker(&self) -> Wake {
        self.outbox.1.clone()
    }

    pub fn hear(&mut self, microphone: &Microphone) {
        microphone.pass_to(self.playground.recorder());
    }

    /// What the speakers should be playing, if anything.
    pub fn cue(&self) -> Option<Cue> {
        // Live input would feed back.
        let is_recording = *self.sound_source() == SoundSource::Live && !self.is_replaying();
        if !self.is_audible() || is_recording || !self.clock().playing || !self.is_running() || !self.is_animated() {
            return None;
        }
        // The clock moves only with each frame, and sound goes on between them.
        let mut clock = self.clock();
        // One that waits for a simulation would have the sound jump back again and again.
        let is_held_back = clock.delta >= self.longest_step();
        clock.advance(self.now(), f64::INFINITY);
        Some(Cue { sound: if is_held_back { Sound::default() } else { self.sound().clone() }, time: clock.time })
    }

    pub(super) fn decode_sound(&self, turn: Turn, request: SoundRequest) {
        let outbox = self.outbox.clone();
        jobs::after(Duration::ZERO, Priority::Normal, move || {
            let done = move |result| outbox.send(Message::Sound(turn, result));
            match request {
                SoundRequest::Own(file) => SoundFile::clone(&file).decode(done),
                SoundRequest::Chosen(path) => match SoundFile::read(&path) {
                    Ok(file) => file.decode(done),
                    Err(problem) => done(Err(problem)),
                },
            }
        });
    }
}
