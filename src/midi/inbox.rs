//! What the MIDI devices have sent, until the window takes it.

use parking_lot::Mutex;

use super::Knob;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::host::audio::{DeviceClient, MidiClient};

const CONTROL_CHANGE: u8 = 0xb0;
/// The controllers from here on are commands, such as "all notes off".
const FIRST_MODE: u8 = 120;

pub struct Inbox {
    /// The last position of each, in the order in which they first moved.
    turned: Mutex<Vec<(Knob, f64)>>,
    devices: Mutex<Result<Vec<String>, String>>,
    wake: Wake,
}

impl Inbox {
    pub(super) fn new(wake: Wake) -> Self {
        Self { turned: Mutex::default(), devices: Mutex::new(Ok(Vec::new())), wake }
    }

    pub(super) fn take_turned(&self) -> Vec<(Knob, f64)> {
        std::mem::take(&mut self.turned.lock())
    }

    /// The names of those that are connected.
    pub fn devices(&self) -> Result<Vec<String>, Diagnostic> {
        self.devices.lock().clone().map_err(|cause| Diagnostic::error(format!("cannot use MIDI: {cause}")))
    }
}

impl DeviceClient for Inbox {
    fn fail(&self, cause: String) {
        *self.devices.lock() = Err(cause);
    }
}

impl MidiClient for Inbox {
    fn receive(&self, message: &[u8]) {
        let &[status, controller @ ..FIRST_MODE, value @ ..128] = message else { return };
        if status & 0xf0 != CONTROL_CHANGE {
            return;
        }
        let knob = Knob { channel: (status & 0x0f) + 1, controller };
        // A knob with a notch sends 64 there, which has to be the very middle.
        let position = if value <= 64 { f64::from(value) / 128.0 } else { f64::from(value - 1) / 126.0 };
        let mut turned = self.turned.lock();
        match turned.iter_mut().find(|(known, _)| *known == knob) {
            Some((_, last)) => *last = position,
            None => turned.push((knob, position)),
        }
        (self.wake)();
    }

    fn list(&self, names: Vec<String>) {
        *self.devices.lock() = Ok(names);
    }
}
