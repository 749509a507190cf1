//! Has one chosen invocation write its steps to a buffer.
//!
//! [`choose`] wraps the entry point, so that the invocation which the buffer's [`header`] names is given room to write.
//! [`Recorder::instrument`] comes after the loop guard, which so counts the author's code alone. What it adds only reads
//! the shader's values and never leaves a block, so the shader computes the same and stays as uniform as it was.

mod choose;
mod forms;
mod known;
mod places;
mod runs;
pub mod script;
mod steps;
mod writer;

use std::collections::HashMap;

use naga::Module;

pub use self::choose::{Blending, Chosen, choose};
use self::script::Script;
use super::code::{Code, Global, Value};
use super::walk;
use crate::shader::Composed;

/// The buffer, in words.
pub mod header {
    /// How many passes can be told apart.
    pub const PASSES: u32 = 128;
    /// Atomic: how many invocations have laid claim to the recording. Only the first gets it.
    pub const CLAIMS: u32 = 0;
    /// Atomic, for each pass: the fragments that have run at the pixel.
    pub const FRAGMENTS: u32 = CLAIMS + 1;
    /// The pixel; the vertex and its instance; or the thread.
    pub const PLACE: u32 = (FRAGMENTS + PASSES).next_multiple_of(4);
    /// The pass, provoking vertex and instance of the fragment that is to record.
    pub const WANTED: u32 = PLACE + 3;
    /// No run starts so many words after the first, or later.
    pub const LIMIT: u32 = WANTED + 3;
    /// A vertex's, as its mesh holds them.
    pub const ATTRIBUTES: u32 = LIMIT + 1;
    /// For each pass: the provoking vertex and instance of the first fragment that ran at the pixel.
    pub const FIRSTS: u32 = ATTRIBUTES + 32;
    /// For each sample of the pixel: its pass from 1, and its provoking vertex and instance.
    pub const SAMPLES: u32 = FIRSTS + 2 * PASSES;
    pub const RUNS: u32 = (SAMPLES + 3 * 4).next_multiple_of(4);
}

/// The variables that recording goes through.
#[derive(Clone, Copy)]
pub struct Recorder {
    entry: usize,
    buffer: Global,
    quad: naga::Handle<naga::Type>,
    /// The next four words, and those at which to stop. That is 0 in all but the chosen invocation.
    cursor: Global,
    limit: Global,
}

impl Recorder {
    /// The module needs its names and spans, and a statement for each of its [declarations](super::declarations).
    pub fn instrument(self, module: &mut Module, source: &Composed) -> Script {
        let mut callees = walk::callees(module, &module.entry_points[self.entry].function);
        callees.sort_unstable();
        let (mut writer, mut copies) = (writer::ScriptWriter::new(self, source, module), HashMap::new());
        // A vertex stage may call the same functions, and cannot write to the buffer.
        for callee in callees {
            let mut copy = writer.instrument(module, callee);
            walk::redirect_calls(&mut copy, &copies);
            copies.insert(callee, module.functions.append(copy, naga::Span::UNDEFINED));
        }
        walk::redirect_calls(&mut module.entry_points[self.entry].function, &copies);
        writer.into_script()
    }

    /// A pointer to one of the header's words.
    fn word(&self, code: &mut Code, word: u32) -> Value {
        let path = word.checked_sub(header::PLACE).map_or(vec![0, word], |index| vec![1, index / 4, index % 4]);
        path.into_iter().fold(code.pointer(self.buffer), |base, index| code.index(base, index))
    }

    fn read(&self, code: &mut Code, word: u32) -> Value {
        let pointer = self.word(code, word);
        code.load(pointer)
    }
}
