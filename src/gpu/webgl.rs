//! What WebGL2 cannot run, and why.

use naga::back::glsl;
use naga::{Expression, ImageClass, MathFunction, TypeInner};
use wgpu::{BindingType, Limits, TextureViewDimension};

use crate::diagnostic::Diagnostic;
use crate::jobs::on_compiler_stack;
use crate::scene::Scene;
use crate::scene::plan::{Dispatch, Pass, ResourceKind, Source, Work};
use crate::shader::rewrite::texels::{self, Obstacle};
use crate::shader::rewrite::walk;

/// The first thing in a scene that a browser with only WebGL2 cannot run.
pub fn needs_webgpu(scene: &Scene) -> Option<Diagnostic> {
    let check = || {
        scene.plan.passes.iter().try_for_each(|pass| check_pass(scene, pass))?;
        match scene.plan.resources.iter().find(|resource| matches!(resource.kind, ResourceKind::Buffer { .. })) {
            Some(buffer) => Err(buffer.place.error(no_storage(&buffer.name))),
            None => Ok(()),
        }
    };
    let hint = "this needs WebGPU, which a browser gives only over https or on localhost";
    on_compiler_stack(check).err().map(|problem| problem.hint(hint))
}

fn no_storage(name: &str) -> String {
    format!("`{name}` is storage, and WebGL2 has none")
}

fn check_pass(scene: &Scene, pass: &Pass) -> Result<(), Diagnostic> {
    let (shader, most) = (&scene.shader, Limits::downlevel_webgl2_defaults().max_uniform_buffer_binding_size);
    for bound in &pass.bindings {
        let name = shader.module.global_variables[bound.variable].name.as_deref().unwrap_or_default();
        let message = match (bound.source, bound.layout) {
            (Source::Uniform(block), _) if scene.fields.blocks[block].size() <= most => continue,
            (Source::Uniform(_), _) => format!("`{name}` is larger than the {most} bytes that WebGL2 is sure to allow"),
            (_, BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. }) => continue,
            (_, BindingType::Buffer { .. }) => no_storage(name),
            (_, BindingType::StorageTexture { .. }) if pass.raster().is_some() => no_storage(name),
            (_, BindingType::Texture { view_dimension: TextureViewDimension::CubeArray, .. }) => {
                format!("`{name}` is an array of cubes, and WebGL2 has none")
            }
            (source, BindingType::Texture { view_dimension, .. })
                if source
                    .resource()
                    .and_then(|it| scene.plan.resources[it].kind.view())
                    .is_some_and(|it| it != view_dimension) =>
            {
                format!("on WebGL2, `{name}` can read an array only as an array, and a cube only as a cube")
            }
            _ => continue,
        };
        return Err(shader.error(shader.module.global_variables.get_span(bound.variable), message));
    }
    if pass.indirect().is_some() {
        return Err(pass.place.error(format!("`{}` is indirect, and WebGL2 has no such passes", pass.name)));
    }
    if pass.raster().is_none() {
        texel_target(scene, pass)?;
    }
    for &entry in &pass.entry_points {
        let function = &shader.module.entry_points[entry].function;
        let callees = walk::callees(&shader.module, function);
        let infos = callees.iter().map(|&callee| (&shader.module.functions[callee], &shader.info[callee]));
        for (function, info) in infos.chain([(function, shader.info.get_entry_point(entry))]) {
            let is_depth = |image: naga::Handle<Expression>| {
                let ty = info[image].ty.inner_with(&shader.module.types);
                matches!(ty, TypeInner::Image { class: ImageClass::Depth { .. }, .. })
            };
            if let Some((value, _)) = function.expressions.iter().find(|(_, found)| is_missing(found, is_depth)) {
                return Err(shader.error(function.expressions.get_span(value), "WebGL2 does not have this function"));
            }
        }
    }
    Ok(())
}

/// What GLSL ES 3.00 lacks, and naga does not make up for.
fn is_missing(expression: &Expression, is_depth: impl Fn(naga::Handle<Expression>) -> bool) -> bool {
    use MathFunction::*;
    match *expression {
        Expression::Math { fun, .. } => matches!(
            fun,
            CountOneBits
                | CountTrailingZeros
                | FirstLeadingBit
                | FirstTrailingBit
                | ReverseBits
                | ExtractBits
                | InsertBits
                | Ldexp
        ),
        Expression::ImageSample { gather, .. } => gather.is_some(),
        Expression::ImageLoad { image, .. } => is_depth(image),
        Expression::ImageQuery { query, .. } => {
            matches!(query, naga::ImageQuery::NumLevels | naga::ImageQuery::NumSamples)
        }
        _ => false,
    }
}

/// The resource that a compute pass draws to, in place of storing to it.
pub(super) fn texel_target(scene: &Scene, pass: &Pass) -> Result<usize, Diagnostic> {
    let refuse = |(span, obstacle): (naga::Span, Obstacle)| {
        let name = &pass.name;
        let message = match obstacle {
            Obstacle::OtherTexel => format!("on WebGL2, `{name}` can store only at `global_invocation_id.xy`"),
            Obstacle::Target => format!("on WebGL2, `{name}` has to store to exactly one write-only 2D texture"),
            Obstacle::Workgroup => format!("on WebGL2, the threads of `{name}` have to lie in a plane and work alone"),
        };
        if span.is_defined() { scene.shader.error(span, message) } else { pass.place.error(message) }
    };
    let variable = texels::target_of(&scene.shader.module, pass.entry_points[0]).map_err(refuse)?;
    if !matches!(&pass.work, Work::Compute(Dispatch::Threads(count) | Dispatch::Workgroups(count)) if count.parts < 3) {
        return Err(refuse((naga::Span::UNDEFINED, Obstacle::Workgroup)));
    }
    let bound = pass.bindings.iter().find(|bound| bound.variable == variable);
    bound.and_then(|bound| bound.resource()).ok_or_else(|| refuse((naga::Span::UNDEFINED, Obstacle::Target)))
}

/// Each entry point as wgpu writes it for a browser's WebGL2.
pub(super) fn write_glsl(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Result<Vec<String>, glsl::Error> {
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let write = |entry: &naga::EntryPoint| {
        let stage =
            glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
        let mut text = String::new();
        glsl::Writer::new(&mut text, module, info, &options, &stage, Default::default())?.write()?;
        Ok(text)
    };
    module.entry_points.iter().map(write).collect()
}
