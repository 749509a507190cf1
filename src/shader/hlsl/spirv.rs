//! Makes glslang's SPIR-V fit for naga to read, and keeps what naga would lose: lines, and the layout of buffers.

use std::collections::{HashMap, HashSet};

use naga::{Module, Span};

use super::code::Code;
use super::listing::{MARK, token_on};
use super::opcodes as op;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::limits::MAX_NESTING;

const HEADER_WORDS: usize = 5;
// Decorations.
const BLOCK: u32 = 2;
const ROW_MAJOR: u32 = 4;
const COL_MAJOR: u32 = 5;
const ARRAY_STRIDE: u32 = 6;
const MATRIX_STRIDE: u32 = 7;
const OFFSET: u32 = 35;
// Storage classes.
const UNIFORM_CONSTANT: u32 = 0;
const FUNCTION: u32 = 7;

/// How a value lies in a constant buffer.
pub enum Layout {
    Plain,
    /// A matrix that HLSL calls `column_major`. glslang makes a column of each row, so it is read transposed.
    Transposed,
    /// With its stride.
    Array(u32, Box<Layout>),
    /// With each member's offset.
    Struct(Vec<(u32, Layout)>),
}

#[derive(Default)]
pub struct Spirv {
    words: Vec<u32>,
    /// The token that each word comes from.
    tokens: Vec<Option<usize>>,
    first_function: Option<usize>,
    /// For each global variable in order, if it is a constant buffer.
    pub layouts: Vec<Option<Layout>>,
}

impl Spirv {
    /// For a span that naga has made.
    pub fn token(&self, span: Span) -> Option<usize> {
        *self.tokens.get(span.to_range()?.start / 4)?
    }

    #[cfg(feature = "native")]
    pub fn read(&mut self, code: &Code) -> Outcome<Module> {
        use naga::front::spv::{Frontend, Options};
        let options = Options { adjust_coordinate_space: false, ..Options::default() };
        let read = std::cell::Cell::new(0);
        let words = self.words.iter().inspect(|_| read.set(read.get() + 1)).copied();
        let module = Frontend::new(words, &options).parse().map_err(|error| {
            let token = self.tokens[..read.get()].last().copied().flatten();
            let span = token.map(|at| code.statement_span(at)).unwrap_or_default();
            Problem::new(span, "WebGPU has nothing for this HLSL").hint(error.to_string())
        })?;
        // naga leaves some words before the first function out of its count.
        let starts = module.functions.iter().filter_map(|(handle, _)| module.functions.get_span(handle).to_range());
        let counted = starts.map(|bytes| bytes.start / 4).min().unwrap_or(0);
        self.tokens.drain(..self.first_function.unwrap_or(0).saturating_sub(counted));
        Ok(module)
    }

    #[cfg(not(feature = "native"))]
    pub fn read(&mut self, _: &Code) -> Outcome<Module> {
        Err(Problem::new(Span::UNDEFINED, "this build does not read SPIR-V"))
    }

    fn push(&mut self, opcode: u32, operands: &[u32], token: Option<usize>) {
        self.words.push((operands.len() as u32 + 1) << 16 | opcode);
        self.words.extend(operands);
        self.tokens.resize(self.words.len(), token);
    }
}

/// The types, and the decorations that are taken from them so that naga lays them out by WGSL's rules.
#[derive(Default)]
struct Types<'a> {
    void: u32,
    definitions: HashMap<u32, (u32, &'a [u32])>,
    blocks: HashSet<u32>,
    strides: HashMap<u32, u32>,
    offsets: HashMap<(u32, u32), u32>,
    transposed: HashSet<(u32, u32)>,
}

impl Types<'_> {
    fn pointee(&self, pointer: u32) -> Option<u32> {
        self.definitions.get(&pointer).filter(|(opcode, _)| *opcode == op::TYPE_POINTER)?.1.get(1).copied()
    }

    fn is_handle(&self, ty: u32) -> bool {
        matches!(self.definitions.get(&ty), Some((op::TYPE_IMAGE | op::TYPE_SAMPLER, _)))
    }

    fn layout(&self, ty: u32, is_transposed: bool) -> Layout {
        match self.definitions.get(&ty) {
            Some((op::TYPE_MATRIX, _)) if is_transposed => Layout::Transposed,
            Some((op::TYPE_ARRAY, [element, _])) => {
                Layout::Array(self.strides.get(&ty).copied().unwrap_or(16), self.layout(*element, is_transposed).into())
            }
            Some((op::TYPE_STRUCT, members)) => {
                let member = |(index, &member): (u32, &u32)| {
                    let offset = self.offsets.get(&(ty, index)).copied().unwrap_or(0);
                    (offset, self.layout(member, self.transposed.contains(&(ty, index))))
                };
                Layout::Struct((0..).zip(*members).map(member).collect())
            }
            _ => Layout::Plain,
        }
    }
}

fn instructions(mut words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    std::iter::from_fn(move || {
        let (instruction, rest) = words.split_at_checked((*words.first()? as usize >> 16).max(1))?;
        words = rest;
        Some((instruction[0] & 0xffff, &instruction[1..]))
    })
}

pub fn prepare(words: &[u32], code: &Code) -> Outcome<Spirv> {
    let no_code = || Problem::new(Span::UNDEFINED, "glslang wrote no code");
    let (header, body) = words.split_at_checked(HEADER_WORDS).ok_or_else(no_code)?;
    let mut spirv = Spirv { words: header.to_vec(), tokens: vec![None; HEADER_WORDS], ..Spirv::default() };
    let (mut types, mut merges) = (Types::default(), Vec::new());
    // glslang copies a texture or sampler into a variable in order to pass it, and naga has no such variables. This is
    // what each of them, and each value that is loaded, stands for.
    let mut handles = HashMap::<u32, u32>::new();
    let mut case_labels = HashSet::<u32>::new();
    let (mut token, mut function_start, mut mark, mut unused_id) = (None, 0, 0, header[3]..);
    for (mut opcode, operands) in instructions(body) {
        let refuse = |message: &str| Problem::new(token.map(|at| code.statement_span(at)).unwrap_or_default(), message);
        let mut own = operands.to_vec();
        match (opcode, operands) {
            (op::SOURCE | op::SOURCE_CONTINUED, _) => continue,
            (op::LINE, &[_, line, _]) => {
                token = token_on(line as usize, code);
                continue;
            }
            (op::NAME, [id, name @ ..]) if bytemuck::cast_slice(name).starts_with(format!("{MARK}(").as_bytes()) => {
                mark = *id;
            }
            (op::DECORATE, &[ty, BLOCK]) => _ = types.blocks.insert(ty),
            (op::DECORATE, &[ty, ARRAY_STRIDE, stride]) => {
                types.strides.insert(ty, stride);
                continue;
            }
            (op::MEMBER_DECORATE, &[ty, member, OFFSET, offset]) => {
                types.offsets.insert((ty, member), offset);
                continue;
            }
            (op::MEMBER_DECORATE, &[ty, member, decoration @ (ROW_MAJOR | COL_MAJOR | MATRIX_STRIDE), ..]) => {
                types.transposed.extend((decoration == ROW_MAJOR).then_some((ty, member)));
                continue;
            }
            (op::TYPE_VOID, &[id]) => types.void = id,
            (op::TYPE_MATRIX..=op::TYPE_POINTER, [id, definition @ ..]) => {
                types.definitions.insert(*id, (opcode, definition));
                if matches!((opcode, definition), (op::TYPE_POINTER, &[FUNCTION, pointee]) if types.is_handle(pointee))
                {
                    own[1] = UNIFORM_CONSTANT;
                }
            }
            (op::VARIABLE, &[ty, id, FUNCTION]) if types.pointee(ty).is_some_and(|ty| types.is_handle(ty)) => {
                handles.insert(id, id);
                continue;
            }
            (op::VARIABLE, &[ty, _, class, ..]) if class != FUNCTION => {
                let block = types.pointee(ty).filter(|block| types.blocks.contains(block));
                spirv.layouts.push(block.map(|block| types.layout(block, false)));
            }
            (op::LOAD, &[ty, id, pointer, ..]) if types.is_handle(ty) => {
                own[2] = *handles.get(&pointer).unwrap_or(&pointer);
                handles.insert(id, own[2]);
            }
            (op::STORE, &[pointer, value, ..]) if handles.contains_key(&value) => {
                let source = handles[&value];
                match handles.insert(pointer, source) {
                    Some(before) if before == pointer || before == source => continue,
                    _ => return Err(refuse("a texture or sampler cannot be chosen as the shader runs")),
                }
            }
            (op::CALL, _) => own.iter_mut().for_each(|id| *id = *handles.get(id).unwrap_or(id)),
            (op::TEXEL_POINTER, _) => return Err(refuse("WebGPU has nothing for this HLSL")),
            // glslang leaves a signed number as it is where a `ByteAddressBuffer` takes it.
            (op::ATOMIC_EXCHANGE | op::ATOMIC_ADD..=op::ATOMIC_XOR, &[ty, _, _, _, _, value]) => {
                own[5] = unused_id.next().unwrap_or(0);
                spirv.push(op::BITCAST, &[ty, own[5], value], token);
            }
            // naga puts `default` last, so it would mistake both a case that shares its code and one that falls through.
            (op::SWITCH, &[_, default, ref cases @ ..]) => {
                own.splice(2.., cases.chunks(2).filter(|case| case.last() != Some(&default)).flatten().copied());
                case_labels
                    .extend(own.iter().skip(1).step_by(2).filter(|&label| merges.last() != Some(label)).copied());
            }
            (op::BRANCH, [label]) if case_labels.contains(label) => {
                return Err(refuse("this case falls through to the next; end it with `break`"));
            }
            // HLSL's remainder has the sign of its left side.
            (op::S_MOD, _) => opcode = op::S_REM,
            (op::F_MOD, _) => opcode = op::F_REM,
            (op::LOOP_MERGE | op::SELECTION_MERGE, _) if merges.len() == MAX_NESTING => {
                return Err(refuse(&format!("branches and loops nest more than {MAX_NESTING} deep here")));
            }
            (op::LOOP_MERGE | op::SELECTION_MERGE, &[merge, ..]) => merges.push(merge),
            (op::LABEL, &[id]) => _ = merges.pop_if(|merge| *merge == id),
            (op::FUNCTION, _) => {
                function_start = spirv.words.len();
                spirv.first_function.get_or_insert(function_start);
            }
            // Not every glslang gives the function itself a line.
            (op::FUNCTION_END, _) => spirv.tokens[function_start] = token.take(),
            _ => {}
        }
        let is_jump = opcode == op::BRANCH && token.is_some_and(|at| matches!(code.keyword(at), "break" | "continue"));
        let is_marked =
            matches!(opcode, op::LOOP_MERGE | op::SELECTION_MERGE | op::KILL | op::RETURN | op::RETURN_VALUE);
        if token.is_some() && (is_jump || is_marked) {
            spirv.push(op::CALL, &[types.void, unused_id.next().unwrap_or(0), mark], token);
        }
        spirv.push(opcode, &own, token);
        // The branches that only close blocks come after a jump without a line of their own.
        token = token.map(|at| if is_jump { code.statement(at).start.saturating_sub(1) } else { at });
    }
    Ok(spirv)
}
