//! naga's writers, set for code that stands alone. Each module has one entry point.

use naga::back::{glsl, hlsl, msl, wgsl};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Module, ResourceBinding, TypeInner};

fn bound(module: &Module) -> impl Iterator<Item = (ResourceBinding, &GlobalVariable)> {
    module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)))
}

pub fn wgsl(module: &Module, info: &ModuleInfo) -> Result<String, wgsl::Error> {
    let text = wgsl::write_string(module, info, wgsl::WriterFlags::empty())?;
    // No other language refuses a derivative after a branch, and naga drops the directive that allows it.
    let compares_pixels = ["textureSample", "dpd", "fwidth"].iter().any(|name| text.contains(name));
    Ok(if compares_pixels { format!("diagnostic(off, derivative_uniformity);\n\n{text}") } else { text })
}

pub fn hlsl(module: &Module, info: &ModuleInfo) -> Result<String, hlsl::Error> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_2,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(super::portable_hlsl::rewrite(&text))
}

pub fn glsl(module: &Module, info: &ModuleInfo) -> Result<String, glsl::Error> {
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::empty(),
        binding_map: bound(module).map(|(binding, _)| (binding, binding.binding as u8)).collect(),
        ..Default::default()
    };
    let entry = &module.entry_points[0];
    let stage = glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &stage, Default::default())?.write()?;
    Ok(text)
}

/// The last of Metal's 31 buffers holds the length in bytes of each runtime-sized one.
const MSL_SIZES: u8 = 30;

pub fn msl(module: &Module, info: &ModuleInfo) -> Result<String, msl::Error> {
    let bind = |(binding, variable): (ResourceBinding, &GlobalVariable)| {
        let (mut target, slot) = (msl::BindTarget::default(), binding.binding as u8);
        match (&module.types[variable.ty].inner, variable.space) {
            (TypeInner::Sampler { .. }, _) => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
            (_, AddressSpace::Handle) => target.texture = Some(slot),
            _ => target.buffer = Some(slot),
        }
        (binding, target)
    };
    let resources = msl::EntryPointResources {
        resources: bound(module).map(bind).collect(),
        sizes_buffer: Some(MSL_SIZES),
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
