//! One entry point as HLSL, GLSL or MSL, written to be read.

use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, Module, ResourceBinding, TypeInner};

use super::{Shader, naga_mends};
use crate::diagnostic::{Diagnostic, causes};
use crate::jobs::on_compiler_stack;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Hlsl,
    Glsl,
    Msl,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Hlsl, Self::Glsl, Self::Msl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hlsl => "HLSL",
            Self::Glsl => "GLSL",
            Self::Msl => "MSL",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name))
    }
}

/// The entry point with this index, and only what it uses, without the bounds checks that wgpu would add.
///
/// `overrides` gives the value of an `override` by its name; none leaves the shader's own.
pub fn translate(
    shader: &Shader,
    entry: usize,
    target: Target,
    overrides: impl Fn(&str) -> Option<f64> + Sync,
) -> Result<String, Diagnostic> {
    on_compiler_stack(|| {
        let entry = &shader.module.entry_points[entry];
        let refuse = |cause: String| {
            shader.error_at_function(&entry.name, format!("`{}` has no {} form: {cause}", entry.name, target.name()))
        };
        let failure = |error: &dyn std::error::Error| refuse(causes(error).pop().unwrap_or_default());
        let mut module = Module { entry_points: vec![entry.clone()], ..shader.module.clone() };
        naga_mends::flatten_uniforms(&mut module);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let module = naga_mends::resolve_overrides(module, &overrides).map_err(refuse)?;
        let info = shader.validate(&module, Capabilities::all())?;
        match target {
            Target::Hlsl => write_hlsl(&module, &info).map_err(|error| failure(&error)),
            Target::Glsl => write_glsl(&module, &info).map_err(|error| failure(&error)),
            Target::Msl => write_msl(&module, &info).map_err(|error| failure(&error)),
        }
    })
}

/// The bound variables, numbered in order: GLSL and MSL have no groups.
fn slots(module: &Module) -> impl Iterator<Item = (ResourceBinding, &naga::GlobalVariable, u8)> {
    let bound = module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)));
    bound.zip(0..u8::MAX).map(|((binding, variable), slot)| (binding, variable, slot))
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Result<String, hlsl::Error> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_2,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}

fn write_glsl(module: &Module, info: &ModuleInfo) -> Result<String, glsl::Error> {
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::empty(),
        binding_map: slots(module).map(|(binding, _, slot)| (binding, slot)).collect(),
        ..Default::default()
    };
    let entry = &module.entry_points[0];
    let stage = glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &stage, Default::default())?.write()?;
    Ok(text)
}

fn write_msl(module: &Module, info: &ModuleInfo) -> Result<String, msl::Error> {
    let bind = |(binding, variable, slot): (_, &naga::GlobalVariable, _)| {
        let mut target = msl::BindTarget::default();
        match (&module.types[variable.ty].inner, variable.space) {
            (TypeInner::Sampler { .. }, _) => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
            (_, AddressSpace::Handle) => target.texture = Some(slot),
            _ => target.buffer = Some(slot),
        }
        (binding, target)
    };
    let resources = msl::EntryPointResources {
        resources: slots(module).map(bind).collect(),
        sizes_buffer: Some(slots(module).count() as u8),
        ..Default::default()
    };
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map: [(module.entry_points[0].name.clone(), resources)].into(),
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    msl::write_string(module, info, &options, &Default::default()).map(|(text, _)| text)
}
