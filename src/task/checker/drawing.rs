//! Draws one program's trials, and never waits for the GPU.

use std::sync::Arc;

use image::RgbImage;

use super::until;
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Pace, Program, Readback};
use crate::params::{Inputs, Pointer, TICKS_PER_SECOND};
use crate::player::Player;
use crate::playground::Outcome;
use crate::task::Trial;
use crate::timeline::{FrameRequest, Timeline};

/// How many frames lead up to the picture, where each builds on the last.
const FEEDBACK_FRAMES: u32 = 20;

/// Each program has its own, or one that writes nothing would show what another left behind.
pub struct Drawing {
    player: Player,
    program: Arc<Program>,
    timeline: Timeline,
}

impl Drawing {
    pub fn new(gpu: &Gpu, program: Arc<Program>) -> Self {
        // At this pace a loop has the allowance that it has in the window.
        Self { player: Player::new(gpu.clone(), Pace::Live), program, timeline: Timeline::default() }
    }

    /// A simulation starts from nothing.
    pub async fn draw(&mut self, trial: &Trial) -> Result<RgbImage, Diagnostic> {
        let Self { player, program, timeline } = self;
        let (scene, values) = (&program.scene, &trial.settings.values);
        let request =
            FrameRequest { controls: trial.pointer.into(), ..trial.settings.still(scene, trial.time, trial.size) };
        timeline.clear();
        timeline.revise();
        for left in (0..=FEEDBACK_FRAMES).rev().filter(|_| scene.has_feedback()) {
            let time = (trial.time - f64::from(left) / TICKS_PER_SECOND).max(0.0);
            let position = trial.pointer.position.map(|part| part * (1.0 - left as f32 / 100.0));
            let controls = Pointer { position, ..trial.pointer }.into();
            timeline.record(&Inputs { time, controls, ..request.inputs() }, scene.detail(values));
        }
        player.use_only(program.clone());
        let stopped = || Diagnostic::error("the GPU stopped before the picture was drawn");
        loop {
            player.start(request.clone(), timeline);
            let mut outcome = None;
            let is_done = || {
                outcome = player.poll(timeline).or(outcome.take());
                player.submit(timeline);
                (!player.is_busy()).then_some(())
            };
            until(is_done).await;
            match player.poll(timeline).or(outcome) {
                Some(Outcome::Shown { has_arrived: true, .. }) => break,
                Some(Outcome::Shown { .. }) => {}
                Some(Outcome::Failed(problem) | Outcome::ValuesRefused(problem) | Outcome::Reverted(problem, _)) => {
                    return Err(problem);
                }
                Some(Outcome::Abandoned) | None => return Err(stopped()),
            }
        }
        let (gpu, picture) = (player.gpu(), player.picture().ok_or_else(stopped)?);
        let readback = gpu.catch(|| Readback::texture(gpu, picture.texture())).map_err(Diagnostic::error)?;
        let texels = until(move || readback.poll()).await?;
        Ok(texels.into_image().ok_or_else(stopped)?.into_rgb8())
    }
}
