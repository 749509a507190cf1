//! The drawing of one own view: its instance, its clock and its encoder.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Baseline, Seat};
use crate::class::hub::Hub;
use crate::class::video::{Capture, Feeder, Picture, Quality, REST};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::gpu::{Pace, Program};
use crate::params::{Inputs, TICKS_PER_SECOND};
use crate::player::Player;
use crate::playground::Clock;

const FRAMES_PER_SECOND: f64 = 15.0;
const SIZE: [u32; 2] = [640, 360];
/// A frame that takes the GPU longer than this halves the size, and one that takes an eighth of it doubles it again.
const SLOW_FRAME: Duration = Duration::from_millis(120);
const MOST_HALVINGS: u32 = 2;
/// A view that gets few frames runs in slow motion instead of owing ever more ticks.
const MAX_TICKS_PER_FRAME: f64 = 12.0;
/// A simulation that states no history is replayed from its start, so an own view of it starts no later than this.
const LONGEST_REPLAY: f64 = 10.0;
/// For the resources of one view.
const MAX_BYTES: u64 = 256 << 20;

pub struct Renderer {
    /// Seconds of the GPU that it has had, as the scheduler weighs them.
    pub spent: f64,
    /// Of its resources.
    pub bytes: u64,
    player: Player,
    feeder: Feeder,
    place: SceneRef,
    clock: Clock,
    /// What the clock counts from.
    started: Instant,
    halvings: u32,
    /// The program and the student's last touch that the picture shows.
    drawn: Option<(Arc<Program>, Instant)>,
    drawn_at: Instant,
    is_moving: bool,
    is_catching_up: bool,
    has_failed: bool,
}

impl Renderer {
    pub fn new(seat: &Seat, baseline: &Baseline) -> Self {
        let plan = &baseline.program.scene.plan;
        let latest = if plan.has_ticks() && plan.history.is_none() { LONGEST_REPLAY } else { f64::INFINITY };
        let mut clock = Clock::new(Duration::ZERO);
        clock.seek(Duration::ZERO, baseline.clock.time.min(latest));
        Self {
            spent: 0.0,
            bytes: 0,
            player: Player::new(baseline.gpu.clone(), Pace::Live),
            feeder: Feeder::new(seat.channel.clone(), FRAMES_PER_SECOND),
            place: baseline.place.clone(),
            clock,
            started: Instant::now(),
            halvings: 0,
            drawn: None,
            drawn_at: Instant::now(),
            is_moving: false,
            is_catching_up: false,
            has_failed: false,
        }
    }

    pub fn is_for(&self, baseline: &Baseline) -> bool {
        self.place == baseline.place && self.player.gpu().device == baseline.gpu.device
    }

    /// How long until it has something to do, if it ever will by itself.
    pub fn due_in(&self, seat: &Seat, baseline: &Baseline) -> Option<Duration> {
        if !seat.channel.is_watched() {
            None
        } else if self.needs_frame(seat, baseline) {
            Some(Duration::from_secs_f64(1.0 / FRAMES_PER_SECOND).saturating_sub(self.drawn_at.elapsed()))
        } else {
            (!self.has_failed && !seat.channel.has_still()).then(|| REST.saturating_sub(self.feeder.unchanged_for()))
        }
    }

    fn needs_frame(&self, seat: &Seat, baseline: &Baseline) -> bool {
        let is_current = |(program, touched): &(_, _)| {
            Arc::ptr_eq(program, &baseline.program) && *touched == seat.choices.lock().touched
        };
        !self.drawn.as_ref().is_some_and(is_current) || (!self.has_failed && (self.is_moving || self.is_catching_up))
    }

    /// Sends a frame or the still, within `room` bytes of resources. Returns how long it waited for the GPU.
    pub fn work(&mut self, seat: &Seat, baseline: &Baseline, hub: &Hub, room: u64) -> Result<Duration, Diagnostic> {
        let (started, date, draws) = (Instant::now(), hub.now(), self.needs_frame(seat, baseline));
        self.has_failed = true;
        if draws {
            self.draw(seat, baseline, room)?;
        }
        let view = self.player.picture().cloned().ok_or_else(|| Diagnostic::error("nothing was drawn"))?;
        let picture = Picture { gpu: baseline.gpu.clone(), view };
        let texels = Capture::default().read(&picture, picture.size())?;
        let took = started.elapsed();
        let rate = Quality::for_share(hub.share().min(1.5e6)).bits_per_second;
        let repeats = !self.feeder.send_frame(texels.clone(), date, rate)?;
        if repeats && self.feeder.unchanged_for() >= REST && !seat.channel.has_still() {
            self.feeder.send_still(texels, date)?;
        }
        if draws && self.is_moving && !self.is_catching_up && took < SLOW_FRAME / 8 {
            self.halvings = self.halvings.saturating_sub(1);
        } else if draws && self.is_moving && !self.is_catching_up && took > SLOW_FRAME {
            self.halvings = (self.halvings + 1).min(MOST_HALVINGS);
        }
        self.has_failed = false;
        Ok(took)
    }

    fn draw(&mut self, seat: &Seat, baseline: &Baseline, room: u64) -> Result<(), Diagnostic> {
        let (choices, scene) = (seat.choices.lock().clone(), &baseline.program.scene);
        let values = choices.values(baseline);
        let longest = if scene.plan.has_ticks() { MAX_TICKS_PER_FRAME / TICKS_PER_SECOND } else { f64::INFINITY };
        let goes_on = self.is_moving && choices.playing && !self.is_catching_up;
        self.clock.advance(self.started.elapsed(), if goes_on { longest } else { 0.0 });
        self.drawn_at = Instant::now();
        self.is_moving = choices.playing && scene.is_animated(&values);
        self.drawn = Some((baseline.program.clone(), choices.touched));
        // A picture at rest is drawn once, so it can be drawn whole.
        let size = SIZE.map(|side| side >> if self.is_moving { self.halvings } else { 0 });
        let inputs = Inputs {
            values: &values,
            camera: choices.camera,
            time: self.clock.time,
            delta_time: self.clock.delta,
            size,
            pointer: choices.pointer,
        };

        let sizes = scene.sizes(&inputs, &baseline.gpu.device.limits())?;
        let resources = scene.plan.resources.iter().zip(sizes);
        let bytes =
            resources.map(|(resource, size)| resource.kind.bytes(size) << u8::from(resource.keeps_previous)).sum();
        if bytes > MAX_BYTES.min(room) {
            return Err(Diagnostic::error(format!("these values need {} MiB of GPU memory", bytes >> 20)));
        }
        self.bytes = bytes;
        self.player.use_only(baseline.program.clone());
        self.is_catching_up = !self.player.draw(inputs)?;
        Ok(())
    }
}
