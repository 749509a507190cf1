//! `uimage2D`, as large as the picture. WebGPU has atomics only in buffers, so a uniform's images lie in one of those.
//!
//! An image's value is its number among all that are declared, so an index or a parameter can choose one.

use naga::{AddressSpace, AtomicFunction, BinaryOperator, Expression, GlobalVariable, Handle, Literal};
use naga::{PredeclaredType, Span, Statement, StorageAccess, TypeInner};

use super::Lowerer;
use super::calls::Parameter;
use super::code::Id;
use super::places::Operand;
use super::scopes::Symbol;
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax::{self, tree::Variables};
use crate::shader::glsl::types::{Scalar, Type};

/// As many as OpenGL drivers commonly allow.
const MAX_IMAGES: usize = 32;

/// The images of one uniform, row by row from the bottom, one after another.
#[derive(Clone, Copy)]
pub struct Images {
    buffer: Handle<GlobalVariable>,
    /// The numbers of its first, and of the one after its last.
    numbers: [usize; 2],
    is_read_only: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Size,
    Load,
    Store,
    Atomic(AtomicFunction),
    CompareAndSwap,
    /// Orders memory, as every atomic access does already.
    Barrier,
}

impl Access {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "imageSize" => Self::Size,
            "imageLoad" => Self::Load,
            "imageStore" => Self::Store,
            "imageAtomicAdd" => Self::Atomic(AtomicFunction::Add),
            "imageAtomicMin" => Self::Atomic(AtomicFunction::Min),
            "imageAtomicMax" => Self::Atomic(AtomicFunction::Max),
            "imageAtomicAnd" => Self::Atomic(AtomicFunction::And),
            "imageAtomicOr" => Self::Atomic(AtomicFunction::InclusiveOr),
            "imageAtomicXor" => Self::Atomic(AtomicFunction::ExclusiveOr),
            "imageAtomicExchange" => Self::Atomic(AtomicFunction::Exchange { compare: None }),
            "imageAtomicCompSwap" => Self::CompareAndSwap,
            "memoryBarrier" | "memoryBarrierImage" => Self::Barrier,
            _ => return None,
        })
    }

    pub fn signature(self) -> Vec<Parameter> {
        let (point, uint) = (Scalar::Int.times(2), |rows| Scalar::Uint.times(rows));
        let types = match self {
            Self::Barrier => vec![],
            Self::Size => vec![Type::Image],
            Self::Load => vec![Type::Image, point],
            Self::Store => vec![Type::Image, point, uint(4)],
            Self::Atomic(_) => vec![Type::Image, point, uint(1)],
            Self::CompareAndSwap => vec![Type::Image, point, uint(1), uint(1)],
        };
        types.into_iter().map(Parameter::from).collect()
    }
}

impl Lowerer {
    pub(super) fn declare_images(&mut self, declaration: &Variables, name: &str, ty: Type) -> Outcome<Symbol> {
        self.check_complete(&ty)?;
        let first = self.images.last().map_or(0, |last| last.numbers[1]);
        let numbers = [first, first + ty.count()];
        if numbers[1] > MAX_IMAGES {
            return Err(self.problem(format!("a shader is limited to {MAX_IMAGES} images")));
        }
        let is_read_only = declaration.qualifiers.has("readonly");
        let (texel, access) = match is_read_only {
            true => (TypeInner::Scalar(naga::Scalar::U32), StorageAccess::LOAD),
            false => (TypeInner::Atomic(naga::Scalar::U32), StorageAccess::LOAD | StorageAccess::STORE),
        };
        let mut insert = |inner| self.module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED);
        let base = insert(texel);
        let texels = insert(TypeInner::Array { base, size: naga::ArraySize::Dynamic, stride: 4 });
        let buffer = self.bind(Some(name), AddressSpace::Storage { access }, texels);
        self.images.push(Images { buffer, numbers, is_read_only });
        let each = (first..numbers[1]).map(|number| Literal::I32(number as i32));
        Ok(Symbol::Operand(Operand::Value(Value::constant(ty, each))))
    }

    /// As in OpenGL, what lies outside an image reads as zero, and is not written.
    pub(super) fn access_image(&mut self, access: Access, arguments: &[Value]) -> Outcome<Value> {
        let size = syntax::expression("ivec2(gl_ScreenSize)", self.span)?;
        let size = self.value(&size)?;
        let [image, point, operands @ ..] = arguments else {
            return Ok(if access == Access::Size { size } else { Value::void() });
        };
        let mut number = image.clone();
        number.ty = Scalar::Int.times(1);
        let is_inside = self.formula("all(bvec4(a >= 0, a < b))", vec![point.clone(), size.clone()])?;
        let mut result = self.zero(&Scalar::Uint.times(1));
        for images in self.images.clone() {
            let [first, end] = images.numbers.map(Value::int);
            let is_chosen = self.formula("all(bvec2(a >= b, a < c))", vec![number.clone(), first.clone(), end])?;
            match (is_chosen.truth(), images.is_read_only && access != Access::Load) {
                (Some(true), true) => return Err(self.problem("this image can only be read")),
                (Some(false), _) | (None, true) => continue,
                _ => {}
            }
            let parts = vec![number.clone(), first, point.clone(), size.clone()];
            let index = self.formula("((a - b) * d.y + c.y) * d.x + c.x", parts)?;
            let accessed = self.block(|this| {
                let (base, index) = (this.add(Expression::GlobalVariable(images.buffer)), this.handle(&index));
                let pointer = this.add(Expression::Access { base, index });
                this.access_texel(access, pointer, operands)
            });
            let applies = self.on_each(BinaryOperator::LogicalAnd, is_chosen, is_inside.clone());
            result = self.merge(&applies, [accessed, (naga::Block::new(), result)]);
        }
        match access {
            Access::Load => self.formula("uvec4(a, 0, 0, b)", vec![result, is_inside]),
            Access::Store => Ok(Value::void()),
            _ => Ok(result),
        }
    }

    /// Gives what the texel held.
    fn access_texel(&mut self, access: Access, pointer: Id, operands: &[Value]) -> Value {
        let uint = Scalar::Uint.times(1);
        let Some(operand) = operands.last() else { return self.computed(uint, Expression::Load { pointer }) };
        let operand = self.swizzle(operand, &[0]);
        let value = self.handle(&operand);
        let (fun, ty) = match access {
            Access::Atomic(fun) => (fun, self.ir_type(&uint)),
            Access::CompareAndSwap => {
                let outcome = PredeclaredType::AtomicCompareExchangeWeakResult(naga::Scalar::U32);
                let compare = Some(self.handle(&operands[0]));
                (AtomicFunction::Exchange { compare }, self.module.generate_predeclared_type(outcome))
            }
            _ => {
                self.push(Statement::Store { pointer, value });
                return self.zero(&uint);
            }
        };
        let comparison = access == Access::CompareAndSwap;
        let base = self.add(Expression::AtomicResult { ty, comparison });
        self.push(Statement::Atomic { pointer, fun, value, result: Some(base) });
        if comparison {
            self.computed(uint, Expression::AccessIndex { base, index: 0 })
        } else {
            Value::new(uint, base)
        }
    }
}
