//! What a run copies and clears, and what each of its draws goes to.

use wgpu::{LoadOp, Operations, StoreOp};

use super::Recorder;
use crate::gpu::bind_groups::Bound;
use crate::gpu::resource::{Object, view_of};
use crate::gpu::step::Step;
use crate::gpu::view::Screen;
use crate::manifest::When;
use crate::scene::plan::{Pass, ResourceKind};
use crate::scene::selection::Subresource;

impl<'a> Recorder<'a> {
    /// Takes the copies and does the clearing that come before the first pass.
    pub(super) fn start_resources(&mut self) {
        let (program, instance, when) = (self.program, self.instance, self.run.when);
        let (plan, mut uncleared) = (&program.scene.plan, Vec::new());
        for (index, (resource, held)) in plan.resources.iter().zip(&instance.resources).enumerate() {
            if let Some(previous) = &held.previous
                && when == plan.previous_taken_at(index)
            {
                if !self.run.is_redrawn {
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
        let (views, targets) = samples.as_ref().map_or((targets, targets), |it| (&it.twins, &it.resolved));
        for (view, target) in views.iter().zip(targets) {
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
    pub(super) fn begin(&mut self, step: Option<Step>, is_last: bool) -> wgpu::RenderPass<'static> {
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
}

/// Every level and layer.
fn clear_texture(encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, clear: [f64; 4]) {
    for level in 0..texture.mip_level_count() {
        for layer in 0..texture.depth_or_array_layers() {
            let view = view_of(texture, wgpu::TextureViewDimension::D2, Some(level), layer);
            crate::gpu::cover::begin(encoder, &view, Some(clear));
        }
    }
}

type Attachments<'a> =
    (Vec<Option<wgpu::RenderPassColorAttachment<'a>>>, Option<wgpu::RenderPassDepthStencilAttachment<'a>>);

pub fn color<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    clear: Option<[f64; 4]>,
    store: StoreOp,
) -> wgpu::RenderPassColorAttachment<'a> {
    let load = clear.map_or(LoadOp::Load, |[r, g, b, a]| LoadOp::Clear(wgpu::Color { r, g, b, a }));
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: Operations { load, store } }
}

pub fn depth_attachment(
    view: &wgpu::TextureView,
    clear: bool,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let load = if clear { LoadOp::Clear(1.0) } else { LoadOp::Load };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(Operations { load, store }), stencil_ops: None }
}
