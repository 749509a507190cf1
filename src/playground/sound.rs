//! What the scene hears.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Effect, Playground};
use crate::diagnostic::Diagnostic;
use crate::jobs::Turn;
use crate::scene::OwnSound;
use crate::sound::{Recorder, Sound, SoundFile};

/// The user's choice, which holds for every scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SoundSource {
    /// Its own file, if it has one.
    #[default]
    Scene,
    File(PathBuf),
    Beat,
    /// What [`Playground::recorder`] is given.
    Live,
}

/// A file to decode.
#[derive(Debug)]
pub enum SoundRequest {
    Chosen(PathBuf),
    Own(Arc<SoundFile>),
}

#[derive(Default)]
pub(super) struct Hearing {
    source: SoundSource,
    /// The scene's, while that is the source.
    own: OwnSound,
    sound: Sound,
    recorder: Recorder,
    turn: Turn,
    is_decoding: bool,
    problem: Option<Diagnostic>,
}

impl Playground {
    pub fn sound(&self) -> &Sound {
        &self.hearing.sound
    }

    pub fn sound_source(&self) -> &SoundSource {
        &self.hearing.source
    }

    pub fn is_decoding_sound(&self) -> bool {
        self.hearing.is_decoding
    }

    /// Whether it is for the ear too. A beat that nobody asked for is not.
    pub fn is_audible(&self) -> bool {
        self.sound().samples().is_some() && self.hearing.own != OwnSound::Beat
    }

    pub fn recorder(&mut self) -> &mut Recorder {
        &mut self.hearing.recorder
    }

    /// Why the scene does not hear what it should.
    pub fn sound_problem(&self) -> Option<Diagnostic> {
        let scene = self.scene().filter(|_| self.hearing.source == SoundSource::Scene);
        self.hearing.problem.clone().or_else(|| scene?.missing_sound(&self.open.settings.values))
    }

    pub(super) fn use_sound(&mut self, source: SoundSource) {
        self.hearing = Hearing { source: source.clone(), turn: self.hearing.turn.next(), ..Hearing::default() };
        self.take_sound(Ok(if source == SoundSource::Beat { Sound::beat() } else { Sound::default() }));
        if let SoundSource::File(path) = source {
            self.decode(SoundRequest::Chosen(path));
        }
    }

    pub(super) fn follow_own_sound(&mut self) {
        let own = self.scene().map(|scene| scene.sound.clone()).unwrap_or_default();
        if self.hearing.source == SoundSource::Scene && self.hearing.own != own {
            (self.hearing.own, self.hearing.turn) = (own.clone(), self.hearing.turn.next());
            self.take_sound(Ok(if own == OwnSound::Beat { Sound::beat() } else { Sound::default() }));
            if let OwnSound::File(file) = own {
                self.decode(SoundRequest::Own(file));
            }
        }
    }

    fn decode(&mut self, request: SoundRequest) {
        self.hearing.is_decoding = true;
        self.effects.push_back(Effect::DecodeSound(self.hearing.turn.clone(), request));
    }

    pub(super) fn take_sound(&mut self, result: Result<Sound, Diagnostic>) {
        (self.hearing.is_decoding, self.hearing.problem) = (false, result.as_ref().err().cloned());
        self.hearing.sound = result.unwrap_or_default();
        if self.scene().is_some_and(|scene| scene.listens(&self.open.settings.values)) {
            // A simulation would have gone otherwise with this sound.
            self.open.frames.timeline.revise();
            self.open.frames.is_stale = true;
        }
    }

    /// Live input is part of the recording: it grows at the timeline's end, and is forgotten with it.
    pub(super) fn record_sound(&mut self) {
        let (Hearing { source, sound, recorder, .. }, timeline) = (&mut self.hearing, &self.open.frames.timeline);
        if *source == SoundSource::Live && !timeline.is_past(self.clock.time) {
            if timeline.end().is_none() {
                *sound = Sound::default();
            }
            recorder.record(sound, self.clock.time);
        }
    }
}
