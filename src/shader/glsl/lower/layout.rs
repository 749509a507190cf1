//! GLSL's types as naga's, both as variables hold them and as a uniform buffer does.

use std::collections::HashMap;
use std::num::NonZeroU32;

use naga::proc::{Alignment, Layouter, TypeLayout};
use naga::{ArraySize, Handle, ImageClass, ScalarKind, Span, StructMember, TypeInner, VectorSize};

use super::Lowerer;
use crate::shader::glsl::types::{Sampler, Scalar, Shape, Type};

type IrType = Handle<naga::Type>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Home {
    Variable,
    /// With `int` for `bool`, and without samplers.
    Buffer,
}

#[derive(Default)]
pub struct Types {
    /// None for what leaves nothing in a buffer.
    known: HashMap<(Type, Home), Option<IrType>>,
    layouter: Layouter,
}

impl Types {
    /// What a sampler's type stands for depends on the program.
    pub fn end_program(&mut self) {
        self.known.clear();
    }
}

pub fn vector_size(rows: usize) -> VectorSize {
    match rows {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

pub fn ir_scalar(scalar: Scalar) -> naga::Scalar {
    match scalar {
        Scalar::Bool => naga::Scalar::BOOL,
        Scalar::Int => naga::Scalar::I32,
        Scalar::Uint => naga::Scalar::U32,
        Scalar::Float => naga::Scalar::F32,
    }
}

impl Lowerer {
    /// `void`, which no variable has, is given as `bool`.
    pub(super) fn ir_type(&mut self, ty: &Type) -> IrType {
        self.laid_out(ty, Home::Variable).unwrap_or_else(|| self.ir_type(&Type::BOOL))
    }

    pub(super) fn laid_out(&mut self, ty: &Type, home: Home) -> Option<IrType> {
        let key = (ty.clone(), home);
        if let Some(&known) = self.types.known.get(&key) {
            return known;
        }
        let made = self.lay_out(ty, home);
        self.types.known.insert(key, made);
        made
    }

    fn lay_out(&mut self, ty: &Type, home: Home) -> Option<IrType> {
        let inner = match *ty {
            Type::Void => return None,
            Type::Image => TypeInner::Scalar(naga::Scalar::I32),
            Type::Sampler(_) if home == Home::Buffer => return None,
            Type::Sampler(Sampler::Filter) => TypeInner::Sampler { comparison: false },
            Type::Sampler(kind) => {
                let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
                TypeInner::Image { dim: self.samplers.dimension(kind), arrayed: false, class }
            }
            Type::Basic(Shape { scalar, columns, rows }) => {
                let scalar = ir_scalar(if home == Home::Buffer { scalar.max(Scalar::Int) } else { scalar });
                match (columns, rows) {
                    (1, 1) => TypeInner::Scalar(scalar),
                    (1, _) => TypeInner::Vector { size: vector_size(rows), scalar },
                    _ => TypeInner::Matrix { columns: vector_size(columns), rows: vector_size(rows), scalar },
                }
            }
            Type::Array(ref element, length) => {
                let base = self.laid_out(element, home)?;
                let stride = self.layout(base).to_stride();
                TypeInner::Array { base, size: ArraySize::Constant(NonZeroU32::new(length as u32)?), stride }
            }
            Type::Struct(ref own) => {
                return self.lay_out_struct(&own.name, own.members.iter().map(|(name, ty)| (&**name, ty)), home);
            }
        };
        Some(self.module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED))
    }

    pub(super) fn lay_out_struct<'a>(
        &mut self,
        name: &str,
        parts: impl Iterator<Item = (&'a str, &'a Type)>,
        home: Home,
    ) -> Option<IrType> {
        let (mut members, mut end, mut widest) = (Vec::new(), 0, Alignment::ONE);
        for (name, part) in parts {
            let Some(ty) = self.laid_out(part, home) else { continue };
            let TypeLayout { size, alignment } = self.layout(ty);
            let offset = alignment.round_up(end);
            members.push(StructMember { name: Some(name.into()), ty, binding: None, offset });
            (end, widest) = (offset + size, widest.max(alignment));
        }
        let inner = (!members.is_empty()).then(|| TypeInner::Struct { members, span: widest.round_up(end) })?;
        Some(self.module.types.insert(naga::Type { name: Some(name.into()), inner }, self.span))
    }

    fn layout(&mut self, ty: IrType) -> TypeLayout {
        self.types.layouter.update(self.module.to_ctx()).expect("no type is larger than a variable may be");
        self.types.layouter[ty]
    }
}
