//! Keeps out of the way of an X11 input method while it answers keys.
//!
//! Xlib sends it each key, and it answers one key at a time, when the last answer has been read. Three things go wrong
//! once frames are slower than typing:
//!
//! - Moving its window to the caret is a round trip, during which Xlib puts pending answers at the *front* of the event
//!   queue. Syllables change places, or are lost.
//! - Switching it off or interrupting it while an answer is unread leaves fcitx5 waiting for good (fcitx5#1641).
//! - With a frame between every two answers, the text falls ever further behind.
//!
//! Other systems deliver text in order whatever is asked of them.

use std::time::{Duration, Instant};

use egui::output::IMEOutput;
use winit::event::{Ime, RawKeyEvent, WindowEvent};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// No answer is pending after this many frames, this far apart, with no key or text between them. Time alone would not
/// tell, since the events are not read during a frame.
const SILENT_FRAMES: u8 = 4;
const SILENT_GAP: Duration = Duration::from_millis(80);
/// How long a frame waits for the next answer, and for all of them.
const ANSWER_TIME: Duration = Duration::from_millis(10);
const MAX_WAIT: Duration = Duration::from_millis(100);

pub struct Xim {
    is_x11: bool,
    /// What the input method was last told; none while it is off.
    told: Option<IMEOutput>,
    is_composing: bool,
    /// It repeats unseen.
    is_key_held: bool,
    /// Releases that the input method has yet to hand back.
    unanswered: usize,
    silent_frames: u8,
    /// When the last key, text or silent frame was.
    last: Instant,
    waiting_since: Option<Instant>,
}

impl Xim {
    pub fn new(window: &Window) -> Self {
        Self {
            is_x11: window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Xlib(_))),
            told: None,
            is_composing: false,
            is_key_held: false,
            unanswered: 0,
            silent_frames: SILENT_FRAMES,
            last: Instant::now(),
            waiting_since: None,
        }
    }

    /// The window never hears of a key that the input method takes.
    pub fn device_key(&mut self, key: &RawKeyEvent) {
        self.is_key_held = key.state.is_pressed();
        self.unanswered += usize::from(!self.is_key_held);
        (self.silent_frames, self.last) = (0, Instant::now());
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, .. } => {
                self.unanswered = self.unanswered.saturating_sub(usize::from(!event.state.is_pressed()))
            }
            WindowEvent::Ime(ime) => self.is_composing = matches!(ime, Ime::Preedit(text, _) if !text.is_empty()),
            WindowEvent::Focused(_) => self.is_key_held = false,
            _ => return,
        }
        (self.silent_frames, self.last) = (0, Instant::now());
    }

    /// Until when the next frame should wait for answers, if it should.
    pub fn delays_frame(&mut self) -> Option<Instant> {
        let (now, until) = (Instant::now(), self.last + ANSWER_TIME);
        let is_behind = self.told.is_some() && self.unanswered > 0 && self.silent_frames == 0 && now < until;
        self.waiting_since = self.waiting_since.or(Some(now)).filter(|&since| is_behind && now < since + MAX_WAIT);
        self.waiting_since.map(|_| until)
    }

    /// Once a frame, before the output goes to the window: changes wait until no answer can be pending.
    pub fn hold_back(&mut self, ctx: &egui::Context, wanted: &mut Option<IMEOutput>) {
        if !self.is_x11 {
            return;
        }
        if self.silent_frames < SILENT_FRAMES && !self.is_key_held && self.last.elapsed() >= SILENT_GAP {
            (self.silent_frames, self.last) = (self.silent_frames + 1, Instant::now());
        }
        if let Some(wanted) = wanted {
            // An interruption also puts the input method back to English.
            wanted.should_interrupt_composition &= self.is_composing;
        }
        if self.silent_frames == SILENT_FRAMES {
            self.unanswered = 0;
        } else if self.told.is_some() && *wanted != self.told {
            *wanted = self.told;
            ctx.request_repaint_after(SILENT_GAP);
        }
        self.told = wanted.map(|told| IMEOutput { should_interrupt_composition: false, ..told });
    }
}
