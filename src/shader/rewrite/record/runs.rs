//! The code that writes a run's words. It is most of what a driver has to compile, so there is as little as can be: four
//! words go in one store, and a function without branches leaves its words for its caller to write along with its own.

use naga::{BinaryOperator as Op, Expression, Function, Module, Scalar, Statement, TypeInner};

use super::Recorder;
use super::script::{CHECKS_IN_RUN, INFINITY, RUN_BITS};
use crate::shader::rewrite::code::{self, Code, Global, Value};

/// An entry whose words have been worked out, and not yet written.
#[derive(Clone)]
pub struct Pending<Word = Value> {
    pub entry: usize,
    pub words: Vec<Word>,
    /// The bits of the largest of the operands that the GPU has to check.
    pub largest: Option<Word>,
}

impl<Word: Copy> Pending<Word> {
    fn map<New>(&self, mut change: impl FnMut(Word) -> New) -> Pending<New> {
        let words = self.words.iter().map(|&word| change(word)).collect();
        Pending { entry: self.entry, words, largest: self.largest.map(change) }
    }
}

/// Has a function leave these in variables of the module, before the `return` that ends it.
pub fn leave(module: &mut Module, function: &mut Function, run: &[Pending]) -> Vec<Pending<Global>> {
    let (word, mut stores) = (code::add_type(module, TypeInner::Scalar(Scalar::U32)), naga::Block::new());
    let mut code = Code::new(&mut function.expressions, &mut stores);
    let mut keep = |value| {
        let variable = code::add_private(module, word);
        code.set(variable, value);
        variable
    };
    let left = run.iter().map(|pending| pending.map(&mut keep)).collect();
    let last = function.body.len().saturating_sub(1);
    function.body.splice(last..last, stores);
    left
}

/// After a call of such a function.
pub fn pick_up(code: &mut Code, left: &[Pending<Global>]) -> Vec<Pending> {
    left.iter().map(|pending| pending.map(|variable| code.get(variable))).collect()
}

impl Recorder {
    /// As one run, or as several if there are more checks than one has bits for.
    pub(super) fn write(&self, code: &mut Code, mut pending: &[Pending], runs: &mut Vec<Vec<usize>>) {
        while !pending.is_empty() {
            let mut checked = (0..pending.len()).filter(|&index| pending[index].largest.is_some());
            let run;
            (run, pending) = pending.split_at(checked.nth(CHECKS_IN_RUN).unwrap_or(pending.len()));
            runs.push(run.iter().map(|pending| pending.entry).collect());
            let (start, limit) = (code.get(self.cursor), code.get(self.limit));
            let has_room = code.binary(start, Op::Less, limit);
            code.when(has_room, |code| self.write_run(code, run, runs.len() as u32, start));
        }
    }

    fn write_run(&self, code: &mut Code, run: &[Pending], number: u32, start: Value) {
        let mut first = code.u32(number);
        for (bit, largest) in (RUN_BITS..).zip(run.iter().filter_map(|pending| pending.largest)) {
            let is_not_finite = code.binary_u32(largest, Op::GreaterEqual, INFINITY);
            let (flag, none) = (code.u32(1 << bit), code.u32(0));
            let flag = code.select(is_not_finite, flag, none);
            first = code.binary(first, Op::InclusiveOr, flag);
        }
        let words: Vec<_> =
            std::iter::once(first).chain(run.iter().flat_map(|pending| pending.words.clone())).collect();
        let (buffer, mut index) = (code.pointer(self.buffer), start);
        let (base, zero) = (code.index(buffer, 1), code.binary_u32(start, Op::And, 0));
        for (quad, written) in words.chunks(4).zip(1..) {
            let mut components: Vec<_> = quad.iter().copied().chain([zero; 3]).take(4).collect();
            // naga takes a vector whose parts come from constants for a constant, though they are worked out as it runs.
            components[0] = code.binary(components[0], Op::InclusiveOr, zero);
            let value = code.add(Expression::Compose { ty: self.quad, components });
            let pointer = code.add(Expression::Access { base, index });
            code.push(Statement::Store { pointer, value });
            index = code.binary_u32(start, Op::Add, written);
        }
        code.set(self.cursor, index);
    }
}
