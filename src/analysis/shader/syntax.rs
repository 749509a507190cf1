//! What differs between the languages, short of their grammars.

use std::path::Path;

use super::built_ins;
use super::types::{self, Scalar, Type};
use crate::analysis::Kind;
use crate::shader::glsl;
use crate::sources;

const HLSL_QUALIFIERS: [&str; 16] = [
    "cbuffer",
    "static",
    "const",
    "uniform",
    "groupshared",
    "in",
    "out",
    "inout",
    "inline",
    "precise",
    "row_major",
    "column_major",
    "nointerpolation",
    "noperspective",
    "centroid",
    "linear",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Wgsl,
    Glsl,
    Hlsl,
}

impl Syntax {
    pub fn of(path: &Path) -> Self {
        match sources::extension(path).as_str() {
            "wgsl" | "wesl" => Self::Wgsl,
            "hlsl" | "hlsli" => Self::Hlsl,
            _ => Self::Glsl,
        }
    }

    /// As Markdown and editors know it.
    pub fn name(self) -> &'static str {
        ["wgsl", "glsl", "hlsl"][self as usize]
    }

    /// Of the headings of its words in `built_ins.txt`.
    pub(super) fn prefix(self) -> &'static str {
        ["", "glsl ", "hlsl "][self as usize]
    }

    /// It has a preprocessor, and a type stands before the name that it declares.
    pub(super) fn is_like_c(self) -> bool {
        self != Self::Wgsl
    }

    pub(super) fn is_qualifier(self, word: &str) -> bool {
        match self {
            Self::Wgsl => false,
            Self::Glsl => glsl::QUALIFIERS.contains(&word),
            Self::Hlsl => HLSL_QUALIFIERS.contains(&word),
        }
    }

    /// Whether no declaration may take this name.
    pub(super) fn reserves(self, name: &str) -> bool {
        match self {
            Self::Wgsl => naga::keywords::wgsl::RESERVED.contains(&name) || name == "_" || name.starts_with("__"),
            _ if self.is_qualifier(name) || self.type_named(name).is_some() => true,
            Self::Glsl => glsl::KEYWORDS.contains(&name) || name.starts_with("gl_"),
            Self::Hlsl => built_ins::named(name, self).any(|own| own.kind != Kind::Function),
        }
    }

    pub(super) fn type_named(self, name: &str) -> Option<Type> {
        match self {
            Self::Wgsl => Type::in_wgsl(name),
            Self::Glsl => Type::in_glsl(name),
            Self::Hlsl => Type::in_hlsl(name),
        }
    }

    pub(super) fn numbers_name(self, scalar: Scalar, columns: u8, rows: u8) -> String {
        match self {
            Self::Wgsl => types::wgsl_name(scalar, columns, rows),
            Self::Glsl => types::glsl_name(scalar, columns, rows),
            Self::Hlsl => types::hlsl_name(scalar, columns, rows),
        }
    }
}
