//! Sward's window, with a keyboard and a mouse. The places below are those of its default panes.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::black_box::{Area, Pixel, Process, Running, SCREEN, Spread, pause};

const TOP_BAR: Area = Area(600, 2, 1, 1);
const PICTURE: Area = Area(400, 500, 16, 16);
/// In the fields pane: the search box, the number of the first field, and the names further down.
const SEARCH: Area = Area(985, 52, 30, 20);
const FIRST_NUMBER: Area = Area(1120, 120, 110, 10);
const NAMES: Area = Area(1000, 250, 80, 40);
/// Beside the fields, over nothing that has a tooltip.
const BLANK: [i16; 2] = [1258, 400];
/// Long enough for an animation to end, where frames are quick.
const REST: Duration = Duration::from_millis(300);

pub struct Window {
    /// Reads its commands from a pipe, so that starting it is not timed.
    xdotool: Process,
    running: Running,
    /// How long the last input took to show.
    lag: Duration,
}

impl Window {
    pub fn open(command: &mut Command) -> Result<Self> {
        let mut running = Running::start(command)?;
        let mut xdotool = Command::new("xdotool");
        xdotool.arg("-").env("DISPLAY", &running.display).stdin(Stdio::piped());
        let is_colourful = |pixel: &Pixel| pixel[1].abs_diff(pixel[2]) > 24;
        running.wait_for("the picture", PICTURE, |pixels| pixels.iter().any(is_colourful))?;
        running.arrange(SCREEN)?;
        let xdotool = Process(xdotool.spawn().context("cannot start xdotool")?);
        // Time for the compiling that follows an opening.
        pause(Duration::from_secs(4));
        Ok(Self { xdotool, running, lag: Duration::ZERO })
    }

    /// A few pixels along a field's number, with the button held.
    pub fn drags(&mut self, repeats: u32) -> Result<Spread> {
        let move_to = |x: i16| format!("mousemove {} {}", FIRST_NUMBER.0 + x, FIRST_NUMBER.1 + 5);
        // A press becomes a drag only after a few pixels.
        for step in [move_to(40), "mousedown 1".into(), move_to(30)] {
            self.prepare(&step)?;
        }
        self.alternate([&move_to(34), &move_to(30)], FIRST_NUMBER, repeats)
    }

    /// One notch of the wheel over the fields.
    pub fn scrolls(&mut self, repeats: u32) -> Result<Spread> {
        self.prepare(&format!("mouseup 1\nmousemove {} {}", BLANK[0], BLANK[1]))?;
        self.alternate(["mousedown 5\nmouseup 5", "mousedown 4\nmouseup 4"], NAMES, repeats)
    }

    /// A letter in the search box, which narrows the fields, and its removal. The box keeps the keyboard.
    pub fn keys(mut self, repeats: u32) -> Result<Spread> {
        self.time_change("key slash", SEARCH)?;
        self.alternate(["key --delay 0 q", "key --delay 0 BackSpace"], NAMES, repeats)
    }

    /// Inputs are handled in order, so once T has switched the theme and back, the step has shown too.
    fn prepare(&mut self, step: &str) -> Result<()> {
        self.send(step)?;
        (0..2).try_for_each(|_| self.time_change("key t", TOP_BAR).map(drop))
    }

    fn alternate(&mut self, steps: [&str; 2], area: Area, repeats: u32) -> Result<Spread> {
        let time_one = |step: &&str| {
            self.wait_until_still(area)?;
            self.time_change(step, area)
        };
        steps.iter().cycle().take(repeats as usize).map(time_one).collect::<Result<_>>().map(Spread::of)
    }

    /// Otherwise the end of one input's animation would pass for the answer to the next.
    fn wait_until_still(&mut self, area: Area) -> Result<()> {
        loop {
            let before = self.running.pixels(area)?;
            pause(REST + self.lag);
            if self.running.pixels(area)? == before {
                return Ok(());
            }
        }
    }

    fn time_change(&mut self, step: &str, area: Area) -> Result<Duration> {
        let before = self.running.pixels(area)?;
        let sent = Instant::now();
        self.send(step)?;
        self.lag = self.running.wait_for(step, area, |pixels| pixels != before)? - sent;
        Ok(self.lag)
    }

    fn send(&mut self, step: &str) -> Result<()> {
        let pipe = self.xdotool.0.stdin.as_mut().context("xdotool has no input")?;
        Ok(pipe.write_all(format!("{step}\n").as_bytes())?)
    }
}
