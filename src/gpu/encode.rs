//! Records the passes of one tick, one frame or one start, all at once or a few pieces at a time.

use std::ops::Range;

use wgpu::{LoadOp, Operations, StoreOp};

use super::draw::Draw;
use super::marks::Marks;
use super::pipeline::Pipeline;
use super::resource::Object;
use super::step::{Cut, Part, Step};
use super::view::Screen;
use super::{Gpu, Instance, Program, Side, Tap, Timer};
use crate::manifest::When;
use crate::scene::plan::{Pass, ResourceKind};

/// Passes that run on the same inputs, and how far they have got.
pub(super) struct Run {
    pub when: When,
    pub steps: Vec<Step>,
    /// The step that is next, and how many of its cells have run.
    pub next: (usize, u64),
    /// It draws the last frame again, so `_previous` stays as it is.
    pub repeats: bool,
    /// Chosen as its first piece is recorded.
    pub screen: Option<Screen>,
    /// Once it has begun: the textures that are yet to be cleared.
    uncleared: Option<Vec<usize>>,
    screen_is_cleared: bool,
    /// All that it draws, if not the whole picture.
    pixel: Option<[u32; 2]>,
}

/// One of a run's steps, or a part of it.
pub(super) struct Piece {
    pub step: usize,
    pub part: Option<Part>,
    /// Whether the step ends with it.
    pub is_last: bool,
}

impl Piece {
    /// Whether the step starts with it.
    fn is_first(&self) -> bool {
        self.part.as_ref().is_none_or(|part| part.0.iter().all(|range| range.start == 0))
    }
}

impl Run {
    pub fn new(when: When, steps: Vec<Step>) -> Self {
        Self {
            when,
            steps,
            next: (0, 0),
            repeats: false,
            screen: None,
            uncleared: None,
            screen_is_cleared: false,
            pixel: None,
        }
    }

    /// To be recorded at once. It copies and clears no resource.
    pub fn of_pixel(steps: Vec<Step>, screen: Screen, pixel: [u32; 2]) -> Self {
        let (next, screen, uncleared) = ((steps.len(), 0), Some(screen), Some(Vec::new()));
        Self { next, screen, uncleared, pixel: Some(pixel), ..Self::new(When::Frame, steps) }
    }

    pub fn has_begun(&self) -> bool {
        self.uncleared.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.next.0 == self.steps.len()
    }
}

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
        let (program, steps) = (self.program, self.run.steps.clone());
        let pass = |piece: &Piece| program.pass(steps[piece.step].pipeline);
        let shows = |piece: &Piece| program.is_shown_offscreen(steps[piece.step].pipeline);
        // Draws that share the screen share one render pass, which spares storing and resolving its samples.
        let only_draws = |piece: &Piece| pass(piece).draws_to_screen() && pass(piece).writes().next().is_none();
        // Dispatches share a pass too, which is quicker to record; each still waits for the one before.
        let is_drawn = |piece: &Piece| program.passes[steps[piece.step].pipeline].drawn.is_some();
        let computes = |piece: &Piece| pass(piece).raster().is_none() && !is_drawn(piece);
        let is_alike = |a: &_, b: &_| (only_draws(a) && only_draws(b)) || (computes(a) && computes(b));
        let is_timed = self.timer.as_ref().is_some_and(|timer| timer.divides);
        let last_on_screen = steps.iter().rposition(|step| program.draws_to_screen(step.pipeline));
        let first_shown = steps.iter().position(|step| program.is_shown_offscreen(step.pipeline));
        let is_tapped =
            |piece: &Piece, side| !shows(piece) && taps.iter().any(|tap| tap.is_at(&pass(piece).name, side));
        let go_together =
            |a: &_, b: &_| !is_timed && is_alike(a, b) && !is_tapped(a, Side::After) && !is_tapped(b, Side::Before);
        for batch in pieces.chunk_by(go_together).collect::<Vec<_>>() {
            let (first, last) = (&batch[0], &batch[batch.len() - 1]);
            if first.is_first() && !shows(first) {
                self.fill(&mut taps, pass(first), Side::Before);
            }
            if computes(first) {
                self.dispatch(batch);
            } else {
                batch.iter().for_each(|piece| self.draw_marks(&steps[piece.step], piece.part.as_ref()));
                // A variable that is shown takes the place of the picture.
                self.run.screen_is_cleared &= !(Some(first.step) == first_shown && first.is_first());
                let mut render_pass =
                    self.begin(Some(steps[first.step]), last.is_last && Some(last.step) == last_on_screen);
                self.run.pixel.iter().for_each(|&[x, y]| render_pass.set_scissor_rect(x, y, 1, 1));
                // Pixel for pixel.
                let own_target = pass(first).attachments().next().filter(|_| shows(first));
                if let Some(target) = own_target.and_then(|index| self.instance.resources[index].current.texture()) {
                    let wgpu::Extent3d { width, height, .. } = target.texture().size();
                    render_pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
                }
                batch.iter().for_each(|piece| self.draw(&mut render_pass, &steps[piece.step], piece.part.as_ref()));
            }
            if last.is_last && !shows(last) {
                self.fill(&mut taps, pass(last), Side::After);
            }
        }
        if self.run.is_done() && self.run.screen.is_some() && !self.run.screen_is_cleared {
            self.begin(None, true);
        }
        self.encoder.finish()
    }

    fn fill(&mut self, taps: &mut [&mut Tap], pass: &Pass, side: Side) {
        for tap in taps.iter_mut().filter(|tap| tap.is_at(&pass.name, side)) {
            tap.fill(self.gpu, &self.program.scene.plan, self.instance, &mut self.encoder);
        }
    }

    /// Takes the copies and does the clearing that come before the first pass.
    fn start_resources(&mut self) {
        let (program, instance, when) = (self.program, self.instance, self.run.when);
        let (plan, mut uncleared) = (&program.scene.plan, Vec::new());
        for (index, (resource, held)) in plan.resources.iter().zip(&instance.resources).enumerate() {
            if let Some(previous) = &held.previous
                && when == if plan.is_written(index, When::Tick) { When::Tick } else { When::Frame }
            {
                if !self.run.repeats {
                    held.current.copy_to(previous, &mut self.encoder);
                } else if !resource.keeps_previous {
                    previous.copy_to(&held.current, &mut self.encoder);
                }
            }
            match (&resource.kind, &held.current) {
                // A rerun of some once-passes must leave the others' results alone, and starts empty anyway.
                (ResourceKind::Buffer { clear: true, .. }, Object::Buffer(buffer))
                    if when != When::Once && plan.is_written(index, when) =>
                {
                    self.encoder.clear_buffer(buffer, 0, None);
                }
                (ResourceKind::Texture { clear: Some(_), .. }, _) => {
                    let draws_to_it = |pass: &Pass| pass.attachments().any(|target| target == index);
                    if self.run.steps.iter().any(|step| draws_to_it(program.pass(step.pipeline))) {
                        uncleared.push(index);
                    } else if when != When::Once && plan.passes_run(when).any(|(_, pass)| draws_to_it(pass)) {
                        self.clear_target(index);
                    }
                }
                _ => {}
            }
        }
        self.run.uncleared = Some(uncleared);
    }

    /// For a target whose passes are all disabled.
    fn clear_target(&mut self, index: usize) {
        let is_depth =
            self.program.scene.plan.resources[index].kind.format().is_some_and(|format| format.has_depth_aspect());
        let (colors, depth) = if is_depth { (vec![], Some(index)) } else { (vec![index], None) };
        self.run.uncleared = Some(vec![index]);
        let (color_attachments, depth_stencil_attachment) = self.attachments(&colors, depth);
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor);
    }

    fn attachments(&mut self, colors: &[usize], depth: Option<usize>) -> Attachments<'a> {
        let (resources, instance) = (&self.program.scene.plan.resources, self.instance);
        let uncleared = self.run.uncleared.get_or_insert_default();
        let mut target = |index: usize| {
            let is_first = uncleared.extract_if(.., |uncleared| *uncleared == index).count() > 0;
            let ResourceKind::Texture { clear, .. } = resources[index].kind else { return None };
            Some((instance.resources[index].current.texture()?, clear.filter(|_| is_first)))
        };
        let colors = colors
            .iter()
            .map(|&index| target(index).map(|(view, clear)| color(view, None, clear, StoreOp::Store)))
            .collect();
        (colors, depth.and_then(target).map(|(view, clear)| depth_attachment(view, clear.is_some(), StoreOp::Store)))
    }

    fn screen_attachments<'s>(&mut self, screen: &'s Screen, is_last: bool) -> Attachments<'s> {
        let is_first = !std::mem::replace(&mut self.run.screen_is_cleared, true);
        let (plan, shows_variable) = (&self.program.scene.plan, self.program.options.show.is_some());
        let [r, g, b] = if shows_variable { [0.0; 3] } else { plan.background };
        let paints_over = screen.keeps_colours && plan.paints_every_pixel && !shows_variable;
        let clear = (is_first && !paints_over).then_some([r, g, b, 1.0]);
        let store = |is_kept: bool| if is_kept || !is_last { StoreOp::Store } else { StoreOp::Discard };
        let picture = match &screen.multisampled {
            Some(samples) => color(samples, is_last.then_some(&screen.picture), clear, store(screen.keeps_colours)),
            None => color(&screen.picture, None, clear, StoreOp::Store),
        };
        let keep = store(screen.keeps_depth);
        (vec![Some(picture)], screen.depth.as_ref().map(|view| depth_attachment(view, is_first, keep)))
    }

    fn begin(&mut self, step: Option<Step>, is_last: bool) -> wgpu::RenderPass<'static> {
        let (program, screen) = (self.program, self.run.screen.clone());
        let offscreen = step.filter(|step| !program.draws_to_screen(step.pipeline));
        let drawn = step.and_then(|step| program.passes[step.pipeline].drawn).map(|drawn| drawn.target);
        let (color_attachments, depth_stencil_attachment) =
            match (offscreen.and_then(|step| program.pass(step.pipeline).raster()), &screen) {
                (Some(raster), _) => self.attachments(&raster.targets, raster.depth_target),
                _ if drawn.is_some() => self.attachments(drawn.as_slice(), None),
                (None, Some(screen)) => self.screen_attachments(screen, is_last),
                (None, None) => Default::default(),
            };
        let queries = step.and_then(|step| self.time(&step));
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments,
            depth_stencil_attachment,
            timestamp_writes: queries.as_ref().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            }),
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    fn time(&mut self, step: &Step) -> Option<(wgpu::QuerySet, u32)> {
        let (pass, indirect) = (self.program.pass(step.pipeline), self.instance.indirect(self.program, step));
        let timer = self.timer.as_mut().filter(|_| !self.program.is_shown_offscreen(step.pipeline))?;
        timer.add(&mut self.encoder, pass, step.amount, indirect)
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

    fn dispatch(&mut self, batch: &[Piece]) {
        let first = self.run.steps[batch[0].step];
        let queries = self.time(&first);
        let timestamp_writes = queries.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor).forget_lifetime();
        for Piece { step, part, .. } in batch {
            let step = &self.run.steps[*step];
            let Pipeline::Compute { pipeline, .. } = &self.program.passes[step.pipeline].compiled.pipeline else {
                continue;
            };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.instance.bind_groups[step.pipeline], &[]);
            let part = part.as_ref().map(|part| part.0.clone().map(|range| range.len() as u32));
            let [x, y, z] = part.or(step.amount).unwrap_or_default();
            match self.instance.indirect(self.program, step).filter(|_| part.is_none()) {
                Some((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
                None => pass.dispatch_workgroups(x, y, z),
            }
        }
    }
}

type Attachments<'a> =
    (Vec<Option<wgpu::RenderPassColorAttachment<'a>>>, Option<wgpu::RenderPassDepthStencilAttachment<'a>>);

pub(super) fn color<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    clear: Option<[f64; 4]>,
    store: StoreOp,
) -> wgpu::RenderPassColorAttachment<'a> {
    let load = clear.map_or(LoadOp::Load, |[r, g, b, a]| LoadOp::Clear(wgpu::Color { r, g, b, a }));
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: Operations { load, store } }
}

pub(super) fn depth_attachment(
    view: &wgpu::TextureView,
    clear: bool,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let load = if clear { LoadOp::Clear(1.0) } else { LoadOp::Load };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(Operations { load, store }), stencil_ops: None }
}
