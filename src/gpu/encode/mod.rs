//! Records the passes of one tick, one frame or one start, all at once or a few pieces at a time.

mod attachments;
mod run;

use std::ops::Range;

pub(super) use self::attachments::{color, depth_attachment};
pub(super) use self::run::{Piece, Run};
use super::draw::Draw;
use super::marks::Marks;
use super::pipeline::Pipeline;
use super::step::{Cut, Part, Step};
use super::{Gpu, Instance, Program, Side, Tap, Timer};
use crate::scene::plan::{Pass, ResourceKind, Source};

pub(super) struct Recorder<'a> {
    gpu: &'a Gpu,
    program: &'a Program,
    instance: &'a Instance,
    run: &'a mut Run,
    timer: Option<&'a mut Timer>,
    encoder: wgpu::CommandEncoder,
}

impl<'a> Recorder<'a> {
    pub fn new(
        gpu: &'a Gpu,
        program: &'a Program,
        instance: &'a Instance,
        run: &'a mut Run,
        timer: Option<&'a mut Timer>,
    ) -> Self {
        Self { gpu, program, instance, run, timer, encoder: gpu.device.create_command_encoder(&Default::default()) }
    }

    /// `pieces` are those that the run has just moved past.
    pub fn record(mut self, pieces: &[Piece], mut taps: Vec<&mut Tap>) -> wgpu::CommandBuffer {
        if !self.run.has_begun() {
            self.start_resources();
        }
        let (program, steps) = (self.program, std::mem::take(&mut self.run.steps));
        let go_together = |a: &Piece, b: &Piece| self.share_a_pass(&steps, a.step, b.step, &taps);
        for batch in pieces.chunk_by(go_together).collect::<Vec<_>>() {
            let (first, last) = (&batch[0], &batch[batch.len() - 1]);
            if first.is_first() {
                self.copy_last_turn(&steps[first.step]);
                self.fill(&mut taps, &steps[first.step], Side::Before);
            }
            if computes(program, &steps[first.step]) {
                self.dispatch(&steps, batch);
            } else {
                self.draw_all(&steps, batch, !taps.is_empty());
            }
            if last.is_last {
                for resource in mipmaps_after(program, &steps, last.step) {
                    self.instance.resources[resource].make_mipmaps(self.gpu, &mut self.encoder);
                }
                self.fill(&mut taps, &steps[last.step], Side::After);
            }
        }
        self.run.steps = steps;
        if self.run.is_done() && self.run.screen.is_some() && !self.run.screen_is_cleared {
            self.begin(None, true);
        }
        self.encoder.finish()
    }

    /// Draws that share the screen do, which spares storing and resolving its samples. So do dispatches, which is far
    /// quicker to record; each still waits for the one before.
    fn share_a_pass(&self, steps: &[Step], first: usize, second: usize, taps: &[&mut Tap]) -> bool {
        let (program, a, b) = (self.program, &steps[first], &steps[second]);
        let only_draws = |step: &Step| {
            let pass = program.pass(step.pipeline);
            pass.draws_to_screen() && pass.writes().next().is_none() && b.turn.begins == 0
        };
        let is_timed_apart = self.timer.as_ref().is_some_and(|timer| timer.divides) && a.pipeline != b.pipeline;
        let is_tapped = |tap: &&mut Tap| is_due(tap, program, a, Side::After) || is_due(tap, program, b, Side::Before);
        let both_compute = computes(program, a) && computes(program, b);
        let copies = || program.scene.plan.copies_before(&b.turn);
        ((only_draws(a) && only_draws(b))
            || (both_compute && copies().all(|copy| self.instance.copier(copy).is_some())))
            && !is_timed_apart
            && !taps.iter().any(is_tapped)
            && mipmaps_after(program, steps, first).next().is_none()
    }

    fn copy_last_turn(&mut self, step: &Step) {
        for (resource, depth) in self.program.scene.plan.copies_before(&step.turn) {
            let held = &self.instance.resources[resource];
            held.current.copy_to(self.gpu, held.object(Source::LastTurn { resource, depth }), &mut self.encoder);
        }
    }

    /// In one render pass.
    fn draw_all(&mut self, steps: &[Step], batch: &[Piece], has_taps: bool) {
        let (program, first, last) = (self.program, &batch[0], &batch[batch.len() - 1]);
        let (step, is_shown) = (&steps[first.step], program.is_shown_offscreen(steps[first.step].pipeline));
        batch.iter().for_each(|piece| self.draw_marks(&steps[piece.step], piece.part.as_ref()));
        // A variable that is shown takes the place of the picture.
        if is_shown && first.is_first() && !steps[..first.step].iter().any(|it| program.is_shown_offscreen(it.pipeline))
        {
            self.run.screen_is_cleared = false;
        }
        let resolves = last.is_last
            && match program.draws_to_screen(step.pipeline) {
                true => !steps[last.step + 1..].iter().any(|later| program.draws_to_screen(later.pipeline)),
                false => has_taps || !draws_on(program, steps, last.step),
            };
        let mut pass = self.begin(Some(*step), resolves);
        self.run.pixel.iter().for_each(|&[x, y]| pass.set_scissor_rect(x, y, 1, 1));
        let bound = self.instance.bound(program, step);
        // Pixel for pixel.
        if let Some(target) = bound.filter(|_| is_shown).and_then(|bound| bound.targets.first()) {
            let (texture, level) = (target.texture(), step.turn.subresources[0].level);
            let size = texture.size().mip_level_size(level.into(), texture.dimension());
            pass.set_viewport(0.0, 0.0, size.width as f32, size.height as f32, 0.0, 1.0);
        }
        batch.iter().for_each(|piece| self.draw(&mut pass, &steps[piece.step], piece.part.as_ref()));
        drop(pass);
        if let Some(samples) = bound.filter(|_| resolves && !is_shown).and_then(|bound| bound.samples.as_ref()) {
            samples.finish(&mut self.encoder);
        }
    }

    fn fill(&mut self, taps: &mut [&mut Tap], step: &Step, side: Side) {
        for tap in taps.iter_mut().filter(|tap| is_due(tap, self.program, step, side)) {
            tap.fill(self.gpu, &self.program.scene.plan, self.instance, &step.turn, &mut self.encoder);
        }
    }

    fn time(&mut self, step: &Step) -> Option<(wgpu::QuerySet, u32)> {
        let (pass, indirect) = (self.program.pass(step.pipeline), self.instance.indirect(self.program, step));
        let timer = self.timer.as_mut().filter(|_| !self.program.is_shown_offscreen(step.pipeline))?;
        timer.add(&mut self.encoder, pass, step, indirect)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, step: &Step, part: Option<&Part>) {
        let compiled = &self.program.passes[step.pipeline].compiled;
        let Pipeline::Raster(pipeline) = &compiled.pipeline else { return };
        let check = compiled.vertex_check.as_ref().filter(|_| self.marks().is_none());
        let pipelines: Vec<_> = std::iter::once(pipeline).chain(check).collect();
        Draw { program: self.program, instance: self.instance, step, part, rows: 0..step.target[1] }
            .record(pass, &pipelines);
    }

    fn marks(&self) -> Option<&'a Marks> {
        self.instance.watchdog.as_ref()?.marks()
    }

    /// Where the loop guard has no clock: runs a draw's checks ahead of it.
    fn draw_marks(&mut self, step: &Step, part: Option<&Part>) {
        let Some(marks) = self.marks().filter(|_| self.run.pixel.is_none()) else { return };
        let (program, instance) = (self.program, self.instance);
        let compiled = &program.passes[step.pipeline].compiled;
        let mut check = |pipeline, step: &Step, part: Option<&Part>, rows: Range<u32>| {
            let draw = Draw { program, instance, step, part, rows: rows.clone() };
            marks.check(&mut self.encoder, step.pipeline, (step.target, &rows), |pass| {
                pass.set_scissor_rect(0, rows.start, step.target[0], rows.end - rows.start);
                draw.record(pass, &[pipeline]);
            });
        };
        if let Some(pipeline) = &compiled.vertex_check {
            let is_tiled = step.grid(program).cut == Cut::Tiles;
            let part = part.map(|part| if is_tiled { Part([0..1, 0..1, part.0[2].clone()]) } else { part.clone() });
            check(pipeline, &Step { target: [1, 1], ..*step }, part.as_ref(), 0..1);
        }
        if let Some(pipeline) = &compiled.pixel_check {
            check(pipeline, step, part, marks.rows(program.pass(step.pipeline).when, step.target[1]));
        }
    }

    fn dispatch(&mut self, steps: &[Step], batch: &[Piece]) {
        let queries = self.time(&steps[batch[0].step]);
        let timestamp_writes = queries.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor).forget_lifetime();
        let mut last_pipeline = None;
        for (index, Piece { step, part, .. }) in batch.iter().enumerate() {
            let step = &steps[*step];
            let copies = self.program.scene.plan.copies_before(&step.turn).filter(|_| index > 0);
            for copier in copies.filter_map(|copy| self.instance.copier(copy)) {
                copier.dispatch(&mut pass);
                last_pipeline = None;
            }
            let Pipeline::Compute { pipeline, .. } = &self.program.passes[step.pipeline].compiled.pipeline else {
                continue;
            };
            if last_pipeline.replace(step.pipeline) != Some(step.pipeline) {
                pass.set_pipeline(pipeline);
            }
            pass.set_bind_group(0, self.instance.bound(self.program, step).map(|bound| &bound.group), &[]);
            let part = part.as_ref().map(|part| part.0.clone().map(|range| range.len() as u32));
            let [x, y, z] = part.or(step.amount).unwrap_or_default();
            match self.instance.indirect(self.program, step).filter(|_| part.is_none()) {
                Some((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
                None => pass.dispatch_workgroups(x, y, z),
            }
        }
    }
}

fn computes(program: &Program, step: &Step) -> bool {
    matches!(program.passes[step.pipeline].compiled.pipeline, Pipeline::Compute { .. })
}

fn is_due(tap: &Tap, program: &Program, step: &Step, side: Side) -> bool {
    let Step { pipeline, turn, .. } = step;
    !program.is_shown_offscreen(*pipeline) && tap.is_at(&program.pass(*pipeline).name, side) && tap.awaits(turn)
}

/// The textures whose levels are to be made after a step: not yet those that the next step only goes on writing.
fn mipmaps_after<'a>(program: &'a Program, steps: &'a [Step], index: usize) -> impl Iterator<Item = usize> {
    let pass = |step: &Step| Some(program.pass(step.pipeline)).filter(|_| !program.is_shown_offscreen(step.pipeline));
    let next = steps.get(index + 1).filter(|next| next.turn.begins == 0).and_then(pass);
    let goes_on = move |resource| {
        let reads = |next: &Pass| next.bindings.iter().any(|it| it.reads && it.source == Source::Current(resource));
        next.is_some_and(|next| next.writes().any(|written| written == resource) && !reads(next))
    };
    pass(&steps[index]).into_iter().flat_map(Pass::writes).filter(move |&written| {
        let kind = &program.scene.plan.resources[written].kind;
        matches!(kind, ResourceKind::Texture { makes_mipmaps: true, .. }) && !goes_on(written)
    })
}

/// Whether the next step draws to the same targets, so that their samples need not be resolved yet.
fn draws_on(program: &Program, steps: &[Step], index: usize) -> bool {
    let parts = |step: &Step| program.pass(step.pipeline).attachments().zip(step.turn.subresources);
    let next = steps.get(index + 1).filter(|next| !program.is_shown_offscreen(next.pipeline));
    let samples = |step: &Step| program.passes[step.pipeline].samples;
    next.is_some_and(|next| samples(next) == samples(&steps[index]) && parts(next).eq(parts(&steps[index])))
}
