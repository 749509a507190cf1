//! What the words of a recording stand for.

use std::path::Path;
use std::sync::Arc;

use naga::ScalarKind;

/// The low bits of a run's first word are its number, from 1.
pub const RUN_BITS: u32 = 20;
/// Each bit above them says that one of its steps had an operand that was not finite.
pub const LONGEST_RUN: usize = (u32::BITS - RUN_BITS) as usize;

/// A recording is a series of *runs*: steps that follow one another without a branch or a call.
#[derive(Debug, Default)]
pub struct Script {
    /// Each function's are in the order of its code.
    pub sites: Vec<Arc<Site>>,
    /// The sites of each. After its first word come each one's computed indices, and its value.
    pub runs: Vec<Vec<usize>>,
}

impl Script {
    /// In words.
    pub fn longest_run(&self) -> u32 {
        let indices = |part: &Part| match *part {
            Part::Computed => 1,
            Part::Texel(axes) => axes,
            _ => 0,
        };
        let words =
            |&site: &usize| self.sites[site].form.words() + self.sites[site].path.iter().map(indices).sum::<u32>();
        self.runs.iter().map(|run| 1 + run.iter().map(words).sum::<u32>()).max().unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// As a function starts. An entry point's are its built-ins, attributes and varyings.
    Parameter,
    /// A `let` or a `var`.
    Declare,
    Assign,
    /// What a variable holds after a call that was given a pointer to it.
    Update,
    /// A store to a texture or an atomic, with its value; an atomic operation; a barrier.
    Effect,
    /// The callee's steps follow, one deeper.
    Call,
    Return,
    /// An `if`, `break if` or `switch`, with what it went by.
    Branch,
    /// A loop is reached. Its turns follow.
    Loop,
    /// A turn begins, once a `for` or `while` has passed its test. The value counts from 0.
    Turn,
    /// `break` or `continue`.
    Jump,
    Discard,
}

/// A place in the code that makes a step each time it is reached.
#[derive(Clone, Debug)]
pub struct Site {
    /// In [`Script::sites`].
    pub index: usize,
    pub kind: Kind,
    pub file: Arc<Path>,
    /// From 1.
    pub line: usize,
    pub function: Arc<str>,
    /// The variable, the callee or the keyword.
    pub name: Arc<str>,
    /// Of the value; empty if there is none.
    pub type_name: Arc<str>,
    /// Whether the variable is the module's, and not the function's.
    pub is_global: bool,
    /// The way from the variable to what is assigned.
    pub path: Vec<Part>,
    pub form: Form,
    /// Tells functions of one name apart.
    pub body: usize,
    /// The site of the innermost loop around it in its function.
    pub within: Option<usize>,
    /// The first site after the block that it stands in.
    pub scope_end: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// With its spelling, such as `.x` or `[2]`.
    Fixed(u32, String),
    /// An index that takes a word.
    Computed,
    /// Several components of a vector, with their spelling.
    Swizzle(Vec<u32>, String),
    /// Coordinates that take so many words.
    Texel(u32),
}

/// How a value lies in the words: one for each number, without padding.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// No value, or one without numbers, such as a texture.
    None,
    Number(ScalarKind),
    Vector(ScalarKind, u32),
    /// An array, or a matrix's columns. Only the first are `kept` of a long one.
    List {
        item: Box<Self>,
        kept: u32,
        length: u32,
    },
    Struct(Vec<(Arc<str>, Self)>),
}

impl Form {
    pub fn words(&self) -> u32 {
        match self {
            Self::None => 0,
            Self::Number(_) => 1,
            Self::Vector(_, size) => *size,
            Self::List { item, kept, .. } => kept * item.words(),
            Self::Struct(members) => members.iter().map(|(_, member)| member.words()).sum(),
        }
    }

    pub fn has_floats(&self) -> bool {
        match self {
            Self::None => false,
            Self::Number(kind) | Self::Vector(kind, _) => *kind == ScalarKind::Float,
            Self::List { item, .. } => item.has_floats(),
            Self::Struct(members) => members.iter().any(|(_, member)| member.has_floats()),
        }
    }
}
