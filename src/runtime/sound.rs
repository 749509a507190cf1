//! Decodes the playground's sound, and connects it with the devices of a window.

use std::time::Duration;

use super::{Message, Runtime};
use crate::host::{IS_DESKTOP, Wake};
use crate::jobs::{self, Priority, Turn};
use crate::manifest::InputTexture;
use crate::playground::{SoundRequest, SoundSource};
use crate::scene::plan::{Resource, ResourceKind};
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

    /// Once for each sound, if the scene reads its sum. In a browser, the job would stall the page itself.
    pub(super) fn sum_sound_ahead(&mut self) {
        let is_sum = |resource: &Resource| {
            matches!(resource.kind, ResourceKind::Input { texture: InputTexture::IntegratedSpectrum, .. })
        };
        let is_read = || self.scene().is_some_and(|scene| scene.plan.resources.iter().any(is_sum));
        if self.summed != *self.sound() {
            let is_due = IS_DESKTOP && self.is_audible() && *self.sound_source() != SoundSource::Live && is_read();
            self.summed = if is_due { self.sound().clone() } else { Sound::default() };
            if is_due {
                let sound = self.summed.clone();
                jobs::after(Duration::ZERO, Priority::Normal, move || sound.sum_ahead());
            }
        }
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
