//! What the words of a recording stand for.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use naga::ScalarKind;

/// The low bits of a run's first word are its number, from 1.
pub const RUN_BITS: u32 = 20;
/// Each bit above them says that one of its checked entries had an operand that was not finite.
pub const CHECKS_IN_RUN: usize = (u32::BITS - RUN_BITS) as usize;
/// A float whose bits are at least these, without its sign, is an infinity or a NaN.
pub const INFINITY: u32 = f32::INFINITY.to_bits();

/// A recording is a series of *runs*: steps that follow one another without a branch.
#[derive(Debug, Default)]
pub struct Script {
    /// Each function's are in the order of its code.
    pub sites: Vec<Arc<Site>>,
    pub entries: Vec<Entry>,
    /// The entries of each. After its first word come those that they have written, up to a multiple of four.
    pub runs: Vec<Vec<usize>>,
    /// How many words the host keeps, so that no value is written twice.
    pub cells: usize,
}

#[derive(Debug, Default)]
pub struct Entry {
    /// None if it only fills cells.
    pub site: Option<usize>,
    /// Its computed indices, and its value or a call's arguments.
    pub words: Vec<Word>,
    /// The first of the cells that those go to.
    pub cells: Option<usize>,
    /// The cells of its operands' floats; and whether it has others, for which the run has a bit.
    pub operands: Vec<usize>,
    pub is_checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// The next of the run's.
    Written,
    Fixed(u32),
    Cell(usize),
}

impl Script {
    /// In words.
    pub fn longest_run(&self) -> u32 {
        let written = |&entry: &usize| self.entries[entry].words.iter().filter(|word| **word == Word::Written).count();
        let longest = self.runs.iter().map(|run| run.iter().map(written).sum::<usize>()).max();
        (1 + longest.unwrap_or(0) as u32).next_multiple_of(4)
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

impl Site {
    /// Widens an assignment to a vector's components by one more, unless it has that. `spelling` is such as `.y`.
    pub(super) fn add_component(&mut self, index: u32, spelling: &str) -> bool {
        let (Form::Number(kind) | Form::Vector(kind, _), Some(last)) = (&self.form, self.path.last_mut()) else {
            return false;
        };
        let (picks, letters) = match &*last {
            Part::Fixed(first, letters) if *first != index => (vec![*first, index], letters),
            Part::Swizzle(picks, letters) if !picks.contains(&index) => ([&picks[..], &[index]].concat(), letters),
            _ => return false,
        };
        let scalar = self.type_name.split(['<', '>']).nth(1).unwrap_or(&self.type_name);
        self.type_name = format!("vec{}<{scalar}>", picks.len()).into();
        self.form = Form::Vector(*kind, picks.len() as u32);
        *last = Part::Swizzle(picks, format!("{letters}{}", &spelling[1..]));
        true
    }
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

    /// The words of a component, an element or a member, if it is kept.
    pub fn part(&self, index: u32) -> Option<Range<usize>> {
        let (start, words) = match self {
            Self::Vector(_, size) if index < *size => (index, 1),
            Self::List { item, kept, .. } if index < *kept => (index * item.words(), item.words()),
            Self::Struct(members) => {
                let (before, rest) = members.split_at_checked(index as usize)?;
                (before.iter().map(|(_, member)| member.words()).sum(), rest.first()?.1.words())
            }
            _ => return None,
        };
        Some(start as usize..(start + words) as usize)
    }
}
