//! What a semantic stands for in WebGPU.

use indexmap::IndexSet;
use naga::proc::TypeResolution;
use naga::{
    Binding, BuiltIn, Handle, Interpolation, Sampling, Scalar, ScalarKind, ShaderStage, Type, TypeInner, UniqueArena,
    VectorSize,
};

use super::outline::{Outline, Variable};
use crate::shader::glsl::problem::Outcome;

/// The vertex inputs that a mesh fills, which go by these names.
const ATTRIBUTES: [(&str, &str); 6] = [
    ("POSITION", "position"),
    ("SV_POSITION", "position"),
    ("NORMAL", "normal"),
    ("TANGENT", "tangent"),
    ("TEXCOORD", "uv"),
    ("COLOR", "color"),
];

/// One scalar or vector that goes into a stage, or comes out of it.
pub struct Varying<'a> {
    pub variable: &'a Variable<'a>,
    /// In capitals, without its index.
    pub semantic: String,
    pub index: u32,
    pub ty: TypeInner,
}

/// The members, elements or rows of a type. A scalar or vector has none.
pub fn parts(types: &UniqueArena<Type>, ty: &TypeResolution) -> Vec<TypeResolution> {
    let whole = ty.inner_with(types);
    let count = if matches!(whole, TypeInner::Vector { .. }) { None } else { whole.components() };
    (0..count.unwrap_or(0)).filter_map(|index| whole.component_type(index as usize)).collect()
}

fn leaves(types: &UniqueArena<Type>, ty: &TypeResolution) -> Vec<TypeInner> {
    match &parts(types, ty)[..] {
        [] => vec![ty.inner_with(types).clone()],
        parts => parts.iter().flat_map(|part| leaves(types, part)).collect(),
    }
}

/// Adds those of a parameter or a result, in order. An error is the variable that lacks a semantic.
pub fn flatten<'a>(
    types: &UniqueArena<Type>,
    outline: &'a Outline,
    (variable, ty): (&'a Variable<'a>, Handle<Type>),
    found: &mut Vec<Varying<'a>>,
) -> Result<(), &'a Variable<'a>> {
    if let Type { name: Some(name), inner: TypeInner::Struct { members, .. } } = &types[ty] {
        let declared = outline.structs.get(name.as_str()).ok_or(variable)?;
        return members.iter().try_for_each(|member| {
            let own = declared.iter().find(|own| member.name.as_deref() == Some(&own.name.text)).ok_or(variable)?;
            flatten(types, outline, (own, member.ty), found)
        });
    }
    let written = variable.semantic.ok_or(variable)?.text.to_uppercase();
    let (semantic, index) = written.split_at(written.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let indices = u32::from(index.parse::<u16>().unwrap_or(0))..;
    let leaves = leaves(types, &TypeResolution::Handle(ty)).into_iter().zip(indices);
    found.extend(leaves.map(|(ty, index)| Varying { variable, semantic: semantic.into(), index, ty }));
    Ok(())
}

/// A varying as WebGPU has it.
pub struct Bound {
    pub name: String,
    pub binding: Binding,
    /// A system value's may differ from the author's.
    pub ty: TypeInner,
}

/// Stages are linked by semantic, so each has one location in the whole file.
pub struct Linker<'a> {
    outline: &'a Outline<'a>,
    locations: IndexSet<(String, u32)>,
}

impl<'a> Linker<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        Self { outline, locations: IndexSet::new() }
    }

    /// `place` counts the stage's inputs, or its outputs.
    pub fn bind(&mut self, varying: &Varying, stage: ShaderStage, is_input: bool, place: usize) -> Outcome<Bound> {
        use ShaderStage::{Compute, Fragment, Vertex};
        let name = varying.variable.name.text.to_string();
        let (word, triple) =
            (TypeInner::Scalar(Scalar::U32), TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::U32 });
        let quad = |scalar| TypeInner::Vector { size: VectorSize::Quad, scalar };
        let (built_in, ty) = match (stage, is_input, varying.semantic.as_str()) {
            (Vertex, true, "SV_VERTEXID") => (BuiltIn::VertexIndex, word),
            (Vertex, true, "SV_INSTANCEID") => (BuiltIn::InstanceIndex, word),
            (Vertex, true, semantic) => {
                let known = ATTRIBUTES.iter().find(|(known, _)| *known == semantic && varying.index == 0);
                let name = known.map_or(name, |(_, name)| (*name).to_owned());
                return Ok(Bound { name, binding: self.location(varying, place), ty: varying.ty.clone() });
            }
            (Vertex, false, "SV_POSITION") | (Fragment, true, "SV_POSITION") => {
                (BuiltIn::Position { invariant: false }, quad(Scalar::F32))
            }
            (Fragment, true, "SV_ISFRONTFACE") => (BuiltIn::FrontFacing, TypeInner::Scalar(Scalar::BOOL)),
            (Fragment, true, "SV_SAMPLEINDEX") => (BuiltIn::SampleIndex, word),
            (Fragment, true, "SV_PRIMITIVEID") => (BuiltIn::PrimitiveIndex, word),
            (Fragment, _, "SV_COVERAGE") => (BuiltIn::SampleMask, word),
            (Fragment, false, "SV_DEPTH" | "SV_DEPTHGREATEREQUAL" | "SV_DEPTHLESSEQUAL") => {
                (BuiltIn::FragDepth, TypeInner::Scalar(Scalar::F32))
            }
            // A target may have more channels than the stage returns.
            (Fragment, false, "SV_TARGET") => {
                let ty = quad(varying.ty.scalar().unwrap_or(Scalar::F32));
                return Ok(Bound { name, binding: self.location(varying, varying.index as usize), ty });
            }
            (Vertex, false, semantic) | (Fragment, true, semantic) if !semantic.starts_with("SV_") => {
                let (location, _) = self.locations.insert_full((semantic.into(), varying.index));
                return Ok(Bound { name, binding: self.location(varying, location), ty: varying.ty.clone() });
            }
            (Compute, true, "SV_DISPATCHTHREADID") => (BuiltIn::GlobalInvocationId, triple),
            (Compute, true, "SV_GROUPTHREADID") => (BuiltIn::LocalInvocationId, triple),
            (Compute, true, "SV_GROUPID") => (BuiltIn::WorkGroupId, triple),
            (Compute, true, "SV_GROUPINDEX") => (BuiltIn::LocalInvocationIndex, word),
            _ => {
                let written = varying.variable.semantic.unwrap_or(varying.variable.name);
                return Err(written.problem(format!("WebGPU has no `{}` at this end of this stage", written.text)));
            }
        };
        Ok(Bound { name, binding: Binding::BuiltIn(built_in), ty })
    }

    fn location(&self, varying: &Varying, location: usize) -> Binding {
        // Direct3D goes by the pixel stage's modifier alone, and WebGPU wants the same on both sides.
        let own = varying.variable;
        let is_twin = |other: &&Variable| {
            other.name.text == own.name.text && other.semantic.map(|it| &it.text) == own.semantic.map(|it| &it.text)
        };
        let parameters = self.outline.functions.iter().flat_map(|function| &function.parameters);
        let twins: Vec<_> = self.outline.structs.values().flatten().chain(parameters).filter(is_twin).collect();
        let has = |word| own.has(word) || twins.iter().any(|twin| twin.has(word));
        let (interpolation, sampling) = match () {
            _ if has("nointerpolation") || varying.ty.scalar_kind() != Some(ScalarKind::Float) => {
                (Interpolation::Flat, None)
            }
            _ => (
                if has("noperspective") { Interpolation::Linear } else { Interpolation::Perspective },
                Some(match () {
                    _ if has("centroid") => Sampling::Centroid,
                    _ if has("sample") => Sampling::Sample,
                    _ => Sampling::Center,
                }),
            ),
        };
        let (location, interpolation) = (location as u32, Some(interpolation));
        Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false }
    }
}

pub fn stage_name(stage: ShaderStage) -> &'static str {
    match stage {
        ShaderStage::Vertex => "vertex",
        ShaderStage::Fragment => "pixel",
        _ => "compute",
    }
}
