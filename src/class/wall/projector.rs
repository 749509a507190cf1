//! Draws a student's work on a thread of its own, with a player of its own, so that the lesson stays as it is.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::excerpt;
use crate::class::video::{FRAMES_PER_SECOND, Picture};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Pace, Program};
use crate::host::Wake;
use crate::jobs;
use crate::player::Player;
use crate::playground::Clock;
use crate::protocol::names::Names;
use crate::protocol::wall::Excerpt;
use crate::runtime::Runtime;
use crate::sound::Sound;
use crate::task::Submission;
use crate::timeline::{FrameRequest, Timeline};

/// A simulation that states no history is replayed from its start, so it starts no later than this.
const LONGEST_REPLAY: f64 = 10.0;
/// For its resources. The teacher's scene shares the device.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub struct Output {
    pub code: Vec<Excerpt>,
    pub picture: Option<Picture>,
    pub frames: u64,
    pub is_moving: bool,
    /// Without the teacher's folders.
    pub problem: Option<Diagnostic>,
}

/// The drawing stops when this is dropped.
pub struct Projector(pub Arc<Mutex<Output>>);

struct Job {
    gpu: Gpu,
    work: Submission,
    place: SceneRef,
    size: [u32; 2],
    output: Weak<Mutex<Output>>,
    sound: Sound,
    wake: Wake,
}

impl Projector {
    /// `wake` is called when the output changes.
    pub fn start(runtime: &Runtime, work: Submission, place: SceneRef, size: [u32; 2], wake: Wake) -> Self {
        let (gpu, sound, output) = (runtime.gpu().clone(), runtime.sound().clone(), Arc::default());
        let job = Job { gpu, work, place, size, sound, output: Arc::downgrade(&output), wake };
        std::thread::spawn(move || {
            if let Err(problem) = jobs::on_compiler_stack(|| job.draw(job.build()?)) {
                _ = job.change(|output| output.problem = Some(Names::of(&job.place).public(&problem)));
            }
        });
        Self(output)
    }
}

impl Job {
    fn output(&self) -> Result<Arc<Mutex<Output>>, Diagnostic> {
        self.output.upgrade().ok_or_else(|| Diagnostic::error("the class has ended"))
    }

    fn change(&self, change: impl FnOnce(&mut Output)) -> Result<(), Diagnostic> {
        change(&mut self.output()?.lock());
        (self.wake)();
        Ok(())
    }

    fn build(&self) -> Result<Arc<Program>, Diagnostic> {
        let (scene, settings) = (self.work.load(&self.place), &self.work.settings);
        let code = excerpt::of(&self.work, &self.place, scene.as_ref().ok());
        self.change(|output| output.code = code)?;
        let scene = Arc::new(scene?).for_screen(self.size)?;
        let overrides = scene.fields.overrides(&settings.still(&scene, self.work.time, self.size).values);
        Program::build(&self.gpu, scene, BuildOptions { samples: settings.samples, overrides, ..Default::default() })
    }

    fn draw(&self, program: Arc<Program>) -> Result<(), Diagnostic> {
        let (scene, settings) = (program.scene.clone(), &self.work.settings);
        let plan = &scene.plan;
        let latest = if plan.has_ticks() && plan.history.is_none() { LONGEST_REPLAY } else { f64::INFINITY };
        let first = settings.still(&scene, self.work.time.min(latest), self.size);
        let resources = plan.resources.iter().zip(scene.sizes(&first.inputs(), &self.gpu.device.limits())?);
        let bytes: u64 = resources.map(|(one, size)| one.bytes(size)).sum();
        if bytes > MAX_BYTES {
            return Err(Diagnostic::error(format!("this work needs {} MiB of GPU memory", bytes >> 20)));
        }

        let (mut player, timeline, started) =
            (Player::new(self.gpu.clone(), Pace::Live), Timeline::default(), Instant::now());
        let mut clock = Clock::new(Duration::ZERO);
        clock.seek(Duration::ZERO, first.time);
        player.use_only(program);
        loop {
            let due = Instant::now() + Duration::from_secs_f64(1.0 / FRAMES_PER_SECOND);
            player.start(
                FrameRequest {
                    delta_time: clock.delta,
                    sound: self.sound.clone(),
                    ..settings.still(&scene, clock.time, self.size)
                },
                &timeline,
            );
            let has_arrived = player.finish(&timeline, || self.output().map(drop))?;
            let is_moving =
                !has_arrived || scene.is_animated(&settings.values) || settings.animation.moves_after(clock.time);
            let picture = player.picture().map(|view| Picture { gpu: self.gpu.clone(), view: view.clone() });
            self.change(|output| {
                (output.picture, output.frames, output.is_moving) = (picture, output.frames + 1, is_moving);
            })?;
            if !is_moving {
                return Ok(());
            }
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            clock.advance(started.elapsed(), Clock::longest_step(plan, !has_arrived));
        }
    }
}
