//! One reader for each language or dialect. Nothing after it asks which it was.

use std::fmt::Debug;
use std::path::Path;

use naga::valid::ValidationError;
use naga::{Module, TypeInner};

use super::Composed;
use super::glsl::{self, Glsl};
use super::hints::HintTable;
use super::hlsl::Hlsl;
use super::wgsl::{ComputeToys, Wgsl};
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::Manifest;
use crate::sources::Reader;

pub trait Frontend: Debug + Sync {
    /// An error carries any further ones in [`Diagnostic::more`]. Needs a deep stack.
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic>;

    /// The names of the shaders in a file that holds several. `parse` takes the first.
    fn choices(&self, _reader: &mut Reader, _path: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Like `parse`, with what the file leaves open.
    fn parse_with(&self, reader: &mut Reader, path: &Path, _wanted: Wanted) -> Result<Parsed, Diagnostic> {
        self.parse(reader, path)
    }

    /// Like `parse`, but it may leave out the functions, broken or not.
    fn parse_outside_functions(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        self.parse(reader, path)
    }

    /// The module of a source that `parse` gave, after generated WGSL was added to it.
    fn parse_extended(&self, source: &Composed) -> Result<Module, Diagnostic> {
        Err(source.error(None, "only a WGSL shader can do this"))
    }

    /// Its module with generated WGSL, which the source now ends in.
    fn extend(&self, _module: Module, source: &Composed, _wgsl: &str) -> Result<Module, Diagnostic> {
        self.parse_extended(source)
    }

    /// What to write where no entry point draws, if that is not as in WGSL.
    fn how_to_draw(&self) -> Option<&'static str> {
        None
    }

    /// Whether its modules have a statement for each declaration as they are.
    fn keeps_declarations(&self) -> bool {
        false
    }

    /// A type as the language writes it.
    fn type_name(&self, ty: &TypeInner, module: &Module) -> String;

    /// What usually cures one of the validator's complaints.
    fn cure(&self, _error: &ValidationError, _message: &str) -> Option<&'static str> {
        None
    }

    /// Declarations of the names that a shader may use without declaring them.
    fn supplied(&self, _reader: &mut Reader, _path: &Path) -> String {
        String::new()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// One of the file's [choices](Frontend::choices).
    pub choice: Option<&'a str>,
    /// The picture's size: see [`Conventions::screen`].
    pub screen: Option<[u32; 2]>,
}

pub struct Parsed {
    /// The text that the spans of the module and of the hints point into, and where that came from.
    pub source: Composed,
    /// Not yet validated.
    pub module: Module,
    pub hints: HintTable,
    pub conventions: Conventions,
    /// The passes and resources that its host would give it.
    pub manifest: Option<Manifest>,
    pub warnings: Vec<Diagnostic>,
    pub assumptions: Vec<Assumption>,
}

/// What the host that a shader was written for does differently from WebGPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    /// It encodes the painted texture for the display.
    pub encodes_output: bool,
    /// Its uniforms have names as short as `uT`, and its program would have set every one.
    pub has_terse_names: bool,
    /// Its program, and not the shader, gives each storage texture a format.
    pub leaves_formats_open: bool,
    /// It counts the pointer's place from the bottom left.
    pub pointer_y_is_up: bool,
    /// It has compiled this size of the picture into the shader.
    pub screen: Option<[u32; 2]>,
}

pub fn of_file(reader: &mut Reader, path: &Path) -> &'static dyn Frontend {
    match FileKind::of(path) {
        Some(FileKind::Glsl) => &Glsl,
        Some(FileKind::Hlsl) => &Hlsl,
        _ if ComputeToys::recognises(reader, path) => &ComputeToys,
        Some(FileKind::Json) => &Glsl,
        _ => &Wgsl,
    }
}

/// The code of a file that is not there yet, from a site's export beside where it would be.
pub fn exported_code(reader: &mut Reader, path: &Path) -> Option<String> {
    if FileKind::Wgsl.matches(path) {
        ComputeToys::exported_code(reader, path)
    } else {
        glsl::exported_tab(reader, path)
    }
}
