//! An input device, which is open for as long as this lives.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Recorder;
use crate::diagnostic::Diagnostic;
use crate::host::audio::{DeviceClient, Frame, MicrophoneClient};
use crate::host::host;

pub struct Microphone {
    /// None is the system's own choice.
    pub name: Option<String>,
    heard: Mutex<Recorder>,
    inputs: Mutex<Vec<String>>,
    failure: Mutex<Option<String>>,
}

impl Microphone {
    pub fn open(name: Option<String>) -> Arc<Self> {
        let (heard, inputs, failure) = Default::default();
        let microphone = Arc::new(Self { name: name.clone(), heard, inputs, failure });
        host().audio().open_microphone(name, Arc::downgrade(&microphone) as _);
        microphone
    }

    /// All that was heard since the last call.
    pub fn pass_to(&self, recorder: &mut Recorder) {
        self.heard.lock().pass_to(recorder);
    }

    /// Those that there are to choose from.
    pub fn inputs(&self) -> Vec<String> {
        self.inputs.lock().clone()
    }

    pub fn failure(&self) -> Option<Diagnostic> {
        self.failure.lock().as_ref().map(|cause| Diagnostic::error(format!("cannot use the microphone: {cause}")))
    }
}

impl DeviceClient for Microphone {
    fn fail(&self, cause: String) {
        *self.failure.lock() = Some(cause);
    }
}

impl MicrophoneClient for Microphone {
    fn hear(&self, rate: u32, frames: &[Frame]) {
        self.heard.lock().hear(rate, frames);
    }

    fn list(&self, names: Vec<String>) {
        *self.inputs.lock() = names;
    }
}
