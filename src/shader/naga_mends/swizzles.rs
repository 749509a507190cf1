//! Assignment to a swizzle.
//!
//! naga's parser does not compare a target's type with the value's. So it is given `v.z = pair` for `v.xz = pair`, and
//! the store is spread over the components afterwards.

use std::collections::HashMap;
use std::ops::Range;

use naga::{BinaryOperator, Expression, Module, Statement, SwizzleComponent, TypeInner, VectorSize};

use super::{Refusal, expressions};
use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::walk;

/// The components that are assigned, by the byte at which their accessor ends.
pub type Patterns = HashMap<usize, Vec<usize>>;

/// Such as `.zyx`, `.zyx.xy` or `.zyx[i]`.
#[derive(Clone)]
pub struct Swizzle {
    pub accessors: Vec<Range<usize>>,
    /// The components of the vector that the accessors pick between them.
    pub pattern: Vec<usize>,
    /// The brackets of an index.
    pub index: Option<(Range<usize>, Range<usize>)>,
}

impl Swizzle {
    pub fn then(mut self, accessor: Range<usize>, pattern: &[usize]) -> Option<Self> {
        self.accessors.push(accessor);
        self.pattern = pattern.iter().map(|&index| self.pattern.get(index).copied()).collect::<Option<_>>()?;
        self.index.is_none().then_some(self)
    }
}

pub fn pattern(name: &str) -> Option<Vec<usize>> {
    let read = |letters: &str| name.chars().map(|letter| letters.find(letter)).collect::<Option<Vec<_>>>();
    read("xyzw").or_else(|| read("rgba")).filter(|pattern| pattern.len() <= 4)
}

pub fn spread_stores(module: &mut Module, assigned: &Patterns) -> Result<(), Refusal> {
    let mut refusal = None;
    let types = expressions::types_where(module, |_, _| !assigned.is_empty());
    for (function, types) in walk::functions_mut(module).zip(types) {
        let (Some(types), expressions) = (types, &mut function.expressions) else { continue };
        walk::rebuild(&mut function.body, &mut |statement, span, block| {
            if let Statement::Store { pointer, mut value } = statement
                && let Expression::AccessIndex { base, .. } = expressions[pointer]
                && let Some(pattern) = expressions.get_span(pointer).to_range().and_then(|at| assigned.get(&at.end))
            {
                let size = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad][pattern.len() - 2];
                let mut code = Code::new(expressions, block);
                let mut fits = matches!(types[value.index()], TypeInner::Vector { size: given, .. } if given == size);
                if let Some((op, vector, mut right)) = take_compound(&mut code, value, pointer, base) {
                    let mut letters = SwizzleComponent::XYZW;
                    letters.iter_mut().zip(pattern).for_each(|(letter, &at)| *letter = SwizzleComponent::XYZW[at]);
                    let left = code.add(Expression::Swizzle { size, vector, pattern: letters });
                    fits = !matches!(types[right.index()], TypeInner::Matrix { columns, .. } if columns != size);
                    if op != BinaryOperator::Multiply && matches!(types[right.index()], TypeInner::Scalar(_)) {
                        right = code.add(Expression::Splat { size, value: right });
                    }
                    value = code.expressions.append(Expression::Binary { op, left, right }, span);
                    code.push(Statement::Emit(naga::Range::new_from_bounds(value, value)));
                }
                if !fits {
                    refusal.get_or_insert((span, format!("this needs a vector of {} components", pattern.len())));
                }
                for (from, &to) in (0..).zip(pattern) {
                    let (pointer, value) = (code.index(base, to as u32), code.index(value, from));
                    code.block.push(Statement::Store { pointer, value }, span);
                }
            } else {
                block.push(statement, span);
            }
        });
    }
    refusal.map_or(Ok(()), Err)
}

/// For `target += right` and its like: the operator, the whole vector as it was before `right`, and `right`.
fn take_compound(
    code: &mut Code,
    value: Value,
    target: Value,
    vector: Value,
) -> Option<(BinaryOperator, Value, Value)> {
    let Expression::Binary { op, left, right } = code.expressions[value] else { return None };
    let load = if let Expression::Splat { value, .. } = code.expressions[left] { value } else { left };
    (code.expressions[load] == Expression::Load { pointer: target }).then(|| {
        // Only `load` is used from now on, but the others must be valid.
        for stale in [load, left, value] {
            code.expressions[stale] = Expression::Load { pointer: vector };
        }
        (op, load, right)
    })
}
