//! WGSL for compute.toys, which declares some names for its shaders.

use std::collections::HashSet;
use std::path::Path;

use naga::{Module, TypeInner};

use super::Wgsl;
use crate::diagnostic::Diagnostic;
use crate::shader::Composed;
use crate::shader::frontend::{Conventions, Frontend, Parsed};
use crate::shader::tokens::tokens;
use crate::sources::Reader;

const PRELUDE: [(&str, &str); 13] = [
    ("screen", "@group(0) @binding(900) var screen: texture_storage_2d<rgba16float, write>;"),
    (
        "time",
        "struct ToyTime { elapsed: f32, delta: f32, frame: u32 } @group(0) @binding(901) var<uniform> time: ToyTime;",
    ),
    ("mouse", "struct ToyMouse { pos: vec2u, click: i32 } @group(0) @binding(902) var<uniform> mouse: ToyMouse;"),
    ("channel0", "@group(0) @binding(903) var channel0: texture_2d<f32>;"),
    ("channel1", "@group(0) @binding(904) var channel1: texture_2d<f32>;"),
    ("nearest", "@group(0) @binding(905) var nearest: sampler;"),
    ("bilinear", "@group(0) @binding(906) var bilinear: sampler;"),
    ("trilinear", "@group(0) @binding(907) var trilinear: sampler;"),
    ("nearest_repeat", "@group(0) @binding(908) var nearest_repeat: sampler;"),
    ("bilinear_repeat", "@group(0) @binding(909) var bilinear_repeat: sampler;"),
    ("trilinear_repeat", "@group(0) @binding(910) var trilinear_repeat: sampler;"),
    ("float3x3", "alias float3x3 = mat3x3f;"),
    ("float2x2", "alias float2x2 = mat2x2f;"),
];

const PAINTS: [&str; 3] = ["textureStore", "(", "screen"];

#[derive(Debug)]
pub struct ComputeToys;

impl ComputeToys {
    /// By a `screen` that is painted and never declared.
    pub fn recognises(reader: &mut Reader, path: &Path) -> bool {
        // Every save comes by here, so at first only what follows a `textureStore` is read.
        let may_paint = |text: &str| {
            let starts = |at: usize| tokens(&text[at..]).filter(|token| !token.is_comment()).take(3);
            text.match_indices(PAINTS[0]).any(|(at, _)| starts(at).map(|token| token.text).eq(PAINTS))
        };
        Composed::read(reader, path).ok().filter(|source| may_paint(&source.text)).is_some_and(|source| {
            let code = code(&source.text);
            code.windows(3).any(|call| call == PAINTS) && undeclared(&code).contains("screen")
        })
    }
}

impl Frontend for ComputeToys {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        let mut source = Composed::read(reader, path)?;
        let mut prelude = prelude();
        let wanted = undeclared(&code(&source.text));
        prelude.retain(|(name, _)| wanted.contains(name.as_str()));
        source.push_generated(&prelude.into_iter().map(|(_, declaration)| declaration).collect::<String>());
        Wgsl::parse_composed(source, Conventions { encodes_output: true, ..Default::default() })
    }

    fn parse_extended(&self, source: &Composed) -> Result<Module, Diagnostic> {
        Wgsl.parse_extended(source)
    }

    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        Wgsl.type_name(ty, module)
    }

    fn cure(&self, error: &naga::valid::ValidationError, message: &str) -> Option<&'static str> {
        Wgsl.cure(error, message)
    }

    fn supplied(&self) -> String {
        prelude().into_iter().map(|(_, declaration)| declaration + "\n").collect()
    }
}

/// Each name with its declaration.
fn prelude() -> Vec<(String, String)> {
    let mut prelude = Vec::from(PRELUDE.map(|(name, declaration)| (name.to_owned(), declaration.to_owned())));
    for (name, scalar) in [("int", "i32"), ("uint", "u32"), ("float", "f32")] {
        prelude.push((name.into(), format!("alias {name} = {scalar};")));
        prelude.extend((2..=4).map(|n| (format!("{name}{n}"), format!("alias {name}{n} = vec{n}<{scalar}>;"))));
    }
    prelude
}

fn code(text: &str) -> Vec<&str> {
    tokens(text).filter(|token| !token.is_comment()).map(|token| token.text).collect()
}

/// The words that nothing at module scope declares.
fn undeclared<'a>(code: &[&'a str]) -> HashSet<&'a str> {
    let (mut depth, mut words) = (0, code.iter().copied().collect::<HashSet<_>>());
    for &[first, name, next] in code.array_windows() {
        depth += i32::from(matches!(first, "{" | "(")) - i32::from(matches!(first, "}" | ")"));
        if depth == 0 && (matches!(first, "fn" | "struct" | "const" | "var" | "override" | "alias") || next == ":") {
            words.remove(name);
        }
    }
    words
}
