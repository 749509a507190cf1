//! What a shader takes and gives: its entry points' inputs and outputs, and the layout of its buffers.

use naga::{Module, TypeInner};

/// The bytes before a type's runtime-sized array, and that array's stride; 0 if it has none.
pub fn buffer_layout(module: &Module, ty: &TypeInner) -> (u64, u64) {
    match ty {
        &TypeInner::Array { size: naga::ArraySize::Dynamic, stride, .. } => (0, stride.into()),
        TypeInner::Struct { members, .. } if ty.is_dynamically_sized(&module.types) => members
            .last()
            .map_or((0, 0), |last| (last.offset.into(), buffer_layout(module, &module.types[last.ty].inner).1)),
        fixed => (fixed.size(module.to_ctx()).into(), 0),
    }
}

/// One input or output of an entry point.
pub struct Varying<'a> {
    pub name: &'a str,
    pub ty: naga::Handle<naga::Type>,
    pub binding: &'a naga::Binding,
}

impl Varying<'_> {
    pub fn location(&self) -> Option<u32> {
        match self.binding {
            naga::Binding::Location { location, .. } => Some(*location),
            naga::Binding::BuiltIn(_) => None,
        }
    }
}

pub fn inputs<'a>(module: &'a Module, entry: &'a naga::EntryPoint) -> Vec<Varying<'a>> {
    (entry.function.arguments.iter())
        .flat_map(|input| varyings(module, &input.name, input.ty, &input.binding))
        .collect()
}

pub fn outputs<'a>(module: &'a Module, entry: &'a naga::EntryPoint) -> Vec<Varying<'a>> {
    entry.function.result.iter().flat_map(|result| varyings(module, &None, result.ty, &result.binding)).collect()
}

fn varyings<'a>(
    module: &'a Module,
    name: &'a Option<String>,
    ty: naga::Handle<naga::Type>,
    binding: &'a Option<naga::Binding>,
) -> Vec<Varying<'a>> {
    match (binding, &module.types[ty].inner) {
        (Some(binding), _) => vec![Varying { name: name.as_deref().unwrap_or_default(), ty, binding }],
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().flat_map(|member| varyings(module, &member.name, member.ty, &member.binding)).collect()
        }
        _ => Vec::new(),
    }
}
