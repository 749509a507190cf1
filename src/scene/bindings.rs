//! Binding by name: from the variables that a pass uses to resources and a layout.

use naga::valid::GlobalUse;
use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, StorageAccess, TypeInner};
use wgpu::{BindingType, ShaderStages, TextureFormat, TextureSampleType, TextureViewDimension};

use super::plan::{Binding, Pass, Resource, ResourceKind, Source};
use super::planner::Planner;
use super::selection::Selection;
use crate::diagnostic::Diagnostic;
use crate::shader::Shader;

/// The suffix under which generated code reads the `output` texture. No name of a user's ends so.
pub const SHOWN: &str = "asSwardOutput";

/// The resource that a variable's name refers to, and whether it means last tick's copy.
pub fn resource_name(variable: &str) -> (&str, bool) {
    match variable.rsplit_once('_') {
        Some((name, "previous")) => (name, true),
        Some((name, "in" | "out" | SHOWN)) => (name, false),
        _ => (variable, false),
    }
}

/// The same for a shader without passes of its own, where a `tex_in` used beside a `tex_out` is another texture.
pub fn inferred_resource_name<'a>(shader: &Shader, variable: &'a str) -> (&'a str, bool) {
    let aliased = resource_name(variable);
    let globals = || shader.module.global_variables.iter();
    let uses_several = |entry| {
        let used = globals().filter(|(handle, _)| !shader.info.get_entry_point(entry)[*handle].is_empty());
        let bound = used.filter(|(_, other)| other.binding.is_some()).filter_map(|(_, other)| other.name.as_deref());
        bound.filter(|other| resource_name(other) == aliased).count() > 1
    };
    let is_twin = variable.ends_with("_in") || variable.ends_with("_out");
    if is_twin && (0..shader.module.entry_points.len()).any(uses_several) { (variable, false) } else { aliased }
}

pub fn format_name(format: TextureFormat) -> String {
    format!("{format:?}").to_lowercase()
}

impl Planner<'_> {
    /// Adds a selection for each that names a level or a layer.
    pub fn bindings(
        &mut self,
        entry_points: &[usize],
        selections: &mut Vec<Selection>,
    ) -> Result<Vec<Binding>, Diagnostic> {
        let shader = self.shader;
        let mut bindings = Vec::new();
        for (handle, variable) in shader.module.global_variables.iter() {
            let (mut stages, mut usage) = (ShaderStages::empty(), GlobalUse::empty());
            for &entry in entry_points {
                let used = shader.info.get_entry_point(entry)[handle];
                if !used.is_empty() {
                    stages |= wgpu_naga_bridge::map_naga_stage(shader.module.entry_points[entry].stage);
                    usage |= used;
                }
            }
            let fail = |message: String| shader.error(shader.module.global_variables.get_span(handle), message);
            if variable.space == AddressSpace::Immediate && !stages.is_empty() {
                return Err(fail("Sward does not fill immediates; declare this as `var<uniform>`".into()));
            }
            if variable.binding.is_none() || stages.is_empty() {
                continue;
            }
            let by_material = self.by_material(handle, entry_points)?;
            let (source, layout, selection) = self.source_and_layout(handle, by_material.first().copied(), &fail)?;
            let selection = selection.map(|selection| {
                selections.push(selection);
                selections.len() - 1
            });
            let writes = may_write(layout);
            if writes && stages.contains(ShaderStages::VERTEX) {
                let problem = fail("a vertex stage cannot use writable storage".into());
                return Err(problem.hint("declare a read-only twin whose name ends in `_in`, and use that"));
            }
            if writes && matches!(source, Source::Previous(_)) {
                return Err(fail("last tick's copy can only be read".into()));
            }
            // A variable that may write but does not leaves the resource unchanged.
            let writes = writes && usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
            let reads = usage.intersects(GlobalUse::READ | GlobalUse::ATOMIC);
            bindings.push(Binding { variable: handle, source, selection, by_material, layout, stages, writes, reads });
        }
        entry_points.iter().try_for_each(|&entry| self.check_filtering(entry, &bindings))?;
        Ok(bindings)
    }

    fn source_and_layout(
        &mut self,
        handle: Handle<GlobalVariable>,
        of_material: Option<usize>,
        fail: &dyn Fn(String) -> Diagnostic,
    ) -> Result<(Source, BindingType, Option<Selection>), Diagnostic> {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        if let Some(block) = self.fields.blocks.iter().position(|block| block.variable == handle) {
            return Ok((Source::Uniform(block), buffer(wgpu::BufferBindingType::Uniform), None));
        }
        let reference = self.current.bind.iter().find(|(bound, _)| *bound == handle).map(|(_, to)| to.clone());
        let (index, previous) = match (&reference, of_material) {
            (Some(reference), _) => self.bound_resource(reference)?,
            (None, Some(index)) => (index, false),
            (None, None) => self.resource_of(handle)?,
        };
        let source = if previous { Source::Previous(index) } else { Source::Current(index) };
        let (variable, resource) = (&self.shader.module.global_variables[handle], &self.resources[index]);
        let ty = &self.shader.module.types[variable.ty].inner;
        let is_stored = matches!(ty, TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }
            if access.contains(StorageAccess::STORE));
        let selection = reference.as_ref().map(|reference| self.selection(reference, source, is_stored)).transpose()?;
        let has_layer = selection.as_ref().is_some_and(|selection| selection.layer.is_some());
        let layout = match (variable.space, ty, &resource.kind) {
            (_, TypeInner::BindingArray { .. }, _) => Err("Sward does not fill binding arrays".into()),
            (AddressSpace::Storage { access }, _, ResourceKind::Buffer { .. }) => {
                Ok(buffer(wgpu::BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }))
            }
            (
                _,
                &TypeInner::Image { dim, arrayed, class },
                &ResourceKind::Texture { format, view, is_filtered, .. },
            ) => {
                let layout = texture_layout(dim, arrayed, class, format, seen_as(view, dim, has_layer));
                layout.map(|layout| if is_filtered { filterable(layout) } else { layout })
            }
            (_, &TypeInner::Image { dim, arrayed, class }, &ResourceKind::Input { texture, view }) if !previous => {
                texture_layout(dim, arrayed, class, texture.format(), view)
            }
            (_, &TypeInner::Image { dim, arrayed, class }, ResourceKind::Image(image)) if !previous => match class {
                ImageClass::Storage { .. } => Err("an image can be sampled, but not used as storage".into()),
                _ => texture_layout(dim, arrayed, class, image.0.format, seen_as(image.0.view, dim, has_layer)),
            },
            (AddressSpace::Uniform, _, ResourceKind::Constants(_)) => Ok(buffer(wgpu::BufferBindingType::Uniform)),
            // Another material's may filter.
            (_, TypeInner::Sampler { .. }, _) if of_material.is_some() => {
                Ok(BindingType::Sampler(wgpu::SamplerBindingType::Filtering))
            }
            (_, TypeInner::Sampler { .. }, ResourceKind::Sampler(sampling)) if !previous => {
                Ok(BindingType::Sampler(sampling.binding_type()))
            }
            (_, _, ResourceKind::Image { .. } | ResourceKind::Input { .. }) if previous => {
                Err("no pass writes it, so it has no previous state".into())
            }
            _ => Err("the two are different kinds of resource".into()),
        };
        let layout = layout.map_err(|cause: String| match &reference {
            Some(reference) => {
                let name = variable.name.as_deref().unwrap_or_default();
                reference.error(self.file, format!("`{name}` cannot bind to `{}`: {cause}", resource.name))
            }
            None => fail(format!("this cannot bind to `{}`: {cause}", resource.name)),
        })?;
        Ok((source, layout, selection.filter(|selection| !selection.is_whole())))
    }

    fn check_filtering(&self, entry: usize, bindings: &[Binding]) -> Result<(), Diagnostic> {
        let layout = |handle| bindings.iter().find(|binding| binding.variable == handle).map(|binding| binding.layout);
        for pair in &self.shader.info.get_entry_point(entry).sampling_set {
            if let Some(BindingType::Texture { sample_type, .. }) = layout(pair.image)
                && sample_type != (TextureSampleType::Float { filterable: true })
                && layout(pair.sampler) == Some(BindingType::Sampler(wgpu::SamplerBindingType::Filtering))
            {
                let span = self.shader.module.global_variables.get_span(pair.image);
                let problem = self.shader.error(span, "this texture's format cannot be sampled with a linear filter");
                return Err(problem.hint(
                    "use rgba16float, `Texture(filterable: true)`, `Sampler(filter: Nearest)` or `textureLoad`",
                ));
            }
        }
        Ok(())
    }
}

/// What a variable may take a texture for. The faces of a cube are layers too.
fn seen_as(view: TextureViewDimension, variable: ImageDimension, is_one_layer: bool) -> TextureViewDimension {
    match view {
        _ if is_one_layer => TextureViewDimension::D2,
        TextureViewDimension::Cube | TextureViewDimension::CubeArray if variable == ImageDimension::D2 => {
            TextureViewDimension::D2Array
        }
        view => view,
    }
}

fn filterable(mut layout: BindingType) -> BindingType {
    if let BindingType::Texture { sample_type, .. } = &mut layout {
        *sample_type = TextureSampleType::Float { filterable: true };
    }
    layout
}

fn texture_layout(
    dim: ImageDimension,
    arrayed: bool,
    class: ImageClass,
    format: TextureFormat,
    view_dimension: TextureViewDimension,
) -> Result<BindingType, String> {
    if super::substitutes::view_dimension(dim, arrayed) != view_dimension {
        let cause = match view_dimension {
            TextureViewDimension::D2Array if dim == ImageDimension::D2 => {
                "it has layers; declare an array, or `bind` this to one, as in `NAME.layer(0)`"
            }
            _ => "they differ in dimensions",
        };
        return Err(cause.into());
    }
    let mismatch = || Err(format!("its format is {}", format_name(format)));
    let sample_type = match (class, format.sample_type(None, None)) {
        (ImageClass::Storage { format: declared, access }, _)
            if wgpu_naga_bridge::map_storage_format_from_naga(declared) == format =>
        {
            let access = match (access.contains(StorageAccess::LOAD), access.contains(StorageAccess::STORE)) {
                (true, false) => wgpu::StorageTextureAccess::ReadOnly,
                (false, _) => wgpu::StorageTextureAccess::WriteOnly,
                (true, true) => wgpu::StorageTextureAccess::ReadWrite,
            };
            return Ok(BindingType::StorageTexture { access, format, view_dimension });
        }
        (ImageClass::Depth { multi: false }, Some(depth @ TextureSampleType::Depth)) => depth,
        (ImageClass::Sampled { kind, multi: false }, Some(sampled)) if kind == scalar_kind(format) => match sampled {
            TextureSampleType::Depth => TextureSampleType::Float { filterable: false },
            colour => colour,
        },
        (ImageClass::Sampled { multi: true, .. } | ImageClass::Depth { multi: true } | ImageClass::External, _) => {
            return Err(
                "Sward binds no multisampled or external type; a plain 2D one reads the mean of a target's samples"
                    .into(),
            );
        }
        _ => return mismatch(),
    };
    Ok(BindingType::Texture { sample_type, view_dimension, multisampled: false })
}

/// The kind of number that a shader reads from, or returns to, a texture of this format.
pub fn scalar_kind(format: TextureFormat) -> naga::ScalarKind {
    match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => naga::ScalarKind::Uint,
        Some(TextureSampleType::Sint) => naga::ScalarKind::Sint,
        _ => naga::ScalarKind::Float,
    }
}

fn may_write(layout: BindingType) -> bool {
    match layout {
        BindingType::Buffer { ty, .. } => ty == wgpu::BufferBindingType::Storage { read_only: false },
        BindingType::StorageTexture { access, .. } => access != wgpu::StorageTextureAccess::ReadOnly,
        _ => false,
    }
}

/// Within one pass, a resource that may be written can have no other use. Where both uses name a level, or both a
/// layer, [`Pass::select`] compares those.
pub fn check_hazards(pass: &Pass, resources: &[Resource]) -> Result<(), Diagnostic> {
    let current = pass.bindings.iter().filter_map(|binding| match binding.source {
        Source::Current(index) => Some((index, may_write(binding.layout), binding.selection)),
        _ => None,
    });
    let uses: Vec<_> = (current.chain(pass.attachments().zip(0..).map(|(index, at)| (index, true, Some(at)))))
        .chain(pass.indirect().map(|indirect| (indirect.buffer, false, None)))
        .map(|(index, written, selection)| (index, written, selection.map(|at| &pass.selections[at])))
        .collect();
    for (at, &(index, _, own)) in uses.iter().enumerate().filter(|(_, (_, written, _))| *written) {
        let may_lie_apart = |other: Option<&Selection>| match (own, other) {
            (Some(own), Some(other)) => {
                other.level.is_some()
                    || (other.may_write && own.level.is_some())
                    || (own.layer.is_some() && other.layer.is_some())
            }
            // A storage variable that names no level has the first.
            (None, Some(other)) => other.level.as_ref().is_some_and(|level| level.constant() != Some(0.0)),
            (_, None) => false,
        };
        let mut others = uses.iter().enumerate().filter(|(other, (resource, ..))| *other != at && *resource == index);
        if others.any(|(_, (.., other))| !may_lie_apart(*other)) {
            let Resource { name, kind, .. } = &resources[index];
            let problem = pass.place.error(format!("`{}` both reads and writes `{name}`", pass.name));
            return Err(problem.hint(match (kind.most_levels(), pass.repeat) {
                (2.., _) => format!("`bind` each variable to a level of its own, as in `{name}.level(0)`"),
                (_, Some(_)) => format!("read `{name}_previous`, the last turn's result, instead"),
                (_, None) => format!("read `{name}_previous`, last tick's copy, instead"),
            }));
        }
    }
    Ok(())
}
