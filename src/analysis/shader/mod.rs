//! Help in WGSL and GLSL.

use std::path::Path;

use super::{Analysis, Edit, Help, Location, Symbol, Uses};
use crate::diagnostic::Diagnostic;

pub(super) struct ShaderHelp;

impl Help for ShaderHelp {}

/// All that a shader and its includes declare, with members and locals, in the order of the text.
pub fn symbols(_analysis: &mut Analysis, _shader: &Path) -> Vec<Symbol> {
    Vec::new()
}

pub(super) fn uses(_analysis: &mut Analysis, _declared: &Location) -> Option<Uses> {
    None
}

pub(super) fn rename(_analysis: &mut Analysis, uses: &Uses, name: &str) -> Result<Vec<Edit>, Diagnostic> {
    Ok(uses.places.iter().map(|at| Edit { at: at.clone(), text: name.into() }).collect())
}
