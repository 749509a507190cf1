//! One pixel of the picture drawn again, with a program whose format keeps what eight bits lose.

use std::sync::Arc;

use super::encode::{Piece, Recorder, Run};
use super::instance::Job;
use super::step::Step;
use super::{Gpu, Instance, Pace, Program, View};
use crate::manifest::When;
use crate::params::Inputs;

impl Instance {
    /// Runs only the passes that draw to the screen, over this instance's resources as they are, and changes none.
    /// None if such a pass or its `Repeat` stores something, if their vertices alone take more than a slice, or if it fails.
    pub fn redraw_pixel(
        &self,
        gpu: &Gpu,
        program: &Arc<Program>,
        inputs: Inputs,
        view: &mut View,
        pixel: [u32; 2],
    ) -> Option<wgpu::TextureView> {
        let sizes = program.scene.sizes(&inputs, &gpu.device.limits()).ok()?;
        let job = Job { gpu, program, inputs, sizes: &sizes };
        let mut steps = job.steps(When::Frame, &inputs).ok()?;
        steps.retain(|step| program.draws_to_screen(step.pipeline));
        let is_same_scene = self.program.as_ref().is_some_and(|own| Arc::ptr_eq(&own.scene, &program.scene));
        let seconds = || steps.iter().map(|step| self.costs.seconds(program, &Step { target: [1, 1], ..*step })).sum();
        let is_quick = is_same_scene && self.costs.slice(Pace::Live.slice_length(gpu)).holds(seconds());
        let has_lost_input = |step: &Step| {
            let plan = &program.scene.plan;
            plan.passes[plan.taking_turns_with(step.pipeline)].iter().any(|pass| pass.writes().next().is_some())
        };
        if !is_quick || steps.iter().any(has_lost_input) {
            return None;
        }
        let pieces: Vec<_> = (0..steps.len()).map(|step| Piece { step, part: None, is_last: true }).collect();
        let draw = || {
            view.prepare(gpu, program, inputs.size).ok()?;
            let mut twin = self.sharing_resources(&job);
            twin.write_uniforms(gpu, program, When::Frame, &inputs, &steps);
            steps.iter().for_each(|step| twin.bind(gpu, program, step));
            twin.watchdog.iter().for_each(|watchdog| watchdog.start(gpu, Pace::Live));
            let mut run = Run::of_pixel(steps, view.screen(gpu, false)?, pixel);
            gpu.queue.submit([Recorder::new(gpu, program, &twin, &mut run, None).record(&pieces, Vec::new())]);
            view.picture().cloned()
        };
        gpu.catch(draw).ok().flatten()
    }
}
