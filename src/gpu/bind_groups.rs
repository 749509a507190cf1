//! What a step runs on. It is made when the step first runs, and kept.

use wgpu::{BindingType, TextureViewDimension};

use super::copier::Copier;
use super::resource::{Object, view_of};
use super::samples::{SampleStore, Samples};
use super::step::Step;
use super::{Gpu, Instance, Program};
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::plan::{Binding, Source};
use crate::scene::selection::{Subresource, Subresources};

#[derive(Default)]
pub(super) struct BindGroups {
    /// For each pipeline, one for each turn that differs from the others.
    bound: Vec<Vec<Option<Bound>>>,
    samples: SampleStore,
    /// By a resource and the depth of its `Repeat`.
    copiers: Vec<((usize, usize), Option<Copier>)>,
}

pub(super) struct Bound {
    subresources: Subresources,
    pub group: wgpu::BindGroup,
    /// In place of that, one for each material of its mesh, if it reads them and there are several.
    pub by_material: Vec<wgpu::BindGroup>,
    /// Its attachments; or, for a compute pass that is drawn, what it stores to.
    pub targets: Vec<wgpu::TextureView>,
    pub samples: Option<Samples>,
}

impl BindGroups {
    /// When anything in them is replaced.
    pub fn clear(&mut self) {
        self.bound.clear();
        self.copiers.clear();
        self.samples.clear();
    }
}

/// The turn whose uniforms a step reads, and its place among those of its pipeline.
fn place(program: &Program, step: &Step) -> (u32, usize) {
    let turn = if program.pass(step.pipeline).follows_turn { step.turn.number } else { 0 };
    (turn, 2 * turn as usize + usize::from(step.turn.is_swapped))
}

impl Instance {
    /// Before these steps are bound. Takes effect at the start of the next submit.
    pub(super) fn write_uniforms(&mut self, gpu: &Gpu, program: &Program, when: When, inputs: &Inputs, steps: &[Step]) {
        if self.uniforms.write(gpu, program, when, inputs, steps) {
            self.bind_groups.clear();
        }
    }

    /// None before [`Self::bind`].
    pub(super) fn bound(&self, program: &Program, step: &Step) -> Option<&Bound> {
        self.bind_groups.bound.get(step.pipeline)?.get(place(program, step).1)?.as_ref()
    }

    pub(super) fn copier(&self, copy: (usize, usize)) -> Option<&Copier> {
        self.bind_groups.copiers.iter().find(|(known, _)| *known == copy)?.1.as_ref()
    }

    /// Before a step is recorded.
    pub(super) fn bind(&mut self, gpu: &Gpu, program: &Program, step: &Step) {
        let is_later_dispatch = step.turn.number > 0
            && program.passes[step.pipeline].drawn.is_none()
            && program.pass(step.pipeline).raster().is_none();
        for copy @ (resource, depth) in program.scene.plan.copies_before(&step.turn).filter(|_| is_later_dispatch) {
            if self.bind_groups.copiers.iter().all(|(known, _)| *known != copy) {
                let held = &self.resources[resource];
                let copier = Copier::new(gpu, &held.current, held.object(Source::LastTurn { resource, depth }));
                self.bind_groups.copiers.push((copy, copier));
            }
        }
        if self.bound(program, step).is_some_and(|bound| bound.subresources == step.turn.subresources) {
            return;
        }
        let (group, targets) = (self.bind_group(gpu, program, step, 0), self.targets(program, step));
        let materials = program.pass(step.pipeline).bindings.iter().map(|bound| bound.by_material.len()).max();
        let materials = 0..materials.filter(|&count| count > 1).unwrap_or(0);
        let by_material = materials.map(|material| self.bind_group(gpu, program, step, material)).collect();
        let samples = self.bind_groups.samples.for_step(gpu, program, step, &targets);
        self.bind_groups.bound.resize_with(program.passes.len(), Vec::new);
        let (own, (_, index)) = (&mut self.bind_groups.bound[step.pipeline], place(program, step));
        own.resize_with(own.len().max(index + 1), || None);
        own[index] = Some(Bound { subresources: step.turn.subresources, group, by_material, targets, samples });
    }

    /// For a step that is bound, and runs without its mesh.
    pub(super) fn choose_material(&mut self, program: &Program, step: &Step, material: usize) {
        if let Some(bound) = &mut self.bind_groups.bound[step.pipeline][place(program, step).1] {
            bound.group = bound.by_material.get(material).unwrap_or(&bound.group).clone();
        }
    }

    fn object(&self, program: &Program, step: &Step, source: Source) -> Option<&Object> {
        Some(self.resources[source.resource()?].object(program.scene.plan.source_in(&step.turn, source)))
    }

    fn targets(&self, program: &Program, step: &Step) -> Vec<wgpu::TextureView> {
        let (pass, drawn) = (program.pass(step.pipeline), program.passes[step.pipeline].drawn);
        let view = |(index, Subresource { level, layer })| {
            let texture = self.object(program, step, Source::Current(index))?.texture()?.texture();
            Some(view_of(texture, TextureViewDimension::D2, Some(level.into()), layer.into()))
        };
        let drawn = drawn.map(|drawn| (drawn.target, step.subresource(drawn.selection)));
        pass.attachments().zip(step.turn.subresources).chain(drawn).filter_map(view).collect()
    }

    fn bind_group(&self, gpu: &Gpu, program: &Program, step: &Step, material: usize) -> wgpu::BindGroup {
        let (index, (turn, _)) = (step.pipeline, place(program, step));
        let (built, pass) = (&program.passes[index], program.pass(index));
        let object = |bound: &Binding| {
            let source = bound.by_material.get(material).map_or(bound.source, |&index| Source::Current(index));
            let (object, Subresource { level, layer }) =
                (self.object(program, step, source)?, step.subresource(bound.selection));
            if let (BindingType::StorageTexture { .. }, Object::Texture(view), true) =
                (bound.layout, object, gpu.is_webgl())
            {
                // A pass that is drawn reads the size in place of the storage texture.
                let size = view.texture().size().mip_level_size(level.into(), wgpu::TextureDimension::D2);
                return Some(Object::Buffer(gpu.uniform_buffer(bytemuck::cast_slice(&[
                    size.width,
                    size.height,
                    1,
                    0,
                ]))));
            }
            let has_level = bound.selection.is_some_and(|selection| pass.selections[selection].level.is_some());
            Some(object.seen_as(bound.layout, has_level.then_some(level.into()), layer.into()))
        };
        let objects: Vec<_> = pass.bindings.iter().map(object).collect();
        let own = pass.bindings.iter().zip(&objects).filter_map(|(bound, object)| match bound.source {
            Source::Uniform(block) => self.uniforms.binding(pass.when, block, turn),
            _ => object.as_ref().map(Object::binding),
        });
        let recording = self.recording.as_ref().map(wgpu::Buffer::as_entire_binding);
        let placement = self.placements[index].as_ref().map(|(buffer, _)| buffer.as_entire_binding());
        let clock = self.watchdog.as_ref().filter(|_| !built.loops.is_empty()).map(|watchdog| watchdog.clock(index));
        let numbers = built.compiled.numbers.as_ref().map(wgpu::Buffer::as_entire_binding);
        built.compiled.bind(gpu, own.chain(recording).chain(placement).chain(clock).chain(numbers))
    }
}
