//! Records the passes of one tick, one frame or one start, all at once or a few pieces at a time.

use std::ops::Range;

use wgpu::{LoadOp, Operations, StoreOp};

use super::bind_groups::Bound;
use super::draw::Draw;
use super::marks::Marks;
use super::pipeline::Pipeline;
use super::resource::{Object, view_of};
use super::step::{Cut, Part, Step};
use super::view::Screen;
use super::{Gpu, Instance, Program, Side, Tap, Timer};
use crate::manifest::When;
use crate::scene::plan::{Pass, ResourceKind, Source};
use crate::scene::selection::Subresource;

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
    /// Once it has begun: the textures that are to be cleared where they are first drawn to.
    uncleared: Option<Vec<usize>>,
    /// The parts of those that have been, each with the part of the first target that it was last drawn with.
    cleared: Vec<((usize, Subresource), Subresource)>,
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
            cleared: Vec::new(),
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
        let (program, all) = (self.program, std::mem::take(&mut self.run.steps));
        let (steps, is_done) = (&all[..], self.run.next.0 == all.len());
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
        let has_taps = !taps.is_empty();
        let is_tapped = |piece: &Piece, side| taps.iter().any(|tap| is_due(tap, program, &steps[piece.step], side));
        let go_together = |a: &Piece, b: &Piece| {
            let is_timed_apart = is_timed && steps[a.step].pipeline != steps[b.step].pipeline;
            let has_work_between =
                steps[b.step].turn.begins != 0 || mipmaps_after(program, steps, a.step).next().is_some();
            is_alike(a, b)
                && !is_timed_apart
                && !has_work_between
                && !is_tapped(a, Side::After)
                && !is_tapped(b, Side::Before)
        };
        for batch in pieces.chunk_by(go_together).collect::<Vec<_>>() {
            let (first, last) = (&batch[0], &batch[batch.len() - 1]);
            for (resource, depth) in
                program.scene.plan.copies_before(&steps[first.step].turn).filter(|_| first.is_first())
            {
                let held = &self.instance.resources[resource];
                held.current.copy_to(self.gpu, held.object(Source::LastTurn { resource, depth }), &mut self.encoder);
            }
            if first.is_first() {
                self.fill(&mut taps, &steps[first.step], Side::Before);
            }
            if computes(first) {
                self.dispatch(steps, batch);
            } else {
                batch.iter().for_each(|piece| self.draw_marks(&steps[piece.step], piece.part.as_ref()));
                // A variable that is shown takes the place of the picture.
                self.run.screen_is_cleared &= !(Some(first.step) == first_shown && first.is_first());
                let resolves = last.is_last
                    && match program.draws_to_screen(steps[last.step].pipeline) {
                        true => Some(last.step) == last_on_screen,
                        false => has_taps || !draws_on(program, steps, last.step),
                    };
                let mut render_pass = self.begin(Some(steps[first.step]), resolves);
                self.run.pixel.iter().for_each(|&[x, y]| render_pass.set_scissor_rect(x, y, 1, 1));
                // Pixel for pixel.
                let own_target = pass(first).attachments().next().filter(|_| shows(first));
                if let Some(target) = own_target.and_then(|index| self.instance.resources[index].current.texture()) {
                    let (texture, level) = (target.texture(), steps[first.step].turn.subresources[0].level);
                    let wgpu::Extent3d { width, height, .. } =
                        texture.size().mip_level_size(level.into(), texture.dimension());
                    render_pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
                }
                batch.iter().for_each(|piece| self.draw(&mut render_pass, &steps[piece.step], piece.part.as_ref()));
                drop(render_pass);
                let bound = self.instance.bound(program, &steps[last.step]).filter(|_| resolves && !shows(last));
                bound.iter().flat_map(|bound| &bound.samples).for_each(|it| it.resolve_depth(&mut self.encoder));
            }
            for resource in mipmaps_after(program, steps, last.step).filter(|_| last.is_last) {
                self.instance.resources[resource].make_mipmaps(self.gpu, &mut self.encoder);
            }
            if last.is_last {
                self.fill(&mut taps, &steps[last.step], Side::After);
            }
        }
        if is_done && self.run.screen.is_some() && !self.run.screen_is_cleared {
            self.begin(None, true);
        }
        self.run.steps = all;
        self.encoder.finish()
    }

    fn fill(&mut self, taps: &mut [&mut Tap], step: &Step, side: Side) {
        for tap in taps.iter_mut().filter(|tap| is_due(tap, self.program, step, side)) {
            tap.fill(self.gpu, &self.program.scene.plan, self.instance, &step.turn, &mut self.encoder);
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
                    held.current.copy_to(self.gpu, previous, &mut self.encoder);
                } else if !resource.keeps_previous {
                    previous.copy_to(self.gpu, &held.current, &mut self.encoder);
                }
            }
            match (&resource.kind, &held.current) {
                // A rerun of some once-passes must leave the others' results alone, and starts empty anyway.
                (ResourceKind::Buffer { clear: true, .. }, Object::Buffer(buffer))
                    if when != When::Once && plan.is_written(index, when) =>
                {
                    self.encoder.clear_buffer(buffer, 0, None);
                }
                (&ResourceKind::Texture { clear: Some(clear), .. }, Object::Texture(view)) => {
                    let draws_to_it = |pass: &Pass| pass.attachments().any(|target| target == index);
                    let is_drawn = self.run.steps.iter().any(|step| draws_to_it(program.pass(step.pipeline)));
                    let is_due = when != When::Once && plan.passes_run(when).any(|(_, pass)| draws_to_it(pass));
                    // The first turn of a `Repeat` reads it before anything is drawn.
                    if is_drawn && resource.turn_copies == 0 {
                        uncleared.push(index);
                    } else if is_drawn || is_due {
                        clear_texture(&mut self.encoder, view.texture(), clear);
                    }
                }
                _ => {}
            }
        }
        self.run.uncleared = Some(uncleared);
    }

    fn attachments(&mut self, step: &Step, resolves: bool) -> Attachments<'a> {
        let (program, pass) = (self.program, self.program.pass(step.pipeline));
        let Some(Bound { targets, samples, .. }) = self.instance.bound(program, step) else {
            return Default::default();
        };
        let mut parts = pass.attachments().zip(step.turn.subresources);
        let (mut colors, mut depth) = (Vec::new(), None);
        for (view, target) in samples.as_ref().map_or(targets, |samples| &samples.twins).iter().zip(targets) {
            let clear = parts.next().and_then(|part| self.clear_colour(part, step.turn.subresources[0]));
            match view.texture().format().has_depth_aspect() {
                true => depth = Some(depth_attachment(view, clear.is_some(), StoreOp::Store)),
                false => {
                    let resolved = (resolves && samples.is_some()).then_some(target);
                    colors.push(Some(color(view, resolved, clear, StoreOp::Store)));
                }
            }
        }
        (colors, depth)
    }

    /// None unless the part is to be cleared now. One depth texture may serve each face of a cube, so it is cleared
    /// again for another layer or level of the first target.
    fn clear_colour(&mut self, part: (usize, Subresource), first_target: Subresource) -> Option<[f64; 4]> {
        let ResourceKind::Texture { clear, format, .. } = self.program.scene.plan.resources[part.0].kind else {
            return None;
        };
        let clear = clear.filter(|_| self.run.uncleared.iter().flatten().any(|&index| index == part.0))?;
        let Some((_, last)) = self.run.cleared.iter_mut().rfind(|(other, _)| *other == part) else {
            self.run.cleared.push((part, first_target));
            return Some(clear);
        };
        (std::mem::replace(last, first_target) != first_target && format.has_depth_aspect()).then_some(clear)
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

    /// `is_last`: its samples, if it has several, are to be resolved.
    fn begin(&mut self, step: Option<Step>, is_last: bool) -> wgpu::RenderPass<'static> {
        let (program, screen) = (self.program, self.run.screen.clone());
        let offscreen = step.filter(|step| !program.draws_to_screen(step.pipeline));
        let (color_attachments, depth_stencil_attachment) = match (offscreen, &screen) {
            (Some(step), _) => self.attachments(&step, is_last),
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
        for Piece { step, part, .. } in batch {
            let step = &steps[*step];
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

/// Every level and layer.
fn clear_texture(encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, clear: [f64; 4]) {
    let is_depth = texture.format().has_depth_aspect();
    for level in 0..texture.mip_level_count() {
        for layer in 0..texture.depth_or_array_layers() {
            let view = view_of(texture, wgpu::TextureViewDimension::D2, Some(level), layer);
            let colours = [Some(color(&view, None, Some(clear), StoreOp::Store))];
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: if is_depth { &[] } else { &colours },
                depth_stencil_attachment: is_depth.then(|| depth_attachment(&view, true, StoreOp::Store)),
                ..Default::default()
            });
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
