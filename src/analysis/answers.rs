//! What language help answers with: plain data, placed by byte offsets.

use std::ops::Range;
use std::path::PathBuf;

use crate::sources::SourceFile;

/// Bytes of a file, with the text that they count in.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: SourceFile,
    pub bytes: Range<usize>,
}

/// The edits of one answer never overlap, and all count in the text as it was before any.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub at: Location,
    pub text: String,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `let` or `var` in a function.
    Local,
    Parameter,
    /// At module scope.
    Variable,
    /// A `const`, an `override` or a macro.
    Constant,
    /// Of a struct, or a vector's components.
    Member,
    Function,
    Type,
    Keyword,
    /// What follows an `@`: an attribute, a hint or a lesson's direction.
    Attribute,
    /// One of a fixed set of words, such as `read_write`.
    Value,
    File,
    Folder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// One line of code: a type or a signature.
    pub detail: String,
    /// Prose, with code between backticks.
    pub doc: String,
    pub insert: String,
    /// Where in `insert` the caret is left.
    pub caret: usize,
}

impl Completion {
    pub fn new(label: impl Into<String>, kind: Kind) -> Self {
        let label = label.into();
        Self { insert: label.clone(), caret: label.len(), label, kind, detail: String::new(), doc: String::new() }
    }

    pub fn described(self, detail: impl Into<String>, doc: impl Into<String>) -> Self {
        Self { detail: detail.into(), doc: doc.into(), ..self }
    }

    /// Inserts these in place of the label, with the caret between them.
    pub fn inserting(self, before: &str, after: &str) -> Self {
        Self { insert: [before, after].concat(), caret: before.len(), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completions {
    /// What an item replaces: the word around the caret, which may be empty.
    pub bytes: Range<usize>,
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hover {
    /// The word that it is about.
    pub bytes: Range<usize>,
    /// A declaration or signatures, in the file's language.
    pub code: String,
    /// Prose, with code between backticks.
    pub doc: String,
    /// The path of the field that it stands for, such as `params.wind`: see [`super::live_value`].
    pub field: Option<String>,
}

/// The call that the caret is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Never empty.
    pub signatures: Vec<Signature>,
    /// The one that fits best.
    pub active: usize,
    /// Which argument the caret is in, from 0.
    pub argument: usize,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
}

/// Something that a shader declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The struct of a member, or the function of a local or parameter.
    pub owner: Option<String>,
    /// Its name where it is declared.
    pub at: Location,
    /// The whole declaration, in the same file.
    pub whole: Range<usize>,
    /// The declaration in one line, with the attributes: `@fragment fn paint(…) -> vec4f`.
    pub code: String,
    pub doc: String,
}

/// Every use of one symbol in shaders.
#[derive(Clone, Debug, PartialEq)]
pub struct Uses {
    pub symbol: Symbol,
    /// With the declaration.
    pub places: Vec<Location>,
    /// The main shaders of the scenes that have it.
    pub mains: Vec<PathBuf>,
}
